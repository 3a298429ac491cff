% Running other programs, with pipes to and from them.

:- module(process,
          [ process_create/3, process_wait/2, process_wait/3, process_kill/1, process_kill/2, process_id/1,
            process_id/2, process_group_kill/1, process_group_kill/2, is_process/1
          ]).

%!  process_create(+Program, +Arguments, +Options) is det.
%   Starts a file or path(Name). Options: stdin, stdout, stderr (std, null, stream(S) or pipe(S)), process(Pid), cwd, env, environment, detached, priority.
process_create(Program, Arguments, Options) :-
    must_be(list, Options),
    must_be(list, Arguments),
    maplist(check_option, Options),
    must_be(ground, Program),
    absolute_file_name(Program, Path, [access(execute)]),
    maplist(argument_text, Arguments, Texts),
    (   select(cwd(Spec), Options, Others)
    ->  absolute_file_name(Spec, Folder, [file_type(directory), relative_to('.')]),
        Resolved = [cwd(Folder)|Others]
    ;   Resolved = Options
    ),
    maplist(connection(Options), [stdin, stdout, stderr], Streams, Settings),
    ignore(memberchk(process(Pid), Options)),
    '$spawn'(Path, Texts, Streams, Resolved, Pid),
    maplist(configure, Streams, Settings),
    (   ( memberchk(process(_), Options) ; memberchk(pipe(_), Streams) ; memberchk(detached(true), Options) )
    ->  true
    ;   process_wait(Pid, Status),
        ( Status == exit(0) -> true ; throw(error(process_error(Path, Status), _)) )
    ).

check_option(Option) :-
    must_be(nonvar, Option),
    (   \+ functor(Option, _, 1)
    ->  type_error(option, Option)
    ;   Option = process(Pid)
    ->  must_be(var, Pid)
    ;   Option = priority(Priority)
    ->  must_be(integer, Priority),
        ( between(-20, 19, Priority) -> true ; domain_error(priority_option, Priority) )
    ;   functor(Option, Name, 1),
        % Only Windows has a window to show.
        memberchk(Name, [stdin, stdout, stderr, cwd, env, environment, detached, window])
    ->  true
    ;   domain_error(process_option, Option)
    ).

argument_text(Argument, Text) :-
    (   is_list(Argument)
    ->  maplist(part_text, Argument, Parts),
        atomic_list_concat(Parts, Text)
    ;   part_text(Argument, Text)
    ).

part_text(Part, Text) :-
    (   subsumes_term(file(_), Part)
    ->  Part = file(Spec),
        ( atomic(Spec) -> Text = Spec ; absolute_file_name(Spec, Text, []) )
    ;   must_be(atomic, Part),
        Text = Part
    ).

connection(Options, Name, Connection, Settings) :-
    Option =.. [Name, Given],
    option(Option, Options, std),
    must_be(nonvar, Given),
    (   Given = stream(_)
    ->  Connection = Given
    ;   memberchk(Given-Connection-Settings,
                  [std-std-[], null-null-[], pipe(Stream)-pipe(Stream)-[], pipe(Stream, Settings)-pipe(Stream)-Settings])
    ->  must_be(var, Stream),
        must_be(list, Settings),
        forall(member(Setting, Settings),
               ( memberchk(Setting, [type(_), encoding(_), newline(_)]) -> true ; domain_error(pipe_option, Setting) ))
    ;   domain_error(process_stream, Given)
    ).

configure(Connection, Settings) :-
    forall(( Connection = pipe(Stream), member(Setting, Settings) ), set_stream(Stream, Setting)).

%!  process_wait(+Pid, -Status) is det.
%   Waits for the process to end. Status is exit(Code) or killed(Signal).
process_wait(Pid, Status) :-
    process_wait(Pid, Status, []).

%!  process_wait(+Pid, -Status, +Options) is det.
%   Like process_wait/2. With timeout(Seconds), Status is `timeout` if the process has not ended by then.
process_wait(Pid, Status, Options) :-
    must_be(list, Options),
    forall(member(Option, Options),
           ( memberchk(Option, [timeout(_), release(_)]) -> true ; domain_error(process_wait_option, Option) )),
    option(timeout(Timeout), Options, infinite),
    ( Timeout == infinite -> Seconds is inf ; Seconds is max(0, Timeout) ),
    '$wait_for_child'(Pid, Seconds, Status).

%!  process_kill(+Pid) is det.
%   Sends the signal `term` to a process.
process_kill(Pid) :-
    process_kill(Pid, term).

%!  process_kill(+Pid, +Signal) is det.
%   Sends Signal, a number or a name such as `int` or `kill`, to a process.
process_kill(Pid, Signal) :-
    send(Pid, Signal, false).

%!  process_group_kill(+Pid) is det.
%   Sends the signal `kill` to a process that was started with detached(true), and to those that it has started.
process_group_kill(Pid) :-
    process_group_kill(Pid, kill).

%!  process_group_kill(+Pid, +Signal) is det.
%   Like process_group_kill/1, with another Signal.
process_group_kill(Pid, Signal) :-
    send(Pid, Signal, true).

send(Pid, Signal, IsGroup) :-
    (   integer(Signal)
    ->  Name = Signal
    ;   upcase_atom(Signal, Upper),
        ( sub_atom(Upper, 0, _, _, 'SIG') -> Name = Upper ; atom_concat('SIG', Upper, Name) )
    ),
    '$signal'(Pid, Name, IsGroup).

%!  process_id(-Pid) is det.
%   Pid is the number of this process.
process_id(Pid) :-
    current_prolog_flag(pid, Pid).

%!  process_id(+Process, -Pid) is det.
%   Pid is the number of Process, which is the same thing.
process_id(Pid, Pid).
