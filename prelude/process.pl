% Running other programs, with pipes to and from them.

:- module(process,
          [ process_create/3, process_wait/2, process_wait/3, process_kill/1, process_kill/2, process_id/1,
            process_id/2, is_process/1
          ]).

%!  process_create(+Program, +Arguments, +Options) is det.
%   Starts a file or path(Name). Options: stdin, stdout, stderr (std, null or pipe(S)), process(Pid), cwd, env, environment.
process_create(Program, Arguments, Options) :-
    must_be(list, Options),
    must_be(list, Arguments),
    executable(Program, Path),
    maplist(argument_text, Arguments, Texts),
    option(cwd(Folder), Options, '.'),
    ( exists_directory(Folder) -> true ; existence_error(source_sink, Folder) ),
    environment(Options, Environment),
    maplist(connection(Options), [stdin, stdout, stderr], Streams, Settings),
    ( option(process(Pid), Options) -> IsKept = true ; IsKept = false ),
    '$spawn'(Path, Texts, Folder, Environment, Streams, IsKept, Pid),
    maplist(configure, Streams, Settings),
    (   ( IsKept == true ; memberchk(pipe(_), Streams) )
    ->  true
    ;   process_wait(Pid, Status),
        ( Status == exit(0) -> true ; throw(error(process_error(Path, Status), _)) )
    ).

executable(Program, Path) :-
    must_be(ground, Program),
    (   candidate(Program, File),
        absolute_file_name(File, Path, [access(execute), file_errors(fail)])
    ->  true
    ;   existence_error(source_sink, Program)
    ).

candidate(path(Name), File) :-
    getenv('PATH', Joined),
    atomic_list_concat(Folders, :, Joined),
    member(Folder, Folders),
    directory_file_path(Folder, Name, File).
candidate(Program, Program).

argument_text(Argument, Text) :-
    (   is_list(Argument)
    ->  maplist(part_text, Argument, Parts),
        atomic_list_concat(Parts, Text)
    ;   part_text(Argument, Text)
    ).

part_text(Part, Text) :-
    ( subsumes_term(file(_), Part) -> Part = file(Text) ; Text = Part ),
    must_be(atomic, Text).

environment(Options, Environment) :-
    (   option(env(Variables), Options)
    ->  Environment = [clear|Variables]
    ;   option(environment(Environment), Options, [])
    ).

connection(Options, Name, Connection, Settings) :-
    Option =.. [Name, Given],
    option(Option, Options, std),
    must_be(nonvar, Given),
    (   memberchk(Given-Connection-Settings,
                  [std-std-[], null-null-[], pipe(Stream)-pipe(Stream)-[], pipe(Stream, Settings)-pipe(Stream)-Settings])
    ->  must_be(var, Stream),
        must_be(list, Settings)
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
    option(timeout(Timeout), Options, infinite),
    ( Timeout == infinite -> Seconds is inf ; Seconds is max(0, Timeout) ),
    '$wait_for_child'(Pid, Seconds, Status).

%!  process_kill(+Pid) is det.
%   Sends the signal `term` to a process that process_create/3 started.
process_kill(Pid) :-
    process_kill(Pid, term).

%!  process_kill(+Pid, +Signal) is det.
%   Sends Signal, a number or a name such as `int` or `kill`, to a process that process_create/3 started.
process_kill(Pid, Signal) :-
    (   integer(Signal)
    ->  Name = Signal
    ;   upcase_atom(Signal, Upper),
        ( sub_atom(Upper, 0, _, _, 'SIG') -> Name = Upper ; atom_concat('SIG', Upper, Name) )
    ),
    '$signal_child'(Pid, Name).

%!  process_id(-Pid) is det.
%   Pid is the number of this process.
process_id(Pid) :-
    current_prolog_flag(pid, Pid).

%!  process_id(+Process, -Pid) is det.
%   Pid is the number of Process, which is the same thing.
process_id(Pid, Pid).
