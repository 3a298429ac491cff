% why/0,1,2: makes the explanation of a goal, and prints it.

:- module('$why', [why/0, why/1, why/2, '$explain_query'/1, '$query_explanation'/3]).

:- use_module(library(explain/explanation)).
:- use_module(library(explain/findings)).
:- use_module(library(explain/json)).
:- use_module(library(explain/query)).
:- use_module(library(explain/text)).

:- meta_predicate why(0), why(0, +).

%!  why is det.
%   Explains the last query of the top level: the proof of its answer, or the reason why it is false.
why :-
    (   query_goal(last, Goal, Place, Names)
    ->  explain(query(Goal, Place, Names), [], _)
    ;   format("There is no query to explain yet. Use why(Goal).~n")
    ).

%!  why(:Goal) is det.
%   Prints the proof of the first answer of Goal, or the goals that conflict and where the search got furthest.
why(Goal) :- why(Goal, []).

%!  why(:Goal, +Options) is det.
%   Like why/1. Options are depth(Levels) and lines(Count) of a proof, time(Seconds) for retries, and format(json).
why(Goal, Options) :-
    must_be(list, Options),
    maplist(check_option, Options),
    '$must_be_goal'(Goal),
    as_typed(Goal, 1, Place, Names),
    explain(query(Goal, Place, Names), Options, _).

check_option(Option) :-
    must_be(nonvar, Option),
    (   memberchk(Option-Type, [ depth(Value)-positive_integer, lines(Value)-positive_integer,
                                 time(Value)-between(0.0, 1.0e6), format(Value)-oneof([text, json])
                               ])
    ->  must_be(Type, Value)
    ;   domain_error(why_option, Option)
    ).

% Explains the current query, for `--why`, and ends as that query would.
'$explain_query'(Format) :-
    query_goal(current, Goal, Place, Names),
    explain(query(Goal, Place, Names), [format(Format)], explanation(_, Result)),
    (   Result = halted(Status)
    ->  halt(Status)
    ;   Result = declined(_)
    ->  halt(2)
    ;   Result = success(_, _, _)
    ).

% The explanation of the current query as a term, as text and as JSON, for the Rust interface.
'$query_explanation'(Explanation, Text, Json) :-
    query_goal(current, Goal, Place, Names),
    explanation(query(Goal, Place, Names), [], Explanation),
    findings(Goal, Explanation, Findings),
    with_output_to(string(Text), write_as(text, Explanation, Findings)),
    with_output_to(string(Json), write_as(json, Explanation, Findings)).

explain(Query, Options, Explanation) :-
    explanation(Query, Options, Explanation),
    Query = query(Goal, _, _),
    findings(Goal, Explanation, Findings),
    option(format(Format), Options, text),
    write_as(Format, Explanation, Findings).

write_as(text, Explanation, Findings) :-
    write_explanation(Explanation),
    write_findings(Findings).
write_as(json, Explanation, Findings) :-
    explanation_json(Explanation, Plain),
    with_findings(Findings, Plain, Value),
    write_json(Value).
