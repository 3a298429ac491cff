// The likeliest mistakes, as `why` and the check of clues both report them.

import { button, type Child, make, notify, prose } from "../dom.ts";
import type { Mark, Snapshot } from "../editor/editor.ts";
import { marks, type Place, placeRow, section } from "./places.ts";

interface Suspect extends Place {
  reasons: string[];
  edit?: { action: "add" | "replace"; goal: string };
}

export interface Suspicion {
  suspects?: Suspect[];
  standing?: string;
}

function suspectRow(snapshot: Snapshot, suspect: Suspect): HTMLElement {
  const { file, line, goal, edit, reasons } = suspect;
  const replace = file === snapshot.name && edit?.action === "replace" && snapshot.replacer(line, goal, edit.goal);
  const offer = button("Make this edit", () => {
    if (replace && replace()) offer.replaceWith(make("p", "note", "The edit is made. Run the query again."));
    else notify("That line has changed since the report was made.");
  });
  return placeRow(snapshot, suspect, ...reasons.map((reason) => make("p", "", ...prose(reason))), replace && offer);
}

export function suspects(snapshot: Snapshot, { suspects: all = [], standing }: Suspicion): { part: Child; marks: Mark[] } {
  const [first, ...others] = standing === "weak" ? [] : all;
  if (!first) return { part: undefined, marks: [] };
  const rows = others.map((other) => suspectRow(snapshot, other));
  const rest = rows.length > 0 && make("details", "", make("summary", "", `Other suspects (${rows.length})`), ...rows);
  const title = standing === "likely" ? "The likeliest mistake" : "A possible mistake";
  return { part: section(title, "suspect", [suspectRow(snapshot, first), rest]), marks: marks(snapshot, [first], "suspect") };
}
