% Calls every public predicate and function with awkward arguments. Any answer, failure or error will do;
% a crash, or running on past a time limit, will not. Run it in an empty folder.
%
% HOPPLE_MIXES=all tries every pair of kinds in every pair of positions. Otherwise a seeded sample is tried.
% The file `current` names the call in progress, so that a crash can be traced.

:- use_module(library(clpfd)).

% mixes(+Prelude): tries everything in the builtin table and in the libraries of the folder Prelude.
mixes(Prelude) :-
    subjects(Prelude, Subjects),
    length(Subjects, Count),
    (   Count > 1000
    ->  try_all(Subjects)
    ;   format("only ~d predicates were found~n", [Count])
    ).

subjects(Prelude, Subjects) :-
    findall(Subject, (subject(Prelude, Subject), \+ left_out(Subject)), Found),
    sort(Found, Subjects).

subject(_, system:Name/Arity) :-
    current_predicate(system:Name/Arity).
subject(_, function:Name/Arity) :-
    current_arithmetic_function(Head),
    functor(Head, Name, Arity).
subject(Prelude, Module:Indicator) :-
    directory_member(Prelude, File, [recursive(true), extensions([pl])]),
    setup_call_cleanup(open(File, read, In), read(In, (:- module(Module, Exports))), close(In)),
    member(Export, Exports),
    (   Export = Name//Visible
    ->  Arity is Visible + 2,
        Indicator = Name/Arity
    ;   Export = _/_,
        Indicator = Export
    ).

% Internal predicates, and those that end the run, start processes or could reach outside the folder.
left_out(_:Name/_) :-
    (   sub_atom(Name, 0, 1, After, $), After > 0
    ;   memberchk(Name, [halt, abort, prolog_cut_to, main, argv_options, at_halt, shell, unix, working_directory, chdir,
                         tmp_file, tmp_file_stream, link_file, copy_directory, delete_directory_contents,
                         delete_directory_and_contents, directory_member, chmod, set_time_file, process_create])
    ).

try_all(Subjects) :-
    set_prolog_flag(stack_limit, 16 000 000),
    open(current, write, Current),
    open(faults, write, Faults),
    set_random(seed(1)),
    findall(Subject-Rows, (member(Subject, Subjects), rows(Subject, Rows)), Plan),
    deep(Deep),
    forall(( member(Subject-Rows, Plan), row(Rows, Row) ), try(Subject, Row, Deep, Current, Faults)),
    close(Faults),
    open(finished, write, _).

% The rows of an orthogonal array over a prime number of kinds: any two columns hold every pair.
rows(_:_/Arity, Rows) :-
    Last is 31 ^ min(Arity, 2) - 1,
    (   getenv('HOPPLE_MIXES', all)
    ->  Rows = 0-Last
    ;   findall(Row, (between(1, 4, _), random_between(0, Last, Row)), Sample),
        sort(Sample, Rows)
    ).

row(First-Last, Row) :- between(First, Last, Row).
row([First|Rest], Row) :- member(Row, [First|Rest]).

try(Module:Name/Arity, Row, Deep, Current, Faults) :-
    findall(Kind, (between(1, Arity, Column), Kind is (Row + (Column - 1) * (Row // 31)) mod 31), Kinds),
    seek(Current, 0, bof, _),
    format(Current, "~q ~d ~w~t~100|~n", [Module:Name/Arity, Row, Kinds]),
    flush_output(Current),
    maplist(argument(_Shared, Deep), Kinds, Arguments),
    Head =.. [Name|Arguments],
    (   Module == function
    ->  Goal = (_ is Head)
    ;   Goal = Module:Head
    ),
    statistics(cputime, Start),
    ignore(catch(call_with_time_limit(0.05, call_with_inference_limit(three_answers(Goal), 1000, _)), _, true)),
    statistics(cputime, End),
    (   End - Start > 10
    ->  format(Faults, "~q ignores the time limit with the kinds ~w~n", [Name/Arity, Kinds])
    ;   true
    ),
    tidy_up(Current, Faults).

three_answers(Goal) :-
    call_nth(Goal, 3),
    !,
    fail.

tidy_up(Current, Faults) :-
    notrace,
    nodebug,
    set_input(user_input),
    set_output(user_output),
    forall(( stream_property(Stream, mode(_)),
             \+ memberchk(Stream, [Current, Faults]),
             \+ stream_property(Stream, alias(_))
           ),
           close(Stream, [force(true)])).

deep(Deep) :-
    numlist(1, 3000, Numbers),
    foldl([N, Inner, Inner-N]>>true, Numbers, 0, Deep).

% argument(?Shared, +Deep, +Kind, -Argument)
argument(Shared, Deep, Kind, Argument) :-
    (   Kind == 0
    ->  Argument = Shared
    ;   Kind == 1
    ->  Argument = Deep
    ;   kind(Kind, Argument)
    ).

kind(2, _).
kind(3, X) :- freeze(X, true).
kind(4, X) :- X in 1..3.
kind(5, [a|_]).
kind(6, X) :- X = [97|X].
kind(7, X) :- X = Y+1, Y = X.
kind(8, X) :- X = (X, X).
kind(9, X) :- X = m:X.
kind(10, X) :- X = [X].
kind(11, X) :- doubled(60, +, 1, X).
kind(12, X) :- doubled(60, ',', true, X).
kind(13, 1000000000000000000000000000000).
kind(14, 1000000000000).
kind(15, 9223372036854775807).
kind(16, -9223372036854775808).
kind(17, -1).
kind(18, 0).
kind(19, 2).
kind(20, 1.5).
kind(21, X) :- X is nan.
kind(22, "né ~w").
kind(23, a).
kind(24, '').
kind(25, []).
kind(26, [3, 1, 9223372036854775807]).
kind(27, [a-1, f(_), _, "s"]).
kind(28, =(_)).
kind(29, Stream) :- open_string("é(X). 1", Stream).
kind(30, Stream) :- open_null_stream(Stream).

% A term of 2^Depth leaves in Depth compounds.
doubled(0, _, Leaf, Leaf) :- !.
doubled(Depth, Name, Leaf, Term) :-
    Less is Depth - 1,
    doubled(Less, Name, Leaf, Half),
    Term =.. [Name, Half, Half].
