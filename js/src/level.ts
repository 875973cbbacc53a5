// A baked level in rapier.js. It needs no WebAssembly.

import { checkPose, moved, type Placeable, placed, within } from "./poses.js";
import { type Rapier, rapierCollider, type RapierDescription } from "./rapier.js";
import { bodyOf } from "./stored.js";
import type { Body, Point, StoredBody, StoredLevel, StoredPrimitive } from "./types.js";

const VERSION = 1;
const METERS: Record<string, number> = { meter: 1, centimeter: 0.01, millimeter: 0.001, inch: 0.0254 };

/** A shape under a scale along its axes. One with primitives is only ever scaled evenly, or mirrored. */
function scaled({ hulls, primitives = [], mass, version }: StoredBody, scale: Point): StoredBody {
  const stretch = ([x, y, z]: Point): Point => [x * scale[0], y * scale[1], z * scale[2]];
  const [growth, size] = [scale[0] * scale[1] * scale[2], Math.abs(scale[0])];
  const wound = (faces: readonly (readonly number[])[]): number[][] => faces.map((face) => (growth < 0 ? [...face].reverse() : [...face]));
  const primitive = (own: StoredPrimitive): StoredPrimitive => ({
    kind: own.kind,
    center: stretch(own.center),
    // Every kind is its own mirror image, so one axis turns back.
    axes: own.axes.map((axis, at) => stretch(axis).map((part) => (part / size) * (at === 0 ? Math.sign(growth) : 1)) as unknown as Point),
    size: [own.size[0] * size, own.size[1] * size, own.size[2] * size],
  });
  const flipped = (matrix: readonly (readonly number[])[], share: number): Point[] => {
    const trace = share * (matrix[0][0] + matrix[1][1] + matrix[2][2]);
    return matrix.map((row, at) => row.map((entry, axis) => (axis === at ? trace : 0) - entry) as unknown as Point);
  };
  const spread = flipped(mass.inertia, 0.5).map((row, at) => stretch(row).map((entry) => entry * scale[at] * Math.abs(growth)));
  return {
    version,
    hulls: hulls.map((hull) => ({ vertices: hull.vertices.map(stretch), triangles: wound(hull.triangles), polygons: wound(hull.polygons) })),
    primitives: primitives.map((own) => own && primitive(own)),
    mass: { volume: mass.volume * Math.abs(growth), center: stretch(mass.center), inertia: flipped(spread, 1) },
  };
}

/**
 * Puts the parsed JSON of `hullsmith scene` into `world`. It returns a collider for each of the level's instances, and a
 * rigid body for each of its bodies. `density` is for the dynamic ones that no rule gave a density or a mass. If this
 * throws, the world is unchanged.
 */
export function insertLevel<Shape, Description extends RapierDescription<Shape> & Placeable, RigidDescription extends Placeable, Rigid, Collider>(
  rapier: Rapier<Shape, Description> & { RigidBodyDesc: Record<"dynamic" | "kinematicPositionBased", () => RigidDescription> },
  world: { createRigidBody(description: RigidDescription): Rigid; createCollider(description: Description, parent?: Rigid): Collider },
  level: StoredLevel,
  density = 1000,
): { colliders: Collider[]; bodies: Rigid[] } {
  if (![level?.shapes, level?.instances, level?.bodies].every(Array.isArray)) throw new TypeError("level: must be the parsed JSON of `hullsmith scene`");
  if (!(level.version <= VERSION && level.units in METERS)) throw new RangeError(`level: version ${level.version} in ${level.units} needs a later hullsmith`);
  level.shapes.forEach((shape, at) => bodyOf(shape, `level.shapes[${at}]`));
  level.bodies.forEach(({ pose }, at) => checkPose(pose, `level.bodies[${at}].pose`));
  const known = new Map<string, Body>();
  const descriptions = level.instances.map(({ shape, scale, pose, body }, at) => {
    checkPose(pose, `level.instances[${at}].pose`);
    const owner = body === null ? null : level.bodies[body];
    if (!level.shapes[shape] || owner === undefined) throw new RangeError(`level.instances[${at}]: its shape or its body is missing`);
    const key = `${shape} ${scale.map((part) => part.toPrecision(6)).join()}`;
    const own = known.get(key) ?? bodyOf(scaled(level.shapes[shape], scale), `level.instances[${at}]`);
    known.set(key, own);
    const local = owner ? within(owner.pose, pose) : pose;
    const collider = rapierCollider(rapier, own, (owner?.density ?? density) * METERS[level.units] ** 3);
    return placed(collider, { position: moved(local, own.mass.center), rotation: local.rotation });
  });
  const bodies = level.bodies.map(({ is_dynamic, pose }) => world.createRigidBody(placed(rapier.RigidBodyDesc[is_dynamic ? "dynamic" : "kinematicPositionBased"](), pose)));
  return { bodies, colliders: level.instances.map(({ body }, at) => world.createCollider(descriptions[at], body === null ? undefined : bodies[body])) };
}
