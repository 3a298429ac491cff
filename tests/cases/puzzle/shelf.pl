% Clues as facts, applied by a recursive predicate.
:- use_module(library(clpfd)).

group([atlas, diary, novel]).
group([blue, gold, grey]).

clue(same(atlas, gold)).      % The atlas is gold.
clue(before(novel, blue)).    % The novel is left of the blue book.
clue(at(gold, 2)).            % The gold book is second.
clue(apart(diary, grey)).     % The diary is not grey.

shelf(Places) :-
    findall(Group, group(Group), Groups),
    maplist(placed, Groups, Lists),
    append(Lists, Places),
    findall(Clue, clue(Clue), Clues),
    apply_all(Clues, Places),
    pairs_values(Places, Numbers),
    label(Numbers).

placed(Names, Pairs) :- pairs_keys_values(Pairs, Names, Numbers), Numbers ins 1..3, all_different(Numbers).

apply_all([], _).
apply_all([Clue|Clues], Places) :- holds(Clue, Places), apply_all(Clues, Places).

holds(same(A, B), Places) :- memberchk(A-X, Places), memberchk(B-X, Places).
holds(apart(A, B), Places) :- memberchk(A-X, Places), memberchk(B-Y, Places), X #\= Y.
holds(before(A, B), Places) :- memberchk(A-X, Places), memberchk(B-Y, Places), X #< Y.
holds(at(A, N), Places) :- memberchk(A-N, Places).
