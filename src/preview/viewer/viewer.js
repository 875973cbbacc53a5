// The viewer, which ties the scene, the camera and the panel to the picture.

import { Camera } from "./camera.js";
import { listenForGestures } from "./gestures.js";
import { Painter } from "./painter.js";
import { Panel } from "./panel.js";
import { firstHit, heightBeside, isCutAway } from "./rays.js";
import { unpackScene } from "./scene.js";
import { frameWith, plus, scaled } from "./vectors.js";

/**
 * @import { Painted } from "./painter.js"
 * @import { Placed } from "./rays.js"
 * @import { PackedScene, Scene, Shape } from "./scene.js"
 */

/** The marker is hidden by what is this far in front of its point. */
const MARKER_DEPTH = 1e-3;
/** A section that is moved to the worst place stays this far in front of it, which is over a step of its slider. */
const SECTION_GAP = 4e-3;

export class Viewer {
  #camera = new Camera();
  #isDrawDue = false;
  /** @type {Painter | undefined} */
  #painter;
  /** @type {Scene | undefined} */
  #scene;
  /** @type {Shape | undefined} */
  #picked;
  /** What is drawn besides the scene. @type {Placed[]} */
  guests = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    this.panel = new Panel(root);
    this.canvas = /** @type {HTMLCanvasElement} */ (root.querySelector("canvas"));
    const redraw = () => this.redraw();
    listenForGestures(this.canvas, this.#camera, {
      onTurn: (right, down) => this.#turn(right, down),
      onMove: redraw,
      onClick: (pixel) => this.#pickAt(pixel),
      onReset: () => this.resetView(),
    });
    this.panel.find("#reset").onclick = () => this.resetView();
    this.panel.find("#worst").onclick = () => this.#goToWorst();
    root.addEventListener("input", () => {
      this.#camera.hasPivot = false;
      redraw();
    });
    addEventListener("pageshow", redraw);
    new ResizeObserver(redraw).observe(this.canvas);

    this.canvas.addEventListener("webglcontextlost", (event) => {
      // Without this, the browser never gives the context back.
      event.preventDefault();
      this.#painter = undefined;
      this.panel.find("#status").textContent = "The browser took the picture away. If it does not return, reload the page.";
    });
    this.canvas.addEventListener("webglcontextrestored", () => this.#start());
    this.#start();
  }

  /** @param {PackedScene} packed */
  show(packed) {
    const scene = unpackScene(packed);
    if (scene.whole !== this.#scene?.whole) this.panel.preset(scene);
    this.#scene = scene;
    this.#painter?.forget();
    this.#picked = undefined;
    this.amend({});
  }

  /** Changes what needs no new shapes. @param {Partial<Pick<PackedScene, "units" | "up" | "hullNames">>} changes */
  amend(changes) {
    if (!this.#scene) return;
    const scene = Object.assign(this.#scene, changes);
    this.#camera.frame = frameWith(scene.up);
    this.panel.describe(scene);
    this.#pick(this.#picked);
  }

  /** Shows the whole model again, from where it was first seen. */
  resetView() {
    this.#camera.reset();
    this.#pick(undefined);
  }

  redraw() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => {
      this.#isDrawDue = false;
      if (this.#scene) this.#draw(this.#scene);
    });
  }

  #start() {
    const gl = this.canvas.getContext("webgl2", { stencil: true });
    this.#painter = gl ? new Painter(gl) : undefined;
    this.panel.find("#status").textContent = gl ? "" : "This page needs WebGL 2, which this browser has turned off.";
    this.redraw();
  }

  /** What the controls ask to see. Hulls are seen through while the mesh is shown. @param {Scene} scene */
  #layers(scene) {
    const chosen = this.panel.read();
    const picked = this.#picked;
    /** @type {(shape: Shape) => boolean} */
    const isPicked = (shape) => picked !== undefined && (shape === picked || shape.owner === picked);
    /** @type {(shape: Shape) => boolean} */
    const isShown = (shape) =>
      !chosen.isolate || isPicked(shape) || shape === picked?.owner || (scene.whole && shape.kind === "mesh");
    /** @type {(shape: Shape) => Painted} */
    const painted = (shape) => ({
      shape,
      shift: scaled(shape.centre, chosen.explode),
      colour: !picked || isPicked(shape) || chosen.isolate ? shape.colour : plus([0.56, 0.57, 0.6], shape.colour, 0.3),
      heatScale: chosen.error && shape.kind !== "mesh" ? 1 / Math.max(scene.error / scene.diagonal, 1e-4) : 0,
    });
    const meshes = chosen.mesh ? scene.meshes.filter(isShown).map(painted) : [];
    const hulls = chosen.hulls ? scene.hulls.filter(isShown).map(painted) : [];

    // The section always takes away the side that faces the eye.
    const { axis, depth } = chosen;
    const side = axis !== undefined && this.#camera.axes[2][axis] < 0 ? -1 : 1;
    const normal = [0, 1, 2].map((along) => (along === axis ? side : 0));
    const section = axis === undefined ? undefined : { normal, offset: side * depth * (1 + chosen.explode) };
    return { chosen, hulls, section, opaque: chosen.mesh ? meshes : hulls, seeThrough: chosen.mesh ? hulls : [] };
  }

  /** @param {Scene} scene */
  #draw(scene) {
    const [{ canvas }, camera] = [this, this.#camera];
    const { chosen, section, opaque, seeThrough } = this.#layers(scene);
    camera.size = [canvas.clientWidth, canvas.clientHeight];
    camera.spread = 1 + 0.6 * chosen.explode;
    const [width, height] = camera.size.map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const guests = this.guests.map((guest) => ({ ...guest, colour: guest.shape.colour, heatScale: 0 }));
    this.#painter?.paint(camera, [...opaque, ...guests], seeThrough, section);

    const [marker, point] = [this.panel.find("#marker"), this.#painter && this.#worstInSight(scene)];
    marker.hidden = !point;
    if (point) [marker.style.left, marker.style.top] = camera.pixelOf(point).map((pixels) => `${pixels}px`);
  }

  /** @param {Scene} scene @returns {number[] | undefined} */
  #worstInSight(scene) {
    const { chosen, hulls, section, opaque } = this.#layers(scene);
    const worst = chosen.error && hulls.find(({ shape }) => shape === scene.worst?.hull);
    if (!worst || !scene.worst) return undefined;
    const point = plus(scene.worst.point, worst.shift);
    const isHidden = isCutAway(point, section) || firstHit(opaque, point, this.#camera.axes, section).height > MARKER_DEPTH;
    return isHidden ? undefined : point;
  }

  /** Turns about what is seen in the middle, or else about what is next to that. @param {number} right @param {number} down */
  #turn(right, down) {
    const camera = this.#camera;
    if (this.#scene && !camera.hasPivot && !camera.isHome) {
      const { opaque, section } = this.#layers(this.#scene);
      const { shape, height } = firstHit(opaque, camera.target, camera.axes, section);
      camera.pivotAt(shape ? height : heightBeside(opaque, camera.target, camera.axes, section));
    }
    camera.orbit(right, down);
  }

  /** @param {number[]} pixel */
  #pickAt(pixel) {
    if (!this.#scene) return;
    const { chosen, hulls, opaque, section } = this.#layers(this.#scene);
    const candidates = chosen.hulls || this.#scene.whole ? hulls : opaque;
    this.#pick(firstHit(candidates, this.#camera.pointAt(pixel), this.#camera.axes, section).shape);
  }

  /** @param {Shape} [shape] */
  #pick(shape) {
    this.#picked = shape;
    if (this.#scene) this.panel.describePicked(this.#scene, shape);
    this.redraw();
  }

  #goToWorst() {
    const [scene, { panel }] = [this.#scene, this];
    if (!scene?.worst) return;
    const { hull, point } = scene.worst;
    const { positions } = hull.geometry;
    const middle = [0, 0, 0];
    positions.forEach((along, at) => (middle[at % 3] += (3 * along) / positions.length));
    const { explode, axis } = panel.read();
    const place = plus(point, hull.centre, explode);
    this.#camera.face(place, plus(point, middle, -1));
    panel.find("#isolate").checked = true;
    this.#pick(hull);

    // Whatever hides the place gives way, the least change first.
    const { section } = this.#layers(scene);
    if (axis !== undefined && section && !this.#worstInSight(scene)) {
      panel.find("#depth").valueAsNumber = (place[axis] + SECTION_GAP * section.normal[axis]) / (1 + explode);
    }
    if (!this.#worstInSight(scene)) panel.find("#mesh").checked = false;
    if (!this.#worstInSight(scene)) panel.find("#axis").value = "";
  }
}
