% Copying part of a term, and asking how general a term is or which variant.

:- module('$term_shapes', [copy_term/4, copy_term_nat/4, is_most_general_term/1, size_abstract_term/3, variant_sha1/2]).

%!  copy_term(+Vars0, +Term0, -Vars, -Term) is det.
%   Term is Term0 with fresh Vars in place of Vars0. Its other variables are shared.
copy_term(Vars0, Term0, Vars, Term) :-
    other_variables(Vars0, Term0, Shared),
    (   term_attvars(Shared, [])
    ->  copy_term(Shared-Vars0-Term0, Shared-Vars1-Term1)
    ;   % The shared variables must not meet copies of their own constraints.
        copy_term_nat(Shared-Vars0-Term0, Shared-Vars1-Term1),
        copy_term(Vars0, Vars1)
    ),
    Vars-Term = Vars1-Term1.

%!  copy_term_nat(+Vars0, +Term0, -Vars, -Term) is det.
%   Like copy_term/4, and the fresh variables have no attributes.
copy_term_nat(Vars0, Term0, Vars, Term) :-
    other_variables(Vars0, Term0, Shared),
    copy_term_nat(Shared-Vars0-Term0, Shared-Vars-Term).

other_variables(Vars, Term, Others) :-
    term_variables(Vars, Chosen),
    term_variables(Chosen-Term, All),
    append(Chosen, Others, All).

%!  is_most_general_term(@Term) is semidet.
%   Term is an atom, or a compound or a list whose parts are distinct variables without attributes.
is_most_general_term(Term) :-
    (   is_list(Term)
    ->  Parts = Term
    ;   compound(Term)
    ->  Term \= [_|_],
        compound_name_arguments(Term, _, Parts)
    ;   atom(Term),
        Parts = []
    ),
    term_variables(Parts, Variables),
    Variables == Parts,
    term_attvars(Parts, []).

%!  size_abstract_term(+Size, +Term, -Abstract) is det.
%   Abstract is Term with at most Size compounds in each argument, and variables in place of the rest.
size_abstract_term(Size, Term, Abstract) :-
    must_be(nonneg, Size),
    (   compound(Term)
    ->  mapargs(abstract_argument(Size), Term, Result)
    ;   Result = Term
    ),
    Abstract = Result.

abstract_argument(Size, Term, Abstract) :-
    abstract(Term, Abstract, Size, _).

abstract(Term, Abstract, Size0, Size) :-
    (   \+ compound(Term)
    ->  Abstract = Term, Size = Size0
    ;   Size0 =:= 0
    ->  Size = 0
    ;   Size1 is Size0 - 1,
        compound_name_arguments(Term, Name, Arguments),
        foldl(abstract, Arguments, Abstracts, Size1, Size),
        compound_name_arguments(Abstract, Name, Abstracts)
    ).

%!  variant_sha1(+Term, -Hash) is det.
%   Hash is an atom of 40 hexadecimal digits, the same for terms that are variants.
variant_sha1(Term, Hash) :-
    ( acyclic_term(Term) -> true ; type_error(acyclic_term, Term) ),
    ( term_attvars(Term, []) -> true ; instantiation_error(Term) ),
    with_output_to(string(Text), write_canonical(Term)),
    '$digest'(sha1, Text, [], Hash).
