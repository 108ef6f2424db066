// The second half of a double tap would press the button again, or whichever has just taken its place.

export const DOUBLE_TAP_MS = 350;
export const DOUBLE_TAP_PIXELS = 24;

/** Keys that are meant to be tapped in a run, such as those of a stepper or a pad, are let through. */
export function ignoreDoubleTaps(within: HTMLElement): void {
  let last: { tap: MouseEvent; keys?: Element } | undefined;
  const judge = (tap: MouseEvent): void => {
    const pressed = tap.target instanceof Element ? tap.target.closest("button, .scrim") : null;
    if (tap.detail === 0 || !pressed) return; // It came from the keyboard.
    const keys =
      (pressed.hasAttribute("data-repeats") ? pressed.closest(".pad") : pressed.closest(".stepper")) ?? undefined;
    const isSecond =
      last &&
      tap.timeStamp - last.tap.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(tap.clientX - last.tap.clientX, tap.clientY - last.tap.clientY) < DOUBLE_TAP_PIXELS;
    if (isSecond && (!keys || keys !== last?.keys)) tap.stopPropagation();
    else last = { tap, keys };
  };
  within.addEventListener("click", judge, { capture: true });
}
