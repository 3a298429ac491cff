% The layout of portray_clause/1: where lines break and how far they are indented.
%
% Variables have been bound to '$VAR'(Name). Style is style(Module, WriteOptions). Each predicate starts
% writing at the column Indent and leaves the cursor after its last character.

:- module('$clause_layout', ['$print_clause'/4]).

%!  '$print_clause'(+Stream, +Clause, +Indent, +Style) is det.
%   Prints Clause, a full stop and a newline.
'$print_clause'(Stream, Clause, Indent, Style) :-
    with_output_to(string(Text), ( tab(Indent), clause_layout(Clause, Indent, Style) )),
    (   sub_atom(Text, _, 1, 0, Last),
        char_type(Last, prolog_symbol)
    ->  format(Stream, "~w .~n", [Text])
    ;   format(Stream, "~w.~n", [Text])
    ).

clause_layout(Clause, _, Style) :-
    \+ acyclic_term(Clause),
    !,
    plain(Clause, 1200, Style).
clause_layout((Head :- true), _, Style) :-
    !,
    plain(Head, 1200, Style).
clause_layout(Clause, Indent, Style) :-
    rule_parts(Clause, Head, Neck, Body),
    !,
    plain(Head, 1199, Style),
    format(" ~w", [Neck]),
    Inner is Indent + 4,
    new_line(Inner),
    body(Body, Inner, Style).
clause_layout((:- module(Name, Exports)), Indent, Style) :-
    is_list(Exports),
    !,
    write(':- module('),
    plain(Name, 999, Style),
    write(','),
    Inner is Indent + 10,
    new_line(Inner),
    list(Exports, Inner, Style),
    write(')').
clause_layout(Clause, Indent, Style) :-
    directive_parts(Clause, Neck, Goal),
    !,
    format("~w ", [Neck]),
    Inner is Indent + 3,
    body(Goal, Inner, Style).
clause_layout(Clause, Indent, Style) :-
    (   control(Clause)
    ;   Clause = (\+ _)
    ;   Clause = {_}
    ;   control_arguments(Clause, Style, _)
    ),
    !,
    body(Clause, Indent, Style).
clause_layout(Fact, _, Style) :-
    plain(Fact, 1200, Style).

rule_parts((Head :- Body), Head, :-, Body).
rule_parts((Head --> Body), Head, -->, Body).
rule_parts((Head => Body), Head, =>, Body).

directive_parts((:- Goal), :-, Goal).
directive_parts((?- Goal), ?-, Goal).

control((_, _)).
control(Goal) :- branching(Goal).

branching((_ ; _)).
branching((_ -> _)).
branching((_ *-> _)).

body((First, Rest), Indent, Style) :-
    !,
    (   First = (Left, Right)
    ->  goal(Left, Indent, Style),
        next_goal(Indent),
        body(Right, Indent, Style)
    ;   goal(First, Indent, Style)
    ),
    next_goal(Indent),
    body(Rest, Indent, Style).
body(Goal, Indent, Style) :-
    goal(Goal, Indent, Style).

next_goal(Indent) :-
    write(','),
    new_line(Indent).

goal(Goal, Indent, Style) :-
    branching(Goal),
    !,
    write('(   '),
    alternatives(Goal, Indent, Style),
    new_line(Indent),
    write(')').
goal((First, Rest), Indent, Style) :-
    !,
    enclosed('(', (First, Rest), ')', Indent, Style).
goal({Goal}, Indent, Style) :-
    !,
    enclosed('{', Goal, '}', Indent, Style).
goal(\+ Goal, Indent, Style) :-
    !,
    write('\\+ '),
    Inner is Indent + 3,
    goal(Goal, Inner, Style).
goal(Goal, Indent, Style) :-
    control_arguments(Goal, Style, Modes),
    !,
    Goal =.. [Name|Arguments],
    pairs_keys_values(Pairs, Modes, Arguments),
    arguments(Name, Pairs, meta_argument, Indent, Style).
goal(Goal, Indent, Style) :-
    term(Goal, Indent, Style).

enclosed(Open, Goal, Close, Indent, Style) :-
    format("~w ", [Open]),
    Inner is Indent + 2,
    body(Goal, Inner, Style),
    new_line(Indent),
    write(Close).

alternatives((Either ; Or), Indent, Style) :-
    !,
    branch(Either, inner, Indent, Style),
    new_line(Indent),
    write(';   '),
    alternatives(Or, Indent, Style).
alternatives(Goal, Indent, Style) :-
    branch(Goal, last, Indent, Style).

