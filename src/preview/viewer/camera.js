// An orthographic camera that turns about a target.

import { dot, frameWith, inFrame, plus } from "./vectors.js";

/** @import { Vector } from "./vectors.js" */

const RADIANS_PER_PIXEL = 0.008;
/** The share of the view's shorter side that the model's diagonal takes. */
const FIRST_ZOOM = 0.9;

export class Camera {
  yaw = 0.5;
  pitch = 0.5;
  zoom = FIRST_ZOOM;
  target = [0, 0, 0];
  /** The view's size, in CSS pixels. */
  size = [1, 1];
  /** How much larger the model is for being exploded. */
  spread = 1;
  /** The directions of the model that are to the right, upward and in front. */
  frame = frameWith([0, 1, 0]);
  /** Whether the target is still on what is seen in the middle. Moving and zooming leave its depth behind. */
  hasPivot = true;

  reset() {
    Object.assign(this, new Camera(), { size: this.size, spread: this.spread, frame: this.frame });
  }

  /** Whether the whole model is in view around its own middle. @returns {boolean} */
  get isHome() {
    return this.zoom <= FIRST_ZOOM && !this.target.some(Boolean);
  }

  /** Right, up and towards the eye. @returns {number[][]} */
  get axes() {
    const [sy, cy, sp, cp] = [this.yaw, this.pitch].flatMap((angle) => [Math.sin(angle), Math.cos(angle)]);
    return [[cy, 0, -sy], [-sy * sp, cp, -cy * sp], [sy * cp, sp, cy * cp]].map((axis) => inFrame(this.frame, axis));
  }

  /** @returns {number} */
  get pixelsPerUnit() {
    return (this.zoom / this.spread) * Math.min(...this.size);
  }

  /** @param {Vector} point @returns {number[]} */
  pixelOf(point) {
    const [right, up] = this.axes.map((axis) => dot(axis, plus(point, this.target, -1)) * this.pixelsPerUnit);
    return [this.size[0] / 2 + right, this.size[1] / 2 - up];
  }

  /** A point that is seen at a pixel. @param {number[]} pixel @returns {number[]} */
  pointAt([x, y]) {
    const [right, up] = this.axes;
    const across = plus(this.target, right, (x - this.size[0] / 2) / this.pixelsPerUnit);
    return plus(across, up, (this.size[1] / 2 - y) / this.pixelsPerUnit);
  }

  /** @param {number} right @param {number} down */
  orbit(right, down) {
    this.yaw -= RADIANS_PER_PIXEL * right;
    this.pitch = Math.min(Math.max(this.pitch + RADIANS_PER_PIXEL * down, -Math.PI / 2), Math.PI / 2);
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    this.target = this.pointAt([this.size[0] / 2 - right, this.size[1] / 2 - down]);
    this.hasPivot = false;
  }

  /** Zooms, and keeps what is seen at `pixel` in its place. @param {number} factor @param {number[]} pixel */
  magnify(factor, pixel = this.size.map((side) => side / 2)) {
    const held = this.pointAt(pixel);
    this.zoom = Math.min(Math.max(this.zoom * factor, 0.05), 1000);
    this.target = plus(this.target, plus(held, this.pointAt(pixel), -1));
    this.hasPivot = false;
  }

  /** Moves the target towards the eye, which changes nothing until the view turns. @param {number} height */
  pivotAt(height) {
    [this.target, this.hasPivot] = [plus(this.target, this.axes[2], height), true];
  }

  /** Looks at `point`, from the side that is `outward`. @param {number[]} point @param {number[]} outward */
  face(point, outward) {
    const [x, y, z] = this.frame.map((axis) => dot(axis, outward));
    this.hasPivot = true;
    [this.target, this.yaw, this.pitch] = [point, Math.atan2(x, z), Math.atan2(y, Math.hypot(x, z))];
  }
}
