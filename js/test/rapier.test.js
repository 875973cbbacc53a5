// Baked colliders, and swapping a body for its pieces.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import RAPIER from "@dimforge/rapier3d-compat";
import { decompose, fracture, init, rapierCollider, replaceBody } from "hullsmith";
import * as THREE from "three";

import { command, model } from "./models.js";

await RAPIER.init();
const FIXTURES = join(process.env.HULLSMITH_DATA, "../tests/fixtures");
const fixture = (name) => JSON.parse(readFileSync(join(FIXTURES, name), "utf8"));
const vector = ({ x, y, z }) => new THREE.Vector3(x, y, z);

function assertAlike(found, expected, share) {
  const slack = share * Math.max(...expected.map(Math.abs));
  assert.equal(found.length, expected.length);
  found.forEach((value, at) => assert.ok(Math.abs(value - expected[at]) <= slack, `entry ${at} is ${value}, not ${expected[at]}`));
}

function bodyWith(collider, description = RAPIER.RigidBodyDesc.dynamic()) {
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  const body = world.createRigidBody(description);
  world.createCollider(collider, body);
  return { world, body };
}

const inertiaOf = (body) => ["m11", "m12", "m13", "m22", "m23", "m33"].map((entry) => body.effectiveAngularInertia()[entry]);

// This comes first, as the tests after it load the module.
test("every stored form gives a collider, with no WebAssembly loaded", () => {
  assert.throws(() => decompose(new THREE.BoxGeometry()), /init/);
  const names = readdirSync(FIXTURES).filter((name) => /^(decomposition|primitives|pieces|objects)-.*json$/.test(name));
  assert.ok(names.length >= 9);
  // One file holds its settings too.
  const entries = names.flatMap(fixture).filter((entry) => !("effort" in entry));
  for (const stored of entries.map((entry) => entry.decomposition ?? entry)) {
    const { body } = bodyWith(rapierCollider(RAPIER, stored, 2));
    const [[xx, xy, xz], [, yy, yz], [, , zz]] = stored.mass.inertia;
    assertAlike([body.mass()], [2 * stored.mass.volume], 1e-6);
    assertAlike(vector(body.worldCom()).toArray(), stored.mass.center, 1e-6);
    assertAlike(inertiaOf(body), [xx, xy, xz, yy, yz, zz].map((entry) => 2 * entry), 1e-4);
  }
});

test("a baked collider is the one that is made on the spot, feet and primitives included", async () => {
  await init();
  // It has no two corners equally far from the middle of a face, among which rounding would choose.
  const drum = new THREE.CylinderGeometry(1, 1, 1, 11).scale(1.3, 1, 1).applyMatrix4(new THREE.Matrix4().makeShear(0, 0.2, 0, 0, 0, 0)).rotateX(0.4);
  const rows = (key, array) => Array.from({ length: array.length / 3 }, (_, at) => `${key} ${array.slice(3 * at, 3 * at + 3).join(" ")}\n`);
  const path = fileURLToPath(new URL("drum.obj", import.meta.url));
  writeFileSync(path, [...rows("v", drum.attributes.position.array), ...rows("f", drum.index.array.map((at) => at + 1))].join(""));
  assert.equal(decompose(model(path)).feet.length, 2);

  const kinds = ["box", "sphere", "capsule", "cylinder"].map((kind) => ["gear.obj", { shapes: [kind], maxHulls: 4 }, `--shapes=${kind}`, "--max-hulls=4"]);
  const sorted = (vertices) => [0, 1, 2].flatMap((axis) => [...vertices.filter((_, at) => at % 3 === axis).sort()]);
  const sizeOf = ({ vertices, halfExtents = {}, radius = 0, halfHeight = 0 }) => (vertices ? sorted(vertices) : [...Object.values(halfExtents), radius, halfHeight]);
  const turnOf = ({ x, y, z, w }) => new THREE.Matrix4().makeRotationFromQuaternion(new THREE.Quaternion(x, y, z, w)).elements;
  for (const [name, options, ...flags] of [[path, {}], ["mug.obj", {}], ...kinds]) {
    const [baked, live] = [command("decompose", name, ...flags), decompose(model(name), options)].map((parts) => rapierCollider(RAPIER, parts).shape);
    assert.deepEqual(baked.shapes.map(({ type }) => type), live.shapes.map(({ type }) => type));
    assertAlike(baked.shapes.flatMap(sizeOf), live.shapes.flatMap(sizeOf), 1e-5);
    assertAlike(baked.positions.flatMap(Object.values), live.positions.flatMap(Object.values), 1e-5);
    assertAlike(baked.rotations.flatMap(turnOf), live.rotations.flatMap(turnOf), 1e-6);
  }
});

