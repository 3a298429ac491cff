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
:- use_module([library(apply), library(clpb), library(clpfd), library(dif), library(lists)]).
:- use_module([library(solution_sequences), library(when)]).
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
    all_answers(Goals),
    set_prolog_flag(occurs_check, false),
    abolish_all_tables.

constrain(Kind, X, Y) :- ( var(X), var(Y), X \== Y, term_attvars(X-Y, []) -> constraint(Kind, X, Y) ; true ).

constraint(dif, X, Y) :- dif(f(X, Y), f(1, 0)).
constraint(apart, X, Y) :- dif([X|Y], [Y|X]).
constraint(when, X, Y) :- when(?=(X, Y), X \== Y).
constraint(less, X, Y) :- [X, Y] ins 0..2, X #< Y.
constraint(sum, X, Y) :- [X, Y, Z] ins 0..2, X + Y #= Z.
constraint(different, X, Y) :- [X, Y] ins 0..2, all_different([X, Y]).
constraint(reified, X, Y) :- X in 0..2, X #= 1 #<==> Y.
constraint(or, X, Y) :- sat(X + Y).

% SWI-Prolog 9.0.4 can fail wrongly when it unifies variables that different libraries have constrained.
copied(How, Term, Copy) :- ( term_attvars(Copy, []), \+ is_ill_typed(Copy) -> copy_by(How, Term, Copy) ; true ).

% Given a wrong type beside a wrong value, one system may raise an error where the other fails.
is_ill_typed(Pair) :- nonvar(Pair), Pair = X-Y, member(Value, [X, Y]), nonvar(Value), \+ integer(Value).

copy_by(copy_term, Term, Copy) :- copy_term(Term, Copy).
copy_by(duplicate, Term, Copy) :- duplicate_term(Term, Copy).
copy_by(findall, Term, Copy) :- findall(Term, true, [Copy]).
copy_by(global, Term, Copy) :- nb_setval(copy, Term), nb_getval(copy, Copy).
copy_by(ball, Term, Copy) :- catch(throw(copy(Term)), copy(Caught), true), Copy = Caught.
copy_by(record, Term, Copy) :- recorda(copy, Term, Ref), recorded(_, Kept, Ref), erase(Ref), Copy = Kept.

% Shows the values that the constraints on two terms allow.
allowed(X, Y) :- findall(A-B, ( member(A, [0, 1]), member(B, [0, 1]), X = A, Y = B ), Pairs), show(Pairs).

left(Exit) :- functor(Exit, Name, _), show(left(Name)).

resumed(Continuation) :- ( Continuation == 0 -> true ; show(shifted), call(Continuation) ).

sorted(Goal) :- refresh_tables, findall(Goal, Goal, Answers), msort(Answers, Sorted), show(Sorted).
"""

# Stopping a tabled call must change no later answer, so only Hopple does it.
HOPPLE = r"""
all_answers(Goals) :- maplist(answers, Goals).
stopped(Goal, Limit) :- \+ \+ ignore(call_with_inference_limit(Goal, Limit, _)).
refresh_tables.
"""

# SWI-Prolog 9.0.4 can keep stale answers in incremental tables, so it fills them anew for each call.
# It also miscompiles some clauses whose variables first occur in a branch, or are moved by a last call.
# Naming every variable at both ends of the body avoids that.
SWIPL = r"""
all_answers(Goals) :-
    call_with_inference_limit(maplist(answers, Goals), 20000, Result),
    ( Result == inference_limit_exceeded -> format("~ntoo long~n") ; true ).

