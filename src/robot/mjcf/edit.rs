//! Writes an MJCF again as one file, with new colliders and with paths that hold from its new folder.
//!
//! The hulls weigh nothing. An old collider that gives its body mass or looks, or that something else
//! names, stays and only stops colliding.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::geom::mesh_assets;
use super::read::{Body, Geom, Mjcf, pairs, read};
use crate::geometry::{Vec3, argmax, mean, triangle_distance};
use crate::io::file::{real, real_folder, relative};
use crate::io::write::mjcf::{HIDDEN_GROUP, collider};
use crate::io::write::tag::Tag;
use crate::io::xml::Element;
use crate::io::{folder_of, plain};
use crate::primitive::Shapes;
use crate::robot::files::{Edits, Files};
use crate::robot::meshes::Meshes;
use crate::{Hull, Result, ShapeKind};

const CONTACT_SETTINGS: [&str; 11] = [
    "contype",
    "conaffinity",
    "condim",
    "priority",
    "friction",
    "solmix",
    "solref",
    "solimp",
    "margin",
    "gap",
    "user",
];
/// The attributes by which sensors, tendons and the like name a geom.
const REFERENCES: [&str; 5] = ["geom", "geom1", "geom2", "objname", "refname"];

/// The names and values of a geom's contact settings.
type Settings = Vec<(&'static str, String)>;

struct Editor<'a> {
    top: &'a Element,
    mjcf: Mjcf<'a>,
    edits: Edits<'a>,
    /// The names of the hulls that take the place of each named collider.
    successors: FxHashMap<&'a str, Vec<String>>,
    removed: Vec<&'a Element>,
}

/// The text for `output`, with the `shapes` of each link, and with the pairs of links `excluded`.
pub(crate) fn with_colliders(
    top: &Element,
    files: &Files,
    shapes: &[Shapes],
    excluded: &[[usize; 2]],
    meshes: &mut Meshes,
    output: &Path,
) -> Result<String> {
    let mut mjcf = read(top, files).map_err(|fault| files.blame(fault))?;
    let bodies = std::mem::take(&mut mjcf.bodies);
    let class = mjcf.names.unique(&format!("{}_hull", plain(&mjcf.model.name)));
    let mut editor =
        Editor { top, mjcf, edits: Edits::new(files), successors: FxHashMap::default(), removed: Vec::new() };
    let referenced = referenced(top);
    let mut assets = Vec::new();
    for (link, body) in bodies.iter().enumerate().filter(|&(link, _)| !shapes[link].hulls.is_empty()) {
        let settings = inherited(body, shapes[link].hulls, meshes, files)?;
        assets.extend(editor.add_hulls(link, body, shapes[link], settings, &class));
        body.geoms
            .iter()
            .filter(|geom| geom.collides)
            .for_each(|geom| editor.retire(geom, body, &referenced));
    }
    editor.replace_pairs();
    editor.remove_unused_meshes(&bodies);
    let mut sections = editor.move_paths(files, &real(folder_of(output)));
    if shapes.iter().any(|own| !own.hulls.is_empty()) {
        // These undo what the main class may say of all meshes and geoms.
        let geom = [("type", "mesh"), ("mass", "0"), ("euler", "0 0 0")];
        let defaults = [
            Tag::new("mesh").with("scale", "1 1 1"),
            Tag::new("geom").with_all(geom).with("group", HIDDEN_GROUP),
        ];
        sections
            .push(Tag::new("default").holding([Tag::new("default").with("class", class).holding(defaults)]));
    }
    sections.extend(Tag::section("asset", assets));
    sections.extend(Tag::section("contact", editor.excludes(&bodies, excluded)));
    editor.edits.append(top, sections);
    Ok(editor.edits.finish())
}

fn referenced(top: &Element) -> FxHashSet<&str> {
    let elements = top.descendants().filter(|element| element.name != "pair");
    elements.flat_map(|element| REFERENCES.map(|name| element.get(name))).flatten().collect()
}

