// The three jobs, as calls of the C interface.

import type { PlainMesh, Settings } from "./inputs.js";
import type { Instance } from "./instance.js";
import type { Body, Decomposition, Hull, Mass, Piece, Point, Primitive, Quaternion } from "./types.js";

export interface Job extends Settings {
  name: "decompose" | "slice" | "fracture";
  planes?: Float64Array;
}

const PRIMITIVES = ["box", "sphere", "capsule", "cylinder"] as const;

function meshHandle(wasm: Instance, { positions, indices, attributes, materials }: PlainMesh): number {
  const mesh = wasm.make("mesh_new", positions, positions.length / 3, indices, indices.length / 3);
  for (const [name, { array, itemSize }] of Object.entries(attributes)) {
    try {
      wasm.check("mesh_set_attribute", mesh, name, itemSize, array, array.length);
    } catch (cause) {
      throw new Error(`${name} ${(cause as Error).message}`, { cause });
    }
  }
  if (materials) wasm.check("mesh_set_materials", mesh, materials, materials.length);
  return mesh;
}

/** Takes the handle of a mesh, and gives that of the result. */
export function resultHandle(wasm: Instance, mesh: number, { name, texts, mates, planes }: Job): number {
  const options = wasm.call("options_new");
  texts.forEach((setting) => wasm.check("options_set", options, ...setting));
  mates.forEach((mate) => wasm.check("options_add_mate", options, meshHandle(wasm, mate)));
  return wasm.make(name, mesh, ...(planes ? [planes, planes.length / 4] : []), options);
}

/** Reads the fields of the struct that was just stored, in their order. All are doubles. */
function fields(wasm: Instance): { number(): number; point(): Point; quaternion(): Quaternion } {
  const values = [...wasm.copy(Float64Array, wasm.scratch, 32)];
  const number = (): number => values.shift() ?? NaN;
  return { number, point: () => [number(), number(), number()], quaternion: () => [number(), number(), number(), number()] };
}

function massOf(wasm: Instance, result: number, body: number): Mass {
  wasm.check("result_mass", result, body, wasm.scratch);
  const { number, point, quaternion } = fields(wasm);
  return { volume: number(), center: point(), inertia: [...point(), ...point(), ...point()], moments: point(), rotation: quaternion() };
}

function primitiveOf(wasm: Instance, ...part: number[]): Primitive | undefined {
  const kind = PRIMITIVES[wasm.call("result_primitive", ...part, wasm.scratch) - 1];
  const { number, point, quaternion } = fields(wasm);
  return kind && { kind, center: point(), quaternion: quaternion(), halfExtents: point(), radius: number(), halfLength: number() };
}

function bodyOf(wasm: Instance, result: number, body: number): Body {
  const hullOf = (_: unknown, part: number): Hull => ({
    positions: wasm.lent(Float64Array, 3, "result_vertices", result, body, part),
    indices: wasm.lent(Uint32Array, 3, "result_triangles", result, body, part),
    primitive: primitiveOf(wasm, result, body, part),
  });
  return { hulls: Array.from({ length: wasm.call("result_part_count", result, body) }, hullOf), mass: massOf(wasm, result, body) };
}

export function decompositionOf(wasm: Instance, result: number): Decomposition {
  return {
    ...bodyOf(wasm, result, 0),
    feet: wasm.outputs("result_feet", result).map(({ buffer }) => new Float64Array(buffer)),
    error: wasm.call("result_error", result),
    withinTolerance: wasm.call("result_within_tolerance", result) !== 0,
    warnings: wasm.text(wasm.call("result_warnings", result)).split("\n").filter(Boolean),
  };
}

/** `whole` is the mesh that they were cut from. */
export function piecesOf(wasm: Instance, result: number, whole: Partial<PlainMesh>): Piece[] {
  const [attributeNames, { capMaterial = 1 }] = [Object.keys(whole.attributes ?? {}), whole];
  // A slot that the mesh lacks is added right after its highest, whatever number was asked for.
  const highest = whole.materials?.reduce((highest, slot) => Math.max(highest, slot), 0) ?? Infinity;
  return Array.from({ length: wasm.call("result_body_count", result) }, (_, body) => {
    const mesh = wasm.make("result_mesh", result, body);
    const positions = wasm.lent(Float64Array, 3, "mesh_positions", mesh);
    const attributes = attributeNames.map((name) => {
      const array = wasm.lent(Float32Array, positions.length / 3, "mesh_attribute", mesh, name);
      return [name, { array, itemSize: wasm.stored() }];
    });
    return {
      ...bodyOf(wasm, result, body),
      positions,
      indices: wasm.lent(Uint32Array, 3, "mesh_triangles", mesh),
      attributes: Object.fromEntries(attributes),
      materials: wasm.lent(Uint32Array, 1, "mesh_materials", mesh).map((slot) => (slot > highest ? capMaterial : slot)),
      capMaterial,
      overlaps: wasm.call("result_overlaps", result, body) !== 0,
    };
  });
}

export function run(wasm: Instance, mesh: PlainMesh, job: Job): Decomposition | Piece[] {
  const result = resultHandle(wasm, meshHandle(wasm, mesh), job);
  return job.name === "decompose" ? decompositionOf(wasm, result) : piecesOf(wasm, result, mesh);
}
