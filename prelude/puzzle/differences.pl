% Says how the answers of a puzzle differ.
%
% The result is differences(Names, Details). Names are the variables whose values differ. Details has
% values(Label, Texts) for each single value that does, or is moved(Texts) for the names that change places.

:- module('$differences', [differences/3]).

:- use_module(library(puzzle/model)).
:- use_module(library(puzzle/paths)).

differences(Model, Answers, differences(Names, Details)) :-
    model_answer(Model, Variables),
    model_names(Model, Known),
    findall(Name-Values,
            ( member(Name = Variable, Known),
              once(( nth1(Position, Variables, Other), Other == Variable )),
              maplist(nth1(Position), Answers, All),
              sort(All, Values),
              Values = [_, _|_]
            ),
            Found),
    sort(1, @<, Found, Distinct),
    include(is_among(Distinct), Found, Varying),
    include(is_single, Varying, Single),
    (   Single \== []
    ->  pairs_keys(Single, Names),
        maplist(values, Single, Details)
    ;   pairs_keys(Varying, Names),
        ( Varying = [Name-Values|_] -> true ; Name-Values = ''-Answers ),
        inner_details(Name, Values, Details)
    ).

is_single(_-Values) :- \+ ( member(Value, Values), is_list(Value) ).

values(Name-Values, values(Label, Texts)) :- atom_string(Name, Label), maplist(value_text, Values, Texts).

value_text(Value, Text) :- ( Value = '$VAR'(_) -> Text = "_" ; '$show'(Value, user, [], 40, Text) ).

inner_details(Name, Values, Details) :-
    findall(Path-Parts, varying(Values, Path, Parts), Leaves),
    (   Leaves \== [],
        forall(( member(_-Parts, Leaves), member(Part, Parts) ), ( atom(Part) ; Part = '$VAR'(_) ))
    ->  findall(Text, ( member(_-Parts, Leaves), member(Part, Parts), atom(Part), value_text(Part, Text) ), Texts),
        list_to_set(Texts, Moved),
        Details = moved(Moved)
    ;   maplist(labeled(Name), Leaves, Pairs),
        maplist(values, Pairs, Details)
    ).

% Terms have different Parts at Path, and agree on the way there.
varying(Terms, Path, Parts) :-
    sort(Terms, Distinct),
    Distinct = [First, _|_],
    (   is_list(First), maplist(same_list(First), Distinct)
    ->  nth1(Position, First, _),
        maplist(nth1(Position), Distinct, Inner),
        Path = [Position|Rest],
        varying(Inner, Rest, Parts)
    ;   First = Key-_, atom(Key), maplist(pair_value(Key), Distinct, Inner)
    ->  Path = [Key|Rest],
        varying(Inner, Rest, Parts)
    ;   compound(First), \+ is_list(First), First \= '$VAR'(_), maplist(same_functor(First), Distinct)
    ->  arg(Position, First, _),
        maplist(arg(Position), Distinct, Inner),
        Path = [Position|Rest],
        varying(Inner, Rest, Parts)
    ;   Path-Parts = []-Distinct
    ).

same_list(First, Other) :- is_list(Other), same_length(First, Other).

pair_value(Key, Key-Value, Value).

labeled(Name, Path-Parts, Label-Parts) :-
    (   last(Path, Key), atom(Key)
    ->  Label = Key
    ;   ( Name == '', Path = [_|Inner] -> true ; Inner = Path ),
        (   Inner = [Row, Column]
        ->  format(atom(Label), "row ~w, column ~w", [Row, Column])
        ;   Inner == []
        ->  ( Name == '' -> Label = 'the answer' ; Label = Name )
        ;   atomic_list_concat(Inner, '.', Place),
            (   Name == ''
            ->  format(atom(Label), "element ~w", [Place])
            ;   format(atom(Label), "element ~w of ~w", [Place, Name])
            )
        )
    ).
