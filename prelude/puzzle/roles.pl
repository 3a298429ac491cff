% Tells the rules of a puzzle from its clues.
%
% The board is the variables that the puzzle is about. Goals that share any other variable belong together, as in
% `nth1(I, Row, red), nth1(J, Row, blue), I < J`. Such a unit is a rule if it builds a part of the board, a `reading` if
% it takes a result from the labeled board, and otherwise a clue.

:- module('$roles', [assign_roles/6, has_role/2, item_variables/2]).

:- use_module(library(puzzle/paths)).
:- use_module(library(puzzle/program)).

% A variable that so many goals mention is part of the board.
board_mentions(4).

% Binds the role of each item. Units are the lists of items that make one clue each. Anchors are the variables that
% only number a group, as in `Ann = 1, Bob = 2, Cat = 3`.
assign_roles(Items, Program, Asked, Board, Units, Anchors) :-
    ( anchors(Items, Anchors) -> true ; Anchors = [] ),
    maplist(plain_role(Program), Items),
    after_search(Items, Before, After),
    board(Items, Before, Asked, Board),
    include(is_open, Items, Open),
    maplist(links(Board), Open, Linked),
    connected(Linked, Groups),
    variables_outside(Asked, Board, Results),
    maplist(unit_role(Items, After, Program, Board, Results), Groups),
    include(is_clue, Groups, Found),
    join_lines(Found, Units).

has_role(Roles, item(_, Role, _, _, _)) :- nonvar(Role), memberchk(Role, Roles).

is_open(item(_, Role, _, _, _)) :- var(Role).

is_clue([Item|_]) :- has_role([clue], Item).

anchors(Items, Anchors) :-
    append(_, Rest, Items),
    numbered(Rest, 1, Run, Anchors),
    Anchors = [_, _|More],
    (   listed(Items, List), List == Anchors
    ->  true
    ;   \+ ( listed(Items, List), member(Anchor, Anchors), is_among(List, Anchor) ),
        ( More \== [] ; Run = [item(_, _, _:(_ = _), _, _)|_] )
    ),
    !,
    maplist(set_role(rule), Run).

numbered(Items, Number, Run, Variables) :-
    (   Items = [Item|Later],
        Item = item(_, Role, _:Goal, _, _),
        var(Role),
        compound(Goal),
        ( Goal = (Variable = Value) ; Goal = #=(Variable, Value) ),
        var(Variable),
        Value == Number
    ->  Run-Variables = [Item|Others]-[Variable|More],
        Next is Number + 1,
        numbered(Later, Next, Others, More)
    ;   Run-Variables = []-[]
    ).

listed(Items, List) :-
    member(item(_, _, _:Goal, _, _), Items),
    compound(Goal),
    arg(_, Goal, Outer),
    is_list(Outer),
    ( List = Outer ; member(List, Outer), is_list(List) ).

set_role(Role, item(_, Role, _, _, _)).

plain_role(Program, item(_, Role, Module:Goal, _, Names)) :-
    (   var(Role),
        classes(Program, Module:Goal, Classes),
        plain_role(Classes, Goal, Names, Found)
    ->  Role = Found
    ;   true
    ).

plain_role(Classes, _, _, Role) :-
    \+ memberchk(constraint, Classes),
    (   member(Class, [domain, distinct]), memberchk(Class, Classes)
    ->  Role = rule
    ;   memberchk(search, Classes)
    ->  Role = search
    ;   Classes == [permutation],
        Role = rule
    ).
plain_role(_, Goal, Names, rule) :- nonvar(Goal), only_names(Goal, Names).

only_names(_ = List, Names) :-
    is_list(List),
    flatten(List, Parts),
    Parts \== [],
    (   maplist(var, Parts),
        maplist(variable_name(Names), Parts, _)
    ;   length(Parts, Count),
        numlist(1, Count, Run),
        Run == List
    ).
only_names(append(_, _), _).
only_names(flatten(_, _), _).
only_names(transpose(_, _), _).
only_names(term_variables(_, _), _).

after_search(Items, Before, After) :-
    (   append(Before, After, Items),
        last(Before, Search),
        has_role([search], Search),
        \+ include(has_role([search]), After, [_|_])
    ->  true
    ;   Before-After = Items-[]
    ).

board(Items, Before, Asked, Board) :-
    maplist(item_variables, Before, Early),
    variables_in(Asked, Early, Queried),
    convlist(head_variables(Queried), Before, Passed),
    include(has_role([rule, asked, search]), Items, Rules),
    maplist(item_variables, Rules, Ruled),
    maplist(item_variables, Items, Lists),
    append(Lists, Mentions),
    msort(Mentions, Sorted),
    clumped(Sorted, Counts),
    board_mentions(Least),
    convlist(frequent(Least), Counts, Frequent),
    term_variables(Queried-Passed-Ruled-Frequent, Board).

head_variables(Asked, item(_, _, _:Goal, argument(_), _), Term) :- Goal = (Variable = Term), is_among(Asked, Variable).

frequent(Least, Variable-Count, Variable) :- Count >= Least.

% The variables through which an item meets others. Those of a template or a lambda's parameters are its own.
item_variables(item(_, _, _:Goal, _, _), Variables) :-
    (   subsumes_term(findall(_, _, _), Goal)
    ->  arg(1, Goal, Own)
    ;   compound(Goal),
        arg(1, Goal, Lambda),
        subsumes_term([_|_]>>_, Lambda)
    ->  arg(1, Lambda, Own)
    ;   Own = []
    ),
    variables_outside(Goal, Own, Variables).

links(Board, Item, Links-Item) :- item_variables(Item, Variables), variables_outside(Variables, Board, Links).

unit_role(Items, After, Program, Board, Results, Unit) :-
    (   Unit = [First|_],
        is_among(After, First),
        maplist(item_variables, Unit, Variables),
        variables_in(Variables, Results, [_|_])
    ->  Role = reading
    ;   member(Item, Unit),
        builds(Item, Unit, Items, Program, Board)
    ->  Role = rule
    ;   Role = clue
    ),
    maplist(set_role(Role), Unit).

builds(Item, Unit, Items, Program, Board) :-
    Item = item(Number, _, Goal, _, _),
    classes(Program, Goal, Classes),
    \+ memberchk(constraint, Classes),
    (   Classes == [shape],
        Unit = [_]
    ->  true
    ;   Count is Number - 1,
        length(Earlier, Count),
        append(Earlier, _, Items),
        maplist(item_variables, [Item|Earlier], [Own|Seen]),
        variables_outside(Own, Seen, New),
        variables_in(New, Board, [_|_])
    ).

% `A #< B, B #< C, % B is between A and C` is one clue.
join_lines([], []).
join_lines([Unit|Units], Joined) :-
    (   Units = [Next|Later],
        last(Unit, Last),
        Next = [First|_],
        maplist(commented_line, [Last, First], [Line, Line]),
        maplist(item_variables, [Last, First], [Left, Right]),
        variables_in(Left, Right, [_|_])
    ->  append(Unit, Next, Both),
        join_lines([Both|Later], Joined)
    ;   Joined = [Unit|More],
        join_lines(Units, More)
    ).

commented_line(item(_, _, _, Place, _), File:Line) :- '$citation'(Place, goal, cite(File, Line, _, _, own(_))).
