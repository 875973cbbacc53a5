//! Writes an MJCF again as one file, with new colliders and with paths that hold from its new folder.
//!
//! The hulls weigh nothing, and take over the old colliders' names, contact settings and pairs. An old collider that
//! gives its body mass, drag or looks stays, and only stops colliding.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::MAIN;
use super::compiler::{ORIENTATIONS, asset_files};
use super::geom::mesh_assets;
use super::meaning::{behaviour, contact_settings};
use super::paths::move_paths;
use super::read::{Body, DORMANT, Geom, Mjcf, RETIRED, pairs, read};
use crate::io::file::real;
use crate::io::write::mjcf::{HIDDEN_GROUP, collider};
use crate::io::write::tag::Tag;
use crate::io::xml::Element;
use crate::io::{folder_of, plain};
use crate::primitive::Shapes;
use crate::robot::files::{Edits, Files};
use crate::robot::meshes::Meshes;
use crate::robot::succession::Succession;
use crate::{Result, ShapeKind};

/// What undoes each attribute of the main class that would change a hull.
const FOR_GEOMS: [(&str, &str); 3] = [("fluidshape", "none"), ("shellinertia", "false"), ("hfield", "")];
const FOR_MESHES: [(&str, &str); 2] = [("scale", "1 1 1"), ("maxhullvert", "-1")];

struct Editor<'a> {
    top: &'a Element,
    mjcf: Mjcf<'a>,
    edits: Edits<'a>,
    /// The names of the geoms that take the place of each named collider, its heir first.
    successors: FxHashMap<&'a str, Vec<String>>,
    removed: Vec<&'a Element>,
    hull_names: Vec<String>,
}

/// The text for `output`, with the `shapes` of each link, and with the pairs of links `excluded`. With it come the
/// names of the new geoms.
pub(crate) fn with_colliders(
    top: &Element,
    files: &Files,
    shapes: &[Shapes],
    excluded: &[[usize; 2]],
    meshes: &Meshes,
    output: &Path,
) -> Result<(String, Vec<String>)> {
    asset_files(top, files)
        .into_iter()
        .try_for_each(|file| file.map(drop))
        .map_err(|fault| files.blame(fault))?;
    let mut mjcf = read(top, files).map_err(|fault| files.blame(fault))?;
    let bodies = std::mem::take(&mut mjcf.bodies);
    let mut editor = Editor {
        top,
        mjcf,
        edits: Edits::new(files),
        successors: FxHashMap::default(),
        removed: Vec::new(),
        hull_names: Vec::new(),
    };
    let mut assets = Vec::new();
    for (link, body) in bodies.iter().enumerate().filter(|&(link, _)| !shapes[link].hulls.is_empty()) {
        let old = editor.mjcf.model.links[link].collisions.clone();
        let succession = Succession::new(&old, shapes[link].hulls, meshes);
        assets.extend(editor.add_hulls(link, body, shapes[link], &succession));
        for (_, geom) in body.colliders().enumerate().filter(|&(index, _)| !succession.stays(&old, index)) {
            editor.retire(link, geom, body);
        }
    }
    editor.replace_pairs();
    editor.remove_unused_meshes(&bodies);
    let mut sections =
        move_paths(top, &editor.mjcf.compiler, files, &real(folder_of(output)), &mut editor.edits);
    // Programs that merge models read only the first section of a kind.
    for (name, tags) in [("asset", assets), ("contact", editor.excludes(&bodies, excluded))] {
        match top.all(name).find(|section| section.inner.is_some()) {
            Some(section) => editor.edits.append(section, tags),
            None => sections.extend(Tag::section(name, tags)),
        }
    }
    editor.edits.append(top, sections);
    Ok((editor.edits.finish(), editor.hull_names))
}

impl<'a> Editor<'a> {
    fn name_in(&mut self, link: usize, ending: &str) -> String {
        let Mjcf { model, names, .. } = &mut self.mjcf;
        names.unique(&format!("{}_{ending}", plain(&format!("{}_{}", model.name, model.links[link].name))))
    }

