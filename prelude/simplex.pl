% Linear and integer programs, solved exactly. A variable is a ground term, and is never negative.
%
% A state is program(Constraints, Wholes), with the newest Name-Constraint first, or solved(Values, Objective, Prices).

:- module(simplex,
          [ gen_state/1, constraint/3, constraint/4, constraint_add/4, maximize/3, minimize/3, variable_value/3,
            objective/2, shadow_price/3, transportation/4, assignment/2
          ]).

:- use_module(library(simplex/dictionary)).

%!  gen_state(-State) is det.
%   State is a program with no constraints.
gen_state(program([], [])).

%!  constraint(+Constraint, +State0, -State) is det.
%   Adds integral(Variable), or Sum =< N, Sum = N or Sum >= N, where Sum is a list of Coefficient*Variable.
constraint(Constraint, State0, State) :-
    constraint([], Constraint, State0, State).

%!  constraint(+Name, +Constraint, +State0, -State) is det.
%   Like constraint/3, with a Name for shadow_price/3 and constraint_add/4.
constraint(Name, Constraint, program(Constraints, Wholes), State) :-
    must_be(ground, Constraint),
    (   Constraint = integral(Variable)
    ->  State = program(Constraints, [Variable|Wholes])
    ;   Constraint =.. [Relation, Sum, Expression],
        signs(Relation, _)
    ->  terms(Sum, Terms),
        Bound is rationalize(Expression),
        State = program([Name-linear(Terms, Relation, Bound)|Constraints], Wholes)
    ;   domain_error(linear_constraint, Constraint)
    ).

% Sum Relation Bound holds if Sign * (Bound - Sum) is not negative for each of Signs.
signs(=<, [1]).
signs(>=, [-1]).
signs(=, [1, -1]).

terms(Sum, Terms) :-
    must_be(list(ground), Sum),
    maplist(term, Sum, Terms).

term(Factor * Variable, Term) => Coefficient is rationalize(Factor), Term = Variable-Coefficient.
term(Variable, Term) => Term = Variable-1.

%!  constraint_add(+Name, +Sum, +State0, -State) is semidet.
%   Adds the list Sum to the left side of the constraint that has this Name.
constraint_add(Name, Sum, program(Constraints0, Wholes), program(Constraints, Wholes)) :-
    terms(Sum, Added),
    selectchk(Name-linear(Terms0, Relation, Bound), Constraints0, Name-linear(Terms, Relation, Bound), Constraints),
    append(Added, Terms0, Terms).

%!  maximize(+Sum, +State0, -Solved) is semidet.
%   Solved has the values that make the list Sum greatest. Fails if there are none.
maximize(Sum, State0, Solved) :- solve(1, Sum, State0, Solved).

%!  minimize(+Sum, +State0, -Solved) is semidet.
%   Solved has the values that make the list Sum least. Fails if there are none.
minimize(Sum, State0, Solved) :- solve(-1, Sum, State0, Solved).

solve(Direction, Sum, program(Reversed, Wholes), solved(Values, Objective, Prices)) :-
    terms(Sum, Goal),
    reverse(Reversed, Constraints),
    findall(Variable, ( member(_-linear(Terms, _, _), [_-linear(Goal, _, _)|Constraints]), member(Variable-_, Terms) ), All),
    sort(All, Variables),
    foldl(numbered, Variables, Numbered, 1, FirstSlack),
    pairs_values(Numbered, Free),
    ord_list_to_assoc(Numbered, Numbers),
    rates(Goal, Direction, Variables, Gains),
    findall(side(Name, Sign, Linear),
            ( member(Name-Linear, Constraints), Linear = linear(_, Relation, _), signs(Relation, Signs), member(Sign, Signs) ),
            Sides),
    foldl(side_row(Variables), Sides, Rows, FirstSlack, _),
    optimum(dictionary(Free, row(gain, [0|Gains]), Rows), Optimum),
    sort(Wholes, Distinct),
    convlist(number_of(Numbers), Distinct, Integers),
    whole_optimum(Integers, Optimum, Best),
    map_assoc(unknown_value(Best), Numbers, Values),
    Best = dictionary(_, row(_, [Gain|_]), _),
    Objective is Direction * Gain,
    maplist(price(Best, Direction), Sides, Rows, Prices).

