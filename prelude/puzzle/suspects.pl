% Ranks the lines that may hold the mistake, when a goal that should have an answer has none.
%
% The result is suspects(Standing, Kind, Suspects, State), with the Kind of the model and the State of the job.
% Standing is `likely` if the goal is a
% puzzle or has a plain slip, `possible` if one small edit would make an ordinary goal hold, and otherwise `weak`.

:- module('$suspects', [suspects/3, conflicting_data/3]).

:- use_module(library(puzzle/model)).
:- use_module(library(puzzle/passages)).
:- use_module(library(puzzle/paths)).
:- use_module(library(puzzle/program)).
:- use_module(library(puzzle/repairs)).
:- use_module(library(puzzle/variants)).

most_suspects(10).

% Blamed has Citation-Weight for the goals that the conflict and the furthest goal point to.
suspects(Job, Blamed, suspects(Standing, Kind, Suspects, State)) :-
    job_model(Job, Model),
    (   answer_count(Job, full, [], 1, count(0, _, _))
    ->  new_bench(Job, any, Bench),
        ( is_puzzle(Model) -> phrase(puzzle(Bench, Job), Found) ; phrase(program(Bench, Blamed), Found) )
    ;   Found = []
    ),
    findall(evidence(Citation, Score, blamed), ( member(Citation-Weight, Blamed), Score is Weight / 1000 ), Pointed),
    append(Found, Pointed, Evidence),
    ranked(Evidence, Ranked),
    most_suspects(Most),
    findall(Suspect, limit(Most, ( member(Suspect, Ranked), \+ arg(1, Suspect, cite(none, _, _, _, _)) )), Suspects),
    standing(Model, Suspects, Standing),
    model_kind(Model, Kind),
    job_state(Job, State).

% A clue can only be mended if the others hold together without it, unless a test such as `\+` needs its bindings.
puzzle(Bench, Job) -->
    { job_model(Job, Model),
      model_clues(Model, Clues),
      convlist(restoring(Job), Clues, Restoring),
      pairs_keys(Restoring, Mendable),
      ( Mendable == [] -> Doubted = Clues ; Doubted = Mendable ),
      maplist(comment_evidence(Bench, 0.03), Doubted, Commented),
      other_passages(Bench, others, Others),
      maplist(passage_repairs(Bench, plain, 0.5), Others, Plain),
      maplist(mended(Bench), Restoring, Mended),
      ( has_tests(Model) -> exclude(is_among(Mendable), Clues, Unsure) ; Unsure = [] ),
      maplist(clue_repairs(Bench, 1), Unsure, Also),
      append([Commented, Plain, Mended, Also], Lists),
      append(Lists, Evidence),
      (   memberchk(evidence(_, _, edit(_, _, 1, _)), Evidence)
      ->  include(is_used(Model, Mendable), Others, Tried)
      ;   Tried = Others
      )
    },
    Evidence,
    foldl(rule(Bench, Job, Mendable), Tried).

% A clue of several goals is cited by the one that an edit mends. A grid's number may simply be in the wrong cell.
mended(Bench, Clue-Answers, [evidence(Citation, Score, without(Answers))|Edits]) :-
    ( Answers == 1, arg(2, Clue, given(_, _)) -> Score = 0.2 ; Score = 0.01 ),
    clue_repairs(Bench, 1, Clue, Edits),
    ( sort(2, @>=, Edits, [evidence(Citation, _, _)|_]) -> true ; clue_citation(Clue, Citation) ).

has_tests(Model) :-
    \+ uses_constraints(Model),
    model_items(Model, Items),
    model_program(Model, Program),
    member(item(_, _, Goal, _, _), Items),
    classes(Program, Goal, Classes),
    memberchk(test, Classes),
    !.

restoring(Job, Clue, Clue-Answers) :- leaving_out([Clue], Changes), has_answers(Job, Changes, Answers).

has_answers(Job, Changes, Answers) :-
    answer_count(Job, full, Changes, 2, count(Count, _, _)),
    Count > 0,
    ( Count =:= 1 -> Answers = 1 ; Answers = several ).

% The passage is a rule of the puzzle, or is in a helper of one of the Clues.
is_used(_, _, passage(item(_), _, _, _, _, _)) :- !.
is_used(Model, Clues, passage(clause(Indicator, _), _, _, _, _, _)) :-
    model_items(Model, Items),
    model_program(Model, Program),
    member(clue(_, _, _, _, _, Unit), Clues),
    member(Number, Unit),
    memberchk(item(Number, _, Goal, _, _), Items),
    reached(Program, Goal, Indicators, _),
    memberchk(Indicator, Indicators),
    !.

