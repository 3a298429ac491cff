// What the browser keeps between visits. docs/browser.md gives the formats.
//
// Each program has a record of its own, written at every change. A record of another version is left alone.

import { createStore, del, get, update } from "idb-keyval";
import type { Files } from "../engine/protocol.ts";

const VERSION = 1;
const WORK = "hopple:work:";
const OPEN = "hopple:open";
const HISTORY = "hopple:history";
const MOST_QUERIES = 100;

export interface Work {
  name: string;
  program: string;
  query: string;
}

export interface Saved extends Work {
  id: string;
  /** In milliseconds since 1970. */
  changed: number;
}

/** What a tab shows: saved work by its id, or an example by its name. */
export interface Bookmark {
  key: string;
  query: string;
}

type Area = "localStorage" | "sessionStorage";

function read(key: string, area: Area = "localStorage"): Record<string, unknown> | undefined {
  try {
    const record = JSON.parse(window[area].getItem(key) ?? "null") as Record<string, unknown> | null;
    return record?.version === VERSION ? record : undefined;
  } catch {
    return undefined;
  }
}

/** Fails if the storage is full or turned off. */
function write(key: string, record: object, area: Area = "localStorage"): boolean {
  try {
    window[area].setItem(key, JSON.stringify({ ...record, version: VERSION }));
    return true;
  } catch {
    return false;
  }
}

/** A name that can stand in a quoted atom and in a path as it is. */
export function programName(wanted: string): string {
  const stem = wanted.trim().replace(/\.(pl|pro|prolog)$/i, "").replace(/[^\p{L}\p{N} _.-]/gu, "_");
  return `${Array.from(stem).slice(0, 60).join("") || "program"}.pl`;
}

export function asWork(record: unknown): Work | undefined {
  const { name, program, query } = Object(record) as Record<string, unknown>;
  const isWhole = typeof name === "string" && typeof program === "string" && typeof query === "string";
  return isWhole ? { name: programName(name), program: program.replace(/\r\n?/g, "\n"), query } : undefined;
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

export function loadWork(id: string): Saved | undefined {
  const record = read(WORK + id);
  const work = asWork(record);
  return work && { ...work, id, changed: Number(record?.changed) || 0 };
}

export function saveWork({ id, ...record }: Saved): boolean {
  return write(WORK + id, record);
}

/** The newest first. */
export function allWork(): Saved[] {
  try {
    const ids = Object.keys(localStorage).flatMap((key) => (key.startsWith(WORK) ? [key.slice(WORK.length)] : []));
    return ids.flatMap((id) => loadWork(id) ?? []).toSorted((a, b) => b.changed - a.changed);
  } catch {
    return [];
  }
}

const fileStore = createStore("hopple", `files-${VERSION}`);

export async function deleteWork(id: string): Promise<void> {
  localStorage.removeItem(WORK + id);
  await del(id, fileStore);
}

export async function loadFiles(id: string): Promise<Files> {
  return (await get<Files>(id, fileStore)) ?? new Map();
}

/** One transaction, so that a change made in another tab is kept. */
export async function changeFiles(id: string, change: (files: Files) => Files): Promise<void> {
  await update<Files>(id, (files) => change(files ?? new Map()), fileStore);
}

/** This tab's own, or for a new tab the one that was set last. */
export function loadBookmark(): Bookmark | undefined {
  const { key, query } = read(OPEN, "sessionStorage") ?? read(OPEN) ?? {};
  return typeof key === "string" && typeof query === "string" ? { key, query } : undefined;
}

export function saveBookmark(bookmark: Bookmark): void {
  write(OPEN, bookmark, "sessionStorage");
  write(OPEN, bookmark);
}

/** The newest first. */
export function earlierQueries(): string[] {
  const queries = read(HISTORY)?.queries;
  return Array.isArray(queries) ? queries.filter((query) => typeof query === "string") : [];
}

export function keepQuery(query: string): void {
  write(HISTORY, { queries: [...new Set([query, ...earlierQueries()])].slice(0, MOST_QUERIES) });
}
