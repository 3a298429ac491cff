% Constraints over floats. Linear ones are solved at once, and others wait until they are linear.
%
% A variable has the attribute real(Cell, Waiting): its cell in the tableau, and waiting(Done, Constraint) terms.

:- module(clpr,
          [ {}/1, entailed/1, inf/2, inf/4, sup/2, sup/4, minimize/1, maximize/1, bb_inf/3, bb_inf/5, dump/3,
            clp_type/2
          ]).

%!  '{}'(+Constraints) is nondet.
%   Posts =, =:=, =\=, <, =<, > and >= between expressions, joined by `,` and `;`.
{Constraint} :- var(Constraint), !, instantiation_error(Constraint).
{First, Second} :- !, {First}, {Second}.
{Either ; Or} :- !, ( {Either} ; {Or} ).
{Constraint} :-
    (   comparison(Constraint, Relation, Expression)
    ->  form(Expression, Form),
        post(Relation, Form, Constraint)
    ;   type_error(clpr_constraint, Constraint)
    ).

comparison(A = B, =, A - B).
comparison(A =:= B, =, A - B).
comparison(A =\= B, =\=, A - B).
comparison(A >= B, >=, A - B).
comparison(A > B, >, A - B).
comparison(A =< B, >=, B - A).
comparison(<=(A, B), >=, B - A).
comparison(A < B, >, B - A).

post(Relation, Form, Constraint) :-
    (   over_cells(Form, Linear)
    ->  '$post_form'(Relation, Linear)
    ;   Relation == (=),
        Form = lin(_, [Term-_]),
        '$lin_solve'(Term, Form, lin(Value, [])),
        inverse(Term, Value, Equations)
    ->  {Equations}
    ;   term_variables(Constraint, Variables),
        maplist(add_waiting([waiting(_, Constraint)]), Variables)
    ).

% Fails if the form is not linear.
over_cells(lin(Constant, Terms0), lin(Constant, Terms)) :-
    maplist(term_over_cell, Terms0, Terms).

term_over_cell(Variable-Coefficient, Cell-Coefficient) :-
    var(Variable),
    attribute(Variable, Cell, _).

attribute(Variable, Cell, Waiting) :-
    (   get_attr(Variable, clpr, real(Cell, Waiting))
    ->  true
    ;   '$new_cell'(value(Variable), Cell),
        Waiting = [],
        put_attr(Variable, clpr, real(Cell, Waiting))
    ).

add_waiting(New, Variable) :-
    attribute(Variable, Cell, Old),
    append(Old, New, Waiting),
    put_attr(Variable, clpr, real(Cell, Waiting)).

% The keys of the form are variables, and terms that are not linear yet. Fails on a division by zero.
form(Expression, Form) :- must_be(acyclic, Expression), form_of(Expression, Form).

form_of(X, Form), var(X) => Form = lin(0.0, [X-1.0]).
form_of(X, Form), number(X) => Value is float(X), Form = lin(Value, []).
form_of(+A, Form) => form_of(A, Form).
form_of(-A, Form) => form_of(0 - A, Form).
form_of(A + B, Form) => form_of(A, Left), form_of(B, Right), '$lin_add'(Left, 1.0, Right, Form).
form_of(A - B, Form) => form_of(A, Left), form_of(B, Right), '$lin_add'(Left, -1.0, Right, Form).
form_of(A * B, Form) =>
    form_of(A, Left),
    form_of(B, Right),
    (   Left = lin(Factor, [])
    ->  '$lin_scale'(Factor, Right, Form)
    ;   Right = lin(Factor, [])
    ->  '$lin_scale'(Factor, Left, Form)
    ;   Left == Right
    ->  Form = lin(0.0, [(A ^ 2)-1.0])
    ;   Form = lin(0.0, [(A * B)-1.0])
    ).
form_of(A / B, Form) =>
    form_of(A, Left),
    (   form_of(B, lin(Divisor, []))
    ->  Divisor =\= 0,
        Opposite is -Divisor,
        '$lin_add'(Left, Opposite, lin(0.0, [quotient-1.0]), Equation),
        '$lin_solve'(quotient, Equation, Form)
    ;   Form = lin(0.0, [(A / B)-1.0])
    ).
form_of(pow(A, B), Form) => form_of(A ^ B, Form).
form_of(exp(A, B), Form) => form_of(A ^ B, Form).
form_of(A ^ B, Form), constant(B, 1.0) => form_of(A, Form).
form_of(Term, Form), is_function(Term) =>
    Term =.. [Name|Arguments],
    maplist(form_of, Arguments, Forms),
    (   maplist([lin(Value, []), Value]>>true, Forms, Values)
    ->  Known =.. [Name|Values],
        Result is Known,
        Form = lin(Result, [])
    ;   Form = lin(0.0, [Term-1.0])
    ).
