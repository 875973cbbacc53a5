// The project's models as arrays, and the command to compare with.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const pathOf = (name) => resolve(process.env.HULLSMITH_DATA, name);

/** Reads an OBJ of triangles. */
export function model(name) {
  const lines = readFileSync(pathOf(name), "utf8").split("\n").map((line) => line.trim().split(" "));
  const rows = (key) => lines.filter(([first]) => first === key).flatMap((line) => line.slice(1));
  return { positions: Float64Array.from(rows("v"), Number), indices: Uint32Array.from(rows("f"), (corner) => parseInt(corner) - 1) };
}

/** What the command writes as JSON. */
export function command(job, name, ...flags) {
  const folder = mkdtempSync(join(tmpdir(), "hullsmith-"));
  try {
    execFileSync(process.env.HULLSMITH, [job, pathOf(name), "-o", join(folder, "out.json"), ...flags]);
    return JSON.parse(readFileSync(join(folder, "out.json"), "utf8"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
