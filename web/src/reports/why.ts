// Why a query holds or fails. docs/why.md gives the JSON.

import { type Child, make, prose } from "../dom.ts";
import type { Snapshot } from "../editor/editor.ts";
import { marks, type Place, placeRow, section } from "./places.ts";
import { suspects, type Suspicion } from "./suspects.ts";

/** This many levels of a proof start unfolded. */
const OPEN_LEVELS = 2;

interface Proof {
  proof: (Place & Proof)[];
  truncated?: boolean;
}

interface Conflicting extends Place {
  unsure?: boolean;
  inside?: Conflicting[];
}

interface Failure extends Suspicion {
  conflict?: Conflicting[];
  furthest?: (Place & { values: string; reason: string; nearest?: Place }) | null;
}

export type Why = { query: string } & (
  | ({ result: "success"; bindings: Record<string, string> } & Proof)
  | ({ result: "failure" } & Failure)
  | { result: "halt" | "declined" }
);

function proofRows(snapshot: Snapshot, { proof, truncated }: Proof, level: number): Child[] {
  const rows = proof.map((step) => {
    if (step.proof.length === 0 && !step.truncated) return make("div", "leaf", placeRow(snapshot, step));
    const steps = make("div", "nested", ...proofRows(snapshot, step, level + 1));
    return make("details", { open: level < OPEN_LEVELS }, make("summary", "", placeRow(snapshot, step)), steps);
  });
  return [...rows, truncated && make("p", "note", "Some steps are left out here.")];
}

function conflictRows(snapshot: Snapshot, goals: Conflicting[]): Child[] {
  return goals.flatMap((goal) => [
    placeRow(snapshot, goal, goal.unsure && make("p", "note", "It may not be needed: without it, the retry looped or raised an error.")),
    goal.inside && make("div", "nested", ...conflictRows(snapshot, goal.inside)),
  ]);
}

function flattened(goals: Conflicting[]): Place[] {
  return goals.flatMap((goal) => [goal, ...flattened(goal.inside ?? [])]);
}

function failure(snapshot: Snapshot, report: Failure): Child[] {
  const { conflict = [], furthest } = report;
  const suspected = suspects(snapshot, report);
  snapshot.mark([...suspected.marks, ...marks(snapshot, flattened(conflict), "conflict")]);
  const title = conflict.length === 1 ? "This goal cannot hold" : "These goals cannot all hold";
  const reached = furthest && [
    placeRow(snapshot, furthest, make("p", "", ...prose(furthest.reason))),
    furthest.nearest && placeRow(snapshot, furthest.nearest),
  ];
  return [suspected.part, section(title, "conflict", conflictRows(snapshot, conflict)), section("The search got furthest here", "", reached ?? [])];
}

export function why(snapshot: Snapshot, report: Why): Child[] | undefined {
  const claim = (...rest: Child[]): HTMLElement => make("p", "verdict", make("code", "", report.query), ...rest);
  if (report.result === "failure" && report.conflict) return [claim(" fails."), ...failure(snapshot, report)];
  if (report.result !== "success") return undefined;
  const values = Object.entries(report.bindings).map(([name, value]) => `${name} = ${value}`).join(", ");
  return [claim(" holds", values && ", with ", make("code", "", values), "."), section("Proof", "proof", proofRows(snapshot, report, 0))];
}
