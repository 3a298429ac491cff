% Names for the variables on one branch of a search, so that no two of them share one.
%
% A variable keeps the name that it has where it is first seen. If that name is taken, it gets a number: X, X_2, X_3.

:- module('$naming', [new_naming/2, name_variables/4, naming_names/2]).

new_naming(Names, naming(Names, Taken)) :-
    findall(Name-1, member(Name = _, Names), Pairs),
    sort(Pairs, Sorted),
    ord_list_to_assoc(Sorted, Taken).

% Names is a list of Name = Variable.
naming_names(naming(Names, _), Names).

% Names the variables of Term that are new to the branch, after the names that its clause gives them.
name_variables(Term, Written, naming(Known, Taken), Naming) :-
    include(is_unbound, Known, Open),
    term_variables(Term, Variables),
    foldl(name_variable(Variables), Written, naming(Open, Taken), Naming).

is_unbound(_ = Value) :- var(Value).

name_variable(Variables, Name = Variable, naming(Known, Taken0), naming(Names, Taken)) :-
    (   var(Variable),
        \+ ( member(_ = Named, Known), Named == Variable ),
        member(Each, Variables),
        Each == Variable
    ->  free_name(Name, Taken0, Free, Taken),
        append(Known, [Free = Variable], Names)
    ;   Names-Taken = Known-Taken0
    ).

free_name(Name, Taken0, Free, Taken) :-
    (   get_assoc(Name, Taken0, Last)
    ->  once(( between(Last, inf, Before),
               Number is Before + 1,
               atomic_list_concat([Name, '_', Number], Free),
               \+ get_assoc(Free, Taken0, _)
             )),
        put_assoc(Name, Taken0, Number, Taken1)
    ;   Free-Taken1 = Name-Taken0
    ),
    put_assoc(Free, Taken1, 1, Taken).
