// What runs in a worker: one job after another.

import type { PlainMesh } from "./inputs.js";
import { Instance } from "./instance.js";
import { type Job, run } from "./jobs.js";

export interface Request {
  module: WebAssembly.Module;
  mesh: PlainMesh;
  job: Job;
}

export type Reply<T> = { share: number } | { result: T } | { error: unknown };

/** Finer steps of progress would only flood the page. */
const LEAST_STEP = 0.01;

const port = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort ?? globalThis;
const reply = (message: Reply<unknown>): void => port.postMessage(message);

(port as EventTarget).addEventListener("message", (event) => {
  const { module, mesh, job } = (event as MessageEvent<Request>).data;
  let told = 0;
  const progress = (share: number): void => {
    if (share >= told + LEAST_STEP && share < 1) reply({ share: (told = share) });
  };
  try {
    const result = run(new Instance(module, progress), mesh, job);
    reply({ share: 1 });
    reply({ result });
  } catch (error) {
    reply({ error });
  }
});
