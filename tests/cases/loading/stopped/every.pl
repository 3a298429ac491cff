% Stops a goal at each inference in turn, until it gets to its end, and checks each time that it can be done again.

every(Reset, Goal, Check) :-
    between(1, inf, Limit),
    call(Reset),
    call_with_inference_limit(Goal, Limit, Result),
    ( call(Goal), call(Check) -> true ; format("wrong after ~d~n", [Limit]) ),
    Result \== inference_limit_exceeded,
    !.

% The same for a goal whose first use in a process is what matters.
first_use(Limit, Goal) :-
    copy_term(Goal, Again),
    with_output_to(string(_), call_with_inference_limit(Goal, Limit, _)),
    with_output_to(string(_), Again).
