% Finds the clues that are data: the given numbers of a grid, the elements of a list that a goal walks, and facts.
%
% Each is datum(Kind, Passage, Changes), where the Changes leave it out. Kind is given(Row, Column), element(N)
% for one that only its position tells apart, or `datum`.

:- module('$data', [givens/3, walked_data/5]).

:- use_module(library(puzzle/passages)).
:- use_module(library(puzzle/paths)).
:- use_module(library(puzzle/program)).
:- use_module(library(puzzle/roles)).

% Item writes out a grid of numbers and blanks, which it calls Variable.
givens(Item, Variable, Data) :-
    Item = item(_, _, _:Goal, _, _),
    subsumes_term(_ = _, Goal),
    Goal = (Variable = Grid),
    var(Variable),
    grid_cells(Grid, Size, Cells),
    partition(is_given, Cells, Numbers, Others),
    (   Others = [_-Blank|_]
    ->  Given = Numbers,
        ( var(Blank) ; atom(Blank) ),
        forall(member(_-Other, Others), Other =@= Blank)
    ;   Blank = 0,
        exclude(is_zero, Numbers, Given),
        Given \== Numbers,
        length(Cells, Count),
        Count =:= Size * Size,
        forall(member(_-Number, Given), between(1, Size, Number)),
        Size > 3
    ),
    Given = [_, _|_],
    !,
    whole(Item, Whole),
    maplist(given(Whole, Blank), Given, Data).

is_given(_-Cell) :- integer(Cell).

is_zero(_-0).

whole(item(Number, _, _:Goal, Place, Names), passage(item(Number), [], goal, Goal, Place, Names)).

% Cells has at(Row, Column, Path)-Cell for a list of equal rows, or for a flat list whose length is a square.
grid_cells(Grid, Size, Cells) :-
    is_list(Grid),
    length(Grid, Length),
    (   Length >= 3,
        maplist(is_list, Grid)
    ->  maplist(length, Grid, [Size|Sizes]),
        maplist(==(Size), Sizes),
        Size >= 3,
        findall(at(Row, Column, Path)-Cell,
                ( nth1(Row, Grid, Line), cell_path([2], Row, Start),
                  nth1(Column, Line, Cell), cell_path(Start, Column, Path)
                ),
                Cells)
    ;   Size is truncate(sqrt(Length)),
        Size >= 4,
        Size * Size =:= Length,
        findall(at(Row, Column, Path)-Cell,
                ( nth1(N, Grid, Cell), cell_path([2], N, Path),
                  Row is (N - 1) // Size + 1, Column is (N - 1) mod Size + 1
                ),
                Cells)
    ).

cell_path(Start, N, Path) :- element_path(Start, N, Cell), append(Cell, [1], Path).

given(Whole, Blank, at(Row, Column, Path)-_, datum(given(Row, Column), Passage, [change(Home, Path, put(Fresh))])) :-
    inner_passage(Whole, Path, data, Passage),
    arg(1, Whole, Home),
    copy_term(Blank, Fresh).

% The items of Unit only apply some Data to the board. Holder is the variable that holds the data, if one does.
walked_data(Unit, Items, Program, Holder, Data) :-
    member(Item, Unit),
    Item = item(_, _, Module:Goal, _, _),
    compound(Goal),
    (   walked_list(Goal, Module, Program, Path, Walk),
        part(Goal, Path, Holder),
        written_list(Holder, Path, Item, Items, List),
        list_data(List, Walk, Item, Data)
    ;   enumerated(Goal, Generator, Holder),
        ( Holder == [] -> true ; Unit = [_, _|_] ),
        conjuncts(Generator, [], [_-Call|_]),
        callee(Program, Module:Call, Indicator, Clauses, _),
        matching_clauses(Call, Clauses, Facts),
        Facts = [_, _|_],
        maplist(fact_datum(Indicator), Facts, Data)
    ),
    !.

enumerated(findall(_, Generator, List), Generator, List).
enumerated(bagof(_, Generator, List), Generator, List).
enumerated(setof(_, Generator, List), Generator, List).
enumerated(forall(Generator, _), Generator, []).
enumerated(foreach(Generator, _), Generator, []).
enumerated(\+ (Generator, _), Generator, []).

fact_datum(Indicator, Clause, datum(datum, Passage, [change(Home, [], drop)])) :-
    clause_passages(Indicator, Clause, [Passage]),
    arg(1, Passage, Home).

% Goal does something for each element of the list at Path. Walk is `together` if other lists go in step with it.
walked_list(Goal, _, _, [Position], Walk) :-
    compound_name_arguments(Goal, maplist, [_|Lists]),
    ( Lists = [_] -> Walk = alone ; Walk = together ),
    arg(Position, Goal, _),
    Position > 1.
walked_list(foldl(_, _, _, _), _, _, [2], alone).
walked_list(Goal, _, _, [1, 2], alone) :- enumerated(Goal, Generator, []), subsumes_term(member(_, _), Generator).
walked_list(Goal, Module, Program, [Position], alone) :-
    callee(Program, Module:Goal, _, Clauses, _),
    findall(End,
            ( member(clause(_, Term, _, _), Clauses), clause_sides(Term, Head, _, _), arg(End, Head, Nil), Nil == [] ),
            Ends),
    sort(Ends, [Position]).

% List is the passage in which the list is written out.
written_list(Term, Path, Item, Items, List) :-
    (   nonvar(Term)
    ->  whole(Item, Whole),
        inner_passage(Whole, Path, data, List)
    ;   member(Source, Items),
        Source = item(_, _, _:Goal, _, _),
        subsumes_term(_ = _, Goal),
        Goal = (Variable = Written),
        Variable == Term,
        is_list(Written),
        ( ground(Written) -> true ; include(mentions(Term), Items, [_, _]), \+ has_role([rule], Source) )
    ->  whole(Source, Whole),
        inner_passage(Whole, [2], data, List)
    ).

mentions(Variable, Item) :- item_variables(Item, Variables), is_among(Variables, Variable).

list_data(List, Walk, Item, Data) :-
    arg(4, List, Elements),
    is_list(Elements),
    Elements = [_, _|_],
    maplist(nonvar, Elements),
    Item = item(_, _, Module:Goal, _, _),
    (   maplist(compound, Elements)
    ->  true
    ;   Goal =.. [maplist, Closure|_],
        ( Walk == together -> true ; callable(Closure), \+ is_constraint_closure(Module:Closure) )
    ),
    foldl(element_datum(List, Walk, Item), Elements, Data, 1, _).

is_constraint_closure(_:Closure) :- functor(Closure, Name, _), ( sub_atom(Name, 0, _, _, #) ; Name == dif ), !.

element_datum(List, Walk, item(Number, _, Module:Goal, _, _), Value, datum(Kind, Passage, Changes), N, Next) :-
    ( ( atomic(Value) ; Walk == together ) -> Kind = element(N) ; Kind = datum ),
    Next is N + 1,
    cell_path([], N, Path),
    ( subsumes_term(maplist(call, _), Goal) -> Form = goal ; Form = data ),
    inner_passage(List, Path, Form, Passage),
    List = passage(Home, Start, _, _, _, _),
    (   functor(Goal, maplist, _)
    ->  arg(1, Goal, Closure),
        arg(2, Passage, Element),
        Changes = [ change(Home, Element, put('$left_out')),
                    change(item(Number), [1], put('$variants':unless_left_out(Module:Closure)))
                  ]
    ;   Walk == alone,
        element_path(Start, N, Cell),
        Changes = [change(Home, Cell, tail)]
    ).
