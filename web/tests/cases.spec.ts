// The project's query cases on the WebAssembly build, under Node, so that 32-bit faults show. tests/cases.rs gives the format.

import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { Engine, initSync } from "../generated/hopple.js";
import type { Step } from "../src/engine/protocol.ts";

const ROOT = "../tests/cases";

/** A case with one of these has another result in a browser. */
const OUT_OF_REACH = [
  // There are no processes, links or executable, and sleeping takes no time.
  /\b(shell|process_\w+|pipe|link_file)\(|\brun\('echo|\bexecutable\b|stops\(sleep/,
  // The last digit of a power or an exponential is that of another maths library.
  /\bexp\(1\)|10\*\* -5/,
  // A rational takes fewer bytes where words have 32 bits.
  /max_rational_size/,
];

interface Case {
  query: string;
  expected: string[];
}

function parse(text: string): { program: string; cases: Case[] } {
  const [clauses, cases]: [string[], Case[]] = [[], []];
  for (const block of text.replace(/\r\n/g, "\n").split(/\n\s*\n/)) {
    const lines = block.replace(/^(# .*(\n|$))+/, "").replace(/\n$/, "").split("\n");
    const end = lines.findIndex((line) => line.endsWith(".")) + 1;
    if (lines[0]?.startsWith("?- ")) cases.push({ query: lines.slice(0, end).join("\n").slice(3), expected: lines.slice(end) });
    else if (!lines[0]?.startsWith("$ ")) clauses.push(...lines.filter((line) => !line.startsWith("# ")), "");
  }
  return { program: clauses.join("\n"), cases };
}

function quoted(output: string): string[] {
  return (output.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => `${line.endsWith("\n") ? "|" : "|-"} ${line}`.trimEnd());
}

function run(program: string, query: string): string[] {
  const engine = new Engine();
  const files = { "driver.pl": readFileSync(`${ROOT}/driver.pl`), "program.pl": Buffer.from(program), "query.pl": Buffer.from(`${query}\n`) };
  for (const [name, bytes] of Object.entries(files)) engine.writeFile(name, bytes);
  let step: Step = { kind: "busy" };
  engine.start("consult(driver), consult(program), acceptance_run('query.pl')");
  while (step.kind === "busy" || step.kind === "input") {
    if (step.kind === "input") engine.giveInput();
    step = JSON.parse(engine.resume(10_000)) as Step;
  }
  engine.stop();
  // The driver brackets each answer with the characters 2 and 3.
  const parts = engine.takeOutput().replaceAll("\x03", "\x02").split("\x02");
  engine.free();
  const lines = parts.flatMap((part, index) => (index % 2 ? [part] : quoted(part)));
  const status = step.kind === "halted" ? step.status : step.kind === "answer" ? 0 : 2;
  return status === 0 && lines.length > 0 ? lines : [...lines, `exit ${status}`];
}

test.beforeAll(() => void initSync({ module: readFileSync("dist/hopple.wasm") }));

for (const file of readdirSync(ROOT, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".cases"))) {
  const { program, cases } = parse(readFileSync(`${ROOT}/${file}`, "utf8"));
  if (cases.length === 0) continue;
  test(file, () => {
    const results = cases.filter(({ query }) => !OUT_OF_REACH.some((mark) => mark.test(query))).map((one) => ({ ...one, actual: run(program, one.query) }));
    expect(results.filter(({ expected, actual }) => expected.join("\n") !== actual.join("\n"))).toEqual([]);
  });
}
