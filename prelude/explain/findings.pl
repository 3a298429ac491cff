% What the checks of `hopple --check` find in the predicates that a failed goal can reach.

:- module('$findings', [findings/3, write_findings/1, with_findings/3]).

most_shown(3).

% Findings are finding(File, Line, Message, Advice, Mended) terms. A goal that did not fail has none.
findings(Goal, explanation(_, Result), Findings) :-
    (   functor(Result, failure, _)
    ->  most_shown(Most),
        '$findings'(Goal, All),
        findall(Finding, limit(Most, member(Finding, All)), Findings)
    ;   Findings = []
    ).

write_findings([]) :- !.
write_findings(Findings) :-
    format("~nThis looks like a mistake:~n"),
    maplist(write_finding, Findings).

write_finding(finding(File, Line, Message, Advice, Mended)) :-
    ( File == "query" -> Place = File ; format(string(Place), "~s:~d", [File, Line]) ),
    string_length(Place, Width),
    Indent is Width + 5,
    format("  ~s   ~s~n", [Place, Message]),
    forall(member(Sentence, Advice), format("~*c~s~n", [Indent, 0'\s, Sentence])),
    ( Mended == none -> true ; format("~*ctry: ~s~n", [Indent, 0'\s, Mended]) ).

% Adds them to the JSON form of an explanation.
with_findings([], Value, Value) :- !.
with_findings(Findings, object(Members), object(All)) :-
    findall(object([file-File, line-Line, message-Message, advice-Advice, mended-Mended]),
            member(finding(File, Line, Message, Advice, Mended), Findings),
            Objects),
    append(Members, [findings-Objects], All).
