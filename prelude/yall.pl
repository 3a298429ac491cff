% Lambda expressions.
%
% Those written with >> are builtins; the other forms are here.

:- module(yall,
          [ (>>)/2, (>>)/3, (>>)/4, (>>)/5, (>>)/6, (>>)/7, (>>)/8, (>>)/9,
            (/)/2, (/)/3, (/)/4, (/)/5, (/)/6, (/)/7, (/)/8, (/)/9,
            is_lambda/1,
            lambda_calls/2,
            lambda_calls/3
          ]).

:- meta_predicate
    /(?, 0), /(?, 1, ?), /(?, 2, ?, ?), /(?, 3, ?, ?, ?), /(?, 4, ?, ?, ?, ?), /(?, 5, ?, ?, ?, ?, ?),
    /(?, 6, ?, ?, ?, ?, ?, ?), /(?, 7, ?, ?, ?, ?, ?, ?, ?).

%!  /(+Free, :Goal) is nondet.
%   Calls a copy of Goal that shares only the variables of Free.
/(Free, Goal) :- >>(Free/[], Goal).

%!  /(+Free, :Goal, ?A) is nondet.
%   Like (/)/2, with an argument added.
/(Free, Goal, A) :- >>(Free/[], Goal, A).

%!  /(+Free, :Goal, ?A, ?B) is nondet.
%   Like (/)/2, with two arguments added.
/(Free, Goal, A, B) :- >>(Free/[], Goal, A, B).

%!  /(+Free, :Goal, ?A, ?B, ?C) is nondet.
%   Like (/)/2, with three arguments added.
/(Free, Goal, A, B, C) :- >>(Free/[], Goal, A, B, C).

%!  /(+Free, :Goal, ?A, ?B, ?C, ?D) is nondet.
%   Like (/)/2, with four arguments added.
/(Free, Goal, A, B, C, D) :- >>(Free/[], Goal, A, B, C, D).

%!  /(+Free, :Goal, ?A, ?B, ?C, ?D, ?E) is nondet.
%   Like (/)/2, with five arguments added.
/(Free, Goal, A, B, C, D, E) :- >>(Free/[], Goal, A, B, C, D, E).

%!  /(+Free, :Goal, ?A, ?B, ?C, ?D, ?E, ?F) is nondet.
%   Like (/)/2, with six arguments added.
/(Free, Goal, A, B, C, D, E, F) :- >>(Free/[], Goal, A, B, C, D, E, F).

%!  /(+Free, :Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G) is nondet.
%   Like (/)/2, with seven arguments added.
/(Free, Goal, A, B, C, D, E, F, G) :- >>(Free/[], Goal, A, B, C, D, E, F, G).

%!  is_lambda(@Term) is semidet.
%   Term is a lambda expression.
is_lambda(Term) :-
    nonvar(Term),
    (   Term = (Parameters>>Body)
    ->  nonvar(Parameters),
        ( Parameters = _/List -> is_list(List) ; is_list(Parameters) )
    ;   Term = Free/Body,
        nonvar(Free),
        ( Free = {} ; Free = {_} )
    ),
    ( var(Body) ; callable(Body) ),
    !.

%!  lambda_calls(+LambdaCall, -Goal) is det.
%   Goal is what a lambda expression with its arguments, such as >>([X], p(X), a), calls.
lambda_calls(Call, Goal) :-
    compound_name_arguments(Call, Name, [Head, Body|Arguments]),
    compound_name_arguments(Lambda, Name, [Head, Body]),
    lambda_calls(Lambda, Arguments, Goal).

%!  lambda_calls(+Lambda, +Arguments, -Goal) is det.
%   Goal is what Lambda calls, given a list or a number of Arguments.
lambda_calls(Lambda, Arguments, Goal) :-
    ( integer(Arguments) -> length(List, Arguments) ; List = Arguments ),
    (   Lambda = (Head>>Body)
    ->  ( Head = _/Parameters -> true ; Parameters = Head )
    ;   Lambda = _/Body,
        Parameters = []
    ),
    (   append(Parameters, Extra, List)
    ->  ( Extra == [] -> Goal = Body ; Goal =.. [call, Body|Extra] )
    ;   domain_error(lambda_parameters, Lambda)
    ).
