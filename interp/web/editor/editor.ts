// The CodeMirror editor, kept in step with the session.

import { defaultKeymap, history, historyKeymap, redo, undo } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { type ChangeSpec, EditorState, type Extension, type Text, Transaction } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { Problem } from "../engine/protocol";
import { MOST_BYTES } from "../state/files";
import type { Session } from "../state/session";
import { warn } from "../views/notices";
import { helpFor } from "./help";
import { rulesLanguage } from "./language";

/** The library counts characters, and CodeMirror counts UTF-16 units. */
function spanOf(text: Text, problem: Problem): { from: number; to: number } {
  const line = text.line(Math.max(1, Math.min(problem.line, text.lines)));
  const characters = Array.from(line.text);
  const after = (count: number): number => line.from + characters.slice(0, Math.max(0, count)).join("").length;
  return { from: after(problem.column - 1), to: after(problem.column - 1 + problem.length) };
}

/** Leaves out what the two texts start and end with alike, so that a caret there stays where it is. */
function changeBetween(before: string, after: string): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let from = 0;
  let tail = 0;
  while (from < shorter && before[from] === after[from]) from++;
  while (from + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}

function fits(change: Transaction): boolean {
  if (change.newDoc.length <= MOST_BYTES) return true;
  warn(`That would take the file past ${MOST_BYTES / 1e6} MB, so it was left out.`);
  return false;
}

export class Editor {
  private readonly view = new EditorView();
  readonly element = this.view.dom;
  /** Each file's state, so that its undo history outlasts a look at another file. */
  private readonly states = new Map<string, EditorState>();
  private readonly help: Extension;
  private path = "";
  /** The user has changed the text since the last verdict on it. */
  private hasTyped = false;

  constructor(private readonly session: Session) {
    this.help = helpFor(session);
    session.on(["opened"], () => this.load());
    session.on(["filed"], () => this.catchUp());
    session.on(["compiled"], () => (session.isOwn() ? this.underline() : this.load()));
  }

  undo(): void {
    undo(this.view);
  }

  redo(): void {
    redo(this.view);
  }

  /** One step for undo. */
  replace(text: string): void {
    this.view.dispatch({ changes: changeBetween(this.view.state.doc.toString(), text) });
  }

  append(text: string): void {
    const end = this.view.state.doc.length;
    this.view.dispatch({
      changes: { from: end, insert: `\n${text}` },
      selection: { anchor: end },
      scrollIntoView: true,
    });
  }

  goTo(problem: Problem): void {
    const { from, to } = spanOf(this.view.state.doc, problem);
    const effects = EditorView.scrollIntoView(from, { y: "center" });
    this.view.dispatch({ selection: { anchor: from, head: to }, effects });
    this.view.focus();
  }

  goToEnd(): void {
    this.view.dispatch({ selection: { anchor: this.view.state.doc.length }, scrollIntoView: true });
    this.view.focus();
  }

  /** Takes in another tab's edit, which is not this tab's to undo. */
  private catchUp(): void {
    const changes = changeBetween(this.view.state.doc.toString(), this.session.text());
    this.view.dispatch({ changes, annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)] });
  }

  private load(): void {
    this.states.set(this.path, this.view.state);
    this.path = this.session.path;
    const text = this.session.text();
    const kept = this.states.get(this.path);
    this.view.setState(kept?.doc.toString() === text ? kept : this.newState(text));
  }

  private newState(text: string): EditorState {
    const extensions = [
      lineNumbers(),
      history(),
      bracketMatching(),
      highlightSpecialChars(),
      rulesLanguage,
      this.help,
      // Unless it completes a name, Tab is left to the browser, so that the keyboard can always leave.
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorState.readOnly.of(!this.session.isOwn()),
      EditorState.changeFilter.of(fits),
      EditorView.contentAttributes.of({
        "aria-label": "Rules",
        tabindex: "0",
        inputmode: this.session.isOwn() ? "text" : "none",
      }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (!docChanged || transactions.some((change) => change.annotation(Transaction.remote))) return;
        this.hasTyped = true;
        this.session.edit(state.doc.toString());
      }),
    ];
    return EditorState.create({ doc: text, extensions });
  }

  private underline(): void {
    const { state } = this.view;
    const diagnostics = (this.session.verdict?.problems ?? [])
      .filter(({ file }) => file === this.path)
      .map((problem): Diagnostic => ({
        ...spanOf(state.doc, problem),
        severity: problem.isError ? "error" : "warning",
        message: problem.message,
      }));
    // The list of mistakes takes room from the editor, and could hide the line that is being typed.
    this.view.dispatch(setDiagnostics(state, diagnostics), { scrollIntoView: this.hasTyped && this.view.hasFocus });
    this.hasTyped = false;
  }
}
