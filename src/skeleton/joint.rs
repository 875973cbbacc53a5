//! A ball joint, with limits around the turns that the animations show.

use std::f64::consts::{FRAC_PI_2, PI};

use nalgebra::Rotation3;

use crate::geometry::{Bounds, Rigid, Turn, Vec3, argmax, span, tangents, unit};
use crate::scene::Pose;

/// Limits stay this far, in radians, from where their angles wrap around or a gimbal locks.
const CLEARANCE: f64 = 0.15;

/// What holds a limb to its parent, at the limb's origin.
///
/// It has a frame in each of the two, and they agree in the middle of its range. The x axis runs along the limb,
/// and the limb bends most about the y axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Joint {
    /// The index of the parent among the limbs.
    pub parent: usize,
    /// Its frame in the parent's.
    pub in_parent: Pose,
    /// Its frame in the limb's.
    pub in_limb: Pose,
    /// The least and the most radians about x, y and z. Of the quaternion from the one frame to the other, the angle
    /// about x is `2 atan2(x, w)`, and so on, as rapier measures it.
    pub limits: [[f64; 2]; 3],
    /// The same range for three hinges in a row: about y, then about the turned z, and then about the turned x.
    pub hinge_limits: [[f64; 2]; 3],
}

impl Joint {
    /// `poses` are the limb's in its parent's frame, the one at rest first. `centre` is its centre of mass.
    pub(super) fn around(parent: usize, poses: &[Rigid], centre: &Vec3, slack: f64) -> Self {
        let rest = poses[0].rotation;
        let from = |start: Turn| poses.iter().map(move |pose| shortest(start.inverse() * pose.rotation));
        let middle = from(rest).fold(Bounds::EMPTY, |bounds, turn| bounds.with(&turn.imag())).centre();
        let middle =
            rest * Turn::new_normalize(middle.push((1.0 - middle.norm_squared()).max(0.0).sqrt()).into());
        let along = centre.try_normalize(0.0).unwrap_or(Vec3::x());
        let swing = |turn: Turn| turn.imag() - along * along.dot(&turn.imag());
        let widest = argmax(from(middle).map(swing), Vec3::norm).filter(|axis| axis.norm() > 1e-3);
        let bend = widest.map_or(tangents(&along)[0], unit);
        let axes = Turn::from(Rotation3::from_basis_unchecked(&[along, bend, along.cross(&bend)]));
        let turns: Vec<Turn> = from(middle).map(|turn| axes.inverse() * turn * axes).collect();
        let range = |measure: fn(&Turn) -> [f64; 3], most: [f64; 3]| {
            std::array::from_fn(|axis| {
                let (low, high) = span(turns.iter().map(|turn| measure(turn)[axis]));
                let (most, rest) = (most[axis] - CLEARANCE, measure(&turns[0])[axis]);
                [(low - slack).max(-most).min(rest), (high + slack).min(most).max(rest)]
            })
        };
        Self {
            parent,
            in_parent: Pose::of(&Rigid::from_parts(poses[0].translation, middle * axes)),
            in_limb: Pose::of(&Rigid::from_parts(Vec3::zeros().into(), axes)),
            limits: range(angles, [PI; 3]),
            hinge_limits: range(hinge_angles, [PI, FRAC_PI_2, PI]),
        }
    }

    /// The angles about x, y and z, as in [`limits`](#structfield.limits), if the two limbs have these poses.
    pub fn angles(&self, parent: &Pose, limb: &Pose) -> [f64; 3] {
        angles(&self.turn(parent, limb))
    }

    pub(crate) fn turn(&self, parent: &Pose, limb: &Pose) -> Turn {
        shortest(
            parent.times(&self.in_parent).rigid().rotation.inverse()
                * limb.times(&self.in_limb).rigid().rotation,
        )
    }
}

fn shortest(turn: Turn) -> Turn {
    if turn.w < 0.0 { Turn::new_unchecked(-turn.into_inner()) } else { turn }
}

fn angles(turn: &Turn) -> [f64; 3] {
    turn.imag().map(|part| 2.0 * libm::atan2(part, turn.w)).into()
}

/// The angles of the hinges about y, z and x that make `turn`.
pub(crate) fn hinge_angles(turn: &Turn) -> [f64; 3] {
    let matrix = turn.to_rotation_matrix().into_inner();
    let lift = libm::asin(matrix.m21.clamp(-1.0, 1.0));
    [libm::atan2(-matrix.m31, matrix.m11), lift, libm::atan2(-matrix.m23, matrix.m22)]
}
