import type { Input } from "../engine/answers";
import type { Problem, Reply, Status } from "../engine/protocol";
import { nameOf } from "../state/file_store";
import { type Child, h } from "./dom";

const WITHOUT_A_PROBLEM: Record<Status, string> = {
  ok: "",
  asking: "",
  fault: "That cannot be done with these rules.",
  "over budget": "The exact answer would take too much work.",
  "no memory": "This needs more memory than the browser allows.",
  cancelled: "Cancelled.",
  "too long": "The answer is too long to show here.",
  crashed: "This is too large or too deeply nested for a browser. The muster command can do more.",
};

export function placeOf({ file, line }: Problem, openPath: string): string {
  if (!file || line === 0) return "";
  return file === openPath ? `Line ${line}` : `${nameOf(file)}, line ${line}`;
}

export function sentence(text: string): string {
  return text.replace(/^[a-z](?=[a-z]*\s)/, (letter) => letter.toUpperCase());
}

export function problemView(problem: Problem, place: Child): HTMLElement {
  // Advice to run a command or add a flag is no use on a page.
  const advice = /\bmuster \w|give the command:|(^|\s)--[a-z]/.test(problem.advice) ? "" : problem.advice;
  return h(
    problem.isError ? "div.problem" : "div.problem.warning",
    {},
    h("p", {}, place, !problem.isError && "Warning: ", h("strong", {}, sentence(problem.message))),
    problem.detail && h("p", {}, problem.detail),
    advice && h("p", {}, `Try: ${advice}`),
  );
}

export function placedView(problem: Problem, openPath = ""): HTMLElement {
  const place = problem.file.endsWith(".rules") ? placeOf(problem, openPath) : "";
  return problemView(problem, place && `${place}: `);
}

export function failureView({ status, problems }: Reply, openPath = ""): HTMLElement[] {
  if (status === "cancelled") return [h("p.note", {}, WITHOUT_A_PROBLEM.cancelled)];
  const errors = problems.filter(({ isError }) => isError);
  if (errors.length === 0) return [h("div.problem", {}, h("strong", {}, WITHOUT_A_PROBLEM[status]))];
  return errors.map((problem) => placedView(problem, openPath));
}

/** The library calls an input by its name, in quotes or before "=". On the page, the user sees only its label. */
export function inUsersWords(reply: Reply, inputs: Input[]): Reply {
  const labels = new Map(inputs.map(({ name, label }) => [name, label]));
  const relabel = (text: string): string =>
    text.replace(/"([^" ]+)"|^([^= ]+)=/g, (whole, quoted?: string, set?: string) => {
      const label = labels.get(quoted ?? set ?? "");
      return label === undefined ? whole : quoted ? `“${label}”` : `${label}: `;
    });
  const problems = reply.problems.map((problem) =>
    problem.line > 0 ? problem : { ...problem, message: relabel(problem.message), advice: relabel(problem.advice) },
  );
  return { ...reply, problems };
}
