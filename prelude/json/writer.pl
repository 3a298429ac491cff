% Writes a term as JSON. An array or an object goes on one line if it fits, and otherwise has a line for each item.
%
% Style is style(Stream, Constants, Step, Tab, Options). Width is that of a line, or 0 for no limit.

:- module('$json_writer', [write_json/4]).

:- use_module(library(error), [must_be/2, type_error/2, instantiation_error/1]).
:- use_module(library(option), [option/2, option/3]).

write_json(Out, Term, Constants, Options) :-
    option(width(Width), Options, 72),
    option(indent(Indent), Options, 0),
    option(step(Step), Options, 2),
    option(tab(Tab), Options, 8),
    must_be(list(nonneg), [Width, Indent]),
    must_be(list(positive_integer), [Step, Tab]),
    line_position(Out, Column),
    ( Column > Indent -> Gap = ' ' ; Gap = '' ),
    value(Term, Gap, Indent, Width, style(Out, Constants, Step, Tab, Options)).

% Gap goes before an opening bracket.
value(Term, Gap, Indent, Width, Style) :-
    Style = style(Out, _, _, _, Options),
    (   nonvar(Term),
        json:json_write_hook(Term, Out, Style, Options)
    ->  true
    ;   kind(Term, Style, Kind),
        write_kind(Kind, Gap, Indent, Width, Style)
    ).

% Kind is plain(Atomic), text(Text), or items(Open, Close, Items) where an item is a value(Term) or a Name-Term.
kind(Term, _, _), var(Term) => instantiation_error(Term).
kind(Term, style(_, Constants, _, _, _), Kind), member(Name-Constant, Constants), Constant == Term => Kind = plain(Name).
kind(Term, _, Kind), integer(Term) => Kind = plain(Term).
kind(Term, _, Kind), number(Term), abs(Term) < inf => Float is float(Term), Kind = plain(Float).
kind(Term, _, Kind), ( atom(Term) ; string(Term) ) => Kind = text(Term).
kind(Term, _, Kind), is_list(Term) => maplist([Element, value(Element)]>>true, Term, Items), Kind = items('[', ']', Items).
kind(json(Members), _, Kind) => must_be(list, Members), maplist(named, Members, Items), Kind = items('{', '}', Items).
kind(Dict, style(_, _, _, _, Options), Kind), is_dict(Dict, Tag) =>
    ( json:json_dict_pairs(Dict, Pairs) -> true ; dict_pairs(Dict, _, Pairs) ),
    ( nonvar(Tag), option(tag(Name), Options), Name \== '' -> Items = [Name-Tag|Pairs] ; Items = Pairs ),
    Kind = items('{', '}', Items).
kind(#(Term), _, Kind) => ( ( atom(Term) ; string(Term) ) -> Text = Term ; term_string(Term, Text) ), Kind = text(Text).
kind(Term, style(_, _, _, _, Options), Kind), option(serialize_unknown(true), Options) =>
    term_string(Term, Text),
    Kind = text(Text).
kind(Term, _, _) => type_error(json_term, Term).

named(Member, _), var(Member) => instantiation_error(Member).
named(Name = Value, Item) => Item = Name-Value.
named(Name-Value, Item) => Item = Name-Value.
named(Member, Item), compound(Member), compound_name_arguments(Member, Name, [Value]) => Item = Name-Value.
named(Member, _) => type_error(pair, Member).

write_kind(plain(Atomic), _, _, _, style(Out, _, _, _, _)) :- write(Out, Atomic).
write_kind(text(Text), _, _, _, style(Out, _, _, _, _)) :- quoted(Out, Text).
write_kind(items(Open, Close, Items), Gap, Indent, Width, Style) :-
    Style = style(Out, _, Step, _, _),
    write(Out, Gap),
    write(Out, Open),
    Room is Width - Indent,
    (   Items == []
    ->  true
    ;   ( Width =:= 0 ; fits(items(Open, Close, Items), Style, Room, _) )
    ->  in_line(Items, Style),
        ( Close == ']' -> write(Out, ' ') ; true )
    ;   Inner is Indent + Step,
        on_lines(Items, Inner, Width, Style),
        new_line(Indent, Style)
    ),
    write(Out, Close).

in_line([Item|Items], Style) :-
    item(Item, ' ', 0, 0, Style),
    ( Items == [] -> true ; arg(1, Style, Out), write(Out, ', '), in_line(Items, Style) ).

on_lines([Item|Items], Indent, Width, Style) :-
    new_line(Indent, Style),
    item(Item, '', Indent, Width, Style),
    ( Items == [] -> true ; arg(1, Style, Out), write(Out, ','), on_lines(Items, Indent, Width, Style) ).

item(value(Term), Gap, Indent, Width, Style) :- value(Term, Gap, Indent, Width, Style).
item(Name-Term, _, Indent, Width, Style) :-
    arg(1, Style, Out),
    name_text(Name, Text),
    quoted(Out, Text),
    write(Out, :),
    value(Term, ' ', Indent, Width, Style).

name_text(Name, Text) :-
    ( integer(Name) -> number_string(Name, Text) ; atom(Name) -> Text = Name ; text_to_string(Name, Text) ).

new_line(Indent, style(Out, _, _, Tab, _)) :-
    divmod(Indent, Tab, Tabs, Spaces),
    format(Out, '~n~*c~*c', [Tabs, 0'\t, Spaces, 0'\s]).

% Room is left of Room0 when the value has been written. Fails as soon as there is none.
fits(plain(Atomic), _, Room0, Room) :- atom_length(Atomic, Length), take(Length, Room0, Room).
fits(text(Text), _, Room0, Room) :- string_length(Text, Length), take(Length + 2, Room0, Room).
fits(items(_, _, Items), Style, Room0, Room) :-
    ( Items == [] -> take(2, Room0, Room) ; foldl(item_fits(Style), Items, Room0, Room) ).

% An item comes with two more characters: a comma and a space, or else the brackets.
item_fits(Style, Item, Room0, Room) :-
    (   Item = Name-Term
    ->  name_text(Name, Text),
        string_length(Text, Length),
        take(Length + 6, Room0, Room1)
    ;   Item = value(Term),
        take(2, Room0, Room1)
    ),
    % A term that only a hook can write is not measured.
    ( catch(kind(Term, Style, Kind), error(type_error(json_term, _), _), fail) -> fits(Kind, Style, Room1, Room) ; Room = Room1 ).

take(Amount, Room0, Room) :- Room is Room0 - Amount, Room >= 0.

% With `</` escaped, the text can stand in a page's <script>.
quoted(Out, Text) :-
    '$json_string'(Text, Quoted),
    (   sub_string(Quoted, _, _, _, "</")
    ->  atomic_list_concat(Parts, '</', Quoted),
        atomic_list_concat(Parts, '<\\/', Safe),
        write(Out, Safe)
    ;   write(Out, Quoted)
    ).
