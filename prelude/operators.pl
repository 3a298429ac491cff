% Declaring operators for a while, and putting the earlier ones back.

:- module(prolog_operator, [push_operators/1, push_operators/2, pop_operators/0, pop_operators/1, push_op/3]).

:- meta_predicate push_operators(:), push_operators(:, -), push_op(+, +, :).

:- dynamic pushed/1.

%!  push_operators(:Operators) is det.
%   Declares a list of op(Priority, Type, Name) until pop_operators/0.
push_operators(Operators) :-
    push_operators(Operators, Undo),
    asserta(pushed(Undo)).

%!  push_operators(:Operators, -Undo) is det.
%   Declares a list of op(Priority, Type, Name) until pop_operators(Undo).
push_operators(Module:Operators, Undo) :-
    must_be(list, Operators),
    foldl(push(Module), Operators, [], Undo).

push(Context, op(Priority, Type, Qualified), Undo0, Undo) :-
    strip_module(Context:Qualified, Module, Names),
    findall(Old, ( ( is_list(Names) -> member(Name, Names) ; Name = Names ), in_force(Type, Module:Name, Old) ), Undo, Undo0),
    op(Priority, Type, Module:Names).

in_force(Type, Name, Operator) :-
    (   member(Kind, [[fx, fy], [xf, yf], [xfx, xfy, yfx]]),
        memberchk(Type, Kind),
        member(OldType, Kind),
        current_op(Priority, OldType, Name)
    ->  Operator = op(Priority, OldType, Name)
    ;   Operator = op(0, Type, Name)
    ).

%!  push_op(+Priority, +Type, :Name) is det.
%   Like op/3, undone with the latest push_operators/1.
push_op(Priority, Type, Name) :-
    ( retract(pushed(Undo0)) -> true ; Undo0 = [] ),
    push(user, op(Priority, Type, Name), Undo0, Undo),
    asserta(pushed(Undo)).

%!  pop_operators is det.
%   Undoes the latest push_operators/1.
pop_operators :-
    ( retract(pushed(Undo)) -> pop_operators(Undo) ; true ).

%!  pop_operators(+Undo) is det.
%   Undoes the push_operators/2 that gave Undo.
pop_operators(Undo) :-
    maplist(call, Undo).
