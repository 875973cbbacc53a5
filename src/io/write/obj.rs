//! Writes OBJ. Coordinates keep every bit.

use std::io::{self, Write};

use super::format::{ContentKind, Format, Holds};
use super::mtl::{self, Library};
use super::scene::Scene;
use crate::geometry::{Vec3, area_vector, unit};
use crate::io::disk::Sidecars;
use crate::io::normals::shaded;
use crate::{Attribute, Hull, Mesh};

pub(super) const FORMAT: Format = Format {
    name: "OBJ",
    extensions: &["obj"],
    kinds: &[
        ContentKind::Hulls,
        ContentKind::Pieces,
        ContentKind::Colliders,
        ContentKind::Level,
        ContentKind::Ragdoll,
    ],
    up: None,
    settings: &[],
    holds: |_| Holds { attribute: holds_attribute, materials: mtl::support(true), ..Holds::HULLS_ONLY },
    write,
};

pub(super) fn holds_attribute(attribute: &Attribute, width: usize) -> bool {
    matches!((attribute, width), (Attribute::Normal | Attribute::Uv(0), _) | (Attribute::Color, 3))
}

fn write(scene: &Scene, out: &mut dyn Write, sidecars: &mut Sidecars) -> io::Result<()> {
    let stem = sidecars.stem();
    let library = Library::add(scene, sidecars, "", &stem);
    if let Some(library) = &library {
        writeln!(out, "mtllib {}", sidecars.reference(&library.file))?;
    }
    let mut obj = Writer { out, counts: [0; 3], material: mtl::names_in_file(scene) };
    scene.bodies.iter().try_for_each(|body| {
        body.meshes.iter().try_for_each(|(name, mesh)| obj.mesh(name, mesh, &Vec3::zeros()))?;
        body.colliders.iter().try_for_each(|collider| obj.hull(&collider.name, &collider.hull))
    })
}

/// A file of one hull, with `origin` at zero. It has normals, as Gazebo drops a mesh without.
pub(crate) fn hull_file(name: &str, hull: &Hull, origin: &Vec3) -> io::Result<Vec<u8>> {
    // One normal to a vertex, as readers part faces that differ in theirs.
    let mut normals = vec![Vec3::zeros(); hull.vertices().len()];
    for (triangle, corners) in hull.triangles().iter().zip(hull.faces()) {
        triangle.iter().for_each(|&vertex| normals[vertex as usize] += unit(area_vector(&corners)));
    }
    let normals: Vec<[f32; 3]> = normals.into_iter().map(|normal| unit(normal).cast().into()).collect();
    let mesh = Mesh::new(hull.vertices(), hull.triangles());
    let mesh = mesh.and_then(|mesh| mesh.with_attribute(Attribute::Normal, &normals));
    mesh_file(name, &mesh.map_err(io::Error::other)?, origin, None)
}

/// As [`hull_file`], for a mesh to look at. It names its materials only if there is a `library` beside it.
pub(crate) fn mesh_file(
    name: &str,
    mesh: &Mesh,
    origin: &Vec3,
    library: Option<&Library>,
) -> io::Result<Vec<u8>> {
    let mut bytes =
        library.map(|library| format!("mtllib {}\n", library.file).into_bytes()).unwrap_or_default();
    let material = library.map(|library| library.names.clone()).unwrap_or_default();
    let mesh = shaded(mesh.clone()).map_err(io::Error::other)?;
    Writer { out: &mut bytes, counts: [0; 3], material }.mesh(name, &mesh, origin)?;
    Ok(bytes)
}

/// OBJ's vertex colours are in sRGB, and those of a mesh in linear light.
fn srgb(linear: f64) -> f64 {
    let part = linear.clamp(0.0, 1.0);
    if part <= 0.003_130_8 { 12.92 * part } else { 1.055 * libm::pow(part, 1.0 / 2.4) - 0.055 }
}

/// OBJ numbers each kind of vertex through the whole file.
struct Writer<'a> {
    out: &'a mut dyn Write,
    /// The positions, texture coordinates and normals so far.
    counts: [usize; 3],
    /// The slots that are written, each with its name in the file.
    material: mtl::NamesInFile,
}

impl Writer<'_> {
    fn hull(&mut self, name: &str, hull: &Hull) -> io::Result<()> {
        writeln!(self.out, "o {name}")?;
        hull.vertices().iter().try_for_each(|[x, y, z]| writeln!(self.out, "v {x:?} {y:?} {z:?}"))?;
        for triangle in hull.triangles() {
            let [a, b, c] = triangle.map(|corner| self.counts[0] + corner as usize + 1);
            writeln!(self.out, "f {a} {b} {c}")?;
        }
        self.counts[0] += hull.vertices().len();
        Ok(())
    }

    fn mesh(&mut self, name: &str, mesh: &Mesh, origin: &Vec3) -> io::Result<()> {
        let uvs = mesh.attribute::<2>(&Attribute::Uv(0)).unwrap_or_default();
        let normals = mesh.attribute::<3>(&Attribute::Normal).unwrap_or_default();
        let colors = mesh.channels.iter().find(|channel| channel.attribute == Attribute::Color);
        writeln!(self.out, "o {name}")?;
        for (vertex, point) in mesh.points().enumerate() {
            let [x, y, z]: [f64; 3] = (point - origin).into();
            write!(self.out, "v {x:?} {y:?} {z:?}")?;
            let mut color = colors.iter().flat_map(|channel| &channel.at(vertex)[..3]);
            color.try_for_each(|&part| write!(self.out, " {:.5}", srgb(part.into())))?;
            writeln!(self.out)?;
        }
        // OBJ counts v from the bottom of an image, and meshes count it from the top.
        uvs.iter().try_for_each(|[u, v]| writeln!(self.out, "vt {u} {}", 1.0 - v))?;
        normals.iter().try_for_each(|[x, y, z]| writeln!(self.out, "vn {x} {y} {z}"))?;
        let mut material = None;
        for (index, triangle) in mesh.triangles().iter().enumerate() {
            if let Some(&slot) = mesh.materials().get(index)
                && material.replace(slot) != Some(slot)
                && let Some(name) = self.material.get(&mesh.material_names()[slot as usize])
            {
                writeln!(self.out, "usemtl {name}")?;
            }
            write!(self.out, "f")?;
            for [position, uv, normal] in
                triangle.map(|corner| self.counts.map(|count| count + corner as usize + 1))
            {
                match (uvs.is_empty(), normals.is_empty()) {
                    (true, true) => write!(self.out, " {position}"),
                    (false, true) => write!(self.out, " {position}/{uv}"),
                    (true, false) => write!(self.out, " {position}//{normal}"),
                    (false, false) => write!(self.out, " {position}/{uv}/{normal}"),
                }?;
            }
            writeln!(self.out)?;
        }
        self.counts
            .iter_mut()
            .zip([mesh.positions().len(), uvs.len(), normals.len()])
            .for_each(|(count, added)| *count += added);
        Ok(())
    }
}
