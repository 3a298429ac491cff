% Lets portray/1, or the goal in the write option portray_goal/1, write parts of a term.

:- module('$writing', ['$write_with_hook'/4, '$portrayed_parts'/2]).

%!  '$write_with_hook'(+Stream, @Term, :Hook, +Options) is det.
%   Writes Term with what Hook writes in place of each subterm that it succeeds for. The hook [] is portray/1.
'$write_with_hook'(Stream, Term, Hook, Options) :-
    option(max_depth(Limit), Options, 0),
    portrayed(Term, Hook, Options, Limit, Shown),
    '$write_portrayed'(Stream, Shown, Options).

%!  '$portrayed_parts'(@Term, -Shown) is det.
%   Shown is Term with '$portrayed'(Text) in place of each subterm that portray/1 writes.
'$portrayed_parts'(Term, Shown) :-
    portrayed(Term, user:[], [], 0, Shown).

% Depth counts down to 1, below which nothing is written. From 0 it never gets there.
portrayed(Term, _, Options, _, Shown) :-
    attvar(Term),
    current_prolog_flag(write_attributes, Default),
    option(attributes(How), Options, Default),
    How \== ignore,
    !,
    with_output_to(string(Inside), write_attributes(How, Term)),
    format(string(Text), '~w{~w}', [Term, Inside]),
    Shown = '$portrayed'(Text).
portrayed(Term, _, _, _, Shown) :-
    var(Term),
    !,
    Shown = Term.
portrayed(Term, Hook, Options, _, Shown) :-
    with_output_to(string(Text), \+ \+ run_hook(Hook, Term, Options)),
    !,
    Shown = '$portrayed'(Text).
portrayed(Term, Hook, Options, Depth, Shown) :-
    compound(Term),
    Term \= '$VAR'(_),
    Depth \== 1,
    !,
    Deeper is Depth - 1,
    (   Term = [_|_]
    ->  elements(Term, Hook, Options, Deeper, Shown)
    ;   compound_name_arguments(Term, Name, Arguments),
        elements(Arguments, Hook, Options, Deeper, Parts),
        compound_name_arguments(Shown, Name, Parts)
    ).
portrayed(Term, _, _, _, Term).

% The hook sees a list and its elements, but not each of its tails.
elements(List, Hook, Options, Depth, Shown) :-
    (   List == []
    ->  Shown = []
    ;   nonvar(List),
        List = [Element|Rest]
    ->  Shown = [Part|Parts],
        portrayed(Element, Hook, Options, Depth, Part),
        elements(Rest, Hook, Options, Depth, Parts)
    ;   portrayed(List, Hook, Options, Depth, Shown)
    ).

write_attributes(dots, _) :- write('...').
write_attributes(write, Variable) :- get_attrs(Variable, All), format('~w', [All]).
write_attributes(portray, Variable) :- get_attrs(Variable, All), portray_attributes(All, Variable).

portray_attributes(att(Module, Value, Others), Variable) :-
    (   Module == freeze
    ->  format('freeze(~w, ~w)', [Variable, Value])
    ;   current_predicate(Module:attr_portray_hook/2)
    ->  ignore(Module:attr_portray_hook(Value, Variable))
    ;   format('~w = ...', [Module])
    ),
    ( Others == [] -> true ; write(', '), portray_attributes(Others, Variable) ).

run_hook(_:(-), _, _) :-
    !,
    fail.
run_hook(_:[], Term, _) :-
    !,
    user:portray(Term).
run_hook(Hook, Term, Options) :-
    call(Hook, Term, Options).
