% Measuring goals, and reporting what the program has used.

:- module(statistics, [time/1, call_time/2, call_time/3, statistics/0]).

:- meta_predicate time(0), call_time(0, -), call_time(0, -, -).

%!  time(:Goal) is nondet.
%   Runs Goal, and reports on standard error the inferences and the time that each answer took.
time(Goal) :-
    call_time(Goal, time{cpu: Cpu, inferences: Inferences, wall: Wall}, Result),
    Percent is round(100 * min(1, Cpu / max(Wall, 1.0e-9))),
    (   Cpu =:= 0
    ->  Lips = 'Infinite'
    ;   Lips is round(Inferences / Cpu)
    ),
    format(user_error, '~N% ~D inferences, ~3f CPU in ~3f seconds (~d% CPU, ~w Lips)~n',
           [Inferences, Cpu, Wall, Percent, Lips]),
    conclude(Result).

%!  call_time(:Goal, -Time) is nondet.
%   Time is time{cpu: Seconds, inferences: Count, wall: Seconds} for each answer of Goal.
call_time(Goal, Time) :-
    call_time(Goal, Time, Result),
    conclude(Result).

%!  call_time(:Goal, -Time, -Result) is multi.
%   Like call_time/2, and also measures a failure or an error: Result is true, false or throw(Ball).
call_time(Goal, time{cpu: Cpu, inferences: Inferences, wall: Wall}, Result) :-
    % Measuring takes inferences too, which are not the goal's.
    measured(true, time(_, Idle, _), _),
    measured(Goal, time(Cpu, All, Wall), Result),
    Inferences is max(0, All - Idle + 1).

measured(Goal, Time, Result) :-
    now(Start),
    State = since(Start),
    (   catch(call_cleanup(Goal, Finished = true), Ball, true),
        elapsed(State, Used),
        (   nonvar(Ball)
        ->  !,
            Outcome = throw(Ball)
        ;   Finished == true
        ->  !,
            Outcome = true
        ;   (   Outcome = true
            ;   now(Retry),
                nb_setarg(1, State, Retry),
                fail
            )
        )
    ;   elapsed(State, Used),
        Outcome = false
    ),
    Time = Used,
    Result = Outcome.

conclude(true).
conclude(throw(Ball)) :- throw(Ball).

now(time(Cpu, Inferences, Wall)) :-
    get_time(Wall),
    statistics(cputime, Cpu),
    statistics(inferences, Inferences).

elapsed(since(time(Cpu0, Inferences0, Wall0)), time(Cpu, Inferences, Wall)) :-
    statistics(inferences, Inferences1),
    statistics(cputime, Cpu1),
    get_time(Wall1),
    Cpu is Cpu1 - Cpu0,
    Inferences is Inferences1 - Inferences0,
    Wall is Wall1 - Wall0.

%!  statistics is det.
%   Reports on standard error the time and the memory used so far.
statistics :-
    maplist(statistics,
            [epoch, cputime, inferences, atoms, stack, stack_limit, collections, memory],
            [Epoch, Cpu, Inferences, Atoms, Used, Limit, Collections, [Peak|_]]),
    format_time(atom(Started), '%c', Epoch),
    format(user_error, '~N% Started at ~w~n% ~3f seconds of CPU time for ~D inferences~n', [Started, Cpu, Inferences]),
    format(user_error, '% ~D atoms, ~D garbage collections~n', [Atoms, Collections]),
    format(user_error, '% ~D bytes in use of a limit of ~D; the process has held at most ~D~n', [Used, Limit, Peak]).
