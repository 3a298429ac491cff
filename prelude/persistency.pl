% Dynamic predicates whose changes are written to a journal, a file that restores them in a later run.
%
% The journal has the format of SWI-Prolog: created(Time), then assert/1, asserta/1, retract/1 and retractall/2 terms.
% Each is one line, so a last line with no end is a write that was cut short. It is skipped, and the next write replaces it.

:- module(persistency,
          [ (persistent)/1, current_persistent_predicate/1, db_attach/2, db_attached/1, db_detach/0, db_sync/1,
            db_sync_all/1, op(1150, fx, persistent)
          ]).

:- meta_predicate persistent(:), current_persistent_predicate(:), db_attach(:, +), db_attached(:), db_sync(:).

:- dynamic declared/2, attached/2.
:- dynamic writing/4.  % writing(Module, File, Stream, Start): the journal had Start bytes when Stream was opened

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

change(assert, Module, Fact, Types) :- add(assert(Fact), Module, Fact, Types).
change(asserta, Module, Fact, Types) :- add(asserta(Fact), Module, Fact, Types).
change(retract, Module, Fact, _) :-
    Module:Fact,
    % It may have gone since the search began.
    \+ \+ Module:Fact,
    commit(Module, retract(Fact)).
change(retractall, Module, Fact, _) :-
    aggregate_all(count, Module:Fact, Count),
    ( Count =:= 0 -> true ; commit(Module, retractall(Fact, Count)) ).

add(Entry, Module, Fact, Types) :-
    check_types(Types, 1, Fact),
    ( acyclic_term(Fact) -> true ; must_be(acyclic, Fact) ),
    commit(Module, Entry).

check_types([], _, _).
check_types([Type|Types], Position, Fact) :-
    arg(Position, Fact, Argument),
    must_be(Type, Argument),
    Next is Position + 1,
    check_types(Types, Next, Fact).

% Writes Entry and makes its change, or does neither.
commit(Module, Entry) :-
    (   writing(Module, File, Out, Start),
        write_and_replay(Out, File, Start, Entry, Module)
    ->  true
    ;   begin_writing(Module, File, Out),
        write_and_replay(Out, File, _, Entry, Module)
    ).

% Fails if something else has changed the journal. It is uninterrupted/1 spelled out, which is quicker.
write_and_replay(Out, File, Start, Entry, Module) :-
    '$begin_shield'(setup),
    (   '$append_entry'(Out, File, Start, Entry),
        \+ \+ replay(Entry, Module)
    ->  '$end_scope'
    ;   '$end_scope',
        fail
    ).

begin_writing(Module, File, Out) :-
    ( attached(Module, File) -> true ; existence_error(db_file, Module) ),
    end_writing(Module),
    ( exists_file(File) -> mend(Module, File), size_file(File, Start) ; Start = 0 ),
    uninterrupted(( open(File, append, Out, [encoding(utf8)]),
                    assertz(writing(Module, File, Out, Start)),
                    ( Start =:= 0 -> get_time(Now), write_entry(Out, created(Now)), flush_output(Out) ; true )
                  )).

end_writing(Module) :-
    uninterrupted(forall(retract(writing(Module, _, Out, _)), catch(close(Out, [force(true)]), error(_, _), true))).

% Interrupts and limits wait for a setup.
uninterrupted(Goal) :-
    setup_call_cleanup(Goal, true, true).

with_journal(File, Mode, Stream, Goal) :-
    setup_call_cleanup(open(File, Mode, Stream, [encoding(utf8)]), once(Goal), close(Stream)).

write_entry(Stream, Entry) :-
    format(Stream, "~k.~n", [Entry]).

% Makes the journal end with a whole line.
mend(Module, File) :-
    (   ( size_file(File, 0) ; with_journal(File, read, In, ( seek(In, -1, eof, _), get_char(In, '\n') )) )
    ->  true
    ;   with_journal(File, read, In, entries(In, Module, _, End)),
        with_journal(File, update, Out, cut_at(End, Out))
    ).

cut_at(torn(Byte), Out) :-
    seek(Out, Byte, bof, _),
    set_end_of_stream(Out),
    ( Byte =:= 0 -> true ; nl(Out) ).
cut_at(whole, Out) :-
    seek(Out, 0, eof, _),
    nl(Out).

% End is `whole`, or torn(Byte) if what follows Byte was cut short.
entries(In, Module, Entries, End) :-
    byte_count(In, Byte),
    line_count(In, Line),
    (   catch(read_entry(In, Module, Entry), error(syntax_error(_), _), fail)
    ->  (   Entry == end_of_file
        ->  Entries = [], End = whole
        ;   Entries = [Entry|More],
            entries(In, Module, More, End)
        )
    ;   Start = '$stream_position'(Byte, Line, 0, Byte),
        set_stream_position(In, Start),
        (   read_string(In, "\n", " \t\r\n", -1, _)
        ->  Entries = [], End = torn(Byte)
        ;   % The line is whole, so its error is raised after all.
            set_stream_position(In, Start),
            read_entry(In, Module, _)
        )
    ).

read_entry(In, Module, Entry) :-
    read_term(In, Entry, [module(Module), double_quotes(string)]).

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
db_attach(Module:File, Options) :-
    option(sync(Sync), Options, flush),
    must_be(oneof([close, flush, none]), Sync),
    absolute_file_name(File, Path),
    (   attached(Module, Earlier)
    ->  ( Earlier == Path -> true ; permission_error(attach, db, File) )
    ;   restore(Module, Path),
        assertz(attached(Module, Path))
    ).

% If it is stopped, the module has the facts that it had.
restore(Module, File) :-
    ( exists_file(File) -> with_journal(File, read, In, entries(In, Module, Entries, _)) ; Entries = [] ),
    facts(Module, Before),
    catch(replace(Module, File, Entries), Ball, ( replace(Module, File, Before), throw(Ball) )).

replace(Module, File, Entries) :-
    forget(Module),
    forall(member(Entry, Entries), ( nonvar(Entry), replay(Entry, Module) -> true ; skipped(File, Entry) )).

facts(Module, Entries) :-
    findall(assert(Fact), ( declared(Module, Fact), Module:Fact ), Entries).

skipped(File, Entry) :-
    print_message(error, format('`~q` in ~w is not an entry of a journal, and is skipped', [Entry, File])).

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
    end_writing(Module),
    (   memberchk(What, [reload, update])
    ->  restore(Module, File)
    ;   memberchk(What, [gc, gc(_)])
    ->  rewrite(Module, File)
    ;   What == detach
    ->  uninterrupted(( retractall(attached(Module, _)), forget(Module) ))
    ;   memberchk(What, [close, nop])
    ->  true
    ;   domain_error(db_sync, What)
    ).

% The old journal stays whole until the new one is. That has a name of its own, so no other file is lost.
rewrite(Module, Name) :-
    facts(Module, Entries),
    get_time(Now),
    ( read_link(Name, _, File) -> true ; File = Name ),
    once(( between(1, inf, Number), format(atom(New), '~w.new~d', [File, Number]), \+ access_file(New, exist) )),
    call_cleanup(( with_journal(New, write, Out, maplist(write_entry(Out), [created(Now)|Entries])),
                   '$copy_permissions'(File, New),
                   rename_file(New, File)
                 ),
                 ( exists_file(New) -> delete_file(New) ; true )).

%!  db_sync_all(+What) is det.
%   Does db_sync/1 for every module that has a journal.
db_sync_all(What) :-
    forall(attached(Module, _), db_sync(Module:What)).
