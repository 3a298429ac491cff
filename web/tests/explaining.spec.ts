// Why, the search tree, and the tools for puzzles.

import { readFileSync } from "node:fs";
import { expect, test } from "./visitor.ts";

test("the button beside false marks the suspect and the conflict, and offers the edit", async ({ visitor }) => {
  await visitor.choose("A puzzle with a mistyped clue");
  await visitor.press("Run");
  await visitor.press("Why not?");
  await expect(visitor.marked("suspect")).toContainText("Bread #> Cheese");
  await expect(visitor.marked("conflict").first()).toBeVisible();
  await visitor.press("Make this edit");
  await visitor.press("All");
  await visitor.sees(["Sellers = [1, 3, 2, 4], Goods = [1, 2, 3, 4], Awnings = [1, 3, 2, 4]"]);
});

test("a place in an error is a link to its line, even after an edit", async ({ visitor, page }) => {
  await visitor.paste("a.\n\ngo(X) :- X is a + 1.\nb.");
  await visitor.ask("go(X)");
  await expect(visitor.card.locator(".fault")).toBeVisible();
  await visitor.program.press("ControlOrMeta+Home");
  await page.keyboard.insertText("new.\n");
  await visitor.press(/popalop.pl:3/);
  await expect(page.locator("#editor .cm-activeLine")).toHaveText("go(X) :- X is a + 1.");
  await expect(visitor.program).toBeFocused();
});

test("a proof folds, and the search tree pans and zooms", async ({ visitor, page }) => {
  await visitor.choose("A family tree, for beginners");
  await visitor.press("Why");
  const step = visitor.card.locator(".proof").getByText("parent(ben, dot)");
  await expect(step).toBeVisible();
  await visitor.card.locator(".proof summary code").first().click();
  await expect(step).toBeHidden();

  await visitor.ask("ancestor(Who, gus)", "Search tree");
  const [frame, image] = [visitor.card.locator(".tree"), visitor.card.getByRole("img")];
  await expect(image).toHaveAttribute("width");
  const width = Number(await image.getAttribute("width"));
  await visitor.press("Zoom in");
  expect(Number(await image.getAttribute("width"))).toBeGreaterThan(width);
  const left = await frame.evaluate((element) => element.scrollLeft);
  await frame.hover();
  await page.mouse.down();
  await frame.hover({ position: { x: 20, y: 100 } });
  await page.mouse.up();
  expect(await frame.evaluate((element) => element.scrollLeft)).toBeGreaterThan(left);
});

test("a puzzle is shown as a table, checked, and worked step by step", async ({ visitor, page }) => {
  await visitor.paste(readFileSync("examples/mistyped_clue.pl", "utf8").replace("Bread #>", "Bread #<"));
  await visitor.ask("market(Sellers, Goods, Awnings)", "Table");
  await expect(visitor.card.getByRole("row", { name: /Cleo/ })).toContainText("Cheese");

  await visitor.press("Clues");
  await expect(visitor.card).toContainText("exactly one answer");
  await expect(visitor.marked("redundant")).toContainText(["White #> Blue"]);

  await visitor.press("Steps");
  const placed = visitor.card.locator("td.yes");
  await expect(visitor.card).toContainText("Step 0 of");
  await expect(placed).toHaveCount(0);
  await visitor.press("Next step");
  await expect(visitor.marked("clue")).toHaveCount(1);
  await expect(placed).toHaveCount(1);
  await visitor.press("Back");
  await expect(placed).toHaveCount(0);
  await page.getByRole("slider").press("End");
  await expect(placed).toHaveCount(12);
});
