#!/usr/bin/env python3
"""Generates random programs, and compares what Hopple and SWI-Prolog print for them.

    tests/random_programs.py HOPPLE [COUNT [FIRST_SEED]]

Program N depends only on the seed N. One that SWI-Prolog does not finish in 20,000 inferences is left out.
Hopple runs each twice: as it is, and with a collection after every three calls.
"""

import os
import random
import subprocess
import sys
import tempfile

PROGRAMS_PER_PROCESS = 250

# Errors are compared only as being errors: which of two bad operands is named differs between systems.
DRIVER = r"""
:- use_module([library(apply), library(dif), library(lists), library(solution_sequences)]).
:- style_check(-singleton).
:- dynamic fact/2.

show(Term) :-
    (   acyclic_term(Term)
    ->  \+ \+ ( copy_term_nat(Term, Copy), numbervars(Copy, 0, _), print(Copy), nl )
    ;   writeln(cyclic)
    ).

answers(Goal) :-
    catch(forall(limit(30, Goal), show(Goal)), Ball, ( Ball = error(_, _) -> show(error) ; show_ball(Ball) )).

show_ball(Ball) :- ( Ball == inference_limit_exceeded -> throw(Ball) ; show(Ball) ).

run(Seed, Goals) :-
    format("program ~d~n", [Seed]),
    retractall(fact(_, _)),
    nb_setval(undone, []),
    nb_setval(kept, []),
    all_answers(Goals).
"""

HOPPLE = "all_answers(Goals) :- maplist(answers, Goals).\n"

# SWI-Prolog 9.0.4 miscompiles some clauses whose variables first occur in a branch, or are moved by a last call.
# Naming every variable at both ends of the body avoids that.
SWIPL = r"""
all_answers(Goals) :-
    call_with_inference_limit(maplist(answers, Goals), 20000, Result),
    ( Result == inference_limit_exceeded -> format("~ntoo long~n") ; true ).

keep(_).

:- set_prolog_flag(optimise_unify, false).
term_expansion((Head :- Body), (Head :- keep(All), Body, keep(All))) :-
    prolog_load_context(module, user),
    term_variables(Body, All).
"""


