//! Volume, centre of mass and inertia, summed from simplices.

use nalgebra::{Rotation3, UnitQuaternion};

use rayon::prelude::*;

use super::{Frame, Mat3, Vec3, argmax};

/// How a body's mass is spread, at a density of one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MassProperties {
    /// The volume, which is also the mass.
    pub volume: f64,
    /// The centre of mass, in the mesh's frame.
    pub center: [f64; 3],
    /// The inertia tensor about the centre of mass, along the mesh's axes.
    pub inertia: [[f64; 3]; 3],
}

/// The principal moments of an inertia `tensor`, and their axes. Those are taken in the order nearest to the body's
/// own, as Godot ignores them.
pub(crate) fn principal_axes(tensor: &Mat3) -> (Vec3, UnitQuaternion<f64>) {
    let eigen = tensor.symmetric_eigen();
    let along = |order: &[usize; 3], axis: usize| eigen.eigenvectors[(axis, order[axis])];
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let order =
        argmax(orders, |order| (0..3).map(|axis| along(order, axis).abs()).sum()).unwrap_or(orders[0]);
    let [x, y] = [0, 1].map(|axis| eigen.eigenvectors.column(order[axis]) * along(&order, axis).signum());
    let axes = Rotation3::from_basis_unchecked(&[x, y, x.cross(&y)]);
    (order.map(|index| eigen.eigenvalues[index]).into(), axes.into())
}

impl MassProperties {
    /// The principal moments of inertia, and the rotation of their axes as a unit quaternion in the order x, y, z, w.
    pub fn principal_inertia(&self) -> ([f64; 3], [f64; 4]) {
        let (moments, rotation) = principal_axes(&self.inertia.into());
        (moments.sup(&Vec3::zeros()).into(), rotation.coords.into())
    }

    /// A typical moment of inertia for a turn about the origin.
    #[cfg(any(feature = "formats", feature = "rapier-0_36"))]
    pub(crate) fn mean_moment(&self) -> f64 {
        Mat3::from(self.inertia).trace() / 3.0 + self.volume * Vec3::from(self.center).norm_squared()
    }

    /// The mass of the solid under an affine map.
    pub(crate) fn transformed(&self, linear: &Mat3, shift: &Vec3) -> Self {
        let (inertia, growth) = (Mat3::from(self.inertia), linear.determinant().abs());
        let spread = Mat3::identity() * (0.5 * inertia.trace()) - inertia;
        let spread = (linear * spread * linear.transpose()).symmetric_part() * growth;
        Self {
            volume: self.volume * growth,
            center: (linear * Vec3::from(self.center) + shift).into(),
            inertia: (Mat3::identity() * spread.trace() - spread).into(),
        }
    }

    /// The mass of several bodies as one.
    #[doc(hidden)]
    pub fn sum(parts: impl Iterator<Item = Self> + Clone) -> Self {
        let (Some(first), 2..) = (parts.clone().next(), parts.clone().count()) else {
            return parts.last().unwrap_or(Self { volume: 0.0, center: [0.0; 3], inertia: [[0.0; 3]; 3] });
        };
        let volume: f64 = parts.clone().map(|part| part.volume).sum();
        let moment: Vec3 = parts
            .clone()
            .map(|part| (Vec3::from(part.center) - Vec3::from(first.center)) * part.volume)
            .sum();
        let center = Vec3::from(first.center) + moment / volume.max(f64::MIN_POSITIVE);
        let shifted = |part: Self| {
            let arm = Vec3::from(part.center) - center;
            Mat3::from(part.inertia)
                + (Mat3::identity() * arm.norm_squared() - arm * arm.transpose()) * part.volume
        };
        Self { volume, center: center.into(), inertia: parts.map(shifted).sum::<Mat3>().into() }
    }
}

/// The integrals of 1, x and x·xᵀ.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moments {
    pub mass: f64,
    first: Vec3,
    second: Mat3,
}

impl Moments {
    /// The sum of what `add` makes of each of `count` items. It is the same with any number of threads.
    pub fn sum(count: usize, add: impl Fn(&mut Self, usize) + Sync) -> Self {
        const RUN: usize = 1024;
        let run = |run: usize| {
            let mut moments = Self::default();
            (run * RUN..count.min((run + 1) * RUN)).for_each(|item| add(&mut moments, item));
            moments
        };
        let sums: Vec<Self> = (0..count.div_ceil(RUN)).into_par_iter().map(run).collect();
        sums.into_iter().fold(Self::default(), Self::plus)
    }

    /// Adds `mass` spread evenly over a segment, a triangle or a tetrahedron.
    #[inline]
    pub fn add_simplex<const N: usize>(&mut self, corners: &[Vec3; N], mass: f64) {
        let sum: Vec3 = corners.iter().sum();
        let squares: Mat3 = corners.iter().map(|corner| corner * corner.transpose()).sum();
        self.mass += mass;
        self.first += sum * (mass / N as f64);
        self.second += (squares + sum * sum.transpose()) * (mass / (N * (N + 1)) as f64);
    }

    /// Adds the signed volume between a triangle and the origin.
    #[inline(always)]
    pub fn add_cone(&mut self, [a, b, c]: [Vec3; 3]) {
        let (mass, sum) = (a.dot(&b.cross(&c)) * (1.0 / 6.0), a + b + c);
        self.mass += mass;
        self.first += sum * (0.25 * mass);
        for (row, column) in [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)] {
            let product =
                a[row] * a[column] + b[row] * b[column] + c[row] * c[column] + sum[row] * sum[column];
            self.second[(row, column)] += product * (0.05 * mass);
            self.second[(column, row)] = self.second[(row, column)];
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            mass: self.mass + other.mass,
            first: self.first + other.first,
            second: self.second + other.second,
        }
    }

    pub fn centre(&self) -> Vec3 {
        if self.mass == 0.0 { Vec3::zeros() } else { self.first / self.mass }
    }

    pub fn covariance(&self) -> Mat3 {
        if self.mass == 0.0 {
            return Mat3::zeros();
        }
        self.second / self.mass - self.centre() * self.centre().transpose()
    }

    pub fn in_world(&self, frame: &Frame) -> MassProperties {
        let volume = self.mass * frame.scale * frame.scale * frame.scale;
        let turned = frame.rotation.tr_mul(&self.covariance()) * frame.rotation;
        let spread = turned.symmetric_part() * (volume * frame.scale * frame.scale);
        MassProperties {
            volume,
            center: frame.world(&self.centre()).into(),
            inertia: (Mat3::identity() * spread.trace() - spread).into(),
        }
    }
}
