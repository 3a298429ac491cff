// One query among the results: its output, its answers, and what it waits for.

import { button, type Child, make } from "./dom.ts";
import type { Snapshot } from "./editor/editor.ts";
import { LONGEST_TEXT, type Step, type Tool } from "./engine/protocol.ts";
import type { Listener } from "./engine/runner.ts";
import { linked } from "./reports/places.ts";
import { report, TOOL_TITLES } from "./reports/report.ts";

/** "All" asks again after this many, since a query may have no end of answers. */
export const ALL = 1000;

export interface CardActions {
  stop(): void;
  explain(): void;
  /** The engine is at work, with these figures, or is waiting for the visitor. */
  status(figures: string | undefined): void;
}

export class Card {
  readonly element: HTMLElement;
  readonly #body = make("div", "body");
  readonly #foot = make("div", "foot");
  readonly #snapshot: Snapshot;
  readonly #actions: CardActions;
  readonly #query: string;
  readonly #tool: Tool | undefined;
  /** The pieces of output that are shown, the oldest first. */
  readonly #output: HTMLElement[] = [];
  #outputLength = 0;
  #answers = 0;
  #isWaiting = false;
  #hasEnded = false;

  constructor(snapshot: Snapshot, query: string, tool: Tool | undefined, actions: CardActions) {
    [this.#snapshot, this.#query, this.#tool, this.#actions] = [snapshot, query, tool, actions];
    const title = query ? [tool && make("span", "badge", TOOL_TITLES[tool]), make("code", "", query)] : [`Load ${snapshot.name}`];
    this.element = make("article", { className: "card", ariaBusy: "true", tabIndex: -1 }, make("h2", "", ...title), this.#body, this.#foot);
  }

  readonly listener: Listener = {
    print: (text) => this.#print(text),
    answer: (text, isLast) => this.#answer(text, isLast),
    status: (figures) => void (this.#hasEnded || this.#actions.status(figures)),
    haltedWhileLoading: (status) => this.#note(`The program halted with status ${status} while it was loading.`),
    restarted: () => this.#note("The engine was restarted, so the program is loaded again."),
    askForMore: () =>
      this.#ask<number>((reply) => [
        button("Next", () => reply(1), { className: "primary" }),
        button(this.#answers < ALL ? "All the rest" : "Next 1,000", () => reply(ALL)),
        button("Enough", () => this.#actions.stop()),
      ]),
    askForInput: () =>
      this.#ask<string | undefined>((reply) => {
        const box = make("textarea", { ariaLabel: "Input for the program", placeholder: "The program waits for input", rows: 1, spellcheck: false });
        const send = (): void => {
          this.#print(`${box.value}\n`, "typed");
          reply(`${box.value}\n`);
        };
        box.addEventListener("keydown", (event) => {
          if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
          event.preventDefault();
          send();
        });
        queueMicrotask(() => box.focus());
        return [box, button("Send", send, { className: "primary" }), button("End of input", () => reply(undefined)), button("Stop", () => this.#actions.stop())];
      }),
  };

  /** Only the first ending counts. */
  end(step: Step): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#offer([]);
    this.#actions.status(undefined);
    const why = (label: string): HTMLElement => button(label, () => this.#actions.explain());
    if (step.kind === "report" && this.#tool) this.#body.append(report(this.#snapshot, this.#tool, step.text, step.json));
    else if (step.kind === "error") this.#body.append(make("pre", "fault", ...linked(this.#snapshot, step.text.slice(0, LONGEST_TEXT))));
    else if (step.kind === "halted") this.#note(`The program halted with status ${step.status}.`);
    else if (step.kind === "stopped" && !(this.#isWaiting && this.#answers > 0)) this.#note("Stopped.");
    else if (!this.#query) this.#note("Loaded.");
    else if (this.#answers === 0) this.#body.append(make("div", "controls", make("code", "false", "false."), why("Why not?")));
    else if (step.kind !== "stopped" && (step.kind === "done" || this.#answers > 1)) {
      this.#note(`No more answers: ${this.#answers.toLocaleString("en")} in all.`);
    }
  }

  /** Shows controls until one of them replies. */
  async #ask<Reply>(controls: (reply: (value: Reply) => void) => Child[]): Promise<Reply> {
    this.#actions.status(undefined);
    this.#isWaiting = true;
    const value = await new Promise<Reply>((reply) => this.#offer(controls(reply)));
    this.#isWaiting = false;
    this.#offer([]);
    this.element.ariaBusy = "true";
    this.#actions.status("");
    return value;
  }

  /** The focus stays in the card, so that Enter can ask for one answer after another. */
  #offer(controls: Child[]): void {
    const hadFocus = this.#foot.contains(document.activeElement) || document.activeElement === this.element;
    this.#foot.replaceChildren(make("div", "controls", ...controls));
    this.element.ariaBusy = "false";
    if (hadFocus) (this.#foot.querySelector("button") ?? this.element).focus({ preventScroll: controls.length === 0 });
  }

  #note(text: string): void {
    this.#body.append(make("p", "note", text));
  }

  #answer(text: string, isLast: boolean): void {
    this.#answers += 1;
    const isOnly = isLast && this.#answers === 1;
    const number = !isOnly && make("span", { className: "number", ariaHidden: "true" }, String(this.#answers));
    this.#body.append(make("div", "answer", number, make("pre", "", text.slice(0, LONGEST_TEXT))));
    if (text.length > LONGEST_TEXT) this.#note("Only the first 100,000 characters of this answer are shown.");
  }

  /** As a terminal does, it keeps the end of a very long output. */
  #print(text: string, className = ""): void {
    if (!text) return;
    const last = this.#body.lastElementChild;
    const block = last?.matches(".output") ? last : this.#body.appendChild(make("pre", "output"));
    this.#output.push(block.appendChild(make("span", className, ...linked(this.#snapshot, text))));
    this.#outputLength += text.length;
    if (this.#outputLength > LONGEST_TEXT && !this.#body.querySelector(".dropped")) {
      this.#body.prepend(make("p", "note dropped", "Only the end of the output is shown. To keep it all, write it to a file."));
    }
    while (this.#outputLength - (this.#output[0]?.textContent.length ?? 0) > LONGEST_TEXT) {
      const oldest = this.#output.shift();
      this.#outputLength -= oldest?.textContent.length ?? 0;
      oldest?.remove();
    }
  }
}
