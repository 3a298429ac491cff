% The tracer: the Call, Exit, Redo and Fail ports of the program's own goals. A library call is one step.
%
% While it is on, the engine hands each call that the program makes to '$traced_call'/1, which observes it.
% The mode is creep, leap (silent up to a spy point), or skip(Depth) (silent up to a port at that depth).

:- module('$tracer',
          [ trace/0, notrace/0, notrace/1, tracing/0, spy/1, nospy/1, nospyall/0, debug/0, nodebug/0, debugging/0,
            leash/1, visible/1, '$traced_call'/1
          ]).

:- use_module(library(explain/interpreter)).
:- use_module(library(explain/query)).
:- use_module(library(explain/step)).
:- use_module(library(explain/values)).

:- meta_predicate notrace(0), spy(:), nospy(:).

% A port is leashed and visible unless it is listed as `unleashed` or `invisible`.
:- dynamic mode/1, started_in/3, spy_point/3, port_is/2.

%!  trace is det.
%   Shows each step from here on. At a port, `h` lists the keys.
trace :-
    retractall(started_in(_, _, _)),
    (   '$placed_caller'((_ :- Body), Place, Names)
    ->  '$part_place'(Place, 2, BodyPlace),
        assertz(started_in(Body, BodyPlace, Names))
    ;   true
    ),
    set_mode(creep).

%!  notrace is det.
%   Stops showing steps, up to the next spy point.
notrace :- set_mode(leap).

%!  notrace(:Goal) is semidet.
%   Like once/1, without showing the steps of Goal.
notrace(Goal) :- once(Goal).

%!  tracing is semidet.
%   Steps are being shown.
tracing :- mode(creep).

%!  debug is det.
%   Makes spy points work again after nodebug/0.
debug :- ( mode(Mode) -> set_mode(Mode) ; set_mode(leap) ).

%!  nodebug is det.
%   Stops the tracer, even at spy points.
nodebug :-
    retractall(mode(_)),
    '$divert_calls'(false).

set_mode(Mode) :-
    retractall(mode(_)),
    assertz(mode(Mode)),
    ( is_watching -> '$divert_calls'(true) ; '$divert_calls'(false) ).

is_watching :- mode(Mode), ( Mode \== leap ; spy_point(_, _, _) ), !.

%!  spy(:Predicates) is det.
%   Starts tracing at each call of Name, Name/Arity or a list of these.
spy(Predicates) :-
    forall(named(Predicates, Specification),
           (   defined(Specification, _, _, _)
           ->  forall(defined(Specification, Home, Name, Arity), add_spy_point(Home, Name, Arity))
           ;   Specification = _:Plain,
               print_message(warning, format("there is no predicate ~q to spy on", [Plain]))
           )),
    debug.

add_spy_point(Home, Name, Arity) :-
    ( spy_point(Name, Arity, Home) -> true ; assertz(spy_point(Name, Arity, Home)) ),
    print_message(informational, format("Spy point on ~q", [Name/Arity])).

%!  nospy(:Predicates) is det.
%   Removes spy points.
nospy(Predicates) :-
    forall(( named(Predicates, Specification), defined(Specification, Home, Name, Arity) ),
           retractall(spy_point(Name, Arity, Home))),
    forall(mode(Mode), set_mode(Mode)).

%!  nospyall is det.
%   Removes all spy points.
nospyall :-
    retractall(spy_point(_, _, _)),
    forall(mode(Mode), set_mode(Mode)).

%!  debugging is det.
%   Lists the spy points.
debugging :-
    findall(Name/Arity, spy_point(Name, Arity, _), Points),
    ( Points == [] -> format("There are no spy points.~n") ; format("Spy points: ~q~n", [Points]) ).

named(Qualified, Specification) :-
    strip_module(Qualified, Module, Plain),
    must_be(nonvar, Plain),
    (   is_list(Plain)
    ->  member(Each, Plain),
        named(Module:Each, Specification)
    ;   Specification = Module:Plain
    ).

defined(Module:Specification, Home, Name, Arity) :-
    (   Specification = Name/Arity
    ->  true
    ;   Specification = Name//Visible
    ->  ( integer(Visible) -> Arity is Visible + 2 ; true )
    ;   compound(Specification)
    ->  functor(Specification, Name, Arity)
    ;   Name = Specification
    ),
    must_be(atom, Name),
    ( var(Arity) -> between(0, 32, Arity) ; must_be(between(0, 1024), Arity) ),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, implementation_module(Home)).

