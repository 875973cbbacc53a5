// Reads a file, fits or breaks its mesh, and keeps the result for downloads.

import { Instance } from "../../js/src/instance.js";
import { decompositionOf, type Job, piecesOf, resultHandle } from "../../js/src/jobs.js";
import type { Body } from "../../js/src/types.js";

export type Request = { module: WebAssembly.Module; file: File; job: Job } | { output: string };
export interface Outcome {
  /** The viewer's scene, as JSON. */
  scene: string;
  bodies: Body[];
}
/** The content of each file, by its path. */
export type Files = Record<string, Uint8Array<ArrayBuffer>>;
export interface Download {
  files: Files;
  /** What the format leaves out, on a line each. */
  warnings: string;
}
export type Reply = { share: number } | { answer: Outcome | Download } | { error: unknown };

const reply = (message: Reply): void => postMessage(message);
const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
let write: ((output: string | 0) => Uint8Array<ArrayBuffer>[]) | undefined;

async function work(module: WebAssembly.Module, file: File, job: Job): Promise<Outcome> {
  const [wasm, bytes] = [new Instance(module, (share) => reply({ share })), new Uint8Array(await file.arrayBuffer())];
  const mesh = wasm.make("mesh_read", file.name, bytes, bytes.length);
  const result = resultHandle(wasm, mesh, job);
  write = (output) => wasm.outputs("result_write", result, mesh, file.name, output);
  const bodies = job.name === "decompose" ? [decompositionOf(wasm, result)] : piecesOf(wasm, result, []);
  return { scene: text(write(0)[0]), bodies };
}

function files(output: string): Download {
  const [warnings, ...outputs] = write?.(output) ?? [new Uint8Array()];
  const pairs = outputs.flatMap((path, at) => (at % 2 ? [] : [[text(path), outputs[at + 1]]]));
  return { files: Object.fromEntries(pairs), warnings: text(warnings) };
}

onmessage = async ({ data }: MessageEvent<Request>): Promise<void> => {
  try {
    reply({ answer: "output" in data ? files(data.output) : await work(data.module, data.file, data.job) });
  } catch (error) {
    reply({ error });
  }
};
