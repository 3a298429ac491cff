% Tries a goal so that it leaves no trace: it cannot reach the real world, and all its changes are undone.

:- module('$sandbox', [try/4, try/6]).

:- meta_predicate try(?, 0, +, -), try(?, 0, +, -, ?, -).

% Outcome is succeeded(Template), failed, raised(Ball), halted(Status), spent, or refused(Name/Arity) if Goal needs
% the world. Budget is a number of inferences. If it is `unlimited`, an exception is passed on, with its place.
try(Template, Goal, Budget, Outcome) :- try(Template, Goal, Budget, Outcome, [], _).

% Kept is a copy of Notes as Goal left them with nb_setarg/3, however it ended.
try(Template, Goal, Budget, Outcome, Notes, Kept) :-
    '$sandbox_depth'(Depth),
    call_cleanup(findall(Found-Notes, attempt(Template, Goal, Budget, Found), [Ended-Copy]), '$leave_sandboxes'(Depth)),
    ( Ended == interrupted -> throw('$aborted') ; Outcome-Kept = Ended-Copy ).

% The budget may run out just as the inner handler starts.
attempt(Template, Goal, Budget, Outcome) :-
    '$catch'('$catch'(first_answer(Template, Goal, Budget, Outcome), thrown(Budget, Outcome)), thrown(Budget, Outcome)),
    !.

first_answer(Template, Goal, Budget, Outcome) :-
    '$enter_sandbox'(Budget),
    ( call(Goal) -> Found = succeeded(Template) ; Found = failed ),
    '$end_trial'(Stop),
    ( Stop == none -> Outcome = Found ; Outcome = Stop ).

thrown(Budget, Outcome) :-
    '$end_trial'(Stop),
    '$caught'(Ball),
    (   Stop \== none
    ->  Outcome = Stop
    ;   ( Budget == unlimited ; Ball == '$aborted' )
    ->  throw(Ball)
    ;   Outcome = raised(Ball)
    ).
