% What library(clpq) and library(clpr) share. Linear constraints are solved at once, and others wait until they are linear.
%
% Domain is clpq, whose numbers are rationals, or clpr, whose numbers are floats. It also names a variable's attribute,
% real(Cell, Waiting): its cell in the tableau, and waiting(Done, Constraint) terms.

:- module('$clpqr',
          [ post_constraints/2, unified/3, residual_goals//2, project_onto/3, dump_constraints/4, domain_of/2,
            is_entailed/2, infimum/5, supremum/5, whole_infimum/6
          ]).

:- use_module(library(clpqr/linear_forms)).
:- use_module(library(clpqr/projection)).
:- use_module(library(clpqr/tableau)).

post_constraints(_, Constraint), var(Constraint) => instantiation_error(Constraint).
post_constraints(Domain, (First, Second)) => post_constraints(Domain, First), post_constraints(Domain, Second).
post_constraints(Domain, (Either ; Or)) => ( post_constraints(Domain, Either) ; post_constraints(Domain, Or) ).
post_constraints(Domain, Constraint), comparison(Constraint, Relation, Expression) =>
    form(Domain, Expression, Form),
    post(Domain, Relation, Form, Constraint).
post_constraints(Domain, Constraint) => unfit(Domain, '_constraint', Constraint).

unfit(Domain, Suffix, Term) :-
    atom_concat(Domain, Suffix, Type),
    type_error(Type, Term).

comparison(A = B, =, A - B).
comparison(A =:= B, =, A - B).
comparison(A =\= B, =\=, A - B).
comparison(A >= B, >=, A - B).
comparison(A > B, >, A - B).
comparison(A =< B, >=, B - A).
comparison(<=(A, B), >=, B - A).
comparison(A < B, >, B - A).

post(Domain, Relation, Form, Constraint) :-
    (   over_cells(Domain, Form, Linear)
    ->  post_form(Relation, Linear)
    ;   Relation == (=),
        Form = lin(_, [Term-_]),
        lin_solve(Term, Form, lin(Value, [])),
        inverse(Term, Domain, Value, Equations)
    ->  post_constraints(Domain, Equations)
    ;   term_variables(Constraint, Variables),
        maplist(add_waiting(Domain, [waiting(_, Constraint)]), Variables)
    ).

% Fails if the form is not linear.
over_cells(Domain, lin(Constant, Terms0), lin(Constant, Terms)) :-
    maplist(term_over_cell(Domain), Terms0, Terms).

term_over_cell(Domain, Variable-Coefficient, Cell-Coefficient) :-
    var(Variable),
    attribute(Domain, Variable, Cell, _).

attribute(Domain, Variable, Cell, Waiting) :-
    (   get_attr(Variable, Domain, real(Cell, Waiting))
    ->  true
    ;   domain_of(Variable, _)
    ->  permission_error('mix CLP(Q) variables with', 'CLP(R) variables:', Variable)
    ;   new_cell(value(Variable), Cell),
        Waiting = [],
        put_attr(Variable, Domain, real(Cell, Waiting))
    ).

domain_of(Variable, Domain) :-
    ( get_attr(Variable, clpq, _) -> Domain = clpq ; get_attr(Variable, clpr, _), Domain = clpr ).

add_waiting(Domain, New, Variable) :-
    attribute(Domain, Variable, Cell, Old),
    append(Old, New, Waiting),
    put_attr(Variable, Domain, real(Cell, Waiting)).

% Number is the value of an arithmetic expression, as the Domain has it.
number_in(clpq, Expression, Number) :- Number is rationalize(Expression).
number_in(clpr, Expression, Number) :- Number is float(Expression).

% The form of one unknown, which is a variable or a term that is not linear yet.
unknown(clpq, Key, lin(0, [Key-1])).
unknown(clpr, Key, lin(0.0, [Key-1.0])).

% Fails on a division by zero.
form(Domain, Expression, Form) :- must_be(acyclic, Expression), form_of(Expression, Domain, Form).

form_of(X, Domain, Form), var(X) => unknown(Domain, X, Form).
form_of(X, Domain, Form), number(X) => number_in(Domain, X, Value), Form = lin(Value, []).
form_of(+A, Domain, Form) => form_of(A, Domain, Form).
form_of(-A, Domain, Form) => form_of(0 - A, Domain, Form).
form_of(A + B, Domain, Form) => form_of(A, Domain, Left), form_of(B, Domain, Right), lin_add(Left, 1, Right, Form).
form_of(A - B, Domain, Form) => form_of(A, Domain, Left), form_of(B, Domain, Right), lin_add(Left, -1, Right, Form).
form_of(A * B, Domain, Form) =>
    form_of(A, Domain, Left),
    form_of(B, Domain, Right),
    (   Left = lin(Factor, [])
    ->  lin_scale(Factor, Right, Form)
    ;   Right = lin(Factor, [])
    ->  lin_scale(Factor, Left, Form)
    ;   Left == Right,
        Domain == clpr
    ->  unknown(Domain, A ^ 2, Form)
    ;   unknown(Domain, A * B, Form)
    ).
