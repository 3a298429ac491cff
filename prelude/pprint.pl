% Writing a term over several indented lines where it does not fit on one.

:- module(prolog_pretty_print, [print_term/2]).

%!  print_term(+Term, +Options) is det.
%   Takes output/1, left_margin/1, right_margin/1, tab_width/1, indent_arguments/1, operators/1, write_options/1, fullstop/1 and nl/1.
print_term(Term, Options) :-
    current_output(Current),
    option(output(Out), Options, Current),
    option(left_margin(Left), Options, 0),
    option(write_options(Writing0), Options, [quoted(true), numbervars(true), portray(true)]),
    ( option(operators(false), Options) -> Writing = [ignore_ops(true)|Writing0] ; Writing = Writing0 ),
    copy_term_nat(Term, Copy),
    (   cyclic_term(Copy)
    ->  write_term(Out, Copy, [cycles(true)|Writing])
    ;   ( option(numbervars(true), Writing) -> numbervars(Copy, 0, _, [singletons(true)]) ; true ),
        lay_out(Copy, 1200, Left, style(Out, Writing, Options))
    ),
    ( option(fullstop(true), Options) -> write(Out, '.') ; true ),
    ( option(nl(true), Options) -> nl(Out) ; true ).

lay_out(Term, Priority, Column, Style) :-
    Style = style(Out, Writing, Options),
    option(right_margin(Right), Options, 72),
    Room is max(0, Right - Column - 1),
    (   compound(Term),
        \+ is_unbroken(Term),
        \+ write_length(Term, _, [max_length(Room), priority(Priority)|Writing])
    ->  break_up(Term, Priority, Column, Style)
    ;   write_term(Out, Term, [priority(Priority)|Writing])
    ).

is_unbroken('$VAR'(_)).
is_unbroken((_, _)).

break_up([First|Rest], _, Column, Style) :-
    !,
    Inner is Column + 2,
    put(Style, '[ '),
    elements(First, Rest, Inner, Style),
    new_line(Column, Style),
    put(Style, ']').
break_up(Dict, _, Column, Style) :-
    is_dict(Dict),
    !,
    Style = style(_, Writing, _),
    dict_pairs(Dict, Tag, Pairs),
    format(string(Opening), '~W{', [Tag, Writing]),
    put(Style, Opening),
    string_length(Opening, Width),
    Brace is Column + Width - 1,
    Inner is Brace + 2,
    put(Style, ' '),
    entries(Pairs, Inner, Style),
    new_line(Brace, Style),
    put(Style, '}').
break_up(Term, Priority, Column, Style) :-
    Style = style(Out, Writing, _),
    \+ option(ignore_ops(true), Writing),
    compound_name_arguments(Term, Name, [Left, Right]),
    current_op(Own, Type, user:Name),
    infix(Type, LeftLess, RightLess),
    !,
    LeftPriority is Own - LeftLess,
    RightPriority is Own - RightLess,
    ( Own > Priority -> put(Style, '(') ; true ),
    lay_out(Left, LeftPriority, Column, Style),
    format(Out, ' ~q ', [Name]),
    lay_out(Right, RightPriority, Column, Style),
    ( Own > Priority -> put(Style, ')') ; true ).
break_up(Term, Priority, Column, Style) :-
    Style = style(Out, Writing, Options),
    option(indent_arguments(Indent), Options, auto),
    (   Indent \== false,
        compound_name_arguments(Term, Name, [First|Rest])
    ->  format(string(Opening), '~W(', [Name, Writing]),
        put(Style, Opening),
        (   integer(Indent)
        ->  Inner is Column + Indent,
            new_line(Inner, Style)
        ;   string_length(Opening, Width),
            Inner is Column + Width
        ),
        elements(First, Rest, Inner, Style),
        put(Style, ')')
    ;   write_term(Out, Term, [priority(Priority)|Writing])
    ).

infix(xfx, 1, 1).
infix(xfy, 1, 0).
infix(yfx, 0, 1).

elements(Element, Rest, Column, Style) :-
    lay_out(Element, 999, Column, Style),
    (   Rest == []
    ->  true
    ;   nonvar(Rest), Rest = [Next|More]
    ->  put(Style, ','),
        new_line(Column, Style),
        elements(Next, More, Column, Style)
    ;   Bar is Column - 2,
        new_line(Bar, Style),
        put(Style, '| '),
        lay_out(Rest, 999, Column, Style)
    ).

entries([], _, _).
entries([Key-Value|Pairs], Column, Style) :-
    Style = style(_, Writing, _),
    format(string(Label), '~W:', [Key, Writing]),
    put(Style, Label),
    string_length(Label, Width),
    Inner is Column + Width,
    lay_out(Value, 999, Inner, Style),
    ( Pairs == [] -> true ; put(Style, ','), new_line(Column, Style) ),
    entries(Pairs, Column, Style).

put(style(Out, _, _), Text) :-
    write(Out, Text).

new_line(Column, style(Out, _, Options)) :-
    option(tab_width(Width), Options, 8),
    ( Width > 0 -> divmod(Column, Width, Tabs, Spaces) ; Tabs = 0, Spaces = Column ),
    format(Out, '~n~*c~*c', [Tabs, 0'\t, Spaces, 0'\s]).
