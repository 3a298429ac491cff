% Goals with a cleanup handler, a limit or a delimiter.

:- module('$cleanup',
          [ setup_call_cleanup/3, setup_call_catcher_cleanup/4, call_cleanup/2, call_cleanup/3,
            call_with_inference_limit/3, reset/3, sig_atomic/1, with_mutex/2, at_halt/1,
            '$run_cleanup'/2, '$reset'/3, '$halt_after_hooks'/1
          ]).

:- meta_predicate
    setup_call_cleanup(0, 0, 0), setup_call_catcher_cleanup(0, 0, ?, 0), call_cleanup(0, 0), call_cleanup(0, ?, 0),
    call_with_inference_limit(0, +, -), reset(0, ?, -), sig_atomic(0), with_mutex(+, 0), at_halt(0).

%!  setup_call_cleanup(:Setup, :Goal, :Cleanup) is nondet.
%   Calls Setup once, then Goal, then Cleanup as soon as Goal is over, however it ends.
setup_call_cleanup(Setup, Goal, Cleanup) :- setup_call_catcher_cleanup(Setup, Goal, _, Cleanup).

%!  setup_call_catcher_cleanup(:Setup, :Goal, ?Catcher, :Cleanup) is nondet.
%   Like setup_call_cleanup/3, if Catcher unifies with how Goal ended: exit, fail, ! or exception(Ball).
setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    '$shield'(true),
    ( call(Setup) -> true ; '$shield'(false), fail ),
    '$must_be_goal'(Cleanup),
    guarded(Goal, Catcher-Cleanup).

% The engine finds the handler in the second argument.
guarded(Goal, Handler) :- '$cleanup'(unshielded(Goal), unwound(Handler)).

unshielded(Goal) :- '$shield'(false), call(Goal).

unwound(Handler) :-
    (   '$caught'(Ball)
    ->  catch('$run_cleanup'(Handler, exception(Ball)), _, true),
        throw(Ball)
    ;   '$run_cleanup'(Handler, fail),
        fail
    ).

'$run_cleanup'(Catcher-Cleanup, Reason) :-
    '$shield'(true),
    ( Catcher = Reason, call(Cleanup) -> true ; true ),
    '$shield'(false).

%!  call_cleanup(:Goal, :Cleanup) is nondet.
%   setup_call_cleanup/3 with nothing to set up.
call_cleanup(Goal, Cleanup) :- setup_call_catcher_cleanup(true, Goal, _, Cleanup).

%!  call_cleanup(:Goal, ?Catcher, :Cleanup) is nondet.
%   setup_call_catcher_cleanup/4 with nothing to set up.
call_cleanup(Goal, Catcher, Cleanup) :- setup_call_catcher_cleanup(true, Goal, Catcher, Cleanup).

%!  call_with_inference_limit(:Goal, +Limit, -Result) is nondet.
%   Allows Limit inferences for each answer. Result is inference_limit_exceeded, ! for the last answer, or true.
call_with_inference_limit(Goal, Limit, Result) :-
    '$limit_inferences'(0x7ffffffffffffff, Outer),
    catch(call_cleanup(within_limit(Goal, Limit, Outer, Outcome), exception(_), '$restore_inference_limit'(Outer)),
          inference_limit_exceeded, Outcome = inference_limit_exceeded),
    Result = Outcome.

within_limit(Goal, Limit, Outer, Outcome) :-
    prolog_current_choice(Start),
    ( true ; '$restore_inference_limit'(Outer), fail ),
    prolog_current_choice(Before),
    '$limit_inferences'(Limit, _),
    call(Goal),
    '$restore_inference_limit'(Outer),
    prolog_current_choice(After),
    (   After == Before
    ->  prolog_cut_to(Start),
        Outcome = !
    ;   ( Outcome = true ; '$limit_inferences'(Limit, _), fail )
    ).

%!  reset(:Goal, ?Ball, -Continuation) is nondet.
%   Calls Goal. If it calls shift(Ball), Continuation is the rest of Goal; otherwise it is 0.
reset(Goal, Ball, Continuation) :- '$reset'(Goal, Ball, Continuation).

% shift/1 looks for this clause's frame, in which the last call keeps both arguments alive.
'$reset'(Goal, Ball, Continuation) :- call(Goal), unshifted(Ball, Continuation).

unshifted(_, 0).

%!  sig_atomic(:Goal) is semidet.
%   The same as once/1.
sig_atomic(Goal) :- once(Goal).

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
