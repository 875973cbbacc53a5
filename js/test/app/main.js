// A program that calls the package in each way, and prints what came of it.

import { decompose, decomposeAsync, fractureAsync, init, sliceAsync } from "hullsmith";

const mesh = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1], indices: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3] };

async function counts() {
  const [{ hulls }, pieces] = await Promise.all([decomposeAsync(mesh), fractureAsync(mesh, { pieces: 3 })]);
  const halves = await sliceAsync(mesh, [[1, 0, 0, 0.5]]);
  await init();
  return [hulls, pieces, halves, decompose(mesh).hulls].map(({ length }) => length).join(" ");
}

counts().catch(String).then((outcome) => console.log(`outcome: ${outcome}`));
