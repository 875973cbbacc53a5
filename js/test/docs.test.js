// The examples in JavaScript in the manual and in the package's README.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import RAPIER from "@dimforge/rapier3d-compat";
import * as hullsmith from "hullsmith";
import * as THREE from "three";

await RAPIER.init();
const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic());
const [outside, inside] = [new THREE.MeshBasicMaterial(), new THREE.MeshBasicMaterial()];
const geometry = new THREE.TorusGeometry();
Object.assign(globalThis, hullsmith, { RAPIER, THREE, world, body, outside, inside, geometry, scene: new THREE.Scene(), bar: {} });

let count = 0;
for (const page of ["docs/javascript.md", "js/README.md"]) {
  for (const [, code] of readFileSync(join(process.env.HULLSMITH_DATA, "..", page), "utf8").matchAll(/```js\n(.*?)```/gs)) {
    const file = new URL(`example-${count++}.js`, import.meta.url);
    writeFileSync(file, code);
    test(`an example in ${page} runs`, () => import(file));
  }
}
