% A program's own arithmetic functions. Their uses are rewritten into calls as clauses are loaded.

:- module(arithmetic, [arithmetic_function/1, arithmetic_expression_value/2]).

:- meta_predicate arithmetic_function(:), arithmetic_expression_value(:, -).

:- dynamic function/3.

%!  arithmetic_function(:Name/Arity) is det.
%   As a directive, lets the clauses after it evaluate Name, by the predicate that has one more argument for the result.
arithmetic_function(Module:Indicator) :-
    must_be(ground, Indicator),
    ( Indicator = Name/Arity -> true ; type_error(predicate_indicator, Indicator) ),
    must_be(atom, Name),
    must_be(nonneg, Arity),
    (   source_location(_, _)
    ->  true
    ;   throw(error(context_error(nodirective, arithmetic_function(Module:Indicator)), _))
    ),
    (   function(_, _, _)
    ->  true
    ;   assertz((system:goal_expansion(Goal, Expanded) :- arithmetic:expanded(Goal, Expanded)))
    ),
    ( function(Name, Arity, Module) -> true ; assertz(function(Name, Arity, Module)) ).

%!  arithmetic_expression_value(:Expression, -Value) is det.
%   Like is/2, with the program's own functions.
arithmetic_expression_value(Module:Expression, Value) :-
    must_be(acyclic, Expression),
    phrase(calls(Module, Expression, Plain), Calls),
    maplist(call, Calls),
    Value is Plain.

expanded(Goal, Expanded) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [Left0, Right0]),
    memberchk(Name, [is, =:=, =\=, <, >, =<, >=]),
    prolog_load_context(module, Module),
    ( Name == (is) -> Left = Left0, Calls = Later ; calls(Module, Left0, Left, Calls, Later) ),
    calls(Module, Right0, Right, Later, []),
    Calls \== [],
    % The result of a function need not be a number.
    ( Name == (is), var(Right) -> Last = (Left = Right) ; Last =.. [Name, Left, Right] ),
    append(Calls, [Last], Goals),
    comma_list(Expanded, Goals).

% The calls that give the values of the program's functions in Expression, which leaves Plain.
calls(Module, Expression, Plain) -->
    (   { callable(Expression), Expression \= [_|_] }
    ->  { Expression =.. [Name|Arguments0], length(Arguments0, Arity) },
        foldl(calls(Module), Arguments0, Arguments),
        (   { default_module(Module, Owner), function(Name, Arity, Owner) }
        ->  foldl(evaluated, Arguments, Values),
            { append(Values, [Plain], All), Call =.. [Name|All] },
            [Owner:Call]
        ;   { Plain =.. [Name|Arguments] }
        )
    ;   { Plain = Expression }
    ).

evaluated(Argument, Value) -->
    (   { callable(Argument), current_arithmetic_function(Argument) }
    ->  [Value is Argument]
    ;   { Value = Argument }
    ).
