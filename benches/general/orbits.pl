% Steps a few bodies under gravity: floating-point arithmetic.
pull(_, _, [], AX, AY, AX, AY).
pull(X, Y, [body(U, V, _, _, Mass)|Bodies], AX0, AY0, AX, AY) :-
    DX is U - X, DY is V - Y,
    Square is DX * DX + DY * DY + 0.01,
    Force is Mass / (Square * sqrt(Square)),
    AX1 is AX0 + DX * Force, AY1 is AY0 + DY * Force,
    pull(X, Y, Bodies, AX1, AY1, AX, AY).

moved(All, body(X, Y, VX, VY, Mass), body(X1, Y1, VX1, VY1, Mass)) :-
    pull(X, Y, All, 0.0, 0.0, AX, AY),
    VX1 is VX + AX * 0.001, VY1 is VY + AY * 0.001,
    X1 is X + VX1 * 0.001, Y1 is Y + VY1 * 0.001.

run(0, Bodies, Bodies) :- !.
run(N, Bodies, Final) :- maplist(moved(Bodies), Bodies, Next), M is N - 1, run(M, Next, Final).

main :-
    run(40000, [body(0.0, 0.0, 0.0, 0.0, 100.0), body(5.0, 0.0, 0.0, 4.4, 0.1),
                body(0.0, 9.0, -3.3, 0.0, 0.2), body(-14.0, 0.0, 0.0, -2.6, 0.1)], [_, body(X, _, _, _, _)|_]),
    Rounded is round(X * 1000),
    write(Rounded), nl.
