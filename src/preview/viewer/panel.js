// The controls and the figures. The controls alone hold what is chosen, so the picture cannot disagree with them.

import { guardSliders } from "./sliders.js";

/** @import { Scene, Shape } from "./scene.js" */

const MARKUP = `
<main>
  <canvas tabindex="0" aria-label="The model. Arrow keys turn it, and Enter picks the part in the middle."></canvas>
  <div id="marker" hidden></div>
  <p id="status" role="status"></p>
  <button id="reset">Reset view</button>
  <form id="picked" autocomplete="off" aria-live="polite" hidden>
    <h2></h2>
    <dl></dl>
    <label class="row"><input type="checkbox" id="isolate"> Show this alone</label>
  </form>
</main>
<aside><form autocomplete="off">
  <h1></h1>
  <p id="summary"></p>
  <section id="view">
    <div class="row">
      <label><input type="checkbox" id="mesh"> Mesh</label>
      <label><input type="checkbox" id="hulls"> Hulls</label>
      <label><input type="checkbox" id="error"> Error</label>
    </div>
    <div id="legend" hidden>
      <div id="scale"></div>
      <div class="row note" id="ends"><span>0</span><span id="largest"></span></div>
      <button type="button" id="worst">Go to the worst place</button>
    </div>
    <label class="row"><span class="name">Explode</span><input type="range" id="explode" max="1.5" step="0.01"></label>
    <div class="row">
      <label class="name" for="axis">Section</label>
      <select id="axis"><option value="">none<option value="0">x<option value="1">y<option value="2">z</select>
      <input type="range" id="depth" aria-label="The section's place" min="-0.5" max="0.5" step="0.001" value="0">
    </div>
  </section>
  <section id="fit">
    <dl></dl>
    <p class="note"><span id="meaning"></span> The tolerance is the most that
    was allowed. Percentages are of the diagonal of the box around the model.</p>
  </section>
  <section class="note">Click a part to pick it. Drag to turn, and drag with Shift, the right button or two fingers to
  move. Scroll or pinch to zoom. The keys are the arrows, with or without Shift, and +, − and 0.</section>
</form></aside>`;

const MEANINGS = {
  plain: "The error is the farthest that any hull reaches from the solid.",
  reach: "The error is the deepest that any hull stands in the way of a ball whose radius is the reach. Hulls may fill what that ball cannot get to.",
};

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : noun.endsWith("x") ? "es" : "s"}`;

/** Four digits, as the command prints. @type {(value: number) => number} */
const short = (value) => Number(value.toPrecision(4));

/** @type {(scene: Scene, length: number) => string} */
const lengthText = ({ units, diagonal }, length) =>
  `${short(length)} ${units ?? "mesh units"} (${((100 * length) / diagonal).toFixed(2)}%)`;

export class Panel {
  /** @param {HTMLElement} root */
  constructor(root) {
    root.insertAdjacentHTML("afterbegin", MARKUP);
    this.root = root;
    root.addEventListener("submit", (event) => event.preventDefault());
    guardSliders(root);
  }

  /** @param {string} selector @returns {HTMLInputElement} */
  find(selector) {
    return /** @type {HTMLInputElement} */ (this.root.querySelector(selector));
  }

  /** What is chosen. */
  read() {
    const [mesh, hulls, error, isolate] = ["#mesh", "#hulls", "#error", "#isolate"].map((id) => this.find(id).checked);
    const [explode, depth] = ["#explode", "#depth"].map((id) => this.find(id).valueAsNumber);
    const axis = this.find("#axis").value;
    this.find("#error").disabled = !hulls;
    this.find("#depth").disabled = !axis;
    this.find("#legend").hidden = !(hulls && error);
    return { mesh, hulls, error: hulls && error, isolate, explode, depth, axis: axis ? Number(axis) : undefined };
  }

  /** Sets the controls as suits a scene of this kind. @param {Scene} scene */
  preset({ whole }) {
    this.find("#hulls").checked = whole;
    this.find("#mesh").checked = !whole;
    this.find("#explode").value = whole ? "0" : "0.4";
  }

  /** @param {Scene} scene */
  describe(scene) {
    const { whole, meshes, hulls, error, tolerance, reach } = scene;
    const kinds = [...new Set(hulls.map(({ kind }) => kind))];
    const counts = kinds.map((kind) => counted(hulls.filter((hull) => hull.kind === kind).length, kind));
    this.find("h1").textContent = scene.title;
    this.find("#summary").textContent = [...(whole ? [] : [counted(meshes.length, "piece")]), ...counts].join(", ");
    this.find("#largest").textContent = lengthText(scene, error);
    this.find("#hulls").disabled = this.find("#fit").hidden = hulls.length === 0;
    this.find("#worst").disabled = !scene.worst;
    this.find("#meaning").textContent = reach == null ? MEANINGS.plain : MEANINGS.reach;
    this.#list("#fit dl", {
      Error: lengthText(scene, error),
      Tolerance: tolerance != null && lengthText(scene, tolerance),
      Reach: reach != null && lengthText(scene, reach),
    });
  }

  /** @param {Scene} scene @param {Shape} [shape] */
  describePicked(scene, shape) {
    this.find("#picked").hidden = !shape;
    if (!shape) return void (this.find("#isolate").checked = false);
    const { vertices, volume } = shape.figures;
    const own = scene.hulls.filter((hull) => hull === shape || hull.owner === shape);
    this.find("#picked h2").textContent = scene.hullNames[scene.hulls.indexOf(shape)] ?? shape.name;
    this.#list("#picked dl", {
      Vertices: vertices != null && `${vertices}`,
      Volume: volume != null && `${short(volume)} ${scene.units ?? "mesh units"}³`,
      Hulls: shape.kind === "mesh" && own.length > 0 && `${own.length}`,
      Error: own.length > 0 && lengthText(scene, Math.max(...own.map(({ figures }) => figures.error ?? 0))),
    });
  }

  /** @param {string} selector @param {Record<string, string | false>} figures */
  #list(selector, figures) {
    /** @type {(tag: string, textContent: string) => HTMLElement} */
    const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
    const rows = Object.entries(figures).flatMap(([name, text]) => (text ? [element("dt", name), element("dd", text)] : []));
    this.find(selector).replaceChildren(...rows);
  }
}