form_of(A / B, Domain, Form) =>
    form_of(A, Domain, Left),
    (   form_of(B, Domain, lin(Divisor, []))
    ->  Divisor =\= 0,
        Opposite is -Divisor,
        lin_add(Left, Opposite, lin(0, [quotient-1]), Equation),
        lin_solve(quotient, Equation, Form)
    ;   unknown(Domain, A / B, Form)
    ).
form_of(pow(A, B), Domain, Form) => form_of(A ^ B, Domain, Form).
form_of(exp(A, B), Domain, Form) => form_of(A ^ B, Domain, Form).
form_of(A ^ B, Domain, Form), constant(Domain, B, Exponent), Exponent =:= 1 => form_of(A, Domain, Form).
form_of(Term, Domain, Form), is_function(Term) =>
    Term =.. [Name|Arguments],
    maplist(form_in(Domain), Arguments, Forms),
    (   maplist([lin(Value, []), Value]>>true, Forms, Values)
    ->  Known =.. [Name|Values],
        function_value(Known, Domain, Result),
        Form = lin(Result, [])
    ;   unknown(Domain, Term, Form)
    ).
form_of(Term, Domain, _) => unfit(Domain, '_expression', Term).

form_in(Domain, Expression, Form) :- form_of(Expression, Domain, Form).

is_function(Term) :-
    compound(Term),
    compound_name_arity(Term, Name, Arity),
    memberchk(Name/Arity, [(^)/2, abs/1, sin/1, cos/1, tan/1, min/2, max/2]).

function_value(Base ^ Exponent, clpq, Value), Exponent < 0 => number_in(clpq, (1 rdiv Base) ^ -Exponent, Value).
function_value(Call, Domain, Value) => number_in(Domain, Call, Value).

constant(Domain, Expression, Value) :- form_of(Expression, Domain, lin(Found, [])), Value = Found.

% Equations hold when Term has this Value. Roots are seldom rational, so clpq takes none.
inverse(sin(A), _, Value, Equations) :- ( abs(Value) =< 1 -> Angle is asin(Value), Equations = (A = Angle) ; never(Equations) ).
inverse(cos(A), _, Value, Equations) :- ( abs(Value) =< 1 -> Angle is acos(Value), Equations = (A = Angle) ; never(Equations) ).
inverse(tan(A), _, Value, A = Angle) :- Angle is atan(Value).
inverse(A / B, _, Value, (B =\= 0, A = Value * B)).
inverse(A ^ B, Domain, Value, Equations) :-
    (   constant(Domain, B, Exponent)
    ->  Domain == clpr,
        Exponent =\= 0,
        roots(A, Exponent, Value, Equations)
    ;   constant(Domain, A, Base),
        Base > 0,
        Base =\= 1,
        ( Value > 0 -> logarithm(Domain, Base, Value, Exponent), Equations = (B = Exponent) ; never(Equations) )
    ).

logarithm(Domain, Base, Value, Exponent) :-
    Near is log(Value) / log(Base),
    Whole is round(Near),
    ( Domain == clpq, function_value(Base ^ Whole, clpq, Value) -> Exponent = Whole ; Exponent = Near ).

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

% A variable with this attribute has been unified with Other.
unified(Domain, real(Cell, Waiting), Other) :-
    (   var(Other)
    ->  true
    ;   Domain == clpq
    ->  ( rational(Other) -> true ; type_error(rational, Other) )
    ;   ( number(Other) -> true ; type_error(real, Other) )
    ),
    linear(Domain, Other, Value),
    unknown(Domain, Cell, Own),
    lin_add(Own, -1, Value, Difference),
    post_form(=, Difference),
    maplist(wake(Domain), Waiting).

wake(Domain, waiting(Done, Constraint)) :-
    ( var(Done) -> Done = true, post_constraints(Domain, Constraint) ; true ).

% The first variable that is asked speaks for all those that it is linked to.
residual_goals(Domain, Variable) -->
    (   { get_attr(Variable, Domain, _) }
    ->  { term_attvars(Variable, Linked),
          include(is_in(Domain), Linked, Variables),
          constraints(Domain, Variables, Variables, Constraints),
          maplist(release(Domain), Variables)
        },
        ( { comma_list(Conjunction, Constraints) } -> [{Conjunction}] ; [] )
    ;   []
    ).

is_in(Domain, Variable) :- get_attr(Variable, Domain, _).

