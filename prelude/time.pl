% Time limits.

:- module(time, [call_with_time_limit/2]).

:- meta_predicate call_with_time_limit(+, 0).

%!  call_with_time_limit(+Seconds, :Goal) is semidet.
%   Calls Goal once, and throws time_limit_exceeded if it takes longer than Seconds.
call_with_time_limit(Seconds, Goal) :-
    setup_call_cleanup('$set_alarm'(Seconds, Alarm), once(Goal), '$remove_alarm'(Alarm)).
