% The `.plt` files that hold the tests for a program's files.

:- module('$test_files', ['$test_file'/1, '$load_as_tested'/1]).

% Tests is beside a loaded file, and is not loaded yet.
'$test_file'(Tests) :-
    source_file(File),
    file_name_extension(Base, _, File),
    file_name_extension(Base, plt, Tests),
    exists_file(Tests),
    \+ source_file(Tests).

% Loads a file. One that holds tests goes into the module of the file that it is for.
'$load_as_tested'(File) :-
    (   absolute_file_name(File, Path),
        file_name_extension(Base, plt, Path),
        module_property(Module, file(Tested)),
        file_name_extension(Base, _, Tested)
    ->  ensure_loaded(Module:File)
    ;   ensure_loaded(user:File)
    ).
