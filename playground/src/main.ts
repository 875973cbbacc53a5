// The playground: what each control does. What is downloaded is always what the picture and the controls show.

import "../../src/preview/viewer/viewer.css";

import { settingsOf } from "../../js/src/inputs.js";
import type { PackedScene } from "../../src/preview/viewer/scene.js";
import { Viewer } from "../../src/preview/viewer/viewer.js";
import type { Balls } from "./balls.js";
import * as controls from "./controls.js";
import { download, offerFormats } from "./download.js";
import { fetched, Helper, loadProgram } from "./helper.js";
import { chosen, dropped, modelsIn, type Sources } from "./sources.js";
import type { Outcome } from "./worker.js";

/** A model, how it is fitted, and the seed that shatters it, if any. */
interface Subject extends controls.Fit {
  sources: Sources;
  path: string;
  seed?: number;
}

interface Shown extends Omit<Outcome, "scene"> {
  subject: Subject;
  helper: Helper;
  scene: PackedScene;
  balls?: Balls;
}

const { find } = controls;
const viewer = new Viewer(document.body);
controls.addControls();
// All of it comes now, so that the network may go afterwards.
const loading = Promise.all([loadProgram(), import("./balls.js")]);

let shown: Shown | undefined;
/** The fit that is running. */
let pending: { subject: Subject; helper?: Helper } | undefined;
/** The files that are being read. */
let reading: Promise<Sources> | undefined;

function showState(): void {
  const isBusy = Boolean(pending ?? reading);
  controls.showProgress(isBusy ? 0 : undefined);
  find("#download").disabled = isBusy || !shown;
  find("#drop").disabled = find("#shatter").disabled = !shown;
}

/** If `act` fails, the page keeps showing the last result. */
async function reporting(act: () => Promise<void>): Promise<void> {
  controls.showError("");
  await act().catch((error: Error) => controls.showError(error.message));
}

function removeBalls(): void {
  shown?.balls?.remove();
  delete shown?.balls;
}

/** Follows the choices that need no new fit: the units, the upward axis and the format. */
async function describe(): Promise<void> {
  const own = shown;
  if (!own) return;
  const target = (): string => JSON.stringify(controls.chosenTarget(own.subject.path, own.scene.whole));
  const asked = target();
  viewer.amend({ units: find("#units").value || own.scene.units, up: controls.chosenUp() });
  controls.showSize(own.scene.diagonal, own.bodies.reduce((sum, { mass }) => sum + mass.volume, 0));
  const refused = (error: Error): { warnings: string[]; hullNames: string[] } => ({ warnings: [error.message], hullNames: [] });
  const { warnings, hullNames } = await own.helper.files(JSON.parse(asked)).catch(refused);
  if (own !== shown || asked !== target()) return;
  viewer.amend({ hullNames });
  controls.showWarnings([...own.warnings, ...warnings]);
}

function show(next: Shown): void {
  const { subject, scene } = next;
  removeBalls();
  shown?.helper.retire();
  if (subject.sources !== shown?.subject.sources || subject.path !== shown.subject.path) {
    viewer.resetView();
    // A format that has units of its own has y up too, whatever suited the last model.
    if (scene.units) [find("#units").value, find("#up").value] = ["", "y"];
  }
  shown = next;
  viewer.show(scene);
  offerFormats(find("#format"), scene.whole);
  controls.showWarnings(next.warnings);
  find("#mend").hidden = scene.whole;
  void describe();
}

/** Starting a fit cancels the one that is still running, whose promise then never settles. */
async function fit(subject: Subject): Promise<void> {
  pending?.helper?.stop();
  const own: typeof pending = (pending = { subject });
  controls.showFit(subject);
  showState();
  try {
    const [program] = await loading;
    if (own !== pending) return;
    const { sources, path, method, seed } = subject;
    const helper = (own.helper = new Helper(program, (share) => own === pending && controls.showProgress(share)));
    const settings = settingsOf({ tolerance: controls.percentage(subject), method, seed });
    const outcome = await helper.work(sources, path, { name: seed === undefined ? "decompose" : "fracture", ...settings });
    show({ ...outcome, subject, helper, scene: JSON.parse(outcome.scene) });
  } catch (error) {
    own.helper?.stop();
    throw error;
  } finally {
    if (own === pending) {
      pending = undefined;
      // After a failure, this puts the controls back to what is still shown.
      if (shown) controls.showFit(shown.subject);
      if (shown) controls.offerModels(modelsIn(shown.subject.sources), shown.subject.path);
      showState();
    }
  }
}

function refit(change: Partial<Subject>): void {
  const subject = (pending ?? shown)?.subject;
  if (subject) void reporting(() => fit({ ...subject, ...change }));
  else controls.showFit(controls.chosenFit());
}

/** Shows the first model among the files that can be read, and tells of those that cannot. */
async function open(files: Promise<Sources>): Promise<void> {
  reading = files;
  showState();
  const isLatest = await files.then(() => files === reading, () => files === reading);
  if (!isLatest) return;
  reading = undefined;
  showState();
  const [sources, choices, failures] = [await files, controls.chosenFit(), [] as string[]];
  for (const path of modelsIn(sources)) {
    const failure = await fit({ ...choices, sources, path }).catch((error: Error) => error);
    if (!failure) break;
    failures.push(failure.message);
  }
  if (failures.length > 0) throw new Error([...new Set(failures)].slice(0, 3).join("\n"));
}

async function dropBalls(): Promise<void> {
  const [, { Balls }] = await loading;
  if (!shown) return;
  find("#explode").value = "0";
  shown.balls ??= new Balls(shown.bodies, { ...shown.scene, up: controls.chosenUp() }, (balls) => {
    viewer.guests = balls;
    viewer.redraw();
  });
  shown.balls.drop();
}

async function save(): Promise<void> {
  if (!shown) return;
  const target = controls.chosenTarget(shown.subject.path, shown.scene.whole);
  download(target.output, (await shown.helper.files(target)).files);
}

find("#open").onclick = () => find("#file").click();
find("#file").onchange = () => {
  const files = [...(find("#file").files ?? [])];
  if (files.length > 0) void reporting(() => open(chosen(files)));
  // The same file may be chosen again, once it is mended.
  find("#file").value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  const { dataTransfer } = event;
  if (dataTransfer?.files.length) void reporting(() => open(dropped(dataTransfer)));
};
find("#model").onchange = () => shown && refit({ sources: shown.subject.sources, path: find("#model").value, seed: undefined });
find("#tolerance").oninput = find("#method").onchange = () => refit(controls.chosenFit());
find("#up").onchange = () => {
  removeBalls();
  void describe();
};
find("#units").onchange = find("#format").onchange = describe;
find("#shatter").onclick = () => refit({ seed: ((pending ?? shown)?.subject.seed ?? -1) + 1 });
find("#mend").onclick = () => refit({ seed: undefined });
find("#drop").onclick = () => reporting(dropBalls);
find("#download").onclick = () => reporting(save);

void reporting(() => open(fetched("mug.obj").then((mug) => new Map([["mug.obj", mug]]))));
