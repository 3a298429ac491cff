// The box for a query, and the history of queries.

import { closeCompletion } from "@codemirror/autocomplete";
import { Prec, type Extension } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { byId, make } from "../dom.ts";
import { earlierQueries, keepQuery } from "../work/store.ts";
import { replaceText } from "./editor.ts";

export class QueryBox {
  readonly #view: EditorView;
  readonly #menu = byId("history", HTMLSelectElement);
  /** While the arrow keys walk the history: what was being typed, then the queries from the newest on. */
  #walk: { texts: string[]; index: number } | undefined;

  constructor(parent: HTMLElement, extensions: Extension, run: () => void) {
    const keys = keymap.of([
      { key: "Enter", run: () => (run(), true) },
      { key: "ArrowUp", run: () => this.#recall(1) },
      { key: "ArrowDown", run: () => this.#recall(-1) },
    ]);
    const hint = placeholder("A query, or nothing to load the program");
    this.#view = new EditorView({ parent, extensions: [Prec.high(keys), extensions, hint, EditorView.lineWrapping] });
    this.#menu.addEventListener("change", () => {
      this.text = this.#menu.value;
      this.#menu.selectedIndex = 0;
      this.#view.focus();
    });
    this.#list();
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  set text(text: string) {
    replaceText(this.#view, text);
  }

  remember(query: string): void {
    if (query) keepQuery(query);
    closeCompletion(this.#view);
    this.#walk = undefined;
    this.#list();
  }

  #list(): void {
    const options = earlierQueries().map((value) => make("option", { value }, value.slice(0, 80)));
    this.#menu.replaceChildren(make("option", { hidden: true }, "History"), ...options);
    [this.#menu.selectedIndex, this.#menu.disabled] = [0, options.length === 0];
  }

  #recall(step: 1 | -1): boolean {
    const { doc, selection } = this.#view.state;
    if (doc.lineAt(selection.main.head).number !== (step > 0 ? 1 : doc.lines)) return false;
    if (this.#walk?.texts[this.#walk.index] !== this.text) {
      this.#walk = { texts: [this.text, ...earlierQueries().filter((query) => query !== this.text.trim())], index: 0 };
    }
    const text = this.#walk.texts[this.#walk.index + step];
    if (text === undefined) return false;
    this.#walk.index += step;
    this.text = text;
    return true;
  }
}
