% The simplex tableau of library(clpq) and library(clpr). It knows linear forms, and nothing of expressions.
%
% Its unknowns are cells: variables that are never bound, with the attribute cell(Kind, Row, Users). Kind is
% value(Variable), nonzero, or slack(Relation) for a cell that is >= 0 or > 0. Row is `parameter`, or the cell's value
% as a form over parameters. Users holds at least the cells whose rows have this parameter.
%
% Invariants: the row of a slack has only slacks, and a constant that is not negative, so setting every parameter to
% zero is a solution. A slack that can only be zero has the row 0, so every fixed value shows as a constant row.

:- module('$tableau', [new_cell/2, cell_parts/3, post_form/2, least_value/2, corner_value/2]).

:- use_module(library(clpqr/linear_forms)).

% Cell is a new parameter.
new_cell(Kind, Cell) :-
    put_attr(Cell, '$tableau', cell(Kind, parameter, [])).

% Cell is one of a tableau.
cell_parts(Cell, Kind, Row) :-
    get_attr(Cell, '$tableau', cell(Kind, Row, _)).

attr_unify_hook(_, _) :- fail.

attribute_goals(_) --> [].

% Form, over cells, is =, =\=, >= or > zero. Binds the variables that this fixes.
post_form(Relation, Form0) :-
    over_parameters(Form0, Form),
    phrase(post(Relation, Form), Fixed),
    maplist(bind, Fixed).

bind(Variable-Value) :-
    ( var(Variable) -> Variable = Value ; true ).

over_parameters(lin(Constant, Terms), Form) :-
    foldl(add_cell, Terms, lin(Constant, []), Form).

add_cell(Cell-Coefficient, Form0, Form) :-
    cell_form(Cell, Row),
    lin_add(Form0, Coefficient, Row, Form).

cell_form(Cell, Form) :-
    cell_parts(Cell, _, Row),
    ( Row == parameter -> Form = lin(0, [Cell-1]) ; Form = Row ).

is_slack(Cell) :- cell_parts(Cell, slack(_), _).

% The list that these rules describe holds Variable-Value for each variable that has become fixed.
post(Relation, lin(Constant, [])) --> !, { holds(Relation, Constant) }.
post(=, Form) --> !, equation(Form).
post(=\=, Form) --> !, { new_cell(nonzero, Cell) }, define(Cell, Form).
post(Relation, Form) -->
    { new_cell(slack(Relation), Slack),
      lin_add(Form, -1, lin(0, [Slack-1]), Difference)
    },
    (   { unrestricted(Form, Cell) }
    ->  pivot(Cell, Difference)
    ;   ( { Form = lin(Constant, _), Constant >= 0 } -> define(Slack, Form) ; reach_zero(Difference) ),
        fix_first_stuck([Slack])
    ).

holds(=, Value) :- Value =:= 0.
holds(=\=, Value) :- Value =\= 0.
holds(>=, Value) :- Value >= 0.
holds(>, Value) :- Value > 0.

equation(Form) -->
    (   { unrestricted(Form, Cell) }
    ->  pivot(Cell, Form)
    ;   { term_attvars(Form, Linked) },
        reach_zero(Form),
        fix_implied(Linked)
    ).

% The newest has the fewest rows to rewrite.
unrestricted(lin(_, Terms), Cell) :-
    reverse(Terms, Newest),
    member(Cell-_, Newest),
    \+ is_slack(Cell),
    !.

% Solves Form = 0 for the parameter Cell, which gets a row.
pivot(Cell, Form) -->
    { lin_solve(Cell, Form, Row),
      get_attr(Cell, '$tableau', cell(Kind, _, Listed)),
      put_attr(Cell, '$tableau', cell(Kind, parameter, [])),
      sort(Listed, Users)
    },
    define(Cell, Row),
    foldl(substitute(Cell, Row), Users).

substitute(Cell, Row, User) -->
    (   { cell_parts(User, _, Old), lin_substitute(Cell, Row, Old, New) }
    ->  set_row(User, New, Row)
    ;   []
    ).

define(Cell, Row) --> set_row(Cell, Row, Row).

% The parameters of Added are those that may be new in Row.
set_row(Cell, Row, lin(_, Added)) -->
    { get_attr(Cell, '$tableau', cell(Kind, _, _)),
      put_attr(Cell, '$tableau', cell(Kind, Row, [])),
      maplist(add_user(Cell), Added)
    },
    ( { Row = lin(Value, []) } -> fixed(Kind, Value) ; [] ).

add_user(User, Cell-_) :-
    get_attr(Cell, '$tableau', cell(Kind, Row, Users)),
    put_attr(Cell, '$tableau', cell(Kind, Row, [User|Users])).

