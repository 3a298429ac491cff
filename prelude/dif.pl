% Disequality that waits until it can be decided.
%
% Two terms are identical once each pair of their unifier is, so a constraint is a set of pairs that are watched one by
% one. A binding costs only the pairs it touches, however large the terms are.
%
%   constraint(Settled, Open, Pairs)   Open counts the pairs still undecided; at 0 the terms are identical.
%   pair(Closed, A, B, Counters)       Counters belong to the variables that watch the pair.
%   watches(Counter, Entries)          The attribute. Entries are Pair-Constraint, newest first.
%   counter(Open, Var)                 Var loses its attribute when no open pair is left.

:- module(dif, [dif/2]).

%!  dif(?A, ?B) is semidet.
%   A and B are different terms, now and after any later binding.
dif(A, B) :-
    A \== B,
    (   (   var(A)
        ->  Unifier = [A=B]
        ;   unifiable(A, B, Unifier)
        )
    ->  watch_pairs(Unifier, constraint(_, 0, []))
    ;   true
    ).

watch_pairs([], _).
watch_pairs([A=B|Unifier], Constraint) :-
    Pair = pair(_, A, B, Counters),
    watch(A, Pair-Constraint, Counters, More),
    watch(B, Pair-Constraint, More, []),
    Constraint = constraint(_, Open0, Pairs),
    Open is Open0 + 1,
    setarg(2, Constraint, Open),
    setarg(3, Constraint, [Pair|Pairs]),
    watch_pairs(Unifier, Constraint).

watch(Term, Entry, Counters, More) :-
    (   nonvar(Term)
    ->  Counters = More
    ;   get_attr(Term, dif, watches(Counter, Entries))
    ->  Counter = counter(Open0, _),
        Open is Open0 + 1,
        setarg(1, Counter, Open),
        put_attr(Term, dif, watches(Counter, [Entry|Entries])),
        Counters = [Counter|More]
    ;   Counter = counter(1, Term),
        put_attr(Term, dif, watches(Counter, [Entry])),
        Counters = [Counter|More]
    ).

attr_unify_hook(watches(_, Entries), Value) :-
    review_all(Entries, Value).

review_all([], _).
review_all([Pair-Constraint|Entries], Value) :-
    Pair = pair(Closed, A, B, _),
    (   nonvar(Closed)
    ->  true
    ;   atomic(A), atomic(B), Constraint = constraint(_, 1, _)
    ->  A \== B    % It was the last open pair, and no variable is left to release.
    ;   atomic(Value), ( var(A) -> true ; var(B) )
    ->  true    % The side that is left watches the pair already.
    ;   unifier(A, B, Unifier)
    ->  close_pair(Pair),
        watch_pairs(Unifier, Constraint),
        Constraint = constraint(_, Open0, _),
        Open is Open0 - 1,
        Open > 0,
        setarg(2, Constraint, Open)
    ;   Constraint = constraint(settled, _, Pairs),
        close_pairs(Pairs)
    ),
    review_all(Entries, Value).

% A pair that still has a variable side keeps its direction, so that it is shown as it was written.
unifier(A, B, Unifier) :-
    (   var(B),
        A \== B
    ->  Unifier = [A=B]
    ;   unifiable(A, B, Unifier)
    ).

close_pairs([]).
close_pairs([Pair|Pairs]) :-
    close_pair(Pair),
    close_pairs(Pairs).

close_pair(pair(Closed, _, _, Counters)) :-
    (   var(Closed)
    ->  Closed = closed,
        release(Counters)
    ;   true
    ).

release([]).
release([Counter|Counters]) :-
    Counter = counter(Open0, Var),
    Open is Open0 - 1,
    setarg(1, Counter, Open),
    (   Open =:= 0,
        get_attr(Var, dif, watches(counter(0, _), _))
    ->  del_attr(Var, dif)
    ;   true
    ),
    release(Counters).

% SWI-Prolog shows the oldest constraint of a variable first, and then the others from the newest.
attribute_goals(Var) -->
    { get_attr(Var, dif, watches(_, Entries)),
      once(append(Newer, [Oldest], Entries))
    },
    residual_goals([Oldest|Newer]).

residual_goals([]) --> [].
residual_goals([_-constraint(Settled, _, Pairs)|Entries]) -->
    (   { var(Settled),
          Settled = shown,
          open_sides(Pairs, Lefts, Rights),
          unifiable(Lefts, Rights, _)
        }
    ->  { sides_goal(Lefts, Rights, Goal) },
        [Goal]
    ;   []
    ),
    residual_goals(Entries).

open_sides([], [], []).
open_sides([pair(Closed, A, B, _)|Pairs], Lefts, Rights) :-
    (   var(Closed)
    ->  Lefts = [A|As],
        Rights = [B|Bs],
        open_sides(Pairs, As, Bs)
    ;   open_sides(Pairs, Lefts, Rights)
    ).

sides_goal([A], [B], dif(A, B)) :- !.
sides_goal(Lefts, Rights, dif(A, B)) :-
    A =.. [f|Lefts],
    B =.. [f|Rights].
