% The Quintus names for the tests of code_type/2.

:- module(ctypes,
          [ is_alnum/1, is_alpha/1, is_ascii/1, is_cntrl/1, is_csym/1, is_csymf/1, is_digit/1, is_digit/3,
            is_endfile/1, is_endline/1, is_graph/1, is_lower/1, is_newline/1, is_newpage/1, is_paren/2,
            is_period/1, is_print/1, is_punct/1, is_quote/1, is_space/1, is_upper/1, is_white/1,
            to_lower/2, to_upper/2, upper_lower/2
          ]).

%!  is_alnum(?Code) is nondet.
%   Code is a letter or a digit.
is_alnum(Code) :- code_type(Code, alnum).

%!  is_alpha(?Code) is nondet.
%   Code is a letter.
is_alpha(Code) :- code_type(Code, alpha).

%!  is_ascii(?Code) is nondet.
%   Code is in ASCII.
is_ascii(Code) :- code_type(Code, ascii).

%!  is_cntrl(?Code) is nondet.
%   Code is a control character.
is_cntrl(Code) :- code_type(Code, cntrl).

%!  is_csym(?Code) is nondet.
%   Code is a letter, a digit or an underscore.
is_csym(Code) :- code_type(Code, csym).

%!  is_csymf(?Code) is nondet.
%   Code is a letter or an underscore.
is_csymf(Code) :- code_type(Code, csymf).

%!  is_digit(?Code) is nondet.
%   Code is a digit from 0 to 9.
is_digit(Code) :- code_type(Code, digit).

%!  is_endfile(?Code) is nondet.
%   Code is the mark for the end of a file.
is_endfile(Code) :- code_type(Code, end_of_file).

%!  is_endline(?Code) is nondet.
%   Code is one of the characters that end a line.
is_endline(Code) :- code_type(Code, end_of_line).

%!  is_graph(?Code) is nondet.
%   Code is a visible character.
is_graph(Code) :- code_type(Code, graph).

%!  is_lower(?Code) is nondet.
%   Code is a lower-case letter.
is_lower(Code) :- code_type(Code, lower).

%!  is_newline(?Code) is nondet.
%   Code is the newline.
is_newline(Code) :- code_type(Code, newline).

%!  is_period(?Code) is nondet.
%   Code is a full stop, a question mark or an exclamation mark.
is_period(Code) :- code_type(Code, period).

%!  is_print(?Code) is nondet.
%   Code is a visible character.
is_print(Code) :- code_type(Code, graph).

%!  is_punct(?Code) is nondet.
%   Code is visible, and not a letter or a digit.
is_punct(Code) :- code_type(Code, punct).

%!  is_quote(?Code) is nondet.
%   Code is a single, double or back quote.
is_quote(Code) :- code_type(Code, quote).

%!  is_space(?Code) is nondet.
%   Code is white space of any kind.
is_space(Code) :- code_type(Code, space).

%!  is_upper(?Code) is nondet.
%   Code is an upper-case letter.
is_upper(Code) :- code_type(Code, upper).

%!  is_white(?Code) is nondet.
%   Code is a space or a tab.
is_white(Code) :- code_type(Code, white).

%!  is_newpage(?Code) is semidet.
%   Code is the form feed.
is_newpage(0'\f).

%!  is_paren(?Open, ?Close) is nondet.
%   Open and Close are a pair of round, square or curly brackets.
is_paren(0'(, 0')).
is_paren(0'[, 0']).
is_paren(0'{, 0'}).

%!  is_digit(?Code, ?Base, ?Weight) is nondet.
%   Code is the digit or letter with that Weight in a Base from 2 to 36.
is_digit(Code, Base, Weight) :-
    between(2, 36, Base),
    Largest is Base - 1,
    (   var(Code)
    ->  between(0, Largest, Weight),
        (   Weight < 10
        ->  Code is 0'0 + Weight
        ;   Code is 0'a + Weight - 10
        )
    ;   (   between(0'0, 0'9, Code)
        ->  Weight is Code - 0'0
        ;   to_lower(Code, Letter),
            between(0'a, 0'z, Letter),
            Weight is Letter - 0'a + 10
        ),
        Weight =< Largest
    ).

%!  to_lower(?Code, ?Lower) is nondet.
%   Lower is Code in lower case, or Code itself if it has none.
to_lower(Code, Lower) :- code_type(Lower, to_lower(Code)).

%!  to_upper(?Code, ?Upper) is nondet.
%   Upper is Code in upper case, or Code itself if it has none.
to_upper(Code, Upper) :- code_type(Upper, to_upper(Code)).

%!  upper_lower(?Upper, ?Lower) is nondet.
%   Upper and Lower are the two cases of one letter.
upper_lower(Upper, Lower) :- code_type(Upper, upper(Lower)).
