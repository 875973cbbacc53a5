//! The shape of a geom, and the mesh assets that geoms name.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::classes::{Classes, Layers, MAIN};
use super::compiler::{Compiler, ORIENTATIONS, quaternion, turn_from_z};
use crate::geometry::Vec3;
use crate::io::xml::Element;
use crate::io::{Fault, quoted};
use crate::robot::model::{Geometry, Pose, Shape};
use crate::robot::primitives::Primitive;
use crate::{Mesh, convex_hull};

/// The mesh assets by name, each as a shape in its geom's frame.
pub(super) struct Assets(FxHashMap<String, Shape>);

pub(super) fn mesh_assets(top: &Element) -> impl Iterator<Item = (String, &Element)> {
    top.all("asset").flat_map(|section| section.all("mesh")).map(|mesh| {
        let file = mesh.get("file").unwrap_or_default().replace('\\', "/");
        let stem = Path::new(&file).file_stem().unwrap_or_default().to_string_lossy();
        (mesh.get("name").unwrap_or(&stem).to_owned(), mesh)
    })
}

impl Assets {
    pub fn read<'a>(top: &'a Element, classes: &Classes<'a>, compiler: &Compiler) -> Result<Self, Fault> {
        let asset = |(name, mesh)| Ok((name, asset(&classes.layers(mesh, MAIN)?, compiler)?));
        mesh_assets(top).map(asset).collect::<Result<_, _>>().map(Self)
    }
}

fn asset(layers: &Layers, compiler: &Compiler) -> Result<Shape, Fault> {
    let mesh = layers.element();
    let geometry = match (mesh.get("file"), mesh.get("vertex")) {
        (Some(name), _) => match compiler.find(mesh, "meshdir", name) {
            Some(path) => Geometry::File(path),
            None => {
                Geometry::Missing(format!("cannot find {name} in {}", compiler.folder("meshdir").display()))
            }
        },
        (None, Some(vertices)) => Geometry::Inline(Arc::new(inline(mesh, vertices)?)),
        (None, None) => Geometry::Generated,
    };
    // The reference frame is undone first, and the scale is applied after that.
    let reference =
        Pose::from_parts(mesh.array::<3>("refpos")?.unwrap_or_default().into(), quaternion(mesh, "refquat")?);
    let scale = layers.array("scale")?.map_or(Vec3::repeat(1.0), Vec3::from);
    Ok(Shape { reference, scale, ..Shape::new(geometry, mesh) })
}

/// With no faces, a mesh is the hull of its vertices.
fn inline(mesh: &Element, vertices: &str) -> Result<Mesh, Fault> {
    let (coordinates, indices) =
        (mesh.numbers(vertices)?, mesh.numbers(mesh.get("face").unwrap_or_default())?);
    let is_index = |index: &f64| f64::from(*index as u32) == *index;
    if !coordinates.len().is_multiple_of(3)
        || !indices.len().is_multiple_of(3)
        || !indices.iter().all(is_index)
    {
        return Err(mesh.fault("needs three numbers to a vertex, and three indices to a face"));
    }
    let positions = coordinates.as_chunks::<3>().0;
    let triangles: Vec<[u32; 3]> =
        indices.as_chunks::<3>().0.iter().map(|face| face.map(|index| index as u32)).collect();
    let built = if triangles.is_empty() {
        convex_hull(positions).and_then(|hull| Mesh::new(hull.vertices(), hull.triangles()))
    } else {
        Mesh::new(positions, &triangles)
    };
    built.map_err(|error| mesh.fault(format!("is bad: {error}")))
}

/// The geom's shape in its own frame's parent. Planes, height fields and the like have none.
pub(super) fn shape(geom: &Layers, assets: &Assets, compiler: &Compiler) -> Result<Option<Shape>, Fault> {
    let (element, kind) = (geom.element(), geom.get("type").unwrap_or("sphere"));
    if !["mesh", "sphere", "capsule", "cylinder", "ellipsoid", "box"].contains(&kind) {
        return Ok(None);
    }
    let orientation = compiler.orientation(geom.having(&ORIENTATIONS))?;
    let mut pose = Pose::from_parts(geom.array::<3>("pos")?.unwrap_or_default().into(), orientation);
    // A primitive that names a mesh is fitted to it, so the mesh is its true shape.
    if let Some(name) = geom.get("mesh").filter(|name| !name.is_empty()) {
        let asset = assets
            .0
            .get(name)
            .ok_or_else(|| element.fault(format!("names {}, which is no mesh", quoted(name))))?;
        return Ok(Some(Shape { pose, ..asset.clone() }));
    }
    let given = element.numbers(&geom.merged("size"))?;
    let mut size = Vec3::from_fn(|axis, _| given.get(axis).map_or(0.0, |length| length.abs()));
    let mut half_length = size.y;
    if let Some(ends) = geom.array::<6>("fromto")? {
        let (from, to) = (Vec3::from_row_slice(&ends[..3]), Vec3::from_row_slice(&ends[3..]));
        pose = Pose::from_parts(((from + to) / 2.0).into(), turn_from_z(&(from - to)));
        half_length = (from - to).norm() / 2.0;
        size = Vec3::new(size.x, size.x, half_length);
    }
    let primitive = match kind {
        "sphere" => Primitive::Ellipsoid { radii: Vec3::repeat(size.x) },
        "capsule" => Primitive::Capsule { radius: size.x, half_length },
        "cylinder" => Primitive::Cylinder { radius: size.x, half_length },
        "ellipsoid" => Primitive::Ellipsoid { radii: size },
        "box" => Primitive::Box { half_sides: size },
        _ => return Err(element.fault("lacks `mesh`")),
    };
    Ok(Some(Shape { pose, ..Shape::new(Geometry::Primitive(primitive), element) }))
}
