// The rotations that rapier needs, from the axes and the inertia tensors that are stored.

import type { Point, Quaternion } from "./types.js";

/** Each sweep about squares the error, so this is far more than doubles need. */
const SWEEPS = 12;

/** The rotation that takes the x, y and z axes to these. */
export function quaternionOf([[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]]: readonly Point[]): Quaternion {
  // Each row is the quaternion times four of its own parts. The row of the largest part rounds the least.
  const rows: Quaternion[] = [
    [1 + xx - yy - zz, xy + yx, xz + zx, yz - zy],
    [xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz],
    [xz + zx, yz + zy, 1 - xx - yy + zz, xy - yx],
    [yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz],
  ];
  const diagonal = rows.map((row, at) => row[at]);
  const [x, y, z, w] = rows[diagonal.indexOf(Math.max(...diagonal))];
  const norm = Math.hypot(x, y, z, w);
  return [x / norm, y / norm, z / norm, w / norm];
}

/** The principal moments of a tensor, and the rotation of their axes, by Jacobi's method. */
export function principalInertia(inertia: readonly Point[]): { moments: Point; rotation: Quaternion } {
  const tensor = inertia.map((row) => [...row]);
  const axes: [number, number, number][] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
  for (let step = 0; step < 3 * SWEEPS; step++) {
    const [p, q] = [step % 3, (step + 1) % 3];
    if (tensor[p][q] === 0) continue;
    const angle = 0.5 * Math.atan((2 * tensor[p][q]) / (tensor[p][p] - tensor[q][q]));
    const turned = (a: number, b: number): number[] => [Math.cos(angle) * a + Math.sin(angle) * b, Math.cos(angle) * b - Math.sin(angle) * a];
    for (const row of tensor) [row[p], row[q]] = turned(row[p], row[q]);
    for (const rows of [tensor, axes]) {
      for (let at = 0; at < 3; at++) [rows[p][at], rows[q][at]] = turned(rows[p][at], rows[q][at]);
    }
  }
  const [x, y, z] = tensor.map((row, at) => Math.max(row[at], 0));
  return { moments: [x, y, z], rotation: quaternionOf(axes) };
}