%!  leash(+Ports) is det.
%   Sets the ports at which the tracer waits for a key: a list, or `+Port` and `-Port` to change one. `all` is each.
leash(Ports) :- set_ports(unleashed, Ports).

%!  visible(+Ports) is det.
%   Sets the ports that are shown, as leash/1 does.
visible(Ports) :- set_ports(invisible, Ports).

set_ports(State, Ports) :-
    must_be(nonvar, Ports),
    ( is_list(Ports) -> Changes = Ports ; Changes = [Ports] ),
    ( ( memberchk(+_, Changes) ; memberchk(-_, Changes) ) -> true ; change_ports(State, -all) ),
    maplist(change_ports(State), Changes).

change_ports(State, Change) :-
    ( Change = -Group -> Listed = true ; ( Change = +Group -> true ; Group = Change ), Listed = false ),
    must_be(atom, Group),
    ( port_group(Group, Ports) -> true ; domain_error(port, Group) ),
    forall(member(Port, Ports),
           ( retractall(port_is(Port, State)), ( Listed == true -> assertz(port_is(Port, State)) ; true ) )).

port_group(Group, [call, exit, redo, fail, exception]) :- memberchk(Group, [all, full]).
port_group(tight, [call, redo, fail, exception]).
port_group(half, [call, redo]).
port_group(loose, [call]).
port_group(Group, []) :- memberchk(Group, [none, off, unify, cut, cut_call, cut_exit]).
port_group(Port, [Port]) :- memberchk(Port, [call, exit, redo, fail, exception]).

% Runs a call that the engine has diverted. The engine has paused the diversion.
'$traced_call'(Module:Call) :-
    ( Call = call(Inner), callable(Inner) -> Goal = Module:Inner ; Goal = Module:Call ),
    (   started_in(Body, BodyPlace, Names),
        written_goal(Body, BodyPlace, Goal, 0, Place)
    ->  true
    ;   as_typed(Goal, 0, Place, Names)
    ),
    run_observed(Goal, Place, Names, observe, _),
    '$pause_diversion'(false).

observe(Step) :-
    (   step_kind(Step, library),
        step_goal(Step, Goal),
        is_own_command(Goal)
    ->  step_over(Step)
    ;   \+ is_call(Step)
    ->  step_into(Step)
    ;   is_watching
    ->  box(Step)
    ;   '$pause_diversion'(false),
        step_over(Step),
        '$pause_diversion'(true)
    ).

is_own_command(Goal) :-
    functor(Goal, Name, _),
    memberchk(Name, [trace, notrace, spy, nospy, nospyall, debug, nodebug, debugging, leash, visible, why, halt]).

% A goal that exits with no choice left is not entered again, so it has no Redo. The step's note is
% box(Again, ToCall, ToFail): whether a retry is wanted, and the choicepoints that lead to those two ports.
box(Step) :-
    step_note(Step, Box),
    duplicate_term(box(no, _, _), Box),
    Box = box(_, ToCall, ToFail),
    prolog_current_choice(Start),
    attempts(Box),
    prolog_current_choice(ToCall),
    ( is_shown(Step) -> goal_text(Step, Called) ; Called = none ),
    (   prolog_current_choice(ToFail),
        port(call, Step, Called),
        catch(run(Step), Ball, raised(Ball, Step)),
        prolog_current_choice(End),
        (   End == ToFail
        ->  port(exit, Step, none),
            prolog_cut_to(Start)
        ;   port(exit, Step, none)
        ;   port(redo, Step, Called),
            fail
        )
    ;   port(fail, Step, none),
        fail
    ).

attempts(_).
attempts(Box) :- arg(1, Box, yes), nb_setarg(1, Box, no), attempts(Box).

run(Step) :- ( mode(skip(_)) -> step_over(Step) ; step_into(Step) ).

raised(Ball, Step) :-
    ( Ball == '$aborted' -> true ; port(exception, Step, none) ),
    throw(Ball).

is_shown(Step) :-
    mode(Mode),
    (   Mode == creep
    ->  true
    ;   Mode = skip(Skipped)
    ->  step_depth(Step, Depth),
        Depth =< Skipped
    ;   is_spied(Step)
    ).

is_spied(Step) :-
    step_goal(Step, Goal),
    step_module(Step, Module),
    functor(Goal, Name, Arity),
    spy_point(Name, Arity, Home),
    predicate_property(Module:Goal, implementation_module(Home)),
    !.

goal_text(Step, Text) :- step_goal(Step, Goal), step_text(Step, Goal, 100, Text).

