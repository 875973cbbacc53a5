// The caller's meshes and options, as plain data that a worker can be sent.

import { LISTS } from "./options.js";
import type { Attribute, FractureOptions, Mesh, MeshLike, ThreeAttribute, ThreeGeometry } from "./types.js";

export interface PlainMesh {
  positions: Float64Array;
  indices: Uint32Array;
  attributes: Record<string, Attribute<Float32Array>>;
  materials?: Uint32Array;
}

export interface Settings {
  /** Each setting's name and value, as the C interface takes them. */
  texts: [name: string, value: string][];
  mates: PlainMesh[];
}

/** Pieces interpolate attributes along cuts, which makes no sense for the indices of bones. */
const NOT_FOR_PIECES = ["position", "skinIndex", "skinWeight"];

/** Reads through the accessors, which decode interleaved arrays, half floats and normalised integers. */
function unpacked(attribute: ThreeAttribute): Attribute {
  const { count, itemSize } = attribute;
  const getters = [attribute.getX, attribute.getY, attribute.getZ, attribute.getW];
  const array = new Float64Array(count * itemSize);
  for (let at = 0; at < array.length; at++) array[at] = getters[at % itemSize].call(attribute, Math.floor(at / itemSize));
  return { array, itemSize };
}

function fromThree({ attributes, index, groups }: ThreeGeometry, isWhole: boolean): Mesh {
  if (attributes.position.itemSize !== 3) throw new TypeError("positions: there must be three for each vertex");
  const kept = Object.entries(attributes).filter(([name, { itemSize }]) => isWhole && itemSize <= 4 && !NOT_FOR_PIECES.includes(name));
  const materials = new Uint32Array((index?.array.length ?? attributes.position.count) / 3);
  groups.forEach(({ start, count, materialIndex }) => materials.fill(materialIndex ?? 0, start / 3, (start + count) / 3));
  return {
    positions: unpacked(attributes.position).array,
    indices: index?.array,
    attributes: Object.fromEntries(kept.map(([name, attribute]) => [name, unpacked(attribute)])),
    materials,
  };
}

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

/** With `isWhole`, the attributes and materials are kept too. Only pieces need them. */
export function plainMesh(given: MeshLike, isWhole: boolean): PlainMesh {
  const isThree = typeof (given as Partial<ThreeGeometry> | undefined)?.attributes?.position?.getX === "function";
  const mesh = isThree ? fromThree(given as ThreeGeometry, isWhole) : (given as Mesh | undefined);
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
  return { positions, indices, attributes: Object.fromEntries(attributes), materials };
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
