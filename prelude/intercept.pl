% Signals, which are like exceptions except that the goal that sends one carries on after the handler.

:- module(intercept, [intercept/3, intercept/4, intercept_all/4, nb_intercept_all/4, send_signal/1, send_silent_signal/1]).

:- meta_predicate intercept(0, ?, 0), intercept(0, ?, 1, ?), intercept_all(?, 0, ?, -), nb_intercept_all(?, 0, ?, -).

%!  intercept(:Goal, ?Ball, :Handler) is nondet.
%   Runs Goal, and a copy of Handler for each signal that unifies with a copy of Ball.
intercept(Goal, Ball, Handler) :-
    with_handler(handler(Ball, Handler, []), Goal).

%!  intercept(:Goal, ?Ball, :Handler, ?Argument) is nondet.
%   Like intercept/3, calling Handler with Argument, which is not copied.
intercept(Goal, Ball, Handler, Argument) :-
    with_handler(handler(Ball, Handler, [Argument]), Goal).

with_handler(Handler, Goal) :-
    handlers(Outer),
    b_setval('$intercept', [Handler|Outer]),
    call(Goal),
    b_setval('$intercept', Outer).

handlers(Handlers) :-
    ( nb_current('$intercept', Current) -> Handlers = Current ; Handlers = [] ).

%!  intercept_all(?Template, :Goal, ?Ball, -List) is nondet.
%   List has Template for each signal Ball on the way to an answer of Goal.
intercept_all(Template, Goal, Ball, List) :-
    Seen = seen([]),
    intercept(Goal, Ball, note(Template), Seen),
    arg(1, Seen, Reversed),
    reverse(Reversed, List).

note(Item, Seen) :-
    arg(1, Seen, Items),
    setarg(1, Seen, [Item|Items]).

%!  nb_intercept_all(?Template, :Goal, ?Ball, -List) is nondet.
%   Like intercept_all/4, with copies, and keeping the signals of branches that failed.
nb_intercept_all(Template, Goal, Ball, List) :-
    Seen = seen(0, slots(_)),
    intercept(Goal, Ball, keep(Template), Seen),
    Seen = seen(Count, Slots),
    findall(Item, ( between(1, Count, Position), arg(Position, Slots, Item) ), List).

keep(Item, Seen) :-
    Seen = seen(Count, Slots),
    (   functor(Slots, _, Count)
    ->  Slots =.. Used,
        length(Free, Count),
        append(Used, Free, Doubled),
        Larger =.. Doubled,
        nb_setarg(2, Seen, Larger)
    ;   true
    ),
    Position is Count + 1,
    arg(2, Seen, Current),
    nb_setarg(Position, Current, Item),
    nb_setarg(1, Seen, Position).

%!  send_signal(+Signal) is nondet.
%   Runs the innermost handler for Signal. It is an error if there is none.
send_signal(Signal) :-
    send(Signal, throw(error(unintercepted_signal(Signal), _))).

%!  send_silent_signal(+Signal) is nondet.
%   Like send_signal/1, and succeeds if there is no handler.
send_silent_signal(Signal) :-
    send(Signal, true).

send(Signal, Otherwise) :-
    handlers(Handlers),
    (   append(_, [handler(Ball, Handler0, Arguments)|Outer], Handlers),
        copy_term(Ball-Handler0, Signal-Handler)
    ->  b_setval('$intercept', Outer),
        Call =.. [call, Handler|Arguments],
        call(Call),
        b_setval('$intercept', Handlers)
    ;   call(Otherwise)
    ).