branch(Goal, Place, Indent, Style) :-
    Inner is Indent + 4,
    (   conditional(Goal, If, Arrow, Then)
    ->  body(If, Inner, Style),
        new_line(Indent),
        write(Arrow),
        (   Place == last
        ->  branch(Then, last, Indent, Style)
        ;   body(Then, Inner, Style)
        )
    ;   body(Goal, Inner, Style)
    ).

conditional((If -> Then), If, '->  ', Then).
conditional((If *-> Then), If, '*-> ', Then).

% Goal calls an argument that is itself a conjunction or a disjunction.
control_arguments(Goal, style(Module, _), Modes) :-
    compound(Goal),
    Goal \= _:_,
    once(( arg(_, Goal, Some), control(Some) )),
    predicate_property(Module:Goal, meta_predicate(Declared)),
    once(( arg(Position, Declared, Mode), integer(Mode), arg(Position, Goal, Argument), control(Argument) )),
    Declared =.. [_|Modes].

meta_argument(Mode-Argument, Indent, Style) :-
    (   integer(Mode)
    ->  goal(Argument, Indent, Style)
    ;   term(Argument, Indent, Style)
    ).

term(Term, Indent, Style) :-
    (   Term = {Inside}
    ->  enclosed('{', Inside, '}', Indent, Style)
    ;   compound(Term),
        Term \= '$VAR'(_),
        \+ operator_term(Term, Style),
        too_wide(Term, Indent, Style)
    ->  (   Term = [_|_]
        ->  list(Term, Indent, Style)
        ;   is_dict(Term)
        ->  dict(Term, Indent, Style)
        ;   compound_name_arguments(Term, Name, Arguments),
            arguments(Name, Arguments, term, Indent, Style)
        )
    ;   plain(Term, 999, Style)
    ).

operator_term(Term, style(Module, _)) :-
    compound_name_arity(Term, Name, Arity),
    atom(Name),
    current_op(_, Type, Module:Name),
    atom_length(Type, Letters),
    Letters =:= Arity + 1.

% SWI-Prolog measures a term without quotes, and with its variables spelled `$VAR(N)`.
too_wide(Term, Indent, style(Module, _)) :-
    format(string(Text), "~W", [Term, [module(Module)]]),
    string_length(Text, Width),
    Indent + Width > 78.

arguments(Name, Arguments, Printer, Indent, Style) :-
    format(string(Opening), "~q(", [Name]),
    write(Opening),
    string_length(Opening, Width),
    Inner is Indent + Width,
    one_per_line(Arguments, Printer, Inner, Style, _),
    write(')').

dict(Dict, Indent, Style) :-
    dict_pairs(Dict, Tag, Pairs),
    text_of(Tag, Style, Name, Width),
    format("~w{ ", [Name]),
    Brace is Indent + Width,
    Inner is Brace + 2,
    one_per_line(Pairs, entry, Inner, Style, _),
    new_line(Brace),
    write('}').

entry(Key-Value, Indent, Style) :-
    text_of(Key, Style, Name, Width),
    text_of(Value, Style, Text, _),
    ( sub_atom(Name, _, 1, 0, Last), char_type(Last, prolog_symbol) -> Before = ' ' ; Before = '' ),
    ( sub_atom(Text, 0, 1, _, First), char_type(First, prolog_symbol) -> After = ' ' ; After = '' ),
    format("~w~w:~w", [Name, Before, After]),
    Inner is Indent + Width + 1,
    term(Value, Inner, Style).

text_of(Term, Style, Text, Width) :-
    with_output_to(string(Text), plain(Term, 999, Style)),
    string_length(Text, Width).

list([], _, _) :-
    !,
    write([]).
list(List, Indent, Style) :-
    write('[ '),
    Inner is Indent + 2,
    one_per_line(List, term, Inner, Style, Tail),
    new_line(Indent),
    (   Tail == []
    ->  true
    ;   write('| '),
        term(Tail, Inner, Style),
        new_line(Indent)
    ),
    write(']').

one_per_line([], _, _, _, []).
one_per_line([Item|Items], Printer, Indent, Style, Tail) :-
    call(Printer, Item, Indent, Style),
    (   Items = [_|_]
    ->  write(','),
        new_line(Indent),
        one_per_line(Items, Printer, Indent, Style, Tail)
    ;   Tail = Items
    ).

plain(Term, Priority, style(_, Options)) :-
    write_term(Term, [priority(Priority)|Options]).

new_line(Indent) :-
    nl,
    tab(Indent).
