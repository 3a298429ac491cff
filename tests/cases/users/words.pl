% A report on a text: strings, a hash table, grouping and column stops.
:- use_module(library(hashtable)).
:- set_prolog_flag(double_quotes, codes).

text('The quick brown fox jumps over the lazy dog. The dog sleeps; the fox, not so lazy, runs.\n\c
      A god and a dog: stop, pots, tops! Was it a rat I saw? It was 2 rats, 10 at most.').

words([W|Ws]) --> gap, letter(L), letters(Ls), !, { atom_codes(A, [L|Ls]), downcase_atom(A, W) }, words(Ws).
words([]) --> gap.
gap --> [C], { \+ code_type(C, alnum) }, !, gap.
gap --> "".
letters([L|Ls]) --> letter(L), !, letters(Ls).
letters("") --> [].
letter(L) --> [L], { code_type(L, alnum) }.

count(Table, Word) :- ht_put(Table, Word, New, 0, Old), New is Old + 1.

signature(Word, Key) :- atom_chars(Word, Cs), sort(0, @>=, Cs, Sorted), atomic_list_concat(Sorted, Key).

capital(Word, Capital) :-
    sub_atom(Word, 0, 1, After, First), sub_atom(Word, 1, After, 0, Rest),
    upcase_atom(First, Up), atom_concat(Up, Rest, Capital).

report(Options) :-
    option(top(Top), Options, 3),
    text(Text), atom_codes(Text, Codes), phrase(words(Words), Codes),
    ht_new(Table), maplist(count(Table), Words), ht_pairs(Table, Pairs),
    sort(2, @>=, Pairs, Ranked), length(Words, Total),
    format("~`=t ~w words ~`=t~30|~n", [Total]),
    forall(limit(Top, member(W-N, Ranked)),
           ( capital(W, C), Share is 100 * N / Total,
             format("~w~`.t~14|~t~d~4+~t~1f%~12+~n", [C, N, Share]) )),
    pairs_keys(Pairs, Distinct),
    forall(( bagof(W, (member(W, Distinct), signature(W, _Key)), Group), Group = [_, _|_] ),
           ( atomic_list_concat(Group, ' = ', Line), writeln(Line) )),
    convlist(atom_number, Distinct, Numbers), sumlist(Numbers, Sum),
    aggregate_all(r(max(L, W), sum(L)), (member(W, Distinct), atom_length(W, L)), r(Longest, Letters)),
    with_output_to(string(S), forall(member(X, [Sum, Longest, Letters]), format("~q ", [X]))),
    normalize_space(atom(Clean), S), print(Clean), nl,
    term_to_atom(T, 'stats(Total, Total, _)'), T = stats(Total, Same, done), print(Same), nl.
