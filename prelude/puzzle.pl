% library(puzzle): checks a puzzle, works it step by step, shows its answer as a table, and finds its best answers.
%
% Each tool makes a report(QueryText, Result), a ground term that puzzle/text.pl and puzzle/json.pl render.

:- module(puzzle,
          [ clues/0, clues/1, clues/2, steps/0, steps/1, steps/2, show/0, show/1, show/2, best/2,
            '$report_query'/3, '$query_report'/5
          ]).

:- use_module(library(explain/json)).
:- use_module(library(explain/query)).
:- use_module(library(explain/values)).
:- use_module(library(puzzle/check)).
:- use_module(library(puzzle/json)).
:- use_module(library(puzzle/steps)).
:- use_module(library(puzzle/tables)).
:- use_module(library(puzzle/text)).

:- meta_predicate clues(0), clues(0, +), steps(0), steps(0, +), show(0), show(0, +), best(+, 0).

%!  clues is det.
%   Like clues/1, for the last query of the top level.
clues :- on_last_query(clues).

%!  clues(:Goal) is det.
%   Prints how many answers Goal has, how they differ, which clues are redundant, and the likeliest mistake.
clues(Goal) :- on_goal(clues, Goal, []).

%!  clues(:Goal, +Options) is det.
%   Like clues/1. The option is format(json).
clues(Goal, Options) :- on_goal(clues, Goal, Options).

%!  steps is det.
%   Like steps/1, for the last query of the top level.
steps :- on_last_query(steps).

%!  steps(:Goal) is det.
%   Prints a solution of a clpfd model that a person can follow, the easiest deduction first.
steps(Goal) :- on_goal(steps, Goal, []).

%!  steps(:Goal, +Options) is det.
%   Like steps/1. Options are limit(Steps), of which limit(1) is a hint, and format(json).
steps(Goal, Options) :- on_goal(steps, Goal, Options).

%!  show is det.
%   Like show/1, for the last query of the top level.
show :- on_last_query(show).

%!  show(:Goal) is det.
%   Prints the first answer of Goal as a table.
show(Goal) :- on_goal(show, Goal, []).

%!  show(:Goal, +Options) is det.
%   Like show/1. Options are limit(Answers) and format(json).
show(Goal, Options) :- on_goal(show, Goal, Options).

%!  best(+Objective, :Goal) is nondet.
%   Gives each answer of Goal with the best value, in Goal's own order. Objective is max(Expression) or min(Expression).
%
%       ?- best(max(N), member(N-Who, [2-ann, 3-bob, 3-cat])).
%       N = 3, Who = bob ;
%       N = 3, Who = cat.
%
%   @error instantiation_error if an answer leaves the expression without a value.
best(Objective, Goal) :-
    must_be(nonvar, Objective),
    (   memberchk(Objective-Better, [max(Expression)-(>), min(Expression)-(<)])
    ->  term_variables(Objective-Goal, Variables),
        Best = best(none),
        findall(Value-Variables, ( call(Goal), Value is Expression, is_as_good(Better, Value, Best) ), Found),
        arg(1, Best, Optimum),
        include(has_value(Optimum), Found, Answers),
        member(_-Variables, Answers)
    ;   domain_error(objective, Objective)
    ).

% Goal runs only once, and an answer is kept only if none before it was better.
is_as_good(Better, Value, Best) :-
    arg(1, Best, Known),
    ( ( Known == none ; call(Better, Value, Known) ) -> nb_setarg(1, Best, Value) ; Value =:= Known ).

has_value(Optimum, Value-_) :- Value =:= Optimum.

on_last_query(Tool) :-
    (   query_goal(last, Goal, Place, Names)
    ->  print_report(Tool, query(Goal, Place, Names), [], _)
    ;   format("There is no query yet. Use ~w(Goal).~n", [Tool])
    ).

on_goal(Tool, Goal, Options) :-
    must_be(list, Options),
    maplist(check_option(Tool), Options),
    '$must_be_goal'(Goal),
    as_typed(Goal, 1, Place, Names),
    print_report(Tool, query(Goal, Place, Names), Options, _).

check_option(Tool, Option) :-
    must_be(nonvar, Option),
    (   Option = format(Format)
    ->  must_be(oneof([text, json]), Format)
    ;   Option = limit(Limit), Tool \== clues
    ->  must_be(positive_integer, Limit)
    ;   atom_concat(Tool, '_option', Domain),
        domain_error(Domain, Option)
    ).

% Reports on the current query, for the shell's options. A Limit of 0 is none. Fails if it has no answer.
'$report_query'(Tool, Format, Limit) :-
    ( Limit > 0 -> Options = [format(Format), limit(Limit)] ; Options = [format(Format)] ),
    query_goal(current, Goal, Place, Names),
    print_report(Tool, query(Goal, Place, Names), Options, Result),
    \+ has_no_answer(Result),
    ( Result = halted(Status) -> halt(Status) ; refusal(Result, "", _) -> halt(2) ; true ).

has_no_answer(checked(tally(0, _, _, _), _, _, _)).
has_no_answer(declined(no_answer)).
has_no_answer(shown([], _)).

% The report of a Tool on the current query as a term, as text and as JSON, for the Rust interface.
'$query_report'(Tool, Options, Report, Text, Json) :-
    query_goal(current, Goal, Place, Names),
    report(Tool, query(Goal, Place, Names), Options, Report),
    with_output_to(string(Text), write_as(text, Report)),
    with_output_to(string(Json), write_as(json, Report)).

print_report(Tool, Query, Options, Result) :-
    report(Tool, Query, Options, Report),
    Report = report(_, Result),
    option(format(Format), Options, text),
    write_as(Format, Report).

write_as(text, Report) :- write_report(Report).
write_as(json, Report) :- report_json(Report, Value), write_json(Value).

report(Tool, Query, Options, report(Text, Result)) :-
    Query = query(Goal, _, Names),
    strip_module(Goal, Module, Plain),
    goal_text(Plain, Module, Names, 100, Text),
    findall(Found, once(result(Tool, Query, Options, Found)), [Result]).

result(clues, Query, _, Result) :- check_puzzle(Query, Result).
result(steps, Query, Options, Result) :- option(limit(Limit), Options, all), worked_solution(Query, Limit, Result).
result(show, Query, Options, Result) :- option(limit(Limit), Options, 1), answer_tables(Query, Limit, Result).
