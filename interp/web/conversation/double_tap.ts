// The second half of a double tap would press the button again, or whichever has just taken its place.

export const DOUBLE_TAP_MS = 350;
export const DOUBLE_TAP_PIXELS = 24;

function isNear(a: MouseEvent, b: MouseEvent): boolean {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) < DOUBLE_TAP_PIXELS;
}

/** Keys that are meant to be tapped in a run, such as those of a stepper or a pad, are let through. */
export function ignoreDoubleTaps(within: HTMLElement): void {
  let last: { tap: MouseEvent; keys?: Element } | undefined;
  const judge = (tap: MouseEvent): void => {
    const pressed = tap.target instanceof Element ? tap.target.closest("button, .scrim") : null;
    if (tap.detail === 0) return; // It came from the keyboard.
    if (!pressed) {
      // Two taps with another between them are not a double tap.
      if (last && !isNear(tap, last.tap)) last = undefined;
      return;
    }
    const keys =
      (pressed.hasAttribute("data-repeats") ? pressed.closest(".pad") : pressed.closest(".stepper")) ?? undefined;
    const isSecond = last && tap.timeStamp - last.tap.timeStamp < DOUBLE_TAP_MS && isNear(tap, last.tap);
    if (isSecond && (!keys || keys !== last?.keys)) tap.stopPropagation();
    else last = { tap, keys };
  };
  within.addEventListener("click", judge, { capture: true });
}
