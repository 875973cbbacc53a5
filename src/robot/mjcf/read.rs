//! Reads an MJCF's bodies as links.

use nalgebra::UnitVector3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::{Classes, Layers, MAIN};
use super::compiler::Compiler;
use super::geom::{Assets, shape};
use super::meaning::{meaning, referenced};
use crate::geometry::Vec3;
use crate::io::write::mjcf::HIDDEN_GROUP;
use crate::io::xml::Element;
use crate::io::{Fault, Names, quoted};
use crate::robot::files::Files;
use crate::robot::model::{Joint, Link, Mimic, Model, Motion, Pose, Shape};

/// What the name of an old collider holds if it stays only for its mass or its drag.
pub(super) const RETIRED: &str = "retired";
/// A `conaffinity` that meets nothing. Unlike zero, it saves a geom from `discardvisual`.
pub(super) const DORMANT: u32 = 1 << 30;

pub(crate) struct Mjcf<'a> {
    pub model: Model,
    /// One for each link.
    pub(super) bodies: Vec<Body<'a>>,
    pub(super) compiler: Compiler<'a>,
    pub(super) classes: Classes<'a>,
    /// Every name of an element or a class.
    pub(super) names: Names,
}

pub(super) struct Body<'a> {
    /// For the world, the last section that has a geom of its own.
    pub element: &'a Element,
    /// The class of the geoms that are directly in it.
    pub class: &'a str,
    pub geoms: Vec<Geom<'a>>,
}

impl<'a> Body<'a> {
    pub fn colliders(&self) -> impl Iterator<Item = &Geom<'a>> {
        self.geoms.iter().filter(|geom| geom.collides)
    }

    /// Whether a collider is part of how the body looks, or is all that there is to see.
    pub fn is_drawn_by(&self, geom: &Geom) -> bool {
        geom.is_visual || !self.geoms.iter().any(|other| other.is_visual)
    }
}

pub(super) struct Geom<'a> {
    pub layers: Layers<'a>,
    pub shape: Shape,
    pub collides: bool,
    /// Its `contype` and `conaffinity`. All are set if a `<pair>` names it.
    masks: [u32; 2],
    /// Whether it is part of how the body looks.
    pub is_visual: bool,
    pub group: f64,
}

struct Reader<'a> {
    mjcf: Mjcf<'a>,
    assets: Assets,
    /// The geoms that a `<pair>` names, which collide whatever their own settings.
    paired: FxHashSet<&'a str>,
    referenced: FxHashSet<&'a str>,
    equalities: Vec<&'a Element>,
    /// For each joint, the position at which the file places its body.
    references: Vec<(usize, f64)>,
}

pub(super) fn pairs(top: &Element) -> impl Iterator<Item = &Element> {
    top.all("contact").flat_map(|section| section.all("pair"))
}

pub(crate) fn read<'a>(top: &'a Element, files: &'a Files) -> Result<Mjcf<'a>, Fault> {
    let (classes, compiler) = (Classes::read(top)?, Compiler::read(top, files)?);
    let assets = Assets::read(top, &classes, &compiler)?;
    let mut names = Names::default();
    for element in top.descendants() {
        [element.get("name"), element.get("class")]
            .into_iter()
            .flatten()
            .for_each(|name| names.reserve(name));
    }
    let world = Link { name: "world".into(), ..Link::default() };
    let name = top.get("model").unwrap_or("robot").into();
    let model = Model { name, links: vec![world], is_mjcf: true, ..Model::default() };
    let element = top.all("worldbody").rfind(|section| section.child("geom").is_some());
    let is_part =
        || top.fault("has no `<worldbody>`, so it is only part of a model; give the file that includes it");
    let bodies = vec![Body {
        element: element.or(top.child("worldbody")).ok_or_else(is_part)?,
        class: MAIN,
        geoms: Vec::new(),
    }];
    let mut reader = Reader {
        mjcf: Mjcf { model, bodies, compiler, classes, names },
        referenced: referenced(top),
        references: Vec::new(),
        assets,
        paired: pairs(top).flat_map(|pair| [pair.get("geom1"), pair.get("geom2")]).flatten().collect(),
        equalities: top.all("equality").flat_map(|section| section.all("joint")).collect(),
    };
    for section in top.all("worldbody") {
        reader.contents(section, 0, &Pose::identity(), MAIN)?;
    }
    reader.read_keyframes(top)?;
    let mut mjcf = reader.mjcf;
    mjcf.model.excluded = linked(&mjcf.model, top.all("contact").flat_map(|section| section.all("exclude")));
    let constraints =
        top.all("equality").flat_map(|section| section.all("connect").chain(section.all("weld")));
    mjcf.model.tied = linked(&mjcf.model, constraints.filter(|own| own.get("active") != Some("false")));
    // The world's primitives are scenery, and it gets no colliders that it did not have.
    mjcf.bodies[0].geoms.retain(|geom| geom.shape.is_mesh());
    for (index, (link, body)) in mjcf.model.links.iter_mut().zip(&mut mjcf.bodies).enumerate() {
        let is_marker = index == 0 || body.element.get("mocap") == Some("true");
        if is_marker && !body.geoms.iter().any(|geom| geom.collides) {
            body.geoms.clear();
        }
        mark_visuals(&mut body.geoms);
        link.visuals =
            body.geoms.iter().filter(|geom| geom.is_visual).map(|geom| geom.shape.clone()).collect();
        link.collisions = body.colliders().map(|geom| geom.shape.clone()).collect();
        link.masks = body.colliders().map(|geom| geom.masks).reduce(|[a, b], [c, d]| [a | c, b | d]);
        link.meaning = meaning(top, &Vec::from_iter(body.colliders()));
    }
    Ok(mjcf)
}

