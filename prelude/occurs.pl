% Finding and counting subterms. Names with `term` unify, and names with `var` compare with ==.

:- module(occurs,
          [ sub_term/2, sub_var/2, contains_term/2, contains_var/2, free_of_term/2, free_of_var/2,
            occurrences_of_term/3, occurrences_of_var/3, sub_term_shared_variables/3
          ]).

%!  sub_term(?Part, +Term) is nondet.
%   Part unifies with Term or a subterm of it, outermost and leftmost first.
sub_term(Term, Term).
sub_term(Part, Term) :-
    compound(Term),
    arg(_, Term, Argument),
    sub_term(Part, Argument).

%!  sub_var(@Part, +Term) is nondet.
%   Succeeds once for each subterm of Term that is identical to Part.
sub_var(Part, Term) :-
    sub_term(Found, Term),
    Found == Part.

%!  contains_term(?Part, +Term) is semidet.
%   Part unifies with a subterm of Term.
contains_term(Part, Term) :-
    sub_term(Part, Term),
    !.

%!  contains_var(@Part, +Term) is semidet.
%   Part is identical to a subterm of Term.
contains_var(Part, Term) :-
    sub_var(Part, Term),
    !.

%!  free_of_term(@Part, +Term) is semidet.
%   Part unifies with no subterm of Term.
free_of_term(Part, Term) :-
    \+ sub_term(Part, Term).

%!  free_of_var(@Part, +Term) is semidet.
%   Part is identical to no subterm of Term.
free_of_var(Part, Term) :-
    \+ sub_var(Part, Term).

%!  occurrences_of_term(@Part, +Term, ?Count) is det.
%   Count subterms of Term unify with Part.
occurrences_of_term(Part, Term, Count) :-
    aggregate_all(count, sub_term(Part, Term), Count).

%!  occurrences_of_var(@Part, +Term, ?Count) is det.
%   Count subterms of Term are identical to Part.
occurrences_of_var(Part, Term, Count) :-
    aggregate_all(count, sub_var(Part, Term), Count).

%!  sub_term_shared_variables(+Part, +Term, -Variables) is det.
%   Variables are those of Part, a subterm of Term, that also occur in the rest of Term.
sub_term_shared_variables(Part, Term, Variables) :-
    term_variables(Part, Own),
    include(occurs_outside(Part, Term), Own, Shared),
    sort(Shared, Variables).

occurs_outside(Part, Term, Variable) :-
    occurrences_of_var(Variable, Part, Inside),
    occurrences_of_var(Variable, Term, Everywhere),
    Everywhere > Inside.
