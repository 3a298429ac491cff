% Goals with a cleanup handler or a delimiter.

:- module('$cleanup',
          [ setup_call_cleanup/3, setup_call_catcher_cleanup/4, call_cleanup/2, call_cleanup/3,
            reset/3, call_continuation/1, sig_atomic/1, with_mutex/2, at_halt/1,
            '$run_cleanup'/2, '$reset'/3, '$halt_after_hooks'/1
          ]).

:- meta_predicate
    setup_call_cleanup(0, 0, 0), setup_call_catcher_cleanup(0, 0, ?, 0), call_cleanup(0, 0), call_cleanup(0, ?, 0),
    reset(0, ?, -), sig_atomic(0), with_mutex(+, 0), at_halt(0).

%!  setup_call_cleanup(:Setup, :Goal, :Cleanup) is nondet.
%   Calls Setup once, then Goal, then Cleanup as soon as Goal is over, however it ends.
setup_call_cleanup(Setup, Goal, Cleanup) :- setup_call_catcher_cleanup(Setup, Goal, _, Cleanup).

%!  setup_call_catcher_cleanup(:Setup, :Goal, ?Catcher, :Cleanup) is nondet.
%   Like setup_call_cleanup/3, if Catcher unifies with how Goal ended: exit, fail, !, exception(Ball), or
%   external_exception(Ball) if a later goal threw.
setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    '$begin_shield'(setup),
    ( call(Setup) -> true ; '$end_scope', fail ),
    '$must_be_goal'(Cleanup),
    guarded(Goal, Catcher-Cleanup).

% The engine finds the handler in the second argument.
guarded(Goal, Handler) :- '$cleanup'(unshielded(Goal), unwound(Handler)).

unshielded(Goal) :- '$end_scope', call(Goal).

unwound(Handler) :-
    (   '$caught'(Ball)
    ->  ( '$is_external' -> Reason = external_exception(Ball) ; Reason = exception(Ball) ),
        catch('$run_cleanup'(Handler, Reason), Later, true),
        ( nonvar(Later), urgency(Later, More), urgency(Ball, Less), More > Less -> throw(Later) ; throw(Ball) )
    ;   '$run_cleanup'(Handler, fail),
        fail
    ).

urgency(Ball, Urgency) :-
    (   Ball == '$aborted' -> Urgency = 3
    ;   ( Ball == time_limit_exceeded ; Ball == inference_limit_exceeded ) -> Urgency = 2
    ;   functor(Ball, error, 2, _) -> Urgency = 1
    ;   Urgency = 0
    ).

'$run_cleanup'(Catcher-Cleanup, Reason) :-
    '$begin_shield'(cleanup),
    ( Catcher = Reason, call(Cleanup) -> true ; true ),
    '$end_scope'.

%!  call_cleanup(:Goal, :Cleanup) is nondet.
%   setup_call_cleanup/3 with nothing to set up.
call_cleanup(Goal, Cleanup) :- setup_call_catcher_cleanup(true, Goal, _, Cleanup).

%!  call_cleanup(:Goal, ?Catcher, :Cleanup) is nondet.
%   setup_call_catcher_cleanup/4 with nothing to set up.
call_cleanup(Goal, Catcher, Cleanup) :- setup_call_catcher_cleanup(true, Goal, Catcher, Cleanup).

%!  reset(:Goal, ?Ball, -Continuation) is nondet.
%   Calls Goal. If it calls shift(Ball), Continuation is the rest of Goal; otherwise it is 0.
reset(Goal, Ball, Continuation) :- '$reset'(Goal, Ball, Continuation).

% shift/1 looks for this clause's frame, in which the last call keeps both arguments alive.
'$reset'(Goal, Ball, Continuation) :- call(Goal), unshifted(Ball, Continuation).

unshifted(_, 0).

%!  call_continuation(+Parts) is nondet.
%   Goes on with a continuation that shift/1 captured.
call_continuation([]).
call_continuation([Part|Parts]) :- ( Parts == [] -> '$resume'(Part) ; '$resume'(Part), call_continuation(Parts) ).

%!  sig_atomic(:Goal) is semidet.
%   Like once/1, and interrupts and limits wait until it is over.
sig_atomic(Goal) :- setup_call_cleanup(Goal, true, true).

%!  with_mutex(+Mutex, :Goal) is semidet.
%   The same as once/1, as there is one thread.
with_mutex(_, Goal) :- once(Goal).

%!  at_halt(:Goal) is det.
%   Goal is run when the program halts. Those of directives run in order, and others before them, newest first.
at_halt(Goal) :-
    ( source_location(_, _) -> assertz(system:'$halt_hook'(Goal)) ; asserta(system:'$halt_hook'(Goal)) ).

'$halt_after_hooks'(Status) :-
    forall(retract(system:'$halt_hook'(Goal)), ignore(catch(Goal, Error, print_message(error, Error)))),
    halt(Status).
