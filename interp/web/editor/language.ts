// Colours for .rules files. This only paints: the library alone decides what a file means.

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import { BUILT_IN, CONSTANTS, DECLARATIONS, KEYWORDS } from "./words";

interface State {
  /** The next word is being declared. */
  naming: boolean;
}

function wordToken(word: string, atMargin: boolean, isCalled: boolean, state: State): string | null {
  const lower = word.toLowerCase();
  const { naming } = state;
  state.naming = DECLARATIONS.has(lower) && (atMargin || naming);
  if (state.naming) return "definitionKeyword";
  if (naming) return "heading";
  if (KEYWORDS.has(lower) || (isCalled && BUILT_IN.has(lower))) return "keyword";
  if (CONSTANTS.has(lower)) return "atom";
  return /^\p{Lu}/u.test(word) ? "typeName" : null;
}

function token(stream: StringStream, state: State): string | null {
  const atMargin = stream.sol();
  if (atMargin) state.naming = false;
  if (stream.eatSpace()) return null;
  if (stream.match(/^\d+([dw]\d+|df|dav)((k[hl]?|d[hl])\d*|!(?!=))*(?![\p{L}\p{N}_])/iu)) return "unit";
  if (stream.match(/^\d*d(\d+|%)(k[hl]\d+|!(?!=))*(?![\p{L}_])/iu)) return "unit";
  if (stream.match(/^[\p{L}_][\p{L}\p{M}\p{N}_]*/u))
    return wordToken(stream.current(), atMargin, stream.peek() === "(", state);
  state.naming = false;
  if (stream.match(/^#.*/)) return "comment";
  if (stream.match(/^["“](\\.|[^"”\\])*["”]?/)) return "string";
  if (stream.match(/^\d+(\.\d+)?%?/)) return "number";
  return stream.next() === "|" ? "separator" : null;
}

export const rulesLanguage = [
  StreamLanguage.define<State>({
    startState: () => ({ naming: false }),
    token,
    languageData: { commentTokens: { line: "#" } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.definitionKeyword, class: "code-declaration" },
      { tag: tags.keyword, class: "code-keyword" },
      { tag: tags.heading, class: "code-name" },
      { tag: tags.typeName, class: "code-type" },
      { tag: tags.unit, class: "code-dice" },
      { tag: [tags.number, tags.atom], class: "code-number" },
      { tag: tags.string, class: "code-text" },
      { tag: [tags.comment, tags.separator], class: "code-comment" },
    ]),
  ),
];
