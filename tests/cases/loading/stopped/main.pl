% A program that uses much of the loader. The tests stop its load at every inference in turn.

:- module(stopped_main, [report/1]).
:- use_module(part).
:- use_module(library(lists)).
:- dynamic ready/0.
:- table path/2.

goal_expansion(double(X, Y), Y is 2 * X).

path(A, B) :- edge(A, B).
path(A, C) :- path(A, B), edge(B, C).

:- begin_tests(stopped).
test(edge) :- edge(1, 2).
:- end_tests(stopped).

report(Ends-Four) :- ready, setof(End, path(1, End), Ends), double(2, Four).

:- initialization(( retractall(ready), assertz(ready) )).
