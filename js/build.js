// Builds the C interface as WebAssembly. It needs Rust's target wasm32-unknown-unknown.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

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

if (process.argv[1] === fileURLToPath(import.meta.url)) buildWasm(join(ROOT, "js/dist/hullsmith.wasm"));
