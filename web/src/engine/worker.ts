// The worker's side. It runs only when asked and only briefly, so the page stops a query by not asking again.

import { expose } from "comlink";
import init, { Engine } from "../../generated/hopple.js";
import { type Finding, LONGEST_TEXT, type Program, type Slice, type Step, type Tool, type Topic } from "./protocol.ts";

const SLICE_MILLISECONDS = 40;
const FUEL = 20_000;

let engine: Engine;

const service = {
  async init(module: WebAssembly.Module): Promise<void> {
    await init({ module_or_path: module });
    engine = new Engine();
  },

  /** Makes a new machine, with the program among its files. */
  reset({ name, text, files }: Program): void {
    engine.free();
    engine = new Engine();
    for (const [file, bytes] of files) engine.writeFile(file, bytes);
    engine.writeFile(name, new TextEncoder().encode(text));
    // One stream for both keeps messages in order with the program's output, as at a terminal.
    engine.start("set_stream(user_output, alias(user_error))");
    engine.resume(FUEL);
  },

  start(query: string, tool?: Tool): Step {
    return JSON.parse(engine.start(query, tool)) as Step;
  },

  /** Runs on until the slice's time is up, or until it has the answers that are wanted. */
  run(wanted: number): Slice {
    const events: Slice["events"] = [];
    const end = performance.now() + SLICE_MILLISECONDS;
    for (let left = wanted; ; ) {
      const last = JSON.parse(engine.resume(FUEL)) as Step;
      const text = engine.takeOutput() + engine.takeMessages();
      if (text) events.push({ kind: "output", text: text.slice(-LONGEST_TEXT - 1) });
      if (last.kind === "answer") events.push({ ...last, text: last.text.slice(0, LONGEST_TEXT + 1) });
      const goesOn = last.kind === "busy" || (last.kind === "answer" && last.more && --left > 0);
      if (!goesOn || performance.now() > end) return { events, last, status: engine.status() ?? "" };
    }
  },

  giveInput(text?: string): void {
    engine.giveInput(text);
  },

  /** Ends the query, and gives what its cleanup handlers print. */
  stop(): string {
    engine.stop();
    return engine.takeOutput().slice(-LONGEST_TEXT - 1);
  },

  fileNames(): string[] {
    return engine.fileNames();
  },

  readFile(name: string): Uint8Array<ArrayBuffer> | undefined {
    return engine.readFile(name)?.slice();
  },

  check(program: Program): Finding[] {
    service.reset(program);
    return engine.check(program.name, program.text).map((line) => JSON.parse(line) as Finding);
  },

  reference(): Topic[] {
    return JSON.parse(engine.reference()) as Topic[];
  },
};

export type Service = typeof service;
expose(service);
