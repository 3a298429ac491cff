% Mapping, folding, comparing and generalising whole terms.

:- module(terms,
          [ mapargs/3, mapsubterms/3, mapsubterms_var/3, foldsubterms/4, foldsubterms/5,
            same_functor/2, same_functor/3, same_functor/4,
            variant/2, subsumes/2, subsumes_chk/2, term_subsumer/3, term_factorized/3, term_size/2,
            cyclic_term/1, term_hash/2, term_hash/4, term_variables/3
          ]).

:- meta_predicate
    mapargs(2, ?, ?),
    mapsubterms(2, ?, ?),
    mapsubterms_var(2, ?, ?),
    foldsubterms(3, +, +, -),
    foldsubterms(4, +, ?, +, -).

%!  mapargs(:Goal, ?Term1, ?Term2) is nondet.
%   The two terms have the same functor, and Goal relates their arguments.
mapargs(Goal, Term1, Term2) :-
    same_shape(Term1, Term2, Arguments1, Arguments2),
    maplist(Goal, Arguments1, Arguments2).

% Of a dict, only the values count as arguments.
same_shape(Term1, Term2, Arguments1, Arguments2) :-
    (   is_dict(Term1)
    ->  dict_pairs(Term1, Tag, Pairs1),
        pairs_keys_values(Pairs1, Keys, Arguments1),
        pairs_keys_values(Pairs2, Keys, Arguments2),
        dict_pairs(Term2, Tag, Pairs2)
    ;   same_functor(Term1, Term2),
        arguments(Term1, Arguments1),
        arguments(Term2, Arguments2)
    ).

arguments(Term, Arguments) :-
    (   compound(Term)
    ->  compound_name_arguments(Term, _, Arguments)
    ;   Arguments = []
    ).

%!  mapsubterms(:Goal, +Term1, -Term2) is det.
%   Term2 is Term1 with the outermost bound subterms that Goal accepts replaced by its results.
mapsubterms(Goal, Term1, Term2) :-
    (   var(Term1)
    ->  Term2 = Term1
    ;   call(Goal, Term1, Term2)
    ->  true
    ;   mapargs(mapsubterms(Goal), Term1, Term2)
    ).

%!  mapsubterms_var(:Goal, +Term1, -Term2) is det.
%   Like mapsubterms/3, but Goal is also tried on variables.
mapsubterms_var(Goal, Term1, Term2) :-
    (   call(Goal, Term1, Term2)
    ->  true
    ;   compound(Term1)
    ->  mapargs(mapsubterms_var(Goal), Term1, Term2)
    ;   Term2 = Term1
    ).

%!  foldsubterms(:Step, +Term, +Start, -End) is det.
%   Like foldl/4 over the outermost subterms of Term that Step accepts.
foldsubterms(Step, Term, Start, End) :-
    (   call(Step, Term, Start, End)
    ->  true
    ;   arguments(Term, Arguments),
        foldl(foldsubterms(Step), Arguments, Start, End)
    ).

%!  foldsubterms(:Step, +Term1, ?Term2, +Start, -End) is det.
%   Both mapsubterms_var/3 and foldsubterms/4, with call(Step, Old, New, Before, After).
foldsubterms(Step, Term1, Term2, Start, End) :-
    (   call(Step, Term1, Term2, Start, End)
    ->  true
    ;   var(Term1)
    ->  Term2 = Term1,
        End = Start
    ;   same_shape(Term1, Term2, Arguments1, Arguments2),
        foldl(foldsubterms(Step), Arguments1, Arguments2, Start, End)
    ).

%!  same_functor(?Term1, ?Term2) is semidet.
%   The two terms have the same name and arity.
same_functor(Term1, Term2) :-
    same_functor(Term1, Term2, _, _).

%!  same_functor(?Term1, ?Term2, ?Arity) is semidet.
%   The two terms have the same name, and both have Arity arguments.
same_functor(Term1, Term2, Arity) :-
    same_functor(Term1, Term2, _, Arity).

%!  same_functor(?Term1, ?Term2, ?Name, ?Arity) is semidet.
%   Both terms have the given Name and Arity.
same_functor(Term1, Term2, Name, Arity) :-
    (   compound(Term1)
    ->  \+ atomic(Term2),
        compound_name_arity(Term1, Name, Arity),
        compound_name_arity(Term2, Name, Arity)
    ;   var(Term1), nonvar(Term2)
    ->  same_functor(Term2, Term1, Name, Arity)
    ;   \+ compound(Term2),
        functor(Term1, Name, Arity),
        functor(Term2, Name, Arity)
    ).

%!  variant(@Term1, @Term2) is semidet.
%   The same as Term1 =@= Term2.
variant(Term1, Term2) :-
    Term1 =@= Term2.

%!  subsumes_chk(@General, @Specific) is semidet.
%   The same as subsumes_term/2.
subsumes_chk(General, Specific) :-
    subsumes_term(General, Specific).

%!  subsumes(?General, @Specific) is semidet.
%   Unifies General with Specific, if that leaves Specific as it is.
subsumes(General, Specific) :-
    subsumes_term(General, Specific),
    General = Specific.

%!  term_subsumer(+Term1, +Term2, -General) is det.
%   General is the most specific term that subsumes both terms.
term_subsumer(Term1, Term2, General) :-
    generalise(Term1, Term2, Found, t, _),
    General = Found.

generalise(Term1, Term2, General, Seen0, Seen) :-
    (   \+ compound(Term1), Term1 == Term2
    ->  General = Term1,
        Seen = Seen0
    ;   get_assoc(Term1-Term2, Seen0, General)
    ->  Seen = Seen0
    ;   put_assoc(Term1-Term2, Seen0, General, Seen1),
        (   compound(Term1), compound(Term2), same_functor(Term1, Term2)
        ->  same_functor(Term1, General),
            maplist(arguments, [Term1, Term2, General], [Arguments1, Arguments2, Arguments]),
            foldl(generalise, Arguments1, Arguments2, Arguments, Seen1, Seen)
        ;   Seen = Seen1
        )
    ).

%!  term_factorized(+Term, -Skeleton, -Bindings) is det.
%   Skeleton is Term with a variable for each repeated compound, defined by Var = Value in Bindings.
term_factorized(Term, Skeleton, Bindings) :-
    tally(Term, t, Tally),
    assoc_to_list(Tally, Counted),
    convlist(repeated, Counted, Repeated),
    ord_list_to_assoc(Repeated, Variables),
    abbreviate(Variables, Term, Skeleton),
    maplist(binding(Variables), Repeated, Bindings).

tally(Term, Tally0, Tally) :-
    (   \+ compound(Term)
    ->  Tally = Tally0
    ;   get_assoc(Term, Tally0, _, Tally, repeated)
    ->  true
    ;   put_assoc(Term, Tally0, once, Tally1),
        arguments(Term, Arguments),
        foldl(tally, Arguments, Tally1, Tally)
    ).

repeated(Term-repeated, Term-_).

abbreviate(Variables, Term, Short) :-
    (   \+ compound(Term)
    ->  Short = Term
    ;   get_assoc(Term, Variables, Variable)
    ->  Short = Variable
    ;   mapargs(abbreviate(Variables), Term, Short)
    ).

binding(Variables, Term-Variable, Variable = Short) :-
    mapargs(abbreviate(Variables), Term, Short).
