// Colliders for rapier.js 0.21. The caller passes the engine in, so any of its builds will do.

import { rotation, vector } from "./poses.js";
import { bodyOf, isPiece } from "./stored.js";
import type { Body, Point, Primitive, Quaternion, StoredBody } from "./types.js";

export type Vector = { x: number; y: number; z: number };
export type Rotation = Vector & { w: number };

/** What is used of a `ColliderDesc`. */
export interface RapierDescription<Shape> {
  shape: Shape;
  setTranslation(x: number, y: number, z: number): this;
  setMassProperties(mass: number, center: Vector, moments: Vector, rotation: Rotation): this;
}

/** What is used of the module. */
export interface Rapier<Shape, Description extends RapierDescription<Shape>> {
  ColliderDesc: {
    convexHull(points: Float32Array): Description | null;
    cuboid(x: number, y: number, z: number): Description;
    ball(radius: number): Description;
    capsule(halfLength: number, radius: number): Description;
    cylinder(halfLength: number, radius: number): Description;
    compound(shapes: Shape[], positions: Vector[], rotations: Rotation[]): Description;
  };
}

/**
 * The share by which a piece's hulls shrink. rapier takes a contact's normal from the gap between two shapes, so
 * pieces with no gap at all get normals that point anywhere, and are thrown apart.
 */
const SHRINKAGE = 5e-4;

/** rapier's round shapes run along y, so they get a quarter turn about x first. */
function upright({ kind, quaternion }: Primitive): Quaternion {
  const [x, y, z, w] = quaternion.map((part) => part * Math.SQRT1_2);
  return kind === "box" ? quaternion : [x + w, y + z, z - y, w - x];
}

function middleOf(positions: Float64Array): Point {
  const sum: [number, number, number] = [0, 0, 0];
  positions.forEach((along, at) => (sum[at % 3] += (3 * along) / positions.length));
  return sum;
}

/**
 * One collider of all the parts of a decomposition or a piece, with the solid's own mass at `density`. It lies where
 * the mesh does, in its body's frame. `body` may also be the command's JSON, parsed. This needs no `init`.
 */
export function rapierCollider<Shape, Description extends RapierDescription<Shape>>(
  { ColliderDesc }: Rapier<Shape, Description>,
  body: Body | StoredBody,
  density = 1000,
): Description {
  const { hulls, mass, feet = [] } = bodyOf(body);
  const scale = isPiece(body) ? 1 - SHRINKAGE : 1;
  if (hulls.length === 0) throw new RangeError("body: it has no hulls");
  if (!(density >= 0 && Number.isFinite(density))) throw new RangeError("density: must be finite and not negative");
  const native = ({ kind, halfExtents, radius, halfLength }: Primitive): Description =>
    kind === "box" ? ColliderDesc.cuboid(...halfExtents) : kind === "sphere" ? ColliderDesc.ball(radius) : ColliderDesc[kind](halfLength, radius);

  // rapier works in 32 bits, so each shape lies around zero.
  const parts = [...hulls, ...feet.map((positions) => ({ positions, primitive: undefined }))].map(({ positions, primitive }) => {
    const middle = primitive?.center ?? middleOf(positions);
    const corners = Float32Array.from(positions, (along, at) => (along - middle[at % 3]) * scale);
    const description = primitive ? native(primitive) : ColliderDesc.convexHull(corners);
    if (!description) throw new RangeError("body: rapier cannot hold one of its hulls");
    const place = vector(middle.map((along, axis) => along - mass.center[axis]));
    return { shape: description.shape, place, turn: rotation(primitive ? upright(primitive) : [0, 0, 0, 1]) };
  });
  const moments = vector(mass.moments.map((moment) => moment * density));
  return ColliderDesc.compound(parts.map(({ shape }) => shape), parts.map(({ place }) => place), parts.map(({ turn }) => turn))
    .setTranslation(...mass.center)
    .setMassProperties(mass.volume * density, vector([0, 0, 0]), moments, rotation(mass.rotation));
}
