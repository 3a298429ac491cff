% Prints the name of each use of a lambda in which Z is the lambda's own variable, and so unbound.

:- meta_predicate declared(1, ?).

declared(Goal, X) :- call(Goal, X).
undeclared(Goal, X) :- call(Goal, X).
first_is_var(Z, _) :- var(Z).

rule --> { Z = 1 }, call([S, S]>>var(Z)).
matching(Z), call([_]>>var(Z), 1) => true.
matching(_) => fail.

own(call) :- Z = 1, call([_]>>var(Z), 1).
own(parameter) :- X = 1, maplist([X, X]>>true, [2, 3], _).
own(include) :- Z = 1, include([_]>>var(Z), [1], [_]).
own(closure) :- Z = 1, maplist(maplist([_]>>var(Z)), [[1]]).
own(declared) :- Z = 1, declared([_]>>var(Z), 1).
own(undeclared) :- Z = 1, undeclared([_]>>var(Z), 1).
own(built) :- Z = 1, Lambda = ([_]>>var(Z)), call(Lambda, 1).
own(too_few_parameters) :- Z = 1, call([_]>>first_is_var(Z), 1, 2).
own(free) :- Z = 1, call({Y}/[Y]>>var(Z), 2), Y == 2.
own(no_parameters) :- Z = 1, call({_}/first_is_var(Z), 1).
own(nested) :- call([Z]>>call([_]>>var(Z), 1), 1).
own(setof) :- Z = 1, setof(A, B^(call([_]>>var(Z), B), A = 1), _).
own(grammar) :- phrase(rule, []).
own(guard) :- matching(1).

main :- findall(Name, own(Name), Names), print(Names), nl.
