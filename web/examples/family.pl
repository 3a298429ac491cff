% A family tree. A fact says what is so, and a rule what follows from it.
% Names with a capital are variables. Who are Ada's grandchildren?
% Press Next for each further answer, and Why for the proof.
%
%     ?- grandparent(ada, Who).
%
% Then try ancestor(Who, gus), siblings(dot, Who),
% and one that is false: grandparent(ben, fay).

% parent(Parent, Child)
parent(ada, ben).
parent(ada, cleo).
parent(ben, dot).
parent(ben, eli).
parent(cleo, fay).
parent(dot, gus).

% Read ":-" as "if", and "," as "and".
grandparent(Elder, Child) :-
    parent(Elder, Parent),
    parent(Parent, Child).

siblings(One, Other) :-
    parent(Parent, One),
    parent(Parent, Other),
    One \= Other.

% A rule may use itself.
ancestor(Elder, Person) :-
    parent(Elder, Person).
ancestor(Elder, Person) :-
    parent(Elder, Child),
    ancestor(Child, Person).
