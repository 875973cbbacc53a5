//! The way from the solid to a point, for searches that follow the slope of the distance.

use super::Solid;
use crate::geometry::{Vec3, to_triangle};

impl Solid {
    /// From the nearest point of the triangles to `point`.
    pub fn offset_from_surface(&self, point: &Vec3) -> Vec3 {
        let nearest = self.tree.nearest(point, Some(self.field.hint(point)));
        -to_triangle(point, &self.tree.surface.corners(nearest.triangle))
    }

    /// From about the nearest point of the solid to `point`, good enough to compare with `scale`.
    pub fn offset(&self, point: &Vec3, scale: f64) -> Vec3 {
        let grid = &self.field.grid;
        let voxel = grid.locate(point);
        let is_off_grid = (point - grid.centre(voxel)).amax() > grid.spacing;
        if scale > 2.0 * grid.spacing && !is_off_grid {
            return point - self.field.site(grid.index(voxel));
        }
        let nearest = self.tree.nearest(point, Some(self.field.hint(point)));
        if nearest.distance > 0.3 * scale && self.contains(point) {
            return Vec3::zeros();
        }
        -to_triangle(point, &self.tree.surface.corners(nearest.triangle))
    }
}
