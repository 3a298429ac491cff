% Debug messages that are switched on by topic, and assertions.

:- module(prolog_debug, [
    debug/3, debug/1, nodebug/1, debugging/1, debugging/2, list_debug_topics/0, list_debug_topics/1,
    debug_message_context/1, assertion/1
]).

:- meta_predicate assertion(0), debug(+, +, :).

:- multifile prolog:assertion_failed/2, prolog:debug_print_hook/3.

% topic(Topic, Outputs): a topic is on while it has outputs.
:- dynamic topic/2, shows_time/1.

%!  debug(+Topic, +Format, :Arguments) is det.
%   Prints a message, as format/2 does, if Topic is switched on.
debug(Topic, Format, Module:Arguments) :-
    (   topic(Topic, Outputs),
        Outputs \== []
    ->  (   prolog:debug_print_hook(Topic, Format, Arguments)
        ->  true
        ;   format(string(Text), Format, Module:Arguments),
            time_stamp(Stamp),
            forall(member(Output, Outputs), print_debug(Output, Topic, ['~w~w'-[Stamp, Text]]))
        )
    ;   true
    ).

print_debug(Output, Topic, Lines) :-
    flush_output(user_output),
    print_message_lines(Output, kind(debug(Topic)), Lines),
    flush_output(Output).

time_stamp(Stamp) :-
    (   shows_time(Format)
    ->  get_time(Now),
        format_time(string(Time), Format, Now),
        format(string(Stamp), "[~w] ", [Time])
    ;   Stamp = ""
    ).

%!  debug(+Topic) is det.
%   Switches on the messages of Topic. `Topic > Output` sends them to a stream or a file.
debug(Spec) :-
    topic_output(Spec, Topic, Target),
    (   var(Target)
    ->  Output = user_error
    ;   is_stream(Target)
    ->  Output = Target
    ;   open(Target, append, Output)
    ),
    change_outputs(Topic, add(Output)).

%!  nodebug(+Topic) is det.
%   Switches off the messages of Topic.
nodebug(Spec) :-
    topic_output(Spec, Topic, Output),
    change_outputs(Topic, remove(Output)).

topic_output(Spec, Topic, Output) :-
    (   nonvar(Spec),
        Spec = (Topic > Output)
    ->  true
    ;   Topic = Spec
    ).

change_outputs(Topic, Change) :-
    findall(Topic-Outputs, retract(topic(Topic, Outputs)), Known),
    (   member(Same-_, Known),
        Same =@= Topic
    ->  Topics = Known
    ;   Topics = [Topic-[]|Known]
    ),
    forall(( member(Each-Old, Topics), changed(Change, Old, New) ), assertz(topic(Each, New))).

changed(add(Output), Old, New) :- union(Old, [Output], New).
changed(remove(Output), Old, New) :- exclude(subsumes_term(Output), Old, New).

%!  debugging(?Topic) is nondet.
%   Topic is switched on.
debugging(Topic) :-
    topic(Topic, [_|_]).

%!  debugging(?Topic, ?On) is nondet.
%   On is `true` or `false` for each known Topic.
debugging(Topic, On) :-
    topic(Topic, Outputs),
    (   Outputs == []
    ->  On = false
    ;   On = true
    ).

%!  list_debug_topics is det.
%   Prints the known topics and where their messages go.
list_debug_topics :-
    list_debug_topics([]).

%!  list_debug_topics(+Options) is det.
%   Prints the topics that match the options search(Text), active(Boolean) and output(Stream).
list_debug_topics(Options) :-
    forall(( topic(Topic, Outputs),
             forall(member(Option, Options), matches(Option, Topic, Outputs))
           ),
           (   Outputs == []
           ->  print_message(information, format("~p: off", [Topic]))
           ;   print_message(information, format("~p: on, to ~p", [Topic, Outputs]))
           )).

matches(search(Text), Topic, _) :- !, term_to_atom(Topic, Name), sub_atom(Name, _, _, _, Text).
matches(active(On), Topic, _) :- !, debugging(Topic, On).
matches(output(Output), _, Outputs) :- !, memberchk(Output, Outputs).
matches(_, _, _).

%!  debug_message_context(+Change) is det.
%   `+time` or `+time(Format)` puts the time before each debug message, and `-time` removes it.
debug_message_context(+time) :- !, debug_message_context(+time('%T.%3f')).
debug_message_context(+time(Format)) :- !, retractall(shows_time(_)), assertz(shows_time(Format)).
debug_message_context(-What) :- functor(What, time, _), !, retractall(shows_time(_)).
debug_message_context(Change) :-
    (   memberchk(Change, [+thread, -thread])
    ->  true
    ;   domain_error(debug_message_context, Change)
    ).

%!  assertion(:Goal) is det.
%   Raises an error unless Goal succeeds. Binds nothing.
assertion(Goal) :-
    (   \+ catch(Goal, Ball, assertion_raised(Ball, Goal))
    ->  assertion_failed(fail, Goal)
    ;   true
    ).

assertion_raised(Ball, Goal) :-
    (   stops_the_program(Ball)
    ->  throw(Ball)
    ;   assertion_failed(Ball, Goal)
    ).

stops_the_program('$aborted').
stops_the_program(unwind(_)).
stops_the_program(time_limit_exceeded).
stops_the_program(inference_limit_exceeded).

assertion_failed(Reason, Goal) :-
    (   prolog:assertion_failed(Reason, Goal)
    ->  true
    ;   print_message(error, assertion_failed(Reason, Goal)),
        throw(error(assertion_error(Reason, Goal), _))
    ).

:- multifile prolog:message//1.

prolog:message(assertion_failed(Reason, Goal)) -->
    ['Assertion failed: ~p'-[Goal]],
    (   { Reason == fail }
    ->  []
    ;   [nl, 'It raised ~p'-[Reason]]
    ).
