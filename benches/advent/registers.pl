% A register machine whose state is a dict, with functions defined by :=.
% skip: gprolog gplc (no dicts or pcre)
:- use_module(library(pcre)).
:- include('common.inc').

instruction(_) :-
    maplist(random_pick([a, b, c, d, e, f, g, h, i, j, k, l]), [Target, Tested]),
    random_pick([inc, dec], Change),
    random_pick([<, >, =<, >=, =\=], Test),
    maplist([N]>>( random_below(2000, R), N is R - 1000 ), [Amount, Bound]),
    format("~w ~w ~d if ~w ~w ~d", [Target, Change, Amount, Tested, Test, Bound]).

parsed(Line, Instruction) :-
    re_matchsub("(?<target_A>\\w+) (?<change_A>inc|dec) (?<amount_I>-?\\d+) if (?<tested_A>\\w+) (?<test_A>\\S+) (?<bound_I>-?\\d+)",
                Line, Instruction).

cpu:Cpu.value(Name) := Cpu.get(registers/Name, 0).
cpu:Cpu.store(Name, Value) := Cpu.put(registers/Name, Value).put(peak, Peak) :- Peak is max(Cpu.peak, Value).

step(I, Cpu0, Cpu) :-
    Test =.. [I.test, Cpu0.value(I.tested), I.bound],
    (   call(Test)
    ->  Value is Cpu0.value(I.target) + _{inc: 1, dec: -1}.get(I.change) * I.amount,
        Cpu = Cpu0.store(I.target, Value)
    ;   Cpu = Cpu0
    ).

main :-
    input_lines(2000, instruction, Lines),
    maplist(parsed, Lines, Program),
    numlist(1, 100, Rounds),
    foldl({Program}/[_, Before, After]>>foldl(step, Program, Before, After), Rounds, cpu{registers: _{}, peak: 0}, Cpu),
    aggregate_all(max(Value), get_dict(_, Cpu.registers, Value), Largest),
    writeln(Largest-Cpu.peak).
