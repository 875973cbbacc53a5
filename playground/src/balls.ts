// Balls that fall on the hulls, in rapier. The world is the viewer's, in which the model's diagonal is one, but with y up.

import RAPIER from "@dimforge/rapier3d-compat";

import { rapierCollider } from "../../js/src/rapier.js";
import type { Body } from "../../js/src/types.js";
import type { Placed } from "../../src/preview/viewer/rays.js";
import type { PackedScene, Shape } from "../../src/preview/viewer/scene.js";
import { dot, frameWith, inFrame, plus } from "../../src/preview/viewer/vectors.js";

await RAPIER.init();

const RADIUS = 0.025;
const EACH_DROP = 30;
const MOST = 240;
const STEP_MS = 1000 / 120;
const [RINGS, SIDES] = [10, 16];

function ballShape(): Shape {
  const [positions, indices]: number[][] = [[], []];
  for (let at = 0; at < (RINGS + 1) * SIDES; at++) {
    const [down, around] = [(Math.PI * Math.floor(at / SIDES)) / RINGS, (2 * Math.PI * at) / SIDES];
    positions.push(...[Math.sin(down) * Math.cos(around), Math.cos(down), Math.sin(down) * Math.sin(around)].map((x) => x * RADIUS));
    const next = at - (at % SIDES) + ((at + 1) % SIDES);
    if (at < RINGS * SIDES) indices.push(at, next, next + SIDES, at, next + SIDES, at + SIDES);
  }
  const geometry = { positions: new Float32Array(positions), indices: new Uint32Array(indices), errors: new Float32Array() };
  return { name: "ball", kind: "ball", geometry, colour: [0.2, 0.22, 0.28], centre: [0, 0, 0], caps: 0, closed: true, figures: {} };
}
const BALL = ballShape();

export class Balls {
  readonly #world = new RAPIER.World({ x: 0, y: -2.5, z: 0 });
  /** Half the sides of the box around the hulls. */
  readonly #reach = [0, 0, 0];
  readonly #axes: number[][];
  #balls: RAPIER.RigidBody[] = [];
  #frame = 0;

  constructor(bodies: Body[], { origin, diagonal, up }: PackedScene, readonly show: (balls: Placed[]) => void) {
    Object.assign(this.#world, { timestep: STEP_MS / 1000, lengthUnit: 0.1 });
    this.#axes = frameWith(up);
    const upright = (_: number, at: number, all: Float64Array): number =>
      dot(this.#axes[at % 3], plus(all.subarray(at - (at % 3)), origin, -1)) / diagonal;
    for (const { hulls, mass } of bodies) {
      const local = hulls.map((hull) => ({ ...hull, positions: hull.positions.map(upright) }));
      local.forEach(({ positions }) => positions.forEach((x, at) => (this.#reach[at % 3] = Math.max(this.#reach[at % 3], x))));
      this.#world.createCollider(rapierCollider(RAPIER, { hulls: local, mass: { ...mass, center: [0, 0, 0] } }, 0));
    }
  }

  drop(): void {
    const across = (axis: number): number => 0.8 * this.#reach[axis] * (2 * Math.random() - 1);
    for (let count = 0; count < EACH_DROP && this.#balls.length < MOST; count++) {
      const body = RAPIER.RigidBodyDesc.dynamic().setCcdEnabled(true).setAngularDamping(2);
      const ball = this.#world.createRigidBody(body.setTranslation(across(0), this.#reach[1] + 0.1 + count * RADIUS, across(2)));
      this.#world.createCollider(RAPIER.ColliderDesc.ball(RADIUS).setRestitution(0.3), ball);
      this.#balls.push(ball);
    }
    cancelAnimationFrame(this.#frame);
    this.#advance(performance.now());
  }

  remove(): void {
    cancelAnimationFrame(this.#frame);
    this.#world.free();
    this.show([]);
  }

  /** Steps from the time `reached` to now, unless that is long ago. */
  #advance(reached: number): void {
    const now = performance.now();
    for (reached = Math.max(reached, now - 100); reached < now; reached += STEP_MS) this.#world.step();
    const fallen = this.#balls.filter((ball) => ball.translation().y < -2);
    this.#balls = this.#balls.filter((ball) => !fallen.includes(ball));
    fallen.forEach((ball) => this.#world.removeRigidBody(ball));
    this.show(this.#balls.map((ball) => ball.translation()).map(({ x, y, z }) => ({ shape: BALL, shift: inFrame(this.#axes, [x, y, z]) })));
    if (this.#balls.some((ball) => !ball.isSleeping())) this.#frame = requestAnimationFrame(() => this.#advance(reached));
  }
}
