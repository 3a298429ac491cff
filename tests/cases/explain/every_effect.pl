% The goals that src/api/tests.rs explains, and what they work on: the files that it makes, and two open streams.

:- open(log, write, _, [alias(log)]), open(notes, read, _, [alias(source)]).

explained(Goal) :-
    with_output_to(string(_), call_with_inference_limit(catch(why(Goal), _, true), 30_000, _)),
    flush_all.

flush_all :- maplist(flush_output, [log, user_output, user_error]).

finish :- flush_all, close(log).

% Well-formed calls that reach the world.
effect(Goal) :-
    member(Goal,
           [ write(a), nl, put_char(user_error, a), format("~w", [a]), print_message(error, a), listing(finish), help,
             portray_clause(a), ansi_format([bold], a, []), time(true), consult(loud), copy_stream_data(source, log),
             write(log, a), format(log, "a", []), seek(log, 1, bof, _), set_end_of_stream(log),
             ( set_output(log), write(a) ), ( set_stream(log, alias(user_error)), write(user_error, a) ),
             read(_), get_char(_), peek_char(_), read_line_to_string(user_input, _), get_single_char(_), [user],
             ( leash(-all), trace, flush_all, nodebug ), sleep(1),
             open(notes, write, _), open(notes, append, _), open(new, update, _), tell(notes), append(notes),
             copy_file(notes, new), copy_directory(folder, new), csv_write_file(new, [row(a)]), search_tree(true, new),
             delete_file(notes), rename_file(notes, new), link_file(notes, new, hard), link_file(notes, new, symbolic),
             chmod(notes, -uw), set_time_file(notes, _, [modified(1)]), working_directory(_, folder),
             make_directory(new), make_directory_path('new/inner'), delete_directory(empty),
             delete_directory_contents(folder), delete_directory_and_contents(folder),
             tmp_file(a, _), tmp_file_stream(text, _, _),
             shell(tool), shell(tool, _), open(pipe(tool), read, _), open(pipe(tool), write, _),
             process_create(path(tool), [], []), process_kill(12345), process_kill(12345, hup),
             setup_call_cleanup(true, member(_, [1, 2]), tell(notes)), catch(shell(tool), _, tell(notes)),
             ( freeze(X, tell(notes)), X = 1 ), ( lazy_findall(_, tell(notes), List), List = [_|_] )
           ]).

% Calls of each documented predicate, with arguments that suit the names in its signature.
plausible_call(Goal) :-
    '$reference'(_, Entries),
    member(entry(Home, Signature, _), Entries),
    Home \== function,
    signature_parts(Signature, Name, Parameters),
    findall(Call, ( between(1, 3, Choice), call_of(Name, Parameters, Choice, Call) ), Calls),
    distinct(Plain, member(Plain, Calls)),
    ( Home == system -> Goal = Plain ; Goal = ( use_module(library(Home)), Plain ) ).

% A signature is such as `nl`, `tab(+Count)` or `digit(?Char)// is semidet.`
signature_parts(Signature, Name, Parameters) :-
    ( sub_string(Signature, Length, _, _, " is ") -> sub_string(Signature, 0, Length, _, Head) ; Head = Signature ),
    ( string_concat(Plain, "//", Head) -> Hidden = ["+List", "-Rest"] ; Plain-Hidden = Head-[] ),
    (   once(sub_string(Plain, Before, 1, After, "("))
    ->  sub_string(Plain, 0, Before, _, Written),
        sub_string(Plain, _, After, 0, Inside),
        split_string(Inside, ",", " )", Visible)
    ;   Written-Visible = Plain-[]
    ),
    split_string(Written, "", "'", [Bare]),
    atom_string(Name, Bare),
    append(Visible, Hidden, Parameters).

call_of(Name, Parameters, Choice, Call) :-
    maplist(argument(Choice), Parameters, Arguments),
    Call =.. [Name|Arguments].

argument(Choice, Parameter, Argument) :-
    string_lower(Parameter, Lower),
    (   string_concat("-", _, Lower)
    ->  true
    ;   suits(Words, Values),
        member(Word, Words),
        sub_atom(Lower, _, _, _, Word)
    ->  nth1(Choice, Values, Argument)
    ;   Argument = notes
    ).

suits([options, arguments, list], [[], [], []]).
suits([stream, alias, '+out', '+in'], [log, source, user_output]).
suits([directory, folder, dir], [folder, empty, new]).
suits([new, '+to', link], [new, new, new]).
suits([file, path, source, spec, old], [notes, 'loud.pl', new]).
suits([mode], [write, append, update]).
suits([goal, setup, cleanup, action, condition], [tell(notes), tell(notes), tell(notes)]).
suits([command, program], [tool, tool, tool]).
suits([pid, seconds, count, code, byte, offset, status], [1, 1, 1]).
suits([char], [a, a, a]).
