% The predicates that share goals among threads in SWI-Prolog. Here they run the goals one after the other.
%
% Their options only choose how many threads there are, and how large, so they change no result.

:- module(thread,
          [ concurrent/3, concurrent_maplist/2, concurrent_maplist/3, concurrent_maplist/4, concurrent_forall/2,
            concurrent_forall/3, concurrent_and/2, concurrent_and/3, first_solution/3
          ]).

:- use_module(library(apply), [maplist/2, maplist/3, maplist/4]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(option), [option/2]).

:- meta_predicate
    concurrent(+, :, +), concurrent_maplist(1, ?), concurrent_maplist(2, ?, ?), concurrent_maplist(3, ?, ?, ?),
    concurrent_forall(0, 0), concurrent_forall(0, 0, +), concurrent_and(0, 0), concurrent_and(0, 0, +),
    first_solution(?, :, +).

%!  concurrent(+Workers, :Goals, +Options) is semidet.
%   Runs each of the list Goals once, in sequence.
concurrent(Workers, Module:Goals, _) :-
    must_be(positive_integer, Workers),
    must_be(list(callable), Goals),
    maplist(first_answer(Module:call), Goals).

%!  concurrent_maplist(:Goal, +List) is semidet.
%   Like maplist/2, with only the first answer of each call.
concurrent_maplist(Goal, As) :-
    must_have_a_list([As]),
    maplist(first_answer(Goal), As).

%!  concurrent_maplist(:Goal, ?List1, ?List2) is semidet.
%   Like maplist/3, with only the first answer of each call.
concurrent_maplist(Goal, As, Bs) :-
    must_have_a_list([As, Bs]),
    maplist(first_answer(Goal), As, Bs).

%!  concurrent_maplist(:Goal, ?List1, ?List2, ?List3) is semidet.
%   Like maplist/4, with only the first answer of each call.
concurrent_maplist(Goal, As, Bs, Cs) :-
    must_have_a_list([As, Bs, Cs]),
    maplist(first_answer(Goal), As, Bs, Cs).

must_have_a_list([First|Others]) :-
    ( member(List, Others), is_list(List) -> same_length(List, First) ; must_be(list, First) ).

first_answer(Goal, A) :- call(Goal, A), !.
first_answer(Goal, A, B) :- call(Goal, A, B), !.
first_answer(Goal, A, B, C) :- call(Goal, A, B, C), !.

%!  concurrent_forall(:Generator, :Test) is semidet.
%   The same as forall/2.
concurrent_forall(Generator, Test) :- forall(Generator, Test).

%!  concurrent_forall(:Generator, :Test, +Options) is semidet.
%   The same as forall/2.
concurrent_forall(Generator, Test, _) :- forall(Generator, Test).

%!  concurrent_and(:Generator, :Test) is nondet.
%   The same as (Generator, Test).
concurrent_and(Generator, Test) :- Generator, Test.

%!  concurrent_and(:Generator, :Test, +Options) is nondet.
%   The same as (Generator, Test).
concurrent_and(Generator, Test, _) :- Generator, Test.

%!  first_solution(?Result, :Goals, +Options) is semidet.
%   Result comes from the first of Goals. With on_fail(continue) or on_error(continue), the next is tried after that.
first_solution(Result, Module:Goals, Options) :-
    must_be(list(callable), Goals),
    member(Goal, Goals),
    catch(findall(Result, once(Module:Goal), Found), Ball, Found = raised),
    (   Found == []
    ->  \+ option(on_fail(continue), Options)
    ;   Found == raised
    ->  ( option(on_error(continue), Options), \+ is_stop(Ball) -> fail ; throw(Ball) )
    ;   true
    ),
    !,
    Found = [Result].

% These come from outside the goal.
is_stop('$aborted').
is_stop(inference_limit_exceeded).
is_stop(time_limit_exceeded).
