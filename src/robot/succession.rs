//! Which new part takes over from which old collider.

use super::meshes::Meshes;
use super::model::Shape;
use crate::Hull;
use crate::geometry::{Vec3, argmax, mean, triangle_distance};

/// The triangles of an old collider that its distance is measured to.
const MOST_TRIANGLES: usize = 2000;

pub(super) struct Succession {
    /// For each part, the old collider whose settings it gets, if there were any.
    pub nearest: Vec<Option<usize>>,
    /// For each old collider, the part that gets its name.
    pub heirs: Vec<Option<usize>>,
}

impl Succession {
    /// Each old collider with a name, the largest first, hands it to the part that is most like it.
    pub fn new(old: &[Shape], hulls: &[Hull], meshes: &Meshes) -> Self {
        let placed: Vec<_> = old.iter().map(|shape| meshes.placed(shape)).collect();
        let distance = |index: usize, point: &Vec3| {
            let faces = placed[index]
                .iter()
                .flat_map(|own| own.faces().step_by(own.faces().len() / MOST_TRIANGLES + 1));
            faces.map(|corners| triangle_distance(point, &corners)).fold(f64::MAX, f64::min)
        };
        let nearest = |hull: &Hull| {
            let middle = mean(&hull.points());
            argmax(0..old.len(), |&index| -distance(index, &middle))
        };
        let mut this = Self { nearest: hulls.iter().map(nearest).collect(), heirs: vec![None; old.len()] };

        let boxes: Vec<_> = placed.iter().map(|mesh| mesh.as_ref().map(crate::Mesh::bounds)).collect();
        let mut named: Vec<usize> =
            (0..old.len()).filter(|&index| old[index].name.is_some() && !old[index].is_pinned).collect();
        named.sort_by_key(|&index| std::cmp::Reverse(boxes[index].map(|own| own.diagonal().to_bits())));
        for index in named {
            let unlikeness = |&part: &usize| {
                let own = crate::geometry::Bounds::of(&hulls[part].points());
                boxes[index].map_or(0.0, |old| (old.min - own.min).norm() + (old.max - own.max).norm())
            };
            let open = (0..hulls.len()).filter(|&part| !this.heirs.contains(&Some(part)));
            this.heirs[index] = argmax(open, |part| -unlikeness(part));
            this.heirs[index].inspect(|&part| this.nearest[part] = Some(index));
        }
        this
    }

    /// The old collider whose name a part gets.
    pub fn namesake(&self, part: usize) -> Option<usize> {
        self.heirs.iter().position(|&heir| heir == Some(part))
    }

    /// Whether an old collider must go on colliding, as no part takes its name.
    pub fn stays(&self, old: &[Shape], index: usize) -> bool {
        old[index].name.is_some() && self.heirs[index].is_none()
    }
}