% Most puzzles have answers without an all_different, so that says something only if no clue is to blame.
rule(Bench, Job, Restoring, Passage) -->
    { Passage = passage(Home, _, _, Goal, _, _),
      job_model(Job, Model),
      ( Home = item(_), \+ is_free_domain(Goal, Model) -> Factor = 0.05 ; Factor = 0.4 ),
      passage_repairs(Bench, others, Factor, Passage, Evidence)
    },
    Evidence,
    (   { Restoring == [],
          Home = item(_),
          model_program(Model, Program),
          classes(Program, user:Goal, [distinct]),
          has_answers(Job, [change(Home, [], put(true))], Answers),
          passage_citation(Passage, Citation)
        }
    ->  [evidence(Citation, 0.002, without(Answers))]
    ;   []
    ).

% A domain that has as many values as a list has members is seldom wrong.
is_free_domain(Goal, Model) :-
    ( subsumes_term(ins(_, _), Goal) ; subsumes_term(in(_, _), Goal) ),
    model_items(Model, Items),
    \+ ( arg(2, Goal, ..(Low, High)),
         integer(Low),
         integer(High),
         Size is High - Low + 1,
         member(item(_, rule, _:Rule, _, _), Items),
         ( Rule = length(_, Length), Length == Size ; Rule = (_ = List), is_list(List), length(List, Size) )
       ),
    !.

% Plain slips are tried first, and then the goals that the search points to, which count for more.
program(Bench, Blamed) -->
    { other_passages(Bench, all, Passages),
      map_list_to_pairs(blame(Blamed), Passages, Pairs),
      sort(1, @>=, Pairs, Sorted)
    },
    foldl(passage(Bench, plain), Sorted),
    foldl(passage(Bench, others), Sorted).

blame(Blamed, Passage, Factor) :-
    passage_citation(Passage, cite(File, Line, _, _, _)),
    aggregate_all(max(Weight), ( Weight = 0 ; member(cite(File, Line, _, _, _)-Weight, Blamed) ), Most),
    Factor is 1 + 3 * Most.

passage(Bench, Tier, Factor-Passage) --> { passage_repairs(Bench, Tier, Factor, Passage, Evidence) }, Evidence.

% That any of several clues could go says no more than the conflict does.
standing(Model, Suspects, Standing) :-
    (   Suspects = [suspect(_, _, [without(several)|Rest]), suspect(_, _, [without(_)|_])|_],
        subtract(Rest, [blamed], [])
    ->  Standing = weak
    ;   Suspects = [suspect(cite(_, _, Text, _, _), _, [Finding|_])|_],
        finding_standing(Finding, Model, Found),
        \+ ( Found == possible, is_comparison(Text) )
    ->  Standing = Found
    ;   Standing = weak
    ).

% Any comparison holds with some other number.
is_comparison(Text) :- member(Sign, ["<", ">", "=:=", "=\\="]), sub_string(Text, _, _, _, Sign), !.

finding_standing(Finding, Model, likely) :- is_puzzle(Model), !, Finding \== blamed.
finding_standing(edit(Kind, _, _, _), _, Standing) :-
    (   memberchk(Kind, [spelling, type, evaluation, constraint, capital])
    ->  Standing = likely
    ;   memberchk(Kind, [number, brackets, addition, delay]),
        Standing = possible
    ).

% A conflict names the goal that walks some data. Citations are the elements or facts that it takes, with the other
% Blamed goals, to leave no answer.
conflicting_data(Job, Blamed, Citations) :-
    job_model(Job, Model),
    model_clues(Model, Clues),
    partition(is_goal, Clues, Goals, Data),
    (   Data = [_, _|_],
        exclude(is_blamed_clue(Blamed), Goals, Innocent),
        leaving_out(Innocent, Changes),
        model_items(Model, Items),
        findall(change(item(Number), [], put(true)), idle_rule(Model, Items, Blamed, Number), Off, Changes),
        member(Start, [Off, Changes]),
        answer_count(Job, full, Start, 1, count(0, _, _))
    ->  reverse(Data, Backwards),
        foldl(shed(Job), Backwards, Start-[], _-Citations)
    ;   Citations = []
    ).

is_goal(clue(_, goal, _, _, _, _)).

is_blamed_clue(Blamed, Clue) :- clue_passages(Clue, Passages), member(Passage, Passages), is_blamed(Blamed, Passage), !.

is_blamed(Blamed, Passage) :-
    passage_citation(Passage, cite(File, Line, _, _, _)),
    memberchk(cite(File, Line, _, _, _)-_, Blamed).

idle_rule(Model, Items, Blamed, Number) :-
    model_program(Model, Program),
    member(Item, Items),
    Item = item(Number, rule, Goal, _, _),
    classes(Program, Goal, [distinct]),
    item_passage(Item, Passage),
    \+ is_blamed(Blamed, Passage).

shed(Job, Clue, Before-Kept, Now) :-
    leaving_out([Clue], Own),
    append(Own, Before, Changes),
    (   answer_count(Job, full, Changes, 1, count(0, _, _))
    ->  Now = Changes-Kept
    ;   clue_citation(Clue, Citation),
        Now = Before-[Citation|Kept]
    ).
