//! Writes STL.

use std::io::{self, Write};

use super::format::{ContentKind, Format, Holds};
use super::scene::{Collider, Scene};
use super::tag::spaced;
use crate::Hull;
use crate::geometry::{Bounds, Vec3, area_vector, unit};
use crate::io::disk::Sidecars;

pub(super) const FORMAT: Format = Format {
    name: "STL",
    extensions: &["stl"],
    kinds: &[ContentKind::Hulls, ContentKind::Colliders, ContentKind::Level, ContentKind::Ragdoll],
    up: None,
    settings: &[],
    holds: |_| Holds::HULLS_ONLY,
    write,
};

/// One solid for each hull. Only the text form can keep several apart.
fn write(scene: &Scene, out: &mut dyn Write, _: &mut Sidecars) -> io::Result<()> {
    for Collider { name, hull, .. } in scene.colliders() {
        writeln!(out, "solid {name}")?;
        for corners in hull.faces() {
            writeln!(out, "facet normal {}\nouter loop", spaced(&unit(area_vector(&corners))))?;
            corners.iter().try_for_each(|corner| writeln!(out, "vertex {}", spaced(corner)))?;
            writeln!(out, "endloop\nendfacet")?;
        }
        writeln!(out, "endsolid {name}")?;
    }
    Ok(())
}

/// One hull in the binary form, which is the only one that MuJoCo reads. Its seal will be its header.
pub(super) fn binary(hull: &Hull) -> io::Result<Vec<u8>> {
    let bounds = Bounds::of(&hull.points());
    if bounds.origin_for_f32() != Vec3::zeros() || !(1e-30..1e30).contains(&bounds.diagonal()) {
        return Err(io::Error::other(
            "the hull is too far out, too large or too small for the `f32` of an STL",
        ));
    }
    let mut bytes = (hull.triangles().len() as u32).to_le_bytes().to_vec();
    for corners in hull.faces() {
        for &value in unit(area_vector(&corners)).iter().chain(corners.iter().flatten()) {
            bytes.extend((value as f32).to_le_bytes());
        }
        bytes.extend([0; 2]);
    }
    Ok(bytes)
}
