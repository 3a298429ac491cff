// Colours for Prolog text. This only paints: the engine alone says what a text means.

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

interface State {
  /** What ends the comment or the quoted text that is open. */
  closer: string;
  isInClause: boolean;
}

const NUMBER = /^(0'(\\x?\w+\\|\\.|''|.)|0[xob][\da-f]+|\d+'[\da-z]+|\d+(_\d+)*(\.\d+)?(e[+-]?\d+)?)/iu;

function restOfQuoted(stream: StringStream, state: State): string {
  const style = state.closer === "*/" ? "comment" : "string";
  while (state.closer && !stream.eol()) {
    if (stream.match(state.closer)) state.closer = "";
    else if (style === "comment" || !stream.match(/^\\(x[\da-f]+\\|\d+\\|.)/i)) stream.next();
  }
  // A quote that is left open should not paint the rest of the program.
  if (style === "string" && /\.\s*$/.test(stream.string)) state.closer = "";
  return style;
}

function token(stream: StringStream, state: State): string | null {
  if (state.closer) return restOfQuoted(stream, state);
  if (stream.eatSpace()) return null;
  if (stream.match(/^%.*/)) return "comment";
  if (stream.match("/*")) return restOfQuoted(stream, Object.assign(state, { closer: "*/" }));
  const isHead = !state.isInClause;
  state.isInClause = !stream.match(/^\.(?=\s|%|$)/);
  if (!state.isInClause) return "punctuation";
  if (stream.match(/^['"`]/)) return restOfQuoted(stream, Object.assign(state, { closer: stream.current() }));
  if (stream.match(NUMBER)) return "number";
  if (stream.match(/^[\p{Lu}_][\p{L}\p{N}_]*/u)) return "variableName";
  if (stream.match(/^\p{L}[\p{L}\p{N}_]*/u)) return isHead ? "heading" : "atom";
  if (stream.match(/^([-+*/\\^<>=~:.?@#&$]+|[!;])/)) return "operator";
  stream.next();
  return "punctuation";
}

const language = StreamLanguage.define<State>({
  name: "prolog",
  startState: () => ({ closer: "", isInClause: false }),
  token,
  indent: (state) => (state.isInClause ? null : 0),
  languageData: { commentTokens: { line: "%" }, closeBrackets: { brackets: ["(", "[", "{"] } },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, class: "token-comment" },
  { tag: tags.variableName, class: "token-variable" },
  { tag: tags.heading, class: "token-head" },
  { tag: tags.number, class: "token-number" },
  { tag: tags.string, class: "token-string" },
  { tag: tags.operator, class: "token-operator" },
]);

export const prolog = [language, syntaxHighlighting(colours)];
