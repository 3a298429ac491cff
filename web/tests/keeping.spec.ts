// Saved work, links and files.

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect, test, Visitor } from "./visitor.ts";

test("work survives a reload, an example and a crash of the worker", async ({ visitor, page }) => {
  await visitor.paste("mine(1).");
  await visitor.ask("mine(X)");
  await page.reload();
  await expect(visitor.query).toHaveText("mine(X)");
  await visitor.choose("Professor Popalop's boxes");
  await expect(visitor.program).toContainText("Professor Popalop keeps");
  await page.getByLabel("Programs").selectOption({ index: 0 });
  await visitor.ask("repeat, fail");
  await expect(page.getByRole("timer")).toContainText("inferences");
  for (const worker of page.workers()) await worker.evaluate(() => void setTimeout(() => reportError(new Error("a crash"))));
  await expect(visitor.card).toContainText("the engine has stopped");
  await visitor.ask("mine(X)");
  await visitor.sees(["X = 1"]);
});

test("two tabs on one program lose nothing", async ({ visitor, page, context }) => {
  await visitor.paste("one.");
  const other = new Visitor(await context.newPage());
  await other.page.goto("./");
  await expect(other.program).toHaveText("one.");
  await other.paste("one. two.");
  await expect(visitor.program).toHaveText("one. two.");
  await other.press("New");
  await other.paste("three.");
  await page.reload();
  await expect(visitor.program).toHaveText("one. two.");
});

test("work that cannot be saved is not left without a question", async ({ visitor, page }) => {
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler${size}`, "x".repeat(size));
      } catch {}
    }
  });
  await visitor.paste("mine(1).");
  await expect(visitor.notice).toContainText("not saved");
  page.once("dialog", (dialog) => void dialog.dismiss());
  await visitor.choose("Sudoku");
  await expect(visitor.program).toHaveText("mine(1).");
});

test("a link holds the program and the query, overwrites nothing and does not run", async ({ visitor, page }) => {
  await visitor.paste(":- write(ran). é('🎲').");
  await visitor.paste("é(X)", visitor.query);
  await visitor.press("Share");
  await expect(page.getByRole("dialog")).toBeVisible();
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await visitor.press("Close");
  await visitor.paste("later.");
  await page.goto(link);
  await expect(visitor.notice).toContainText("came from a link");
  await expect(visitor.card).toHaveCount(0);
  await visitor.press("Run");
  await expect(visitor.card).toContainText("🎲");
  await page.getByLabel("Programs").selectOption({ index: 1 });
  await expect(visitor.program).toHaveText("later.");

  const huge = deflateSync(JSON.stringify({ name: "a", query: "", program: " ".repeat(2_000_000) })).toString("base64url");
  const bad = { [link.slice(0, -6)]: "damaged", [`./#v1:${huge}`]: "too large", "./#v1:%%%": "damaged", "./#v2:abc": "newer version" };
  for (const [address, message] of Object.entries(bad)) {
    await page.goto(address);
    await expect(visitor.notice).toContainText(message);
    await expect(visitor.program).toHaveText("later.");
  }
});

test("the first version's records and links still open", async ({ visitor, page }) => {
  const work = { name: "old.pl", program: "old(1).", query: "old(X)" };
  await page.evaluate((record) => localStorage.setItem("hopple:work:1-2", record), JSON.stringify({ version: 1, changed: 1, ...work }));
  await page.reload();
  await page.getByLabel("Programs").selectOption("1-2");
  await expect(visitor.program).toHaveText("old(1).");
  await page.goto(`./#v1:${deflateSync(JSON.stringify({ ...work, program: "old(2)." })).toString("base64url")}`);
  await expect(visitor.program).toHaveText("old(2).");
});

test("files are opened, dropped, read by name and downloaded", async ({ visitor, page }) => {
  const program = "copy(Text) :- read_file_to_string('day 1.txt', Text, []),\n    tell('out.txt'), write(café), told.\n";
  const windows = program.replaceAll("\n", "\r\n");
  const downloaded = async (name: string): Promise<string> => {
    const [download] = await Promise.all([page.waitForEvent("download"), visitor.press(name)]);
    return readFileSync(await download.path(), "utf8");
  };
  for (const [index, buffer] of [Buffer.from(`\ufeff${windows}`, "utf16le"), Buffer.from(windows, "latin1"), Buffer.from(`\ufeff${program}`)].entries()) {
    await page.locator("#open-input").setInputFiles({ name: `it's ${index}.pl`, mimeType: "text/plain", buffer });
    await expect(page.getByLabel("File name")).toHaveValue(`it_s ${index}.pl`);
    expect(await downloaded("Download")).toBe(program);
  }
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["12 34"], "day 1.txt"));
    return transfer;
  });
  await visitor.program.dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("button", { name: "Remove day 1.txt" })).toBeVisible();
  await page.reload();
  await visitor.ask("copy(Text)");
  await visitor.sees(['Text = "12 34"']);
  expect(await downloaded("Download out.txt")).toBe("café");
});
