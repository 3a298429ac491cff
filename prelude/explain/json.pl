% An explanation as one line of JSON. docs/why.md gives the form.
%
% A value is object(Pairs), a list, a string, an integer, true, false or `none`.

:- module('$json', [explanation_json/2, write_json/1]).

:- use_module(library(explain/text)).
:- use_module(library(puzzle/suspect_text)).

explanation_json(explanation(Query, Result), object([query-Query|Members])) :- once(phrase(result(Result), Members)).

write_json(Value) :-
    format("~N"),
    write_value(Value),
    nl.

result(declined(Effect)) --> { format(string(Text), "~q", [Effect]) }, [result-"declined", effect-Text].
result(halted(Status)) --> [result-"halt", status-Status].
result(success(Bindings, Proof, Omitted)) -->
    { findall(Name-Value, member(Name = Value, Bindings), Pairs) },
    [result-"success", bindings-object(Pairs)],
    proof(Proof, Omitted).
result(interrupted) --> [result-"failure", interrupted-true].
result(failure(Suspects, Conflict, Data, Furthest, Completeness)) -->
    { (   Conflict = [entry(_, _, _, Inside)],
          Inside = inside(Call, _, _),
          Call \== branches
      ->  inside_goals(Inside, Written)
      ;   maplist(goal([]), Conflict, Written)
      ),
      findall(object(Place), ( member(Citation, Data), place_json(Citation, Place) ), Elements),
      append(Written, Elements, Goals),
      ( is_minimal(Conflict) -> Minimal = true ; Minimal = false ),
      ( Furthest == none -> Found = none ; phrase(furthest(Furthest, Completeness), Members), Found = object(Members) ),
      suspects_json(Suspects, Ranked)
    },
    [result-"failure", conflict-Goals, minimal-Minimal, furthest-Found],
    Ranked.

place(cite(File, Line, Text, _, _)) --> [file-File, line-Line, goal-Text].

proof(Proof, Omitted) -->
    { maplist(proof_step, Proof, Steps) },
    [proof-Steps],
    ( { Omitted == 0 } -> [] ; [truncated-true] ).

proof_step(proved(cite(File, Line, _, _, _), Values, Proof, Omitted), object(Members)) :-
    phrase(([file-File, line-Line, goal-Values], proof(Proof, Omitted)), Members).

goal(Extra, entry(Citation, Role, Doubt, Inside), object(Members)) :-
    phrase(entry(Citation, Role, Doubt, Inside), Members, Extra).

entry(Citation, Role, Doubt, Inside) -->
    place(Citation),
    { arg(5, Citation, Found) },
    ( { Found = own(Comment) ; Found = shared(Comment), Role == clue } -> [comment-Comment] ; [] ),
    ( { Doubt == unsure } -> [unsure-true] ; [] ),
    ( { Inside = inside(Call, _, _), string(Call) } -> [values-Call] ; [] ),
    ( { inside_goals(Inside, Goals) } -> [inside-Goals] ; [] ).

inside_goals(inside(_, Clauses, _), Goals) :-
    findall(Goal,
            ( member(clause(cite(_, Line, _, _, _), Entries), Clauses),
              member(Entry, Entries),
              goal([clause-Line], Entry, Goal)
            ),
            Goals).

furthest(finding(Citation, Values, Reason, Calls, _), Completeness) -->
    place(Citation),
    { reason_text(Values-Reason, Sentences),
      maplist(sentence, Sentences, Texts),
      atomic_list_concat(Texts, ' ', Joined),
      atom_string(Joined, Words),
      maplist(caller, Calls, Callers),
      ( Completeness == complete -> Complete = true ; Complete = false )
    },
    [values-Values, reason-Words],
    detail(Reason),
    [calls-Callers, complete-Complete].

sentence(Sentence, Text) :- ( Sentence = cite(_, _, Text, _, _) -> true ; Text = Sentence ).

detail(nearest(Head, Position, _)) --> !,
    { phrase(place(Head), Members, [argument-Position]) },
    [nearest-object(Members)].
detail(holds(Goal, _, _)) --> !, [solution-Goal].
detail(exception_to(Condition, _)) --> !, [solution-Condition].
detail(_) --> [].

caller(call(Citation, Values), object(Members)) :- phrase(place(Citation), Members, [values-Values]).

write_value(none) :- !, write(null).
write_value(object(Members)) :- !, write('{'), separated(write_member, Members), write('}').
write_value(List) :- is_list(List), !, write('['), separated(write_value, List), write(']').
write_value(Text) :- string(Text), !, write_string(Text).
write_value(Constant) :- write(Constant).

write_member(Name-Value) :- write_string(Name), write(': '), write_value(Value).

separated(_, []) :- !.
separated(Write, [First|Rest]) :-
    call(Write, First),
    forall(member(Item, Rest), ( write(', '), call(Write, Item) )).

write_string(Text) :- '$json_string'(Text, Quoted), write(Quoted).
