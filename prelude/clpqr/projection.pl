% What the tableau of library(clpq) or library(clpr) says about some of its variables, with all other unknowns eliminated.
%
% A fact is Relation-Form, and says that Form is =, =\=, >= or > zero.

:- module('$projection', [projection/3]).

:- use_module(library(clpqr/linear_forms)).
:- use_module(library(clpqr/tableau)).

% Constraints hold exactly when the Cells have possible values. They are written with Names in place of the Cells.
projection(Cells, Names, Constraints) :-
    term_attvars(Cells, Linked),
    exclude(is_among(Cells), Linked, Others),
    append(Cells, Others, Unknowns),
    foldl(cell_facts, Unknowns, Facts0, []),
    % Numbers as keys keep the terms of a form in the order of Cells.
    copy_term_nat(Unknowns-Facts0, Keys-Facts1),
    foldl(number_key, Keys, 0, _),
    same_length(Cells, Kept),
    append(Kept, Dropped, Keys),
    foldl(eliminate_by_equation, Dropped, Facts1, Facts2),
    foldl(define, Kept, Facts2-Equations, Facts3-[]),
    foldl(eliminate_by_bounds, Dropped, Facts3, Facts4),
    essential(Facts4, Facts),
    maplist(inequality(Names), Facts, Inequalities),
    maplist(equation(Names), Equations, Definitions),
    append(Inequalities, Definitions, Constraints).

is_among(Cells, Cell) :- member(Other, Cells), Other == Cell, !.

number_key(Key, Key, Next) :- Next is Key + 1.

cell_facts(Cell) -->
    (   { cell_parts(Cell, Kind, Row) }
    ->  ( { Row = lin(Constant, Terms) } -> [(=)-lin(Constant, [Cell-(-1)|Terms])] ; [] ),
        ( { Kind = slack(Relation) ; Kind = nonzero, Relation = (=\=) } -> [Relation-lin(0, [Cell-1])] ; [] )
    ;   []
    ).

solved(Key, Facts0, Value, Facts) :-
    select((=)-Form, Facts0, Others),
    lin_solve(Key, Form, Value),
    !,
    maplist(substituted(Key, Value), Others, Facts).

substituted(Key, Value, Relation-Form0, Relation-Form) :-
    ( lin_substitute(Key, Value, Form0, Form) -> true ; Form = Form0 ).

eliminate_by_equation(Key, Facts0, Facts) :-
    ( solved(Key, Facts0, _, Facts) -> true ; Facts = Facts0 ).

define(Key, Facts0-Equations0, Facts-Equations) :-
    (   solved(Key, Facts0, Value, Facts)
    ->  Equations0 = [Key-Value|Equations]
    ;   Facts-Equations = Facts0-Equations0
    ).

% Fourier-Motzkin elimination. A disequation on Key is dropped, as some other value of Key will do.
eliminate_by_bounds(Key, Facts0, Facts) :-
    partition(mentions(Key), Facts0, Bounds, Others),
    (   Bounds == []
    ->  Facts = Facts0
    ;   findall(Fact, combined(Key, Bounds, Fact), Combined),
        append(Others, Combined, All),
        essential(All, Facts)
    ).

mentions(Key, _-Form) :- lin_take(Key, Form, _, _).

combined(Key, Bounds, Relation-Form) :-
    bound(Key, Bounds, Below, Rising, Lower),
    Rising > 0,
    bound(Key, Bounds, Above, Falling, Upper),
    Falling < 0,
    Descent is -Falling,
    quotient(Rising, Descent, Factor),
    lin_add(Lower, Factor, Upper, Form),
    ( Below == (>=) -> Relation = Above ; Relation = (>) ).

bound(Key, Bounds, Relation, Coefficient, Rest) :-
    member(Relation-Form, Bounds),
    Relation \== (=\=),
    lin_take(Key, Form, Coefficient, Rest).

% Leaves out each fact that follows from the others.
essential(Facts0, Facts) :-
    exclude([_-lin(_, [])]>>true, Facts0, Open),
    essential(Open, [], Facts).

essential([], Reversed, Facts) :- reverse(Reversed, Facts).
essential([Fact|Later], Kept, Facts) :-
    opposite(Fact, Opposite),
    append([Opposite|Kept], Later, Trial),
    ( \+ \+ satisfiable(Trial) -> essential(Later, [Fact|Kept], Facts) ; essential(Later, Kept, Facts) ).

opposite((=\=)-Form, (=)-Form) :- !.
opposite(Relation-Form, Other-Negated) :-
    memberchk(Relation-Other, [(>=)-(>), (>)-(>=)]),
    lin_scale(-1, Form, Negated).

satisfiable(Facts) :-
    maplist(post_fact(_), Facts).

% Cells is an open list of Key-Cell.
post_fact(Cells, Relation-lin(Constant, Terms0)) :-
    maplist(with_cell(Cells), Terms0, Terms),
    post_form(Relation, lin(Constant, Terms)).

with_cell(Cells, Key-Coefficient, Cell-Coefficient) :-
    memberchk(Key-Cell, Cells),
    ( attvar(Cell) -> true ; new_cell(value(_), Cell) ).

inequality(Names, Relation-lin(Constant0, Terms0), Constraint) :-
    keysort(Terms0, [Key-Leading|Terms1]),
    lin_solve(Key, lin(Constant0, [Key-Leading|Terms1]), lin(Bound, Moved)),
    lin_scale(-1, lin(0, Moved), lin(_, Terms)),
    nth0(Key, Names, First),
    foldl(add_term(Names), Terms, First, Sum),
    ( Leading < 0, memberchk(Relation-Shown, [(>=)-(=<), (>)-(<)]) -> true ; Shown = Relation ),
    Constraint =.. [Shown, Sum, Bound].

equation(Names, Key-lin(Constant, Terms0), Name = Sum) :-
    nth0(Key, Names, Name),
    keysort(Terms0, Terms),
    (   Constant =:= 0,
        Terms = [First-Coefficient|Later]
    ->  product(Names, First, Coefficient, Start),
        foldl(add_term(Names), Later, Start, Sum)
    ;   foldl(add_term(Names), Terms, Constant, Sum)
    ).

add_term(Names, Key-Coefficient, Left, Sum) :-
    Size is abs(Coefficient),
    product(Names, Key, Size, Right),
    ( Coefficient < 0 -> Sum = Left - Right ; Sum = Left + Right ).

product(Names, Key, Coefficient, Product) :-
    nth0(Key, Names, Name),
    ( float(Coefficient) -> Tolerance = 1.0e-10 ; Tolerance = 0 ),
    (   abs(abs(Coefficient) - 1) > Tolerance
    ->  Product = Coefficient * Name
    ;   ( Coefficient > 0 -> Product = Name ; Product = -Name )
    ).
