// Completion and help, from the reference and from the names in the program.

import { autocompletion, type Completion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import { make, prose } from "../dom.ts";
import { reference } from "../engine/checker.ts";
import type { Topic } from "../engine/protocol.ts";

export function describe(topics: Topic[]): HTMLElement {
  const parts = topics.flatMap(({ signature, description, library, isFunction }) => [
    make("dt", "", make("code", "", signature), make("small", "", isFunction ? "function" : library && `library(${library})`)),
    make("dd", "", ...prose(description)),
  ]);
  return make("dl", "topics", ...parts);
}

async function complete(context: CompletionContext, program: string): Promise<CompletionResult | null> {
  const word = context.matchBefore(/[\p{L}\p{N}_]+/u);
  const isCode = !["comment", "string"].includes(syntaxTree(context.state).resolveInner(context.pos, -1).name);
  if (!word || !isCode || !/^[a-z]/.test(word.text) || (word.text.length < 3 && !context.explicit)) return null;
  const options = new Map<string, Completion>();
  const topics = await reference();
  for (const { name: label, library } of topics.filter(({ name }) => name.startsWith(word.text))) {
    options.set(label, { label, detail: library ?? "", info: () => describe(topics.filter(({ name }) => name === label)) });
  }
  for (const [label] of program.matchAll(/^[a-z]\w*(?=\(|\s*(:-|-->|\.))/gm)) {
    if (label.startsWith(word.text)) options.set(label, { label, detail: "this program", boost: 1 });
  }
  return { from: word.from, options: [...options.values()] };
}

async function hover(view: EditorView, position: number, side: -1 | 1): Promise<Tooltip | null> {
  const { from, to } = syntaxTree(view.state).resolveInner(position, side);
  const word = view.state.sliceDoc(from, to);
  const topics = (await reference()).filter(({ name }) => name === word);
  return topics.length > 0 ? { pos: from, end: to, create: () => ({ dom: describe(topics) }) } : null;
}

export function help(program: () => string): Extension {
  const completion = autocompletion({ override: [(context) => complete(context, program())], icons: false, selectOnOpen: false });
  return [completion, hoverTooltip(hover, { hoverTime: 500 })];
}