port(Port, Step, Known) :-
    (   is_shown(Step)
    ->  ( mode(creep) -> true ; set_mode(creep) ),
        (   port_is(Port, invisible)
        ->  true
        ;   ( Known == none -> goal_text(Step, Text) ; Text = Known ),
            stop_at(Port, Step, Text)
        )
    ;   true
    ).

stop_at(Port, Step, Text) :-
    memberchk(Port-Label, [call-'Call', exit-'Exit', redo-'Redo', fail-'Fail', exception-'Exception']),
    ( is_spied(Step) -> Mark = (*) ; Mark = ' ' ),
    step_depth(Step, Depth),
    source_text(Port, Step, Text, Source),
    flush_output(user_output),
    format(user_error, "~N ~w ~w: (~d) ~s~s", [Mark, Label, Depth, Text, Source]),
    (   \+ port_is(Port, unleashed),
        key(Key)
    ->  ( command(Key, Command) -> true ; Command = help ),
        format(user_error, " ? ~w~n", [Command]),
        obey(Command, Port, Step, Text)
    ;   nl(user_error)
    ).

% Where the goal is called and how it is written there; at an exit, the clause that was used.
source_text(Port, Step, Text, Source) :-
    step_place(Step, Place),
    step_clause(Step, Clause),
    (   ( Port == exit, '$citation'(Clause, head, Citation) ; '$citation'(Place, goal, Citation) ),
        Citation = cite(File, _, _, Written, _),
        File \== "query"
    ->  place_text(Citation, Where),
        string_length(Text, Length),
        Gap is max(2, 34 - Length),
        (   Written == Text
        ->  format(string(Source), "~*c% ~s", [Gap, 0'\s, Where])
        ;   format(string(Source), "~*c% ~s  ~s", [Gap, 0'\s, Where, Written])
        )
    ;   Source = ""
    ).

% From a pipe, a command is a line of at most one character. Other input is the program's, and the tracer goes on.
key(Key) :-
    (   stream_property(user_input, tty(true))
    ->  format(user_error, " ? ", []),
        flush_output(user_error),
        get_single_char(Code),
        format(user_error, "\b\b\b", []),
        Code >= 0,
        char_code(Key, Code)
    ;   peek_char(user_input, Key),
        Key \== end_of_file,
        ( Key == '\n' -> true ; peek_string(user_input, 2, Start), string_chars(Start, [_|End]), subset(End, ['\n']) ),
        skip(user_input, 0'\n)
    ).

command(Key, creep) :- memberchk(Key, [c, ' ', '\n', '\r']).
command(s, skip).
command(u, up).
command(l, leap).
command(n, 'no debug').
command(a, abort).
command(f, fail).
command(r, retry).
command(g, goals).

obey(creep, _, _, _).
obey(skip, Port, Step, _) :- ( memberchk(Port, [call, redo]) -> step_depth(Step, Depth), set_mode(skip(Depth)) ; true ).
obey(up, _, Step, _) :- step_depth(Step, Depth), ( Depth > 1 -> Above is Depth - 1 ; Above = 1 ), set_mode(skip(Above)).
obey(leap, _, _, _) :- notrace.
obey('no debug', _, _, _) :- nodebug.
obey(abort, _, _, _) :- notrace, abort.
obey(fail, Port, Step, _) :- ( Port == fail -> true ; step_note(Step, box(_, _, ToFail)), prolog_cut_to(ToFail), fail ).
obey(retry, _, Step, _) :-
    step_note(Step, Box),
    Box = box(_, ToCall, _),
    nb_setarg(1, Box, yes),
    prolog_cut_to(ToCall),
    fail.
obey(goals, Port, Step, Text) :-
    forall(limit(20, caller(Step, Caller)),
           ( step_depth(Caller, Depth),
             goal_text(Caller, Goal),
             source_text(call, Caller, Goal, Source),
             format(user_error, "     (~d) ~s~s~n", [Depth, Goal, Source])
           )),
    stop_at(Port, Step, Text).
obey(help, Port, Step, Text) :-
    format(user_error, "     c or Enter: creep   s: skip this call   u: up to its caller   l: leap to a spy point~n", []),
    format(user_error, "     f: fail this call   r: retry it   g: list its callers   n: stop debugging   a: abort~n", []),
    stop_at(Port, Step, Text).

caller(Step, Caller) :-
    \+ step_kind(Step, query),
    ( Caller = Step ; step_parent(Step, Parent), caller(Parent, Caller) ).
