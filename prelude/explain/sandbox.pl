% Tries a goal so that it leaves no trace: it writes nothing, reads no input, and its changes are undone.

:- module('$why_sandbox', ['$try'/4]).

:- meta_predicate '$try'(?, 0, +, -).

%!  '$try'(?Template, :Goal, +Budget, -Outcome) is det.
%   Outcome is succeeded(Template), failed, raised(Ball), halted(Status), spent, or refused if Goal needs the world.
%   If Budget is `unlimited`, an exception is passed on, with the place where it arose.
'$try'(Template, Goal, Budget, Outcome) :-
    global_names(Names),
    findall(Found, ( maplist(shield_global, Names), attempt(Template, Goal, Budget, Found) ), [Outcome]),
    global_names(Now),
    ord_subtract(Now, Names, New),
    maplist(nb_delete, New).

global_names(Names) :- findall(Name, nb_current(Name, _), Found), sort(Found, Names).

% Backtracking over b_setval/2 brings the old value back, whatever has been stored since.
shield_global(Name) :-
    nb_getval(Name, Value),
    ( Name == '$meta_scope' -> Copy = Value ; duplicate_term(Value, Copy) ),
    b_setval(Name, Copy).

attempt(Template, Goal, Budget, Outcome) :-
    '$enter_sandbox'(Budget),
    '$catch'(first_answer(Template, Goal, Outcome), stopped(Budget, Outcome)),
    !.

first_answer(Template, Goal, Outcome) :-
    ( call(Goal) -> Outcome = succeeded(Template) ; Outcome = failed ),
    '$leave_sandbox'(_).

stopped(Budget, Outcome) :-
    '$leave_sandbox'(Stop),
    '$caught'(Ball),
    (   Stop == interrupted
    ->  throw('$aborted')
    ;   Stop \== none
    ->  Outcome = Stop
    ;   Ball == '$aborted'
    ->  Outcome = refused
    ;   Budget == unlimited
    ->  throw(Ball)
    ;   Outcome = raised(Ball)
    ).
