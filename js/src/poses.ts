// Rigid poses, as the command's JSON has them.

import type { Rotation, Vector } from "./rapier.js";
import type { Point, Pose, Quaternion } from "./types.js";

export const vector = ([x, y, z]: readonly number[]): Vector => ({ x, y, z });
export const rotation = ([x, y, z, w]: Quaternion): Rotation => ({ x, y, z, w });

function product([x, y, z, w]: Quaternion, [i, j, k, real]: Quaternion): Quaternion {
  return [w * i + x * real + y * k - z * j, w * j + y * real + z * i - x * k, w * k + z * real + x * j - y * i, w * real - x * i - y * j - z * k];
}

const conjugate = ([x, y, z, w]: Quaternion): Quaternion => [-x, -y, -z, w];

export function moved({ position, rotation }: Pose, point: Point): Point {
  const [x, y, z] = product(product(rotation, [...point, 0]), conjugate(rotation));
  return [x + position[0], y + position[1], z + position[2]];
}

/** `inner`, followed by `outer`. */
export function times(outer: Pose, inner: Pose): Pose {
  return { position: moved(outer, inner.position), rotation: product(outer.rotation, inner.rotation) };
}

/** `pose` as seen from `frame`. */
export function within(frame: Pose, pose: Pose): Pose {
  const [x, y, z] = pose.position.map((along, axis) => along - frame.position[axis]);
  return times({ position: [0, 0, 0], rotation: conjugate(frame.rotation) }, { position: [x, y, z], rotation: pose.rotation });
}

export function checkPose(pose: Pose | undefined, place: string): void {
  const isSound = pose?.position?.length === 3 && pose.rotation?.length === 4 && [...pose.position, ...pose.rotation].every(Number.isFinite);
  if (!isSound) throw new TypeError(`${place}: must have a finite position and rotation`);
}

/** What is used of a `RigidBodyDesc` or a `ColliderDesc`. */
export interface Placeable {
  setTranslation(x: number, y: number, z: number): this;
  setRotation(rotation: Rotation): this;
}

export function placed<Description extends Placeable>(description: Description, pose: Pose): Description {
  return description.setTranslation(...pose.position).setRotation(rotation(pose.rotation));
}
