% Named fields for compound terms: `:- record point(x:integer=0, y:integer=0).` defines point_x/2, make_point/2 and more.

:- module(record, [(record)/1, current_record/2, current_record_predicate/2, op(1150, fx, record)]).

:- meta_predicate record(:), current_record(?, :), current_record_predicate(?, :).

:- dynamic declared/4.

%!  record(:Declarations) is det.
%   As a directive, defines the predicates of each Name(Field, ...), where a Field is Name, Name:Type or either =Default.
record(Module:Declarations) :-
    must_be(compound, Declarations),
    (   Declarations = (First, Rest)
    ->  record(Module:First),
        record(Module:Rest)
    ;   source_location(_, _)
    ->  define(Module, Declarations)
    ;   throw(error(context_error(nodirective, record(Declarations)), _))
    ).

%!  current_record(?Name, :Declaration) is nondet.
%   The record Name has this Declaration.
current_record(Name, Module:Declaration) :-
    declared(Module, Name, Declaration, _).

%!  current_record_predicate(?Name, :Indicator) is nondet.
%   The record Name defines this predicate.
current_record_predicate(Name, Module:Indicator) :-
    declared(Module, Name, _, Indicators),
    member(Indicator, Indicators).

define(Module, Declaration) :-
    compound_name_arguments(Declaration, Name, Specs),
    foldl(field, Specs, Fields, 1, _),
    length(Fields, Arity),
    findall(Clause, record_clause(Name/Arity, Fields, Module, Clause), Clauses),
    maplist(indicator, Clauses, Repeated),
    list_to_set(Repeated, Indicators),
    retractall(declared(Module, Name, _, _)),
    assertz(declared(Module, Name, Declaration, Indicators)),
    compile_aux_clauses(Clauses).

field(Spec, field(Position, Name, Type, Default), Position, Next) :-
    must_be(nonvar, Spec),
    ( Spec = (Typed = Default) -> true ; Typed = Spec ),
    ( nonvar(Typed), Typed = Name:Type -> true ; Name = Typed, Type = any ),
    must_be(atom, Name),
    Next is Position + 1.

indicator((Head :- _), Name/Arity) :-
    functor(Head, Name, Arity).

goal(Words, Arguments, Goal) :-
    atomic_list_concat(Words, '_', Name),
    Goal =.. [Name|Arguments].

record_clause(Name/Arity, Fields, Module, (Head :- nonvar(Record), Record = Shape, Tests)) :-
    goal([is, Name], [Record], Head),
    functor(Shape, Name, Arity),
    foldl(add_test(Module, Shape), Fields, true, Tests).
record_clause(Name/_, Fields, _, (Head :- true)) :-
    maplist(arg(4), Fields, Defaults),
    Record =.. [Name|Defaults],
    goal([default, Name], [Record], Head).
record_clause(Name/_, _, _, (Head :- Make)) :-
    goal([make, Name], [Values, Record], Head),
    goal([make, Name], [Values, Record, []], Make).
record_clause(Name/_, _, _, (Head :- Default, Set)) :-
    goal([make, Name], [Values, Record, Others], Head),
    goal([default, Name], [Start], Default),
    goal([set, Name, fields], [Values, Start, Record, Others], Set).
record_clause(Name/Arity, Fields, _, (Head :- true)) :-
    member(field(Position, Field, _, _), Fields),
    holding(Name/Arity, Position, Value, Record),
    goal([Name, data], [Field, Record, Value], Head).
record_clause(Name/_, _, _, (Head :- Set)) :-
    goal([set, Name, fields], [Values, Old, New], Head),
    goal([set, Name, fields], [Values, Old, New, []], Set).
record_clause(Name/_, _, _, (Head :- true)) :-
    goal([set, Name, fields], [[], Record, Record, []], Head).
record_clause(Name/_, _, _, (Head :- ( Set -> Others = Later ; Next = Old, Others = [Value|Later] ), Rest)) :-
    goal([set, Name, fields], [[Value|Values], Old, New, Others], Head),
    goal([set, Name, field], [Value, Old, Next], Set),
    goal([set, Name, fields], [Values, Next, New, Later], Rest).
record_clause(Name/_, Fields, _, (Head :- Set)) :-
    member(field(_, Field, _, _), Fields),
    Named =.. [Field, Value],
    goal([set, Name, field], [Named, Old, New], Head),
    goal([set, Field, of, Name], [Value, Old, New], Set).
record_clause(Functor, Fields, Module, Clause) :-
    member(field(Position, Field, Type, _), Fields),
    check(Module, Type, Value, Check),
    field_clause(Functor, Position, Field, Value, Check, Clause).

field_clause(Name/Arity, Position, Field, Value, _, (Head :- true)) :-
    holding(Name/Arity, Position, Value, Record),
    goal([Name, Field], [Record, Value], Head).
field_clause(Name/_, Position, Field, Value, Check, (Head :- Check, setarg(Position, Record, Value))) :-
    goal([set, Field, of, Name], [Value, Record], Head).
field_clause(Name/Arity, Position, Field, Value, Check, (Head :- Check)) :-
    length(Olds, Arity),
    nth1(Position, Olds, _, Kept),
    nth1(Position, News, Value, Kept),
    Old =.. [Name|Olds],
    New =.. [Name|News],
    goal([set, Field, of, Name], [Value, Old, New], Head).
field_clause(Name/_, Position, Field, Value, Check, (Head :- Check, nb_setarg(Position, Record, Value))) :-
    goal([nb_set, Field, of, Name], [Value, Record], Head).

holding(Name/Arity, Position, Value, Record) :-
    functor(Record, Name, Arity),
    arg(Position, Record, Value).

add_test(Module, Record, field(Position, _, Type, _), Tests, (Tests, Test)) :-
    arg(Position, Record, Value),
    (   Type == any
    ->  Test = true
    ;   Test = record:has_field_type(Module, Type, Value)
    ).

check(Module, Type, Value, Check) :-
    ( Type == any -> Check = true ; Check = record:must_have_field_type(Module, Type, Value) ).

% A type may be another record, even one that is declared later.
has_field_type(Module, Type, Value) :-
    (   declared(Module, Type, _, _)
    ->  goal([is, Type], [Value], Test),
        call(Module:Test)
    ;   is_of_type(Type, Value)
    ).

must_have_field_type(Module, Type, Value) :-
    (   declared(Module, Type, _, _)
    ->  must_be(nonvar, Value),
        ( has_field_type(Module, Type, Value) -> true ; type_error(Type, Value) )
    ;   must_be(Type, Value)
    ).
