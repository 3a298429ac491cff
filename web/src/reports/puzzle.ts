// A puzzle's answer as tables, and the check of its clues. docs/puzzles.md gives the JSON.

import { type Child, make } from "../dom.ts";
import type { Snapshot } from "../editor/editor.ts";
import { marks, type Place, placeRow, section, verdict } from "./places.ts";
import { suspects, type Suspicion } from "./suspects.ts";

interface Table {
  kind: "logic_grid" | "table" | "grid";
  name: string;
  header: string[];
  rows: string[][];
}

export interface Shown {
  answers: { tables: Table[]; bindings: Record<string, string> }[];
  more: boolean | null;
}

export interface Checked extends Suspicion {
  clues: Place[];
  redundant: Place[];
  unchecked: Place[];
  varying: { name: string; values?: string[] }[];
}

/** A table may be wider than the page, and the keyboard can scroll it. */
export function scrolling(label: string, contents: HTMLElement): HTMLElement {
  return make("div", { className: "scrolling", tabIndex: 0, role: "group", ariaLabel: label }, contents);
}

function table({ kind, name, header, rows }: Table): HTMLElement {
  const head = header.length > 0 && make("thead", "", make("tr", "", ...header.map((text) => make("th", { scope: "col" }, text))));
  const body = make("tbody", "", ...rows.map((row) => make("tr", "", ...row.map((text) => make("td", "", text)))));
  return scrolling(name || "Table", make("table", kind === "grid" ? "board" : "listing", name && make("caption", "", name), head, body));
}

export function show({ answers: [first], more }: Shown): Child[] | undefined {
  if (!first) return undefined;
  const bindings = Object.entries(first.bindings).map(([name, value]) => make("pre", "", `${name} = ${value}`));
  return [...first.tables.map(table), ...bindings, more && make("p", "note", "There are more answers. Clues says how they differ.")];
}

export function clues(snapshot: Snapshot, report: Checked, text: string): Child[] {
  const rows = (places: Place[]): Child[] => places.map((place) => placeRow(snapshot, place));
  const suspected = suspects(snapshot, report);
  snapshot.mark([...suspected.marks, ...marks(snapshot, report.redundant, "redundant")]);
  const differences = report.varying.map(({ name, values }) => make("p", "", make("code", "", name), values && ` is ${values.join(" or ")}`));
  return [
    verdict(text),
    suspected.part,
    section("The answers differ in", "", differences),
    section(`Of its ${report.clues.length} clues, any one of these can go`, "redundant", rows(report.redundant)),
    section("Not checked, as the search was cut short", "", rows(report.unchecked)),
  ];
}
