// The controls around the editor: the menu of programs, the name, sharing and help.

import { byId, download, make, messageOf, notify, onClick } from "./dom.ts";
import { describe } from "./editor/help.ts";
import { reference } from "./engine/checker.ts";
import type { Desk } from "./work/desk.ts";
import { examples } from "./work/examples.ts";
import { listFiles } from "./work/files.ts";
import { fromFragment, isLink, toFragment } from "./work/link.ts";
import { allWork, programName } from "./work/store.ts";

const MOST_TOPICS = 40;
const menu = byId("programs", HTMLSelectElement);
const nameBox = byId("name", HTMLInputElement);
const dates = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });

/** What the menu was last made from. Making it again while it is open would lose the visitor's choice. */
let listed = "";

function listPrograms(desk: Desk): void {
  const saved = new Map(allWork().map(({ id, name, changed }) => [id, `${name} (${dates.format(changed)})`]));
  if (desk.id) saved.set(desk.id, desk.work.name);
  const contents = JSON.stringify([desk.key, ...saved]);
  if (contents === listed) return;
  listed = contents;
  const own = [...saved].map(([value, label]) => make("option", { value }, label));
  const given = examples.map(({ name, title }) => make("option", { value: name }, title));
  menu.replaceChildren(make("optgroup", { label: "Your work", hidden: own.length === 0 }, ...own), make("optgroup", { label: "Examples" }, ...given));
  menu.value = desk.key;
}

export function showDesk(desk: Desk): void {
  listPrograms(desk);
  if (document.activeElement !== nameBox) nameBox.value = desk.work.name;
  byId("saved", HTMLElement).textContent = desk.isAtRisk ? "Not saved" : desk.id ? "Saved in this browser" : "Example";
  byId("delete", HTMLButtonElement).hidden = !desk.id;
  document.title = `${desk.work.name} · Hopple`;
  listFiles(desk);
}

export async function openLink(desk: Desk): Promise<void> {
  if (!isLink(location.hash)) return;
  try {
    if (!desk.adopt(await fromFragment(location.hash))) return;
    if (desk.isAtRisk) return;
    notify("This program came from a link. It runs only when you ask.");
  } catch (error) {
    notify(messageOf(error));
  }
  // A reload should show the visitor's edits, not the link again.
  history.replaceState(null, "", location.pathname + location.search);
}

async function share(desk: Desk): Promise<void> {
  const box = byId("link", HTMLInputElement);
  box.value = new URL(await toFragment(desk.work), location.href).href;
  byId("copy", HTMLButtonElement).textContent = "Copy";
  byId("link-files", HTMLElement).hidden = desk.files.size === 0;
  byId("share-dialog", HTMLDialogElement).showModal();
  box.select();
}

async function copyLink(): Promise<void> {
  const box = byId("link", HTMLInputElement);
  box.select();
  await navigator.clipboard.writeText(box.value);
  byId("copy", HTMLButtonElement).textContent = "Copied";
}

async function searchReference(): Promise<void> {
  const all = await reference();
  const word = byId("search", HTMLInputElement).value.trim().toLowerCase();
  const tests = [all.filter(({ name }) => name.startsWith(word)), all.filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(word))];
  const found = word ? [...new Set(tests.flat())].slice(0, MOST_TOPICS) : [];
  byId("topics", HTMLElement).replaceChildren(word && found.length === 0 ? "No name or description has that in it." : describe(found));
  byId("guide", HTMLElement).hidden = word !== "";
}

export function connectMenus(desk: Desk): void {
  menu.addEventListener("change", () => void (desk.open(menu.value) || (menu.value = desk.key)));
  nameBox.addEventListener("change", () => desk.change({ name: (nameBox.value = programName(nameBox.value)) }));
  onClick("new", () => desk.adopt({ name: "program.pl", program: "", query: "" }));
  onClick("download", () => download(desk.work.name, desk.work.program));
  onClick("delete", () => void (confirm(`Delete ${desk.work.name} and its data files from this browser?`) && desk.remove()));
  onClick("share", () => void share(desk).catch((error: unknown) => notify(messageOf(error))));
  // A page that is not served by HTTPS has no clipboard.
  onClick("copy", () => void copyLink().catch(() => (byId("copy", HTMLButtonElement).textContent = "Press Ctrl+C")));
  onClick("help", () => byId("help-dialog", HTMLDialogElement).showModal());
  byId("search", HTMLInputElement).addEventListener("input", () => void searchReference());
  addEventListener("hashchange", () => void openLink(desk));
}
