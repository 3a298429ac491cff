% Goals that wait for a condition on their variables.
%
% The attribute is a list of trigger(Fired, Waiting, Goal), newest first. Waiting is what is left of the condition.

:- module(when, [when/2]).

:- meta_predicate when(+, 0).

%!  when(@Condition, :Goal) is nondet.
%   Runs Goal as soon as Condition holds: nonvar/1, ground/1 or ?=/2, joined by `,` and `;`.
when(Condition, Goal) :-
    (   acyclic_connectives(Condition)
    ->  parse(Condition, Condition, Waiting)
    ;   type_error(expression, Condition)
    ),
    run_or_wait(Waiting, Goal).

% Only a cycle through `,` and `;` is an error, and such a walk meets one of its own ancestors.
acyclic_connectives(Condition) :-
    (   acyclic_term(Condition)
    ->  true
    ;   \+ meets_ancestor(Condition, [])
    ).

meets_ancestor(Condition, Ancestors) :-
    nonvar(Condition),
    ( Condition = (A, B) ; Condition = (A ; B) ),
    (   member(Ancestor, Ancestors),
        same_term(Ancestor, Condition)
    ;   member(Part, [A, B]),
        meets_ancestor(Part, [Condition|Ancestors])
    ).

parse(Condition, _, _) :- var(Condition), !, instantiation_error(Condition).
parse(nonvar(X), _, nonvar(X)) :- !.
parse(ground(X), _, ground(X, [X])) :- !.
parse(?=(X, Y), _, ?=(X, Y)) :- !.
parse((A, B), Whole, (First, Second)) :- !, parse(A, Whole, First), parse(B, Whole, Second).
parse((A ; B), Whole, (First ; Second)) :- !, parse(A, Whole, First), parse(B, Whole, Second).
parse(_, Whole, _) :- domain_error(when_condition, Whole).

run_or_wait(Waiting0, Goal) :-
    reduce(Waiting0, Waiting, Vars, []),
    (   Waiting == true
    ->  call(Goal)
    ;   watch(Vars, trigger(_, Waiting, Goal))
    ).

% reduce(+Waiting0, -Waiting)// lists variables of which one must be bound before Waiting can hold.
reduce(nonvar(X), Waiting) -->
    (   { var(X) }
    ->  [X],
        { Waiting = nonvar(X) }
    ;   { Waiting = true }
    ).
reduce(ground(X, Parts), Waiting) -->
    (   { first_variable(Parts, Var, Rest) }
    ->  [Var],
        { Waiting = ground(X, [Var|Rest]) }
    ;   { Waiting = true }
    ).
reduce(?=(X, Y), Waiting) -->
    (   { unifiable(X, Y, [First|Others]) }
    ->  pair_variables([First|Others]),
        { Waiting = ?=(X, Y) }
    ;   { Waiting = true }
    ).
reduce((A, B), Waiting, Vars, Tail) :-
    reduce(A, First, FirstVars, Tail),
    (   First == true
    ->  reduce(B, Waiting, Vars, Tail)
    ;   Waiting = (First, B),
        Vars = FirstVars
    ).
reduce((A ; B), Waiting, Vars, Tail) :-
    (   reduce(A, First, Vars, Middle),
        First \== true,
        reduce(B, Second, Middle, Tail),
        Second \== true
    ->  Waiting = (First ; Second)
    ;   Waiting = true,
        Vars = Tail
    ).

% Parts that were found ground are not looked at again, which keeps a long list linear.
first_variable([Part|Parts], Var, Rest) :-
    (   ground(Part)
    ->  first_variable(Parts, Var, Rest)
    ;   term_variables(Part, [Var|Rest], Parts)
    ).

pair_variables([]) --> [].
pair_variables([A=B|Pairs]) -->
    [A],
    ( { var(B) } -> [B] ; [] ),
    pair_variables(Pairs).

watch([], _).
watch([Var|Vars], Trigger) :-
    (   get_attr(Var, when, Triggers)
    ->  put_attr(Var, when, [Trigger|Triggers])
    ;   put_attr(Var, when, [Trigger])
    ),
    watch(Vars, Trigger).

attr_unify_hook(Triggers, _) :-
    reverse(Triggers, Oldest),
    fire(Oldest).

fire([]).
fire([trigger(Fired, Waiting, Goal)|Triggers]) :-
    (   var(Fired)
    ->  Fired = fired,
        run_or_wait(Waiting, Goal)
    ;   true
    ),
    fire(Triggers).

attribute_goals(Var) -->
    { get_attr(Var, when, Triggers),
      reverse(Triggers, Oldest)
    },
    residual_goals(Oldest).

residual_goals([]) --> [].
residual_goals([trigger(Fired, Waiting, Goal)|Triggers]) -->
    (   { var(Fired) }
    ->  { Fired = shown,
          condition(Waiting, Condition)
        },
        [when(Condition, Goal)]
    ;   []
    ),
    residual_goals(Triggers).

condition(nonvar(X), nonvar(X)).
condition(ground(X, _), ground(X)).
condition(?=(X, Y), ?=(X, Y)).
condition((A, B), (First, Second)) :- condition(A, First), condition(B, Second).
condition((A ; B), (First ; Second)) :- condition(A, First), condition(B, Second).
