// The playground: its controls, and what each does.

import "../../src/preview/viewer/viewer.css";

import { settingsOf } from "../../js/src/inputs.js";
import type { Body } from "../../js/src/types.js";
import type { PackedScene } from "../../src/preview/viewer/scene.js";
import { Viewer } from "../../src/preview/viewer/viewer.js";
import type { Balls } from "./balls.js";
import { download, offerFormats } from "./download.js";
import { Helper } from "./helper.js";

/** A file, and the seed that shatters it, if any. */
interface Subject {
  file: File;
  seed?: number;
}

const viewer = new Viewer(document.body);
const find = <T = HTMLInputElement>(selector: string): T => document.querySelector(selector) as T;
find("#summary").after(find<HTMLTemplateElement>("template").content);

let shown: (Subject & { helper: Helper; scene: PackedScene; bodies: Body[]; balls?: Balls }) | undefined;
let pending: (Subject & { helper: Helper }) | undefined;

function showProgress(share: number): void {
  find<HTMLProgressElement>("#progress").value = share;
  document.body.ariaBusy = String(share > 0);
}

/** If `act` fails, the page keeps showing the last result. */
async function reporting(act: () => Promise<void>): Promise<void> {
  find("#message").textContent = "";
  await act().catch((error: Error) => (find("#message").textContent = error.message));
}

/** The slider is logarithmic. */
function tolerance(): string {
  return (find("#share").value = `${Number((10 ** find("#tolerance").valueAsNumber).toPrecision(2))}%`);
}

/** Starting a job cancels the one that is still running. */
async function fit({ file, seed }: Subject): Promise<void> {
  pending?.helper.stop();
  const helper = new Helper((share) => pending?.helper === helper && showProgress(Math.max(share, 0.02)));
  pending = { file, seed, helper };
  showProgress(0.02);
  const name = seed === undefined ? "decompose" : "fracture";
  const outcome = await helper.work(file, { name, ...settingsOf({ tolerance: tolerance(), seed }) }).catch((error: Error) => error);
  pending = undefined;
  showProgress(0);
  if (outcome instanceof Error) {
    helper.stop();
    throw outcome;
  }

  shown?.helper.stop();
  shown?.balls?.remove();
  if (file !== shown?.file) viewer.resetView();
  shown = { file, seed, helper, scene: JSON.parse(outcome.scene), bodies: outcome.bodies };
  viewer.show(shown.scene);
  offerFormats(find("#format"), shown.scene.whole);
  find("#mend").hidden = shown.scene.whole;
  ["#drop", "#shatter", "#download"].forEach((button) => (find(button).disabled = false));
}

function refit(change: Partial<Subject>): void {
  const { file, seed } = { ...(pending ?? shown), ...change };
  if (file) void reporting(() => fit({ file, seed }));
}

function open(files?: FileList | null): void {
  if (files?.[0]) refit({ file: files[0], seed: undefined });
}

async function dropBalls(): Promise<void> {
  // rapier is large, so it comes only when it is wanted.
  const { Balls } = await import("./balls.js");
  if (!shown) return;
  find("#explode").value = "0";
  shown.balls ??= new Balls(shown.bodies, shown.scene, (balls) => {
    viewer.guests = balls;
    viewer.redraw();
  });
  shown.balls.drop();
}

async function save(): Promise<void> {
  if (!shown) return;
  const stem = shown.file.name.replace(/\.[^.]*$/, "").replaceAll("\\", "_");
  const name = `${stem}_${shown.scene.whole ? "hulls" : "pieces"}.${find("#format").value}`;
  const { files, warnings } = await shown.helper.files(name);
  download(name, files);
  find("#message").textContent = warnings;
}

find("#open").onclick = () => find("#file").click();
find("#file").onchange = () => {
  open(find("#file").files);
  // The same file may be chosen again, once it is mended.
  find("#file").value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  open(event.dataTransfer?.files);
};
find("#tolerance").oninput = () => refit({});
find("#shatter").onclick = () => refit({ seed: ((pending ?? shown)?.seed ?? -1) + 1 });
find("#mend").onclick = () => refit({ seed: undefined });
find("#drop").onclick = () => reporting(dropBalls);
find("#download").onclick = () => reporting(save);

void reporting(async () => {
  const file = new File([await (await fetch("mug.obj")).blob()], "mug.obj");
  if (!pending && !shown) await fit({ file });
});