    /// Adds the hulls' geoms, and returns their assets. They belong to no class of their own, as programs that merge
    /// models lose those.
    fn add_hulls(
        &mut self,
        link: usize,
        body: &Body<'a>,
        shapes: Shapes,
        succession: &Succession,
    ) -> Vec<Tag> {
        let (old, mut names, mut geoms, mut assets) =
            (Vec::from_iter(body.colliders()), vec![], vec![], vec![]);
        for (index, (hull, primitive)) in shapes.iter().enumerate() {
            let own = self.name_in(link, &format!("{}_{index}", ShapeKind::of(primitive)));
            let name =
                succession.namesake(index).and_then(|at| old[at].shape.name.clone()).unwrap_or(own.clone());
            let main_sets = |kind: &str, name: &str| self.mjcf.classes.main_sets(kind, name);
            let mut geom =
                Tag::named("geom", &name).with_all((body.class != MAIN).then_some(("class", MAIN)));
            geom = match primitive {
                None => geom.with("type", "mesh").with_all(
                    ORIENTATIONS
                        .iter()
                        .any(|own| main_sets("geom", own))
                        .then_some(("xyaxes", "1 0 0 0 1 0")),
                ),
                Some(_) => geom.with_all(main_sets("geom", "mesh").then_some(("mesh", ""))),
            };
            let (geom, asset) = collider(geom, &own, hull, primitive);
            let geom =
                geom.with("mass", 0).with_all(FOR_GEOMS.into_iter().filter(|own| main_sets("geom", own.0)));
            assets.extend(
                asset.map(|own| own.with_all(FOR_MESHES.into_iter().filter(|own| main_sets("mesh", own.0)))),
            );
            geoms.push(match succession.nearest[index].map(|at| old[at]) {
                None => geom.with_all([("group", HIDDEN_GROUP), ("contype", 1), ("conaffinity", 1)]),
                Some(old) if body.is_drawn_by(old) => {
                    geom.with("group", HIDDEN_GROUP).with_all(contact_settings(old))
                }
                Some(old) => {
                    let look = ["rgba", "material"]
                        .into_iter()
                        .filter_map(|name| Some((name, old.layers.get(name)?)));
                    geom.with("group", old.group).with_all(look).with_all(contact_settings(old))
                }
            });
            names.push(name);
        }
        match body.element.all("geom").next_back() {
            Some(last) => self.edits.insert_after(last, geoms),
            None => self.edits.append(body.element, geoms),
        }
        let behaviours: Vec<String> = old.iter().map(|geom| behaviour(self.top, geom)).collect();
        for (index, geom) in old.iter().enumerate() {
            let Some(name) = geom.layers.element().get("name") else { continue };
            let is_alike = |&(part, _): &(usize, _)| {
                succession.nearest[part].is_some_and(|at| behaviours[at] == behaviours[index])
            };
            let alike = names.iter().cloned().enumerate().filter(is_alike).map(|(_, own)| own);
            self.successors.insert(name, [name.into()].into_iter().chain(alike).collect());
        }
        self.hull_names.extend(names);
        assets
    }

    fn retire(&mut self, link: usize, geom: &Geom<'a>, body: &Body) {
        let (element, compiler) = (geom.layers.element(), &self.mjcf.compiler);
        let is_weighed = match compiler.get("inertiafromgeom") {
            Some(choice @ ("true" | "false")) => choice == "true",
            _ => body.element.child("inertial").is_none(),
        };
        let amount = geom.layers.get("mass").or(geom.layers.get("density"));
        let has_mass = is_weighed && amount.is_none_or(|amount| amount.trim().parse() != Ok(0.0));
        let acts = has_mass || geom.layers.get("fluidshape").is_some_and(|shape| shape != "none");
        if !acts && !body.is_drawn_by(geom) {
            self.edits.remove(element);
            self.removed.push(element);
            return;
        }
        let affinity = if acts && compiler.get("discardvisual") == Some("true") { DORMANT } else { 0 };
        self.edits.set(element, "contype", "0");
        self.edits.set(element, "conaffinity", &affinity.to_string());
        if !body.is_drawn_by(geom) || geom.shape.name.is_some() {
            let name = self.name_in(link, if body.is_drawn_by(geom) { "visual" } else { RETIRED });
            self.edits.set(element, "name", &name);
        }
    }

    /// A `<pair>` that names an old collider gets copies for the other hulls that take its place.
    fn replace_pairs(&mut self) {
        let key = |[first, second]: [&str; 2]| (first.min(second).to_owned(), first.max(second).to_owned());
        let ends = |pair: &'a Element| ["geom1", "geom2"].map(|end| pair.get(end).unwrap_or_default());
        let mut written: FxHashSet<_> = pairs(self.top).map(ends).map(key).collect();
        for pair in pairs(self.top) {
            let [firsts, seconds] =
                ends(pair).map(|end| self.successors.get(end).cloned().unwrap_or_else(|| vec![end.into()]));
            let settings =
                pair.attributes.iter().filter(|own| !["name", "geom1", "geom2"].contains(&&*own.name));
            let settings = settings.map(|own| (&own.name, &own.value));
            let all = firsts.iter().flat_map(|first| seconds.iter().map(move |second| [&**first, &**second]));
            let copies = all.filter(|&ends| written.insert(key(ends))).map(|[first, second]| {
                Tag::new("pair").with("geom1", first).with("geom2", second).with_all(settings.clone())
            });
            self.edits.insert_after(pair, copies);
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

    /// The `<exclude>` elements that the model lacks. A body needs a name for that.
    fn excludes(&mut self, bodies: &[Body], excluded: &[[usize; 2]]) -> Vec<Tag> {
        let (mut lines, mut named) = (Vec::new(), FxHashSet::from_iter([0]));
        for &pair in excluded {
            let [first, second] = self.mjcf.model.names(pair);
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
