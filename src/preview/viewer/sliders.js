// Keeps a finger that scrolls the panel from moving the slider that it happens to land on.

/** A finger that has moved so many pixels sideways means to slide. */
const SLIDE_PIXELS = 8;

/**
 * A browser moves a slider as soon as it is touched. That is held back until the touch proves to be a tap or a slide.
 * @type {(root: HTMLElement) => void}
 */
export function guardSliders(root) {
  /** @type {{ slider: HTMLInputElement, x: number, y: number, before: string, wanted?: string } | undefined} */
  let held;
  const release = () => {
    const { slider, wanted } = held ?? {};
    held = undefined;
    if (slider && wanted !== undefined) Object.assign(slider, { value: wanted }).dispatchEvent(new Event("input", { bubbles: true }));
  };
  /** @param {Event} event */
  const holdBack = (event) => {
    if (event.target !== held?.slider) return;
    event.stopPropagation();
    [held.wanted, held.slider.value] = [held.slider.value, held.before];
  };

  root.addEventListener("pointerdown", ({ target, pointerType, clientX, clientY }) => {
    const isTouched = pointerType !== "mouse" && target instanceof HTMLInputElement && target.type === "range";
    held = isTouched ? { slider: target, x: clientX, y: clientY, before: target.value } : undefined;
  });
  root.addEventListener("input", holdBack, { capture: true });
  root.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (held && Math.abs(clientX - held.x) > Math.max(Math.abs(clientY - held.y), SLIDE_PIXELS)) release();
  });
  root.addEventListener("pointerup", release);
  // Scrolling cancels the pointer, so then only the touch ends.
  for (const end of ["touchend", "touchcancel", "keydown"]) root.addEventListener(end, () => (held = undefined));
}
