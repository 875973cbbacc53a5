// The page's side of one worker, which holds one result.

import type { Job } from "../../js/src/jobs.js";
import type { Sources } from "./sources.js";
import type { Download, Outcome, Reply, Request, Target } from "./worker.js";

/** What a worker is made from. It is fetched once, so that no later job needs the network. */
export interface Program {
  module: WebAssembly.Module;
  script: string;
}

export async function fetched(name: string): Promise<Blob> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name}: ${response.status} ${response.statusText}`);
  return response.blob();
}

export async function loadProgram(): Promise<Program> {
  const [module, script] = await Promise.all([fetched("hullsmith.wasm"), fetched("worker.js")]);
  return { module: await WebAssembly.compile(await module.arrayBuffer()), script: URL.createObjectURL(script) };
}

export class Helper {
  readonly #worker: Worker;
  /** The worker answers in the order of the requests. */
  readonly #waiting: { resolve(answer: Outcome | Download): void; reject(error: unknown): void }[] = [];
  #isRetired = false;

  constructor(readonly program: Program, onProgress: (share: number) => void) {
    this.#worker = new Worker(program.script);
    this.#worker.onerror = () => this.#waiting.shift()?.reject(new Error("the worker could not be loaded"));
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("share" in data) onProgress(data.share);
      else if ("answer" in data) this.#waiting.shift()?.resolve(data.answer);
      else this.#waiting.shift()?.reject(data.error);
      if (this.#isRetired) this.retire();
    };
  }

  async work(sources: Sources, path: string, job: Job): Promise<Outcome> {
    return (await this.#ask({ module: this.program.module, sources, path, job })) as Outcome;
  }

  async files(target: Target): Promise<Download> {
    return (await this.#ask(target)) as Download;
  }

  /** Requests that are still waiting never get an answer. */
  stop(): void {
    this.#worker.terminate();
  }

  /** Stops once every request has its answer. */
  retire(): void {
    this.#isRetired = true;
    if (this.#waiting.length === 0) this.stop();
  }

  #ask(request: Request): Promise<Outcome | Download> {
    this.#worker.postMessage(request);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }
}
