// The package as its users get it. `.ci/javascript` runs this beside an installed copy.

import assert from "node:assert/strict";
import { test } from "node:test";

import RAPIER from "@dimforge/rapier3d-compat";
import { decompose, decomposeAsync, fracture, fractureAsync, init, rapierCollider, slice, threeGeometry } from "hullsmith";
import * as THREE from "three";

import { command, model } from "./models.js";

await Promise.all([init(), RAPIER.init()]);
const mug = model("mug.obj");
const corners = ({ hulls }) => hulls.map(({ positions }) => [...positions]);
const storedCorners = ({ hulls }) => hulls.map(({ vertices }) => vertices.flat());
const assertClose = (found, expected, share) => assert.ok(Math.abs(found / expected - 1) < share, `${found} is not ${expected}`);

test("a ball comes to rest on the floor of the mug", () => {
  const parts = decompose(mug);
  const heights = mug.positions.filter((_, at) => at % 3 === 1);
  const [bottom, top] = [Math.min(...heights), Math.max(...heights)];
  const radius = 0.1 * (top - bottom);
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  Object.assign(world, { lengthUnit: top - bottom, timestep: 1 / 500 });
  world.createCollider(rapierCollider(RAPIER, parts));
  const ball = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(0, top + 2 * radius, 0));
  world.createCollider(RAPIER.ColliderDesc.ball(radius), ball);
  for (let step = 0; step < 2000; step++) world.step();
  const gap = (ball.translation().y - radius - bottom) / (top - bottom);
  assert.ok(gap > 0.01 && gap < 0.15, `it lies at ${gap} of the height`);
  assert.ok(Math.abs(ball.linvel().y) < 1e-3);
});

test("a collider has the solid's mass, and primitives in their poses", () => {
  const parts = decompose(new THREE.CylinderGeometry(1, 1, 6, 32).rotateZ(Math.PI / 2), { shapes: ["hull", "cylinder"] });
  assert.deepEqual(parts.hulls.map(({ primitive }) => primitive?.kind), ["cylinder"]);
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic());
  const collider = world.createCollider(rapierCollider(RAPIER, parts, 500), body);
  assertClose(body.mass(), 500 * 6 * Math.PI, 0.01);
  assert.deepEqual([{ x: 2.9, y: 0, z: 0 }, { x: 0, y: 1.1, z: 0 }].map((point) => collider.containsPoint(point)), [true, false]);
});

test("pieces lie still where they are made", () => {
  for (let seed = 0; seed < 12; seed++) {
    const side = 1.2 ** seed;
    const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
    for (const piece of fracture(new THREE.BoxGeometry(side, side, side), { pieces: 20, seed })) {
      world.createCollider(rapierCollider(RAPIER, piece), world.createRigidBody(RAPIER.RigidBodyDesc.dynamic()));
    }
    for (let step = 0; step < 10; step++) world.step();
    world.bodies.forEach((body) => assert.ok(Math.hypot(...Object.values(body.linvel())) < 0.01 * side, `seed ${seed}`));
  }
});

test("the hulls are the command's, bit for bit", () => {
  for (const name of ["mug.obj", "gear.obj"]) {
    for (const [options, ...flags] of [
      [{}],
      [{ tolerance: "1%", maxVertices: 16 }, "--tolerance=1%", "--max-vertices=16"],
      [{ maxHulls: 5, loose: true }, "--max-hulls=5", "--loose"],
      [{ shapes: ["sphere"], maxHulls: 8 }, "--shapes=sphere", "--max-hulls=8"],
    ]) {
      assert.deepEqual(corners(decompose(model(name), options)), storedCorners(command("decompose", name, ...flags)), `${name} ${flags}`);
    }
  }
});

test("the pieces' hulls are the command's, bit for bit", () => {
  const stored = (...line) => command(...line).map(storedCorners);
  assert.deepEqual(fracture(mug, { pieces: 6, seed: 3 }).map(corners), stored("fracture", "mug.obj", "--pieces=6", "--seed=3"));
  assert.deepEqual(slice(mug, [[1, 0, 0, 0]]).map(corners), stored("slice", "mug.obj", "--plane=1,0,0,0"));
});

test("pieces of a three.js geometry keep its volume, attributes and groups", () => {
  const pieces = fracture(new THREE.BoxGeometry(1, 2, 3), { pieces: 5 });
  assertClose(pieces.reduce((sum, { mass }) => sum + mass.volume, 0), 6, 1e-6);
  const geometry = threeGeometry(THREE, pieces[0]);
  assert.deepEqual(Object.keys(geometry.attributes).sort(), ["normal", "position", "uv"]);
  assert.ok(geometry.groups.some(({ materialIndex }) => materialIndex === 6));
  assert.equal(fracture(pieces[0], { pieces: 2 }).length, 2);
});

test("bad input throws its cause, and the module works afterwards", () => {
  const triangle = [0, 0, 0, 1, 0, 0, 0, 1, 0];
  for (const [call, cause] of [
    [() => decompose(undefined), /positions/],
    [() => decompose({ positions: [0, 0] }), /three for each vertex/],
    [() => decompose({ positions: triangle, indices: [0, 1, -2] }), /entry 2/],
    [() => decompose({ positions: triangle, indices: [0, 1, 7] }), /7/],
    [() => decompose({ positions: triangle.with(4, NaN) }), /vertex 1/],
    [() => decompose(mug, { tolerence: 1 }), /tolerence/],
    [() => decompose(mug, { maxHulls: 0 }), /max.hulls/],
    [() => slice(mug, [[0, 0, 0, 1]]), /plane|normal/],
    [() => slice(mug, [1, 0, 0, 0]), /planes/],
  ]) {
    assert.throws(call, (error) => error instanceof Error && cause.test(error.message), String(call));
  }
  assert.equal(decompose({ positions: triangle }).hulls.length, 1);
});

test("a worker gives the same result, with progress, while the caller runs on", async () => {
  const shares = [];
  let ticks = 0;
  const timer = setInterval(() => ticks++, 1);
  const parts = await decomposeAsync(mug, { onProgress: (share) => shares.push(share) }).finally(() => clearInterval(timer));
  assert.deepEqual(parts, decompose(mug));
  assert.ok(ticks > 0 && shares.length > 2 && shares.at(-1) === 1);
  assert.deepEqual(shares, shares.toSorted((a, b) => a - b));
});

test("a worker can be cancelled, and reports bad input", async () => {
  const controller = new AbortController();
  const work = decomposeAsync(mug, { tolerance: "0.2%", signal: controller.signal, onProgress: () => controller.abort() });
  await assert.rejects(work, { name: "AbortError" });
  await assert.rejects(fractureAsync(mug, { pieces: 0 }), /pieces/);
});
