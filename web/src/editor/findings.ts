// Underlines the findings of `--check`, each with its suggested edit.

import { type Action, type Diagnostic, linter, lintGutter } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { make, prose } from "../dom.ts";
import { check } from "../engine/checker.ts";
import type { Extent, Finding, Position, Program } from "../engine/protocol.ts";

/** The engine counts characters, and the editor UTF-16 units. */
export function offsetOf(doc: Text, { line, column }: Position): number {
  if (line > doc.lines) return doc.length;
  const { from, text } = doc.line(Math.max(1, line));
  return from + Array.from(text).slice(0, column - 1).join("").length;
}

function mend(doc: Text, edit: Extent & { text: string }): Action {
  const changes = { from: offsetOf(doc, edit), to: offsetOf(doc, edit.end), insert: edit.text };
  const [old, text] = [doc.sliceString(changes.from, changes.to), edit.text].map((part) => part.trim().slice(0, 40));
  const name = !text ? `Remove ${old || "the space"}` : old ? `Change to ${text}` : `Insert ${text}`;
  // Once the text has changed the edit may not fit, and a new check is on its way.
  return { name, apply: (view) => void (view.state.doc.eq(doc) && view.dispatch({ changes, userEvent: "input" })) };
}

function underline(doc: Text, name: string, finding: Finding): Diagnostic {
  const { severity, notes, help, edit } = finding;
  const isHere = finding.file !== null && finding.file === name;
  const message = finding.file === null || isHere ? finding.message : `${finding.file}:${finding.line}: ${finding.message}`;
  const advice = (): HTMLElement[] => [...notes, ...help].map((text) => make("p", "", ...prose(text)));
  return {
    from: isHere ? offsetOf(doc, finding) : 0,
    to: isHere ? offsetOf(doc, finding.end) : 0,
    severity,
    message,
    renderMessage: () => make("div", "finding", make("strong", "", ...prose(message)), ...advice()),
    actions: edit?.file === name ? [mend(doc, edit)] : [],
  };
}

/** `onChecked` is given the number of findings, or nothing if the check could not finish. */
export function findings(program: () => Program, onChecked: (count?: number) => void): Extension {
  const source = linter(
    async ({ state: { doc } }) => {
      const checked = program();
      const found = await check(checked).catch(() => undefined);
      if (checked.text === program().text) onChecked(found?.length);
      return (found ?? []).map((finding) => underline(doc, checked.name, finding));
    },
    { delay: 600 },
  );
  return [source, lintGutter()];
}