class Generator:
    """One program. A predicate calls those before it, and itself only with a smaller first argument."""

    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.predicates = []
        self.variables = "ABCD"

    def variable(self):
        return self.pick(self.variables)

    def constant(self):
        return self.pick(["0", "1", "1", "2", "3", "a", "b", "[]", "2.5", '"s"', "1152921504606846976", "h(1r3)"])

    def term(self, depth=2):
        chance = self.random.random()
        if chance < 0.55:
            return self.variable()
        if chance < 0.62:
            return "_"
        if chance < 0.82 or depth == 0:
            return self.constant()
        return self.pick(["f({})", "g({}, {})", "[{}|{}]", "[{}, {}]", "d{{k: {}}}"]).format(self.term(depth - 1), self.term(depth - 1))

    def expression(self, depth=2):
        chance = self.random.random()
        if chance < 0.6 or depth == 0:
            return self.variable() if chance < 0.25 else self.pick(["0", "1", "2", "3", "-1", "576460752303423488"])
        form = self.pick(
            ["({} + {})", "({} - {})", "({} * {})", "({} // {})", "({} mod {})", "({} /\\ {})", "abs({})"]
            + ["gcd({}, {})", "sign({})", "({} rdiv {})", "truncate({} * 2r3)"]
        )
        return form.format(self.expression(depth - 1), self.expression(depth - 1))

    def call(self, predicate):
        name, arity, is_recursive = predicate
        arguments = [self.term(1) for _ in range(arity)]
        if is_recursive:
            arguments[0] = self.pick("0123")
        if self.random.random() < 0.15:
            return f"call({name}({arguments[0]}){''.join(', ' + rest for rest in arguments[1:])})"
        return f"{name}({', '.join(arguments)})"

    def simple_goal(self):
        if self.predicates and self.random.random() < 0.25:
            return self.call(self.pick(self.predicates))
        form = self.pick(
            ["!", "!", "true", "fail", "{v} = {t}", "{v} = {t}", "{t} = {u}", "{v} \\= {t}", "{v} == {t}", "{v} \\== {t}"]
            + ["var({v})", "nonvar({v})", "atomic({v})", "compound({v})", "integer({v})", "show({t})", "show({v}-{w})"]
            + ["member({v}, [{t}, {u}])", "between(1, 3, {v})", "member({v}, [1, 2])", "{v} is {e}", "{e} < {f}"]
            + ["( integer({v}) -> {w} is {v} + 1 ; {w} = {v} )", "integer({v}), {v} >= {e}", "copy_term({t}, {v})"]
            + ["assertz(fact({c}, {d}))", "asserta(fact({c}, f(_)))", "retract(fact({t}, {u}))", "fact({t}, {u})"]
            + ["assertz((fact({c}, Z) :- member(Z, [1, 2]), show(Z)))", "dif({v}, {c})", "throw(ball({t}))"]
            + ["b_setval(undone, f({t}))", "b_getval(undone, {v})", "nb_setval(kept, {c})", "nb_getval(kept, {v})"]
            + ["arg(2, g({t}, {u}), {w})", "functor({v}, g, 2)", "{v} \\= {w}", "{v} = {w}", "{v} is {e} * 1.5"]
            + ["{v} = d{{k: {t}}}.k", "( is_dict({w}) -> {v} = {w}.put(k, {t}).get(k) ; true )", "_{{k: {t}}} :< d{{j: 1, k: {u}}}"]
            + ["( integer({w}), {w} < 4 -> between({w}, 3, {v}) ; true )", "( integer({w}) -> succ({v}, {w}) ; true )"]
        )
        terms = {"t": self.term(), "u": self.term(), "c": self.constant(), "d": self.constant()}
        return form.format(v=self.variable(), w=self.variable(), e=self.expression(), f=self.expression(), **terms)

    def goal(self, depth):
        if depth == 0 or self.random.random() < 0.55:
            return self.simple_goal()
        form = self.pick(
            ["( {} ; {} )", "( {} ; {} ; {} )", "( {} -> {} ; {} )", "( {} -> {} ; {} )", "( {} -> {} )", "\\+ ( {} )"]
            + ["( {} *-> {} ; {} )", "( {} *-> {} )", "\\+ \\+ ( {} )", "call(( {} ))", "once(( {} ))", "ignore(( {} ))"]
            + ["catch(( {} ), ball({t}), ( {} ))", "catch(( {} ), error(_, _), ( {} ))", "forall(( {} ), ( {} ))"]
            + ["findall({t}, ( {} ), {v})", "freeze({v}, ( {} ))", "( {} ; true )", "( {} -> {} ; true )"]
            + ["( {} -> {} ; {} -> {} ; {} )", "setup_call_cleanup(true, once(( {} )), show(done))"]
        )
        return form.format(*(self.body(depth - 1, 2) for _ in range(form.count("{}"))), t=self.term(), v=self.variable())

    def body(self, depth, most):
        return ", ".join(self.goal(depth) for _ in range(self.random.randint(1, most)))

    def guard(self):
        form = self.pick(["var({v})", "nonvar({v})", "{v} == {w}", "{v} \\= {c}", "{v} \\= {w}", "{v} > 1", "\\+ {v} =< 0"])
        return form.format(v=self.variable(), w=self.variable(), c=self.constant()) + self.pick(["", ", !"])

    def clause(self, name, arity, is_recursive):
        self.variables = "ABCDEFG"[: self.random.randint(2, 7)]
        head = [self.term() for _ in range(arity)]
        goals = [self.body(2, 3)] if self.random.random() < 0.75 else []
        if self.random.random() < 0.3:
            goals.insert(0, self.guard())
        if is_recursive:
            head[0] = "N"
        if is_recursive and self.random.random() < 0.6:
            # A last call that permutes the arguments.
            moved = [self.term(1) if self.random.random() < 0.2 else argument for argument in head[1:]]
            self.random.shuffle(moved)
            again = f"{name}({', '.join(['M', *moved])})"
            goals = ["N > 0", *goals, "M is N - 1", self.pick([again, f"( {self.goal(0)} -> {again} ; {again} )"])]
        elif self.predicates and self.random.random() < 0.4:
            goals.append(self.call(self.pick(self.predicates)))
        return f"{name}({', '.join(head)}){' :- ' * bool(goals)}{', '.join(goals)}."

    def program(self):
        lines = []
        for index in range(self.random.randint(2, 5)):
            name, arity, is_recursive = predicate = (f"p{self.seed}_{index}", self.random.randint(1, 5), index % 2 == 1)
            if self.random.random() < 0.2:
                lines.append(f":- dynamic {name}/{arity}.")
            lines += [self.clause(*predicate) for _ in range(self.random.randint(1, 4))]
            self.predicates.append(predicate)
        goals = [self.call(predicate) for predicate in self.predicates * 2] + ["fact(_, _)"]
        return "\n".join([*lines, f":- run({self.seed}, [{', '.join(goals)}]).\n"])


def outputs(system, driver, programs, **environment):
    """What a system prints for each program, by seed."""
    with tempfile.NamedTemporaryFile("w", suffix=".pl") as file:
        file.write(DRIVER + driver + "".join(programs.values()))
        file.flush()
        command = [system, "-q", "-g", "halt", file.name]
        done = subprocess.run(command, capture_output=True, text=True, timeout=900, env=os.environ | environment)
    parts = (part.partition("\n") for part in done.stdout.split("program ")[1:])
    return {int(seed): text for seed, _, text in parts}


def main(hopple, count="1000", first="0"):
    seeds, compared, differing = range(int(first), int(first) + int(count)), 0, 0
    for start in range(0, len(seeds), PROGRAMS_PER_PROCESS):
        programs = {seed: Generator(seed).program() for seed in seeds[start : start + PROGRAMS_PER_PROCESS]}
        expected = outputs("swipl", SWIPL, programs)
        programs = {seed: programs[seed] for seed, text in expected.items() if "too long" not in text}
        runs = outputs(hopple, HOPPLE, programs), outputs(hopple, HOPPLE, programs, HOPPLE_COLLECT_EVERY="3")
        compared += len(programs)
        for seed, program in programs.items():
            wrong = [run.get(seed, "nothing\n") for run in runs if run.get(seed) != expected[seed]]
            if wrong:
                differing += 1
                print(f"{program}% swipl:\n{expected[seed]}% hopple, in {len(wrong)} of 2 runs:\n{wrong[0]}")
    print(f"{compared} programs compared, {differing} differ")
    return 1 if differing or compared < len(seeds) / 2 else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
