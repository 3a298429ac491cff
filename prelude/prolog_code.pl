% Building and taking apart goals, heads and predicate indicators.

:- module(prolog_code,
          [ comma_list/2, semicolon_list/2, mkconj/3, mkdisj/3, pi_head/2, head_name_arity/3,
            most_general_goal/2, extend_goal/3, is_control_goal/1, is_predicate_indicator/1,
            body_term_calls/2
          ]).

:- meta_predicate body_term_calls(:, -).

%!  comma_list(?Conjunction, ?Goals) is semidet.
%   Goals are the parts of Conjunction, however it is nested.
comma_list(Conjunction, Goals) :-
    operands(',', Conjunction, Goals).

%!  semicolon_list(?Disjunction, ?Goals) is semidet.
%   Goals are the branches of Disjunction, however it is nested.
semicolon_list(Disjunction, Goals) :-
    operands(;, Disjunction, Goals).

operands(Operator, Term, Operands) :-
    (   var(Term)
    ->  Operands = [First|Rest],
        chain(Rest, First, Operator, Term)
    ;   leaves(Operator, Term, Operands, [])
    ).

chain([], Last, _, Last).
chain([Next|Rest], First, Operator, Term) :-
    Term =.. [Operator, First, Later],
    chain(Rest, Next, Operator, Later).

leaves(Operator, Term, Leaves, Tail) :-
    (   compound(Term), compound_name_arguments(Term, Operator, [Left, Right])
    ->  leaves(Operator, Left, Leaves, Middle),
        leaves(Operator, Right, Middle, Tail)
    ;   Leaves = [Term|Tail]
    ).

%!  mkconj(@First, @Second, -Goal) is det.
%   Goal is First and then Second, leaving out either if it is `true`.
mkconj(First, Second, Goal) :-
    join(',', [true], First, Second, Goal).

%!  mkdisj(@First, @Second, -Goal) is det.
%   Goal is First or else Second, leaving out either if it is `fail` or `false`.
mkdisj(First, Second, Goal) :-
    join(;, [fail, false], First, Second, Goal).

join(Operator, Neutral, First, Second, Goal) :-
    (   atom(First), memberchk(First, Neutral)
    ->  Goal = Second
    ;   atom(Second), memberchk(Second, Neutral)
    ->  Goal = First
    ;   leaves(Operator, First, [Head|Rest], [Second]),
        chain(Rest, Head, Operator, Goal)
    ).

%!  pi_head(?Indicator, ?Head) is det.
%   Head is a goal for the predicate Indicator. Both may have a module.
pi_head(Indicator, Head) :-
    (   ( subsumes_term(_:_, Indicator) ; subsumes_term(_:_, Head) )
    ->  Indicator = Module:PlainIndicator,
        Head = Module:PlainHead,
        pi_head(PlainIndicator, PlainHead)
    ;   nonvar(Indicator), Indicator = Name//Written
    ->  Arity is Written + 2,
        head_name_arity(Head, Name, Arity)
    ;   Indicator = Name/Arity,
        head_name_arity(Head, Name, Arity)
    ).

%!  head_name_arity(?Head, ?Name, ?Arity) is det.
%   Like functor/3, but Head may also be a compound with no arguments.
head_name_arity(Head, Name, Arity) :-
    (   compound(Head)
    ->  compound_name_arity(Head, Name, Arity)
    ;   functor(Head, Name, Arity)
    ).

%!  most_general_goal(+Goal, -General) is det.
%   General is Goal with a fresh variable for each argument.
most_general_goal(Goal, General) :-
    pi_head(Indicator, Goal),
    pi_head(Indicator, General).

%!  extend_goal(+Goal0, +Extra, -Goal) is det.
%   Goal is Goal0 with the further arguments Extra, as call/N would add them.
extend_goal(Goal0, Extra, Goal) :-
    (   var(Goal0)
    ->  Goal =.. [call, Goal0|Extra]
    ;   Goal0 = Module:Plain0
    ->  Goal = Module:Plain,
        extend_goal(Plain0, Extra, Plain)
    ;   Goal0 =.. Parts0,
        append(Parts0, Extra, Parts),
        Goal =.. Parts
    ).

%!  is_control_goal(@Goal) is semidet.
%   Goal is a conjunction, a disjunction, an if-then or a negation.
is_control_goal(Goal) :-
    nonvar(Goal),
    memberchk(Goal, [(_, _), (_ ; _), (_ -> _), (_ *-> _), '|'(_, _), \+ _]).

%!  is_predicate_indicator(@Term) is semidet.
%   Term is Name/Arity or Name//Arity, perhaps with a module.
is_predicate_indicator(Term) :-
    strip_module(Term, _, Plain),
    nonvar(Plain),
    memberchk(Plain, [Name/Arity, Name//Arity]),
    atom(Name),
    is_of_type(nonneg, Arity).

%!  body_term_calls(:Body, -Goal) is nondet.
%   Goal is Body, or is called by it through control constructs and meta-predicates.
body_term_calls(Qualified, Goal) :-
    strip_module(Qualified, Module, Body),
    (   var(Body)
    ->  Goal = call(Body)
    ;   (   Goal = Body
        ;   called_argument(Module, Body, Inner),
            body_term_calls(Module:Inner, Goal)
        )
    ).

called_argument(Module, Body, Goal) :-
    (   is_control_goal(Body)
    ->  arg(_, Body, Goal)
    ;   compound(Body),
        predicate_property(Module:Body, meta_predicate(Modes)),
        arg(Position, Modes, Count),
        integer(Count),
        arg(Position, Body, Closure),
        length(Extra, Count),
        extend_goal(Closure, Extra, Goal)
    ).
