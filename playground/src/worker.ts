// Reads a model, fits or breaks its mesh, and keeps the result for downloads.

import { Instance } from "../../js/src/instance.js";
import { decompositionOf, type Job, piecesOf, resultHandle } from "../../js/src/jobs.js";
import type { Body, Decomposition, Piece } from "../../js/src/types.js";
import type { Sources } from "./sources.js";

interface Work {
  module: WebAssembly.Module;
  sources: Sources;
  /** That of the model among them. */
  path: string;
  job: Job;
}
/** A file to write, with the command's flags of these names. */
export interface Target {
  output: string;
  units: string;
  up: string;
}
export type Request = Work | Target;
export interface Outcome {
  /** The viewer's scene, as JSON. */
  scene: string;
  bodies: Body[];
  warnings: string[];
}
/** The content of each file, by its path. */
export type Files = Record<string, Uint8Array<ArrayBuffer>>;
export interface Download {
  files: Files;
  /** What the format leaves out, and what else is doubtful. */
  warnings: string[];
  hullNames: string[];
}
export type Reply = { share: number } | { answer: Outcome | Download } | { error: unknown };

const reply = (message: Reply): void => postMessage(message);
const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
const lines = (bytes: Uint8Array): string[] => text(bytes).split("\n").filter(Boolean);
let write: ((target: Target) => Uint8Array<ArrayBuffer>[]) | undefined;

function ofHulls(parts: Decomposition, enclosesLittle: boolean): Omit<Outcome, "scene"> {
  const hint = enclosesLittle ? ["the mesh encloses little, so the surface method may suit it"] : [];
  return { bodies: [parts], warnings: [...parts.warnings, ...hint] };
}

function ofPieces(pieces: Piece[]): Omit<Outcome, "scene"> {
  return { bodies: pieces, warnings: pieces.some(({ overlaps }) => overlaps) ? ["the hulls of some pieces overlap"] : [] };
}

async function work({ module, sources, path, job }: Work): Promise<Outcome> {
  const wasm = new Instance(module, (share) => reply({ share }));
  const model = wasm.make("model_new", path);
  for (const [name, content] of sources) {
    wasm.check("model_add_file", model, name, new Uint8Array(await content.arrayBuffer()), content.size);
  }
  const mesh = wasm.make("model_mesh", model);
  const result = resultHandle(wasm, mesh, job);
  write = ({ output, units, up }) => {
    wasm.check("model_set_frame", model, units, up);
    return wasm.outputs("result_write", result, mesh, model, output);
  };
  const outcome =
    job.name === "decompose"
      ? ofHulls(decompositionOf(wasm, result), wasm.call("result_encloses_little", result, mesh) !== 0)
      : ofPieces(piecesOf(wasm, result, {}));
  return { ...outcome, scene: text(wasm.outputs("result_scene", result, mesh, model)[0]) };
}

function files(target: Target): Download {
  if (!write) throw new Error("there is no result to save");
  const [warnings, hullNames, ...outputs] = write(target);
  const pairs = outputs.flatMap((path, at) => (at % 2 ? [] : [[text(path), outputs[at + 1]]]));
  return { files: Object.fromEntries(pairs), warnings: lines(warnings), hullNames: lines(hullNames) };
}

onmessage = async ({ data }: MessageEvent<Request>): Promise<void> => {
  try {
    reply({ answer: "output" in data ? files(data) : await work(data) });
  } catch (error) {
    reply({ error });
  }
};
