// Files that come from the visitor's disk, by a button or by being dropped, and the list of data files.

import { button, byId, download, make, messageOf, notify, onClick } from "../dom.ts";
import type { Desk } from "./desk.ts";
import { programName } from "./store.ts";

const LARGEST_PROGRAM = 1_000_000;
const MOST_DATA = 50_000_000;

/** The editor holds text, so a program is decoded here. A data file goes to the engine as it is. */
function decode(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

async function openProgram(desk: Desk, file: File): Promise<void> {
  if (file.size > LARGEST_PROGRAM) throw new Error("the editor takes up to 1 MB. Add it as a data file, and load it with `consult/1`");
  const program = decode(new Uint8Array(await file.arrayBuffer())).replace(/\r\n?/g, "\n");
  if (program.includes("\0")) throw new Error("it is not text");
  desk.adopt({ name: programName(file.name), program, query: "" });
}

async function addData(desk: Desk, file: File): Promise<void> {
  const others = [...desk.files].filter(([name]) => name !== file.name);
  if (others.reduce((sum, [, bytes]) => sum + bytes.length, file.size) > MOST_DATA) throw new Error("data files may take up to 50 MB in all");
  if (file.name === desk.work.name || file.name === "tmp") throw new Error("its name is in use");
  if (desk.files.has(file.name)) notify(`\`${file.name}\` has replaced the data file of that name.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  await desk.changeFiles((files) => new Map([...files, [file.name, bytes]]));
}

/** Opens `program`, if there is one, and adds the other files to what is then open. */
async function take(desk: Desk, files: File[], program: File | undefined): Promise<void> {
  const refuse = (file: File) => (error: unknown) => notify(`\`${file.name}\` was not opened: ${messageOf(error)}.`);
  if (program) await openProgram(desk, program).catch(refuse(program));
  for (const file of files.filter((other) => other !== program)) await addData(desk, file).catch(refuse(file));
}

export function acceptFiles(desk: Desk): void {
  for (const id of ["open", "add-data"]) {
    const input = byId(`${id}-input`, HTMLInputElement);
    onClick(id, () => input.click());
    input.addEventListener("change", () => {
      const files = [...(input.files ?? [])];
      input.value = "";
      void take(desk, files, id === "open" ? files[0] : undefined);
    });
  }
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // The editor would paste the file's text.
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    const files = event.type === "drop" ? [...event.dataTransfer.files] : [];
    void take(desk, files, files.find(({ name }) => /\.(pl|pro|prolog)$/i.test(name)));
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, { capture: true });
}

export function listFiles(desk: Desk): void {
  const items = [...desk.files].map(([name, bytes]) => {
    const remove = (): void => void desk.changeFiles((files) => new Map([...files].filter(([other]) => other !== name)));
    const save = button(name, () => download(name, bytes), { ariaLabel: `Download ${name}` });
    return make("li", "", save, button("×", remove, { ariaLabel: `Remove ${name}` }));
  });
  byId("files", HTMLUListElement).replaceChildren(...items);
}