form_of(Term, _) => type_error(clpr_expression, Term).

is_function(Term) :-
    compound(Term),
    compound_name_arity(Term, Name, Arity),
    memberchk(Name/Arity, [(^)/2, abs/1, sin/1, cos/1, tan/1, min/2, max/2]).

constant(Expression, Value) :- form_of(Expression, lin(Found, [])), Value = Found.

% Equations hold when Term has this Value.
inverse(sin(A), Value, Equations) :- ( abs(Value) =< 1 -> Angle is asin(Value), Equations = (A = Angle) ; never(Equations) ).
inverse(cos(A), Value, Equations) :- ( abs(Value) =< 1 -> Angle is acos(Value), Equations = (A = Angle) ; never(Equations) ).
inverse(tan(A), Value, A = Angle) :- Angle is atan(Value).
inverse(A / B, Value, (B =\= 0, A = Value * B)).
inverse(A ^ B, Value, Equations) :-
    (   constant(B, Exponent)
    ->  Exponent =\= 0,
        roots(A, Exponent, Value, Equations)
    ;   constant(A, Base),
        Base > 0,
        Base =\= 1,
        ( Value > 0 -> Exponent is log(Value) / log(Base), Equations = (B = Exponent) ; never(Equations) )
    ).

roots(A, Exponent, Value, Equations) :-
    (   Value =:= 0
    ->  ( Exponent > 0 -> Equations = (A = 0) ; never(Equations) )
    ;   Root is abs(Value) ** (1 / Exponent),
        ( float_fractional_part(Exponent) =:= 0 -> Parity is truncate(Exponent) mod 2 ; Parity = none ),
        (   Value > 0
        ->  ( Parity == 0 -> Equations = (A = Root ; A = -Root) ; Equations = (A = Root) )
        ;   ( Parity == 1 -> Equations = (A = -Root) ; never(Equations) )
        )
    ).

never(0 = 1).

attr_unify_hook(real(Cell, Waiting), Other) :-
    (   number(Other)
    ->  Constant is -float(Other),
        '$post_form'(=, lin(Constant, [Cell-1.0]))
    ;   var(Other)
    ->  attribute(Other, OtherCell, _),
        '$post_form'(=, lin(0.0, [Cell-1.0, OtherCell-(-1.0)]))
    ;   type_error(real, Other)
    ),
    maplist(wake, Waiting).

wake(waiting(Done, Constraint)) :-
    ( var(Done) -> Done = true, {Constraint} ; true ).

% The first variable that is asked speaks for all those that it is linked to.
attribute_goals(Variable) -->
    (   { get_attr(Variable, clpr, _) }
    ->  { term_attvars(Variable, Linked),
          include([Each]>>get_attr(Each, clpr, _), Linked, Variables),
          constraints(Variables, Variables, Constraints),
          maplist([Each]>>del_attr(Each, clpr), Variables)
        },
        ( { comma_list(Conjunction, Constraints) } -> [{Conjunction}] ; [] )
    ;   []
    ).

% Leaves the variables that a query does not show to be eliminated, unless a constraint waits for them.
project_attributes(Shown, Attributed) :-
    term_variables(Shown-Attributed, All),
    append(Shown, Hidden, All),
    include(is_only_linear, Hidden, Eliminated),
    maplist([Each]>>del_attr(Each, clpr), Eliminated).

is_only_linear(Variable) :-
    get_attrs(Variable, att(clpr, real(_, Waiting), [])),
    forall(member(waiting(Done, _), Waiting), Done == true).

constraints(Variables, Names, Constraints) :-
    maplist(attribute, Variables, Cells, Lists),
    '$project'(Cells, Names, Linear),
    append(Lists, All),
    list_to_set(All, Distinct),
    convlist([waiting(Done, Constraint), Constraint]>>var(Done), Distinct, Waiting),
    copy_term_nat(Variables-Waiting, Names-Nonlinear),
    append(Linear, Nonlinear, Constraints).

%!  dump(+Variables, ?Names, -Constraints) is det.
%   Constraints are what is known of the Variables, written with Names in their place.
dump(Variables, Names, Constraints) :-
    must_be(list, Variables),
    maplist(must_be(var), Variables),
    same_length(Variables, Names),
    constraints(Variables, Names, Constraints).

%!  clp_type(@Variable, -Type) is semidet.
%   Variable is constrained by this library, and Type is clpr.
clp_type(Variable, clpr) :-
    get_attr(Variable, clpr, _).

