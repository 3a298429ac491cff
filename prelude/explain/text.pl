% An explanation as text.

:- module('$text', [write_explanation/1, is_minimal/1, reason_text/2]).

:- use_module(library(explain/lines)).
:- use_module(library(explain/values)).
:- use_module(library(puzzle/suspect_text)).

% Of a long chain of calls that each fail for one reason, this many are shown at either end.
chain_ends(2).

% Prints what why/1 found.
write_explanation(explanation(Query, Result)) :-
    once(phrase(result(Result, Query), Lines)),
    format("~N"),
    write_lines(Lines).

result(halted(Status), Query) -->
    note(0, "~s calls halt(~d) before it succeeds or fails, so there is nothing to explain.", [Query, Status]).
result(declined(Effect), Query) -->
    note(0,
         "~s cannot be explained: it calls ~q, whose effect on the world outside cannot be undone.",
         [Query, Effect]),
    note(0, "Nothing was changed. Try why/1 on a part of the goal that does without it.", []).
result(success(Bindings, Proof, Omitted), Query) -->
    { findall(Text, ( member(Name = Value, Bindings), format(string(Text), "~w = ~s", [Name, Value]) ), Texts),
      atomic_list_concat(Texts, ', ', Answer)
    },
    ( { Texts == [] } -> note(0, "~s holds.", [Query]) ; note(0, "~s holds, with ~w.", [Query, Answer]) ),
    proofs(Proof, Omitted, 0),
    (   { is_whole(Proof, Omitted) }
    ->  []
    ;   note(0, "Some steps are left out. To see more: why(Goal, [depth(30), lines(500)]).", [])
    ).
result(failure(Suspects, Conflict, Data, Furthest, Completeness), Query) -->
    likely(Suspects, Query),
    conflict(Conflict, Query),
    data(Data),
    (   { is_minimal(Conflict) }
    ->  []
    ;   note(0, "This set may not be minimal: without a goal marked ?, the retry looped or raised an error.", [])
    ),
    furthest(Furthest, Completeness, Query),
    possible(Suspects).
result(interrupted, Query) --> note(0, "~s fails. The search for the reason was interrupted.", [Query]).

likely(suspects(Standing, Kind, Suspects, State), Query) -->
    (   { Standing == likely }
    ->  note(0, "~s fails. The likeliest mistake:", [Query]),
        suspect_lines(Suspects, Kind),
        ( { State == spent, Suspects = [suspect(_, _, [edit(_, _, _, _)|_])|_] } -> [] ; stop_note(State) ),
        [break]
    ;   []
    ).

% An ordinary goal may well be meant to fail, so this comes last.
possible(suspects(Standing, Kind, Suspects, _)) -->
    (   { Standing == possible, Suspects = [First|_] }
    ->  [break],
        note(0, "If it should hold, look at:", []),
        suspect_lines([First], Kind)
    ;   []
    ).

