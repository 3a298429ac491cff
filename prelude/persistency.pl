% Dynamic predicates whose changes are written to a journal, a file that restores them in a later run.
%
% The journal has the format of SWI-Prolog: created(Time), then assert/1, asserta/1, retract/1 and retractall/2 terms.

:- module(persistency,
          [ (persistent)/1, current_persistent_predicate/1, db_attach/2, db_attached/1, db_detach/0, db_sync/1,
            db_sync_all/1, op(1150, fx, persistent)
          ]).

:- meta_predicate persistent(:), current_persistent_predicate(:), db_attach(:, +), db_attached(:), db_sync(:).

:- dynamic declared/2, attached/2.

%!  persistent(:Specs) is det.
%   As a directive: for each name(Field:Type, ...), defines name, assert_name, asserta_name, retract_name and retractall_name.
persistent(Module:Specs) :-
    must_be(compound, Specs),
    must_be(acyclic, Specs),
    (   source_location(_, _)
    ->  comma_list(Specs, List),
        maplist(declare(Module), List)
    ;   throw(error(context_error(nodirective, persistent(Specs)), _))
    ).

declare(Module, Spec) :-
    Spec =.. [Name|Fields],
    maplist(field_type, Fields, Types),
    same_length(Fields, Arguments),
    Fact =.. [Name|Arguments],
    length(Fields, Arity),
    dynamic(Module:Name/Arity),
    retractall(declared(Module, Fact)),
    assertz(declared(Module, Fact)),
    findall((Head :- persistency:change(Action, Module, Fact, Types)),
            ( member(Action, [assert, asserta, retract, retractall]),
              atomic_list_concat([Action, Name], '_', Changer),
              Head =.. [Changer|Arguments]
            ),
            Clauses),
    compile_aux_clauses(Clauses).

field_type(Field, Type) :-
    ( subsumes_term(_:_, Field) -> Field = _:Type ; Type = any ).

change(assert, Module, Fact, Types) :- add(assert, Module, Fact, Types).
change(asserta, Module, Fact, Types) :- add(asserta, Module, Fact, Types).
change(retract, Module, Fact, _) :-
    retract(Module:Fact),
    note(Module, retract(Fact)).
change(retractall, Module, Fact, _) :-
    aggregate_all(count, retract(Module:Fact), Count),
    ( Count =:= 0 -> true ; note(Module, retractall(Fact, Count)) ).

add(Action, Module, Fact, Types) :-
    Fact =.. [_|Arguments],
    maplist(must_be, Types, Arguments),
    Entry =.. [Action, Fact],
    note(Module, Entry),
    replay(Entry, Module).

note(Module, Entry) :-
    ( attached(Module, File) -> true ; existence_error(db_file, Module) ),
    ( exists_file(File) -> write_entries(File, append, [Entry]) ; start_journal(File, [Entry]) ).

start_journal(File, Entries) :-
    get_time(Now),
    write_entries(File, write, [created(Now)|Entries]).

write_entries(File, Mode, Entries) :-
    setup_call_cleanup(open(File, Mode, Out), forall(member(Entry, Entries), format(Out, "~k.~n", [Entry])), close(Out)).

replay(created(_), _).
replay(assert(Fact), Module) :- assertz(Module:Fact).
replay(asserta(Fact), Module) :- asserta(Module:Fact).
replay(retract(Fact), Module) :- ignore(retract(Module:Fact)).
replay(retractall(Fact, _), Module) :- retractall(Module:Fact).

%!  current_persistent_predicate(:Indicator) is nondet.
%   persistent/1 has defined this predicate.
current_persistent_predicate(Module:Name/Arity) :-
    declared(Module, Fact),
    functor(Fact, Base, Arity),
    member(Prefix, ['', assert_, retract_, retractall_]),
    atom_concat(Prefix, Base, Name).

%!  db_attach(:File, +Options) is det.
%   Makes File the journal of the module's persistent predicates, and loads it. Each change is written at once.
db_attach(Module:File, _) :-
    absolute_file_name(File, Path),
    (   attached(Module, Earlier)
    ->  ( Earlier == Path -> true ; permission_error(attach, db, File) )
    ;   restore(Module, Path),
        assertz(attached(Module, Path))
    ).

restore(Module, File) :-
    forget(Module),
    ( exists_file(File) -> read_file_to_terms(File, Entries, [module(Module)]) ; Entries = [] ),
    forall(member(Entry, Entries), ( replay(Entry, Module) -> true ; domain_error(journal_entry, Entry) )).

forget(Module) :-
    forall(declared(Module, Fact), retractall(Module:Fact)).

%!  db_attached(:File) is semidet.
%   File is the module's journal.
db_attached(Module:File) :-
    attached(Module, File).

%!  db_sync(:What) is det.
%   `reload` and `update` read the journal again, `gc` and gc(When) rewrite it with only the facts, and `detach` detaches.
db_sync(Module:What) :-
    must_be(nonvar, What),
    forall(attached(Module, File), sync(What, Module, File)).

sync(What, Module, File) :-
    (   memberchk(What, [reload, update])
    ->  restore(Module, File)
    ;   memberchk(What, [gc, gc(_)])
    ->  findall(assert(Fact), ( declared(Module, Fact), Module:Fact ), Entries),
        % The old journal stays whole until the new one is.
        atom_concat(File, '.new', New),
        start_journal(New, Entries),
        rename_file(New, File)
    ;   What == detach
    ->  retractall(attached(Module, _)),
        forget(Module)
    ;   true
    ).

%!  db_sync_all(+What) is det.
%   Does db_sync/1 for every module that has a journal.
db_sync_all(What) :-
    forall(attached(Module, _), db_sync(Module:What)).
