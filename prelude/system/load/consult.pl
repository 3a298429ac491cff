% Loading files. The reader adds plain clauses by itself, and stops here for whatever has to run Prolog.

:- module('$consult',
          [ consult/1, '[|]'/2, ensure_loaded/1, use_module/1, use_module/2, autoload/1, autoload/2,
            reexport/1, reexport/2, load_files/1, load_files/2, compile_aux_clauses/1, '$load_text'/3,
            '$run_directive'/1
          ]).

:- autoload(library(system/io/messages), ['$offer_held_messages'/0, '$report_unless_hooked'/3, '$print_error'/1]).
:- autoload(library(system/load/expansion), ['$expand_terms'/3]).

:- meta_predicate
    consult(:), '[|]'(:, +), ensure_loaded(:), use_module(:), use_module(:, +), autoload(:), autoload(:, +),
    reexport(:), reexport(:, +), load_files(:), load_files(:, +).

%!  consult(:Files) is det.
%   Loads a file or a list of files, replacing what an earlier load of each defined.
consult(Files) :- load(Files, [expand(true)]).

%!  '[|]'(:File, +Files) is det.
%   A list of files as a goal consults them. `[user].` reads clauses from the terminal.
'[|]'(Module:File, Files) :- consult(Module:[File|Files]).

%!  ensure_loaded(:Files) is det.
%   Loads the files that are not loaded yet.
ensure_loaded(Files) :- load(Files, [if(not_loaded)]).

%!  use_module(:Files) is det.
%   Loads modules that are not loaded yet, and imports their exports.
use_module(Files) :- load(Files, [if(not_loaded)]).

%!  use_module(:File, +Imports) is det.
%   Imports only a list of predicates, each perhaps renamed with `as`, or all but those in except(List).
use_module(File, Imports) :- load(File, [if(not_loaded), imports(Imports)]).

%!  autoload(:File) is det.
%   The same as use_module/1.
autoload(File) :- use_module(File).

%!  autoload(:File, +Imports) is det.
%   The same as use_module/2.
autoload(File, Imports) :- use_module(File, Imports).

%!  reexport(:Files) is det.
%   Like use_module/1, and exports what it imports.
reexport(Files) :- load(Files, [if(not_loaded), reexport(true)]).

%!  reexport(:File, +Imports) is det.
%   Like use_module/2, and exports what it imports.
reexport(File, Imports) :- load(File, [if(not_loaded), imports(Imports), reexport(true)]).

%!  load_files(:Files) is det.
%   The same as consult/1.
load_files(Files) :- consult(Files).

%!  load_files(:Files, +Options) is det.
%   Takes the options if(true, changed, not_loaded or exists), imports(List), reexport(Bool), stream(In), expand(Bool),
%   encoding(Name), module(Name), must_be_module(Bool), redefine_module(Bool), optimise(Bool) and scope_settings(Bool).
load_files(Module:Files, Given) :-
    must_be(list, Given),
    maplist(load_option, Given, Options),
    (   memberchk(stream(In), Options)
    ->  read_string(In, _, Text),
        format(atom(Name), '~w', [Files]),
        load_source(text(Name, Text), Name, Module, Options)
    ;   load(Module:Files, Options)
    ).

load_option(Given, Option) :-
    must_be(nonvar, Given),
    ( Given = (Name = Value) -> Option =.. [Name, Value] ; Option = Given ),
    (   Option = if(When)
    ->  must_be(oneof([true, changed, not_loaded, exists]), When)
    ;   memberchk(Option, [sandboxed(true), format(qlf), redefine_module(ask)])
    ->  throw(error(domain_error(load_option, Option), context(load_files/2, 'Hopple cannot load in this way')))
    ;   true
    ).

% Not option/3, so that loading a file needs no library.
setting(Option, Options, Default) :-
    functor(Option, Name, 1),
    functor(First, Name, 1),
    ( memberchk(First, Options) -> Option = First ; arg(1, Option, Default) ).

'$load_text'(Name, Text, Module) :- load_source(text(Name, Text), Name, Module, []).

% Loads the clauses on standard input, up to its end or to `end_of_file.`
consult_user(Module) :-
    flag('$user_texts', Earlier, Earlier + 1),
    Number is Earlier + 1,
    atom_concat('user://', Number, Name),
    (   stream_property(user_input, tty(true))
    ->  print_message(informational, format("Type clauses, then Ctrl-D on a line of its own.", [])),
        load_source(terminal(Name, user_input), Name, Module, [])
    ;   '$read_program'(user_input, Text),
        '$load_text'(Name, Text, Module)
    ).

% Every run reads the clauses that load its first file, so the rare ways have predicates of their own.
load(Qualified, Options) :-
    strip_module(Qualified, Module, Spec),
    (   '$is_plain_source'(Spec),
        \+ memberchk(if(exists), Options)
    ->  '$locate'(Spec, Found),
        load_found(Found, Module, Options)
    ;   load_any(Spec, Module, Options)
    ).

load_any(Spec, Module, Options) :-
    (   is_list(Spec)
    ->  load_each(Spec, Module, Options)
    ;   Spec == user
    ->  consult_user(Module)
    ;   setting(if(exists), Options, true),
        \+ exists(Spec)
    ->  true
    ;   setting(expand(true), Options, false),
        matching_files(Spec, Files)
    ->  load(Module:Files, [expand(false)|Options])
    ;   locate(Spec, Found),
        load_found(Found, Module, Options)
    ).

load_each([], _, _).
load_each([Spec|Specs], Module, Options) :-
    load(Module:Spec, Options),
    load_each(Specs, Module, Options).