proofs([], Omitted, Level) -->
    (   { integer(Omitted), Omitted > 0 }
    ->  { format(string(Text), "~*c... and ~D more", [Level, 0'\s, Omitted]) },
        [row(2, "", Text, none)]
    ;   []
    ).
proofs([proved(Citation, Values, Proof, Hidden)|Rest], Omitted, Level) -->
    { place_text(Citation, Place),
      ( Hidden == all -> Tail = "  ..." ; Tail = "" ),
      format(string(Text), "~*c~s~s", [Level, 0'\s, Values, Tail]),
      Below is Level + 2
    },
    [row(2, Place, Text, none)],
    proofs(Proof, Hidden, Below),
    proofs(Rest, Omitted, Level).

is_whole(Proof, 0) :- forall(member(proved(_, _, Inner, Omitted), Proof), is_whole(Inner, Omitted)).

% Every retry that kept a goal in the Conflict had an answer.
is_minimal(Entries) :-
    forall(member(entry(_, _, Doubt, Inside), Entries),
           ( Doubt == sure,
             forall(( Inside = inside(_, Clauses, _), member(clause(_, Inner), Clauses) ), is_minimal(Inner))
           )).

conflict([entry(_, _, _, inside(Call, Clauses, More))], _) -->
    { Call \== branches },
    !,
    inside(Call, Clauses, More, at(0, alone)).
conflict(Entries, Query) -->
    (   { Entries = [_, _|_] ; Entries = [entry(cite(_, _, Text, _, _), _, _, _)], \+ same_words(Text, Query) }
    ->  inside(Query, [clause(none, Entries)], 0, at(0, alone))
    ;   note(0, "~s fails.", [Query])
    ).

data([]) --> !.
data(Citations) -->
    note(0, "Of the clues that are data, the conflict needs only these:", []),
    { findall(entry(Citation, clue, sure, none), member(Citation, Citations), Entries) },
    rows(Entries, at(2, among)).

same_words(Left, Right) :- maplist(without_spaces, [Left, Right], [Bare, Bare]).

without_spaces(Text, Bare) :- split_string(Text, " ", "", Parts), atomic_list_concat(Parts, Bare).

% A level is at(Indent, Company). Company is `among` below a call that fails only together with other goals.
inside(branches, Branches, _, Level) --> !, foldl(branch(Level), Branches).
inside(Call, [clause(_, Entries)], 0, at(Indent, Company)) --> !,
    { claim(Entries, Company, Claim), Below is Indent + 2 },
    (   { Company == alone }
    ->  note(Indent, "~s fails: ~s.", [Call, Claim])
    ;   note(Indent, "In ~s, ~s.", [Call, Claim])
    ),
    entries(Entries, at(Below, Company)).
inside(Call, Clauses, More, at(Indent, Company)) -->
    ( { Company == alone } -> { Start = "" } ; { Start = "With the others, " } ),
    note(Indent, "~s~s fails in each clause that matches it.", [Start, Call]),
    { Below is Indent + 2 },
    foldl(clause(at(Below, Company)), Clauses),
    ( { More > 0 } -> note(Below, "... and in ~D more.", [More]) ; [] ).

clause(at(Indent, _), cut_off(Head)) -->
    { place_text(Head, Place) },
    note(Indent, "The clause at ~s could hold, but a cut in an earlier one keeps it from being tried.", [Place]).
clause(at(Indent, Company), clause(Head, Entries)) -->
    { place_text(Head, Place), arg(4, Head, Text), claim(Entries, Company, Claim), Below is Indent + 2 },
    note(Indent, "In ~s at ~s, ~s.", [Text, Place, Claim]),
    entries(Entries, at(Below, Company)).

branch(at(Indent, _), cut_off(Start)) -->
    { place_text(Start, Place) },
    note(Indent, "The branch at ~s could hold, but a condition or a cut rules it out.", [Place]).
branch(at(Indent, Company), clause(Start, Entries)) -->
    { place_text(Start, Place), claim(Entries, Company, Claim), Below is Indent + 2 },
    note(Indent, "In the branch at ~s, ~s.", [Place, Claim]),
    entries(Entries, at(Below, Company)).

claim(Entries, Company, Claim) :-
    exclude(is_made_up, Entries, Written),
    ( Written = [_, _|_] -> claim(several-Company, Claim) ; claim(one-Company, Claim) ).

claim(one-alone, "this goal cannot hold").
claim(several-alone, "these goals cannot all hold").
claim(one-among, "this goal conflicts with the others").
claim(several-among, "these goals conflict with the others").

is_made_up(entry(_, made_up, _, _)).

entries(All, at(Indent, Outer)) -->
    { exclude(is_made_up, All, Written),
      ( Written == [] -> Entries = All ; Entries = Written ),
      partition(is_only_numbered(Entries), Entries, Numbered, Others),
      ( Others == [] -> Shown-Listed = Entries-[] ; Shown-Listed = Others-Numbered ),
      ( Entries = [_, _|_] -> Company = among ; Company = Outer )
    },
    rows(Shown, at(Indent, Company)),
    numbers(Listed, Indent).

% The last goal is the one that fails, so it does more than name variables.
is_only_numbered(Entries, Entry) :-
    Entry = entry(cite(File, Line, _, _, Comment), naming, sure, none),
    File \== none,
    Comment \= own(_),
    \+ last(Entries, Entry),
    forall(member(entry(cite(File, Line, _, _, _), Role, _, _), Entries), Role == naming).

numbers([], _) --> !.
numbers(Entries, Indent) -->
    { findall(Line, member(entry(cite(_, Line, _, _, _), _, _, _), Entries), Found),
      sort(Found, Lines),
      atomic_list_concat(Lines, ', ', List)
    },
    (   { Lines = [_] }
    ->  note(Indent, "(and line ~w, which only names variables)", [List])
    ;   note(Indent, "(and lines ~w, which only name variables)", [List])
    ).

rows([], _) --> [].
rows([entry(cite(File, Line, _, First, Comment), Role, Doubt, none), Next|Rest], Level) -->
    { Next = entry(cite(File, Line, _, Second, _), _, Doubt, none),
      File \== none,
      File \== "query",
      format(string(Both), "~s, ~s", [First, Second]),
      string_length(Both, Length),
      Length =< 80
    },
    !,
    rows([entry(cite(File, Line, Both, Both, Comment), Role, Doubt, none)|Rest], Level).
rows([entry(Citation, Role, Doubt, Inside)|Rest], at(Indent, Company)) -->
    { Citation = cite(_, _, _, Folded, Found),
      place_text(Citation, Place),
      ( Doubt == unsure -> string_concat(Folded, "  ?", Text) ; Text = Folded ),
      ( ( Found = own(Comment) ; Found = shared(Comment), Role == clue ) -> true ; Comment = none ),
      Below is Indent + 2
    },
    [row(Indent, Place, Text, Comment)],
    chain(Inside, at(Below, Company)),
    rows(Rest, at(Indent, Company)).

% Recursion gives a long chain of calls with one culprit each. Its last links say the most.
chain(none, _) --> [].
chain(inside(Call, Clauses, More), Level) -->
    { links(inside(Call, Clauses, More), Links), length(Links, Count), chain_ends(Ends) },
    (   { Count > Ends + 1 }
    ->  { Skipped is Count - Ends, nth0(Skipped, Links, Last), arg(1, Level, Indent) },
        note(Indent, "... which leads, ~d calls further in, to:", [Skipped]),
        chain(Last, Level)
    ;   inside(Call, Clauses, More, Level)
    ).

links(Inside, [Inside|Links]) :-
    (   Inside = inside(_, [clause(_, [entry(_, _, _, Next)])], 0),
        Next \== none
    ->  links(Next, Links)
    ;   Links = []
    ).

furthest(none, _, _) --> [].
furthest(finding(cite("query", _, Written, _, _), Values, fails, [], _), _, _) --> { same_words(Written, Values) }, !.
furthest(finding(Citation, Values, Reason, Calls, Omitted), Completeness, Query) -->
    [note(0, "")],
    (   { Completeness == complete }
    ->  note(0, "The search got furthest here:", [])
    ;   note(0, "The search was too long to follow to its end. Until then, it got furthest here:", [])
    ),
    { Citation = cite(_, _, _, Written, _), place_text(Citation, Place), reason_text(Values-Reason, Sentences) },
    [row(2, Place, Written, none)],
    foldl(sentence, Sentences),
    ( { Calls = [] ; Calls = [call(_, Query)] } -> [] ; note(0, "It came from:", []), foldl(caller, Calls) ),
    ( { Omitted > 0 } -> note(2, "... and ~D more", [Omitted]) ; [] ).

sentence(Sentence) -->
    (   { Sentence = cite(_, _, _, Head, _) }
    ->  { place_text(Sentence, Place) },
        [row(2, Place, Head, none)]
    ;   [row(2, "", Sentence, none)]
    ).

caller(call(Citation, Values)) --> { place_text(Citation, Place) }, [row(2, Place, Values, none)].

% Sentences are strings, and the clauses that they point to, that say why the goal of Values-Reason failed.
reason_text(Values-Reason, Sentences) :- once(phrase(reason(Reason, Values), Sentences)).

reason(fails, "fail") --> [].
reason(input("[]"), _) --> ["is expected, but the input has ended."].
reason(input(Rest), _) --> say("is expected, but the input goes on with ~s.", [Rest]).
reason(no_values, _) --> ["finds no values that satisfy all the constraints."].
reason(fails, Values) --> say("~s fails.", [Values]).
reason(domains(Domains), Values) -->
    { atomic_list_concat(Domains, ', ', List) },
    say("~s fails, with ~w.", [Values, List]).
reason(unbound(Name), Values) --> say("~s fails, as ~s is still unbound here.", [Values, Name]).
reason(no_clauses, Values) --> say("~s fails: its predicate has no clauses.", [Values]).
reason(differs(difference(Kind, Given, Found)), Values) -->
    say("~s fails: ~s is not ~s.", [Values, Given, Found]),
    hint(Kind).
reason(nearest(Head, Position, difference(Kind, Given, Found)), Values) -->
    say("~s matches no clause. The nearest is", [Values]),
    [Head],
    say("where argument ~d has ~s, not ~s.", [Position, Found, Given]),
    hint(Kind).
reason(holds(Goal, Clause, Hint), _) -->
    (   { Clause == none }
    ->  say("fails because ~s holds.", [Goal])
    ;   say("fails because ~s holds, by", [Goal]),
        [Clause]
    ),
    hint(Hint).
reason(exception_to(Condition, Action), _) --> say("fails because ~s holds and ~s does not.", [Condition, Action]).

hint(unevaluated) --> ["Matching does no arithmetic: use is/2 or #=."].
hint(constraint) --> ["\\+ asks whether a constraint could hold. To forbid it, use #\\."].
hint(spelling) --> ["Is one of them misspelled?"].
hint(_) --> [].

say(Format, Arguments) --> { format(string(Text), Format, Arguments) }, [Text].
