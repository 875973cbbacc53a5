//! The links' geoms, with the assets that those need.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::frames::placement;
use super::visuals::{Key, key};
use crate::io::disk::Sidecars;
use crate::io::write::dressed::Dressed;
use crate::io::write::mjcf;
use crate::io::write::tag::{Tag, spaced};
use crate::io::{Names, plain};
use crate::primitive::Shapes;
use crate::robot::meshes::Meshes;
use crate::robot::model::{Geometry, Link, Shape};
use crate::robot::primitives::Primitive;
use crate::{ShapeKind, convex_hull};

/// The names of the mesh and of the material of each part of a visual.
type Parts = Vec<(String, Option<String>)>;

pub(super) struct Geoms<'a> {
    pub assets: Vec<Tag>,
    /// What the names of assets and classes start with.
    prefix: String,
    meshes: &'a Meshes,
    visuals: &'a BTreeMap<Key<'a>, Dressed>,
    sidecars: &'a mut Sidecars,
    names: Names,
    /// What the files and materials of each visual mesh are named after, and its assets at each scale.
    owners: FxHashMap<Key<'a>, String>,
    parts: FxHashMap<(Key<'a>, String), Parts>,
}

impl<'a> Geoms<'a> {
    pub fn new(
        prefix: &str,
        meshes: &'a Meshes,
        visuals: &'a BTreeMap<Key<'a>, Dressed>,
        sidecars: &'a mut Sidecars,
    ) -> Self {
        let (assets, names, owners, parts) = Default::default();
        Self { assets, prefix: prefix.into(), meshes, visuals, sidecars, names, owners, parts }
    }

    pub fn of_link(&mut self, link: &'a Link, shapes: Shapes) -> Vec<Tag> {
        let (owner, mut geoms) = (format!("{}_{}", self.prefix, plain(&link.name)), Vec::new());
        let [visual, collider] = ["visual", "collision"]
            .map(|class| Tag::new("geom").with("class", format!("{}_{class}", self.prefix)));
        let collider = collider.with("mass", 0);
        for shape in link.visuals.iter().filter(|shape| self.meshes.of(shape).is_some()) {
            let (geom, color) = (visual.clone().with_all(placement(&shape.pose)), shape.color.map(spaced));
            geoms.extend(primitive(geom.clone().with_all(color.as_ref().map(|own| ("rgba", own))), shape));
            for (mesh, material) in key(shape).map(|key| self.parts(key, shape, &owner)).unwrap_or_default() {
                // As in ROS, a mesh's own material wins over the URDF's colour.
                let look = material.map(|name| ("material", name)).or(color.clone().map(|own| ("rgba", own)));
                geoms.push(geom.clone().with("mesh", mesh).with_all(look));
            }
        }
        let kept =
            link.collisions.iter().filter(|shape| shapes.hulls.is_empty() && self.meshes.of(shape).is_some());
        let (kept_meshes, kept_primitives): (Vec<_>, Vec<_>) = kept.partition(|shape| shape.is_mesh());
        geoms.extend(
            kept_primitives
                .iter()
                .filter_map(|own| primitive(collider.clone().with_all(placement(&own.pose)), own)),
        );
        let hull = |shape| convex_hull(self.meshes.placed(shape)?.positions()).ok();
        let kept: Vec<_> = kept_meshes.into_iter().filter_map(hull).collect();
        for (index, (hull, primitive)) in
            shapes.iter().chain(kept.iter().map(|hull| (hull, None))).enumerate()
        {
            let name = self.names.unique(&format!("{owner}_{}_{index}", ShapeKind::of(primitive)));
            let (geom, asset) = mjcf::collider(collider.clone().with("name", &name), &name, hull, primitive);
            self.assets.extend(asset);
            geoms.push(geom);
            self.sidecars.hull_names.extend((index < shapes.hulls.len()).then_some(name));
        }
        geoms
    }

    /// The parts of the mesh of `shape`, whose assets are added if they are new.
    fn parts(&mut self, key: Key<'a>, shape: &Shape, link: &str) -> Parts {
        let (dressed, scale) = (&self.visuals[&key], spaced(&shape.scale));
        let parts = self.parts.entry((key, scale.clone())).or_insert_with(|| {
            let name = self.names.unique(&plain(&format!("{link}_visual")));
            let owner = self.owners.entry(key).or_insert_with(|| {
                self.assets.extend(dressed.materials(&name, self.sidecars));
                name.clone()
            });
            let add = |(name, asset, material): (_, Tag, _)| {
                self.assets.push(asset.with("scale", &scale));
                (name, material)
            };
            dressed.meshes(owner, &name, self.sidecars).into_iter().map(add).collect()
        });
        parts.clone()
    }
}

/// `geom` with the form of `shape`, if that is a primitive.
fn primitive(geom: Tag, shape: &Shape) -> Option<Tag> {
    let Geometry::Primitive(primitive) = shape.geometry else { return None };
    let (kind, size) = match primitive {
        Primitive::Box { half_sides } => ("box", spaced(&half_sides)),
        Primitive::Cylinder { radius, half_length } => ("cylinder", spaced([radius, half_length])),
        Primitive::Capsule { radius, half_length } if half_length > 0.0 => {
            ("capsule", spaced([radius, half_length]))
        }
        Primitive::Capsule { radius, .. } => ("sphere", spaced([radius])),
        Primitive::Ellipsoid { radii } => ("sphere", spaced([radii.x])),
    };
    Some(geom.with("type", kind).with("size", size))
}
