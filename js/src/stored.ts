// The JSON that the command writes, as bodies. It needs no WebAssembly.

import { feetOf } from "./feet.js";
import { principalInertia, quaternionOf } from "./rotations.js";
import type { Body, Hull, Primitive, StoredBody, StoredHull, StoredPrimitive } from "./types.js";

/** The latest versions of the stored forms. */
const VERSIONS = { decomposition: 3, piece: 4 };
const KINDS = ["box", "sphere", "capsule", "cylinder"];

type Check = (value: unknown) => boolean;
const listOf = (isEntry: Check, count?: number): Check => (value) => Array.isArray(value) && value.length === (count ?? value.length) && value.every(isEntry);
const isPoint = listOf(Number.isFinite, 3);
const isMatrix = listOf(isPoint, 3);

function check(isSound: boolean, place: string, problem: string): void {
  if (!isSound) throw new TypeError(`${place}: ${problem}`);
}

function checkHull(hull: StoredHull | null, place: string): void {
  check(listOf(isPoint)(hull?.vertices) && Number(hull?.vertices.length) >= 4, `${place}.vertices`, "must be four or more points");
  const isCorner: Check = (corner) => Number.isInteger(corner) && hull?.vertices[corner as number] !== undefined;
  check(listOf(listOf(isCorner, 3))(hull?.triangles), `${place}.triangles`, "each must name three of the vertices");
  check(listOf(listOf(isCorner))(hull?.polygons), `${place}.polygons`, "each must name some of the vertices");
}

function primitiveOf({ kind, center, axes, size }: StoredPrimitive, place: string): Primitive {
  check(KINDS.includes(kind), `${place}.kind`, `must be one of ${KINDS.join(", ")}`);
  check(isPoint(center) && isMatrix(axes) && isPoint(size) && size[0] > 0 && Math.min(...size) >= 0, place, "must have a center, axes and a size");
  const [x, y, z] = size;
  const ends = kind === "sphere" || kind === "capsule" ? x : 0;
  return { kind, center, quaternion: quaternionOf(axes), halfExtents: [x, y, z + ends], radius: kind === "box" ? 0 : x, halfLength: z };
}

/** Pieces are meshes too, whether they are stored or not. */
export function isPiece(body: Body | StoredBody): boolean {
  return "overlaps" in body || "mesh" in body;
}

/** `given` itself, or what it stands for if it is stored. `name` is what errors call it. */
export function bodyOf(given: Body | StoredBody, name = "body"): Body {
  check(!Array.isArray(given), name, "is a list, so give one piece of it, or one object's `decomposition`");
  check(Array.isArray(given?.hulls) && Boolean(given.mass), name, "must be a decomposition or a piece, or the parsed JSON of one");
  if ("moments" in given.mass) return given as Body;

  const { version = 1, hulls, primitives = [], mass } = given as StoredBody;
  const form = isPiece(given) ? "piece" : "decomposition";
  if (!(version <= VERSIONS[form])) throw new RangeError(`${name}: a ${form} of version ${version} needs a later hullsmith`);
  check(Number.isFinite(mass.volume) && mass.volume >= 0 && isPoint(mass.center) && isMatrix(mass.inertia), `${name}.mass`, "must have a volume, a center and an inertia");
  check(Array.isArray(primitives), `${name}.primitives`, "must be a list");
  const parts = hulls.map((hull, at): Hull => {
    checkHull(hull, `${name}.hulls[${at}]`);
    const primitive = primitives[at] ? primitiveOf(primitives[at], `${name}.primitives[${at}]`) : undefined;
    return { positions: Float64Array.from(hull.vertices.flat()), indices: Uint32Array.from(hull.triangles.flat()), primitive };
  });
  return {
    hulls: parts,
    mass: { volume: mass.volume, center: mass.center, inertia: mass.inertia.flat(), ...principalInertia(mass.inertia) },
    feet: form === "piece" ? [] : feetOf(hulls.filter((_, at) => !primitives[at]), primitives.flatMap((shape) => shape ?? []), mass.center),
  };
}
