% Simple control of a terminal, with ANSI sequences.

:- module(tty, [tty_clear/0, tty_flash/0, tty_goto/2, menu/3]).

%!  tty_clear is det.
%   Clears the screen.
tty_clear :-
    write('\e[H\e[2J'),
    flush_output.

%!  tty_flash is det.
%   Flashes the screen.
tty_flash :-
    write('\e[?5h'),
    flush_output,
    sleep(0.1),
    write('\e[?5l'),
    flush_output.

%!  tty_goto(+Column, +Row) is det.
%   Moves the cursor. The top left corner is 0, 0.
tty_goto(Column, Row) :-
    maplist(must_be(integer), [Column, Row]),
    Across is Column + 1,
    Down is Row + 1,
    format('\e[~d;~dH', [Down, Across]).

%!  menu(+Title, +Options, -Choice) is semidet.
%   Shows Options, each Choice:Description, and reads the number of one. Fails at the end of the input.
menu(Title, Options, Choice) :-
    must_be(list, Options),
    tty_clear,
    format('~w~n~n', [Title]),
    forall(nth1(Number, Options, _:Description), format('~t~d~4|) ~w~n', [Number, Description])),
    choose(Options, Chosen),
    Choice = Chosen.

choose(Options, Choice) :-
    format('~nYour choice? '),
    flush_output,
    read_line_to_string(user_input, Line),
    Line \== end_of_file,
    (   catch(number_string(Number, Line), error(syntax_error(_), _), fail),
        integer(Number),
        Number > 0,
        nth1(Number, Options, Choice:_)
    ->  true
    ;   choose(Options, Choice)
    ).
