% What must hold for any text. No check runs its input as a goal.

:- set_prolog_flag(stack_limit, 16 000 000).

% Reading from a stream gives terms and syntax errors, and reaches the end.
reader(Text) :-
    setup_call_cleanup(open_string(Text, In), read_to_end(In), close(In)),
    catch(term_to_atom(_, Text), error(_, _), true),
    ignore(atom_number(Text, _)).

read_to_end(In) :-
    Options = [subterm_positions(_), variable_names(_), comments(_)],
    catch(read_term(In, Term, Options), error(syntax_error(_), _), Term = skipped),
    (   Term == end_of_file
    ->  true
    ;   read_to_end(In)
    ).

% The text is a format, a newline, and a letter for each argument. It gives output or an error.
formatter(Text) :-
    atomic_list_concat([Format|Lines], '\n', Text),
    atomic_list_concat(Lines, Letters),
    atom_codes(Letters, Codes),
    maplist(argument, Codes, Arguments),
    ignore(catch(format(string(_), Format, Arguments), error(_, _), true)).

argument(Code, Argument) :-
    Cyclic = [97|Cyclic],
    All = all(_, 0, 1, 2, 37, -5, 1234567, 1000000000000, -9223372036854775808, 123456789012345678901234567890,
              0xD800, 0x1F600, 0.0, -2.5, -22r7, t{k:1}, 1.0e300, 5.0e-324, 1.0Inf, 1.5NaN, true, fail, 'é\n\t', "text", '', [],
              [104, 105], [h, i], [a|_], Cyclic, 1+2, '$VAR'(27), [quoted(true), max_depth(2)], write(x)),
    Position is Code mod 34 + 1,
    arg(Position, All, Argument).

% What writeq/1, print/1 and write_canonical/1 print for a term reads back as that term.
writer(Text) :-
    (   catch(term_to_atom(Term, Text), error(_, _), fail),
        \+ sub_atom(Text, _, _, _, 'VAR')
    ->  forall(member(Write, [writeq, write_canonical, spaced]), reads_back(Write, Term))
    ;   true
    ).

spaced(Term) :-
    write_term(Term, [quoted(true), spacing(next_argument)]).

reads_back(Write, Term) :-
    with_output_to(string(Written), call(Write, Term)),
    (   catch(term_string(Again, Written), error(_, _), fail),
        Again =@= Term
    ->  true
    ;   format(user_error, "~w wrote ~k as ~s~n", [Write, Term, Written]),
        fail
    ).
