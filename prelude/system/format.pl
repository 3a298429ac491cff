% The directives of format/2 that run Prolog, and those that a program adds.

:- module('$format', [format_predicate/2, current_format_predicate/2, '$format_call'/6]).

:- meta_predicate
    format_predicate(+, :),
    current_format_predicate(?, :).

:- dynamic added_directive/2.

%!  format_predicate(+Char, :Head) is det.
%   Makes the new directive ~Char call Head with its count, or `default`, and then as many arguments as fit.
format_predicate(Char, Qualified) :-
    strip_module(Qualified, Module, Head),
    (   integer(Char)
    ->  char_code(Letter, Char)
    ;   must_be(char, Char),
        Letter = Char
    ),
    must_be(callable, Head),
    (   compound(Head), compound_name_arity(Head, Name, Arity), Arity > 0
    ->  functor(General, Name, Arity),
        retractall(added_directive(Letter, _)),
        assertz(added_directive(Letter, Module:General))
    ;   domain_error(format_predicate, Head)
    ).

%!  current_format_predicate(?Code, :Head) is nondet.
%   The directive with that character code was added by format_predicate/2 and calls Head.
current_format_predicate(Code, Qualified) :-
    strip_module(Qualified, _, Head),
    added_directive(Letter, _:Head),
    char_code(Letter, Code).

%!  '$format_call'(+Letter, +Count, +Column, +Arguments, -ArgumentsLeft, +State) is semidet.
%   Carries out one directive as if at Column, then goes on with the template.
'$format_call'(Letter, Count, Column, Module:Arguments, Module:Left, State) :-
    directive(Letter, Count, Module, Wanted, Goal),
    (   append(Wanted, Left, Arguments)
    ->  with_output_to(string(Text), write_from(Column, Goal, Ending)),
        ( Ending == true -> '$format_resume'(State, Text) ; write_rest(State, Text), call(Ending) )
    ;   throw(error(format('not enough arguments'), context(system:format/2, _)))
    ).

% directive(+Letter, +Count, +Module, -Arguments, -Goal)
directive(p, _, Module, [Term], Module:print(Term)) :- !.
directive(k, _, Module, [Term], Module:write_canonical(Term)) :- !.
directive('W', _, Module, [Term, Options], Module:write_term(Term, Options)) :- !.
directive(@, _, Module, [Goal], Module:Goal) :- !.
directive(Letter, Count, _, Arguments, Module:Goal) :-
    (   added_directive(Letter, Module:Goal)
    ->  Goal =.. [_, Count|Arguments]
    ;   throw(error(existence_error(format_character, Letter), context(system:format/2, _)))
    ).

% Ending is a goal that succeeds, fails or throws as Goal did.
write_from(Column, Goal, Ending) :-
    current_output(Stream),
    set_stream(Stream, line_position(Column)),
    catch(ending(Goal, Ending), Ball, Ending = throw(Ball)).

ending(Goal, Ending) :- ( \+ Goal -> Ending = fail ; Ending = true ).

% What was waiting for a column stop, and what the directive wrote before it gave up.
write_rest(state(Stream, _, _, _, _, _, Unsettled), Text) :-
    forall(member(_-Waiting, Unsettled), write(Stream, Waiting)),
    write(Stream, Text).
