// Queries: answers, output, input, history, Stop and limits.

import { expect, test } from "./visitor.ts";

test("answers come one at a time or all at once, by the keyboard alone", async ({ visitor, page }) => {
  await visitor.paste("member(X, [a, b, c, d]), dif(Y, X)", visitor.query);
  await page.keyboard.press("Enter");
  await visitor.sees(["X = a,\ndif(Y, a)"]);
  const next = page.getByRole("button", { name: "Next" });
  for (let tabs = 0; tabs < 12 && !(await next.evaluate((button) => button === document.activeElement)); tabs += 1) {
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await expect(visitor.card.locator(".answer")).toHaveCount(2);
  await expect(next).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(visitor.card).toContainText("4 in all");
  await visitor.ask("between(1, inf, N)", "All");
  await expect(page.getByRole("button", { name: "Next 1,000" })).toBeVisible();
  await expect(visitor.card.locator(".answer")).toHaveCount(1000);
  await page.reload();
  await visitor.query.press("ArrowUp");
  await expect(visitor.query).toHaveText("member(X, [a, b, c, d]), dif(Y, X)");
});

test("a program that reads gets a box, and its messages stay in order", async ({ visitor, page }) => {
  await visitor.ask("write(a), format(user_error, b, []), write(c), read_line_to_string(user_input, Line), peek_char(End)");
  await page.getByLabel("Input for the program").fill("hello");
  await page.keyboard.press("Enter");
  await visitor.press("End of input");
  await visitor.sees(['Line = "hello", End = end_of_file']);
  await expect(visitor.card.locator(".output")).toContainText(/^abc.*hello/);
});

test("Stop ends any long work, and keeps the loaded program", async ({ visitor, page }) => {
  await visitor.paste(`:- use_module(library(clpfd)).
    ruler(N) :- length(Ms, N), Ms ins 0..300, chain(Ms, #<), gaps(Ms, Gs), all_different(Gs), last(Ms, L), labeling([min(L)], Ms).
    gaps([], []).
    gaps([M|Ms], Gs) :- maplist(gap(M), Ms, Own), gaps(Ms, Rest), append(Own, Rest, Gs).
    gap(A, B, G) :- G #= B - A.`);
  await visitor.ask("assertz(kept(yes))");
  await visitor.sees(["true"]);
  const jobs = [["ruler(14)", "Run", /nodes, best/], ["repeat, fail", "Why", /inferences/], ["repeat, writeln(x), fail", "Run", /inferences/]] as const;
  for (const [query, how, status] of jobs) {
    await visitor.ask(query, how);
    await expect(page.getByRole("timer")).toContainText(status);
    await visitor.press("Stop");
    await expect(visitor.card).toContainText("Stopped.");
    await visitor.ask("kept(X)");
    await visitor.sees(["X = yes"]);
  }
});

test("a load can be stopped, and so can a step that cannot pause", async ({ visitor }) => {
  await visitor.paste("fact(1).\n:- repeat, fail.");
  await visitor.ask("fact(X)");
  await visitor.press("Stop");
  await visitor.paste("fact(2).");
  await visitor.ask("setup_call_cleanup(true, member(_, [1, 2]), (repeat, fail))");
  await visitor.press("Enough");
  await visitor.ask("fact(X)");
  await visitor.sees(["X = 2"]);
  await expect(visitor.card).toContainText("restarted");
});

test("the memory limit and a missing process are ordinary errors", async ({ visitor }) => {
  await visitor.paste("grow([Big|More]) :- functor(Big, f, 100000), grow(More), nl(Big).");
  await visitor.ask("catch(grow(_), error(resource_error(_), _), Caught = yes)");
  await visitor.sees(["Caught = yes"]);
  await visitor.ask("shell(ls)");
  await expect(visitor.card.locator(".fault")).toContainText("no processes");
});

test("text stays text", async ({ visitor, page }) => {
  const markup = "<script>alert(1)</script><b id=made>";
  await visitor.paste(`p(['${markup}', 1]).\np([b, 2]). % ${markup}`);
  const asked = [[`write('${markup}')`, "Run"], [`throw('${markup}')`, "Run"], ["p(X)", "Run"], ["p(X)", "Why"], ["findall(X, p(X), Xs)", "Table"]];
  for (const [query = "", how] of asked) {
    await visitor.ask(query, how);
    await expect(visitor.card.locator(".body")).toContainText("<script>");
  }
  await visitor.ask("p(X)", "Search tree");
  await expect(visitor.card.getByRole("img")).toHaveAttribute("src", /%26lt%3Bscript/);
  await expect(page.locator("#made, body script")).toHaveCount(0);
});
