// What the eye meets along one line of sight.

import { dot, plus } from "./vectors.js";

/** @import { Shape } from "./scene.js" */

/**
 * @typedef {{ shape: Shape, shift: number[] }} Placed
 * @typedef {{ normal: number[], offset: number }} Section What lies above this plane is cut away.
 */

/** Of two faces in one plane, the first is the one that is drawn. */
const SAME_DEPTH = 1e-5;

/**
 * Where a shape's triangles cross the line of sight through `point`: how far towards the eye, and facing it or not.
 * @type {(placed: Placed, point: number[], axes: number[][]) => { height: number, isFront: boolean }[]}
 */
function crossings({ shape, shift }, point, axes) {
  const { positions, indices } = shape.geometry;
  const [x, y, z] = axes.map((axis) => {
    const [along, start] = [new Float64Array(positions.length / 3), dot(axis, plus(shift, point, -1))];
    for (let at = 0; at < along.length; at++) {
      along[at] = start + axis[0] * positions[3 * at] + axis[1] * positions[3 * at + 1] + axis[2] * positions[3 * at + 2];
    }
    return along;
  });
  const found = [];
  for (let at = 0; at < indices.length; at += 3) {
    const a = indices[at], b = indices[at + 1], c = indices[at + 2];
    const u = x[b] * y[c] - x[c] * y[b], v = x[c] * y[a] - x[a] * y[c], w = x[a] * y[b] - x[b] * y[a];
    const area = u + v + w;
    if (area !== 0 && u * area >= 0 && v * area >= 0 && w * area >= 0) {
      found.push({ height: (u * z[a] + v * z[b] + w * z[c]) / area, isFront: area > 0 });
    }
  }
  return found;
}

/**
 * The shape that is seen at `point`, and how far in front of that it is.
 * @type {(shapes: Placed[], point: number[], axes: number[][], section?: Section) => { shape?: Shape, height: number }}
 */
export function firstHit(shapes, point, axes, section = { normal: [0, 0, 0], offset: 0 }) {
  const [above, slope] = [dot(section.normal, point) - section.offset, dot(section.normal, axes[2])];
  /** @type {{ shape?: Shape, height: number }} */
  let first = { height: -Infinity };
  for (const placed of shapes) {
    const kept = crossings(placed, point, axes).filter(({ height }) => above + slope * height <= 0);
    const [nearest] = kept.sort((a, b) => b.height - a.height);
    if (!nearest) continue;
    const isSection = slope > 0 && placed.shape.closed && !nearest.isFront;
    const height = isSection ? -above / slope : nearest.height;
    if (height > first.height + SAME_DEPTH) first = { shape: placed.shape, height };
  }
  return first;
}

/**
 * How far in front of `point` the vertex is that lies nearest to its line of sight, or zero if none is shown.
 * @type {(shapes: Placed[], point: number[], axes: number[][], section?: Section) => number}
 */
export function heightBeside(shapes, point, axes, section) {
  let [least, height] = [Infinity, 0];
  for (const { shape, shift } of shapes) {
    const { positions } = shape.geometry;
    for (let at = 0; at < positions.length; at += 3) {
      const vertex = plus(positions.subarray(at, at + 3), shift);
      const way = plus(vertex, point, -1);
      const gap = dot(axes[0], way) ** 2 + dot(axes[1], way) ** 2;
      if (gap < least && !isCutAway(vertex, section)) [least, height] = [gap, dot(axes[2], way)];
    }
  }
  return height;
}

/** @type {(point: number[], section?: Section) => boolean} */
export const isCutAway = (point, section) => section !== undefined && dot(section.normal, point) > section.offset;
