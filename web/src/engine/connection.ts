// The page's side of one worker: starts it, and notices when it has died.

import { type Remote, wrap } from "comlink";
import type { Service } from "./worker.ts";

let compiled: Promise<WebAssembly.Module> | undefined;

/** A file beside this script. It has the script's own version mark, so that a cache cannot mix two builds. */
function address(name: string): URL {
  return new URL(name + new URL(import.meta.url).search, import.meta.url);
}

/** Compiling from bytes works with whatever content type the host sends. */
async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(address("hopple.wasm"));
  if (!response.ok) throw new Error(`hopple.wasm could not be fetched, with status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export class Connection {
  isAlive = true;
  readonly #worker = new Worker(address("worker.js"), { type: "module" });
  readonly #service = wrap<Service>(this.#worker);
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #ready = (compiled ??= compile()).then(
    (module) => this.#service.init(module),
    (error: unknown) => {
      compiled = undefined;
      throw error;
    },
  );

  constructor() {
    this.#worker.addEventListener("error", (event) => this.close(event.message || "its worker could not start"));
    // The first call reports it.
    this.#ready.catch(() => undefined);
  }

  /** A call that fails, or that takes longer than `patience` milliseconds, ends the worker. */
  async call<Result>(request: (service: Remote<Service>) => Promise<Result>, patience?: number): Promise<Result> {
    if (!this.isAlive) throw new Error("its worker has ended");
    let timer: ReturnType<typeof setTimeout> | undefined;
    let abandon: ((error: Error) => void) | undefined;
    try {
      return await new Promise<Result>((resolve, reject) => {
        this.#waiting.add((abandon = reject));
        const send = (): Promise<Result> => {
          if (patience) timer = setTimeout(() => this.close("it did not answer"), patience);
          return request(this.#service);
        };
        this.#ready.then(send).then(resolve, reject);
      });
    } catch (error) {
      this.close("its worker has ended");
      throw error;
    } finally {
      clearTimeout(timer);
      if (abandon) this.#waiting.delete(abandon);
    }
  }

  close(reason: string): void {
    this.isAlive = false;
    this.#worker.terminate();
    for (const abandon of this.#waiting) abandon(new Error(reason));
  }
}
