% The reports of clues/1, steps/1 and show/1 as JSON values. docs/puzzles.md gives the forms.

:- module('$puzzle_json', [report_json/2]).

:- use_module(library(puzzle/suspect_text)).
:- use_module(library(puzzle/text)).

report_json(report(Query, Result), object([query-Query|Members])) :- once(phrase(result(Result, Query), Members)).

result(Result, Query) --> { refusal(Result, Query, Text) }, !, [declined-Text].
result(checked(tally(Count, Repeats, Ending, _), differences(Names, Details), Clues, Suspects), _) -->
    { truth(Ending == all, Exact),
      maplist(atom_string, Names, Differ),
      (   Details = moved(Moved)
      ->  findall(object([name-Name]), member(Name, Moved), Varying)
      ;   findall(object([name-Label, values-Texts]), member(values(Label, Texts), Details), Varying)
      ),
      maplist(places(Clues), [[_], [redundant(_)], [needed, unsure, redundant(kept)], [unsure, unchecked]],
              [All, Redundant, Minimal, Unchecked]),
      suspects_json(Suspects, Members)
    },
    [ answers-Count, exact-Exact, duplicates-Repeats, differ-Differ, varying-Varying, clues-All, redundant-Redundant,
      minimal-Minimal, unchecked-Unchecked
    ],
    Members.
result(worked(board(Categories, Values, Grid, Given), Steps, Open, Ending, Word-_), _) -->
    { truth(Ending == solved, Solved),
      maplist(atom_string, [Word, Ending], [Grade, Ended]),
      findall(object([name-Title, variables-Names]), member(Title-Names, Categories), Groups),
      findall(object([value-Value, name-Label]), member(Value-Label, Values), Labels),
      maplist(fact, Given, Facts),
      maplist(step, Steps, Objects),
      findall(object([variable-Name, values-Left]), member(open(_, Name, Left), Open), Unknown)
    },
    [ solved-Solved, ending-Ended, grade-Grade, categories-Groups, values-Labels, grid-Grid, given-Facts, steps-Objects,
      (open)-Unknown
    ].
result(shown(Answers, More), _) -->
    { maplist(answer, Answers, Objects), ( More == unknown -> Known = none ; Known = More ) },
    [answers-Objects, more-Known].

truth(Goal, Truth) :- ( call(Goal) -> Truth = true ; Truth = false ).

places(Clues, Needs, Places) :-
    findall(Place, ( member(clue(Citation, Need), Clues), memberchk(Need, Needs), place(Citation, Place) ), Places).

place(Citation, object(Members)) :- place_json(Citation, Members).

step(step(Sentence, Citations, Houses, Facts), object([text-Sentence, clues-Places, groups-Houses, facts-Objects])) :-
    maplist(place, Citations, Places),
    maplist(fact, Facts, Objects).

fact(is(Name, Value), object([variable-Name, value-Value])).
fact(not(Name, Values), object([variable-Name, not-Values])).

answer(answer(Tables, Bindings), object([tables-Objects, bindings-object(Pairs)])) :-
    findall(object([kind-Word, name-Name, header-Header, rows-Rows]),
            ( member(table(Kind, Name, Header, Rows), Tables), atom_string(Kind, Word) ),
            Objects),
    findall(Name-Text, member(Name = Text, Bindings), Pairs).