/// The pairs of links, the lower first, that `elements` name as `body1` and `body2`.
fn linked<'a>(model: &Model, elements: impl Iterator<Item = &'a Element>) -> FxHashSet<[usize; 2]> {
    let by_name: FxHashMap<&str, usize> = model.links.iter().map(|link| &*link.name).zip(0..).collect();
    let pair = |element: &Element| {
        let [first, second] = ["body1", "body2"].map(|end| by_name.get(element.get(end)?).copied());
        Some([first?.min(second?), first?.max(second?)])
    };
    elements.filter_map(pair).collect()
}

/// The visuals are the geoms that do not collide, less the hidden ones if others show. A collider
/// that shows in a group with them is one too.
fn mark_visuals(geoms: &mut Vec<Geom>) {
    let is_retired =
        |name: &str| name.trim_end_matches(|own: char| own == '_' || own.is_ascii_digit()).ends_with(RETIRED);
    geoms.retain(|geom| geom.collides || !geom.shape.name.as_deref().is_some_and(is_retired));
    let is_clear = |geom: &Geom| matches!(geom.layers.array("rgba"), Ok(Some([_, _, _, 0.0])));
    let shows = |geom: &Geom| geom.group < HIDDEN_GROUP.into() && !is_clear(geom);
    let groups: Vec<f64> =
        geoms.iter().filter(|geom| !geom.collides && shows(geom)).map(|geom| geom.group).collect();
    for geom in geoms {
        geom.is_visual =
            if groups.is_empty() { !geom.collides } else { shows(geom) && groups.contains(&geom.group) };
    }
}

