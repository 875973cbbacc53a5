//! The collider of one limb, around its skin in every pose.

use super::patch::Patch;
use crate::geometry::{Bounds, Rigid, Vec3, argmax};
use crate::{Control, Decomposition, Error, Hull, Mesh, Method, Params, Result, ShapeKind, decompose_with};

/// The parts of a limb in its own frame. `poses` has the skin and the limb's pose in each frame, the one at rest first.
pub(super) fn fit(
    patch: &Patch,
    poses: &[(&Mesh, Rigid)],
    params: &Params,
    control: &Control,
) -> Result<Decomposition> {
    let local = |&(skin, pose): &(&Mesh, Rigid)| -> Vec<Vec3> {
        patch.points_on(skin).map(|point| pose.inverse_transform_point(&point.into()).coords).collect()
    };
    let paths: Vec<Vec<Vec3>> = poses.iter().map(local).collect();
    // These settings say where no part may go, or have their meaning only at rest.
    let may_grow = params.method == Method::Solid
        && !(params.disjoint || params.is_exact() || params.reach.is_some())
        && params.mates.is_empty()
        && params.regions.is_empty();
    if may_grow && params.max_hulls == Some(1) {
        return one_around(&paths.concat(), params, control);
    }
    let (surface, back) = (patch.on(poses[0].0), poses[0].1.inverse());
    let mesh =
        Mesh::from_parts(surface.positions.iter().map(|&point| point.into()).collect(), surface.triangles)?;
    let parts = decompose_with(&mesh, params, control)?.transformed(&back.into());
    if !may_grow || poses.len() == 1 {
        return Ok(parts);
    }
    // Each part grows to hold those points of the skin that it held at rest.
    let mut clouds: Vec<Vec<Vec3>> = parts.shapes().fine_hulls().iter().map(Hull::points).collect();
    let heights = heights(&parts);
    for (at, rest) in paths[0].iter().enumerate() {
        let owner = argmax(0..clouds.len(), |&part| -heights[part](rest)).unwrap_or(0);
        clouds[owner].extend(paths.iter().map(|points| points[at]));
    }
    let grown = |(cloud, &primitive): (&Vec<Vec3>, _)| {
        let mut own = params.clone().max_hulls(1).shapes(&[ShapeKind::of(primitive)]);
        own.margin = None;
        one_around(cloud, &own, control)
    };
    let grown: Vec<Decomposition> =
        clouds.iter().zip(parts.primitives()).map(grown).collect::<Result<_>>()?;
    Ok(Decomposition { margin: parts.margin, ..Decomposition::gathered(&grown) })
}

fn one_around(points: &[Vec3], params: &Params, control: &Control) -> Result<Decomposition> {
    let hull = Hull::around_even_if_flat(points, Bounds::of(points).diagonal()).ok_or(Error::Flat)?;
    decompose_with(&Mesh::new(hull.vertices(), hull.triangles())?, params, control)
}

/// For each part, a function that is negative inside it, and at most the distance outside.
pub(super) fn heights(parts: &Decomposition) -> Vec<impl Fn(&Vec3) -> f64> {
    let of_part = |(hull, primitive)| {
        let (height, primitive): (_, Option<crate::Primitive>) = (Hull::height(hull), primitive);
        move |point: &Vec3| primitive.map_or_else(|| height(point), |shape| shape.height(point))
    };
    parts.shapes().iter().map(of_part).collect()
}
