//! A ragdoll in a world.

use rapier3d::prelude::{
    GenericJointBuilder, JointAxesMask, JointAxis, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};

use super::in_place;
use crate::Result;
use crate::error::require;
use crate::physics::parry_0_31::{Union, pose_of};
use crate::scene::Pose;
use crate::skeleton::Ragdoll;

/// The substeps and the iterations in each that a ragdoll adds to the world's. With four substeps alone, the joints of a
/// fallen figure end up to a radian beyond their limits.
const MORE_ITERATIONS: [usize; 2] = [8, 3];
/// A joint's friction is a stiff motor that can slow its limb by at most this many radians for each second squared, about
/// half of what gravity does to an arm. With damping alone, round limbs rock for long.
const FRICTION: f64 = 20.0;
const MOTOR_STIFFNESS: f32 = 3000.0;
const ANGULAR_DAMPING: f32 = 1.0;

/// Puts a ragdoll of so many kilograms into `world`, and returns a body for each limb.
///
/// `poses` has each limb's pose in the world, as [`Ragdoll::rest_poses`] and [`Ragdoll::poses_in`] give them. A
/// body's pose is its bone's, so a game copies it back to the skeleton. The ragdoll starts with no strain: its joints
/// are widened to allow the pose, and limbs that touch in it never collide.
///
/// # Errors
///
/// [`Error::BadArgument`](crate::Error::BadArgument) for a bad mass, or unless there is a finite pose for each limb.
/// The world is then unchanged.
pub fn insert_ragdoll(
    world: &mut PhysicsWorld,
    ragdoll: &Ragdoll,
    poses: &[Pose],
    mass: f32,
) -> Result<Vec<RigidBodyHandle>> {
    let limbs = ragdoll.limbs();
    require(
        poses.len() == limbs.len() && poses.iter().all(Pose::is_sound),
        "poses",
        "there must be a finite one for each limb",
    )?;
    require(mass > 0.0 && mass.is_finite(), "mass", "must be positive and finite")?;
    let shapes: Vec<Union> =
        limbs.iter().map(|limb| Union::new(&limb.parts, [0.0; 3])).collect::<Result<_>>()?;
    let (density, mut bodies) = ((f64::from(mass) / ragdoll.volume()) as f32, Vec::new());
    for ((limb, shape), pose) in limbs.iter().zip(shapes).zip(poses) {
        let body = RigidBodyBuilder::dynamic().pose(pose_of(&pose.rigid())).angular_damping(ANGULAR_DAMPING);
        let body = body
            .additional_solver_iterations(MORE_ITERATIONS[0])
            .additional_pgs_iterations(MORE_ITERATIONS[1]);
        let (body, _) = world.insert(body, in_place(shape, &limb.parts.mass_properties(), density));
        bodies.push(body);
        let Some(joint) = limb.joint else { continue };
        // An animation may move a bone as well as turn it.
        let mut anchor = joint.in_parent.rigid();
        anchor.translation = poses[joint.parent].rigid().inv_mul(&pose.rigid()).translation;
        let mut own = GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES).contacts_enabled(false);
        own = own.local_frame1(pose_of(&anchor)).local_frame2(pose_of(&joint.in_limb.rigid()));
        let torque = (FRICTION * limb.parts.mass_properties().mean_moment()) as f32 * density;
        let ranges = joint.limits.into_iter().zip(joint.angles(&poses[joint.parent], pose));
        for (axis, ([low, high], angle)) in
            [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ].into_iter().zip(ranges)
        {
            own = own.limits(axis, [low.min(angle) as f32, high.max(angle) as f32]);
            own = own.motor_velocity(axis, 0.0, MOTOR_STIFFNESS).motor_max_force(axis, torque);
        }
        world.insert_impulse_joint(bodies[joint.parent], body, own);
    }
    for [one, other] in ragdoll.excluded_in(poses) {
        // A joint that holds nothing is the one way to part two bodies without a hook or a group.
        let apart = GenericJointBuilder::new(JointAxesMask::empty()).contacts_enabled(false);
        world.insert_impulse_joint(bodies[one], bodies[other], apart);
    }
    Ok(bodies)
}
