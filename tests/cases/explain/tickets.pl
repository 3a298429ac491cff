:- use_module(library(clpfd)).

age(ann, 9).
age(ben, 40).

price(Age, 0) :- Age < 12, !.
price(_, 8).

pays(Who, Price) :- age(Who, Age), price(Age, Price), Price > 0.

seats(A, B) :- [A, B] ins 1..3, A #< B, label([A, B]).
