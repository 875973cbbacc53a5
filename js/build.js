// Builds the C interface as WebAssembly, which needs Rust's target wasm32-unknown-unknown. Run as a program, it adds
// that to the package, with the copies of the module and of the worker that any bundler can follow.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const TARGET = "wasm32-unknown-unknown";

/** @type {(output: string, features?: string) => void} */
export function buildWasm(output, features = "") {
  const built = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
  const flags = ["--locked", "--lib", "--crate-type=cdylib", "--profile=wasm", `--target=${TARGET}`];
  execFileSync("cargo", ["rustc", ...flags, `--features=${features}`, `--target-dir=${built}`], {
    cwd: join(ROOT, "c"),
    stdio: "inherit",
  });
  mkdirSync(dirname(output), { recursive: true });
  copyFileSync(join(built, TARGET, "wasm/hullsmith.wasm"), output);
}

/** @type {(dist: string) => void} */
function embed(dist) {
  const module = readFileSync(join(dist, "hullsmith.wasm"), "base64");
  const [worker] = buildSync({ entryPoints: [join(ROOT, "js/src/worker.ts")], bundle: true, minify: true, target: "es2022", write: false }).outputFiles;
  writeFileSync(join(dist, "embedded-module.js"), `export const MODULE = "${module}";\n`);
  writeFileSync(join(dist, "embedded-worker.js"), `export const WORKER = ${JSON.stringify(worker.text)};\n`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  buildWasm(join(ROOT, "js/dist/hullsmith.wasm"));
  embed(join(ROOT, "js/dist"));
}
