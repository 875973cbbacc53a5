// The package after each common bundler, in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import * as esbuild from "esbuild";
import { chromium } from "playwright-core";

const APP = fileURLToPath(new URL("app", import.meta.url));
const OUTCOME = "outcome: 1 3 2 1";
const HOST = { host: "127.0.0.1", port: 0 };

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-component-update"] });
after(() => browser.close());

/** Runs the app, which starts three jobs and at most two at a time. */
async function assertRuns(port, mostWorkers = 2) {
  const [page, workers] = [await browser.newPage(), []];
  page.on("worker", (worker) => workers.push(worker));
  const printed = page.waitForEvent("console", { predicate: (message) => message.text().startsWith("outcome"), timeout: 90_000 });
  await page.goto(`http://127.0.0.1:${port}/`);
  assert.equal((await printed).text(), OUTCOME);
  assert.ok(workers.length > 0 && workers.length <= mostWorkers, `${workers.length} workers`);
  await page.close();
}

for (const [name, options] of Object.entries({ module: { format: "esm" }, chunks: { format: "esm", splitting: true }, script: { format: "iife" } })) {
  test(`esbuild's ${name}`, async (context) => {
    const outdir = join(APP, `../built/esbuild-${name}`);
    const bundler = await esbuild.context({ entryPoints: [join(APP, "main.js")], bundle: true, minify: true, outdir, ...options });
    context.after(() => bundler.dispose());
    assert.deepEqual((await bundler.rebuild()).warnings, []);
    copyFileSync(join(APP, "index.html"), join(outdir, "index.html"));
    await assertRuns((await bundler.serve({ ...HOST, servedir: outdir })).port);
  });
}

test("esbuild's bundle for Node.js", () => {
  const outfile = join(APP, "../built/main.cjs");
  esbuild.buildSync({ entryPoints: [join(APP, "main.js")], bundle: true, platform: "node", outfile });
  assert.equal(execFileSync(process.execPath, [outfile], { encoding: "utf8", timeout: 20_000 }).trim(), OUTCOME);
});

test("a bundle that only loads baked colliders holds no WebAssembly", () => {
  const stdin = { contents: 'export { rapierCollider, replaceBody } from "hullsmith";', resolveDir: APP };
  const [{ contents }] = esbuild.buildSync({ stdin, bundle: true, minify: true, format: "esm", write: false }).outputFiles;
  assert.ok(contents.length < 12_000, `${contents.length} bytes`);
});

for (const name of ["vite6", "vite"]) {
  const vite = await import(name);
  const config = { root: APP, configFile: false, logLevel: "error", cacheDir: join(APP, `../node_modules/.${name}`) };

  test(`the dev server of Vite ${vite.version}`, async (context) => {
    const server = await (await vite.createServer({ ...config, server: HOST })).listen();
    context.after(() => server.close());
    await assertRuns(server.httpServer.address().port);
  });

  test(`the build of Vite ${vite.version}, also where workers must be files`, async (context) => {
    const built = { ...config, build: { outDir: `../built/${name}`, emptyOutDir: true } };
    await vite.build(built);
    for (const [headers, mostWorkers] of [[{}, 2], [{ "Content-Security-Policy": "worker-src 'self'" }, 4]]) {
      const server = await vite.preview({ ...built, preview: { ...HOST, headers } });
      context.after(() => server.close());
      await assertRuns(server.httpServer.address().port, mostWorkers);
    }
  });
}
