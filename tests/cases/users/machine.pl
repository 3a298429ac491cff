% A small language: tokens, a parser, a compiler to a stack machine, and the machine.
:- use_module(library(dcg/basics)).
:- use_module(library(rbtrees)).

tokens(Ts) --> blanks, ( eos -> { Ts = [] } ; token(T), { Ts = [T|R] }, tokens(R) ).
token(num(N)) --> digit(D), !, digits(Ds), { number_codes(N, [D|Ds]) }.
token(T) --> letters([C|Cs]), !,
    { atom_codes(A, [C|Cs]), ( memberchk(A, [while, if, else, print]) -> T = A ; T = id(A) ) }.
token(T) --> [C], { char_code(T, C) }.
letters([C|Cs]) --> [C], { code_type(C, csymf) }, !, letters(Cs).
letters([]) --> [].

peek(T), [T] --> [T].
block(Ss) --> ['{'], statements(Ss), ['}'].
statements([S|Ss]) --> \+ peek('}'), statement(S), !, statements(Ss).
statements([]) --> [].
statement(set(X, E)) --> [id(X), =], expr(E), [;].
statement(print(E)) --> [print], expr(E), [;].
statement(while(E, B)) --> [while], expr(E), block(B).
statement(if(E, A, B)) --> [if], expr(E), block(A), ( [else] -> block(B) ; { B = [] } ).

expr(E) --> level([[<, >], [+, -], [*, /, '%']], E).
level([], E) --> [num(N)], { E = num(N) } | [id(X)], { E = id(X) } | ['('], expr(E), [')'].
level([Ops|Tighter], E) --> level(Tighter, L), chain(Ops, Tighter, L, E).
chain(Ops, Tighter, L, E) -->
    [Op], { memberchk(Op, Ops) }, !, level(Tighter, R), chain(Ops, Tighter, op(Op, L, R), E).
chain(_, _, E, E) --> [].

code([]) --> [].
code([S|Ss]) --> code(S), code(Ss).
code(num(N)) --> [push(N)].
code(id(X)) --> [load(X)].
code(op(Op, A, B)) --> code([A, B]), [do(Op)].
code(set(X, E)) --> code(E), [store(X)].
code(print(E)) --> code(E), [print].
code(while(E, B)) --> [label(Top)], code(E), [jz(End)], code(B), [jump(Top), label(End)].
code(if(E, A, B)) --> code(E), [jz(Else)], code(A), [jump(End), label(Else)], code(B), [label(End)].

place([], _, []).
place([label(N)|Is], N, Out) :- !, place(Is, N, Out).
place([I|Is], N, [I|Out]) :- M is N + 1, place(Is, M, Out).

run(Code, PC, Stack, Env) :-
    (   arg(PC, Code, I)
    ->  Next is PC + 1, flag(steps, N, N + 1),
        exec(I, s(Next, Stack, Env), s(PC1, Stack1, Env1)),
        run(Code, PC1, Stack1, Env1)
    ;   rb_visit(Env, Pairs), print(Pairs), nl
    ).

exec(push(N), s(P, S, E), s(P, [N|S], E)).
exec(load(X), s(P, S, E), s(P, [V|S], E)) :- ( rb_lookup(X, V, E) -> true ; existence_error(variable, X) ).
exec(store(X), s(P, [V|S], E), s(P, S, F)) :- rb_insert(E, X, V, F).
exec(print, s(P, [V|S], E), s(P, S, E)) :- writeln(V).
exec(jump(P), s(_, S, E), s(P, S, E)).
exec(jz(T), s(N, [V|S], E), s(P, S, E)) :- ( V =:= 0 -> P = T ; P = N ).
exec(do(Op), s(P, [B, A|S], E), s(P, [V|S], E)) :-
    (   memberchk(Op, [<, >]) -> ( call(Op, A, B) -> V = 1 ; V = 0 )
    ;   memberchk(Op-F, [(/)-div, '%'-mod, Op-Op]), X =.. [F, A, B], V is X
    ).

interpret(Text) :-
    string_codes(Text, Cs), phrase(tokens(Ts), Cs),
    ( phrase(statements(Ss), Ts) -> true ; syntax_error(program) ),
    phrase(code(Ss), Is), !, place(Is, 1, Placed), Code =.. [code|Placed],
    rb_new(Env),
    setup_call_cleanup(flag(steps, _, 0), once(run(Code, 1, [], Env)),
                       (flag(steps, N, N), format("~d steps~n", N))).

main :-
    forall(member(Text, [ "n = 27; c = 0; while n > 1 { if n % 2 { n = 3*n + 1; } else { n = n / 2; } c = c + 1; } print c;",
                          "a = 1; i = 0; while i < 70 { a = a * (i + 1); i = i + 1; } print a % 1000000007;",
                          "print x;", "print 1 / 0;", "x = ;" ]),
           catch(interpret(Text), error(E, _), (print(E), nl))).
