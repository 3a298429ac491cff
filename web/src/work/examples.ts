// The programs of the menu. Each has its query in its header.

import { programs } from "../../generated/programs.ts";
import type { Work } from "./store.ts";

/** These come first, in this order. Any other program is listed by its file's name. */
const TITLES = new Map([
  ["popalop.pl", "Professor Popalop's boxes"],
  ["family.pl", "A family tree, for beginners"],
  ["mistyped_clue.pl", "A puzzle with a mistyped clue"],
  ["zebra.pl", "Who owns the zebra?"],
  ["kaiju_clpfd.pl", "Four monsters"],
  ["superheroes_clpfd.pl", "Superheroes, by constraints"],
  ["superheroes_permutation.pl", "Superheroes, by permutations"],
  ["sequence_clpfd.pl", "Nine digits, by constraints"],
  ["sequence_permutation.pl", "Nine digits, by permutations"],
  ["send_more_money.pl", "SEND + MORE = MONEY"],
  ["sudoku.pl", "Sudoku"],
  ["queens.pl", "Eight queens"],
  ["schedule.pl", "Three cooks, one dinner"],
]);

export const examples: (Work & { title: string })[] = [...new Set([...TITLES.keys(), ...programs.keys()])].flatMap((name) => {
  const program = programs.get(name)?.replaceAll("\r\n", "\n");
  return program ? [{ name, program, query: /^% +\?- (.*)$/m.exec(program)?.[1] ?? "", title: TITLES.get(name) ?? name }] : [];
});
