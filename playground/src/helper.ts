// The page's side of one worker, which holds one result.

import type { Job } from "../../js/src/jobs.js";
import { loadModule } from "../../js/src/load.js";
import type { Download, Outcome, Reply, Request } from "./worker.js";

export class Helper {
  readonly #worker = new Worker("worker.js", { type: "module" });
  /** The worker answers in the order of the requests. */
  readonly #waiting: { resolve(answer: Outcome | Download): void; reject(error: unknown): void }[] = [];

  constructor(onProgress: (share: number) => void) {
    this.#worker.onerror = () => this.#waiting.shift()?.reject(new Error("the worker could not be loaded"));
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("share" in data) onProgress(data.share);
      else if ("answer" in data) this.#waiting.shift()?.resolve(data.answer);
      else this.#waiting.shift()?.reject(data.error);
    };
  }

  async work(file: File, job: Job): Promise<Outcome> {
    return (await this.#ask({ module: await loadModule("hullsmith.wasm"), file, job })) as Outcome;
  }

  async files(output: string): Promise<Download> {
    return (await this.#ask({ output })) as Download;
  }

  /** Requests that are still waiting never get an answer. */
  stop(): void {
    this.#worker.terminate();
  }

  #ask(request: Request): Promise<Outcome | Download> {
    this.#worker.postMessage(request);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }
}