impl<'a> Reader<'a> {
    /// Reads a body, or a frame at `pose` within it.
    fn contents(
        &mut self,
        outer: &'a Element,
        link: usize,
        pose: &Pose,
        class: &'a str,
    ) -> Result<(), Fault> {
        let class = outer.get("childclass").unwrap_or(class);
        for element in &outer.children {
            match &*element.name {
                "body" => {
                    let child = self.add_body(element, link, pose, class)?;
                    self.contents(element, child, &Pose::identity(), class)?;
                }
                "frame" => {
                    self.contents(element, link, &(pose * self.mjcf.compiler.pose(element)?), class)?
                }
                "geom" => self.add_geom(self.mjcf.classes.layers(element, class)?, link, pose)?,
                "joint" | "freejoint" => {
                    let (joint, reference) = self.joint(&self.mjcf.classes.layers(element, class)?, pose)?;
                    self.references.push((link, reference));
                    self.mjcf.model.links[link].joints.push(joint);
                }
                "replicate" | "attach" | "composite" | "flexcomp" => {
                    let problem = format!("what `<{}>` generates keeps its own colliders", element.name);
                    self.mjcf.model.warnings.push(self.mjcf.model.links[link].warning(problem));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add_body(
        &mut self,
        element: &'a Element,
        parent: usize,
        frame: &Pose,
        class: &'a str,
    ) -> Result<usize, Fault> {
        let Mjcf { model, bodies, compiler, names, .. } = &mut self.mjcf;
        let given = element.get("name").filter(|name| !name.is_empty());
        let name = given.map_or_else(|| names.unique(&format!("body_{}", bodies.len())), str::to_owned);
        model.links.push(Link {
            name,
            parent: Some(parent),
            pose: frame * compiler.pose(element)?,
            ..Link::default()
        });
        bodies.push(Body { element, class: element.get("childclass").unwrap_or(class), geoms: Vec::new() });
        Ok(bodies.len() - 1)
    }

    fn add_geom(&mut self, layers: Layers<'a>, link: usize, frame: &Pose) -> Result<(), Fault> {
        let Some(mut shape) = shape(&layers, &self.assets, &self.mjcf.compiler)? else { return Ok(()) };
        shape.pose = frame * shape.pose;
        let name = layers.element().get("name").filter(|name| !name.is_empty());
        shape.name = name.map(String::from);
        shape.is_pinned = name.is_some_and(|name| self.referenced.contains(name));
        let mask = |name| Ok::<_, Fault>(layers.number(name)?.map_or(1, |bits| bits as i64 as u32));
        let masks = match [mask("contype")?, mask("conaffinity")?] {
            _ if name.is_some_and(|name| self.paired.contains(name)) => [u32::MAX; 2],
            [0, DORMANT] => [0; 2],
            masks => masks,
        };
        let (collides, group) = (masks != [0; 2], layers.number("group")?.unwrap_or(0.0));
        self.mjcf.bodies[link].geoms.push(Geom { layers, shape, collides, masks, is_visual: false, group });
        Ok(())
    }

    /// Reads those that have a position for just the joints that were read. A ball joint stays at zero.
    fn read_keyframes(&mut self, top: &Element) -> Result<(), Fault> {
        let model = &mut self.mjcf.model;
        self.references.sort_by_key(|(link, _)| *link);
        for key in top.all("keyframe").flat_map(|section| section.all("key")) {
            let mut given = key.numbers(key.get("qpos").unwrap_or_default())?.into_iter();
            let position = |(joint, (_, reference)): (&Joint, &(usize, f64))| match joint.motion {
                Motion::Free => given.nth(6).map(|_| 0.0),
                Motion::Ball => given.nth(3).map(|_| 0.0),
                _ => Some(given.next()? - reference),
            };
            let positions: Option<Vec<f64>> = model.joints().zip(&self.references).map(position).collect();
            let name = key.get("name").unwrap_or_default().to_owned();
            model.keyframes.extend(positions.filter(|_| given.next().is_none()).map(|own| (name, own)));
        }
        Ok(())
    }

    /// The joint, and its position where the file places its body.
    fn joint(&self, layers: &Layers, frame: &Pose) -> Result<(Joint, f64), Fault> {
        let element = layers.element();
        let motion = match layers.get("type").unwrap_or("hinge") {
            _ if element.name == "freejoint" => Motion::Free,
            "free" => Motion::Free,
            "hinge" => Motion::Hinge,
            "slide" => Motion::Slide,
            "ball" => Motion::Ball,
            other => return Err(element.fault(format!("has the unknown type {}", quoted(other)))),
        };
        let axis = UnitVector3::try_new(layers.array("axis")?.map_or(Vec3::z(), Vec3::from), 0.0);
        let mut joint = Joint::new(
            element.get("name").unwrap_or_default(),
            motion,
            frame.rotation * axis.unwrap_or(Vec3::z_axis()),
        );
        joint.anchor = frame.transform_point(&layers.array::<3>("pos")?.unwrap_or_default().into()).coords;

        let in_units =
            |given| if motion == Motion::Slide { given } else { self.mjcf.compiler.radians(given) };
        let (reference, range) =
            (in_units(layers.number("ref")?.unwrap_or(0.0)), layers.having(&["range"]).limits("range")?);
        let range = range.filter(|[low, high]| low < high && layers.get("limited") != Some("false"));
        joint.range = range.map(|ends| ends.map(|end| in_units(end) - reference));

        let tied = self
            .equalities
            .iter()
            .find(|own| own.get("joint1") == Some(&joint.name) && own.get("active") != Some("false"));
        if let Some(tied) = tied {
            let terms = tied.numbers(tied.get("polycoef").unwrap_or_default())?;
            let (offset, factor) = (*terms.first().unwrap_or(&0.0), *terms.get(1).unwrap_or(&1.0));
            joint.mimic = tied.get("joint2").map(|leader| Mimic { leader: leader.into(), factor, offset });
        }
        Ok((joint, reference))
    }
}
