// Swapping a body of rapier.js for its pieces.

import { type Rapier, rapierCollider, type RapierDescription, type Rotation, type Vector } from "./rapier.js";
import { bodyOf } from "./stored.js";
import type { Body, StoredBody } from "./types.js";

// Each is a method of a body or a collider, and a field of its description.
const OF_BODIES = ["translation", "rotation", "angvel", "linearDamping", "angularDamping", "gravityScale", "softCcdPrediction", "dominanceGroup", "additionalSolverIterations", "additionalPgsIterations"] as const;
const OF_COLLIDERS = ["friction", "frictionCombineRule", "restitution", "restitutionCombineRule", "collisionGroups", "solverGroups", "activeCollisionTypes", "activeEvents", "activeHooks", "contactForceEventThreshold", "contactSkin", "isSensor"] as const;

/** What is used of a `RigidBody`. */
export interface RapierBody extends Record<(typeof OF_BODIES)[number], () => number | Vector | Rotation> {
  readonly handle: number;
  isValid(): boolean;
  isEnabled(): boolean;
  isCcdEnabled(): boolean;
  numColliders(): number;
  collider(index: number): Record<(typeof OF_COLLIDERS)[number], () => number | boolean>;
  mass(): number;
  worldCom(): Vector;
  velocityAtPoint(point: Vector): Vector;
  setLinvel(velocity: Vector, wakeUp: boolean): void;
}

/** What is used of a `World`. */
export interface RapierWorld<Rigid, RigidDescription, Description> {
  getRigidBody(handle: number): Rigid | null;
  createRigidBody(description: RigidDescription): Rigid;
  createCollider(description: Description, parent?: Rigid): unknown;
  removeRigidBody(body: Rigid): void;
}

function settingsOf<Name extends string>(owner: Record<Name, () => unknown>, names: readonly Name[]): object {
  return Object.fromEntries(names.map((name) => [name, owner[name]()]));
}

/**
 * Replaces `body` by one dynamic body for each of `pieces`, and returns those in the same order. Each has the old body's
 * frame, which must be that of the mesh. They share its mass, move as those parts of it did, and inherit its settings
 * and those of its first collider. If this throws, the world is unchanged.
 */
export function replaceBody<Shape, Description extends RapierDescription<Shape>, Rigid extends RapierBody, RigidDescription extends object>(
  rapier: Rapier<Shape, Description> & { RigidBodyDesc: { dynamic(): RigidDescription } },
  world: RapierWorld<Rigid, RigidDescription, Description>,
  body: Rigid,
  pieces: readonly (Body | StoredBody)[],
): Rigid[] {
  if (!body?.isValid() || world.getRigidBody(body.handle) !== body || body.numColliders() === 0) {
    throw new RangeError("body: it must be in this world, and have a collider");
  }
  if (!Array.isArray(pieces) || pieces.length === 0) throw new RangeError("pieces: must be an array of one or more");
  const volume = pieces.reduce((sum, piece, at) => {
    const { hulls, mass } = bodyOf(piece, `pieces[${at}]`);
    if (hulls.length === 0) throw new RangeError(`pieces[${at}]: it has no hulls`);
    return sum + mass.volume;
  }, 0);
  const ofCollider = settingsOf(body.collider(0), OF_COLLIDERS);
  const colliders = pieces.map((piece) => Object.assign(rapierCollider(rapier, piece, body.mass() / volume), ofCollider));

  const ofBody = { ...settingsOf(body, OF_BODIES), enabled: body.isEnabled(), ccdEnabled: body.isCcdEnabled() };
  const bodies = colliders.map((collider) => {
    const piece = world.createRigidBody(Object.assign(rapier.RigidBodyDesc.dynamic(), ofBody));
    world.createCollider(collider, piece);
    piece.setLinvel(body.velocityAtPoint(piece.worldCom()), true);
    return piece;
  });
  world.removeRigidBody(body);
  return bodies;
}
