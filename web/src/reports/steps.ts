// A worked solution, on a grid that fills in step by step. It draws the facts that it is given, and deduces nothing.

import { button, type Child, make } from "../dom.ts";
import type { Snapshot } from "../editor/editor.ts";
import { marks, type Place, placeRow, verdict } from "./places.ts";
import { scrolling } from "./puzzle.ts";

interface Fact {
  variable: string;
  value?: number;
  not?: number[];
}

/** docs/puzzles.md gives the JSON. */
export interface Worked {
  categories: { name: string; variables: string[] }[];
  values: { value: number; name: string }[];
  /** Names of variables, and numbers that are given. */
  grid: (string | number)[][];
  given: Fact[];
  steps: { text: string; clues: Place[]; groups: string[]; facts: Fact[] }[];
}

/** What some facts say of a variable and a value. */
type Knowledge = (variable: string, value: number) => "yes" | "no" | "open";

function knowledge({ categories }: Worked, facts: Fact[]): Knowledge {
  const placed = new Map(facts.flatMap(({ variable, value }) => (value === undefined ? [] : [[variable, value] as const])));
  const ruledOut = new Set(facts.flatMap(({ variable, not = [] }) => not.map((value) => `${value} ${variable}`)));
  // A placed value is struck from the rest of its group without a fact. A lone category with no name is not a group.
  for (const { variables } of categories.filter(({ name }) => name || categories.length > 1)) {
    const taken = variables.flatMap((variable) => placed.get(variable) ?? []);
    for (const value of taken) for (const variable of variables) ruledOut.add(`${value} ${variable}`);
  }
  return (variable, value) => {
    if (placed.has(variable)) return placed.get(variable) === value ? "yes" : "no";
    return ruledOut.has(`${value} ${variable}`) ? "no" : "open";
  };
}

function logicGrid({ categories, values }: Worked, now: Knowledge, before: Knowledge): HTMLElement {
  const cell = (variable: string, value: number): HTMLElement => {
    const state = now(variable, value);
    const className = state === before(variable, value) ? state : `${state} fresh`;
    return make("td", { className, ariaLabel: state }, { yes: "●", no: "×", open: "" }[state]);
  };
  const row = (variable: string): HTMLElement =>
    make("tr", "", make("th", { scope: "row" }, variable), ...values.map(({ value }) => cell(variable, value)));
  const blocks = categories.map(({ name, variables }) => {
    const head = make("tr", "", make("td", "title", name), ...values.map((value) => make("th", { scope: "col" }, make("span", "", value.name))));
    return make("table", "logic", make("thead", "", head), make("tbody", "", ...variables.map(row)));
  });
  return make("div", values.some(({ name }) => name.length > 2) ? "blocks upright" : "blocks", ...blocks);
}

function board({ grid, values }: Worked, now: Knowledge, before: Knowledge): HTMLElement {
  const cell = (entry: string | number): HTMLElement => {
    if (typeof entry === "number") return make("td", "given", String(entry));
    const placed = values.find(({ value }) => now(entry, value) === "yes");
    const isFresh = values.some(({ value }) => now(entry, value) !== before(entry, value));
    return make("td", { className: isFresh ? "yes fresh" : "yes", title: entry }, placed?.name);
  };
  return make("table", "board", make("tbody", "", ...grid.map((row) => make("tr", "", ...row.map(cell)))));
}

export function steps(snapshot: Snapshot, report: Worked, text: string): Child[] {
  const count = report.steps.length;
  const slider = make("input", { type: "range", min: "0", max: String(count), value: "0", ariaLabel: "Step" });
  const [counter, picture] = [make("span", "counter"), make("div", "")];
  const caption = make("div", { className: "part clue", ariaLive: "polite" });
  const after = (done: number): Knowledge => knowledge(report, [...report.given, ...report.steps.slice(0, done).flatMap(({ facts }) => facts)]);
  const goTo = (wanted: number): void => {
    const done = Math.min(count, Math.max(0, wanted));
    const { text: sentence = "This is what is known before any step.", clues = [], groups = [] } = report.steps[done - 1] ?? {};
    const [now, before] = [after(done), after(Math.max(0, done - 1))];
    [slider.valueAsNumber, counter.textContent] = [done, `Step ${done} of ${count}`];
    [back.ariaDisabled, forward.ariaDisabled] = [String(done === 0), String(done === count)];
    picture.replaceChildren(report.grid.length > 0 ? board(report, now, before) : logicGrid(report, now, before));
    const grounds = groups.length > 0 ? [make("p", "note", `By ${groups.join(", ")}.`)] : [];
    caption.replaceChildren(make("p", "", sentence), ...clues.map((clue) => placeRow(snapshot, clue)), ...grounds);
    snapshot.mark(marks(snapshot, clues, "clue"));
  };
  const back = button("Back", () => goTo(slider.valueAsNumber - 1));
  const forward = button("Next step", () => goTo(slider.valueAsNumber + 1), { className: "primary" });
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));
  goTo(0);
  return [verdict(text), make("div", "controls", back, forward, slider, counter), scrolling("Logic grid", picture), caption];
}
