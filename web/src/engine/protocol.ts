// What the engine says: the JSON of web/engine, and of `hopple --check --json`.

export type Tool = "why" | "tree" | "show" | "clues" | "steps";

export type Step =
  | { kind: "busy" | "input" | "done" | "stopped" }
  | { kind: "answer"; text: string; more: boolean }
  | { kind: "report"; text: string; json: string }
  | { kind: "error"; text: string }
  | { kind: "halted"; status: number };

/** A short stretch of a run: what it printed or answered, and where it has got to. */
export interface Slice {
  events: (Step | { kind: "output"; text: string })[];
  last: Step;
  status: string;
}

export type Files = ReadonlyMap<string, Uint8Array<ArrayBuffer>>;

export interface Program {
  name: string;
  text: string;
  files: Files;
}

/** Both count from 1, and the column counts characters. */
export interface Position {
  line: number;
  column: number;
}

export interface Extent extends Position {
  file: string;
  end: Position;
}

export type Finding = (Extent | { file: null }) & {
  severity: "error" | "warning";
  message: string;
  notes: string[];
  help: string[];
  edit: (Extent & { text: string }) | null;
};

export interface Topic {
  name: string;
  signature: string;
  description: string;
  library: string | null;
  isFunction: boolean;
}

/** The most text that is shown of one answer, or of one query's output. */
export const LONGEST_TEXT = 100_000;
