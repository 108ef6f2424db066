// The steps of a roll or a command, in the order in which they happened. What the rules say is in large type.

import type { Step } from "../engine/answers";
import { type Child, h } from "../views/dom";

const MOST_STEPS = 400;
const DEEPEST = 4;
const UNFIGURED = ["check", "reason", "said"];

function withMinusSign(text: string): string {
  return text.replace(/^-(?=\d)/, "−");
}

function row({ kind, amount, label, ref, depth }: Step): HTMLElement {
  const words = h("td", {}, withMinusSign(label));
  words.style.paddingLeft = `${Math.min(depth, DEEPEST) * 0.75}em`;
  return h("tr", { class: kind }, h("td.amount", {}, withMinusSign(amount)), words, h("td.ref", {}, ref));
}

function runView(kind: string, steps: Step[], heading: "h3" | "h4"): Child {
  const labels = steps.map(({ label }) => label);
  if (kind === "check") return labels.map((label) => h(heading, {}, label));
  if (kind === "reason") return h("p.because", {}, h("b", {}, "Because: "), labels.join("; "));
  if (kind === "said")
    return h(
      "div.orders",
      {},
      labels.map((label) => h("p", {}, label)),
    );
  return h(
    steps.some(({ amount }) => amount) ? "table.steps" : "table.steps.wordy",
    {},
    h("tbody", {}, steps.map(row)),
  );
}

export function workingView(steps: Step[], heading: "h3" | "h4" = "h3"): Child {
  const runs: [kind: string, steps: Step[]][] = [];
  // However long it is, no order is left out.
  const shown = steps.filter(({ kind }, index) => index < MOST_STEPS || kind === "said");
  for (const step of shown) {
    const kind = UNFIGURED.includes(step.kind) ? step.kind : "figured";
    const last = runs.at(-1);
    if (last?.[0] === kind) last[1].push(step);
    else runs.push([kind, [step]]);
  }
  return [
    runs.map(([kind, run]) => runView(kind, run, heading)),
    shown.length < steps.length && h("p.note", {}, `${steps.length - shown.length} steps of working are not shown.`),
  ];
}
