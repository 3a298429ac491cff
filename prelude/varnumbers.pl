% Turning the '$VAR'(N) terms that numbervars/3 makes back into variables.

:- module(varnumbers,
          [ numbervars/1, varnumbers/2, varnumbers/3, varnumbers_names/3, max_var_number/3
          ]).

%!  numbervars(?Term) is det.
%   Binds the variables of Term to '$VAR'(0), '$VAR'(1) and so on.
numbervars(Term) :-
    numbervars(Term, 0, _).

%!  varnumbers(+Term, -Copy) is det.
%   Copy is Term with a fresh variable for each '$VAR'(N).
varnumbers(Term, Copy) :-
    varnumbers(Term, 0, Copy).

%!  varnumbers(+Term, +Start, -Copy) is det.
%   Like varnumbers/2, but leaves the numbers below Start alone.
varnumbers(Term, Start, Copy) :-
    must_be(acyclic, Term),
    foldsubterms(numbered_variable(Start), Term, Result, t, _),
    Copy = Result.

numbered_variable(Start, Term, Variable, Known0, Known) :-
    Term = '$VAR'(Number),
    integer(Number),
    Number >= Start,
    named_variable(Term, Variable, Known0, Known).

named_variable(Term, Variable, Known0, Known) :-
    nonvar(Term),
    Term = '$VAR'(Name),
    (   get_assoc(Name, Known0, Variable)
    ->  Known = Known0
    ;   put_assoc(Name, Known0, Variable, Known)
    ).

%!  varnumbers_names(+Term, -Copy, -Bindings) is det.
%   Copy is Term with a variable for each '$VAR'(Name), listed in Bindings as Name = Variable.
varnumbers_names(Term, Copy, Bindings) :-
    must_be(acyclic, Term),
    foldsubterms(named_variable, Term, Result, t, Known),
    Copy = Result,
    assoc_to_list(Known, Pairs),
    maplist(as_binding, Pairs, Bindings).

as_binding(Name-Variable, Name = Variable).

%!  max_var_number(+Term, +Least, -Max) is det.
%   Max is the largest of Least and each N of a '$VAR'(N) in Term.
max_var_number(Term, Least, Max) :-
    must_be(acyclic, Term),
    foldsubterms(larger_number, Term, Least, Found),
    Max = Found.

larger_number('$VAR'(Number), Max0, Max) :-
    integer(Number),
    Max is max(Max0, Number).
