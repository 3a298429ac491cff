% Tries the edits of a passage, and weighs those that give the puzzle the answers that it should have.
%
% A piece of evidence is evidence(Citation, Score, Finding). A Finding is edit(Kind, Text, Answers, Spare), with the
% number of redundant clues after the edit or `unknown`; without(Answers); comment(Point); reason(Term); or `blamed`.
% Answers is 1, or `several`. A suspect is suspect(Citation, Score, Findings), with its best edit first.

:- module('$repairs', [new_bench/3, clue_repairs/4, passage_repairs/5, comment_evidence/4, other_passages/3, ranked/2]).

:- use_module(library(puzzle/edits)).
:- use_module(library(puzzle/kin)).
:- use_module(library(puzzle/model)).
:- use_module(library(puzzle/passages)).
:- use_module(library(puzzle/paths)).
:- use_module(library(puzzle/retyping)).
:- use_module(library(puzzle/variants)).
:- use_module(library(puzzle/wording)).

most_edits(200).

% Aim is `any` if there is no answer yet, or `one` if there are too many.
new_bench(Job, Aim, bench(Job, Aim, Kin, Vocabulary, Passages)) :-
    job_model(Job, Model),
    editable_passages(Model, Passages),
    kin(Model, Passages, Kin),
    vocabulary(Model, Kin, Vocabulary).

% The passages that are in no clue, hold none, and are not the query's.
other_passages(bench(Job, _, _, _, All), Keep, Passages) :-
    job_model(Job, Model),
    model_clues(Model, Clues),
    findall(Home,
            ( member(Clue, Clues), clue_passages(Clue, Own), member(Passage, Own), arg(1, Passage, Home) ),
            Found),
    sort(Found, Homes),
    include(is_other(Homes, Keep), All, Passages).

is_other(Homes, Keep, Passage) :-
    arg(1, Passage, Home),
    ( Keep == all -> true ; \+ memberchk(Home, Homes) ),
    \+ passage_citation(Passage, cite("query", _, _, _, _)).

clue_repairs(Bench, Factor, Clue, Evidence) :-
    clue_passages(Clue, Passages),
    clue_citation(Clue, Citation),
    repairs(Bench, all, Factor, Passages, Citation, Found),
    (   arg(2, Clue, Kind), compound(Kind)
    ->  findall(evidence(Citation, Score, Finding), member(evidence(_, Score, Finding), Found), Evidence)
    ;   Evidence = Found
    ).

% Tier is `all`, or `plain` for the few edits that undo plain slips, such as a misspelling, or `others`.
passage_repairs(Bench, Tier, Factor, Passage, Evidence) :-
    repairs(Bench, Tier, Factor, [Passage], cite(none, none, "", "", none), Evidence).

% The weights of a clue's edits are shares of one slip, so a clue with few edits is not the less likely for it.
% Where each run is slow, only the likelier edits are tried.
repairs(Bench, Tier, Factor, Passages, Citation, Evidence) :-
    Bench = bench(Job, _, Kin, _, _),
    job_model(Job, Model),
    job_has(Job, 0),
    !,
    said(Bench, Citation, Said),
    distance(Bench, Said, Passages, Before, _),
    most_edits(Most),
    findall(Weight-Found,
            limit(Most,
                  ( select(Passage, Passages, Changed, Others),
                    edit(Kin, Passage, Said, Edit),
                    weight(Model, Tier, Passage, Edit, Weight),
                    ( is_slow(Job) -> Weight >= 0.1 ; true ),
                    edited_passage(Edit, Passage, Changed),
                    \+ is_another_clue(Model, Passage, Changed),
                    (   outcome(Bench, Passage, Edit, Worth, Answers, Spare)
                    ->  distance(Bench, Said, Others, After, _),
                        fashion(Kin, Passage, Changed, Fashion),
                        Score is Weight * Worth * Fashion * exp(2 * max(-2, min(2, Before - After))),
                        edit_text(Passage, Edit, Cited, Text),
                        arg(3, Edit, Kind),
                        Found = [evidence(Cited, Score, edit(Kind, Text, Answers, Spare))]
                    ;   Found = []
                    )
                  )),
            Tried),
    pairs_keys_values(Tried, Weights, Lists),
    sum_list(Weights, Total),
    append(Lists, Raw),
    Scale is Factor / (1 + min(Total, 8) / 4),
    maplist(scaled(Scale, Citation), Raw, Evidence).
