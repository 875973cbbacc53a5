// Builds the playground into `dist`, a folder of static files. With --serve, it then serves that.

import { copyFileSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { build, context } from "esbuild";

import { buildWasm } from "../js/build.js";

/** @type {(path: string) => string} */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

rmSync(here("dist"), { recursive: true, force: true });
buildWasm(here("dist/hullsmith.wasm"), "files");
copyFileSync(here("index.html"), here("dist/index.html"));
copyFileSync(here("../data/mug.obj"), here("dist/mug.obj"));
// The worker shares no file with the page, as it is started from a copy in memory.
await build({ entryPoints: [here("src/worker.ts")], outdir: here("dist"), bundle: true, minify: true });
const bundler = await context({
  entryPoints: [here("src/main.ts")],
  outdir: here("dist"),
  bundle: true,
  splitting: true,
  format: "esm",
  minify: true,
});
await bundler.rebuild();
if (process.argv.includes("--serve")) {
  const { port } = await bundler.serve({ servedir: here("dist"), host: "127.0.0.1" });
  console.log(`The playground is at http://127.0.0.1:${port}/`);
} else {
  await bundler.dispose();
}