keep(_).
stopped(_, _).
refresh_tables :- abolish_all_tables.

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
        self.theme = self.pick([None, None, "copies", "cleanups", "shifts", "variable goals", "occurs check"])
        self.names = 0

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
        if self.theme == "variable goals" and ".put(" in form:
            return "true"  # In a goal that is only data, the function would be evaluated ahead of its guard.
        terms = {"t": self.term(), "u": self.term(), "c": self.constant(), "d": self.constant()}
        return form.format(v=self.variable(), w=self.variable(), e=self.expression(), f=self.expression(), **terms)

    def themed_goal(self, depth):
        forms = {
            "copies": ["constrain({kind}, {v}, {w})", "copied({how}, {t}, {v})", "allowed({v}, {w})", "dif({t}, {u})"]
            + ["constrain({kind}, {X}, {Y}), copied({how}, {X}-{Y}, {v}-{w}), allowed({v}, {w}), allowed({X}, {Y})"] * 2
            + ["constrain({kind}, {v}, {w}), copied({how}, {v}-{w}, {X}-{Y}), ( {} ), allowed({X}, {Y})"] * 2,
            "cleanups": ["setup_call_catcher_cleanup(true, ( once(( {} )) ; once(( {} )) ), {X}, left({X}))"]
            + ["setup_call_cleanup(( {} ), ( true ; once(( {} )) ), show(done))", "call_cleanup(once(( {} )), fail)"],
            "shifts": ["reset(( call(( {} )), shift({t}), call(( {} )) ), {X}, {Y}), show({X}), resumed({Y})"]
            + ["reset(catch(( shift(a), call(( {} )) ), ball(_), show(caught)), a, {Y}), resumed({Y})"]
            + ["reset(( reset(( shift(a), call(( {} )), shift(b) ), b, {X}), resumed({X}) ), a, {Y}), resumed({Y})"]
            + ["reset(( shift(a), call(( {} )) ), a, {Y}), ( resumed({Y}) ; resumed({Y}) )"],
            "variable goals": ["{X} = ( {} ), findall({t}, {X}, {v})", "{X} = ( {} ), forall({X}, ( {} ))"]
            + ["{X} = ( {} ), findall({t}, ( member({w}, [1, 2]), {X} ), {v})", "{X} = ( {} ), \\+ ( {X}, {} )"]
            + ["{X} = ( {} -> {} ), findall({t}, ( {X} ; {} ), {v})", "findall({t}, ( {X} = ( {} ), {X} ), {v})"],
            "occurs check": ["{v} = f({w})", "g({v}, {w}) = g([{w}], {t})", "{v} \\= f({w})", "memberchk({v}, [{t}, {u}])"]
            + ["arg(1, f(f({w})), {v})", "{v} =.. [f, {w}]", "msort([{t}], {v})"],
        }
        form, self.names = self.pick(forms[self.theme]), self.names + 1
        names = {"X": f"X{self.names}", "Y": f"Y{self.names}"}
        bodies = [self.body(max(depth - 1, 0), 2) for _ in range(form.count("{}"))]
        if self.theme == "shifts":
            # Under reset/3, a cut in SWI-Prolog 9.0.4 reaches too far: `reset(forall(!, true), _, _)` fails.
            bodies = [body.replace("!", "true") for body in bodies]
        return form.format(
            *bodies,
            **{"t": self.term(), "u": self.term(), "v": self.variable(), "w": self.variable()},
            **names,
            kind=self.pick(["dif", "apart", "when", "less", "sum", "different", "reified", "or"]),
            how=self.pick(["copy_term", "duplicate", "findall", "global", "ball", "record"]),
        )

    def goal(self, depth):
        if self.theme and self.random.random() < (0.3 if depth else 0.05):
            return self.themed_goal(depth)
        if depth == 0 or self.random.random() < 0.55:
            return self.simple_goal()
        form = self.pick(
            ["( {} ; {} )", "( {} ; {} ; {} )", "( {} -> {} ; {} )", "( {} -> {} ; {} )", "( {} -> {} )", "\\+ ( {} )"]
            + ["( {} *-> {} ; {} )", "( {} *-> {} )", "\\+ \\+ ( {} )", "call(( {} ))", "once(( {} ))", "ignore(( {} ))"]
            + ["catch(( {} ), ball({t}), ( {} ))", "catch(( {} ), error(_, _), ( {} ))", "forall(( {} ), ( {} ))"]
            + ["findall({t}, ( {} ), {v})", "freeze({v}, ( {} ))", "( {} ; true )", "( {} -> {} ; true )"]
            + ["( {} -> {} ; {} -> {} ; {} )", "setup_call_cleanup(true, once(( {} )), show(done))"]
        )
        if self.theme == "copies" and form.startswith("freeze"):
            # Hopple propagates before it wakes a goal, and a goal with effects shows that. See docs/clpfd.md.
            return self.simple_goal()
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

    def tabled_program(self):
        """Tables in layers over changing facts. Only one in a lower layer is negated or collected, as that is complete."""
        edge, lines, lower = f"e{self.seed}", [], []
        node = lambda: self.pick("0123")
        lines += [f":- dynamic {edge}/2 as incremental.", *(f"{edge}({node()}, {node()})." for _ in range(4))]
        for layer in range(self.random.randint(1, 3)):
            names = [f"t{self.seed}_{layer}_{index}" for index in range(self.random.randint(1, 3))]
            lines += [f":- table {name}/2 as incremental." for name in names]
            steps = ["{e}({x}, {y})", "{p}({x}, {y})", "{p}({x}, {y})", "{p}({y}, {x})", "catch({p}({x}, {y}), never, fail)"]
            steps += ["{p}({x}, {z}), catch(( {z} == {n} -> throw(b) ; {y} = {z} ), b, {y} = 0)"]
            steps += ["( {e}({x}, {y}) ; {p}({x}, {y}) )"]
            steps += ["{e}({x}, {z}), findall(N, {q}({z}, N), L{z}), length(L{z}, C{z}), {y} is C{z} mod 4"] * bool(lower)
            steps += ["{e}({x}, {y}), tnot({q}({y}, {n}))", "{q}({x}, {y})", "{p}({x}, {y}), \\+ {q}({y}, _)"] * bool(lower)
            for name in names:
                for _ in range(self.random.randint(1, 3)):
                    links = self.pick([["XY"], ["XZ", "ZY"]])
                    parts = lambda: {"e": edge, "p": self.pick(names), "q": self.pick(lower or [""]), "n": node()}
                    body = [self.pick(steps).format(x=x, y=y, z=x + y, **parts()) for x, y in links]
                    lines.append(f"{name}(X, Y) :- {', '.join(body)}.")
            lower += names
        goals = []
        for _ in range(10):
            call = f"{self.pick(lower)}({self.pick(['_', node()])}, {self.pick(['_', '_', node()])})"
            fact = f"{edge}({node()}, {node()})"
            before = [f"assertz({fact})", f"retractall({fact})", f"stopped({call}, {self.random.randint(1, 300)})", "true"]
            goals += [f"( {self.pick(before)}, {self.pick(before)}, sorted({call}), fail )"]
        return "\n".join([*lines, f":- run({self.seed}, [{', '.join(goals)}]).\n"])

    def program(self):
        if self.random.random() < 0.12:
            return self.tabled_program()
        lines = []
        for index in range(self.random.randint(2, 5)):
            name, arity, is_recursive = predicate = (f"p{self.seed}_{index}", self.random.randint(1, 5), index % 2 == 1)
            if self.random.random() < 0.2:
                lines.append(f":- dynamic {name}/{arity}.")
            lines += [self.clause(*predicate) for _ in range(self.random.randint(1, 4))]
            self.predicates.append(predicate)
        goals = [self.call(predicate) for predicate in self.predicates * 2] + ["fact(_, _)"]
        if self.theme == "occurs check":
            # Under `error`, the result depends on the order in which a system finds a cycle and a clash.
            goals.insert(0, "set_prolog_flag(occurs_check, true)")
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