/// For each hull, the contact settings of the old collider that is nearest to it.
fn inherited(body: &Body, hulls: &[Hull], meshes: &mut Meshes, files: &Files) -> Result<Vec<Settings>> {
    let old: Vec<&Geom> = body.geoms.iter().filter(|geom| geom.collides).collect();
    let settings: Vec<Settings> = old.iter().map(|geom| contact_settings(geom)).collect();
    let Some(first) = settings.first() else {
        return Ok(vec![vec![("contype", "1".into()), ("conaffinity", "1".into())]; hulls.len()]);
    };
    if settings.iter().all(|own| own == first) {
        return Ok(vec![first.clone(); hulls.len()]);
    }
    meshes.load(old.iter().map(|geom| &geom.shape), files)?;
    let placed: Vec<_> = old.iter().map(|geom| meshes.placed(&geom.shape)).collect::<Result<_>>()?;
    let distance = |index: usize, point: &Vec3| {
        let triangles = placed[index]
            .iter()
            .flat_map(|mesh| mesh.triangles().iter().map(|own| own.map(|vertex| mesh.position(vertex))));
        triangles.map(|corners| triangle_distance(point, &corners)).fold(f64::MAX, f64::min)
    };
    let nearest =
        |hull: &Hull| argmax(0..old.len(), |&index| -distance(index, &mean(&hull.points()))).unwrap_or(0);
    Ok(hulls.iter().map(|hull| settings[nearest(hull)].clone()).collect())
}

fn contact_settings(geom: &Geom) -> Settings {
    let given = CONTACT_SETTINGS.iter().filter(|name| geom.layers.get(name).is_some());
    given.map(|&name| (name, geom.layers.merged(name))).collect()
}

impl<'a> Editor<'a> {
    /// Adds the hulls' geoms, each with its contact settings, and returns their assets.
    fn add_hulls(
        &mut self,
        link: usize,
        body: &Body<'a>,
        shapes: Shapes,
        settings: Vec<Settings>,
        class: &str,
    ) -> Vec<Tag> {
        let owner = plain(&format!("{}_{}", self.mjcf.model.name, self.mjcf.model.links[link].name));
        let (mut names, mut geoms, mut assets) = (Vec::new(), Vec::new(), Vec::new());
        for (index, ((hull, primitive), settings)) in shapes.iter().zip(settings).enumerate() {
            let name = self.mjcf.names.unique(&format!("{owner}_{}_{index}", ShapeKind::of(primitive)));
            let (geom, asset) =
                collider(Tag::named("geom", &name).with("class", class), &name, hull, primitive);
            assets.extend(asset.map(|asset| asset.with("class", class)));
            geoms.push(geom.with_all(settings));
            names.push(name);
        }
        match body.element.all("geom").next_back() {
            Some(last) => self.edits.insert_after(last, geoms),
            None => self.edits.append(body.element, geoms),
        }
        let old_names = body
            .geoms
            .iter()
            .filter(|geom| geom.collides)
            .filter_map(|geom| geom.layers.element().get("name"));
        self.successors.extend(old_names.map(|old| (old, names.clone())));
        assets
    }

    fn retire(&mut self, geom: &Geom<'a>, body: &Body, referenced: &FxHashSet<&str>) {
        let (element, compiler) = (geom.layers.element(), &self.mjcf.compiler);
        let is_weighed = match compiler.get("inertiafromgeom") {
            Some(choice @ ("true" | "false")) => choice == "true",
            _ => body.element.child("inertial").is_none(),
        };
        let amount = geom.layers.get("mass").or(geom.layers.get("density"));
        let has_mass = is_weighed && amount.is_none_or(|amount| amount.trim().parse() != Ok(0.0));
        let is_looks = geom.is_visual || !body.geoms.iter().any(|other| other.is_visual);
        if !has_mass && !is_looks && !element.get("name").is_some_and(|name| referenced.contains(name)) {
            self.edits.remove(element);
            self.removed.push(element);
            return;
        }
        self.edits.set(element, "contype", "0");
        self.edits.set(element, "conaffinity", "0");
        // Hidden, it is not taken for a visual by a later run. Its group may decide whether it weighs, though.
        if !is_looks && geom.group < HIDDEN_GROUP.into() && compiler.get("inertiagrouprange").is_none() {
            self.edits.set(element, "group", &HIDDEN_GROUP.to_string());
        }
    }

