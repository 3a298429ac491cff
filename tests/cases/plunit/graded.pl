% A submission with one fault of each kind. graded.plt has its tests.

len([], 1).
len([_|Tail], N) :- len(Tail, M), N is M + 1.

spin :- spin.

stubborn :- catch(spin, _, true), stubborn.

product(N, F) :- F is N * G, G = 1.
