% Puzzles in a pure style: dif, freeze, when, and characters in double quotes.
:- set_prolog_flag(double_quotes, chars).

if_(Test, Then, Else) :- call(Test, T), ( T == true -> Then ; Else ).
=(X, Y, T) :- ( X == Y -> T = true ; X \= Y -> T = false ; T = true, X = Y ; T = false, dif(X, Y) ).

tfilter(_, [], []).
tfilter(C, [X|Xs], Ys0) :- if_(call(C, X), Ys0 = [X|Ys], Ys0 = Ys), tfilter(C, Xs, Ys).

all_dif([]).
all_dif([X|Xs]) :- maplist(dif(X), Xs), all_dif(Xs).

seq([]) --> [].
seq([X|Xs]) --> [X], seq(Xs).
palindrome --> [] | [_] | [X], palindrome, [X].

columns([[]|_], []) :- !.
columns(Rows, [C|Cs]) :- maplist([[H|T], H, T]>>true, Rows, C, Rests), columns(Rests, Cs).

latin(Rows) :-
    maplist(same_length(Rows), Rows), columns(Rows, Columns),
    maplist(all_dif, Rows), maplist(all_dif, Columns),
    append(Rows, Cells), maplist([C]>>member(C, "abcd"), Cells).

triple(A, B, C) :-
    when(ground(A-B-C), A*A + B*B =:= C*C), freeze(B, A < B),
    maplist(between(1, 20), [A, B, C]).

street(Hs) :-
    Hs = [h(_, _, tea), _, _],
    nextto(h(red, _, _), h(_, cat, _), Hs), member(h(blue, fish, D), Hs), dif(D, milk),
    last(Hs, h(_, fish, _)),
    maplist([h(C, P, K), C, P, K]>>true, Hs, Cs, Ps, Ks),
    permutation([red, green, blue], Cs), permutation(Ps, [cat, dog, fish]), permutation(Ks, [tea, milk, water]).

main :-
    forall(tfilter(=(a), [X, b, Y], L),
           ( copy_term(X-Y-L, T, Gs), numbervars(T-Gs, 0, _), print(T-Gs), nl )),
    aggregate_all(count, latin(["abcd", _, _, _]), N), writeln(N),
    findall(A-B-C, triple(A, B, C), Ts), writeln(Ts),
    findall(Len-P, (phrase((seq(_), seq(P), seq(_)), "bananas"), phrase(palindrome, P), length(P, Len)), Ps0),
    max_member(_-Longest, Ps0), format("~s~n", [Longest]),
    ( street(Hs) *-> writeln(Hs) ; writeln(no_street) ),
    findnsols(3, Q, (length(Q, _), maplist([E]>>member(E, "01"), Q)), Qs), !, writeln(Qs).
