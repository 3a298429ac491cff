// Places in the program, as links to their lines.

import { button, type Child, make } from "../dom.ts";
import type { Mark, Snapshot } from "../editor/editor.ts";

/** As docs/why.md describes it. */
export interface Place {
  file: string | null;
  line: number;
  goal: string;
  comment?: string;
}

function link(snapshot: Snapshot, text: string, line: number, column = 1): HTMLElement {
  return button(text, () => snapshot.goTo({ line, column }), { className: "place" });
}

/** Text as the command line prints it, where each `file:line` of the program is a link. */
export function linked(snapshot: Snapshot, text: string): Child[] {
  const name = snapshot.name.replaceAll(".", "\\.");
  return text.split(new RegExp(`((?<![\\w.-])${name}:\\d+(?::\\d+)?|^error(?=:)|^warning(?=:))`, "m")).map((part, index) => {
    const [, line, column] = part.split(":");
    if (index % 2 === 0) return part;
    return line ? link(snapshot, part, Number(line), Number(column ?? 1)) : make("strong", part, part);
  });
}

export function placeRow(snapshot: Snapshot, { file, line, goal, comment }: Place, ...more: Child[]): HTMLElement {
  const elsewhere = file === null ? "asserted" : file === "query" ? file : `${file}:${line}`;
  const where = file === snapshot.name ? link(snapshot, `line ${line}`, line) : make("span", "elsewhere", elsewhere);
  return make("div", "row", where, make("div", "", make("code", "", goal), comment && make("span", "comment", comment), ...more));
}

export function marks(snapshot: Snapshot, places: Place[], kind: Mark["kind"]): Mark[] {
  return places.filter(({ file }) => file === snapshot.name).map(({ line }) => ({ line, kind }));
}

/** Nothing, if there are no rows. */
export function section(title: string, kind: string, rows: Child[]): Child {
  return rows.length > 0 && make("section", `part ${kind}`, make("h3", "", title), ...rows);
}

/** A report's first line is its verdict. */
export function verdict(text: string): HTMLElement {
  return make("p", "verdict", text.split("\n", 1)[0]);
}
