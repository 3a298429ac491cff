% Opens a predicate or a file in the user's editor.

:- module(prolog_edit, [edit/0, edit/1]).

:- use_module(library(make)).
:- use_module(library(process)).

%!  edit is det.
%   Edits the first file that was loaded.
edit :-
    (   source_file(File)
    ->  edit(file(File))
    ;   existence_error(source_sink, 'the first loaded file')
    ).

%!  edit(+What) is det.
%   Opens a name, Name/Arity, module(Name) or file(Path) in the editor, and then calls make/0. The editor is the one
%   that the flag `editor`, VISUAL or EDITOR names, or else vi.
edit(What) :-
    must_be(ground, What),
    (   place(What, File, Line)
    ->  editor(Editor),
        arguments(Editor, File, Line, Arguments),
        % The shell splits the editor's own words. The file's name is only ever an argument.
        atom_concat(Editor, ' "$@"', Command),
        process_create(path(sh), ['-c', Command, sh|Arguments], []),
        make
    ;   throw(error(existence_error(source, What), context(edit/1, 'no loaded file defines it, and no file has that name')))
    ).

place(file(Path), File, 1) :- !, absolute_file_name(Path, File).
place(module(Module), File, 1) :- !, module_property(Module, file(File)), exists_file(File).
place(Name//Visible, File, Line) :- !, Arity is Visible + 2, definition(Name, Arity, File, Line).
place(Name/Arity, File, Line) :- integer(Arity), !, definition(Name, Arity, File, Line).
place(Name, File, Line) :- ( atom(Name) ; Name = _:_ ), definition(Name, _, File, Line).
place(Path, File, 1) :- absolute_file_name(Path, File, [file_type(prolog), access(read), file_errors(fail)]).
place(Module, File, 1) :- atom(Module), place(module(Module), File, _).

definition(Qualified, Arity, File, Line) :-
    ( Qualified = Module:Name -> true ; Name = Qualified, ( Module = user ; module_property(Module, class(user)) ) ),
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, file(File)),
    exists_file(File),
    predicate_property(Module:Head, line_count(Line)).

editor(Editor) :-
    (   current_prolog_flag(editor, Editor),
        Editor \== default,
        \+ sub_atom(Editor, 0, _, _, $)
    ->  true
    ;   member(Variable, ['VISUAL', 'EDITOR']),
        getenv(Variable, Editor),
        Editor \== ''
    ->  true
    ;   stream_property(user_input, tty(true))
    ->  Editor = vi
    ;   throw(error(existence_error(editor, default), context(edit/1, 'name one in the environment variable EDITOR')))
    ).

% Most editors take `+Line File`.
arguments(Editor, File, Line, Arguments) :-
    atomic_list_concat([Program|_], ' ', Editor),
    file_base_name(Program, Name),
    format(atom(Place), '~w:~d', [File, Line]),
    (   memberchk(Name, [code, codium])
    ->  Arguments = ['--goto', Place]
    ;   memberchk(Name, [subl, zed, hx])
    ->  Arguments = [Place]
    ;   format(atom(Start), '+~d', [Line]),
        Arguments = [Start, File]
    ).
