// What follows an answer: how far to trust it, the library's picture, and the buttons that save it.

import type { Odds } from "../engine/answers";
import type { Reply } from "../engine/protocol";
import { download } from "../state/files";
import { button, type Child, h, scroller } from "../views/dom";
import { caveatsOf } from "../views/figures";

export function caveatsView({ cases, given }: Odds): Child {
  return h("p.note", {}, [...(given ? [`Given that ${given}.`] : []), ...caveatsOf(cases)].join(" "));
}

/** As an image, an SVG can run no script. */
export function picture({ output: { svg } }: Reply): Child {
  const src = `data:image/svg+xml,${encodeURIComponent(svg ?? "")}`;
  return svg && h("div.plot", {}, scroller("Picture", h("img", { alt: "A plot of these figures", src })));
}

export function saveButtons({ output: { svg, csv } }: Reply, stem: string, ...others: Child[]): Child {
  return h(
    "div.buttons",
    {},
    svg && button("Save picture", () => download(`${stem}.svg`, svg)),
    csv && button("Save as CSV", () => download(`${stem}.csv`, csv)),
    others,
  );
}
