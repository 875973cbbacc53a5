//! Finds the meshes that are moved, scaled or mirrored copies of others, in files that do not say so.

use rustc_hash::FxHashMap;

use crate::Mesh;
use crate::geometry::{EPSILON, Mat3, Mat4, Vec3, argmax, unit};

/// A mesh is compared with this many earlier ones of its size, so that ten thousand unlike boxes stay quick.
const MOST_TRIED: usize = 64;
/// The ways in which a copy lists a triangle's corners. A mirror reverses them, in any of three ways.
const ORDERS: [[usize; 3]; 4] = [[0, 1, 2], [0, 2, 1], [2, 1, 0], [1, 0, 2]];

/// For each mesh, the first of which it is a copy, and the map from that one to it.
pub(super) fn originals(meshes: &[&Mesh]) -> Vec<(usize, Mat4)> {
    let mut by_size = FxHashMap::<usize, Vec<Original>>::default();
    let mut found = Vec::new();
    for (index, mesh) in meshes.iter().enumerate() {
        let known = by_size.entry(mesh.triangles().len()).or_default();
        let copy_of = |original: &Original| {
            Some((original.index, ORDERS.iter().find_map(|order| original.map_to(mesh, order))?))
        };
        let copy = known.iter().rev().take(MOST_TRIED).find_map(copy_of);
        known.extend(copy.is_none().then(|| Original::new(index, mesh)));
        found.push(copy.unwrap_or((index, Mat4::identity())));
    }
    found
}

struct Original<'a> {
    index: usize,
    mesh: &'a Mesh,
    /// Three corners that lie far apart, counted through all the triangles.
    anchors: [usize; 3],
    diagonal: f64,
}

fn corner(mesh: &Mesh, order: &[usize; 3], at: usize) -> Vec3 {
    mesh.position(mesh.triangles[at / 3][order[at % 3]])
}

impl<'a> Original<'a> {
    fn new(index: usize, mesh: &'a Mesh) -> Self {
        let offset = |at: usize| corner(mesh, &ORDERS[0], at) - corner(mesh, &ORDERS[0], 0);
        let farthest = |key: &dyn Fn(&usize) -> f64| argmax(0..3 * mesh.triangles.len(), key).unwrap_or(0);
        let second = farthest(&|&at| offset(at).norm_squared());
        let third = farthest(&|&at| offset(at).cross(&offset(second)).norm_squared());
        Self { index, mesh, anchors: [0, second, third], diagonal: mesh.bounds().diagonal() }
    }

    fn map_to(&self, copy: &Mesh, order: &[usize; 3]) -> Option<Mat4> {
        let frame = |mesh: &Mesh, order: &[usize; 3]| {
            let [a, b, c] = self.anchors.map(|at| corner(mesh, order, at));
            let (along, normal) = (unit(b - a), unit((b - a).cross(&(c - a))));
            let side = if *order == ORDERS[0] { 1.0 } else { -1.0 };
            (a, (b - a).norm(), Mat3::from_columns(&[along, normal.cross(&along), normal * side]))
        };
        let ((from, own, axes), (to, length, turned)) = (frame(self.mesh, &ORDERS[0]), frame(copy, order));
        let (linear, noise) =
            (turned * axes.transpose() * (length / own), 2.0 * EPSILON * self.diagonal * length / own);
        let agrees = |at: usize| {
            (linear * (corner(self.mesh, &ORDERS[0], at) - from) + to - corner(copy, order, at)).norm()
                <= noise
        };
        let is_copy = linear.determinant() != 0.0
            && self.anchors.into_iter().chain(0..3 * copy.triangles.len()).all(agrees);
        is_copy.then(|| linear.to_homogeneous().append_translation(&(to - linear * from)))
    }
}