%!  entailed(+Constraint) is semidet.
%   Constraint follows from those that have been posted.
entailed(Constraint) :-
    must_be(acyclic, Constraint),
    negation(Constraint, Negation),
    \+ {Negation}.

negation(Constraint, _), var(Constraint) => instantiation_error(Constraint).
negation((A, B), Negation) => Negation = (NotA ; NotB), negation(A, NotA), negation(B, NotB).
negation((A ; B), Negation) => Negation = (NotA, NotB), negation(A, NotA), negation(B, NotB).
negation(Constraint, Negation), comparison(Constraint, Relation, Expression) =>
    memberchk(Relation-Opposite, [(=)-(=\=), (=\=)-(=), (>=)-(<), (>)-(=<)]),
    Negation =.. [Opposite, Expression, 0].
negation(Constraint, _) => type_error(clpr_constraint, Constraint).

%!  inf(+Expression, -Infimum) is semidet.
%   Infimum is the greatest lower bound of the linear Expression. Fails if it has none.
inf(Expression, Infimum) :-
    inf(Expression, Infimum, [], _).

%!  inf(+Expression, -Infimum, +Variables, -Vertex) is semidet.
%   Like inf/2. Vertex has the values of the Variables where Expression is least.
inf(Expression, Infimum, Variables, Vertex) :-
    lowest(Expression, Least, Variables, Vertex),
    {Infimum = Least}.

lowest(Expression, Least, Variables, Vertex) :-
    must_be(list, Variables),
    findall(Value-Values,
            ( linear(Expression, Form), '$least_value'(Form, Value), maplist(current_value, Variables, Values) ),
            [Least-Vertex]).

linear(Expression, Linear) :-
    form(Expression, Form),
    ( over_cells(Form, Linear) -> true ; instantiation_error(Expression) ).

current_value(Expression, Value) :-
    linear(Expression, Form),
    '$current_value'(Form, Value).

%!  sup(+Expression, -Supremum) is semidet.
%   Supremum is the least upper bound of the linear Expression. Fails if it has none.
sup(Expression, Supremum) :-
    sup(Expression, Supremum, [], _).

%!  sup(+Expression, -Supremum, +Variables, -Vertex) is semidet.
%   Like sup/2. Vertex has the values of the Variables where Expression is greatest.
sup(Expression, Supremum, Variables, Vertex) :-
    lowest(-Expression, Least, Variables, Vertex),
    {Supremum = -Least}.

%!  minimize(+Expression) is semidet.
%   Makes the linear Expression equal to its infimum.
minimize(Expression) :-
    inf(Expression, Expression).

%!  maximize(+Expression) is semidet.
%   Makes the linear Expression equal to its supremum.
maximize(Expression) :-
    sup(Expression, Expression).

%!  bb_inf(+Integers, +Expression, -Infimum) is semidet.
%   Like inf/2, where the variables in the list Integers take whole values.
bb_inf(Integers, Expression, Infimum) :-
    bb_inf(Integers, Expression, Infimum, _, 0.001).

%!  bb_inf(+Integers, +Expression, -Infimum, -Vertex, +Tolerance) is semidet.
%   Like bb_inf/3. Vertex has the values of Integers, and one within Tolerance of an integer counts as whole.
bb_inf(Integers, Expression, Infimum, Vertex, Tolerance) :-
    Best = best(none),
    forall(whole_solution(Integers, Expression, Tolerance, Best, Solution), nb_setarg(1, Best, Solution)),
    Best = best(Least-Vertex),
    {Infimum = Least}.

% Branch and bound. Each solution is better than Best is at the time.
whole_solution(Integers, Expression, Tolerance, Best, Solution) :-
    lowest(Expression, Least, Integers, Values),
    \+ ( Best = best(Known-_), Least >= Known ),
    pairs_keys_values(Pairs, Integers, Values),
    (   member(Variable-Value, Pairs),
        abs(Value - round(Value)) > Tolerance
    ->  Below is floor(Value),
        {Variable =< Below ; Variable >= Below + 1},
        whole_solution(Integers, Expression, Tolerance, Best, Solution)
    ;   % A strict inequality may rule out the vertex itself.
        \+ maplist([Each, Found]>>{Each = Found}, Integers, Values),
        member(Variable-Value, Pairs),
        \+ ground(Variable)
    ->  Whole is round(Value),
        {Variable = Whole ; Variable =< Whole - 1 ; Variable >= Whole + 1},
        whole_solution(Integers, Expression, Tolerance, Best, Solution)
    ;   maplist([Near, Exact]>>(Exact is round(Near)), Values, Vertex),
        Solution = Least-Vertex
    ).
