// The program that is open, and its saving. Opening something never writes over anything.

import { notify } from "../dom.ts";
import type { Files, Program } from "../engine/protocol.ts";
import { examples } from "./examples.ts";
import * as store from "./store.ts";
import type { Work } from "./store.ts";

export interface DeskView {
  /** Another program is open. */
  opened(): void;
  /** Another tab has edited this one. */
  edited(): void;
  /** The names, the files or the state of saving have changed. */
  changed(): void;
}

export class Desk {
  work: Work = { name: "program.pl", program: "", query: "" };
  files: Files = new Map();
  /** An example has none until it is changed. */
  id: string | undefined;
  hasUnsavedText = false;
  hasUnsavedFiles = false;
  /** Settles when the files of the open program have been read. */
  ready: Promise<void> = Promise.resolve();
  /** The text that this tab last read from the store, or wrote to it. */
  #stored = "";
  readonly #view: DeskView;

  constructor(view: DeskView) {
    this.#view = view;
    addEventListener("storage", () => this.#catchUp());
    addEventListener("focus", () => this.#catchUp());
    addEventListener("beforeunload", (event) => void (this.isAtRisk && event.preventDefault()));
  }

  get key(): string {
    return this.id ?? this.work.name;
  }

  get program(): Program {
    return { name: this.work.name, text: this.work.program, files: this.files };
  }

  get isAtRisk(): boolean {
    return this.hasUnsavedText || this.hasUnsavedFiles;
  }

  /** Opens what was open last, or else the first example. */
  restore(): void {
    const bookmark = store.loadBookmark();
    if (!bookmark || !this.open(bookmark.key, bookmark.query)) this.open(examples[0]?.name ?? "");
  }

  open(key: string, query?: string): boolean {
    const saved = store.loadWork(key);
    const work = saved ?? examples.find(({ name }) => name === key);
    return work !== undefined && this.#show({ name: work.name, program: work.program, query: query ?? work.query }, saved?.id);
  }

  /** Opens a program from outside as work of its own, unless the very same is saved already. */
  adopt(work: Work): boolean {
    const isSame = ({ name, program, query }: Work): boolean => name === work.name && program === work.program && query === work.query;
    const known = store.allWork().find(isSame);
    if (known) return this.open(known.id);
    if (!this.#show(work, undefined)) return false;
    this.#save();
    return true;
  }

  change(part: Partial<Work>): void {
    const [old, work] = [this.work, { ...this.work, ...part }];
    const isEdited = work.program !== old.program || work.name !== old.name;
    this.work = work;
    if (isEdited || (this.id && work.query !== old.query)) this.#save();
    else store.saveBookmark({ key: this.key, query: work.query });
  }

  async changeFiles(change: (files: Files) => Files): Promise<void> {
    await this.ready;
    const [id, files] = [this.#save(), change(this.files)];
    await store.changeFiles(id, change).catch(() => this.#filesWereNotSaved());
    if (id === this.id) [this.files, this.ready] = [files, this.#readFiles()];
    this.#view.changed();
  }

  async remove(): Promise<void> {
    const id = this.id;
    this.hasUnsavedText = this.hasUnsavedFiles = false;
    this.open(examples[0]?.name ?? "");
    if (id) await store.deleteWork(id).catch(() => notify("The browser's storage could not be changed."));
    this.#view.changed();
  }

  #show(work: Work, id: string | undefined): boolean {
    if (this.isAtRisk && !confirm(`${this.work.name} could not be saved in this browser. Leave it, and lose the changes?`)) return false;
    [this.work, this.id, this.#stored, this.files] = [work, id, work.program, new Map()];
    this.hasUnsavedText = this.hasUnsavedFiles = false;
    store.saveBookmark({ key: this.key, query: work.query });
    this.ready = this.#readFiles();
    this.#view.opened();
    this.#view.changed();
    return true;
  }

  #save(): string {
    const elsewhere = this.id === undefined ? undefined : store.loadWork(this.id);
    const isClash = elsewhere !== undefined && elsewhere.program !== this.#stored;
    const id = (this.id = (isClash ? undefined : this.id) ?? store.newId());
    if (isClash) {
      notify(`Another tab has changed \`${this.work.name}\` too. Both versions are kept in the menu.`);
      const files = this.files;
      store.changeFiles(id, () => files).catch(() => this.#filesWereNotSaved());
    }
    const wasSafe = !this.hasUnsavedText;
    this.hasUnsavedText = !store.saveWork({ ...this.work, id, changed: Date.now() });
    if (this.hasUnsavedText) {
      if (wasSafe) notify("This browser's storage is full or turned off, so your work is not saved. Download it to keep it.");
    } else {
      this.#stored = this.work.program;
      store.saveBookmark({ key: id, query: this.work.query });
    }
    this.#view.changed();
    return id;
  }

  #filesWereNotSaved(): void {
    this.hasUnsavedFiles = true;
    notify("This browser's storage is full or turned off, so the data files last only until the page is closed.");
  }

  async #readFiles(): Promise<void> {
    const id = this.id;
    const files = id && !this.hasUnsavedFiles ? await store.loadFiles(id).catch(() => undefined) : undefined;
    if (!files || id !== this.id || isSameFiles(files, this.files)) return;
    this.files = files;
    this.#view.changed();
  }

  /** Takes in what other tabs have saved. Each tab keeps its own query. */
  #catchUp(): void {
    const saved = this.id && !this.hasUnsavedText ? store.loadWork(this.id) : undefined;
    if (saved && (saved.program !== this.work.program || saved.name !== this.work.name)) {
      [this.work, this.#stored] = [{ ...this.work, name: saved.name, program: saved.program }, saved.program];
      this.#view.edited();
    }
    this.ready = this.#readFiles();
    this.#view.changed();
  }
}

/** Files that are the same keep their identity, which tells the runner that it need not load again. */
function isSameFiles(one: Files, other: Files): boolean {
  return one.size === other.size && [...one].every(([name, bytes]) => other.has(name) && indexedDB.cmp(bytes, other.get(name)) === 0);
}
