// Runs what the visitor asks, with a card for each query and a status line for the one that is running.

import { Card } from "./card.ts";
import { button, byId, download, make, messageOf, notify, onClick } from "./dom.ts";
import type { Editor } from "./editor/editor.ts";
import type { Tool } from "./engine/protocol.ts";
import { Runner } from "./engine/runner.ts";
import type { Desk } from "./work/desk.ts";

const MOST_CARDS = 30;
/** A query that ends sooner than this, in milliseconds, shows no status line. */
const QUIET_TIME = 250;

export class Results {
  readonly #list = byId("results", HTMLElement);
  readonly #bar = byId("status-bar", HTMLElement);
  readonly #runner = new Runner();
  readonly #desk: Desk;
  readonly #editor: Editor;
  #running: AbortController | undefined;
  #ticker: ReturnType<typeof setInterval> | undefined;
  #figures = "";

  constructor(desk: Desk, editor: Editor) {
    [this.#desk, this.#editor] = [desk, editor];
    onClick("stop", () => this.stop());
  }

  stop(): void {
    this.#running?.abort();
  }

  clear(): void {
    this.stop();
    this.#list.replaceChildren();
    byId("written", HTMLElement).replaceChildren();
  }

  /** Ends the query before, if it is still open. */
  async ask(query: string, wanted: number, tool?: Tool): Promise<void> {
    this.stop();
    const { signal } = (this.#running = new AbortController());
    const snapshot = this.#editor.snapshot(this.#desk.work.name);
    snapshot.mark([]);
    const card = new Card(snapshot, query, tool, {
      stop: () => this.stop(),
      explain: () => void this.ask(query, 1, "why"),
      status: (figures) => this.#showStatus(figures),
    });
    signal.addEventListener("abort", () => card.end({ kind: "stopped" }));
    this.#list.prepend(card.element);
    this.#list.children[MOST_CARDS]?.remove();
    this.#list.parentElement?.scrollTo(0, 0);
    card.element.scrollIntoView({ block: "nearest" });
    this.#showStatus("");
    try {
      await this.#desk.ready;
      card.end(await this.#runner.run({ program: this.#desk.program, query, tool, wanted, listener: card.listener, signal }));
      await this.#listWrittenFiles();
    } catch (error) {
      card.end({ kind: "error", text: `error: the engine has stopped: ${messageOf(error)}.\nYour program is safe, and the next query starts a new engine.` });
    }
  }

  async #listWrittenFiles(): Promise<void> {
    const save = async (name: string): Promise<void> => {
      const bytes = await this.#runner.readFile(name).catch(() => undefined);
      if (bytes) download(name, bytes);
      else notify(`\`${name}\` is a folder, or is no longer there.`);
    };
    const names = (await this.#runner.newFiles()).slice(0, 100);
    const buttons = names.map((name) => button(name, () => void save(name), { ariaLabel: `Download ${name}` }));
    byId("written", HTMLElement).replaceChildren(...(names.length > 0 ? [make("span", "", "The program wrote"), ...buttons] : []));
  }

  #showStatus(figures: string | undefined): void {
    this.#figures = figures ?? "";
    if (figures === undefined) {
      clearInterval(this.#ticker);
      [this.#ticker, this.#bar.hidden] = [undefined, true];
    } else {
      const start = performance.now();
      this.#ticker ??= setInterval(() => {
        const seconds = `${((performance.now() - start) / 1000).toFixed(1)} s`;
        byId("status", HTMLElement).textContent = this.#figures ? `${seconds}, ${this.#figures}` : seconds;
        this.#bar.hidden = false;
      }, QUIET_TIME);
    }
  }
}
