// The caller's meshes and options, as plain data that a worker can be sent.

import { meshOf } from "./geometry.js";
import { LISTS } from "./options.js";
import type { Attribute, FractureOptions, Mesh, MeshLike, ThreeGeometry } from "./types.js";

export interface PlainMesh {
  positions: Float64Array;
  indices: Uint32Array;
  attributes: Record<string, Attribute<Float32Array>>;
  materials?: Uint32Array;
  capMaterial?: number;
}

export interface Settings {
  /** Each setting's name and value, as the C interface takes them. */
  texts: [name: string, value: string][];
  mates: PlainMesh[];
}

/** A mesh's own slots are below this, and the caps may take the next. */
const LAST_SLOT = 65_536;

function list(name: string, values: ArrayLike<number> | undefined): ArrayLike<number> {
  const isList = Array.isArray(values) ? values.every((value) => typeof value === "number") : ArrayBuffer.isView(values);
  if (!values || !isList) throw new TypeError(`${name}: must be a flat array of numbers`);
  return values;
}

/** A plain conversion would wrap a negative number and round a fraction. */
function wholeNumbers(name: string, values: ArrayLike<number>): Uint32Array {
  const whole = new Uint32Array(list(name, values));
  const wrong = whole.findIndex((value, at) => value !== values[at]);
  if (wrong >= 0) throw new RangeError(`${name}: entry ${wrong} is ${values[wrong]}, which is no index`);
  return whole;
}

/** With `isWhole`, the attributes and materials are kept too, and the caps get their slot. Only pieces need those. */
export function plainMesh(given: MeshLike, isWhole: boolean, capSlot?: number): PlainMesh {
  const isThree = typeof (given as Partial<ThreeGeometry> | undefined)?.attributes?.position?.getX === "function";
  const mesh = isThree ? meshOf(given as ThreeGeometry, isWhole) : (given as Mesh | undefined);
  const positions = new Float64Array(list("positions", mesh?.positions));
  if (positions.length % 3) throw new RangeError("positions: there must be three for each vertex");
  const indices = mesh?.indices
    ? wholeNumbers("indices", mesh.indices)
    : Uint32Array.from({ length: positions.length / 3 }, (_, vertex) => vertex);
  if (indices.length % 3) throw new RangeError("indices: there must be three for each triangle");
  if (!isWhole) return { positions, indices, attributes: {} };

  const attributes = Object.entries(mesh?.attributes ?? {}).map(([name, { array, itemSize }]) => [
    name,
    { array: new Float32Array(list(name, array)), itemSize },
  ]);
  const materials = mesh?.materials?.length ? wholeNumbers("materials", mesh.materials) : new Uint32Array(indices.length / 3);
  const capMaterial = capSlot ?? mesh?.capMaterial ?? materials.reduce((unused, slot) => Math.min(Math.max(unused, slot + 1), LAST_SLOT), 1);
  if (!(Number.isInteger(capMaterial) && capMaterial >= 0 && capMaterial <= LAST_SLOT)) {
    throw new RangeError(`capMaterial: must be a whole number from 0 to ${LAST_SLOT}`);
  }
  return { positions, indices, attributes: Object.fromEntries(attributes), materials, capMaterial };
}

function textsOf([option, value]: [string, unknown]): Settings["texts"] {
  if (value === undefined || value === null) return [];
  const name = option.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  // An array's text is its entries with commas between, however they are nested.
  return (LISTS.includes(name) && Array.isArray(value) ? value : [value]).map((entry) => [name, String(entry)]);
}

export function settingsOf({ clear = [], ...options }: FractureOptions): Settings {
  if (!Array.isArray(clear)) throw new TypeError("clear: must be an array of meshes");
  return { texts: Object.entries(options).flatMap(textsOf), mates: clear.map((mate) => plainMesh(mate, false)) };
}
