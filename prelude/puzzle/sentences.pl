% Puts deductions into words.
%
% A Voice is voice(Cells, Style, Houses). Style is pairs(Anchors, Links) if a group only numbers the others, `positions`
% for any other logic grid, and otherwise `values`. Links has Cell-Word where the comments say "in Glasgow".

:- module('$sentences', [voice/2, step_sentence/4, house_name/3, open_sentence/3, is_logic_grid/1, listed/3]).

:- use_module(library(explain/values)).
:- use_module(library(puzzle/deduction)).
:- use_module(library(puzzle/wording)).

is_logic_grid(Network) :-
    Network = network(_, Groups, _, layout(_, _, Anchors)),
    \+ has_houses(Network),
    (   Anchors == []
    ->  Groups = [First, Second|_],
        same_length(First, Second)
    ;   Groups = [First|_],
        same_length(First, Anchors)
    ).

voice(Network, voice(Cells, Style, Houses)) :-
    Network = network(Cells, Groups, Relations, layout(Grid, Titles, Anchors)),
    (   \+ is_logic_grid(Network)
    ->  Style = values
    ;   Anchors \== []
    ->  findall(Words,
                ( member(relation(Clues, _, _), Relations),
                  member(_-Citation, Clues),
                  comment_words(Citation, Words),
                  Words \== none
                ),
                Comments),
        findall(Cell-Word, ( member(Group, Groups), link(Group, Cells, Comments, Word), member(Cell, Group) ), Links),
        Style = pairs(Anchors, Links)
    ;   Cells = [cell(_, _, [1|_])|_]
    ->  Style = positions
    ;   Style = values
    ),
    ( has_houses(Network) -> Rows = Grid ; Rows = [] ),
    foldl(house(Cells, Rows, Titles), Groups, Houses, 1, _).

link(Group, Cells, Comments, Word) :-
    findall(Before,
            ( member(Cell, Group),
              nth1(Cell, Cells, cell(_, Label, _)),
              member(Comment, Comments),
              word_before(Label, Comment, Before)
            ),
            Found),
    member(Word, [in, from, at, on]),
    include(==(Word), Found, [_, _|_]),
    !.

house(Cells, Grid, Titles, Group, Group-Name, Box, Next) :-
    findall(Row-Column, ( member(Cell, Group), nth1(Row, Grid, Line), nth1(Column, Line, cell(Cell)) ), Places),
    pairs_keys_values(Places, Rows, Columns),
    (   sort(Rows, [Row])
    ->  format(string(Name), "row ~d", [Row]), Next = Box
    ;   sort(Columns, [Column])
    ->  format(string(Name), "column ~d", [Column]), Next = Box
    ;   Places \== [], is_set(Rows), is_set(Columns), Places = [_, _, _, _|_]
    ->  ( Rows == Columns -> Name = "the falling diagonal" ; Name = "the rising diagonal" ), Next = Box
    ;   Places \== []
    ->  box_name(Grid, Places, Box, Name), Next is Box + 1
    ;   Next = Box,
        (   memberchk(Name-Group, Titles), Name \== ""
        ->  true
        ;   Group = [First|_],
            nth1(First, Cells, cell(_, Label, _)),
            format(string(Name), "the group of ~s", [Label])
        )
    ).