exists(Spec) :- catch(locate(Spec, _), error(existence_error(source_sink, _), _), fail).

% A name with wildcards stands for the files that match it, unless a file has that very name.
matching_files(Pattern, Files) :-
    ( atom(Pattern) ; string(Pattern) ),
    split_string(Pattern, "*?[{", "", [_, _|_]),
    \+ exists(Pattern),
    expand_file_name(Pattern, Files),
    Files \== [].

locate(Spec, Found) :-
    (   compound(Spec),
        compound_name_arity(Spec, _, 1),
        \+ '$is_plain_source'(Spec),
        absolute_file_name(Spec, Path, [file_type(prolog), access(read), file_errors(fail)])
    ->  '$locate'(Path, Found)
    ;   '$locate'(Spec, Found)
    ).

load_found(library(From), Module, Options) :- import(From, Module, Options).
load_found(file(Path), Module, Options) :-
    (   ( '$loaded'(Path, _, _, _) ; memberchk(encoding(_), Options) )
    ->  load_file(Path, Module, Options)
    ;   load_source(file(Path), Path, Module, Options)
    ).

load_file(Path, Module, Options) :-
    setting(if(When), Options, true),
    (   '$loaded'(Path, _, _, State),
        is_loaded_enough(State, When)
    ->  import_file(Path, Module, Options)
    ;   setting(encoding(Encoding), Options, default),
        Encoding \== default
    ->  read_file_to_string(Path, Text, [encoding(Encoding)]),
        load_source(file(Path, Text), Path, Module, Options)
    ;   load_source(file(Path), Path, Module, Options)
    ).

is_loaded_enough(loading, _).
is_loaded_enough(current, When) :- When \== true.
is_loaded_enough(changed, not_loaded).

import_file(Path, Module, Options) :-
    '$loaded'(Path, From, _, _),
    ( From == [] -> true ; import(From, Module, Options) ).

import(From, Module, Options) :-
    setting(imports(Imports), Options, all),
    setting(reexport(Reexport), Options, false),
    '$import'(From, Module, Imports, Reexport),
    offer_messages.

% An interrupt may land anywhere in here. Only a load that has run its initialization goals counts as whole.
load_source(Source, Name, Module, Options) :-
    setup_call_cleanup('$begin_load'(Source, Module, Options), load_terms(Goals), '$end_load'),
    offer_messages,
    import_file(Name, Module, Options),
    setup_call_catcher_cleanup('$set_whole'(Name, true), initialize(Goals), exception(_), stopped(Name, Goals)).

stopped(Name, Goals) :-
    '$set_whole'(Name, false),
    last(Goals, Outer-_),
    '$at_place'(Outer).

load_terms(Goals) :-
    '$first_step'(First),
    ignore(guarded(take_step(First))),
    repeat,
    guarded(( '$next_step'(Step), offer_messages, take_step(Step) )),
    !,
    '$check_exports',
    '$initialization_goals'(Goals).

guarded(Goal) :- catch(Goal, error(Formal, Context), skip_term(error(Formal, Context))).

offer_messages :- ( '$held_message'(_, _, _) -> '$offer_held_messages' ; true ).

% A file cannot do without one that it includes, or without its module.
skip_term(Error) :-
    (   (   Error = error(existence_error(source_sink, _), _)
        ;   Error = error(domain_error(module_header, _), _)
        ;   Error = error(permission_error(redefine, module, _), _)
        )
    ->  throw(Error)
    ;   report(Error),
        fail
    ).

% Succeeds only at the end of the file.
take_step(end).
take_step(end(End)) :- load_expanded(End).
take_step(if(Goal)) :- once(Goal), '$take_branch', fail.
take_step(expand(Term)) :- load_expanded(Term), fail.
take_step(run(Goal)) :- '$run_directive'(Goal), fail.

load_expanded(Module:Term) :-
    '$expand_terms'(Module, Term, Terms),
    forall(( member(Expanded, Terms), Expanded \== end_of_file, Expanded \== begin_of_file ), load_term(Expanded)).

%!  compile_aux_clauses(+Clauses) is det.
%   During goal expansion, adds helper Clauses to the file that is being loaded.
compile_aux_clauses(Clauses) :- forall(member(Clause, Clauses), load_term(Clause)).

load_term(Term) :- '$load_term'(Term, Goal), '$run_directive'(Goal).

initialize([]).
initialize([Place-Goal|Goals]) :-
    '$at_place'(Place),
    (   \+ catch(Goal, Ball, ( is_stop(Ball) -> throw(Ball) ; initialization_error(Goal, Ball) ))
    ->  current_place(Where),
        '$report_unless_hooked'(warning, initialization_failure(Goal, Where), '$report_failure'(Goal))
    ;   true
    ),
    initialize(Goals).

initialization_error(Goal, Ball) :-
    current_place(Where),
    '$report_unless_hooked'(error, initialization_error(Goal, Ball, Where), '$print_error'(Ball)).

current_place(Where) :- ( source_location(File, Line) -> Where = File:Line ; Where = (-) ).

% An error is reported and loading goes on. Any other ball ends the load.
'$run_directive'(Goal) :-
    (   catch(Goal, error(Formal, Context), report(error(Formal, Context)))
    ->  true
    ;   '$report_unless_hooked'(warning, goal_failed(directive, Goal), '$report_failure'(Goal))
    ).

report(Error) :- print_message(error, Error).

% A limit or an interrupt is meant for whoever started the load.
is_stop('$aborted').
is_stop(time_limit_exceeded).
is_stop(inference_limit_exceeded).
