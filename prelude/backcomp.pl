% Names from old versions of SWI-Prolog that programs still call.

:- module(backward_compatibility,
          [ sumlist/2, checklist/2, sublist/3, proper_list/1, merge_set/3, merge/3, concat/3,
            concat_atom/2, concat_atom/3, string_to_atom/2, string_to_list/2, substring/4,
            sformat/2, sformat/3, write_ln/1, displayq/1, displayq/2, flush/0, read_clause/1,
            read_clause/2, read_variables/2, read_variables/3, read_pending_input/3,
            free_variables/2, hash_term/2, trie_insert_new/3, feature/2, set_feature/2,
            at_initialization/1, setup_and_call_cleanup/3, setup_and_call_cleanup/4,
            current_module/2, export_list/2, convert_time/2, convert_time/8, 'C'/3, index/1, hash/1
          ]).

:- meta_predicate
    checklist(1, +),
    sublist(1, +, ?),
    at_initialization(0),
    setup_and_call_cleanup(0, 0, 0),
    setup_and_call_cleanup(0, 0, ?, 0).

%!  sumlist(+Numbers, -Sum) is det.
%   The same as sum_list/2.
sumlist(Numbers, Sum) :- sum_list(Numbers, Sum).

%!  checklist(:Goal, +List) is nondet.
%   The same as maplist/2.
checklist(Goal, List) :- maplist(Goal, List).

%!  sublist(:Test, +List, -Passed) is det.
%   The same as include/3.
sublist(Test, List, Passed) :- include(Test, List, Passed).

%!  proper_list(@Term) is semidet.
%   The same as is_list/1.
proper_list(Term) :- is_list(Term).

%!  merge_set(+Set1, +Set2, -Union) is det.
%   The same as ord_union/3.
merge_set(Set1, Set2, Union) :- ord_union(Set1, Set2, Union).

%!  merge(+List1, +List2, -Merged) is det.
%   Merged holds the elements of two sorted lists, in order and with duplicates.
merge([], List2, List2).
merge([X|Xs], List2, Merged) :-
    (   List2 = [Y|Ys], Y @< X
    ->  Merged = [Y|More],
        merge([X|Xs], Ys, More)
    ;   Merged = [X|More],
        merge(Xs, List2, More)
    ).

%!  concat(?Front, ?Back, ?Whole) is nondet.
%   The same as atom_concat/3.
concat(Front, Back, Whole) :- atom_concat(Front, Back, Whole).

%!  concat_atom(?Parts, ?Atom) is nondet.
%   Like atomic_list_concat/2, and one of two parts may be unbound.
concat_atom(Parts, Atom) :-
    (   subsumes_term([_, _], Parts), nonvar(Atom)
    ->  Parts = [Front, Back],
        atom_concat(Front, Back, Atom)
    ;   atomic_list_concat(Parts, Atom)
    ).

%!  concat_atom(?Parts, +Separator, ?Atom) is det.
%   The same as atomic_list_concat/3.
concat_atom(Parts, Separator, Atom) :- atomic_list_concat(Parts, Separator, Atom).

%!  string_to_atom(?String, ?Atom) is det.
%   String and Atom have the same text.
string_to_atom(String, Atom) :- atom_string(Atom, String).

%!  string_to_list(?String, ?Codes) is det.
%   The same as string_codes/2.
string_to_list(String, Codes) :- string_codes(String, Codes).

%!  substring(+Text, +Start, +Length, -Part) is semidet.
%   Part is the Length characters of Text from position Start, counting from 1.
substring(Text, Start, Length, Part) :-
    Before is Start - 1,
    sub_string(Text, Before, Length, _, Part).

%!  sformat(-String, +Format) is det.
%   String is what format/1 would write.
sformat(String, Format) :- format(string(String), Format, []).

%!  sformat(-String, +Format, +Arguments) is det.
%   String is what format/2 would write.
sformat(String, Format, Arguments) :- format(string(String), Format, Arguments).

%!  write_ln(+Term) is det.
%   The same as writeln/1.
write_ln(Term) :- writeln(Term).

