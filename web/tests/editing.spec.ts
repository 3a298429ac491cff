// The editor: colours, brackets, completion, help, and the findings of the check.

import { expect, test } from "./visitor.ts";

test("the text is coloured, and brackets are matched", async ({ visitor, page }) => {
  await visitor.paste("go(X) :- X = 'it''s % no', Y = 0'\". % note\nnext(Y)");
  await expect(visitor.program.locator(".token-head")).toHaveText(["go", "next"]);
  await expect(visitor.program.locator(".token-comment")).toHaveText(["% note"]);
  await expect(page.locator("#editor .cm-matchingBracket")).toHaveText(["(", ")"]);
});

test("names are completed and described from the reference", async ({ visitor, page }) => {
  await visitor.paste("go :- ");
  await page.keyboard.type("atom_len");
  await page.getByRole("option", { name: "atom_length" }).click();
  await expect(visitor.program).toHaveText("go :- atom_length");
  await visitor.press("Help");
  await page.getByRole("searchbox").fill("all_distinct");
  await expect(page.getByRole("dialog")).toContainText("library(clpfd)");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await visitor.program.hover({ position: { x: 90, y: 18 } });
  await expect(page.locator(".cm-tooltip-hover")).toContainText("atom_length(+");
});

test("a finding is underlined, and its edit is one click away", async ({ visitor, page }) => {
  await visitor.paste("small('🎲', X) :- atom('🎲'), X <= 3.");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("<=");
  await visitor.press("1 problem");
  await visitor.press(/Change to =</);
  await expect(visitor.program).toHaveText("small('🎲', X) :- atom('🎲'), X =< 3.");
  await expect(page.getByRole("button", { name: "No problems" })).toBeVisible();
});
