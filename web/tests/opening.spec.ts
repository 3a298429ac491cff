// The first visit, the menu's programs, and the listings of the posts.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "./visitor.ts";

const POSTS = "../../shared/acceptance/blog";

test("one click solves the first puzzle, on a phone too", async ({ visitor, page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await expect(page.getByRole("button", { name: "Run" })).toBeInViewport();
  await visitor.press("Run");
  await visitor.sees(["N = 3, Cs = [h, p, b, h, p, p, p, b, b]"]);
  await expect(visitor.card.locator(".answer")).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test("every program of the menu has a query with an answer, but the mistyped one", async ({ visitor, page }) => {
  const names = [...readdirSync("../programs"), ...readdirSync("examples")].filter((name) => name.endsWith(".pl"));
  for (const name of names) {
    await page.getByLabel("Programs").selectOption(name);
    await visitor.press("Run");
    await expect(visitor.card.locator(name === "mistyped_clue.pl" ? ".false" : ".answer"), name).toBeVisible();
    await expect(visitor.card.locator(".error, .warning"), name).toHaveCount(0);
  }
});

test("the posts' listings, pasted unchanged, give the posts' answers", async ({ visitor }) => {
  test.skip(!existsSync(POSTS), "the listings are not part of the project");
  const listing = (name: string): string => readFileSync(`${POSTS}/${name}.pl`, "utf8");
  await visitor.paste(listing("popalop"));
  await visitor.ask("challenge_best_solns(p, N, Cs).", "All");
  const best = ["p, b, p, b, b, b, b, p, b", "p, b, b, b, b, p, p, b, b", "p, b, b, b, b, p, b, p, b"];
  await visitor.sees(best.map((creatures) => `N = 6, Cs = [${creatures}]`));
  await visitor.paste(listing("superheroes_permutation"));
  await visitor.ask("fans(_, _, _, _, _, _).");
  await expect(visitor.card.locator(".false")).toBeVisible();
  const printed = {
    sequence_permutation: "[1,2,3,4,5,6,7,8,9]",
    sequence_clpfd: "[1,2,3,4,5,6,7,8,9]",
    superheroes_clpfd: "[1,3,2]\n[2,3,1]",
    kaiju_clpfd: "[3,4,2,1]\n[4,1,3,2]\n[4,2,1,3]",
  };
  for (const [name, output] of Object.entries(printed)) {
    await visitor.paste(listing(name));
    await visitor.ask("");
    await expect(visitor.card, name).toContainText("halted with status 0");
    await expect(visitor.card.locator(".output"), name).toContainText(output);
  }
});
