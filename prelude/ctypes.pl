% Character classes under their names in Quintus Prolog. New programs use code_type/2.

:- module(ctypes,
          [ is_alnum/1, is_alpha/1, is_ascii/1, is_cntrl/1, is_csym/1, is_csymf/1, is_digit/1,
            is_graph/1, is_lower/1, is_upper/1, is_period/1, is_punct/1, is_quote/1, is_space/1,
            is_white/1, is_newline/1, is_endfile/1, is_endline/1, is_print/1, is_newpage/1,
            is_paren/2, is_digit/3, upper_lower/2, to_lower/2, to_upper/2
          ]).

%!  is_alnum(?Code) is nondet.
%   The same as code_type(Code, alnum).
is_alnum(Code) :- code_type(Code, alnum).

%!  is_alpha(?Code) is nondet.
%   The same as code_type(Code, alpha).
is_alpha(Code) :- code_type(Code, alpha).

%!  is_ascii(?Code) is nondet.
%   The same as code_type(Code, ascii).
is_ascii(Code) :- code_type(Code, ascii).

%!  is_cntrl(?Code) is nondet.
%   The same as code_type(Code, cntrl).
is_cntrl(Code) :- code_type(Code, cntrl).

%!  is_csym(?Code) is nondet.
%   The same as code_type(Code, csym).
is_csym(Code) :- code_type(Code, csym).

%!  is_csymf(?Code) is nondet.
%   The same as code_type(Code, csymf).
is_csymf(Code) :- code_type(Code, csymf).

%!  is_digit(?Code) is nondet.
%   The same as code_type(Code, digit).
is_digit(Code) :- code_type(Code, digit).

%!  is_graph(?Code) is nondet.
%   The same as code_type(Code, graph).
is_graph(Code) :- code_type(Code, graph).

%!  is_lower(?Code) is nondet.
%   The same as code_type(Code, lower).
is_lower(Code) :- code_type(Code, lower).

%!  is_upper(?Code) is nondet.
%   The same as code_type(Code, upper).
is_upper(Code) :- code_type(Code, upper).

%!  is_period(?Code) is nondet.
%   The same as code_type(Code, period).
is_period(Code) :- code_type(Code, period).

%!  is_punct(?Code) is nondet.
%   The same as code_type(Code, punct).
is_punct(Code) :- code_type(Code, punct).

%!  is_quote(?Code) is nondet.
%   The same as code_type(Code, quote).
is_quote(Code) :- code_type(Code, quote).

%!  is_space(?Code) is nondet.
%   The same as code_type(Code, space).
is_space(Code) :- code_type(Code, space).

%!  is_white(?Code) is nondet.
%   The same as code_type(Code, white).
is_white(Code) :- code_type(Code, white).

%!  is_newline(?Code) is nondet.
%   The same as code_type(Code, newline).
is_newline(Code) :- code_type(Code, newline).

%!  is_endfile(?Code) is nondet.
%   The same as code_type(Code, end_of_file).
is_endfile(Code) :- code_type(Code, end_of_file).

%!  is_endline(?Code) is nondet.
%   The same as code_type(Code, end_of_line).
is_endline(Code) :- code_type(Code, end_of_line).

%!  is_print(?Code) is nondet.
%   Code is a visible character.
is_print(Code) :- code_type(Code, graph).

%!  is_newpage(?Code) is semidet.
%   Code is the form feed.
is_newpage(0'\f).

%!  is_paren(?Open, ?Close) is nondet.
%   Open and Close are matching brackets.
is_paren(0'(, 0')).
is_paren(0'[, 0']).
is_paren(0'{, 0'}).

%!  is_digit(?Code, +Base, ?Weight) is nondet.
%   Code is the digit of value Weight in Base.
is_digit(Code, Base, Weight) :-
    (   between(0'0, 0'9, Code), Weight is Code - 0'0
    ;   between(0'a, 0'z, Code), Weight is Code - 0'a + 10
    ;   between(0'A, 0'Z, Code), Weight is Code - 0'A + 10
    ),
    Weight < Base.

%!  upper_lower(?Upper, ?Lower) is nondet.
%   Upper and Lower are the two cases of one letter.
upper_lower(Upper, Lower) :- code_type(Upper, upper(Lower)).

%!  to_lower(+Code, -Lower) is det.
%   Lower is Code in lower case.
to_lower(Code, Lower) :-
    ( code_type(Code, upper(Other)) -> Lower = Other ; Lower = Code ).

%!  to_upper(+Code, -Upper) is det.
%   Upper is Code in upper case.
to_upper(Code, Upper) :-
    ( code_type(Code, lower(Other)) -> Upper = Other ; Upper = Code ).