fixed(value(Variable), Value) --> [Variable-Value].
fixed(nonzero, Value) --> { Value =\= 0 }.
fixed(slack(Relation), Value) --> { holds(Relation, Value) }.

% Moves to a corner at which Form, over slacks, can be solved for one of them. Fails if Form cannot be zero.
reach_zero(lin(Constant, [])) --> !, { Constant =:= 0 }.
reach_zero(Form) -->
    { Form = lin(Constant, [First-_|_]) },
    (   { Constant =:= 0 }
    ->  pivot(First, Form)
    ;   { Constant < 0 }
    ->  { lin_scale(-1, Form, Opposite) },
        reach_zero(Opposite)
    ;   { entering(Form, Cell, Coefficient) },
        (   { leaving(Cell, Room, Slack), distance(Constant, Coefficient, Needed), Room < Needed }
        ->  exchange(Cell, Slack, Form, Next),
            reach_zero(Next)
        ;   pivot(Cell, Form)
        )
    ).

% Raising Cell lowers Form. Taking the first such cell, and the first to stop it, rules out cycles (Bland's rule).
entering(lin(_, Terms), Cell, Coefficient) :-
    keysort(Terms, Sorted),
    member(Cell-Coefficient, Sorted),
    Coefficient < 0,
    !.

% Slack is the first to reach zero, when Cell has risen by Room.
leaving(Cell, Room, Slack) :-
    get_attr(Cell, '$tableau', cell(Kind, Row, Listed)),
    sort(Listed, Users),
    put_attr(Cell, '$tableau', cell(Kind, Row, Users)),
    convlist(room(Cell), Users, Rooms),
    min_member(Room-Slack, Rooms).

room(Cell, Slack, Room-Slack) :-
    cell_parts(Slack, slack(_), Row),
    lin_take(Cell, Row, Coefficient, lin(Constant, _)),
    Coefficient < 0,
    distance(Constant, Coefficient, Room).

% How far a cell with this negative Coefficient must rise to cancel Constant.
distance(Constant, Coefficient, Distance) :-
    Rate is -Coefficient,
    quotient(Constant, Rate, Distance).

% Slack becomes a parameter in place of Cell.
exchange(Cell, Slack, Form0, Form) -->
    { cell_parts(Slack, Kind, Row),
      put_attr(Slack, '$tableau', cell(Kind, parameter, [])),
      lin_add(Row, -1, lin(0, [Slack-1]), Difference)
    },
    pivot(Cell, Difference),
    { over_parameters(Form0, Form) }.

% Lowest is Form at the corner where it is least. Fails if there is none, or as soon as Form is below Floor.
descend(Form, Floor, Lowest) -->
    { Form = lin(Constant, _), Constant >= Floor },
    (   { entering(Form, Cell, _) }
    ->  { leaving(Cell, _, Slack) },
        exchange(Cell, Slack, Form, Next),
        descend(Next, Floor, Lowest)
    ;   { Lowest = Form }
    ).

% Slack is not fixed yet and cannot be positive, so neither can the parameters of Blocking.
stuck_at_zero(Slack, Blocking) -->
    { cell_form(Slack, Row),
      Row = lin(_, [_|_]),
      lin_scale(-1, Row, Opposite)
    },
    descend(Opposite, 0, lin(_, Blocking)).

% Fixes the slacks that can only be zero, among Linked. If there is one, there is one with a row.
fix_implied(Linked) -->
    { include(is_tight, Linked, Tight) },
    fix_first_stuck(Tight).

is_tight(Cell) :-
    cell_parts(Cell, slack(_), lin(Constant, [_|_])),
    Constant =:= 0.

fix_first_stuck([]) --> [].
fix_first_stuck([Slack|Slacks]) -->
    (   stuck_at_zero(Slack, Blocking)
    ->  { term_attvars(Blocking, Linked) },
        foldl(fix_at_zero, Blocking),
        fix_implied(Linked)
    ;   fix_first_stuck(Slacks)
    ).

fix_at_zero(Cell-_) --> pivot(Cell, lin(0, [Cell-1])).

% Value is the infimum of Form, over cells, and the tableau is left at a corner that has it. Fails if there is none.
least_value(Form0, Value) :-
    over_parameters(Form0, Form),
    \+ unrestricted(Form, _),
    Floor is -inf,
    phrase(descend(Form, Floor, lin(Value, _)), _).

% Value is that of Form, over cells, at the tableau's present corner.
corner_value(Form, Value) :-
    over_parameters(Form, lin(Value, _)).
