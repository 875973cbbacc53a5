// The mouse, fingers and keys, as moves of the camera.

/** @import { Camera } from "./camera.js" */

/** A press that moves by fewer pixels is a click. */
const CLICK_SLACK = 6;
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };
/** @type {Record<string, number | undefined>} */
const ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8, _: 0.8 };

/** @type {(fingers: number[][]) => { middle: number[], gap: number }} */
function gripOf([a, b = a]) {
  return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], gap: Math.hypot(a[0] - b[0], a[1] - b[1]) };
}

/**
 * @typedef {object} Handlers
 * @property {(right: number, down: number) => void} onTurn
 * @property {() => void} onMove It follows every change of the camera.
 * @property {(pixel: number[]) => void} onClick
 * @property {() => void} onReset
 */

/** @type {(canvas: HTMLElement, camera: Camera, handlers: Handlers) => void} */
export function listenForGestures(canvas, camera, { onTurn, onMove, onClick, onReset }) {
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  let travel = 0;

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    travel = pointers.size === 1 && event.button === 0 ? 0 : Infinity;
  };
  canvas.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = gripOf([...pointers.values()]);
    const after = gripOf([...pointers.set(event.pointerId, [event.offsetX, event.offsetY]).values()]);
    const [right, down] = after.middle.map((along, axis) => along - before.middle[axis]);
    travel += Math.hypot(right, down);
    if (pointers.size === 1 && event.buttons === 1 && !event.shiftKey) onTurn(right, down);
    else camera.pan(right, down);
    if (before.gap > 0) camera.magnify(after.gap / before.gap, after.middle);
    onMove();
  };
  canvas.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && travel < CLICK_SLACK) onClick([event.offsetX, event.offsetY]);
  };
  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    // A touchpad's pinch comes as small turns of the wheel, with the control key.
    camera.magnify(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.001)), [event.offsetX, event.offsetY]);
    onMove();
  };
  canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, zoom] = [ARROWS[event.key], ZOOMS[event.key]];
    if (arrow && event.shiftKey) camera.pan(arrow[0], arrow[1]);
    else if (arrow) onTurn(arrow[0], arrow[1]);
    else if (zoom) camera.magnify(zoom);
    else if (event.key === "0") onReset();
    else if (event.key === "Enter") onClick(camera.size.map((side) => side / 2));
    else return;
    event.preventDefault();
    onMove();
  };
}
