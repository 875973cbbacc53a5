// A baked ragdoll in rapier.js. It needs no WebAssembly.

import { checkPose, type Placeable, placed, rotation, times, vector, within } from "./poses.js";
import { type Rapier, rapierCollider, type RapierDescription, type Rotation, type Vector } from "./rapier.js";
import { bodyOf } from "./stored.js";
import type { Pose, StoredRagdoll } from "./types.js";

const VERSION = 1;
/** As in Rust: a chain of light and heavy limbs needs more iterations to keep its limits, and friction to come to rest. */
const BODY = { additionalSolverIterations: 8, additionalPgsIterations: 3, angularDamping: 1 };
const FRICTION = 20;
const MOTOR_STIFFNESS = 3000;
/** rapier's numbers for the three turns. */
const AXES = [3, 4, 5];

/** What is used of an `ImpulseJoint`. */
export interface RapierJoint {
  readonly handle: number;
  setFrameX1(rotation: Rotation): void;
  setFrameX2(rotation: Rotation): void;
  setContactsEnabled(enabled: boolean): void;
}

/** What is used of a `World`. Only its raw set of joints can limit a ball joint. */
export interface RagdollWorld<Rigid, RigidDescription, Description, JointData> {
  createRigidBody(description: RigidDescription): Rigid;
  createCollider(description: Description, parent?: Rigid): unknown;
  createImpulseJoint(data: JointData, one: Rigid, other: Rigid, wakeUp: boolean): RapierJoint;
  impulseJoints: { raw: Record<"jointSetLimits" | "jointConfigureMotorVelocity", (handle: number, axis: number, one: number, other: number) => void> & { jointSetMotorMaxForce(handle: number, axis: number, torque: number): void } };
}

/**
 * Puts the parsed JSON of `hullsmith skeleton` into `world`, with a `mass` in kilograms, and returns a body for each limb.
 * `poses` has each limb's bone in the world, and by default the ragdoll is at rest. If this throws, the world is unchanged.
 */
export function insertRagdoll<Shape, Description extends RapierDescription<Shape>, RigidDescription extends Placeable, Rigid, JointData>(
  rapier: Rapier<Shape, Description> & {
    RigidBodyDesc: { dynamic(): RigidDescription };
    JointData: { spherical(one: Vector, other: Vector): JointData; generic(one: Vector, other: Vector, axis: Vector, locked: number): JointData };
  },
  world: RagdollWorld<Rigid, RigidDescription, Description, JointData>,
  ragdoll: StoredRagdoll,
  mass: number,
  poses?: readonly Pose[],
): Rigid[] {
  if (![ragdoll?.limbs, ragdoll?.excluded].every(Array.isArray)) throw new TypeError("ragdoll: must be the parsed JSON of `hullsmith skeleton`");
  if (!(ragdoll.version <= VERSION)) throw new RangeError(`ragdoll: version ${ragdoll.version} needs a later hullsmith`);
  if (!(mass > 0 && Number.isFinite(mass))) throw new RangeError("mass: must be positive and finite");
  const { limbs, excluded } = ragdoll;
  const places = poses ?? limbs.map(({ pose }) => pose);
  const named = [...excluded.flat(), ...limbs.map(({ joint }) => joint?.parent ?? 0)];
  if (!named.every((index) => limbs[index])) throw new RangeError("ragdoll: it names a limb that it lacks");
  limbs.forEach(({ joint }, at) => {
    checkPose(places[at], `poses[${at}]`);
    if (joint) [joint.in_parent, joint.in_limb].forEach((frame) => checkPose(frame, `ragdoll.limbs[${at}].joint`));
  });
  const parts = limbs.map((limb, at) => bodyOf(limb.parts, `ragdoll.limbs[${at}].parts`));
  const density = mass / parts.reduce((sum, own) => sum + own.mass.volume, 0);
  const colliders = parts.map((own) => rapierCollider(rapier, own, density));

  const bodies = colliders.map((collider, at) => {
    const body = world.createRigidBody(Object.assign(placed(rapier.RigidBodyDesc.dynamic(), places[at]), BODY));
    world.createCollider(collider, body);
    return body;
  });
  const origin = vector([0, 0, 0]);
  limbs.forEach(({ joint }, at) => {
    if (!joint) return;
    const anchor = vector(within(places[joint.parent], places[at]).position);
    const own = world.createImpulseJoint(rapier.JointData.spherical(anchor, origin), bodies[joint.parent], bodies[at], true);
    own.setFrameX1(rotation(joint.in_parent.rotation));
    own.setFrameX2(rotation(joint.in_limb.rotation));
    own.setContactsEnabled(false);
    const turn = within(times(places[joint.parent], joint.in_parent), times(places[at], joint.in_limb)).rotation;
    const { moments, volume, center } = parts[at].mass;
    const moment = (moments[0] + moments[1] + moments[2]) / 3 + volume * Math.hypot(...center) ** 2;
    joint.limits.forEach(([low, high], axis) => {
      const angle = 2 * Math.atan(turn[axis] / turn[3]);
      world.impulseJoints.raw.jointSetLimits(own.handle, AXES[axis], Math.min(low, angle), Math.max(high, angle));
      world.impulseJoints.raw.jointConfigureMotorVelocity(own.handle, AXES[axis], 0, MOTOR_STIFFNESS);
      world.impulseJoints.raw.jointSetMotorMaxForce(own.handle, AXES[axis], FRICTION * density * moment);
    });
  });
  for (const [one, other] of excluded) {
    // A joint that holds nothing parts two bodies without a hook or a group.
    world.createImpulseJoint(rapier.JointData.generic(origin, origin, vector([1, 0, 0]), 0), bodies[one], bodies[other], true).setContactsEnabled(false);
  }
  return bodies;
}
