% Times each line of a file of goals at two sizes. A variable of a goal that input/3 names is bound first, untimed.

:- use_module([library(aggregate), library(apply), library(assoc), library(dcg/basics), library(heaps), library(lists),
               library(pairs), library(rbtrees), library(readutil), library(time), library(ugraphs)]).
:- dynamic fact/2, scratch/1, scratch/2.
:- table doubled/2, below/1, chained/2, reached/2.

sweep :-
    current_prolog_flag(argv, Arguments),
    append(_, [File, SizeText, Word], Arguments),
    atom_number(SizeText, Size),
    read_file_to_string(File, Text, []),
    split_string(Text, "\n", " ", Lines),
    forall(( member(Line, Lines), Line \== "", \+ sub_string(Line, 0, _, _, "%"), once(sub_string(Line, _, _, _, Word)) ),
           ( Large is 10 * Size, maplist(seconds(Line), [Size, Large], Times), format("~w\t~w\t~w~n", [Line|Times]) )).

seconds(Line, Size, Seconds) :-
    term_string(Goal, Line, [variable_names(Names)]),
    findall(Time, catch(call_with_time_limit(60, timed(Goal, Names, Size, Time)), _, fail), Times),
    ( Times = [Seconds] -> true ; Seconds = inf ).

% The first run loads libraries, so it counts only if it is long.
timed(Goal, Names, Size, Seconds) :-
    maplist(bind_input(Size), Names),
    garbage_collect,
    repeated(Goal, 1, First),
    ( First > 0.2 -> Seconds = First ; long_enough(Goal, 1, Seconds) ).

long_enough(Goal, Runs, Seconds) :-
    repeated(Goal, Runs, Total),
    ( Total > 0.004 -> Seconds is Total / Runs ; More is 4 * Runs, long_enough(Goal, More, Seconds) ).

repeated(Goal, Runs, Seconds) :-
    statistics(cputime, Start),
    forall(between(1, Runs, _), Goal),
    statistics(cputime, End),
    Seconds is End - Start.

bind_input(Size, Name = Value) :- ( input(Name, Size, Value) -> true ; true ).

input('N', N, N).
input('Sorted', N, Sorted) :- numlist(1, N, Sorted).
input('Ints', N, Ints) :- findall(Int, ( between(1, N, I), Int is I * 7919 mod N + 1 ), Ints).
input('Floats', N, Floats) :- input('Ints', N, Ints), findall(F, ( member(I, Ints), F is I / 3.0 ), Floats).
input('Atoms', N, Atoms) :- input('Ints', N, Ints), maplist(atom_concat(some_item_), Ints, Atoms).
input('Strings', N, Strings) :- input('Atoms', N, Atoms), maplist(atom_string, Atoms, Strings).
input('Vars', N, Vars) :- length(Vars, N).
input('Pairs', N, Pairs) :- input('Ints', N, Ints), input('Atoms', N, Atoms), pairs_keys_values(Pairs, Ints, Atoms).
input('Rows', N, Rows) :- input('Ints', N, Ints), findall([I, 0], member(I, Ints), Rows).
input('Wide', N, Wide) :- input('Ints', N, Ints), Wide =.. [wide|Ints].
input('Sum', N, Sum) :- input('Ints', N, Ints), foldl(add_term, Ints, 0, Sum).
input('Text', N, Text) :- input('Ints', N, Ints), atomic_list_concat(Ints, ' ', Text).
input('Accented', N, Text) :- input('Ints', N, Ints), atomic_list_concat(Ints, '\xe9\', Text).
input('Lines', N, Lines) :- input('Atoms', N, Atoms), atomic_list_concat(Atoms, '.\n', Text), atom_concat(Text, '.\n', Lines).
input('Written', N, Written) :- input('Pairs', N, Pairs), term_to_atom(Pairs, Written).
input('Codes', N, Codes) :- input('Text', N, Text), atom_codes(Text, Codes).
input('Chars', N, Chars) :- input('Text', N, Text), atom_chars(Text, Chars).
input('Big', N, Big) :- Big is 7 ** (4 * N).
input('Assoc', N, Assoc) :- input('Pairs', N, Pairs), list_to_assoc(Pairs, Assoc).
input('Tree', N, Tree) :- input('Pairs', N, Pairs), list_to_rbtree(Pairs, Tree).
input('Heap', N, Heap) :- input('Pairs', N, Pairs), list_to_heap(Pairs, Heap).
input('Dict', N, Dict) :- input('Pairs', N, Pairs), dict_pairs(Dict, tag, Pairs).
input('Edges', N, Edges) :- findall(From-To, ( between(2, N, To), From is To // 2 ), Edges).
input('Graph', N, Graph) :- input('Edges', N, Edges), vertices_edges_to_ugraph([], Edges, Graph).
input('Facts', N, true) :- retractall(fact(_, _)), forall(between(1, N, I), assertz(fact(I, f(I)))).

add_term(Term, Sum, Sum + Term).
odd(N) :- N mod 2 =:= 1.

% Calls Goal for each I from 1 to N.
each(N, I, Goal) :- forall(between(1, N, I), Goal).

% Goal writes to a stream that goes nowhere.
quietly(Goal) :-
    current_output(Old),
    setup_call_cleanup(( open_null_stream(Null), set_output(Null) ), Goal, ( set_output(Old), close(Null) )).

% Reads from Text with call(Reader, Stream, Item) until the Item is End.
read_all(Text, Reader, End) :-
    setup_call_cleanup(open_string(Text, In), ( repeat, call(Reader, In, Item), Item == End, ! ), close(In)).

% Asserts Clause for each I, runs Goal for each I, and removes the clauses.
with_clauses(N, I, Clause, Goal) :-
    each(N, I, assertz(Clause)), each(N, I, Goal), retractall(scratch(_)), retractall(scratch(_, _)).

% Calls Goal at each level of a recursion N deep, and leaves it a frame and a choicepoint each.
nested(0, _) :- !.
nested(N, Goal) :- M is N - 1, \+ \+ Goal, ( nested(M, Goal) ; true ), true.

wrapped(0, _) :- !.
wrapped(N, Wrapper) :- M is N - 1, call(Wrapper, wrapped(M, Wrapper)).
caught(Goal) :- catch(Goal, never, true).
cleaned(Goal) :- setup_call_cleanup(true, Goal, true).
collected(Goal) :- findall(x, Goal, _).
put(Key, Assoc0, Assoc) :- put_assoc(Key, Assoc0, Key, Assoc).
del(Key, Assoc0, Assoc) :- del_assoc(Key, Assoc0, _, Assoc).
rb_put(Key, Tree0, Tree) :- rb_insert(Tree0, Key, Key, Tree).
rb_del(Key, Tree0, Tree) :- rb_delete(Tree0, Key, Tree).
ht_add(Table, Key) :- ht_put(Table, Key, Key).
frozen(Var) :- freeze(Var, true).
awaited(Var) :- when(ground(Var), true).
integers([Int|Ints]) --> integer(Int), ( " " -> integers(Ints) ; { Ints = [] } ).

doubled(X, Y) :- Y is 2 * X.
below(0).
below(N) :- N > 0, M is N - 1, below(M).
chained(_, 0).
chained(Limit, N) :- chained(Limit, M), M < Limit, N is M + 1.
reached(_, 1).
reached(N, To) :- reached(N, From), between(1, 10, Step), To is From * Step mod N + 1.
