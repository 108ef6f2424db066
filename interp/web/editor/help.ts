// Help while writing: names are completed, and pointing at one says what it means.

import { acceptCompletion, autocompletion, type Completion, type CompletionContext } from "@codemirror/autocomplete";
import type { CompletionResult } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { EditorState, Extension, Transaction } from "@codemirror/state";
import { activateHover, EditorView, hoverTooltip, keymap, type Tooltip, tooltips } from "@codemirror/view";
import { Lane } from "../engine/lane";
import { folderOf, stemOf } from "../state/file_store";
import type { Session } from "../state/session";
import { h } from "../views/dom";
import { type Entry, glossaryOf } from "./glossary";
import { quote } from "./quotation";
import { BUILT_IN, CONSTANTS, DECLARATIONS, KEYWORDS } from "./words";

const NAME_SO_FAR = /[\p{L}\p{M}\p{N}_]*$/u;
const MOST_MEANINGS = 3;
const AMENDABLE = ["chart", "table", "modifiers", "scale", "unit", "die"];

function isInWords(state: EditorState, position: number): boolean {
  return ["comment", "string"].includes(syntaxTree(state).resolveInner(position, -1).name);
}

function keywords(words: Iterable<string>): Completion[] {
  return [...words].map((label) => ({ label, boost: -1 }));
}

function completions(entries: Entry[]): Completion[] {
  return entries.map(({ name, kind, label }) => ({
    label: name,
    detail: label.toLowerCase() === name.replaceAll("_", " ").toLowerCase() ? kind : `${kind}: ${label}`,
  }));
}

class Help {
  private glossary: Entry[] = [];
  private readonly lane: Lane;

  constructor(private readonly session: Session) {
    this.lane = new Lane(session.engine);
    session.on(
      ["opened", "compiled"],
      () => (this.glossary = session.compiled ? glossaryOf(session.compiled.declared) : []),
    );
  }

  /** `before` is the line up to the name that is being typed. */
  private options(before: string): Completion[] {
    const { session, glossary } = this;
    const only = (...kinds: string[]): Completion[] => completions(glossary.filter(({ kind }) => kinds.includes(kind)));
    if (before === "") return keywords(DECLARATIONS);
    if (/^use\s+$/i.test(before)) {
      const beside = session.fileStore.filesIn(folderOf(session.path)).filter(([path]) => path !== session.path);
      const bundled = session.usable.map(({ name, title }) => ({ label: name, detail: title }));
      return [...beside.map(([path]) => ({ label: stemOf(path), detail: "yours" })), ...bundled];
    }
    if (/^amend\s+$/i.test(before)) return only(...AMENDABLE);
    if (/\.$/.test(before) && !before.endsWith("..")) return only("field", "check", "chart", "event", "value");
    const builtIn = [...BUILT_IN].map(([label, detail]) => ({ label, detail, boost: -1 }));
    return [...completions(glossary), ...builtIn, ...keywords(KEYWORDS), ...keywords(CONSTANTS)];
  }

  complete({ state, pos, explicit }: CompletionContext): CompletionResult | null {
    const line = state.sliceDoc(state.doc.lineAt(pos).from, pos);
    const typed = NAME_SO_FAR.exec(line)?.[0] ?? "";
    const before = line.slice(0, line.length - typed.length);
    const isExpected = /^(amend|use)\s+$/i.test(before);
    if (isInWords(state, pos) || /^(\d|d\d)/i.test(typed) || (typed.length < 2 && !explicit && !isExpected))
      return null;
    const options = this.options(before);
    // Enter must start a new line after a name that is already whole.
    if (!explicit && options.some(({ label }) => label.toLowerCase() === typed.toLowerCase())) return null;
    return { from: pos - typed.length, options };
  }

  private async meaningView({ label, about, meaning, quotedAs: name }: Entry, isQuoted: boolean): Promise<HTMLElement> {
    const { compiled } = this.session;
    const written = isQuoted && compiled && name ? await quote(this.lane, compiled, name) : undefined;
    return h(
      "div",
      {},
      h("strong", {}, label),
      h("p.note", {}, about),
      meaning && h("p", {}, meaning),
      written?.isAmended && h("p.note", {}, "Before it was amended:"),
      written?.text && h("pre", {}, written.text.replace(/^##.*\n/gm, "")),
    );
  }

  async explain({ state }: EditorView, position: number): Promise<Tooltip | null> {
    const span = state.wordAt(position);
    if (!span || isInWords(state, span.to)) return null;
    const word = state.sliceDoc(span.from, span.to).toLowerCase();
    const entries = this.glossary.filter(({ name }) => name.toLowerCase() === word).slice(0, MOST_MEANINGS);
    const builtIn = state.sliceDoc(span.to, span.to + 1) === "(" && BUILT_IN.get(word);
    if (builtIn && entries.length === 0) entries.push({ name: word, kind: "", label: word, about: builtIn });
    if (entries.length === 0) return null;
    const meanings = await Promise.all(entries.map((entry, index) => this.meaningView(entry, index === 0)));
    return { pos: span.from, end: span.to, create: () => ({ dom: h("div.gloss", {}, meanings) }) };
  }
}

export function helpFor(session: Session): Extension {
  const help = new Help(session);
  const hover = hoverTooltip((view, position) => help.explain(view, position), { hideOnChange: true });
  const explainAt = (view: EditorView, position: number | null): boolean => {
    const until = ({ docChanged, selection }: Transaction): boolean =>
      docChanged || (selection !== undefined && selection.main.head !== position);
    if (position !== null) activateHover(view, position, 1, { tooltip: hover, until });
    return true;
  };
  return [
    autocompletion({ override: [(context) => help.complete(context)], icons: false }),
    hover,
    tooltips({ position: "fixed" }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "F1", run: (view) => explainAt(view, view.state.selection.main.head) },
    ]),
    // A finger cannot hover, so a tap does the same.
    EditorView.domEventObservers({
      click: (event, view) => {
        if (matchMedia("(hover: none)").matches) explainAt(view, view.posAtCoords(event));
      },
    }),
  ];
}
