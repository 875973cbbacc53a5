// The playground's own controls and messages, which join the viewer's panel.

import type { Target } from "./worker.js";

/** The choices that a fit depends on. */
export interface Fit {
  /** The slider's place, which is the logarithm of a percentage. */
  tolerance: number;
  method: "solid" | "surface";
}

const METRES: Record<string, number | undefined> = { mm: 0.001, cm: 0.01, in: 0.0254 };
/** The command's default, in kilograms per cubic metre. */
const DENSITY = 1000;

export const find = <T = HTMLInputElement>(selector: string): T => document.querySelector(selector) as T;

export function addControls(): void {
  find("#summary").after(find<HTMLTemplateElement>("template").content);
  find("main").append(find("#message"));
  showFit(chosenFit());
}

export function chosenFit(): Fit {
  return { tolerance: find("#tolerance").valueAsNumber, method: find("#method").value as Fit["method"] };
}

export const percentage = ({ tolerance }: Fit): string => `${Number((10 ** tolerance).toPrecision(2))}%`;

export function showFit(fit: Fit): void {
  find("#tolerance").valueAsNumber = fit.tolerance;
  find("#tolerance").ariaValueText = find("#share").value = percentage(fit);
  find("#method").value = fit.method;
}

export function offerModels(paths: string[], chosen: string): void {
  find("#model").replaceChildren(...paths.map((path) => new Option(path, path, false, path === chosen)));
  find("#models").hidden = paths.length < 2;
}

/** The file that is asked for, of the model at `path`. */
export function chosenTarget(path: string, isWhole: boolean): Target {
  const stem = path.replace(/^.*\/|\.[^.]*$/g, "").replaceAll("\\", "_");
  const output = `${stem}_${isWhole ? "hulls" : "pieces"}.${find("#format").value}`;
  return { output, units: find("#units").value, up: find("#up").value };
}

export function chosenUp(): number[] {
  const up = find("#up").value;
  return ["x", "y", "z"].map((axis) => (up === axis ? 1 : up === `-${axis}` ? -1 : 0));
}

/** Says what a simulator will make of these figures in the mesh's units, so that wrong units are plain to see. */
export function showSize(diagonal: number, volume: number): void {
  const scale = METRES[find("#units").value] ?? 1;
  const [across, mass] = [diagonal * scale, DENSITY * volume * scale ** 3].map((value) => value.toLocaleString("en", { maximumSignificantDigits: 3 }));
  find("#size").textContent = `It is ${across} m across, and weighs ${mass} kg at the density of water.`;
}

export function showWarnings(warnings: string[]): void {
  const item = (text: string): HTMLElement => Object.assign(document.createElement("li"), { textContent: text.replace(" (--units)", "") });
  find("#warnings").replaceChildren(...warnings.map(item));
}

export function showError(message: string): void {
  find("#message").textContent = message;
}

/** With no `share`, nothing is being worked on. */
export function showProgress(share?: number): void {
  find<HTMLProgressElement>("#progress").value = share === undefined ? 0 : Math.max(share, 0.02);
  document.body.ariaBusy = String(share !== undefined);
}
