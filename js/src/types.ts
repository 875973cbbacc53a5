// What goes in and what comes out.

export type { FractureOptions, Options, SliceOptions } from "./options.js";

export type Point = readonly [number, number, number];
/** In the order x, y, z, w. */
export type Quaternion = readonly [number, number, number, number];
/** A number in the mesh's units, or a text such as "2%" of its diagonal or "0.1mm". */
export type Length = number | string;
/** nx, ny, nz and d, for the points with n · x = d. */
export type Plane = readonly [number, number, number, number];
export type Kind = "hull" | "box" | "sphere" | "capsule" | "cylinder";

/** So many values for each vertex. */
export interface Attribute<Values = ArrayLike<number>> {
  array: Values;
  itemSize: number;
}

/** A triangle mesh. It may be unwelded, open, inside out or self-crossing. */
export interface Mesh {
  /** Three coordinates for each vertex. */
  positions: ArrayLike<number>;
  /** Three vertices for each triangle. Without them, every three vertices in a row are one. */
  indices?: ArrayLike<number>;
  /** What pieces keep: `normal`, `tangent`, `color`, `uv`, `uv1`, or names of your own. */
  attributes?: Record<string, Attribute>;
  /** A slot for each triangle. */
  materials?: ArrayLike<number>;
  /** The slot for the faces of cuts. By default it is the one after the highest. */
  capMaterial?: number;
}

/** What is used of an attribute of three.js. */
export interface ThreeAttribute {
  count: number;
  itemSize: number;
  getX(index: number): number;
  getY(index: number): number;
  getZ(index: number): number;
  getW(index: number): number;
}

/** What is used of a `BufferGeometry` of three.js. */
export interface ThreeGeometry {
  attributes: Record<string, ThreeAttribute>;
  index: { array: ArrayLike<number> } | null;
  groups: { start: number; count: number; materialIndex?: number }[];
  drawRange?: { start: number; count: number };
  userData?: { capMaterial?: number };
}

export type MeshLike = Mesh | ThreeGeometry;

/** For work in a worker. */
export interface Watch {
  /** Hears the share of the work that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
  /** Ends the work, and rejects its promise with the signal's reason. */
  signal?: AbortSignal;
}

/** A capsule or a cylinder runs along its own z axis. */
export interface Primitive {
  kind: Exclude<Kind, "hull">;
  center: Point;
  quaternion: Quaternion;
  halfExtents: Point;
  radius: number;
  /** Without a capsule's round ends. */
  halfLength: number;
}

/** A convex hull, or a polyhedron around a `primitive`. */
export interface Hull {
  positions: Float64Array;
  indices: Uint32Array;
  primitive?: Primitive;
}

/** The mass of the solid itself, at a density of one. */
export interface Mass {
  volume: number;
  center: Point;
  /** The tensor about the centre, as nine numbers. */
  inertia: number[];
  /** The same as principal moments, with the rotation of their axes. */
  moments: Point;
  rotation: Quaternion;
}

/** Everything is in the frame and the units of the mesh. */
export interface Body {
  hulls: Hull[];
  mass: Mass;
  /** The corners of shapes within the hulls, which rapier needs for faces of over four corners. */
  feet?: Float64Array[];
}

export interface Decomposition extends Body {
  /** An upper bound on how far any part reaches from the solid. */
  error: number;
  /** `maxHulls` can make this false. */
  withinTolerance: boolean;
  /** Likely mistakes in the options. */
  warnings: string[];
}

/** A piece is a mesh too, so it can be broken again. */
export interface Piece extends Body, Mesh {
  positions: Float64Array;
  indices: Uint32Array;
  attributes: Record<string, Attribute<Float32Array>>;
  materials: Uint32Array;
  /** The slot of the cut faces. It stays the same when the piece is cut again. */
  capMaterial: number;
  /** Whether its hulls could not be kept out of the other pieces'. */
  overlaps: boolean;
}

/** A hull in the command's JSON. */
export interface StoredHull {
  vertices: readonly Point[];
  triangles: readonly (readonly number[])[];
  polygons: readonly (readonly number[])[];
}

/** A primitive in the command's JSON. `size` holds a box's half sides, or the radius twice and half the length. */
export interface StoredPrimitive {
  kind: Primitive["kind"];
  center: Point;
  axes: readonly Point[];
  size: Point;
}

/** What is used of a decomposition or a piece in the command's JSON. */
export interface StoredBody {
  version?: number;
  hulls: readonly StoredHull[];
  primitives?: readonly (StoredPrimitive | null)[];
  mass: { volume: number; center: Point; inertia: readonly Point[] };
}

/** A rotation, followed by a translation. */
export interface Pose {
  position: Point;
  rotation: Quaternion;
}

/** What is used of the JSON that `hullsmith scene` writes. */
export interface StoredLevel {
  version: number;
  units: string;
  shapes: readonly StoredBody[];
  instances: readonly { name: string; shape: number; scale: Point; pose: Pose; body: number | null }[];
  bodies: readonly { name: string; is_dynamic: boolean; pose: Pose; density: number | null }[];
}

/** What is used of the JSON that `hullsmith skeleton` writes. */
export interface StoredRagdoll {
  version: number;
  limbs: readonly {
    name: string;
    pose: Pose;
    parts: StoredBody;
    joint: { parent: number; in_parent: Pose; in_limb: Pose; limits: readonly (readonly number[])[] } | null;
  }[];
  excluded: readonly (readonly number[])[];
}
