% Makes print/1 and the toplevel show lists of character codes as text.

:- module(portray_text, [portray_text/1, set_portray_text/2, set_portray_text/3]).

:- multifile user:portray/1, is_text_code/1.
:- dynamic user:portray/1, changed/2.

%!  portray_text(+On) is det.
%   If On is `true`, lists of character codes are printed as `text`.
portray_text(On) :-
    set_portray_text(enabled, On).

%!  set_portray_text(+Key, +Value) is det.
%   Sets `enabled`, the `min_length` of a list that is shown as text, or the length above which an `ellipsis` is used.
set_portray_text(Key, Value) :-
    set_portray_text(Key, _, Value).

%!  set_portray_text(+Key, ?Old, +New) is det.
%   As set_portray_text/2, where Old is the value before.
set_portray_text(Key, Old, New) :-
    must_be(atom, Key),
    (   default(Key, Type, _)
    ->  setting(Key, Old),
        must_be(Type, New),
        retractall(changed(Key, _)),
        assertz(changed(Key, New))
    ;   domain_error(portray_text_setting, Key)
    ).

default(enabled, boolean, true).
default(min_length, nonneg, 3).
default(ellipsis, nonneg, 30).

setting(Key, Value) :-
    (   changed(Key, Current)
    ->  Value = Current
    ;   default(Key, _, Value)
    ).

user:portray(List) :-
    nonvar(List),
    List = [_|_],
    setting(enabled, true),
    acyclic_term(List),
    text_prefix(List, Codes, Tail),
    length(Codes, Length),
    setting(min_length, Shortest),
    Length >= Shortest,
    put_char('`'),
    put_shortened(Codes, Length),
    (   Tail == []
    ->  true
    ;   format("|~p", [Tail])
    ),
    put_char('`').

text_prefix(List, Codes, Tail) :-
    (   ( var(List) ; List == [] ; List = '$VAR'(_) )
    ->  Codes = [],
        Tail = List
    ;   List = [Code|More],
        integer(Code),
        once(text_code(Code)),
        Codes = [Code|Rest],
        text_prefix(More, Rest, Tail)
    ).

text_code(Code) :- is_text_code(Code).
text_code(Code) :- between(0x20, 0x7e, Code).
text_code(Code) :- escape(Code, _).

put_shortened(Codes, Length) :-
    setting(ellipsis, Longest),
    (   Length > Longest,
        Longest >= 5
    ->  Shown is Longest - 5,
        length(Start, Shown),
        append(Start, _, Codes),
        End = [_, _, _, _, _],
        once(append(_, End, Codes)),
        maplist(put_escaped, Start),
        write(...),
        maplist(put_escaped, End)
    ;   maplist(put_escaped, Codes)
    ).

put_escaped(Code) :-
    (   escape(Code, Letter)
    ->  put_char(\),
        put_char(Letter)
    ;   put_code(Code)
    ).

escape(0'\b, b).
escape(0'\t, t).
escape(0'\n, n).
escape(0'\r, r).
escape(0'\\, \).
escape(0'`, '`').