% Boxes of the usual size are numbered in reading order, and others in the program's.
box_name(Grid, Places, Count, Name) :-
    length(Grid, Size),
    (   between(2, Size, Height),
        Width is Size // Height,
        Width * Height =:= Size,
        findall(Index,
                ( member(Row-Column, Places), Index is (Row - 1) // Height * Height + (Column - 1) // Width + 1 ),
                Indexes),
        sort(Indexes, [Number])
    ->  true
    ;   Number = Count
    ),
    format(string(Name), "box ~d", [Number]).

house_name(voice(_, _, Houses), Group, Name) :- memberchk(Group-Name, Houses).

label(voice(Cells, _, _), Cell, Label) :- nth1(Cell, Cells, cell(_, Label, _)).

% Placed has the facts of earlier steps that placed a value.
step_sentence(Voice, Placed, step(Reason, Facts, Then), Text) :-
    reasoned(Reason, Voice, Placed, Facts, Main),
    (   Then == []
    ->  Sentences = Main
    ;   maplist(leftover(Voice), Then, Parts),
        listed(Parts, and, Left),
        format(string(Last), "That leaves ~s", [Left]),
        append(Main, [Last], Sentences)
    ),
    maplist(finished, Sentences, Finished),
    atomic_list_concat(Finished, ' ', Joined),
    atom_string(Joined, Text).

reasoned(only_place(Group), Voice, _, [is(Cell, Value)], [Text]) :- !,
    label(Voice, Cell, Label),
    house_name(Voice, Group, House),
    arg(2, Voice, Style),
    (   Style == values
    ->  format(string(Text), "~s is ~d: the only place for it in ~s", [Label, Value, House])
    ;   value_text(Style, Value, Place),
        (   sub_string(House, 0, _, _, "the group")
        ->  Start = "Of its group"
        ;   format(string(Start), "Of the ~s", [House])
        ),
        format(string(Text), "~s, only ~s is left for ~s", [Start, Label, Place])
    ).
reasoned(only_value, Voice, _, [is(Cell, Value)], [Text]) :- !,
    label(Voice, Cell, Label),
    format(string(Text), "~s is ~d: no other value is left for it", [Label, Value]).
reasoned(by(_, _), Voice, Placed, Facts, Sentences) :-
    arg(2, Voice, Style),
    said(Style, Voice, Placed, Facts, Sentences).

said(pairs(Anchors, Links), Voice, _, Facts, Sentences) :- !,
    findall(Value-Cell,
            ( member(is(Cell, Value), Facts) ; member(not(Cell, Values), Facts), member(Value, Values) ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, ByValue),
    ( Facts = [is(_, _)|_] -> Sense = yes ; Sense = no ),
    transpose_groups(ByValue, Groups),
    maplist(paired(Voice, Anchors, Links, Sense), Groups, Sentences).
said(Style, Voice, Placed, Facts, Sentences) :-
    findall(Claim-Cell, ( member(Fact, Facts), Fact =.. [Sense, Cell, What], Claim = Sense-What ), Pairs),
    transpose_pairs(Pairs, ByCell),
    transpose_groups(ByCell, Groups),
    maplist(claimed(Style, Voice, Placed), Groups, Sentences).

% Keys that have the same value are put together, as Keys-Value.
transpose_groups([], []).
transpose_groups([Key-Value|Pairs], [[Key|Keys]-Value|Groups]) :-
    findall(Other, member(Other-Value, Pairs), Keys),
    findall(Pair, ( member(Pair, Pairs), Pair \= _-Value ), Rest),
    transpose_groups(Rest, Groups).

paired(Voice, Anchors, Links, Sense, Values-Cells, Text) :-
    maplist(value_text(pairs(Anchors, Links)), Values, Subjects),
    listed(Subjects, and, Subject),
    maplist(label(Voice), Cells, Labels),
    ( Sense == yes -> listed(Labels, and, Object) ; listed(Labels, or, Object) ),
    ( Values = [_] -> Number = one ; Number = many ),
    (   maplist(linked(Links, Word), Cells)
    ->  verb(be, Number, Sense, Verb)
    ;   Word = with,
        verb(go, Number, Sense, Verb)
    ),
    format(string(Text), "~s ~w ~w ~s", [Subject, Verb, Word, Object]).

linked(Links, Word, Cell) :- memberchk(Cell-Word, Links).

verb(be, one, yes, is).
verb(be, one, no, 'is not').
verb(be, many, yes, are).
verb(be, many, no, 'are not').
verb(go, one, yes, goes).
verb(go, one, no, 'does not go').
verb(go, many, yes, go).
verb(go, many, no, 'do not go').

claimed(Style, Voice, Placed, Cells-(Sense-What), Text) :-
    maplist(label(Voice), Cells, Labels),
    subject(Labels, Subject),
    ( Cells = [_] -> Number = one ; Number = many ),
    ( Sense == is -> verb(be, Number, yes, Verb), Values = [What] ; verb(be, Number, no, Verb), Values = What ),
    values_text(Values, Object),
    ( Style == positions -> Where = "in position " ; Where = "" ),
    (   Style == positions,
        Sense == is,
        aggregate_all(min(Other), member(is(Other, What), Placed), Companion)
    ->  label(Voice, Companion, With),
        format(string(Text), "~w ~w ~s~s, with ~s", [Subject, Verb, Where, Object, With])
    ;   format(string(Text), "~w ~w ~s~s", [Subject, Verb, Where, Object])
    ).

% Cells of one row or column name it once.
subject(Labels, Subject) :-
    (   Labels = [_, _|_],
        maplist(coordinates, Labels, Rows, Columns)
    ->  (   sort(Rows, [Row])
        ->  listed(Columns, and, List),
            format(string(Subject), "In row ~s, columns ~s", [Row, List])
        ;   sort(Columns, [Column])
        ->  listed(Rows, and, List),
            format(string(Subject), "In column ~s, rows ~s", [Column, List])
        ;   atomic_list_concat(Labels, ' and ', Subject)
        )
    ;   listed(Labels, and, Subject)
    ).

coordinates(Label, Row, Column) :- split_string(Label, " ", ",", ["row", Row, "column", Column]).

% Long runs of numbers are given by their ends.
values_text(Values, Text) :- runs(Values, Parts), listed(Parts, or, Text).

runs([], []).
runs([First|Values], Parts) :-
    run_end(Values, First, Last, Rest),
    (   Last - First >= 4
    ->  format(string(Part), "~d to ~d", [First, Last]),
        Parts = [Part|More]
    ;   numlist(First, Last, Run),
        append(Run, More, Parts)
    ),
    runs(Rest, More).

run_end(Values, Previous, Last, Rest) :-
    ( Values = [Next|Later], Next =:= Previous + 1 -> run_end(Later, Next, Last, Rest) ; Last-Rest = Previous-Values ).

value_text(pairs(Anchors, _), Value, Text) :- memberchk(Value-Text, Anchors), !.
value_text(positions, Value, Text) :- !, format(string(Text), "position ~d", [Value]).
value_text(_, Value, Text) :- number_string(Value, Text).

leftover(Voice, is(Cell, Value), Text) :-
    label(Voice, Cell, Label),
    arg(2, Voice, Style),
    value_text(Style, Value, Place),
    (   Style = pairs(_, _)
    ->  format(string(Text), "~s for ~s", [Label, Place])
    ;   format(string(Text), "~s for ~s", [Place, Label])
    ).

open_sentence(Voice, Cell-Values, Text) :-
    label(Voice, Cell, Label),
    arg(2, Voice, Style),
    (   Style = pairs(_, _)
    ->  maplist(value_text(Style), Values, Names),
        listed(Names, or, Object),
        format(string(Sentence), "~s goes with ~s", [Label, Object])
    ;   claimed(Style, Voice, [], [Cell]-(not-Values), Denial),
        atomic_list_concat(Parts, ' is not ', Denial),
        atomic_list_concat(Parts, ' is ', Sentence)
    ),
    finished(Sentence, Text).

% The program's own names keep their case.
finished(Sentence, Text) :-
    ( string_concat("row ", Rest, Sentence) -> Start = "Row " ; Start-Rest = ""-Sentence ),
    format(string(Text), "~s~w.", [Start, Rest]).

% As in "a, b or c".
listed(Parts, Word, Text) :-
    (   append(Others, [Last], Parts), Others \== []
    ->  atomic_list_concat(Others, ', ', Start),
        format(string(Text), "~w ~w ~w", [Start, Word, Last])
    ;   atomic_list_concat(Parts, Only),
        atom_string(Only, Text)
    ).