numbered(Variable, Variable-Number, Number, Next) :- Next is Number + 1.

number_of(Numbers, Variable, Number) :- get_assoc(Variable, Numbers, Number).

side_row(Variables, side(_, Sign, linear(Terms, _, Bound)), row(Slack, [Value|Rates]), Slack, Next) :-
    Value is Sign * Bound,
    Opposite is -Sign,
    rates(Terms, Opposite, Variables, Rates),
    Next is Slack + 1.

% Rates has Factor times the coefficient of each of the ordered Variables.
rates(Terms, Factor, Variables, Rates) :-
    keysort(Terms, Sorted),
    foldl(rate(Factor, 0), Variables, Rates, Sorted, []).

rate(Factor, Total0, Variable, Rate, Terms0, Terms) :-
    (   Terms0 = [Variable-Coefficient|Later]
    ->  Total is Total0 + Coefficient,
        rate(Factor, Total, Variable, Rate, Later, Terms)
    ;   Rate is Factor * Total0,
        Terms = Terms0
    ).

price(dictionary(Free, row(_, [_|Gains]), _), Direction, side(Name, Sign, _), row(Slack, _), Name-Price) :-
    (   Name \== [],
        nth1(Position, Free, Slack)
    ->  nth1(Position, Gains, Gain),
        Price is -Gain * Sign * Direction
    ;   Price = 0
    ).

%!  variable_value(+Solved, +Variable, -Value) is semidet.
%   Variable has this Value in the solution.
variable_value(solved(Values, _, _), Variable, Value) :-
    ( ground(Variable), get_assoc(Variable, Values, Found) -> Value = Found ; Value = 0 ).

%!  objective(+Solved, -Value) is semidet.
%   Value is the optimum.
objective(solved(_, Objective, _), Objective).

%!  shadow_price(+Solved, +Name, -Price) is semidet.
%   The optimum grows by Price for each unit that is added to the right side of the constraint Name.
shadow_price(solved(_, _, Prices), Name, Price) :-
    findall(Part, member(Name-Part, Prices), [First|Others]),
    sum_list([First|Others], Price).

%!  transportation(+Supplies, +Demands, +Costs, -Plan) is semidet.
%   Plan is the cheapest matrix of amounts whose rows add up to Supplies and whose columns add up to Demands.
transportation(Supplies, Demands, Costs, Plan) :-
    must_be(list(nonneg), Supplies),
    must_be(list(nonneg), Demands),
    sum_list(Supplies, Total),
    sum_list(Demands, Total),
    findall(Row, ( nth1(From, Supplies, _), findall(From-To, nth1(To, Demands, _), Row) ), Routes),
    findall(Column >= Demand, ( nth1(To, Demands, Demand), findall(From-To, nth1(From, Supplies, _), Column) ), Needs),
    maplist([Sent, Supply, Sent =< Supply]>>true, Routes, Supplies, Limits),
    maplist(maplist([Cost, Route, Cost * Route]>>true), Costs, Routes, Products),
    append(Products, Sum),
    append(Needs, Limits, Constraints),
    gen_state(Empty),
    foldl(constraint, Constraints, Empty, Program),
    minimize(Sum, Program, Solved),
    maplist(maplist(variable_value(Solved)), Routes, Plan).

%!  assignment(+Costs, -Assignment) is semidet.
%   Assignment is the cheapest matrix of 0s and 1s with one 1 in each row and each column.
assignment(Costs, Assignment) :-
    must_be(list, Costs),
    findall(1, member(_, Costs), Ones),
    transportation(Ones, Ones, Costs, Assignment).
