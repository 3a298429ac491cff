% The interface of the solver that came before library(clpfd), on top of that library.

:- module(bounds,
          [ op(760, yfx, #<=>), op(750, xfy, #=>), op(750, yfx, #<=), op(740, yfx, #\/), op(730, yfx, #\),
            op(720, yfx, #/\), op(710, fy, #\),
            op(700, xfx, #>), op(700, xfx, #<), op(700, xfx, #>=), op(700, xfx, #=<), op(700, xfx, #=),
            op(700, xfx, #\=), op(700, xfx, in), op(550, xfx, ..),
            (in)/2, (#<=>)/2, (#=>)/2, (#<=)/2, (#\/)/2, (#/\)/2, (#\)/2, (#\)/1
          ]).

:- reexport(library(clpfd),
            [ (#=)/2, (#\=)/2, (#<)/2, (#=<)/2, (#>)/2, (#>=)/2, sum/3, all_different/1, lex_chain/1, tuples_in/2,
              serialized/2, label/1, labeling/2, indomain/1
            ]).

%!  in(?Variables, +Range) is semidet.
%   A variable, or each of a list of them, is in Low..High. The bounds are evaluated.
Variables in Range :-
    must_be(ground, Range),
    ( Range = Low..High -> From is Low, To is High ; type_error(range, Range) ),
    ( is_list(Variables) -> clpfd:ins(Variables, From..To) ; clpfd:in(Variables, From..To) ).

%!  #<=>(?P, ?Q) is semidet.
%   P and Q are both true or both false.
P #<=> Q :- post(P #<=> Q).

%!  #=>(?P, ?Q) is semidet.
%   If P is true, so is Q.
P #=> Q :- post(P #=> Q).

%!  #<=(?P, ?Q) is semidet.
%   If Q is true, so is P.
P #<= Q :- post(P #<= Q).

%!  #\/(?P, ?Q) is semidet.
%   P or Q is true.
P #\/ Q :- post(P #\/ Q).

%!  #/\(?P, ?Q) is semidet.
%   P and Q are true.
P #/\ Q :- post(P #/\ Q).

%!  #\(?P, ?Q) is semidet.
%   Exactly one of P and Q is true.
P #\ Q :- post(P #\ Q).

%!  #\(?P) is semidet.
%   P is false.
#\ P :- post(#\ P).

post(Old) :-
    must_be(acyclic, Old),
    renamed(Old, New),
    call(clpfd:New).

renamed(Old, New) :-
    (   compound(Old),
        compound_name_arguments(Old, OldName, OldArguments),
        connective(OldName, Name)
    ->  maplist(renamed, OldArguments, Arguments),
        New =.. [Name|Arguments]
    ;   New = Old
    ).

connective(#<=>, #<==>).
connective(#=>, #==>).
connective(#<=, #<==).
connective(#\/, #\/).
connective(#/\, #/\).
connective(#\, #\).