%!  displayq(+Term) is det.
%   Writes Term with quotes and without operators.
displayq(Term) :- write_term(Term, [quoted(true), ignore_ops(true)]).

%!  displayq(+Stream, +Term) is det.
%   Like displayq/1, to Stream.
displayq(Stream, Term) :- write_term(Stream, Term, [quoted(true), ignore_ops(true)]).

%!  flush is det.
%   The same as flush_output/0.
flush :- flush_output.

%!  read_clause(-Term) is det.
%   The same as read/1.
read_clause(Term) :- read(Term).

%!  read_clause(+Stream, -Term) is det.
%   The same as read/2.
read_clause(Stream, Term) :- read(Stream, Term).

%!  read_variables(-Term, -Bindings) is det.
%   Reads Term, and the Name = Variable pairs for its variables.
read_variables(Term, Bindings) :- read_term(Term, [variable_names(Bindings)]).

%!  read_variables(+Stream, -Term, -Bindings) is det.
%   Like read_variables/2, from Stream.
read_variables(Stream, Term, Bindings) :- read_term(Stream, Term, [variable_names(Bindings)]).

%!  read_pending_input(+Stream, -Codes, ?Tail) is det.
%   The same as read_pending_codes/3.
read_pending_input(Stream, Codes, Tail) :- read_pending_codes(Stream, Codes, Tail).

%!  free_variables(@Term, -Variables) is det.
%   The same as term_variables/2.
free_variables(Term, Variables) :- term_variables(Term, Variables).

%!  hash_term(@Term, -Hash) is det.
%   The same as term_hash/2.
hash_term(Term, Hash) :- term_hash(Term, Hash).

%!  trie_insert_new(+Trie, +Key, +Value) is semidet.
%   The same as trie_insert/3.
trie_insert_new(Trie, Key, Value) :- trie_insert(Trie, Key, Value).

%!  feature(?Flag, ?Value) is nondet.
%   The same as current_prolog_flag/2.
feature(Flag, Value) :- current_prolog_flag(Flag, Value).

%!  set_feature(+Flag, +Value) is det.
%   The same as set_prolog_flag/2.
set_feature(Flag, Value) :- set_prolog_flag(Flag, Value).

%!  at_initialization(:Goal) is det.
%   The same as initialization/1.
at_initialization(Goal) :- initialization(Goal).

%!  setup_and_call_cleanup(:Setup, :Goal, :Cleanup) is nondet.
%   The same as setup_call_cleanup/3.
setup_and_call_cleanup(Setup, Goal, Cleanup) :- setup_call_cleanup(Setup, Goal, Cleanup).

%!  setup_and_call_cleanup(:Setup, :Goal, ?Catcher, :Cleanup) is nondet.
%   The same as setup_call_catcher_cleanup/4.
setup_and_call_cleanup(Setup, Goal, Catcher, Cleanup) :-
    setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup).

%!  current_module(?Module, ?File) is nondet.
%   Module was loaded from File.
current_module(Module, File) :- module_property(Module, file(File)).

%!  export_list(+Module, -Exports) is semidet.
%   Exports lists the predicates that Module exports.
export_list(Module, Exports) :- module_property(Module, exports(Exports)).

%!  convert_time(+Stamp, -String) is det.
%   String shows the time Stamp as a local date and time.
convert_time(Stamp, String) :- format_time(string(String), '%+', Stamp).

%!  convert_time(+Stamp, -Year, -Month, -Day, -Hour, -Minute, -Second, -Millisecond) is det.
%   The parts of the time Stamp, in local time.
convert_time(Stamp, Year, Month, Day, Hour, Minute, Second, Millisecond) :-
    stamp_date_time(Stamp, date(Year, Month, Day, Hour, Minute, Seconds, _, _, _), local),
    Second is truncate(Seconds),
    Millisecond is round((Seconds - Second) * 1000).

%!  'C'(?List, ?First, ?Rest) is semidet.
%   List is [First|Rest].
'C'([First|Rest], First, Rest).

%!  index(+Head) is det.
%   Has no effect: clauses are indexed on whichever arguments calls need.
index(_).

%!  hash(+Head) is det.
%   Has no effect: large indexes are always hashed.
hash(_).
