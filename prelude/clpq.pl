% Constraints over rationals, with no rounding. Linear ones are solved at once, and others wait until they are linear.

:- module(clpq,
          [ {}/1, entailed/1, inf/2, inf/4, sup/2, sup/4, minimize/1, maximize/1, bb_inf/3, bb_inf/4, dump/3,
            clp_type/2
          ]).

:- use_module(library(clpqr/solver)).

%!  '{}'(+Constraints) is nondet.
%   Posts =, =:=, =\=, <, =<, > and >= between expressions, joined by `,` and `;`.
{Constraints} :- post_constraints(clpq, Constraints).

%!  entailed(+Constraint) is semidet.
%   Constraint follows from those that have been posted.
entailed(Constraint) :- is_entailed(clpq, Constraint).

%!  inf(+Expression, -Infimum) is semidet.
%   Infimum is the greatest lower bound of the linear Expression. Fails if it has none.
inf(Expression, Infimum) :- infimum(clpq, Expression, Infimum, [], _).

%!  inf(+Expression, -Infimum, +Variables, -Vertex) is semidet.
%   Like inf/2. Vertex has the values of the Variables where Expression is least.
inf(Expression, Infimum, Variables, Vertex) :- infimum(clpq, Expression, Infimum, Variables, Vertex).

%!  sup(+Expression, -Supremum) is semidet.
%   Supremum is the least upper bound of the linear Expression. Fails if it has none.
sup(Expression, Supremum) :- supremum(clpq, Expression, Supremum, [], _).

%!  sup(+Expression, -Supremum, +Variables, -Vertex) is semidet.
%   Like sup/2. Vertex has the values of the Variables where Expression is greatest.
sup(Expression, Supremum, Variables, Vertex) :- supremum(clpq, Expression, Supremum, Variables, Vertex).

%!  minimize(+Expression) is semidet.
%   Makes the linear Expression equal to its infimum.
minimize(Expression) :- inf(Expression, Expression).

%!  maximize(+Expression) is semidet.
%   Makes the linear Expression equal to its supremum.
maximize(Expression) :- sup(Expression, Expression).

%!  bb_inf(+Integers, +Expression, -Infimum) is semidet.
%   Like inf/2, where the variables in the list Integers take whole values.
bb_inf(Integers, Expression, Infimum) :- whole_infimum(clpq, Integers, Expression, Infimum, _, 0).

%!  bb_inf(+Integers, +Expression, -Infimum, -Vertex) is semidet.
%   Like bb_inf/3. Vertex has the values of Integers.
bb_inf(Integers, Expression, Infimum, Vertex) :- whole_infimum(clpq, Integers, Expression, Infimum, Vertex, 0).

%!  dump(+Variables, ?Names, -Constraints) is det.
%   Constraints are what is known of the Variables, written with Names in their place.
dump(Variables, Names, Constraints) :- dump_constraints(clpq, Variables, Names, Constraints).

%!  clp_type(@Variable, -Type) is semidet.
%   Variable is constrained by the library Type, which is clpq or clpr.
clp_type(Variable, Type) :- domain_of(Variable, Type).

attr_unify_hook(Attribute, Other) :- unified(clpq, Attribute, Other).

attribute_goals(Variable) --> residual_goals(clpq, Variable).

project_attributes(Shown, Attributed) :- project_onto(clpq, Shown, Attributed).
