% Collecting solutions in groups and in chunks.

:- module('$solutions', [bagof/3, setof/3, findnsols/4, findnsols/5]).

:- meta_predicate bagof(?, ^, -), setof(?, ^, -), findnsols(+, ?, 0, -), findnsols(+, ?, 0, -, ?).

%!  bagof(?Template, :Goal, -List) is nondet.
%   List holds the answers for one binding of the variables of Goal that are not in Template or marked with ^.
bagof(Template, Quantified, List) :-
    '$free_variables'(Template, Quantified, Goal, Witness),
    (   Witness == v
    ->  findall(Template, Goal, [First|Rest]),
        List = [First|Rest]
    ;   findall(Witness-Template, Goal, Pairs),
        '$group_solutions'(Pairs, [Group|Groups]),
        pick(Groups, Group, Witness-List)
    ).

pick(_, Group, Group).
pick([Next|Groups], _, Group) :- pick(Groups, Next, Group).

%!  setof(?Template, :Goal, -Set) is nondet.
%   Like bagof/3, with each list sorted and without duplicates.
setof(Template, Goal, Set) :-
    bagof(Template, Goal, List),
    sort(List, Set).

%!  findnsols(+Count, ?Template, :Goal, -List) is nondet.
%   Like findall/3, but gives at most Count answers at a time, and the next ones on backtracking.
findnsols(Count, Template, Goal, List) :- findnsols(Count, Template, Goal, List, []).

%!  findnsols(+Count, ?Template, :Goal, -List, ?Tail) is nondet.
%   Like findnsols/4, with a list that ends in Tail.
findnsols(Count, Template, Goal, List, Tail) :-
    ( compound(Count), Count = count(Size) -> Limit = Count ; Size = Count, Limit = count(Count) ),
    must_be(nonneg, Size),
    (   Size =:= 0
    ->  List = Tail
    ;   copy_term(Template-Goal, Answer-Search),
        State = chunk(0, [], first),
        next_chunk(Limit, Answer, Search, State),
        arg(2, State, Reversed),
        nb_setarg(1, State, 0),
        nb_setarg(2, State, []),
        nb_setarg(3, State, later),
        foldl(push, Reversed, Tail, List)
    ).

next_chunk(Limit, Answer, Search, State) :-
    call_cleanup(Search, Last = true),
    State = chunk(Before, Found, _),
    duplicate_term(Answer, Copy),
    nb_linkarg(2, State, [Copy|Found]),
    Count is Before + 1,
    nb_setarg(1, State, Count),
    ( Last == true -> ! ; arg(1, Limit, Count) ).
next_chunk(_, _, _, _).

push(Element, List, [Element|List]).