repairs(_, _, _, _, _, []).

% An edit inside a negation, or of a variable that is no name of the puzzle, often only makes a goal say less. The
% arguments of a head are less often in the wrong order than those of a call.
weight(Model, Tier, passage(Home, Start, Form, Term, _, _), edit(Path, _, Kind, Usual), Weight) :-
    ( Usual >= 2 -> Tier \== others ; Tier \== plain ),
    (   Path \== [],
        Usual < 2,
        subsumes_term(\+ _, Term)
    ->  Weight is Usual / 5
    ;   Kind == name,
        ( Home = clause(_, _) ; \+ is_puzzle(Model) ),
        once(part(Term, Path, Part)),
        \+ atomic(Part)
    ->  Weight is Usual / 5
    ;   Kind-Form-Start == direction-data-[1]
    ->  Weight is Usual / 3
    ;   Weight = Usual
    ).

is_another_clue(Model, Passage, Changed) :-
    arg(4, Changed, Term),
    arg(4, Passage, Original),
    Original \== Term,
    compound(Term),
    \+ is_list(Term),
    model_clues(Model, Clues),
    member(Clue, Clues),
    clue_passages(Clue, [Other|_]),
    arg(4, Other, Written),
    Written == Term,
    !.

% A goal inside a clue has the clue's comment.
scaled(Scale, cite(_, _, _, _, Words), evidence(cite(File, Line, Text, Folded, Own), Raw, Finding), Evidence) :-
    Score is Raw * Scale,
    ( Own == none -> Comment = Words ; Comment = Own ),
    Evidence = evidence(cite(File, Line, Text, Folded, Comment), Score, Finding).

edited_passage(Edit, passage(Home, Path, Form, Term, Place, Names), passage(Home, Path, Form, New, Place, Names)) :-
    edited(Edit, Term, New).

outcome(Bench, passage(Home, Start, _, _, _, _), edit(Path, How, _, Weight), Worth, Answers, Spare) :-
    Bench = bench(Job, Aim, _, _, _),
    append(Start, Path, Whole),
    Change = change(Home, Whole, How),
    ( Weight >= 2 -> Effort = full ; Effort = brief ),
    answer_count(Job, Effort, [Change], 2, count(Count, Repeats, Gaps)),
    job_model(Job, Model),
    (   Count =:= 1
    ->  ( Aim == one -> Repeats =:= 0 ; true ),
        ( Gaps == true -> Worth = 0.2 ; Repeats > 0 -> Worth = 0.5 ; Worth = 1 ),
        Answers = 1,
        spare_clues(Job, Change, Spare)
    ;   Count > 1,
        Aim == any,
        ( is_puzzle(Model), Effort == brief -> Worth = 0.02 ; Worth = 0.3 ),
        Answers-Spare = several-unknown
    ).

% A setter gives few clues more than are needed, so an edit that makes many redundant has found some other puzzle.
spare_clues(Job, Change, Spare) :-
    job_model(Job, Model),
    model_clues(Model, Clues),
    (   is_puzzle(Model),
        model_answer(Model, [_|_]),
        job_has(Job, 10_000_000)
    ->  aggregate_all(count,
                      ( member(Clue, Clues),
                        leaving_out([Clue], Changes),
                        answer_count(Job, brief, [Change|Changes], 2, count(1, _, false))
                      ),
                      Spare)
    ;   Spare = unknown
    ).

% An edit is the more likely if it makes a goal like its neighbours.
fashion(Kin, Passage, Changed, Factor) :-
    maplist(arg(4), [Passage, Changed], Terms),
    maplist(shape_count(Kin), Terms, [Before, After]),
    ( Before =< 1, After >= 3 -> Factor = 1.5 ; Factor = 1 ).

