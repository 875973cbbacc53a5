// Hulls and pieces to draw with three.js. The caller passes the library in.

import type { Hull, Piece } from "./types.js";

/** What is used of a `BufferGeometry` that is being filled. */
export interface ThreeBuilder<Attribute> {
  userData: Record<string, unknown>;
  setAttribute(name: string, attribute: Attribute): unknown;
  setIndex(indices: number[]): unknown;
  addGroup(start: number, count: number, materialIndex: number): unknown;
}

/** What is used of the module. */
export interface Three<Attribute, Geometry extends ThreeBuilder<Attribute>> {
  /** The type comes from the prototype, as the constructor's is too wide for a `Mesh` to take. */
  BufferGeometry: { new (): ThreeBuilder<Attribute>; prototype: Geometry };
  BufferAttribute: new (array: Float32Array, itemSize: number) => Attribute;
}

/** The geometry of a hull, or of a piece with its attributes and a group for each material slot. */
export function threeGeometry<Attribute, Geometry extends ThreeBuilder<Attribute>>(
  { BufferGeometry, BufferAttribute }: Three<Attribute, Geometry>,
  { positions, indices, attributes = {}, materials = new Uint32Array(), capMaterial }: Hull & Partial<Piece>,
): Geometry {
  const geometry = new BufferGeometry();
  // With this, the geometry can be cut again just as the piece can.
  if (capMaterial !== undefined) geometry.userData.capMaterial = capMaterial;
  geometry.setAttribute("position", new BufferAttribute(new Float32Array(positions), 3));
  for (const [name, { array, itemSize }] of Object.entries(attributes)) {
    geometry.setAttribute(name, new BufferAttribute(array, itemSize));
  }
  const triangles = Array.from({ length: indices.length / 3 }, (_, triangle) => triangle);
  triangles.sort((a, b) => (materials[a] ?? 0) - (materials[b] ?? 0));
  geometry.setIndex(triangles.flatMap((triangle) => [...indices.subarray(3 * triangle, 3 * triangle + 3)]));
  const slots = materials.slice().sort();
  for (const slot of new Set(slots)) {
    const first = slots.indexOf(slot);
    geometry.addGroup(3 * first, 3 * (slots.lastIndexOf(slot) + 1 - first), slot);
  }
  return geometry as Geometry;
}

/**
 * A material for each slot of a piece. `outside` is what the whole mesh was drawn with: one material, or an array of
 * them. `inside` is for the cut faces.
 */
export function threeMaterials<Material>(
  { materials, capMaterial }: Pick<Piece, "materials" | "capMaterial">,
  outside: Material | Material[],
  inside: Material,
): Material[] {
  const length = materials.reduce((highest, slot) => Math.max(highest, slot), capMaterial) + 1;
  const all = Array.from({ length }, (_, slot) => (slot === capMaterial ? inside : Array.isArray(outside) ? outside[slot] : outside));
  const bare = materials.find((slot) => !all[slot]);
  if (bare !== undefined) throw new RangeError(`${bare === capMaterial ? "inside" : "outside"}: it has no material for slot ${bare}`);
  return all.map((material) => material ?? inside);
}
