// The program's editor, and the lines that reports mark in it.

import { acceptCompletion, closeBrackets, closeBracketsKeymap, completionStatus, moveCompletionSelection } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { lintKeymap, openLintPanel } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { type ChangeDesc, EditorState, type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { Position } from "../engine/protocol.ts";
import { offsetOf } from "./findings.ts";
import { prolog } from "./prolog.ts";

export interface Mark {
  line: number;
  kind: "suspect" | "conflict" | "redundant" | "clue";
}

/** The program as it was when a query ran. Its lines can still be found after edits. */
export interface Snapshot {
  name: string;
  goTo(position: Position): void;
  /** Of several marks for one line, the first is shown. */
  mark(marks: Mark[]): void;
  /** An action that replaces the one `old` that starts on a line, if there is one. It says whether it still could. */
  replacer(line: number, old: string, text: string): (() => boolean) | undefined;
}

const setMarks = StateEffect.define<DecorationSet>();

const marked = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) => effects.find((effect) => effect.is(setMarks))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Tab takes the chosen completion, or else the first. With none it leaves the editor, as in any form. */
function completeByTab(view: EditorView): boolean {
  return completionStatus(view.state) === "active" && (acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view)));
}

/** What the program's editor and the query's have in common. */
export function editing(label: string, onChange: (text: string) => void): Extension {
  return [
    prolog,
    history(),
    bracketMatching(),
    closeBrackets(),
    highlightSpecialChars(),
    indentUnit.of("    "),
    keymap.of([{ key: "Tab", run: completeByTab }, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label }),
    EditorView.updateListener.of(({ docChanged, state }) => void (docChanged && onChange(state.doc.toString()))),
  ];
}

export function replaceText(view: EditorView, insert: string): void {
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
  view.dispatch({ selection: { anchor: view.state.doc.length } });
}

export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;
  /** Every change since the program was opened. */
  #changes: ChangeDesc[] = [];

  constructor(parent: HTMLElement, extensions: Extension) {
    this.#view = new EditorView({ parent });
    this.#extensions = [
      lineNumbers(),
      extensions,
      marked,
      highlightActiveLine(),
      EditorView.lineWrapping,
      keymap.of([...searchKeymap, ...lintKeymap]),
      EditorView.updateListener.of(({ docChanged, changes }) => void (docChanged && this.#changes.push(changes.desc))),
    ];
  }

  /** Starts afresh, so that Undo cannot bring another program back. */
  open(doc: string): void {
    this.#changes = [];
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTop = 0;
  }

  /** Takes in a text that has been edited elsewhere, and changes only the part that differs. */
  follow(text: string): void {
    const old = this.#view.state.doc.toString();
    const shorter = Math.min(old.length, text.length);
    let [from, tail] = [0, 0];
    while (from < shorter && old[from] === text[from]) from += 1;
    while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail += 1;
    this.#view.dispatch({ changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) } });
  }

  showFindings(): void {
    openLintPanel(this.#view);
  }

  snapshot(name: string): Snapshot {
    const view = this.#view;
    const [doc, age]: [Text, number] = [view.state.doc, this.#changes.length];
    const now = (offset: number): number => this.#changes.slice(age).reduce((at, change) => change.mapPos(at), offset);
    const start = (line: number): number => view.state.doc.lineAt(now(offsetOf(doc, { line, column: 1 }))).from;
    return {
      name,
      goTo(position) {
        const anchor = now(offsetOf(doc, position));
        view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
        view.focus();
      },
      mark(marks) {
        const kinds = new Map(marks.toReversed().map(({ line, kind }) => [start(line), kind]));
        const lines = [...kinds].map(([from, kind]) => Decoration.line({ attributes: { "data-mark": kind } }).range(from));
        view.dispatch({ effects: setMarks.of(Decoration.set(lines, true)) });
        if (marks[0]) reveal(view, start(marks[0].line));
      },
      replacer(line, old, insert) {
        const at = offsetOf(doc, { line, column: 1 });
        const around = doc.sliceString(at, doc.lineAt(at).to + old.length - 1);
        const column = around.indexOf(old);
        if (column < 0 || around.includes(old, column + 1)) return undefined;
        return () => {
          const [from, to] = [now(at + column), now(at + column + old.length)];
          if (view.state.sliceDoc(from, to) !== old) return false;
          view.dispatch({ changes: { from, to, insert }, effects: setMarks.of(Decoration.none), userEvent: "input" });
          return true;
        };
      },
    };
  }
}

/** Scrolls the editor alone. On a phone the page must stay at the report that is being read. */
function reveal(view: EditorView, offset: number): void {
  const [{ top, bottom }, box] = [view.lineBlockAt(offset), view.scrollDOM];
  if (top < box.scrollTop || bottom > box.scrollTop + box.clientHeight - 16) box.scrollTop = top - box.clientHeight / 2;
}
