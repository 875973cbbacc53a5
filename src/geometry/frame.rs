//! The working frame: a mesh centred, scaled to a diagonal of one, and turned to its principal axes.

use super::{Axes, Bounds, HalfSpace, Mat3, Vec3};

/// Principal axes replace the world's only if they shrink the box this much, because a model that
/// is nearly symmetric has unstable ones.
const WORTH_TURNING: f64 = 0.8;
/// Added to each side of a box before volumes are compared, as the voxel grid adds a border.
const BORDER: f64 = 0.02;

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub centre: Vec3,
    /// The length in the world of one working unit.
    pub scale: f64,
    /// From world directions to working directions.
    pub rotation: Mat3,
}

impl Frame {
    pub fn around(bounds: &Bounds) -> Self {
        Self { centre: bounds.centre(), scale: bounds.diagonal(), rotation: Mat3::identity() }
    }

    /// Turns an unturned frame, and the `positions` in it, to the surface's principal axes.
    pub fn align(&mut self, positions: &mut [Vec3], triangles: &[[u32; 3]]) {
        let rotation = Axes::of_surface(positions, triangles).rotation();
        let turned = Bounds::turned(positions, &rotation);
        let volume = |bounds: Bounds| bounds.grown(BORDER).size().product();
        if volume(turned) < WORTH_TURNING * volume(Bounds::of(&*positions)) {
            self.rotation = rotation;
            positions.iter_mut().for_each(|point| *point = rotation * *point);
        }
    }

    #[inline]
    pub fn local(&self, world: &Vec3) -> Vec3 {
        self.rotation * ((world - self.centre) / self.scale)
    }

    pub fn local_half(&self, world: &HalfSpace) -> HalfSpace {
        HalfSpace { normal: self.rotation * world.normal, offset: -world.height(&self.centre) / self.scale }
    }

    pub fn world(&self, local: &Vec3) -> Vec3 {
        self.rotation.tr_mul(local) * self.scale + self.centre
    }

    pub fn world_axes(&self) -> [Vec3; 3] {
        [0, 1, 2].map(|axis| self.rotation.column(axis).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slanted_strip_is_laid_along_x() {
        let (along, across) = (Vec3::new(0.3, 0.3, 0.3), Vec3::new(0.01, -0.01, 0.0));
        let world = [-along - across, along - across, along + across, -along + across];
        let mut frame = Frame::around(&Bounds::of(&world));
        let mut positions = world.map(|point| frame.local(&point));
        frame.align(&mut positions, &[[0, 1, 2], [0, 2, 3]]);

        let size = Bounds::of(&positions).size();
        assert!(size.x > 0.9 && size.y < 0.03 && size.z < 1e-9, "{size:?}");
        assert!((frame.world(&positions[2]) - world[2]).norm() < 1e-12);
    }
}
