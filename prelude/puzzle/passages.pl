% A passage is a goal, a head or a piece of data that is cited and edited as a whole.
%
% It is passage(Home, Path, Form, Term, Place, Names). Home is item(Number) of the outline or clause(Indicator, Number),
% Path leads from there to Term, and Form is `goal` or `data`.

:- module('$passages', [item_passage/2, clause_passages/3, inner_passage/4, passage_citation/2]).

:- use_module(library(puzzle/paths)).
:- use_module(library(puzzle/program)).

item_passage(item(Number, _, _:Goal, Place, Names), Passage) :-
    Whole = passage(item(Number), [], goal, Goal, Place, Names),
    ( Place = argument(_) -> inner_passage(Whole, [2], data, Passage) ; Passage = Whole ).

% The head of a clause, and then its goals.
clause_passages(Indicator, clause(Number, Term, Place, Names), [Head|Goals]) :-
    Whole = passage(clause(Indicator, Number), [], data, Term, Place, Names),
    clause_sides(Term, _, HeadPath, Body),
    inner_passage(Whole, HeadPath, data, Head),
    conjuncts(Body, [2], Pairs),
    pairs_keys(Pairs, Paths),
    maplist(goal_passage(Whole), Paths, Goals).

goal_passage(Whole, Path, Passage) :- inner_passage(Whole, Path, goal, Passage).

inner_passage(passage(Home, Start, _, Term, Place, Names), Path, Form, passage(Home, Whole, Form, Part, At, Names)) :-
    append(Start, Path, Whole),
    once(part(Term, Path, Part)),
    place_at(Place, Path, At).

passage_citation(passage(_, _, _, Term, Place, Names), Citation) :-
    (   '$citation'(Place, goal, Found)
    ->  Citation = Found
    ;   '$show'(Term, user, Names, 80, Text),
        Citation = cite(none, none, Text, Text, none)
    ).
