// Chooses how a tool's report is drawn.

import { type Child, make } from "../dom.ts";
import type { Snapshot } from "../editor/editor.ts";
import type { Tool } from "../engine/protocol.ts";
import { linked } from "./places.ts";
import { type Checked, clues, show, type Shown } from "./puzzle.ts";
import { steps, type Worked } from "./steps.ts";
import { tree } from "./tree.ts";
import { type Why, why } from "./why.ts";

export const TOOL_TITLES: Record<Tool, string> = { why: "Why", show: "Table", clues: "Clues", steps: "Steps", tree: "Search tree" };

function drawn(snapshot: Snapshot, tool: Tool, text: string, data: object): Child[] | undefined {
  if ("declined" in data) return undefined;
  if (tool === "why") return why(snapshot, data as Why);
  if (tool === "show") return show(data as Shown);
  return tool === "clues" ? clues(snapshot, data as Checked, text) : steps(snapshot, data as Worked, text);
}

export function report(snapshot: Snapshot, tool: Tool, text: string, json: string): HTMLElement {
  if (tool === "tree") return make("div", "report", ...tree(text));
  const parts = drawn(snapshot, tool, text, JSON.parse(json) as object);
  if (!parts) return make("div", "report", make("p", "", ...linked(snapshot, text)));
  const whole = make("details", "as-text", make("summary", "", "The report as text"), make("pre", "", ...linked(snapshot, text)));
  return make("div", "report", ...parts, whole);
}
