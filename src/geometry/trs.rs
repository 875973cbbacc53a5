//! Transforms as scenes store them: a scale along the axes, then a rotation, then a translation.

use nalgebra::Rotation3;

use super::{Mat3, Mat4, Rigid, Turn, Vec3};

/// Scales that differ by less than this share are one, and a shear under it is none. Files hold them in `f32`.
const NOISE: f64 = 1e-6;

/// A mirror has a negative scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Trs {
    pub pose: Rigid,
    pub scale: Vec3,
}

impl From<Rigid> for Trs {
    fn from(pose: Rigid) -> Self {
        Self { pose, scale: Vec3::repeat(1.0) }
    }
}

impl Trs {
    #[cfg(any(feature = "formats", feature = "parry-0_31"))]
    pub fn scaling(scale: Vec3) -> Self {
        Self { pose: Rigid::identity(), scale }
    }

    /// `matrix`, unless it shears or flattens.
    pub fn of(matrix: &Mat4) -> Option<Self> {
        Some(Self::near(matrix)).filter(|trs| trs.shear_in(matrix) <= NOISE)
    }

    /// Two transforms, the outer first, whose product is `matrix` however that shears.
    #[cfg(feature = "formats")]
    pub fn pair(matrix: &Mat4) -> [Self; 2] {
        let linear: Mat3 = matrix.fixed_view::<3, 3>(0, 0).into();
        let mut turn = linear.tr_mul(&linear).symmetric_eigen().eigenvectors;
        turn *= turn.determinant().signum();
        [matrix * turn.to_homogeneous(), turn.transpose().to_homogeneous()].map(|part| Self::near(&part))
    }

    /// `matrix` without its shear.
    pub fn near(matrix: &Mat4) -> Self {
        let linear: Mat3 = matrix.fixed_view::<3, 3>(0, 0).into();
        let mut scale = Vec3::from_fn(|axis, _| linear.column(axis).norm());
        scale.x = scale.x.copysign(linear.determinant());
        let axes = Rotation3::from_matrix_unchecked(linear * Mat3::from_diagonal(&scale.map(f64::recip)));
        let turn =
            Some(Turn::from_rotation_matrix(&axes).into_inner()).filter(|turn| turn.norm().is_normal());
        let turn = turn.map_or(Turn::identity(), Turn::new_normalize);
        Self { pose: Rigid::from_parts(matrix.column(3).xyz().into(), turn), scale }
    }

    /// How far the axes of `matrix` point from these, in radians. It is infinite if one has no length.
    pub fn shear_in(&self, matrix: &Mat4) -> f64 {
        let missed = matrix.fixed_view::<3, 3>(0, 0) - self.linear();
        let angle = |axis: usize| missed.column(axis).norm() / self.scale[axis].abs();
        (0..3).map(angle).map(|angle| if angle.is_nan() { f64::INFINITY } else { angle }).fold(0.0, f64::max)
    }

    pub fn linear(&self) -> Mat3 {
        self.pose.rotation.to_rotation_matrix().matrix() * Mat3::from_diagonal(&self.scale)
    }

    pub fn matrix(&self) -> Mat4 {
        self.linear().to_homogeneous().append_translation(&self.pose.translation.vector)
    }

    /// Whether it keeps angles.
    pub fn is_even(&self) -> bool {
        self.scale.amax() <= (1.0 + NOISE) * self.scale.amin()
    }

    /// This, followed by `pose`.
    pub fn then(&self, pose: &Rigid) -> Self {
        Self { pose: pose * self.pose, ..*self }
    }
}
