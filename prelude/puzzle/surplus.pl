% Ranks the lines that may hold the mistake, when a puzzle has several answers or gives one answer twice.

:- module('$surplus', [surplus_suspects/4]).

:- use_module(library(puzzle/model)).
:- use_module(library(puzzle/passages)).
:- use_module(library(puzzle/paths)).
:- use_module(library(puzzle/program)).
:- use_module(library(puzzle/repairs)).
:- use_module(library(puzzle/roles)).
:- use_module(library(puzzle/variants)).

most_suspects(10).

% With this score a suspect is more than a clue that happens to give one answer when it is changed.
likely_score(1).

% Repeated is an answer that was found twice, or `none`. The result is as that of suspects/3.
surplus_suspects(Job, Answers, Repeated, suspects(Standing, Kind, Suspects, State)) :-
    job_model(Job, Model),
    phrase(( unlabeled(Job, Model), repeats(Job, Model, Repeated), looseness(Job, Model, Answers) ), Plain),
    ( ( Answers = [_, _|_] ; Repeated \== none ) -> phrase(edits(Job, Model), Edits) ; Edits = [] ),
    append(Plain, Edits, Evidence),
    ranked(Evidence, Ranked),
    most_suspects(Most),
    findall(Suspect, limit(Most, member(Suspect, Ranked)), Suspects),
    ( Suspects = [First|_], is_likely(First) -> Standing = likely ; Standing = weak ),
    ( is_puzzle(Model) -> Kind = puzzle ; Kind = counted ),
    job_state(Job, State).

is_likely(suspect(_, Score, Findings)) :-
    (   likely_score(Least), Score >= Least
    ;   memberchk(edit(Kind, _, _, _), Findings),
        ( memberchk(Kind, [singleton, capital]) ; memberchk(comment(_), Findings) )
    ),
    !.

item_citation(Item, Citation) :- item_passage(Item, Passage), passage_citation(Passage, Citation).

unlabeled(Job, Model) -->
    (   { model_items(Model, Items),
          model_answer(Model, Values),
          uses_constraints(Model),
          within_job(Job, full, [],
                     ( once(call_items(Model, Items)), term_attvars(Values, [_|_]) ),
                     succeeded(_), []-_),
          (   include(has_role([search]), Items, [Item|_])
          ->  Reason = partly_labeled
          ;   last(Items, Item),
              Reason = unlabeled
          ),
          item_citation(Item, Citation)
        }
    ->  [evidence(Citation, 5, reason(Reason))]
    ;   []
    ).

% Given the answer, a clue that holds in two ways makes it come twice.
repeats(_, _, none) --> !.
repeats(Job, Model, Answer) -->
    { proofs(Job, [], Answer, All),
      model_clues(Model, Clues),
      findall(evidence(Citation, 5, reason(holds_twice)),
              ( member(Clue, Clues),
                leaving_out([Clue], Changes),
                proofs(Job, Changes, Answer, Fewer),
                between(1, All, Fewer),
                Fewer < All,
                clue_citation(Clue, Citation)
              ),
              Evidence)
    },
    !,
    Evidence.
repeats(_, _, _) --> [].

proofs(Job, Changes, Answer, Count) :-
    job_model(Job, Model),
    model_answer(Model, Values),
    varnumbers(Answer, Open),
    Goal = ( Values = Open, aggregate_all(count, limit(10000, solution(Model, Changes, _)), Found) ),
    within_job(Job, full, Found, Goal, succeeded(Count), []-_).

looseness(Job, Model, Answers) -->
    (   { Answers = [_, _|_], uses_constraints(Model) }
    ->  { model_items(Model, Items),
          findall(Evidence,
                  ( undone(Model, Items, Evidence) ; missing_rule(Job, Model, Items, Answers, Evidence) ),
                  All)
        },
        All
    ;   []
    ).

