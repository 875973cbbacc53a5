// What a geometry of three.js draws, as a mesh.

import type { Attribute, Mesh, ThreeAttribute, ThreeGeometry } from "./types.js";

/** Pieces interpolate attributes along cuts, which makes no sense for the indices of bones. */
const NOT_FOR_PIECES = ["position", "skinIndex", "skinWeight"];

/** Reads through the accessors, which decode interleaved arrays, half floats and normalised integers. */
function unpacked(attribute: ThreeAttribute, vertices?: number[]): Attribute {
  const { count, itemSize } = attribute;
  const getters = [attribute.getX, attribute.getY, attribute.getZ, attribute.getW];
  const array = new Float64Array((vertices?.length ?? count) * itemSize);
  for (let at = 0; at < array.length; at++) {
    const row = Math.floor(at / itemSize);
    array[at] = getters[at % itemSize].call(attribute, vertices?.[row] ?? row);
  }
  return { array, itemSize };
}

/**
 * The triangles in the draw range, and the corner that they start at. If that leaves some out, it gives the vertices
 * that they use too, as the rest of a buffer may hold anything.
 */
function drawn({ attributes, index, drawRange }: ThreeGeometry): { first: number; indices?: ArrayLike<number>; vertices?: number[] } {
  const [all, { start = 0, count = Infinity } = {}] = [index?.array.length ?? attributes.position.count, drawRange];
  const [first, end] = [Math.max(start, 0), Math.min(start + count, all)];
  if (first === 0 && end === all) return { first, indices: index?.array };
  if (!(Number.isInteger(first) && end - first >= 3)) throw new RangeError("drawRange: it must hold a whole triangle");
  const numbers = new Map<number, number>();
  const indices = Uint32Array.from({ length: 3 * Math.floor((end - first) / 3) }, (_, at) => {
    const vertex = index?.array[first + at] ?? first + at;
    if (!(vertex < attributes.position.count)) throw new RangeError(`indices: entry ${first + at} is ${vertex}, which is no vertex`);
    if (!numbers.has(vertex)) numbers.set(vertex, numbers.size);
    return numbers.get(vertex) ?? 0;
  });
  return { first, indices, vertices: [...numbers.keys()] };
}

/** With `isWhole`, the attributes are kept too. */
export function meshOf(geometry: ThreeGeometry, isWhole: boolean): Mesh {
  const { attributes, groups, userData } = geometry;
  if (attributes.position.itemSize !== 3) throw new TypeError("positions: there must be three for each vertex");
  const { first, indices, vertices } = drawn(geometry);
  const kept = Object.entries(attributes).filter(([name, { itemSize }]) => isWhole && itemSize <= 4 && !NOT_FOR_PIECES.includes(name));
  const materials = new Uint32Array((indices?.length ?? attributes.position.count) / 3);
  const triangleAt = (corner: number): number => Math.max(Math.ceil((corner - first) / 3), 0);
  groups.forEach(({ start, count, materialIndex }) => materials.fill(materialIndex ?? 0, triangleAt(start), triangleAt(start + count)));
  // A group that is not drawn still has its place in the caller's list of materials.
  const unused = groups.reduce((slot, { materialIndex = 0 }) => Math.max(slot, materialIndex + 1), 1);
  return {
    positions: unpacked(attributes.position, vertices).array,
    indices,
    attributes: Object.fromEntries(kept.map(([name, attribute]) => [name, unpacked(attribute, vertices)])),
    materials,
    capMaterial: userData?.capMaterial ?? unused,
  };
}
