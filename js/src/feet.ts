// Feet for stored hulls, made without the WebAssembly module. `src/physics/feet.rs` says what they are for, and a test
// holds the two to the same result.

import type { Point, StoredHull, StoredPrimitive } from "./types.js";
import { cross, dot, length, mean, minus, plus, scaled, unit } from "./vectors.js";

/** How steeply a foot falls away beside its face: 1.7°, just more than rapier joins to the face. */
const SLOPE = 0.03;
/** The share of the diagonal within which a point lies on a plane. */
const ROUNDING = 1e-5;

interface HalfSpace {
  normal: Point;
  point: Point;
}

const height = ({ normal, point }: HalfSpace, of: Point): number => dot(normal, minus(of, point));
const edges = (ring: Point[]): [Point, Point][] => ring.map((from, at) => [from, ring[(at + 1) % ring.length]]);
const farthest = (ring: Point[], by: (corner: Point) => number): Point => ring.reduce((best, corner) => (by(corner) > by(best) ? corner : best));

function planeOf(ring: Point[]): HalfSpace {
  const point = mean(ring);
  const areas = edges(ring).map(([from, to]) => cross(minus(from, point), minus(to, point)));
  return { normal: unit(mean(areas)), point };
}

/** The upright half-spaces around a ring. */
function sides(ring: Point[], { normal }: HalfSpace): HalfSpace[] {
  return edges(ring).map(([from, to]) => ({ normal: unit(cross(minus(to, from), normal)), point: from }));
}

/** How far a primitive stands over a plane. */
function over({ kind, center, axes, size }: StoredPrimitive, plane: HalfSpace): number {
  const [x, y, z] = axes.map((axis) => Math.abs(dot(axis, plane.normal)));
  const across = kind === "box" ? x * size[0] + y * size[1] : size[0] * (kind === "cylinder" ? Math.hypot(x, y) : 1);
  return height(plane, center) + across + z * size[2];
}

/** A cone from `apex` over four of the ring's corners, and over the rest drawn in until they slope away. */
function foot(ring: Point[], plane: HalfSpace, apex: Point): Float64Array {
  const long = unit(minus(farthest(ring, (corner) => length(minus(corner, plane.point))), plane.point));
  const across = cross(plane.normal, long);
  const ways = [long, across, scaled(long, -1), scaled(across, -1)];
  const sole = sides(ways.map((way) => farthest(ring, (corner) => dot(way, corner))), plane);
  const drawnIn = (corner: Point): Point => {
    const outside = Math.max(0, ...sole.map((side) => height(side, corner)));
    return plus(corner, minus(apex, corner), Math.min((SLOPE * outside) / -height(plane, apex), 1));
  };
  return Float64Array.from([...ring.map(drawnIn), apex].flat());
}

/** A foot for each face of over four corners that a body with this centre of mass can stand on alone. */
export function feetOf(hulls: readonly StoredHull[], primitives: readonly StoredPrimitive[], center: Point): Float64Array[] {
  const points = hulls.flatMap(({ vertices }) => vertices);
  const most = (axis: number, sign: number): number => points.reduce((most, point) => Math.max(most, sign * point[axis]), -Infinity);
  const rounding = ROUNDING * Math.hypot(...[0, 1, 2].map((axis) => most(axis, 1) + most(axis, -1)));
  return hulls.flatMap((hull) =>
    hull.polygons.filter((polygon) => polygon.length > 4).flatMap((polygon) => {
      const ring = polygon.map((corner) => hull.vertices[corner]);
      const plane = planeOf(ring);
      const canStand =
        sides(ring, plane).every((side) => height(side, center) < 0) &&
        hulls.every((other) => other === hull || other.vertices.every((point) => height(plane, point) <= -rounding)) &&
        primitives.every((shape) => over(shape, plane) <= -rounding);
      return canStand ? [foot(ring, plane, mean(hull.vertices))] : [];
    }),
  );
}
