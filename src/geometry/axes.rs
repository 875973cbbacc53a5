//! Principal component analysis.

use super::{Mat3, Moments, Vec3, area_vector, corners, mean};

/// Principal axes, from the widest spread to the narrowest, as a right-handed basis.
#[derive(Clone, Copy)]
pub(crate) struct Axes {
    pub directions: [Vec3; 3],
    pub variances: [f64; 3],
}

impl Axes {
    pub fn of_points(points: &[Vec3]) -> Self {
        Self::of_covariance(covariance(points))
    }

    /// Roughly the first axis of `points`, for much less than it costs to find all three.
    pub fn widest(points: &[Vec3]) -> Vec3 {
        let mut power = covariance(points);
        for _ in 0..4 {
            power /= power.trace().max(f64::MIN_POSITIVE);
            power *= power;
        }
        power.column(power.diagonal().imax()).try_normalize(0.0).unwrap_or(Vec3::x())
    }

    /// Weighted by area, so that the tessellation does not matter.
    pub fn of_surface(positions: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let moments = Moments::sum(triangles.len(), |moments, triangle| {
            let corners = corners(positions, &triangles[triangle]);
            moments.add_simplex(&corners, area_vector(&corners).norm());
        });
        Self::of_covariance(moments.covariance())
    }

    fn of_covariance(covariance: Mat3) -> Self {
        let eigen = covariance.symmetric_eigen();
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
        let [first, second] = [order[0], order[1]].map(|index| eigen.eigenvectors.column(index).normalize());
        Self {
            directions: [first, second, first.cross(&second)],
            variances: order.map(|index| eigen.eigenvalues[index].max(0.0)),
        }
    }

    /// The rotation that takes the axes to x, y and z.
    pub fn rotation(&self) -> Mat3 {
        Mat3::from_columns(&self.directions).transpose()
    }

    /// The axis that the shape most nearly revolves around, and how nearly, from 0 to 1.
    pub fn revolution(&self) -> (Vec3, f64) {
        let [wide, middle, narrow] = self.variances;
        let (axis, a, b) =
            if wide - middle < middle - narrow { (2, wide, middle) } else { (0, middle, narrow) };
        (self.directions[axis], 1.0 - (a - b) * (a - b) / (a * a + b * b).max(f64::MIN_POSITIVE))
    }
}

fn covariance(points: &[Vec3]) -> Mat3 {
    let centre = mean(points);
    points.iter().map(|point| (point - centre) * (point - centre).transpose()).sum::<Mat3>()
        / points.len().max(1) as f64
}
