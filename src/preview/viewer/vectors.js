// Arithmetic on points and directions, each three numbers.

/** @typedef {ArrayLike<number>} Vector */

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, factor: number) => number[]} */
export const scaled = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];

/** @type {(a: Vector, b: Vector, factor?: number) => number[]} */
export const plus = (a, b, factor = 1) => [a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor];

/** @type {(a: Vector, b: Vector) => number[]} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/**
 * Where the x, y and z axes go under the least turn that takes y to `up`.
 * @type {(up: Vector) => number[][]}
 */
export function frameWith(up) {
  const upward = scaled(up, 1 / Math.sqrt(dot(up, up)));
  if (upward[1] < -1 + 1e-9) return [[1, 0, 0], [0, -1, 0], [0, 0, -1]];
  const hinge = cross([0, 1, 0], upward);
  const axes = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
  return axes.map((axis) => plus(plus(axis, cross(hinge, axis)), cross(hinge, cross(hinge, axis)), 1 / (1 + upward[1])));
}

/** The direction that has these coordinates in `frame`. @type {(frame: number[][], coordinates: Vector) => number[]} */
export const inFrame = ([x, y, z], coordinates) => plus(plus(scaled(x, coordinates[0]), y, coordinates[1]), z, coordinates[2]);
