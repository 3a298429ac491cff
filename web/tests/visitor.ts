// What a visitor does, for the tests of the page. Every test also fails on an uncaught error or a request to another site.

import { test as base, expect, type Locator, type Page } from "@playwright/test";

export class Visitor {
  readonly program: Locator;
  readonly query: Locator;
  /** The newest result. */
  readonly card: Locator;
  readonly notice: Locator;

  constructor(readonly page: Page) {
    this.program = page.getByRole("textbox", { name: "Program", exact: true });
    this.query = page.getByRole("textbox", { name: "Query", exact: true });
    this.card = page.locator(".card").first();
    this.notice = page.getByRole("alert");
  }

  press(name: string | RegExp): Promise<void> {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  async choose(label: string): Promise<void> {
    await this.page.getByLabel("Programs").selectOption({ label });
  }

  async paste(text: string, box = this.program): Promise<void> {
    await box.press("ControlOrMeta+a");
    await box.press("Delete");
    await box.evaluate((element, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
  }

  async ask(query: string, how = "Run"): Promise<void> {
    await this.paste(query, this.query);
    await this.press(how);
  }

  async sees(answers: string[]): Promise<void> {
    await expect(this.card.locator(".answer pre")).toHaveText(answers);
  }

  marked(kind: string): Locator {
    return this.page.locator(`.cm-line[data-mark=${kind}]`);
  }
}

export const test = base.extend<{ visitor: Visitor }>({
  visitor: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error().stack)));
    context.on("request", (request) => void (request.url().startsWith(String(baseURL)) || faults.push(request.url())));
    await page.goto("./");
    await use(new Visitor(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
