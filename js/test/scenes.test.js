// Baked levels and ragdolls in rapier.js.

import assert from "node:assert/strict";
import { test } from "node:test";

import RAPIER from "@dimforge/rapier3d-compat";
import { insertLevel, insertRagdoll } from "hullsmith";

import { command } from "./models.js";

await RAPIER.init();
const newWorld = () => new RAPIER.World({ x: 0, y: -9.81, z: 0 });
const near = (found, expected, slack) => assert.ok(Math.abs(found - expected) <= slack, `${found} is not ${expected}`);

for (const shapes of ["hull", "hull,box,sphere,capsule,cylinder"]) {
  test(`a level of ${shapes} shapes stands where its meshes do, mirrored and scaled`, () => {
    const level = command("scene", "../examples/scenes/yard.glb", "--shapes", shapes, "--rule", "crate*=dynamic --mass 20");
    const world = newWorld();
    const { colliders, bodies } = insertLevel(RAPIER, world, level);
    assert.equal(colliders.length, level.instances.length);
    for (let step = 0; step < 60; step++) world.step();
    const top = (x, z) => 9 - world.castRay(new RAPIER.Ray({ x, y: 9, z }, { x: 0, y: -1, z: 0 }), 99, true).timeOfImpact;
    // The floor, the deck, the first stair, and a merlon and the gap beside it on a plain wall and on a mirrored one.
    for (const [x, z, height] of [[7, 7, 0], [10, 10, 1], [10, 7.2, 0.2], [3.3, 0, 3], [4.9, 0, 2.6], [3.1, 14, 2.6], [4.7, 14, 3]]) near(top(x, z), height, 0.051);
    near(bodies[2].mass(), 20, 1e-3);
    near(bodies[2].worldCom().y, 1.2, 0.01);
    near(bodies[2].principalInertia().x, (20 * 0.8 ** 2) / 6, 1e-3);
    assert.ok(bodies[3].isKinematic());
    assert.throws(() => insertLevel(RAPIER, world, { ...level, version: 2 }), /later hullsmith/);
  });
}

test("a ragdoll falls as one, and comes to rest with its knees in their limits", () => {
  const [ragdoll, world] = [command("skeleton", "../examples/scenes/figure.glb"), newWorld()];
  world.createCollider(RAPIER.ColliderDesc.cuboid(9, 1, 9).setTranslation(0, -1.5, 0));
  assert.throws(() => insertRagdoll(RAPIER, world, ragdoll, 70, []), /poses\[0\]/);
  const bodies = insertRagdoll(RAPIER, world, ragdoll, 70);
  for (let step = 0; step < 5; step++) world.step();
  near(bodies.reduce((sum, body) => sum + body.mass(), 0), 70, 0.01);
  for (const body of bodies) near(Math.hypot(...Object.values(body.angvel())), 0, 0.01);
  bodies[0].setLinvel({ x: 2, y: 0, z: -9 }, true);
  for (let step = 0; step < 900; step++) world.step();
  assert.ok(bodies.every((body) => body.isSleeping() && body.translation().y < 0.2));
  const origin = (name) => Object.values(bodies[ragdoll.limbs.findIndex((limb) => limb.name === name)].translation());
  for (const side of ["l", "r"]) {
    const [hip, ankle] = [origin(`thigh_${side}`), origin(`foot_${side}`)];
    assert.ok(Math.hypot(...hip.map((along, axis) => along - ankle[axis])) > 0.6, "a knee bends by at most 1.4 radians");
  }
});
