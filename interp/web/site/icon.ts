// The icon, which is a die that shows three, as SVG.

export const GREEN = "#243b34";
export const IVORY = "#f4f1e9";

/** A maskable icon fills its square, since the phone cuts its own shape. The die is within the middle 80% circle. */
export function iconPicture(shape: "rounded" | "maskable"): string {
  const [corner, scale] = shape === "rounded" ? [22, 1.2] : [0, 1];
  const pips = [-13, 0, 13].map((at) => `<circle cx="${at}" cy="${at}" r="5" fill="${GREEN}"/>`);
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-50 -50 100 100">
    <rect x="-50" y="-50" width="100" height="100" rx="${corner}" fill="${GREEN}"/>
    <g transform="rotate(-12) scale(${scale})">
      <rect x="-26" y="-26" width="52" height="52" rx="10" fill="${IVORY}"/>${pips.join("")}
    </g>
  </svg>`;
}