release(Domain, Variable) :- del_attr(Variable, Domain).

% Leaves the variables that a query does not show to be eliminated, unless a constraint waits for them.
project_onto(Domain, Shown, Attributed) :-
    term_variables(Shown-Attributed, All),
    append(Shown, Hidden, All),
    include(is_only_linear(Domain), Hidden, Eliminated),
    maplist(release(Domain), Eliminated).

is_only_linear(Domain, Variable) :-
    get_attrs(Variable, att(Domain, real(_, Waiting), [])),
    forall(member(waiting(Done, _), Waiting), Done == true).

constraints(Domain, Variables, Names, Constraints) :-
    maplist(attribute(Domain), Variables, Cells, Lists),
    projection(Cells, Names, Linear),
    append(Lists, All),
    list_to_set(All, Distinct),
    convlist([waiting(Done, Constraint), Constraint]>>var(Done), Distinct, Waiting),
    copy_term_nat(Variables-Waiting, Names-Nonlinear),
    append(Linear, Nonlinear, Constraints).

dump_constraints(Domain, Variables, Names, Constraints) :-
    must_be(list, Variables),
    maplist(must_be(var), Variables),
    same_length(Variables, Names),
    constraints(Domain, Variables, Names, Constraints).

is_entailed(Domain, Constraint) :-
    must_be(acyclic, Constraint),
    negation(Constraint, Domain, Negation),
    \+ post_constraints(Domain, Negation).

negation(Constraint, _, _), var(Constraint) => instantiation_error(Constraint).
negation((A, B), Domain, Negation) => Negation = (NotA ; NotB), negation(A, Domain, NotA), negation(B, Domain, NotB).
negation((A ; B), Domain, Negation) => Negation = (NotA, NotB), negation(A, Domain, NotA), negation(B, Domain, NotB).
negation(Constraint, _, Negation), comparison(Constraint, Relation, Expression) =>
    memberchk(Relation-Opposite, [(=)-(=\=), (=\=)-(=), (>=)-(<), (>)-(=<)]),
    Negation =.. [Opposite, Expression, 0].
negation(Constraint, Domain, _) => unfit(Domain, '_constraint', Constraint).

infimum(Domain, Expression, Infimum, Variables, Vertex) :-
    lowest(Domain, Expression, Least, Variables, Vertex),
    post_constraints(Domain, Infimum = Least).

supremum(Domain, Expression, Supremum, Variables, Vertex) :-
    lowest(Domain, -Expression, Least, Variables, Vertex),
    post_constraints(Domain, Supremum = -Least).

lowest(Domain, Expression, Least, Variables, Vertex) :-
    must_be(list, Variables),
    findall(Value-Values,
            ( linear(Domain, Expression, Form), least_value(Form, Value), maplist(current_value(Domain), Variables, Values) ),
            [Least-Vertex]).

linear(Domain, Expression, Linear) :-
    form(Domain, Expression, Form),
    ( over_cells(Domain, Form, Linear) -> true ; instantiation_error(Expression) ).

current_value(Domain, Expression, Value) :-
    linear(Domain, Expression, Form),
    corner_value(Form, Value).

% A value within Tolerance of an integer counts as whole.
whole_infimum(Domain, Integers, Expression, Infimum, Vertex, Tolerance) :-
    Best = best(none),
    forall(whole_solution(Domain, Integers, Expression, Tolerance, Best, Solution), nb_setarg(1, Best, Solution)),
    Best = best(Least-Vertex),
    post_constraints(Domain, Infimum = Least).

% Branch and bound. Each solution is better than Best is at the time.
whole_solution(Domain, Integers, Expression, Tolerance, Best, Solution) :-
    lowest(Domain, Expression, Least, Integers, Values),
    \+ ( Best = best(Known-_), Least >= Known ),
    pairs_keys_values(Pairs, Integers, Values),
    (   branches(Domain, Pairs, Tolerance, Branches)
    ->  post_constraints(Domain, Branches),
        whole_solution(Domain, Integers, Expression, Tolerance, Best, Solution)
    ;   maplist([Near, Exact]>>(Exact is round(Near)), Values, Vertex),
        Solution = Least-Vertex
    ).

branches(_, Pairs, Tolerance, (Variable =< Below ; Variable >= Below + 1)) :-
    member(Variable-Value, Pairs),
    abs(Value - round(Value)) > Tolerance,
    Below is floor(Value).
% A strict inequality may rule out the vertex itself.
branches(Domain, Pairs, _, (Variable = Whole ; Variable =< Whole - 1 ; Variable >= Whole + 1)) :-
    \+ maplist([Each-Found]>>post_constraints(Domain, Each = Found), Pairs),
    member(Variable-Value, Pairs),
    \+ ground(Variable),
    Whole is round(Value).