said(bench(_, _, _, Vocabulary, _), cite(_, _, _, _, Comment), Said) :-
    ( ( Comment = own(Words) ; Comment = shared(Words) ) -> comment_reading(Words, Vocabulary, Said) ; Said = none ).

distance(_, none, _, 0, []) :- !.
distance(bench(_, _, _, Vocabulary, _), Said, Passages, Amount, Points) :-
    maplist(known_names(Vocabulary), Passages, Goals),
    goal_reading(Goals, Written),
    disagreement(Said, Written, Amount, Points).

known_names(Vocabulary, passage(_, _, _, Term, _, Names), Term-Known) :- vocabulary_names(Vocabulary, Names, Known).

% What a clue's own comment says against it, with a Score for each point. A comment on several clues says nothing.
comment_evidence(Bench, Score, Clue, Evidence) :-
    clue_citation(Clue, Citation),
    clue_passages(Clue, Passages),
    Bench = bench(Job, _, _, _, _),
    job_model(Job, Model),
    model_clues(Model, Clues),
    (   Citation = cite(_, _, _, _, own(Words)),
        aggregate_all(count,
                      ( member(clue(_, _, cite(_, _, _, _, Other), _, _, _), Clues),
                        compound(Other),
                        arg(1, Other, Words)
                      ),
                      1)
    ->  said(Bench, Citation, Said),
        distance(Bench, Said, Passages, _, Points),
        findall(evidence(Citation, Score, comment(Point)),
                ( member(Found, Points), point(Bench, Found, Point) ),
                Evidence)
    ;   Evidence = []
    ).

% A comment may put a name in other words, so of several that differ only two of a kind count.
point(Bench, names(Missing, Extra), names(Said, Written)) :- !,
    Bench = bench(Job, _, Kin, _, _),
    job_model(Job, Model),
    model_names(Model, Names),
    (   Missing-Extra = [Said]-[Written]
    ->  true
    ;   once(( member(Said, Missing), member(Written, Extra), are_siblings(Kin, Names, Said, Written) ))
    ).
point(_, Point, Point).

are_siblings(Kin, Names, Name, Other) :-
    (   memberchk(Name = Variable, Names)
    ->  memberchk(Other = Sibling, Names),
        siblings(Kin, Variable, Siblings),
        is_among(Siblings, Sibling)
    ;   true
    ).

% Suspects has one entry for each line, the likeliest first.
ranked(Evidence, Suspects) :-
    findall(Spare, ( member(evidence(_, _, edit(_, _, _, Spare)), Evidence), integer(Spare) ), Spares),
    ( min_list(Spares, Least) -> true ; Least = 0 ),
    maplist(by_line(Least), Evidence, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(suspect, Groups, Unranked),
    sort(2, @>=, Unranked, Suspects).

by_line(Least, evidence(Citation, Raw, Finding), (File:Line)-evidence(Citation, Score, Finding)) :-
    Citation = cite(File, Line, _, _, _),
    ( Finding = edit(_, _, _, Spare), integer(Spare) -> Score is Raw * 0.5 ** min(Spare - Least, 4) ; Score = Raw ).

suspect(_-Evidence, suspect(Citation, Score, Findings)) :-
    sort(2, @>=, Evidence, Sorted),
    (   member(evidence(Citation, _, Best), Sorted),
        Best = edit(_, _, _, _)
    ->  Findings = [Best|Others]
    ;   Sorted = [evidence(Citation, _, _)|_],
        Findings = Others
    ),
    arg(3, Citation, Text),
    findall(Finding,
            ( member(evidence(cite(_, _, Whole, _, _), _, Finding), Sorted),
              Finding \= edit(_, _, _, _),
              once(sub_string(Whole, _, _, _, Text))
            ),
            Found),
    list_to_set(Found, Others),
    aggregate_all(sum(Share), member(evidence(_, Share, _), Sorted), Score).
