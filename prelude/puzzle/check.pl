% Checks a puzzle: how many answers it has, how they differ, and which of its clues it can do without.
%
% The result is checked(Tally, Differences, Clues, Suspects). Tally is tally(Answers, Repeats, Ending, Hides), where
% Ending is `all`, `capped`, `spent` or `interrupted`. Clues has clue(Citation, Need), and Need is `needed`, `unsure`,
% redundant(kept) if the clue stays in the minimal set, or redundant(dropped).
% It is `unchecked` without all the answers.

:- module('$check', [check_puzzle/2]).

:- use_module(library(explain/sandbox)).
:- use_module(library(puzzle/differences)).
:- use_module(library(puzzle/model)).
:- use_module(library(puzzle/surplus)).
:- use_module(library(puzzle/suspects)).
:- use_module(library(puzzle/variants)).

most_answers(1000).

% The inferences that counting may take.
counting_budget(400_000_000).

check_puzzle(Query, Result) :-
    model(Query, Model),
    counting_budget(Budget),
    new_job(Model, Budget, Budget, Counting),
    statistics(inferences, Before),
    count(Counting, Outcome),
    statistics(inferences, After),
    (   Outcome = counted(Answers, Repeats, Repeated, Ending)
    ->  Cost is After - Before,
        model_hides(Model, Hides),
        length(Answers, Count),
        Result = checked(tally(Count, Repeats, Ending, Hides), Differences, Clues, Suspects),
        differences(Model, Answers, Differences),
        Each is 10_000_000 + 30 * min(Cost, 10_000_000),
        Whole is 10 * Each,
        new_job(Model, Each, Whole, Job),
        needs(Job, Answers, Ending, Clues),
        (   Ending == interrupted
        ->  Suspects = suspects(weak, plain, [], interrupted)
        ;   Answers == []
        ->  suspects(Job, [], Suspects)
        ;   (   job_state(Job, interrupted)
            ->  Search = Job
            ;   Less is Each // 5,
                new_job(Model, Less, 40_000_000, Search)
            ),
            surplus_suspects(Search, Answers, Repeated, Suspects)
        )
    ;   stopped(Outcome, Query, Result)
    ).

% An error is raised by the query itself if it can be, so that the message has its place.
stopped(raised(Ball), query(Goal, _, _), _) :- try([], Goal, unlimited, _), throw(Ball).
stopped(halted(Status), _, halted(Status)).
stopped(refused(Effect), _, refused(Effect)).

% If counting does not end, the answers that it did find are fetched again.
count(Job, Outcome) :-
    most_answers(Most),
    Enough is Most + 1,
    collect(Job, Enough, First, Distinct),
    job_model(Job, Model),
    (   First = succeeded(found(All, Repeats, Repeated))
    ->  ( Distinct > Most -> once(append(Answers, [_], All)), Ending = capped ; Answers-Ending = All-all ),
        Outcome = counted(Answers, Repeats, Repeated, Ending)
    ;   First == spent
    ->  ( job_state(Job, interrupted) -> Ending = interrupted ; Ending = spent ),
        counting_budget(Budget),
        new_job(Model, Budget, Budget, Again),
        (   Distinct > 0,
            collect(Again, Distinct, succeeded(found(Answers, Repeats, Repeated)), _)
        ->  Outcome = counted(Answers, Repeats, Repeated, Ending)
        ;   Outcome = counted([], 0, none, Ending)
        )
    ;   Outcome = First
    ).

collect(Job, Most, Outcome, Distinct) :-
    job_model(Job, Model),
    duplicate_term(notes(0, 0, none), Notes),
    within_job(Job, full, Found, answers(Model, Most, Notes, Found), Outcome, Notes-notes(Distinct, _, _)).

answers(Model, Most, Notes, found(Answers, Repeats, Repeated)) :-
    empty_nb_set(Seen),
    findall(Answer, limit(Most, ( solution(Model, [], Answer), is_new(Answer, Seen, Notes) )), Answers),
    Notes = notes(_, Repeats, Repeated).

is_new(Answer, Seen, Notes) :-
    add_nb_set(Answer, Seen, IsNew),
    ( IsNew == true -> Position = 1 ; Position = 2 ),
    arg(Position, Notes, Before),
    After is Before + 1,
    nb_setarg(Position, Notes, After),
    ( Position-After == 2-1 -> nb_setarg(3, Notes, Answer) ; true ),
    IsNew == true.

% A clue that is needed among all the others is needed among fewer, so only redundant ones are tried again.
needs(Job, Answers, Ending, Needs) :-
    job_model(Job, Model),
    model_clues(Model, Clues),
    (   Ending == all,
        Answers \== []
    ->  sort(Answers, Sorted),
        pairs_keys(Pairs, Sorted),
        list_to_assoc(Pairs, Known),
        reverse(Clues, Backwards),
        foldl(need(Job, Known), Backwards, Found, [], _),
        reverse(Found, Verdicts)
    ;   findall(unchecked, member(_, Clues), Verdicts)
    ),
    maplist(cited, Clues, Verdicts, Needs).

cited(Clue, Need, clue(Citation, Need)) :- clue_citation(Clue, Citation).

need(Job, Known, Clue, Need, Dropped, Now) :-
    without(Job, Known, [Clue], Alone),
    (   Alone == same
    ->  (   ( Dropped == [] ; without(Job, Known, [Clue|Dropped], same) )
        ->  Need-Now = redundant(dropped)-[Clue|Dropped]
        ;   Need-Now = redundant(kept)-Dropped
        )
    ;   Need-Now = Alone-Dropped
    ).

% A program that raises an error without a clue needs it.
without(Job, Known, Clues, Verdict) :-
    job_model(Job, Model),
    leaving_out(Clues, Changes),
    within_job(Job, full, [], same_answers(Model, Changes, Known), Outcome, []-_),
    ( Outcome = succeeded(_) -> Verdict = same ; Outcome == spent -> Verdict = unsure ; Verdict = needed ).

same_answers(Model, Changes, Known) :-
    findall(Answer,
            ( solution(Model, Changes, Answer), ( get_assoc(Answer, Known, _) -> true ; throw(other) ) ),
            Answers),
    sort(Answers, Sorted),
    assoc_to_keys(Known, Sorted).
