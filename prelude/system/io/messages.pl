% Messages as terms: turning them into lines, offering them to the program's hooks, and printing them.

:- module('$messages',
          [ print_message/2, print_message_lines/3, message_to_string/2, translate_message//1,
            '$offer_error'/1, '$offer_held_messages'/0, '$report_unless_hooked'/3, '$print_error'/1, '$warn_unknown'/1
          ]).

:- multifile prolog:message//1, prolog:error_message//1, user:message_hook/3.
:- dynamic user:message_hook/3.

%!  print_message(+Kind, +Term) is det.
%   Prints the message Term on standard error, unless message_hook/3 takes it. Kind is error, warning, informational...
print_message(Kind, Term) :-
    must_be(nonvar, Kind),
    \+ \+ deliver(Kind, Term).

deliver(Kind, Term) :-
    taken(Kind, Term),
    !.
deliver(Kind, _) :-
    hidden(Kind),
    !.
deliver(Kind, Term) :-
    print_unhooked(Kind, Term).

'$print_error'(Ball) :- ( subsumes_term(error(_, _), Ball) -> print_unhooked(error, Ball) ; '$report'(error, Ball) ).

print_unhooked(Kind, Term) :-
    (   own_lines(Term, Lines, [])
    ->  show(Kind, Lines)
    ;   counted(Kind),
        subsumes_term(error(_, _), Term)
    ->  '$report'(Kind, Term)
    ;   translate_message(Term, Lines, []),
        show(Kind, Lines)
    ).

taken(Kind, Term) :-
    predicate_property(user:message_hook(_, _, _), number_of_clauses(Count)),
    Count > 0,
    translate_message(Term, Lines, []),
    \+ \+ intercepted(Term, Kind, Lines).

% Succeeds if the hook takes the message for an error that nothing has caught.
'$offer_error'(Term) :- taken(error, Term).

% The hook knows the message as Term, and Report prints it with its place.
'$report_unless_hooked'(Kind, Term, Report) :- ( taken(Kind, Term) -> true ; call(Report) ).

'$offer_held_messages' :-
    '$held_message'(Kind, Term, Text),
    !,
    (   catch(\+ intercepted(Term, Kind, ['~w'-[Text]]), Ball, ( '$release_message'(true), throw(Ball) ))
    ->  '$release_message'(true)
    ;   '$release_message'(false)
    ),
    '$offer_held_messages'.
'$offer_held_messages'.

% Runs in place of a predicate that is not defined, while the flag `unknown` is `warning`.
'$warn_unknown'(Indicator) :-
    print_message(warning, error(existence_error(procedure, Indicator), _)),
    fail.

% A hook that prints the message it was given is not offered it again.
intercepted(Term, Kind, Lines) :-
    (   nb_current('$messages_in_hook', Active)
    ->  \+ ( member(Other, Active), Other =@= Kind-Term )
    ;   Active = []
    ),
    b_setval('$messages_in_hook', [Kind-Term|Active]),
    user:message_hook(Term, Kind, Lines).

hidden(silent).
hidden(informational) :- current_prolog_flag(verbose, silent).
hidden(banner) :- current_prolog_flag(verbose, silent).

counted(error).
counted(warning).

show(_, []) :- !.
show(Kind, Lines) :-
    (   counted(Kind)
    ->  lines_string(Lines, Text),
        '$report_text'(Kind, Text)
    ;   flush_output(user_output),
        print_message_lines(user_error, kind(Kind), Lines)
    ).

%!  message_to_string(+Term, -String) is det.
%   String is the text of the message Term.
message_to_string(Term, String) :-
    translate_message(Term, Lines, []),
    lines_string(Lines, String).

lines_string(Lines, String) :-
    with_output_to(string(String), ( current_output(Out), print_elements(Lines, Out, '') )).

%!  translate_message(+Term)// is det.
%   The lines of the message Term, as print_message_lines/3 takes them.
translate_message(Term) --> own_lines(Term), !.
translate_message(Term) -->
    { subsumes_term(error(_, _), Term) },
    !,
    { '$error_text'(Term, Text) },
    ['~w'-[Text]].
translate_message(Term) --> ['Unknown message: ~p'-[Term]].

prolog:translate_message(Term, Lines, Tail) :-
    translate_message(Term, Lines, Tail).

own_lines(Term) --> { var(Term) }, !, { fail }.
own_lines(Term) --> prolog:message(Term).
own_lines(error(Formal, _)) --> { nonvar(Formal) }, prolog:error_message(Formal).
own_lines(goal_failed(_, Goal)) --> ['the goal `~p` failed'-[Goal]].
own_lines(initialization_failure(Goal, _)) --> own_lines(goal_failed(initialization, Goal)).
own_lines(initialization_error(_, Error, _)) --> translate_message(Error).
own_lines(init_goal_failed(Error, _)) --> translate_message(Error).
own_lines(format(Format, Arguments)) --> [Format-Arguments].
own_lines(debug(Format, Arguments)) --> [Format-Arguments].

%!  print_message_lines(+Stream, +Prefix, +Lines) is det.
%   Prints the Lines of a message, each after Prefix, which is a format or kind(Kind).
print_message_lines(Stream, Prefix0, Lines) :-
    must_be(list, Lines),
    (   Prefix0 = kind(Kind)
    ->  kind_prefix(Kind, Prefix)
    ;   Prefix = Prefix0
    ),
    (   Lines = [at_same_line|_]
    ->  true
    ;   print_element(Prefix, Stream)
    ),
    print_elements(Lines, Stream, Prefix),
    (   last(Lines, Last),
        memberchk(Last, [flush, nl])
    ->  true
    ;   nl(Stream)
    ).

kind_prefix(error, '~NERROR: ') :- !.
kind_prefix(warning, '~NWarning: ') :- !.
kind_prefix(informational, '~N% ') :- !.
kind_prefix(information, '~N% ') :- !.
kind_prefix(debug(_), '~N% ') :- !.
kind_prefix(_, '~N').

print_elements([], _, _).
print_elements([Element|Elements], Stream, Prefix) :-
    (   Element == nl
    ->  nl(Stream),
        (   Elements == []
        ->  true
        ;   print_element(Prefix, Stream)
        )
    ;   print_element(Element, Stream)
    ),
    print_elements(Elements, Stream, Prefix).

print_element(Element, _) :- var(Element), !, instantiation_error(Element).
print_element(flush, Stream) :- !, flush_output(Stream).
print_element(full_stop, Stream) :- !, put_char(Stream, '.').
print_element(at_same_line, _) :- !.
print_element(eol, _) :- !.
print_element(begin(_, _), _) :- !.
print_element(end(_), _) :- !.
print_element(url(Location), Stream) :- !, write(Stream, Location).
print_element(url(_, Label), Stream) :- !, write(Stream, Label).
print_element(ansi(_, Format, Arguments), Stream) :- !, print_format(Stream, Format, Arguments).
print_element(ansi(_, Format, Arguments, _), Stream) :- !, print_format(Stream, Format, Arguments).
print_element(Format-Arguments, Stream) :- !, print_format(Stream, Format, Arguments).
print_element(Format, Stream) :- print_format(Stream, Format, []).

% A faulty message must not stop the program that reports it.
print_format(Stream, Format, Arguments) :-
    catch(format(Stream, Format, Arguments),
          error(Formal, _),
          format(Stream, "[cannot format ~q with ~q: ~q]", [Format, Arguments, Formal])).
