// Makes and finds elements. Text only ever goes into the page as text nodes, so it cannot become markup.

export type Child = Node | string | false | null | undefined;
type Properties<Element> = Partial<Omit<Element, "innerHTML" | "outerHTML" | "style">>;

/** A new element. A string in place of its properties is its class. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: string | Properties<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

export function button(text: string, action: () => void, properties: Properties<HTMLButtonElement> = {}): HTMLButtonElement {
  const element = make("button", { type: "button", ...properties }, text);
  element.addEventListener("click", action);
  return element;
}

export function byId<Element extends HTMLElement>(id: string, kind: new () => Element): Element {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${id}`);
  return element;
}

export function onClick(id: string, action: () => void): void {
  byId(id, HTMLButtonElement).addEventListener("click", action);
}

/** A sentence, with its `code` set apart. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? make("code", "", part) : part));
}

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Shows a message at the top of the page, in place of the one before. */
export function notify(text: string): void {
  const bar = byId("notice", HTMLElement);
  bar.replaceChildren(...(text ? [make("p", "", ...prose(text)), button("Dismiss", () => notify(""))] : []));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
