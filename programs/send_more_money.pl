% In the sum SEND + MORE = MONEY each letter stands for its own digit, and no number begins with 0.
%
%     ?- money(Send + More = Money).

:- use_module(library(clpfd)).

money(Send + More = Money) :-
    Letters = [S, E, N, D, M, O, R, Y],
    Letters ins 0..9,
    all_different(Letters),
    spells([S, E, N, D], Send),
    spells([M, O, R, E], More),
    spells([M, O, N, E, Y], Money),
    Send + More #= Money,
    label(Letters).

spells([First|Digits], Number) :-
    First #\= 0,
    foldl(shift_in, Digits, First, Expr),
    Number #= Expr.

shift_in(Digit, Before, 10 * Before + Digit).
