% Colour and emphasis on a terminal. Anywhere else the text is written plain.

:- module(ansi_term, [ansi_format/3, ansi_format/4, ansi_hyperlink/2, ansi_hyperlink/3]).

:- meta_predicate ansi_format(+, +, :), ansi_format(+, +, +, :).

%!  ansi_format(+Style, +Format, :Arguments) is det.
%   Like format/2, in a Style such as [bold, fg(red), bg('#203040')].
ansi_format(Style, Format, Arguments) :-
    current_output(Stream),
    ansi_format(Stream, Style, Format, Arguments).

%!  ansi_format(+Stream, +Style, +Format, :Arguments) is det.
%   Like ansi_format/3, on Stream.
ansi_format(Stream, Style, Format, Module:Arguments) :-
    (   '$shows_colour'(Stream)
    ->  phrase(style(Style), Codes),
        atomic_list_concat(Codes, ;, Sequence),
        Module:format(string(Text), Format, Arguments),
        format(Stream, '\e[~wm~s\e[0m', [Sequence, Text]),
        flush_output(Stream)
    ;   Module:format(Stream, Format, Arguments)
    ).

style(Style) --> { var(Style), !, instantiation_error(Style) }.
style([]) --> !.
style([Style|Styles]) --> !, style(Style), style(Styles).
style(Class) --> { class(Class, Style) }, !, style(Style).
style(Style) --> { must_be(ground, Style) }, attribute(Style), !.
style(Style) --> { domain_error(sgr_code, Style) }.

class(error, [bold, fg(red)]).
class(warning, fg(red)).
class(code, fg(blue)).
class(comment, fg(green)).

attribute(Name) --> { effect(Name, Code) }, [Code].
attribute(font(Font)) --> { Font == primary -> Code = 10 ; between(1, 9, Font), Code is 10 + Font }, [Code].
attribute(fg(Colour)) --> colour(30, Colour).
attribute(bg(Colour)) --> colour(40, Colour).
attribute(hfg(Colour)) --> named_colour(90, Colour).
attribute(hbg(Colour)) --> named_colour(100, Colour).
attribute(fg8(Colour)) --> [38, 5], palette_colour(Colour).
attribute(bg8(Colour)) --> [48, 5], palette_colour(Colour).
attribute(fg(Red, Green, Blue)) --> [38, 2], byte(Red), byte(Green), byte(Blue).
attribute(bg(Red, Green, Blue)) --> [48, 2], byte(Red), byte(Green), byte(Blue).

effect(reset, 0).
effect(bold, 1).
effect(faint, 2).
effect(italic, 3).
effect(underline, 4).
effect(blink(slow), 5).
effect(blink(rapid), 6).
effect(negative, 7).
effect(conceal, 8).
effect(crossed_out, 9).
effect(fraktur, 20).
effect(underline(double), 21).
effect(intensity(normal), 22).
effect(framed, 51).
effect(encircled, 52).
effect(overlined, 53).

colour(Base, Name) --> named_colour(Base, Name).
colour(Base, Hex) -->
    { atomic(Hex), atom_codes(Hex, [0'#|Codes]), maplist(hex_weight, Codes, Digits), channels(Digits, R, G, B),
      Code is Base + 8 },
    [Code, 2, R, G, B].

hex_weight(Code, Weight) :- code_type(Code, xdigit(Weight)).

channels([R, G, B], Red, Green, Blue) :- channels([R, R, G, G, B, B], Red, Green, Blue).
channels([R1, R0, G1, G0, B1, B0], Red, Green, Blue) :-
    Red is R1*16 + R0,
    Green is G1*16 + G0,
    Blue is B1*16 + B0.

named_colour(Base, Name) -->
    { Name == default -> Offset = 9 ; nth0(Offset, [black, red, green, yellow, blue, magenta, cyan, white], Name) },
    { Code is Base + Offset },
    [Code].

palette_colour(h(Name)) --> !, named_colour(8, Name).
palette_colour(Colour) --> named_colour(0, Colour) ; byte(Colour).

byte(Value) --> { integer(Value), between(0, 255, Value) }, [Value].

%!  ansi_hyperlink(+Stream, +Location) is det.
%   Writes Location, which is a URL, a file or File:Line.
ansi_hyperlink(Stream, Location) :-
    ansi_hyperlink(Stream, Location, Location).

%!  ansi_hyperlink(+Stream, +Location, +Label) is det.
%   Writes Label as a link to Location if the flag hyperlink_term is true, and otherwise Location.
ansi_hyperlink(Stream, Location, Label) :-
    (   current_prolog_flag(hyperlink_term, true)
    ->  url(Location, Url),
        format(Stream, '\e]8;;~w\e\\~w\e]8;;\e\\', [Url, Label])
    ;   write(Stream, Location)
    ).

url(Place:Line, Url) :- !, url(Place, File), format(atom(Url), '~w#~w', [File, Line]).
url(Url, Url) :- sub_atom(Url, _, _, _, '://'), !.
url(File, Url) :- absolute_file_name(File, Path), atom_concat('file://', Path, Url).
