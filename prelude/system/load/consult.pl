% Loading files. The reader adds plain clauses by itself, and stops here for whatever has to run Prolog.

:- module('$consult',
          [ consult/1, '[|]'/2, ensure_loaded/1, use_module/1, use_module/2, autoload/1, autoload/2,
            reexport/1, reexport/2, load_files/1, load_files/2, '$load_text'/3, '$run_directive'/1
          ]).

:- meta_predicate
    consult(:), '[|]'(:, +), ensure_loaded(:), use_module(:), use_module(:, +), autoload(:), autoload(:, +),
    reexport(:), reexport(:, +), load_files(:), load_files(:, +).

%!  consult(:Files) is det.
%   Loads a file or a list of files, replacing what an earlier load of each defined.
consult(Files) :- load(Files, true, all, false).

%!  '[|]'(:File, +Files) is det.
%   A list of files as a goal consults them. `[user].` reads clauses from the terminal.
'[|]'(Module:File, Files) :- consult(Module:[File|Files]).

%!  ensure_loaded(:Files) is det.
%   Loads the files that are not loaded yet.
ensure_loaded(Files) :- load(Files, not_loaded, all, false).

%!  use_module(:Files) is det.
%   Loads modules that are not loaded yet, and imports their exports.
use_module(Files) :- load(Files, not_loaded, all, false).

%!  use_module(:File, +Imports) is det.
%   Imports only a list of predicates, each perhaps renamed with `as`, or all but those in except(List).
use_module(File, Imports) :- load(File, not_loaded, Imports, false).

%!  autoload(:File) is det.
%   The same as use_module/1.
autoload(File) :- use_module(File).

%!  autoload(:File, +Imports) is det.
%   The same as use_module/2.
autoload(File, Imports) :- use_module(File, Imports).

%!  reexport(:Files) is det.
%   Like use_module/1, and exports what it imports.
reexport(Files) :- load(Files, not_loaded, all, true).

%!  reexport(:File, +Imports) is det.
%   Like use_module/2, and exports what it imports.
reexport(File, Imports) :- load(File, not_loaded, Imports, true).

%!  load_files(:Files) is det.
%   The same as consult/1.
load_files(Files) :- consult(Files).

%!  load_files(:Files, +Options) is det.
%   Takes the options if(true, changed, not_loaded or exists), imports(List), reexport(Bool) and stream(In).
load_files(Module:Files, Options) :-
    option(if(When), Options, true),
    option(imports(Imports), Options, all),
    option(reexport(Reexport), Options, false),
    (   option(stream(In), Options)
    ->  read_string(In, _, Text),
        format(atom(Name), '~w', [Files]),
        load_source(text(Name, Text), Name, Module, Imports, Reexport)
    ;   When == exists
    ->  catch(load(Module:Files, changed, Imports, Reexport), error(existence_error(source_sink, _), _), true)
    ;   load(Module:Files, When, Imports, Reexport)
    ).

'$load_text'(Name, Text, Module) :- load_source(text(Name, Text), Name, Module, all, false).

load(Qualified, When, Imports, Reexport) :-
    strip_module(Qualified, Module, Spec),
    (   is_list(Spec)
    ->  load_each(Spec, Module, When, Imports, Reexport)
    ;   Spec == user
    ->  '$consult_user'(Module)
    ;   locate(Spec, Found),
        load_found(Found, Module, When, Imports, Reexport)
    ).

load_each([], _, _, _, _).
load_each([Spec|Specs], Module, When, Imports, Reexport) :-
    load(Module:Spec, When, Imports, Reexport),
    load_each(Specs, Module, When, Imports, Reexport).

locate(Spec, Found) :-
    (   compound(Spec),
        compound_name_arity(Spec, _, 1),
        \+ ( Spec = library(Name), '$is_library'(Name) ),
        absolute_file_name(Spec, Path, [file_type(prolog), access(read), file_errors(fail)])
    ->  '$locate'(Path, Found)
    ;   '$locate'(Spec, Found)
    ).

load_found(library(From), Module, _, Imports, Reexport) :- '$import'(From, Module, Imports, Reexport).
load_found(file(Path), Module, When, Imports, Reexport) :-
    (   '$loaded'(Path, _, _, State),
        ( State == loading ; When == not_loaded ; When == changed, State == current )
    ->  import_file(Path, Module, Imports, Reexport)
    ;   load_source(file(Path), Path, Module, Imports, Reexport)
    ).

import_file(Path, Module, Imports, Reexport) :-
    '$loaded'(Path, From, _, _),
    ( From == [] -> true ; '$import'(From, Module, Imports, Reexport) ).

load_source(Source, Name, Module, Imports, Reexport) :-
    '$begin_load'(Source, Module),
    catch(load_terms, Ball, ( '$end_load'(_), throw(Ball) )),
    '$end_load'(Goals),
    import_file(Name, Module, Imports, Reexport),
    initialize(Goals).

load_terms :-
    repeat,
    catch(( '$next_step'(Step), take_step(Step) ), error(Formal, Context), skip_term(error(Formal, Context))),
    !.

% A file cannot do without one that it includes.
skip_term(Error) :-
    ( Error = error(existence_error(source_sink, _), _) -> throw(Error) ; report(Error), fail ).

% Succeeds only at the end of the file.
take_step(end).
take_step(end(End)) :- '$load_expanded'(End).
take_step(if(Goal)) :- once(Goal), '$take_branch', fail.
take_step(expand(Term)) :- '$load_expanded'(Term), fail.
take_step(run(Goal)) :- '$run_directive'(Goal), fail.

initialize([]).
initialize([Place-Goal|Goals]) :-
    '$at_place'(Place),
    \+ \+ catch('$run_directive'(Goal), Ball, report(Ball)),
    initialize(Goals).

% An error is reported and loading goes on. Any other ball ends the load.
'$run_directive'(Goal) :-
    (   catch(Goal, error(Formal, Context), report(error(Formal, Context)))
    ->  true
    ;   '$report_failure'(Goal)
    ).

% A limit or an interrupt is meant for whoever started the load.
report('$aborted') :- !.
report(time_limit_exceeded) :- !, throw(time_limit_exceeded).
report(inference_limit_exceeded) :- !, throw(inference_limit_exceeded).
report(error(Formal, Context)) :- !, print_message(error, error(Formal, Context)).
report(Ball) :- '$report'(error, Ball).