test("bad JSON is refused, with its place", () => {
  const good = fixture("decomposition-v3.json");
  for (const [bad, cause] of [
    [JSON.stringify(good), /parsed JSON/],
    [null, /parsed JSON/],
    [fixture("objects-v1.json"), /is a list/],
    [{ ...good, version: 99 }, /version 99/],
    [{ ...good, mass: { volume: 1 } }, /body\.mass/],
    [{ ...good, hulls: [{ ...good.hulls[0], vertices: [[0, null, 0]] }] }, /hulls\[0\]\.vertices/],
    [{ ...good, hulls: [{ ...good.hulls[0], polygons: [[0, 1, 999]] }] }, /hulls\[0\]\.polygons/],
    [{ ...good, primitives: [{ kind: "cone" }] }, /primitives\[0\]\.kind/],
  ]) {
    assert.throws(() => rapierCollider(RAPIER, bad), cause);
  }
});

test("pieces take over a body's mass, momentum, spin and settings", async () => {
  await init();
  const mug = model("mug.obj");
  for (const pieces of [fracture(mug, { pieces: 6 }), command("fracture", "mug.obj", "--pieces=6")]) {
    const turn = new THREE.Quaternion().setFromEuler(new THREE.Euler(0.3, 1, 2));
    const moving = RAPIER.RigidBodyDesc.dynamic().setTranslation(1, 2, 3).setRotation(turn).setLinvel(0.1, 0, 0).setAngvel({ x: 1, y: 2, z: 3 });
    const skin = rapierCollider(RAPIER, decompose(mug), 2400).setFriction(0.25).setCollisionGroups(0x20003).setActiveEvents(RAPIER.ActiveEvents.COLLISION_EVENTS);
    const { world, body } = bodyWith(skin, moving.setGravityScale(0.5).setCcdEnabled(true));
    const centre = vector(body.worldCom());
    const totals = (bodies) => {
      const sum = (of) => bodies.map(of).reduce((sum, next) => sum.add(next)).toArray();
      const momentum = (own) => vector(own.linvel()).multiplyScalar(own.mass());
      const spin = (own) => {
        const [xx, xy, xz, yy, yz, zz] = inertiaOf(own);
        return vector(own.angvel()).applyMatrix3(new THREE.Matrix3(xx, xy, xz, xy, yy, yz, xz, yz, zz));
      };
      const moment = (own) => vector(own.worldCom()).multiplyScalar(own.mass());
      return [sum(moment), sum(momentum), sum((own) => spin(own).add(vector(own.worldCom()).sub(centre).cross(momentum(own))))];
    };
    const before = totals([body]);
    const bodies = replaceBody(RAPIER, world, body, pieces);
    assert.deepEqual([body.isValid(), world.bodies.len(), world.colliders.len()], [false, pieces.length, pieces.length]);
    totals(bodies).forEach((total, at) => assertAlike(total, before[at], 0.01));
    for (const own of bodies) {
      const settings = [own.gravityScale(), own.isCcdEnabled(), ...["friction", "collisionGroups", "activeEvents"].map((name) => own.collider(0)[name]())];
      assert.deepEqual(settings, [0.5, true, 0.25, 0x20003, RAPIER.ActiveEvents.COLLISION_EVENTS]);
    }
  }
});

test("a fixed body breaks into dynamic ones, and a refusal changes nothing", () => {
  const pieces = fixture("pieces-v4.json");
  const { world, body } = bodyWith(RAPIER.ColliderDesc.ball(1).setMass(6), RAPIER.RigidBodyDesc.fixed());
  assert.throws(() => replaceBody(RAPIER, world, body, []), /pieces/);
  assert.throws(() => replaceBody(RAPIER, world, body, [pieces[0], { ...pieces[1], hulls: [] }]), /pieces\[1\]: it has no hulls/);
  assert.throws(() => replaceBody(RAPIER, bodyWith(RAPIER.ColliderDesc.ball(1)).world, body, pieces), /in this world/);
  assert.deepEqual([body.isValid(), world.bodies.len()], [true, 1]);
  const bodies = replaceBody(RAPIER, world, body, pieces);
  assert.ok(bodies.every((own) => own.isDynamic()));
  assertAlike([bodies[0].mass() + bodies[1].mass()], [6], 1e-6);
  assert.throws(() => replaceBody(RAPIER, world, body, pieces), /in this world/);
});
