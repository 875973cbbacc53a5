// Turns any triangle mesh into a few convex hulls for a physics engine, and slices and fractures it.

import { inWorker } from "./background.js";
import { type PlainMesh, plainMesh, settingsOf } from "./inputs.js";
import { Instance } from "./instance.js";
import { type Job, run } from "./jobs.js";
import { loadedModule, loadModule } from "./load.js";
import type { Decomposition, FractureOptions, MeshLike, Options, Piece, Plane, SliceOptions, Watch } from "./types.js";

export { insertLevel } from "./level.js";
export { insertRagdoll } from "./ragdoll.js";
export { rapierCollider } from "./rapier.js";
export { replaceBody } from "./replace.js";
export { threeGeometry, threeMaterials } from "./three.js";
export type * from "./types.js";

/** Loads the WebAssembly module: the package's own file, or else the one at this address or in these bytes. */
export async function init(source?: string | URL | BufferSource): Promise<void> {
  await loadModule(source);
}

function prepare(name: Job["name"], mesh: MeshLike, options: FractureOptions, planes?: readonly Plane[]): [PlainMesh, Job] {
  const isPlane = (plane: Plane): boolean => Array.isArray(plane) && plane.length === 4;
  if (name === "slice" && !(Array.isArray(planes) && planes.every(isPlane))) {
    throw new TypeError("planes: must be an array of planes, each [nx, ny, nz, d]");
  }
  const plain = plainMesh(mesh, name !== "decompose", options.capMaterial);
  const capMaterial = plain.capMaterial ?? options.capMaterial;
  return [plain, { name, ...settingsOf({ ...options, capMaterial }), planes: planes && new Float64Array(planes.flat()) }];
}

/** Covers a mesh with few convex hulls, none of which reaches farther from it than the tolerance. */
export function decompose(mesh: MeshLike, options: Options = {}): Decomposition {
  return run(new Instance(loadedModule()), ...prepare("decompose", mesh, options)) as Decomposition;
}

/** Cuts a mesh by planes, into closed pieces that have hulls. */
export function slice(mesh: MeshLike, planes: readonly Plane[], options: SliceOptions = {}): Piece[] {
  return run(new Instance(loadedModule()), ...prepare("slice", mesh, options, planes)) as Piece[];
}

/** Breaks a mesh into closed pieces that have hulls. The same seed gives the same ones. */
export function fracture(mesh: MeshLike, options: FractureOptions = {}): Piece[] {
  return run(new Instance(loadedModule()), ...prepare("fracture", mesh, options)) as Piece[];
}

/** As `decompose`, in a worker. It needs no `init`. */
export async function decomposeAsync(mesh: MeshLike, { onProgress, signal, ...options }: Options & Watch = {}): Promise<Decomposition> {
  return inWorker(...prepare("decompose", mesh, options), { onProgress, signal });
}

/** As `slice`, in a worker. */
export async function sliceAsync(mesh: MeshLike, planes: readonly Plane[], { onProgress, signal, ...options }: SliceOptions & Watch = {}): Promise<Piece[]> {
  return inWorker(...prepare("slice", mesh, options, planes), { onProgress, signal });
}

/** As `fracture`, in a worker. */
export async function fractureAsync(mesh: MeshLike, { onProgress, signal, ...options }: FractureOptions & Watch = {}): Promise<Piece[]> {
  return inWorker(...prepare("fracture", mesh, options), { onProgress, signal });
}
