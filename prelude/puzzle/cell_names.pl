% Names the cells of a clpfd model as its program does, or else by their places in a grid or a list.

:- module('$cell_names', [cell_names/6, all_names/2, anchor_names/2, plain_name/2, matrix/1]).

:- use_module(library(puzzle/model)).
:- use_module(library(puzzle/paths)).

% Once the rules have run, each of the Cells has a Name for programs and a Label for people. The layout has the rows of
% a grid of cell(Number) and fixed(Value), or []; Title-Numbers for each of the Groups; and Value-Label for the anchors.
cell_names(Model, Cells, Groups, Names, Labels, layout(Grid, Titles, Anchors)) :-
    all_names(Model, Known),
    model_answer(Model, Answer),
    ( board_grid(Answer, Cells, Rows) -> maplist(maplist(grid_entry(Cells)), Rows, Grid) ; Rows-Grid = []-[] ),
    foldl(cell_name(Known, Answer, Rows), Cells, Names, Labels, 1, _),
    findall(Title-Numbers,
            ( member(Group, Groups),
              ( variable_name(Known, Group, Name) -> plain_name(Name, Title) ; Title = "" ),
              findall(Number, ( member(Member, Group), grid_entry(Cells, Member, cell(Number)) ), Numbers)
            ),
            Titles),
    anchor_names(Model, Anchors).

all_names(Model, Names) :-
    model_names(Model, Own),
    model_items(Model, Items),
    maplist(arg(5), Items, Lists),
    append([Own|Lists], All),
    sort(1, @<, All, Distinct),
    include(is_among(Distinct), All, Repeated),
    list_to_set(Repeated, Names).

% Pairs has Value-Label for the variables that only number a group.
anchor_names(Model, Pairs) :-
    model_anchors(Model, Anchors),
    findall(Value-Label, ( nth1(Value, Anchors, Name), plain_name(Name, Label) ), Pairs).

plain_name(Name, Label) :-
    ( atom_concat('_', Rest, Name), Rest \== '' -> atom_string(Rest, Label) ; atom_string(Name, Label) ).

matrix([First, Second|Rows]) :-
    is_list(Rows),
    maplist(is_list, [First, Second|Rows]),
    First = [_, _|_],
    maplist(same_length(First), [Second|Rows]).

board_grid(Answer, Cells, Rows) :-
    (   member(Rows, Answer),
        nonvar(Rows),
        matrix(Rows),
        append(Rows, Flat)
    ;   member(Flat, Answer),
        is_list(Flat),
        length(Flat, Count),
        Size is truncate(sqrt(Count)),
        Size >= 4,
        Size * Size =:= Count,
        findall(Row, ( between(1, Size, _), length(Row, Size) ), Rows),
        append(Rows, Flat)
    ),
    \+ ( member(Entry, Flat), \+ grid_entry(Cells, Entry, _) ),
    variables_outside(Cells, Flat, []).

grid_entry(_, Value, fixed(Value)) :- integer(Value), !.
grid_entry(Cells, Variable, cell(Number)) :- nth1(Number, Cells, Cell), Cell == Variable, !.

cell_name(Known, Answer, Rows, Cell, Name, Label, Number, Next) :-
    Next is Number + 1,
    (   ( variable_name(Known, Cell, Own) ; key_of(Answer, Cell, Own) )
    ->  atom_string(Own, Name),
        plain_name(Own, Label)
    ;   nth1(Row, Rows, Line), nth1(Column, Line, Entry), Entry == Cell
    ->  format(string(Name), "r~dc~d", [Row, Column]),
        format(string(Label), "row ~d, column ~d", [Row, Column])
    ;   member(Whole = Term, Known), inside(Term, Cell, Positions)
    ->  atomic_list_concat(Positions, '][', Index),
        format(string(Name), "~w[~w]", [Whole, Index]),
        Label = Name
    ;   format(string(Name), "_~d", [Number]),
        format(string(Label), "variable ~d", [Number])
    ).

key_of(Term, Cell, Key) :- sub_term(Pair, Term), compound(Pair), Pair = Key-Value, Value == Cell, atom(Key).

inside(Term, Cell, Positions) :-
    (   Term == Cell
    ->  Positions = []
    ;   compound(Term),
        ( is_list(Term) -> nth1(Position, Term, Part) ; arg(Position, Term, Part) ),
        Positions = [Position|Rest],
        inside(Part, Cell, Rest)
    ).
