% Names from Edinburgh Prolog that old textbooks use.

:- module(edinburgh, [display/1, display/2, reconsult/1, unknown/2]).

:- meta_predicate reconsult(:).

%!  display(+Term) is det.
%   Writes Term without operators or list notation.
display(Term) :-
    current_output(Stream),
    display(Stream, Term).

%!  display(+Stream, +Term) is det.
%   Like display/1, to Stream.
display(Stream, Term) :-
    write_term(Stream, Term, [quoted(true), ignore_ops(true), no_lists(true)]).

%!  reconsult(:Files) is det.
%   The same as consult/1.
reconsult(Files) :-
    consult(Files).

%!  unknown(?Old, +New) is semidet.
%   Calling an unknown procedure did Old and now does New: `trace` (an error) or `fail`.
unknown(Old, New) :-
    current_prolog_flag(unknown, Before),
    once(action_flag(Old, Before)),
    once(action_flag(New, After)),
    set_prolog_flag(unknown, After).

action_flag(trace, error).
action_flag(error, error).
action_flag(warning, warning).
action_flag(fail, fail).