% Constraints that are posted where they cannot last.
undone(Model, Items, evidence(Citation, 10, reason(Reason))) :-
    append(Before, [Item|_], Items),
    \+ include(has_role([search]), Before, [_|_]),
    Item = item(Number, clue, Module:Goal, _, _),
    model_program(Model, Program),
    (   ( subsumes_term(forall(_, _), Goal) ; subsumes_term(\+ _, Goal) ; subsumes_term(findall(_, _, _), Goal) ),
        classes(Program, Module:Goal, Classes),
        memberchk(constraint, Classes)
    ->  functor(Goal, Name, Arity),
        Reason = undoes(Name/Arity)
    ;   subsumes_term(findall(_, _, _), Goal),
        model_answer(Model, Values),
        arg(2, Goal, Generator),
        variables_in(Generator, Values, [_|_]),
        model_clues(Model, Clues),
        memberchk(clue(_, goal, _, _, _, [Number, _|_]), Clues),
        Reason = copies
    ),
    item_citation(Item, Citation).

% A list whose members take the same value in some answer, while those of another list like it never do.
missing_rule(Job, Model, Items, Answers, Evidence) :-
    include(has_role([rule]), Items, Rules),
    member(Item, Rules),
    group(Item, Model, Answers, List, Rule),
    once(( member(Answer, Answers), has_repeats(Model, Answer, List) )),
    once(( member(Other, Rules),
           group(Other, Model, Answers, Sibling, _),
           same_shape(Model, Answers, List, Sibling),
           \+ ( member(Answer2, Answers), has_repeats(Model, Answer2, Sibling) )
         )),
    ( include(has_role([search]), Items, [Last|_]) -> true ; last(Items, Last) ),
    arg(1, Last, Number),
    answer_count(Job, full, [change(item(Number), [], first(clpfd:Rule))], 2, count(Count, _, _)),
    Count > 0,
    ( Count =:= 1 -> Found-Score = 1-20 ; Found-Score = several-2 ),
    arg(5, Item, Names),
    '$show'(Rule, user, Names, 100, Text),
    (   item_citation(Item, Citation),
        (   Evidence = evidence(Citation, Score, edit(addition, Text, Found, unknown))
        ;   Evidence = evidence(Citation, 0, reason(repeats_values))
        )
    ;   model_program(Model, Program),
        reverse(Rules, Backwards),
        once(( member(Stated, Backwards), arg(3, Stated, Goal), classes(Program, Goal, [distinct]) )),
        item_citation(Stated, Citation),
        Less is Score / 3,
        Evidence = evidence(Citation, Less, edit(addition, Text, Found, unknown))
    ).

% Item names a List of variables, or a list of such lists. Rule would keep their values apart.
group(item(_, _, _:Goal, _, _), Model, [Answer|_], List, Rule) :-
    compound(Goal),
    (   Goal = (Variable = Written),
        is_list(Written)
    ->  ( maplist(var, Written) -> List = Variable ; member(List, Written), is_list(List), maplist(var, List) )
    ;   Goal = transpose(_, List)
    ),
    value(Model, Answer, List, Value),
    Value = [_, _, _|_],
    (   maplist(integer, Value)
    ->  Rule = all_different(List)
    ;   Goal = transpose(_, _),
        Rule = maplist(all_different, List)
    ).

value(Model, Answer, Term, Value) :- model_answer(Model, Values), copy_term(Values-Term, Answer-Value).

same_shape(Model, [Answer|_], List, Other) :-
    maplist(value(Model, Answer), [List, Other], [Value, OtherValue]),
    same_length(Value, OtherValue).

has_repeats(Model, Answer, List) :-
    value(Model, Answer, List, Value),
    ( maplist(is_list, Value) -> member(Row, Value) ; Row = Value ),
    \+ is_set(Row).

edits(Job, Model) -->
    { answer_count(Job, full, [], 3, _),
      new_bench(Job, one, Bench),
      model_clues(Model, All),
      exclude(is_given, All, Clues),
      maplist(comment_evidence(Bench, 0.3), Clues, Commented),
      maplist(clue_repairs(Bench, 0.3), Clues, Mended),
      other_passages(Bench, others, Others),
      ( is_puzzle(Model) -> Factor = 0.1 ; Factor = 10 ),
      maplist(passage_repairs(Bench, all, Factor), Others, Rest),
      append([Commented, Mended, Rest], Lists),
      append(Lists, Evidence)
    },
    Evidence.

is_given(clue(_, given(_, _), _, _, _, _)).
