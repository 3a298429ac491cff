% Goals with a limit on their inferences or their depth.

:- module('$limits', [call_with_inference_limit/3, call_with_depth_limit/3]).

:- meta_predicate call_with_inference_limit(0, +, -), call_with_depth_limit(0, +, -).

%!  call_with_inference_limit(:Goal, +Limit, -Result) is nondet.
%   Allows Limit inferences for each answer. Result is inference_limit_exceeded, ! for the last answer, or true.
call_with_inference_limit(Goal, Limit, Result) :-
    '$catch'(( '$limit_inferences'(Limit, Height), call(Goal), '$lift_inference_limit'(Limit, Height, Outcome) ),
             exceeded(Outcome)),
    Result = Outcome.

exceeded(Outcome) :-
    '$caught'(Ball),
    ( Ball == inference_limit_exceeded -> Outcome = Ball ; throw(Ball) ).

%!  call_with_depth_limit(:Goal, +Limit, -Result) is nondet.
%   Runs Goal at most Limit calls deep. Result is the depth used, or `depth_limit_exceeded` if the limit made it fail.
call_with_depth_limit(Goal, Limit, Result) :-
    '$limit_depth'(Limit, Height),
    (   Height == exceeded
    ->  Result = depth_limit_exceeded
    ;   call(Goal),
        '$lift_depth_limit'(Limit, Height, Result)
    ).
