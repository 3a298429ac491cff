// Puts the page together.

import { Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { ALL } from "./card.ts";
import { byId, notify, onClick } from "./dom.ts";
import { editing, Editor } from "./editor/editor.ts";
import { findings } from "./editor/findings.ts";
import { help } from "./editor/help.ts";
import { QueryBox } from "./editor/query.ts";
import type { Tool } from "./engine/protocol.ts";
import { connectMenus, openLink, showDesk } from "./menus.ts";
import { TOOL_TITLES } from "./reports/report.ts";
import { Results } from "./results.ts";
import { Desk } from "./work/desk.ts";
import { acceptFiles } from "./work/files.ts";

const desk: Desk = new Desk({
  opened() {
    notify("");
    results.clear();
    editor.open(desk.work.program);
    queryBox.text = desk.work.query;
    byId("findings", HTMLButtonElement).textContent = "Checking…";
  },
  edited: () => editor.follow(desk.work.program),
  changed: () => showDesk(desk),
});

function ask(wanted: number, tool?: Tool): void {
  const query = queryBox.text.trim();
  if (tool && !query) return notify(`Type a query first. ${TOOL_TITLES[tool]} is about the query in the box.`);
  queryBox.remember(query);
  void results.ask(query, wanted, tool);
}

function showFindings(count?: number): void {
  const label = count === undefined ? "Not checked" : count === 0 ? "No problems" : count === 1 ? "1 problem" : `${count} problems`;
  Object.assign(byId("findings", HTMLButtonElement), { textContent: label, className: count ? "quiet troubled" : "quiet" });
}

const shared = [help(() => desk.work.program), Prec.highest(keymap.of([{ key: "Mod-Enter", run: () => (ask(1), true) }]))];
const editor = new Editor(byId("editor", HTMLElement), [
  shared,
  editing("Program", (program) => desk.change({ program })),
  findings(() => desk.program, showFindings),
]);
const queryBox = new QueryBox(byId("query", HTMLElement), [shared, editing("Query", (query) => desk.change({ query }))], () => ask(1));
const results = new Results(desk, editor);

onClick("run", () => ask(1));
onClick("run-all", () => ask(ALL));
for (const tool of Object.keys(TOOL_TITLES) as Tool[]) onClick(`tool-${tool}`, () => ask(1, tool));
onClick("findings", () => editor.showFindings());
addEventListener("keydown", ({ key, defaultPrevented }) => {
  if (key === "Escape" && !defaultPrevented && !document.querySelector("dialog[open]")) results.stop();
});
connectMenus(desk);
acceptFiles(desk);
desk.restore();
void openLink(desk);
