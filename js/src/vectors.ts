// Arithmetic on points and directions.

import type { Point } from "./types.js";

export const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const scaled = (a: Point, factor: number): Point => [a[0] * factor, a[1] * factor, a[2] * factor];
export const plus = (a: Point, b: Point, factor = 1): Point => [a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor];
export const minus = (a: Point, b: Point): Point => plus(a, b, -1);
export const cross = (a: Point, b: Point): Point => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const length = (a: Point): number => Math.hypot(...a);
/** Zero stays zero. */
export const unit = (a: Point): Point => scaled(a, 1 / (length(a) || 1));
export const mean = (points: readonly Point[]): Point => scaled(points.reduce((sum, point) => plus(sum, point)), 1 / points.length);
