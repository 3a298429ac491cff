% Lays out the lines of a report: row(Indent, Place, Text, Comment) in columns, and note(Indent, Text).
% After a `break` comes a blank line, and new columns.

:- module('$lines', [note//3, write_lines/1]).

note(Indent, Format, Arguments) --> { format(string(Text), Format, Arguments) }, [note(Indent, Text)].

write_lines(Lines) :-
    (   append(Section, [break|Rest], Lines)
    ->  write_section(Section),
        nl,
        write_lines(Rest)
    ;   write_section(Lines)
    ).

write_section(Lines) :-
    findall(Length, ( member(row(_, Place, _, _), Lines), string_length(Place, Length) ), Places),
    max_list([0|Places], PlaceWidth),
    findall(End,
            ( member(row(Indent, _, Text, Comment), Lines),
              Comment \== none,
              string_length(Text, Length),
              Length =< 44,
              End is Indent + Length
            ),
            Ends),
    max_list([0|Ends], TextEnd),
    forall(member(Line, Lines), write_line(Line, PlaceWidth, TextEnd)).

write_line(note(Indent, Text), _, _) :- format("~*c~s~n", [Indent, 0'\s, Text]).
write_line(row(Indent, Place, Text, Comment), PlaceWidth, TextEnd) :-
    Column is Indent + PlaceWidth + 3,
    format("~*c~s~t~*|~s", [Indent, 0'\s, Place, Column, Text]),
    (   Comment == none
    ->  nl
    ;   string_length(Text, Length),
        Gap is max(0, TextEnd - Indent - Length) + 3,
        format("~*c% ~s~n", [Gap, 0'\s, Comment])
    ).
