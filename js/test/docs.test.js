// The examples in JavaScript in the manual and in the package's README.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import RAPIER from "@dimforge/rapier3d-compat";
import * as hullsmith from "hullsmith";
import * as THREE from "three";

import { command } from "./models.js";

await RAPIER.init();
const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
const [outside, inside] = [new THREE.MeshBasicMaterial(), new THREE.MeshBasicMaterial()];
const geometry = new THREE.BoxGeometry(1, 2, 3);
const scene = new THREE.Scene();
const served = { "mug.json": ["decompose", "mug.obj"], "yard.json": ["scene", "../examples/scenes/yard.glb"], "figure.json": ["skeleton", "../examples/scenes/figure.glb"] };
const fetch = async (name) => (name in served ? Response.json(command(...served[name])) : assert.fail(`${name} is not served`));
Object.assign(globalThis, hullsmith, { RAPIER, THREE, world, outside, inside, geometry, scene, fetch, bar: {} });

let count = 0;
for (const page of ["docs/javascript.md", "js/README.md"]) {
  for (const [, code] of readFileSync(join(process.env.HULLSMITH_DATA, "..", page), "utf8").matchAll(/```js\n(.*?)```/gs)) {
    const file = new URL(`example-${count++}.js`, import.meta.url);
    writeFileSync(file, code);
    test(`an example in ${page} runs`, () => {
      globalThis.body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic());
      return import(file);
    });
  }
}

test("the examples leave no face without a material", () => {
  assert.ok(scene.children.length > 0);
  for (const { geometry, material } of scene.children) {
    assert.ok(geometry.groups.every(({ materialIndex }) => material[materialIndex] === (materialIndex === 6 ? inside : outside)));
  }
});
