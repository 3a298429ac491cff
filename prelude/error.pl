% Checking types and throwing ISO errors. Programs add types with clauses for error:has_type/2.

:- module(error,
          [ must_be/2, is_of_type/2, current_type/3,
            type_error/2, domain_error/2, existence_error/2, existence_error/3,
            permission_error/3, instantiation_error/1, uninstantiation_error/1,
            resource_error/1, representation_error/1, syntax_error/1
          ]).

:- multifile has_type/2.

%!  type_error(+Type, +Culprit) is det.
%   Throws the error that Culprit is not of Type.
type_error(Type, Culprit) :-
    throw(error(type_error(Type, Culprit), _)).

%!  domain_error(+Domain, +Culprit) is det.
%   Throws the error that Culprit has the right type but lies outside Domain.
domain_error(Domain, Culprit) :-
    throw(error(domain_error(Domain, Culprit), _)).

%!  existence_error(+Kind, +Culprit) is det.
%   Throws the error that there is no Kind called Culprit.
existence_error(Kind, Culprit) :-
    throw(error(existence_error(Kind, Culprit), _)).

%!  existence_error(+Kind, +Culprit, +Place) is det.
%   Throws the error that there is no Kind called Culprit in Place.
existence_error(Kind, Culprit, Place) :-
    throw(error(existence_error(Kind, Culprit, Place), _)).

%!  permission_error(+Action, +Kind, +Culprit) is det.
%   Throws the error that Action is not allowed on Culprit, which is a Kind.
permission_error(Action, Kind, Culprit) :-
    throw(error(permission_error(Action, Kind, Culprit), _)).

%!  instantiation_error(+Culprit) is det.
%   Throws the error that a term is not bound enough.
instantiation_error(_) :-
    throw(error(instantiation_error, _)).

%!  uninstantiation_error(+Culprit) is det.
%   Throws the error that Culprit should have been unbound.
uninstantiation_error(Culprit) :-
    throw(error(uninstantiation_error(Culprit), _)).

%!  resource_error(+Resource) is det.
%   Throws the error that Resource has run out.
resource_error(Resource) :-
    throw(error(resource_error(Resource), _)).

%!  representation_error(+Limit) is det.
%   Throws the error that a value is beyond Limit.
representation_error(Limit) :-
    throw(error(representation_error(Limit), _)).

%!  syntax_error(+Problem) is det.
%   Throws a syntax error.
syntax_error(Problem) :-
    throw(error(syntax_error(Problem), _)).

%!  must_be(+Type, @Term) is det.
%   Term is of Type, or else the fitting error is thrown.
must_be(Type, Term) :-
    (   nonvar(Type), has_type(Type, Term)
    ->  true
    ;   var(Type)
    ->  instantiation_error(Type)
    ;   reject(Type, Term)
    ).

reject(var, Term) :-
    !,
    uninstantiation_error(Term).
reject(cyclic, Term) :-
    !,
    domain_error(cyclic_term, Term).
reject(acyclic, Term) :-
    !,
    domain_error(acyclic_term, Term).
reject(Type, _) :-
    \+ clause(has_type(Type, _), _),
    !,
    existence_error(type, Type).
reject(Type, Term) :-
    ( var(Term) ; needs_ground(Type), \+ ground(Term) ),
    !,
    instantiation_error(Term).
reject(Type, Term) :-
    list_type(Type, Shown, ElementType),
    !,
    '$skip_list'(_, Term, Tail),
    (   var(Tail)
    ->  instantiation_error(Term)
    ;   Tail == [],
        member(Element, Term),
        \+ has_type(ElementType, Element)
    ->  reject(ElementType, Element)
    ;   type_error(Shown, Term)
    ).
reject(Type, Term) :-
    type_error(Type, Term).

needs_ground(ground).
needs_ground(oneof(_)).
needs_ground(rational).
needs_ground(stream).
needs_ground(string).
needs_ground(text).

list_type(list, list, any).
list_type(proper_list, proper_list, any).
list_type(list_or_partial_list, list, any).
list_type(list(Type), list(Type), Type).
list_type(chars, list(char), char).
list_type(codes, list(code), code).

%!  is_of_type(+Type, @Term) is semidet.
%   Term is of Type.
is_of_type(Type, Term) :-
    (   var(Type)
    ->  instantiation_error(Type)
    ;   has_type(Type, Term)
    ).

%!  current_type(?Type, @Term, -Test) is nondet.
%   Type is known to must_be/2, and Test is the goal that checks Term for it.
current_type(Type, Term, error:Test) :-
    clause(has_type(Type, Term), Test).

has_type(any, _).
has_type(atom, X) :- atom(X).
has_type(atomic, X) :- atomic(X).
has_type(between(Low, High), X) :- in_range(Low, High, X).
has_type(boolean, X) :- ( X == true -> true ; X == false ).
has_type(bool, X) :- has_type(boolean, X).
has_type(callable, X) :- callable(X).
has_type(char, X) :- atom(X), atom_length(X, 1).
has_type(code, X) :- integer(X), X >= 0, X =< 0x10ffff.
has_type(chars, X) :- has_type(list(char), X).
has_type(codes, X) :- has_type(list(code), X).
has_type(text, X) :- is_text(X).
has_type(compound, X) :- compound(X).
has_type(constant, X) :- atomic(X).
has_type(float, X) :- float(X).
has_type(ground, X) :- ground(X).
has_type(cyclic, X) :- cyclic_term(X).
has_type(acyclic, X) :- acyclic_term(X).
has_type(integer, X) :- integer(X).
has_type(nonneg, X) :- integer(X), X >= 0.
has_type(positive_integer, X) :- integer(X), X > 0.
has_type(negative_integer, X) :- integer(X), X < 0.
has_type(nonvar, X) :- nonvar(X).
has_type(number, X) :- number(X).
has_type(oneof(Choices), X) :- ground(X), \+ \+ memberchk(X, Choices).
has_type(pair, X) :- nonvar(X), X = _-_.
has_type(proper_list, X) :- is_list(X).
has_type(dict, X) :- is_dict(X).
has_type(list, X) :- is_list(X).
has_type(list_or_partial_list, X) :- '$skip_list'(_, X, Tail), ( var(Tail) -> true ; Tail == [] ).
has_type(symbol, X) :- atom(X).
has_type(var, X) :- var(X).
has_type(rational, X) :- rational(X).
has_type(string, X) :- string(X).
has_type(stream, X) :- is_stream(X).
has_type(encoding, X) :- atom(X), encoding(X).
has_type(list(Type), X) :- is_list(X), all_of_type(X, Type).
has_type(type, X) :- ground(X), \+ \+ clause(has_type(X, _), _).

in_range(Low, High, X) :-
    (   integer(Low), ( integer(High) ; High == inf ; High == infinite )
    ->  integer(X),
        between(Low, High, X)
    ;   number(X),
        X >= Low,
        X =< High
    ).

is_text(X) :-
    (   ( atom(X) ; string(X) ; has_type(chars, X) ; has_type(codes, X) )
    ->  true
    ).

all_of_type([], _).
all_of_type([X|Xs], Type) :-
    is_of_type(Type, X),
    all_of_type(Xs, Type).

encoding(octet).
encoding(ascii).
encoding(iso_latin_1).
encoding(text).
encoding(utf8).
encoding(unicode_be).
encoding(unicode_le).
encoding(wchar_t).
