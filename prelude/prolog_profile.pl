% Finding where a goal spends its time.

:- module(prolog_profile, [profile/1, profile/2]).

:- meta_predicate profile(0), profile(0, +).

%!  profile(:Goal) is semidet.
%   Runs Goal once, and reports on standard error the time, calls and redos of each predicate, and the busiest
%   constraints. It also reports if Goal fails, raises an error or is interrupted.
profile(Goal) :-
    profile(Goal, []).

%!  profile(:Goal, +Options) is semidet.
%   Like profile/1. The option top(Count) says how many predicates to list.
profile(Goal, Options) :-
    must_be(list, Options),
    (   option(top(Rows), Options)
    ->  must_be(nonneg, Rows)
    ;   true
    ),
    (   '$start_profile'
    ->  call_cleanup(once(Goal), '$finish_profile'(Rows))
    ;   once(Goal)
    ).
