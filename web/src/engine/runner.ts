// Runs one query at a time, and loads the program first if it has changed. Knows nothing of the page.

import { Connection } from "./connection.ts";
import type { Program, Slice, Step, Tool } from "./protocol.ts";

/** How long a step that cannot pause, such as a huge multiplication, may outlast Stop before its worker is replaced. */
const STOP_PATIENCE = 3000;

/** Whoever follows a query. */
export interface Listener {
  print(text: string): void;
  answer(text: string, isLast: boolean): void;
  status(text: string): void;
  /** How many more answers are wanted. */
  askForMore(): Promise<number>;
  /** More of standard input, or nothing for its end. */
  askForInput(): Promise<string | undefined>;
  haltedWhileLoading(status: number): void;
  restarted(): void;
}

export interface Job {
  program: Program;
  /** With none, the program is loaded afresh. */
  query: string;
  tool?: Tool | undefined;
  wanted: number;
  listener: Listener;
  signal: AbortSignal;
}

export class Runner {
  #connection = new Connection();
  #loaded: Program | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  /** Gives the step that ended the job. It starts when the job before it has ended, and throws if the worker dies. */
  run(job: Job): Promise<Step> {
    const ending = this.#queue.then(() => (job.signal.aborted ? ({ kind: "stopped" } as const) : this.#serve(job)));
    this.#queue = ending.catch(() => undefined);
    return ending;
  }

  /** The files that the loaded program has made. */
  async newFiles(): Promise<string[]> {
    const program = this.#connection.isAlive && this.#loaded;
    if (!program) return [];
    const names = await this.#connection.call((service) => service.fileNames());
    return names.filter((name) => name !== "tmp" && name !== program.name && !program.files.has(name));
  }

  readFile(name: string): Promise<Uint8Array<ArrayBuffer> | undefined> {
    return this.#connection.call((service) => service.readFile(name));
  }

  async #serve(job: Job): Promise<Step> {
    const { program, query, listener } = job;
    if (!this.#connection.isAlive) {
      if (this.#loaded) listener.restarted();
      [this.#connection, this.#loaded] = [new Connection(), undefined];
    }
    const old = this.#loaded;
    if (!query || old?.name !== program.name || old.text !== program.text || old.files !== program.files) {
      this.#loaded = undefined;
      await this.#connection.call((service) => service.reset(program));
      // A program's name has no character that needs an escape.
      const quiet = { ...listener, answer: () => undefined, askForMore: () => Promise.resolve(0) };
      const ending = await this.#follow({ ...job, query: `consult('${program.name}')`, tool: undefined, wanted: 1, listener: quiet });
      if (ending.kind === "stopped" || ending.kind === "error") return ending;
      if (ending.kind === "halted") listener.haltedWhileLoading(ending.status);
      this.#loaded = program;
    }
    return query ? this.#follow(job) : { kind: "done" };
  }

  async #follow({ query, tool, wanted, listener, signal }: Job): Promise<Step> {
    const connection = this.#connection;
    let step = await connection.call<Step>((service) => service.start(query, tool));
    let left = wanted;
    while (step.kind === "busy" || step.kind === "input" || (step.kind === "answer" && step.more)) {
      if (step.kind === "input") {
        const text = await unless(signal, listener.askForInput());
        if (!signal.aborted) await connection.call((service) => service.giveInput(text));
      }
      if (left <= 0) left = (await unless(signal, listener.askForMore())) ?? 0;
      const count = left;
      const slice: Slice | undefined =
        left > 0 && !signal.aborted ? await unless(signal, connection.call((service) => service.run(count))) : undefined;
      if (!slice) break;
      for (const event of slice.events) {
        if (event.kind === "output") listener.print(event.text);
        if (event.kind === "answer") listener.answer(event.text, !event.more);
        if (event.kind === "answer") left -= 1;
      }
      listener.status(slice.status);
      step = slice.last;
    }
    listener.print(await connection.call((service) => service.stop(), signal.aborted ? STOP_PATIENCE : undefined));
    return signal.aborted ? { kind: "stopped" } : step;
  }
}

/** The promised value, or nothing as soon as the signal is given. */
function unless<Value>(signal: AbortSignal, promise: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => resolve(undefined);
    if (signal.aborted) giveUp();
    signal.addEventListener("abort", giveUp);
    void promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", giveUp));
  });
}