    /// A `<pair>` that names an old collider becomes one for each of its body's hulls.
    fn replace_pairs(&mut self) {
        let mut written = FxHashSet::default();
        for pair in pairs(self.top) {
            let ends = ["geom1", "geom2"].map(|end| pair.get(end).unwrap_or_default());
            if !ends.iter().any(|end| self.successors.contains_key(end)) {
                continue;
            }
            let [firsts, seconds] =
                ends.map(|end| self.successors.get(end).cloned().unwrap_or_else(|| vec![end.into()]));
            let settings =
                pair.attributes.iter().filter(|own| !["name", "geom1", "geom2"].contains(&&*own.name));
            let settings = settings.map(|own| (&own.name, &own.value));
            let mut lines = Vec::new();
            for (first, second) in
                firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second)))
            {
                if written.insert((first.min(second).clone(), first.max(second).clone())) {
                    lines.push(
                        Tag::new("pair")
                            .with("geom1", first)
                            .with("geom2", second)
                            .with_all(settings.clone()),
                    );
                }
            }
            self.edits.remove(pair);
            self.edits.insert_after(pair, lines);
        }
    }

    fn remove_unused_meshes(&mut self, bodies: &[Body]) {
        let place = |element: &Element| (element.file, element.span.start);
        let removed: FxHashSet<_> = self.removed.iter().map(|element| place(element)).collect();
        let geoms = bodies.iter().flat_map(|body| &body.geoms).map(|geom| geom.layers.element());
        let freed: FxHashSet<&str> =
            geoms.filter(|geom| removed.contains(&place(geom))).filter_map(|geom| geom.get("mesh")).collect();
        let staying = self.top.descendants().filter(|element| !removed.contains(&place(element)));
        let used: FxHashSet<&str> = staying.filter_map(|element| element.get("mesh")).collect();
        for (_, asset) in
            mesh_assets(self.top).filter(|(name, _)| freed.contains(&**name) && !used.contains(&**name))
        {
            self.edits.remove(asset);
        }
    }

    /// Makes the assets' paths hold from `folder`, and returns the section that this needs, if any.
    fn move_paths(&mut self, files: &Files, folder: &Path) -> Vec<Tag> {
        let compiler = &self.mjcf.compiler;
        let mut needed = Vec::new();
        for element in self.top.descendants() {
            for file in element.attributes.iter().filter(|own| own.name.starts_with("file")) {
                let directory = if element.name == "texture" { "texturedir" } else { "meshdir" };
                if element.name == "model" {
                    let path = real_folder(&folder_of(files.path(element.file)).join(&file.value));
                    self.edits.set(element, &file.name, &relative(&path, folder));
                    continue;
                }
                needed.push(directory);
                // Once its text is in the main file, an asset is no longer sought beside its own.
                let start = compiler.folder(directory);
                if !start.join(compiler.file_name(&file.value)).is_file()
                    && let Some(path) = compiler.find(element, directory, &file.value)
                {
                    self.edits.set(element, &file.name, &relative(&path, &start));
                }
            }
        }
        let home = folder_of(files.path(0));
        for section in self.top.all("compiler") {
            for own in section
                .attributes
                .iter()
                .filter(|own| ["assetdir", "meshdir", "texturedir"].contains(&&*own.name))
            {
                self.edits.set(section, &own.name, &relative(&real(&home.join(&own.value)), folder));
            }
        }
        let unset = ["meshdir", "texturedir"]
            .into_iter()
            .filter(|name| needed.contains(name) && compiler.setting(name).is_none());
        let way = relative(&real(home), folder);
        unset.filter(|_| way != ".").map(|name| Tag::new("compiler").with(name, &way)).collect()
    }

    /// The `<exclude>` elements that the model lacks. A body needs a name for that.
    fn excludes(&mut self, bodies: &[Body], excluded: &[[usize; 2]]) -> Vec<Tag> {
        let given = self.top.all("contact").flat_map(|section| section.all("exclude"));
        let ends =
            given.map(|exclude| [exclude.get("body1"), exclude.get("body2")].map(Option::unwrap_or_default));
        let given: FxHashSet<[&str; 2]> =
            ends.flat_map(|[first, second]| [[first, second], [second, first]]).collect();
        let (mut lines, mut named) = (Vec::new(), FxHashSet::from_iter([0]));
        for &pair in excluded {
            let [first, second] = self.mjcf.model.names(pair);
            if given.contains(&[&*first, &*second]) {
                continue;
            }
            lines.push(Tag::new("exclude").with("body1", &first).with("body2", &second));
            for (link, name) in pair.into_iter().zip([first, second]) {
                if named.insert(link) && bodies[link].element.get("name") != Some(&name) {
                    self.edits.set(bodies[link].element, "name", &name);
                }
            }
        }
        lines
    }
}
