% Names from Quintus Prolog that programs still call.

:- module(quintus,
          [ abs/2, sign/2, floor/2, ceiling/2, round/2, sqrt/2, log/2, log10/2, sin/2, cos/2, tan/2,
            asin/2, acos/2, atan/2, atan2/3, pow/3, otherwise/0, simple/1, genarg/3, atom_char/2,
            raise_exception/1, on_exception/3, prolog_flag/2, compile/1, mode/1, no_style_check/1,
            date/1, skip_line/0, skip_line/1, current_stream/3, stream_position/3, unix/1,
            midstring/3, midstring/4, midstring/5, midstring/6
          ]).

:- meta_predicate
    on_exception(+, 0, 0),
    compile(:).

%!  abs(+X, -Y) is det.
%   Y is abs(X).
abs(X, Y) :- Y is abs(X).

%!  sign(+X, -Y) is det.
%   Y is sign(X).
sign(X, Y) :- Y is sign(X).

%!  floor(+X, -Y) is det.
%   Y is floor(X).
floor(X, Y) :- Y is floor(X).

%!  ceiling(+X, -Y) is det.
%   Y is ceiling(X).
ceiling(X, Y) :- Y is ceiling(X).

%!  round(+X, -Y) is det.
%   Y is round(X).
round(X, Y) :- Y is round(X).

%!  sqrt(+X, -Y) is det.
%   Y is sqrt(X).
sqrt(X, Y) :- Y is sqrt(X).

%!  log(+X, -Y) is det.
%   Y is log(X).
log(X, Y) :- Y is log(X).

%!  log10(+X, -Y) is det.
%   Y is log10(X).
log10(X, Y) :- Y is log10(X).

%!  sin(+X, -Y) is det.
%   Y is sin(X).
sin(X, Y) :- Y is sin(X).

%!  cos(+X, -Y) is det.
%   Y is cos(X).
cos(X, Y) :- Y is cos(X).

%!  tan(+X, -Y) is det.
%   Y is tan(X).
tan(X, Y) :- Y is tan(X).

%!  asin(+X, -Y) is det.
%   Y is asin(X).
asin(X, Y) :- Y is asin(X).

%!  acos(+X, -Y) is det.
%   Y is acos(X).
acos(X, Y) :- Y is acos(X).

%!  atan(+X, -Y) is det.
%   Y is atan(X).
atan(X, Y) :- Y is atan(X).

%!  atan2(+Y, +X, -Angle) is det.
%   Angle is atan2(Y, X).
atan2(Y, X, Angle) :- Angle is atan2(Y, X).

%!  pow(+Base, +Exponent, -Power) is det.
%   Power is Base ** Exponent.
pow(Base, Exponent, Power) :- Power is Base ** Exponent.

%!  otherwise is det.
%   Succeeds. It marks the last branch of an if-then-else.
otherwise.

%!  simple(@Term) is semidet.
%   Term is not compound.
simple(Term) :- \+ compound(Term).

%!  genarg(?Index, +Term, ?Argument) is nondet.
%   The same as arg/3.
genarg(Index, Term, Argument) :- arg(Index, Term, Argument).

%!  atom_char(?Char, ?Code) is det.
%   The same as char_code/2.
atom_char(Char, Code) :- char_code(Char, Code).

%!  raise_exception(+Ball) is det.
%   The same as throw/1.
raise_exception(Ball) :- throw(Ball).

%!  on_exception(?Ball, :Goal, :Recovery) is nondet.
%   The same as catch(Goal, Ball, Recovery).
on_exception(Ball, Goal, Recovery) :- catch(Goal, Ball, Recovery).

%!  prolog_flag(?Flag, ?Value) is nondet.
%   The same as current_prolog_flag/2.
prolog_flag(Flag, Value) :- current_prolog_flag(Flag, Value).

%!  compile(:Files) is det.
%   The same as consult/1.
compile(Files) :- consult(Files).

%!  mode(+Declarations) is det.
%   Has no effect: mode declarations only document a program.
mode(_).

%!  no_style_check(+Check) is semidet.
%   Turns off the warning single_var, discontiguous or multiple.
no_style_check(single_var) :- style_check(-singleton).
no_style_check(discontiguous) :- style_check(-(discontiguous)).
no_style_check(multiple).

%!  date(-Date) is det.
%   Date is today, as date(Year, Month, Day).
date(date(Year, Month, Day)) :-
    get_time(Now),
    stamp_date_time(Now, date(Year, Month, Day, _, _, _, _, _, _), local).

%!  skip_line is det.
%   Reads past the next newline of the current input.
skip_line :- skip(0'\n).

%!  skip_line(+Stream) is det.
%   Reads past the next newline of Stream.
skip_line(Stream) :- skip(Stream, 0'\n).

%!  current_stream(?File, ?Mode, ?Stream) is nondet.
%   Stream is open on File, a name or a descriptor, in Mode.
current_stream(File, Mode, Stream) :-
    stream_property(Stream, mode(Mode)),
    (   stream_property(Stream, file_name(Name))
    ->  File = Name
    ;   stream_property(Stream, file_no(File))
    ).

%!  stream_position(+Stream, -Old, +New) is det.
%   Stream was at position Old, and is now at New.
stream_position(Stream, Old, New) :-
    stream_property(Stream, position(Old)),
    set_stream_position(Stream, New).

%!  unix(+Request) is semidet.
%   Serves argv(List), args(List), cd(Folder), access(File, 0), shell(Line) and system(Line).
unix(argv(Arguments)) :-
    current_prolog_flag(argv, Atoms),
    maplist(number_or_atom, Atoms, Arguments).
unix(args(Arguments)) :- current_prolog_flag(os_argv, Arguments).
unix(cd(Folder)) :- working_directory(_, Folder).
unix(access(File, 0)) :- access_file(File, read).
unix(shell(Line)) :- shell(Line).
unix(system(Line)) :- shell(Line).

number_or_atom(Atom, Value) :-
    ( atom_number(Atom, Number) -> Value = Number ; Value = Atom ).

%!  midstring(?Whole, ?Middle, ?Fringes) is nondet.
%   Whole is the atom Fringes with Middle put somewhere in it.
midstring(Whole, Middle, Fringes) :- midstring(Whole, Middle, Fringes, _, _, _).

%!  midstring(?Whole, ?Middle, ?Fringes, ?Before) is nondet.
%   Like midstring/3, with Before characters ahead of Middle.
midstring(Whole, Middle, Fringes, Before) :- midstring(Whole, Middle, Fringes, Before, _, _).

%!  midstring(?Whole, ?Middle, ?Fringes, ?Before, ?Length) is nondet.
%   Like midstring/4, where Middle has Length characters.
midstring(Whole, Middle, Fringes, Before, Length) :-
    midstring(Whole, Middle, Fringes, Before, Length, _).

%!  midstring(?Whole, ?Middle, ?Fringes, ?Before, ?Length, ?After) is nondet.
%   Like midstring/5, with After characters behind Middle.
midstring(Whole, Middle, Fringes, Before, Length, After) :-
    (   nonvar(Whole)
    ->  sub_atom(Whole, Before, Length, After, Middle),
        sub_atom(Whole, 0, Before, _, Front),
        sub_atom(Whole, _, After, 0, Back),
        atom_concat(Front, Back, Fringes)
    ;   atom_length(Middle, Length),
        sub_atom(Fringes, 0, Before, After, Front),
        sub_atom(Fringes, Before, After, 0, Back),
        atomic_list_concat([Front, Middle, Back], Whole)
    ).
