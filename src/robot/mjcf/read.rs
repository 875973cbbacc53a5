//! Reads an MJCF's bodies as links.

use nalgebra::UnitVector3;
use rustc_hash::FxHashSet;

use super::classes::{Classes, Layers, MAIN};
use super::compiler::Compiler;
use super::geom::{Assets, shape};
use crate::geometry::Vec3;
use crate::io::write::mjcf::HIDDEN_GROUP;
use crate::io::xml::Element;
use crate::io::{Fault, Names, quoted};
use crate::robot::files::Files;
use crate::robot::model::{Joint, Link, Mimic, Model, Motion, Pose, Shape};

pub(crate) struct Mjcf<'a> {
    pub model: Model,
    /// One for each link.
    pub(super) bodies: Vec<Body<'a>>,
    pub(super) compiler: Compiler<'a>,
    /// Every name of an element or a class.
    pub(super) names: Names,
}

pub(super) struct Body<'a> {
    /// For the world, the last section that has a geom of its own.
    pub element: &'a Element,
    pub geoms: Vec<Geom<'a>>,
}

pub(super) struct Geom<'a> {
    pub layers: Layers<'a>,
    pub shape: Shape,
    pub collides: bool,
    /// Whether it is part of how the body looks.
    pub is_visual: bool,
    pub group: f64,
}

struct Reader<'a> {
    mjcf: Mjcf<'a>,
    classes: Classes<'a>,
    assets: Assets,
    /// The geoms that a `<pair>` names, which collide whatever their own settings.
    paired: FxHashSet<&'a str>,
    equalities: Vec<&'a Element>,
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
    let model = Model { name, links: vec![world], is_mjcf: true, warnings: Vec::new() };
    let element = top.all("worldbody").rfind(|section| section.child("geom").is_some());
    let bodies = vec![Body {
        element: element.map_or_else(|| top.require_child("worldbody"), Ok)?,
        geoms: Vec::new(),
    }];
    let mut reader = Reader {
        mjcf: Mjcf { model, bodies, compiler, names },
        classes,
        assets,
        paired: pairs(top).flat_map(|pair| [pair.get("geom1"), pair.get("geom2")]).flatten().collect(),
        equalities: top.all("equality").flat_map(|section| section.all("joint")).collect(),
    };
    for section in top.all("worldbody") {
        reader.contents(section, 0, &Pose::identity(), MAIN)?;
    }
    let mut mjcf = reader.mjcf;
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
        link.collisions =
            body.geoms.iter().filter(|geom| geom.collides).map(|geom| geom.shape.clone()).collect();
    }
    Ok(mjcf)
}

/// The visuals are the geoms that do not collide, less the hidden ones if others show. A collider
/// that shows in a group with them is one too.
fn mark_visuals(geoms: &mut [Geom]) {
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
                    let child = self.add_body(element, link, pose)?;
                    self.contents(element, child, &Pose::identity(), class)?;
                }
                "frame" => {
                    self.contents(element, link, &(pose * self.mjcf.compiler.pose(element)?), class)?
                }
                "geom" => self.add_geom(self.classes.layers(element, class)?, link, pose)?,
                "joint" | "freejoint" => {
                    let joint = self.joint(&self.classes.layers(element, class)?, pose)?;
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

    fn add_body(&mut self, element: &'a Element, parent: usize, frame: &Pose) -> Result<usize, Fault> {
        let Mjcf { model, bodies, compiler, names } = &mut self.mjcf;
        let given = element.get("name").filter(|name| !name.is_empty());
        let name = given.map_or_else(|| names.unique(&format!("body_{}", bodies.len())), str::to_owned);
        model.links.push(Link {
            name,
            parent: Some(parent),
            pose: frame * compiler.pose(element)?,
            ..Link::default()
        });
        bodies.push(Body { element, geoms: Vec::new() });
        Ok(bodies.len() - 1)
    }

    fn add_geom(&mut self, layers: Layers<'a>, link: usize, frame: &Pose) -> Result<(), Fault> {
        let Some(mut shape) = shape(&layers, &self.assets, &self.mjcf.compiler)? else { return Ok(()) };
        shape.pose = frame * shape.pose;
        let is_paired = layers.element().get("name").is_some_and(|name| self.paired.contains(name));
        let collides =
            is_paired || layers.number("contype")? != Some(0.0) || layers.number("conaffinity")? != Some(0.0);
        let group = layers.number("group")?.unwrap_or(0.0);
        self.mjcf.bodies[link].geoms.push(Geom { layers, shape, collides, is_visual: false, group });
        Ok(())
    }

    fn joint(&self, layers: &Layers, frame: &Pose) -> Result<Joint, Fault> {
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

        let rest = layers.number("ref")?.unwrap_or(0.0);
        let from_rest = |end: f64| {
            if motion == Motion::Slide { end - rest } else { self.mjcf.compiler.radians(end - rest) }
        };
        let range =
            layers.array("range")?.filter(|[low, high]| low < high && layers.get("limited") != Some("false"));
        joint.range = range.map(|ends| ends.map(from_rest));

        let tied = self
            .equalities
            .iter()
            .find(|own| own.get("joint1") == Some(&joint.name) && own.get("active") != Some("false"));
        if let Some(tied) = tied {
            let terms = tied.numbers(tied.get("polycoef").unwrap_or_default())?;
            let (offset, factor) = (*terms.first().unwrap_or(&0.0), *terms.get(1).unwrap_or(&1.0));
            joint.mimic = tied.get("joint2").map(|leader| Mimic { leader: leader.into(), factor, offset });
        }
        Ok(joint)
    }
}
