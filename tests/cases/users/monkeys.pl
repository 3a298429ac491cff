% An Advent of Code day: the input is parsed with a DCG straight from its file.
:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).
:- use_module(library(pio)).
:- initialization(main, main).

monkeys(Ms) --> sequence(monkey, "\n", Ms), blanks, eos.

monkey(Id-m(Items, Op, Div, Yes, No, 0)) -->
    "Monkey ", integer(Id), ":", blanks,
    "Starting items: ", sequence(integer, ", ", Items), blanks,
    "Operation: new = ", operation(Op), blanks,
    "Test: divisible by ", integer(Div), blanks,
    target(true, Yes), blanks,
    target(false, No), eol.

operation(Old^Expr) -->
    operand(Old, A), " ", nonblanks(Cs), " ", operand(Old, B),
    { atom_codes(F, Cs), Expr =.. [F, A, B] }.

operand(Old, Old) --> "old", !.
operand(_, N) --> integer(N).

target(When, To) --> "If ", atom(When), ": ", string(_), "monkey ", !, integer(To).

turn(Calm, Id, S0, S) :-
    get_assoc(Id, S0, m(Items, Op, Div, Yes, No, N0)),
    length(Items, Len),
    N is N0 + Len,
    put_assoc(Id, S0, m([], Op, Div, Yes, No, N), S1),
    foldl({Calm, Op, Div, Yes, No}/[Item, A0, A]>>(
              copy_term(Op, Item^E),
              call(Calm, E, W),
              ( W mod Div =:= 0 -> To = Yes ; To = No ),
              get_assoc(To, A0, m(Is, O, D, Y, F, C), A, m(Js, O, D, Y, F, C)),
              append(Is, [W], Js)
          ), Items, S1, S).

round(Calm, _, S0, S) :- assoc_to_keys(S0, Ids), foldl(turn(Calm), Ids, S0, S).

business(Ms, Calm, Rounds, Result) :-
    list_to_assoc(Ms, S0),
    numlist(1, Rounds, Rs),
    foldl(round(Calm), Rs, S0, S),
    findall(N, limit(2, order_by([desc(N)], gen_assoc(_, S, m(_, _, _, _, _, N)))), [A, B]),
    Result is A * B.

third(E, W) :- W is E // 3.
modulo(M, E, W) :- W is E mod M.

main([File]) :-
    phrase_from_file(monkeys(Ms), File),
    business(Ms, third, 20, P1),
    pairs_values(Ms, Vs),
    maplist(arg(3), Vs, Divs),
    foldl([X, Y, Z]>>(Z is lcm(X, Y)), Divs, 1, M),
    business(Ms, modulo(M), 300, P2),
    format("Part 1: ~d~nPart 2: ~D~n", [P1, P2]).
