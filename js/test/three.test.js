// Geometries of three.js, going in and coming out.

import assert from "node:assert/strict";
import { test } from "node:test";

import { decompose, fracture, init, slice, threeGeometry, threeMaterials } from "hullsmith";
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

await init();
const slotsOf = (pieces) => [...new Set(pieces.flatMap(({ materials }) => [...materials]))].sort();
const cubes = () => mergeGeometries([1, 2, 3].map((side) => new THREE.BoxGeometry(side, side, side).translate(10 * side, 0, 0)), true);

test("only the draw range counts, whatever the rest of the buffers holds", () => {
  for (const geometry of [cubes(), cubes().toNonIndexed()]) {
    geometry.attributes.position.setX(0, NaN);
    for (const [count, volume, slots] of [[36, 8, [1, 3]], [38, 8, [1, 3]], [Infinity, 35, [1, 2, 3]]]) {
      geometry.setDrawRange(36, count);
      assert.ok(Math.abs(decompose(geometry).mass.volume - volume) < 0.01 * volume);
      assert.deepEqual(slotsOf(slice(geometry, [[0, 1, 0, 0]])), slots);
    }
    geometry.setDrawRange(36, 0);
    assert.throws(() => decompose(geometry), /drawRange/);
  }
});

test("a piece that is cut again keeps one slot for its cuts, also as a geometry", () => {
  for (const asMesh of [(piece) => piece, (piece) => threeGeometry(THREE, piece)]) {
    let pieces = [new THREE.BoxGeometry()];
    for (let round = 0; round < 3; round++) pieces = pieces.flatMap((piece) => fracture(round ? asMesh(piece) : piece, { pieces: 3 }));
    assert.deepEqual(slotsOf(pieces), [0, 1, 2, 3, 4, 5, 6]);
  }
});

test("a piece with no cut face yet keeps the slot of the whole", () => {
  const [first] = slice(cubes(), [[1, 0, 0, 30]]).filter(({ mass }) => mass.center[0] < 11);
  assert.deepEqual(slotsOf([first]), [0]);
  assert.deepEqual(slotsOf(slice(first, [[0, 1, 0, 0]])), [0, 3]);
});

test("the cuts take the slot that is asked for", () => {
  const ball = new THREE.SphereGeometry();
  assert.deepEqual(slotsOf(fracture(ball, { pieces: 2, capMaterial: 0 })), [0]);
  assert.deepEqual(slotsOf(fracture(ball, { pieces: 2, capMaterial: 5 })), [0, 5]);
  assert.throws(() => fracture(ball, { capMaterial: "stone" }), /capMaterial/);
});

test("every face of a piece gets its material", () => {
  const sides = ["right", "left", "top", "bottom", "front", "back"];
  const [upper] = slice(new THREE.BoxGeometry(), [[0, 1, 0, 0]]).filter(({ mass }) => mass.center[1] > 0);
  const drawn = (outside) => threeGeometry(THREE, upper).groups.map(({ materialIndex }) => threeMaterials(upper, outside, "cut")[materialIndex]);
  assert.deepEqual(drawn(sides), ["right", "left", "top", "front", "back", "cut"]);
  assert.deepEqual(drawn("paint"), [...Array(5).fill("paint"), "cut"]);
  assert.throws(() => drawn(["paint"]), /outside: .* slot/);
});
