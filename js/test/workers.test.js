// The pool of workers.

import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import { test } from "node:test";

import { decomposeAsync, fractureAsync } from "hullsmith";
import { BoxGeometry } from "three";

import { model } from "./models.js";

const [box, mug] = [new BoxGeometry(), model("mug.obj")];
const MOST = Math.max(availableParallelism(), 2);
let started = 0;
process.on("worker", () => started++);

test("one worker serves jobs in a row, also after bad input", async () => {
  await decomposeAsync(box);
  await assert.rejects(fractureAsync(box, { pieces: 0 }), /pieces/);
  assert.equal((await fractureAsync(box, { pieces: 3 })).length, 3);
  assert.equal(started, 1);
});

test("many jobs at once share a worker for each core, and each gets its own result", async () => {
  const counts = Array.from({ length: MOST + 6 }, (_, at) => at + 2);
  const all = await Promise.all(counts.map((pieces) => fractureAsync(box, { pieces })));
  assert.deepEqual(all.map(({ length }) => length), counts);
  assert.equal(started, MOST);
});

test("jobs that are cancelled, waiting or running, make way for the next", async () => {
  const controller = new AbortController();
  const watch = { signal: controller.signal, onProgress: () => controller.abort() };
  const slow = Array.from({ length: MOST + 2 }, () => decomposeAsync(mug, { tolerance: "0.2%", ...watch }));
  const [next, ...ends] = await Promise.allSettled([fractureAsync(box, { pieces: 4 }), ...slow, fractureAsync(box, { pieces: 5 })]);
  assert.deepEqual([next.value.length, ends.pop().value.length], [4, 5]);
  assert.deepEqual(ends.map(({ reason }) => reason.name), slow.map(() => "AbortError"));
});

test("a signal that fires after its job is done leaves the worker's next job alone", async () => {
  const controller = new AbortController();
  await decomposeAsync(box, { signal: controller.signal });
  assert.ok((await decomposeAsync(mug, { onProgress: () => controller.abort() })).hulls.length > 1);
});

test("an error in the listener of progress rejects the job", async () => {
  await assert.rejects(decomposeAsync(mug, { onProgress: () => assert.fail("no bar") }), /no bar/);
  assert.equal((await decomposeAsync(box)).hulls.length, 1);
});
