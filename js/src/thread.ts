// A worker, in a browser or in Node.js. It is started from a text, as not every bundler copies a worker's file.

import { WORKER } from "./embedded-worker.js";
import type { Reply, Request } from "./worker.js";

export interface Thread {
  post(request: Request): void;
  /** Lets Node.js exit, until the next request. */
  rest(): void;
  end(): void;
}

/** A worker that has `failed` takes no more requests. */
export type Listener = (reply: Reply<unknown> | { failed: unknown }) => void;

function inNode(hear: Listener): Thread {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  // The parent's own flags, such as --input-type, may not suit this script.
  const worker = new Worker(WORKER, { eval: true, execArgv: [] }).on("message", hear).on("error", (failed) => hear({ failed }));
  const post = (request: Request): void => {
    worker.ref();
    worker.postMessage(request);
  };
  return { post, rest: () => worker.unref(), end: () => void worker.terminate() };
}

let script: string | undefined;

function inBrowser(hear: Listener): Thread {
  let worker = new Worker((script ??= URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }))));
  let unanswered: Request | undefined;
  const fail = ({ message }: ErrorEvent): void => hear({ failed: new Error(message || "the worker could not be loaded") });
  worker.onmessage = ({ data }) => {
    worker.onerror = fail;
    unanswered = undefined;
    hear(data);
  };
  // A page's content security policy may allow only workers that are files.
  worker.onerror = (event) => {
    const { onmessage } = worker;
    worker.terminate();
    try {
      // Bundlers find the file by just these words.
      worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      Object.assign(worker, { onmessage, onerror: fail }).postMessage(unanswered);
    } catch {
      fail(event);
    }
  };
  return { post: (request) => worker.postMessage((unanswered = request)), rest: () => {}, end: () => worker.terminate() };
}

export function startThread(hear: Listener): Thread {
  return typeof Worker === "undefined" ? inNode(hear) : inBrowser(hear);
}

export function coreCount(): number {
  return globalThis.navigator?.hardwareConcurrency ?? globalThis.process?.getBuiltinModule("node:os").availableParallelism() ?? 1;
}
