% The reports of clues/1, steps/1 and show/1 as text.

:- module('$puzzle_text', [write_report/1, refusal/3]).

:- use_module(library(explain/lines)).
:- use_module(library(explain/values)).
:- use_module(library(puzzle/sentences)).
:- use_module(library(puzzle/suspect_text)).

% No list in a report is longer than this, so that it fits a screen.
most_rows(8).

% The width of the sentences of steps, beside which their clues stand.
sentence_width(52).

write_report(report(Query, Result)) :-
    once(phrase(result(Result, Query), Lines)),
    format("~N"),
    write_lines(Lines).

result(Result, Query) --> { refusal(Result, Query, Text) }, !, [note(0, Text)].
result(checked(Tally, Differences, Clues, Suspects), Query) -->
    verdict(Tally, Clues, Query),
    suspects(Suspects, Tally),
    differences(Differences),
    ( { Tally = tally(1, _, _, _) ; \+ arg(1, Suspects, likely) } -> needs(Clues) ; [] ).
result(worked(_, Steps, Open, Ending, Grade), Query) -->
    { length(Steps, Count) },
    heading(Ending, Query, Count, Grade),
    steps(Steps, 1),
    ( { Ending == open } -> note(0, "This stays open:", []), some(open_line, Open) ; [] ).
result(shown([], _), Query) --> !, note(0, "~s has no answer. `why` names the likeliest mistake.", [Query]).
result(shown([First|Answers], More), _) -->
    answer(First),
    foldl(next_answer, Answers),
    ( { More == true } -> note(0, "There are more answers. `clues` says how they differ.", []) ; [] ).

% Text says why a tool does not apply.
refusal(halted(Status), Query, Text) :-
    format(string(Text), "~s calls halt(~d) before it has an answer.", [Query, Status]).
refusal(refused(Effect), Query, Text) :-
    format(string(Text), "~s cannot be tried out: it calls ~q, whose effect cannot be undone.", [Query, Effect]).
refusal(declined(Reason), Query, Text) :-
    reason(Reason, Words),
    format(string(Text), "There are no steps for ~s: ~s", [Query, Words]).

reason(plain, "it uses no library(clpfd) constraints, and steps are about the values that those rule out.").
reason(no_cells, "no variable gets a finite domain from `in` or `ins`, apart from the clues.").
reason(too_large, "its variables have more than 5,000 values in all.").
reason(tangled, "its domains and groups cannot be set up without its clues.").
reason(no_answer, "it has no answer. `why` names the likeliest mistake.").
reason(opaque(Citation), Words) :-
    place_text(Citation, Place),
    format(string(Words), "the clue at ~s cannot be posted on its own.", [Place]).

counted(1, Noun, Text) :- !, format(string(Text), "1 ~w", [Noun]).
counted(Count, Noun, Text) :- format(string(Text), "~D ~ws", [Count, Noun]).

some(Write, Items) -->
    { most_rows(Most),
      length(Items, Count),
      findall(Item, limit(Most, member(Item, Items)), Shown),
      More is Count - Most
    },
    foldl(Write, Shown),
    ( { More > 0 } -> note(2, "... and ~D more", [More]) ; [] ).

verdict(tally(Count, Repeats, Ending, Hides), Clues, Query) -->
    { counted(Count, answer, Answers), length(Clues, Length), counted(Length, clue, All) },
    (   { Ending == capped }
    ->  note(0, "~s has more than ~s.", [Query, Answers])
    ;   { Ending \== all }
    ->  { Ending == spent -> Why = "did not end" ; Why = "was interrupted" },
        note(0, "~s has at least ~s: the search ~s.", [Query, Answers, Why])
    ;   { Count =:= 0 }
    ->  note(0, "~s has no answer.", [Query])
    ;   { Count > 1 }
    ->  note(0, "~s has ~s.", [Query, Answers])
    ;   { Repeats > 0 }
    ->  { Times is Repeats + 1 },
        note(0, "~s has exactly one answer, but gives it ~D times.", [Query, Times])
    ;   { Length > 1, forall(member(clue(_, Need), Clues), Need == needed) }
    ->  note(0, "~s has exactly one answer, and needs all its ~s.", [Query, All])
    ;   note(0, "~s has exactly one answer.", [Query])
    ),
    ( { Count > 1, Repeats > 0 } -> { Total is Count + Repeats }, note(0, "With repeats, it gives ~D.", [Total]) ; [] ),
    ( { Hides == true, Count + Repeats > 1 } -> note(0, "The program itself stops at the first.", []) ; [] ).

suspects(suspects(Standing, Goal, Suspects, State), tally(Count, _, _, _)) -->
    (   { Standing == likely }
    ->  note(0, "The likeliest mistake:", []),
        suspect_lines(Suspects, Goal)
    ;   { Count > 1, Goal == puzzle }
    ->  (   { findall(Citation, limit(3, member(suspect(Citation, _, [edit(_, _, _, _)|_]), Suspects)), [First|Rest]) }
        ->  { line_list([First|Rest], Lines) },
            note(0, "A clue may be missing. If one is mistyped, look at ~s.", [Lines])
        ;   note(0, "A clue may be missing.", [])
        )
    ;   []
    ),
    ( { State == interrupted } -> stop_note(State) ; [] ).

differences(differences(_, [])) --> !.
differences(differences(_, moved(Names))) --> !,
    { short_list(Names, 20, and, List) },
    paragraph("The answers differ in the places of ~s.", [List]).
differences(differences(_, Details)) --> note(0, "The answers differ in:", []), some(difference, Details).

difference(values(Label, Texts)) -->
    { short_list(Texts, 9, or, List) },
    note(2, "~s is ~s", [Label, List]).

short_list(Parts, Most, Word, Text) :-
    ( length(Start, Most), append(Start, [_|_], Parts) -> append(Start, [others], Shown) ; Shown = Parts ),
    listed(Shown, Word, Text).

needs(Clues) -->
    { findall(Citation, member(clue(Citation, redundant(_)), Clues), Redundant),
      findall(Citation, member(clue(Citation, redundant(dropped)), Clues), Dropped),
      findall(Citation, member(clue(Citation, unsure), Clues), Unsure),
      maplist(length, [Clues, Redundant, Dropped], [All, Spare, Fewer]),
      Left is All - Fewer
    },
    (   { Spare =:= 0 }
    ->  []
    ;   { Spare =:= 1 }
    ->  note(0, "Of its ~D clues, this one is redundant:", [All]),
        some(clue_row, Redundant)
    ;   { Spare =:= All -> Share = all ; Share = Spare },
        note(0, "Of its ~D clues, ~w are redundant. Any one of these can go:", [All, Share]),
        some(clue_row, Redundant),
        (   { Fewer =:= Spare }
        ->  note(0, "They can all go together, which leaves a minimal set of ~D.", [Left])
        ;   { clue_list(Dropped, List) },
            paragraph("A minimal set of ~D does without ~s.", [Left, List])
        )
    ),
    (   { Unsure == [] }
    ->  []
    ;   { line_list(Unsure, Lines) },
        note(0, "Not checked, as the search was cut short: ~s.", [Lines])
    ).

% Clues that share a line are told apart by their text.
clue_list(Citations, Text) :-
    maplist(arg(2), Citations, Lines),
    (   is_set(Lines)
    ->  line_list(Citations, Text)
    ;   maplist(arg(4), Citations, Texts),
        atomic_list_concat(Texts, '; ', Text)
    ).

clue_row(Citation) -->
    { arg(4, Citation, Text), place_text(Citation, Place), comment_words(Citation, Comment) },
    [row(2, Place, Text, Comment)].

heading(solved, Query, Count, Word-Most) -->
    { counted(Count, step, Steps), hardest(Word, Most, Why) },
    note(0, "~s is solved in ~s. It is ~w: ~s.", [Query, Steps, Word, Why]).
heading(open, Query, Count, _) -->
    { counted(Count, step, Steps) },
    note(0, "~s has several answers. Deduction ends after ~s.", [Query, Steps]).
heading(limit, Query, Count, _) -->
    ( { Count =:= 1 } -> note(0, "A hint for ~s:", [Query]) ; note(0, "The first ~D steps for ~s:", [Count, Query]) ).
heading(spent, Query, Count, _) -->
    { counted(Count, step, Steps) },
    note(0, "~s is not solved: after ~s, the next took too long to find.", [Query, Steps]).
heading(interrupted, Query, Count, _) -->
    { counted(Count, step, Steps) },
    note(0, "~s is not solved: it was interrupted after ~s.", [Query, Steps]).

hardest(easy, _, "each step uses one clue or rule") :- !.
hardest(_, 1, "the hardest step weighs many cells at once") :- !.
hardest(_, Most, Text) :- format(string(Text), "the hardest step combines ~d clues or groups", [Most]).

steps([], _) --> [].
steps([step(Sentence, Citations, Houses, _)|Steps], Number) -->
    { maplist(grounds, Citations, Cited),
      sentence_width(Width),
      (   Houses == []
      ->  Right = Cited
      ;   listed(Houses, and, List),
          string_concat("by ", List, By),
          wrapped(By, 44, More),
          append(Cited, More, Right)
      ),
      ( Right == [] -> wrapped(Sentence, 96, Left) ; wrapped(Sentence, Width, Left) ),
      format(string(Start), "~t~d.~4|", [Number]),
      Next is Number + 1
    },
    columns(Left, Right, Start),
    steps(Steps, Next).

grounds(Citation, Text) :-
    Citation = cite(_, _, _, Goal, Comment),
    place_text(Citation, Place),
    (   compound(Comment)
    ->  arg(1, Comment, Words),
        format(string(Text), "~s  % ~s", [Place, Words])
    ;   format(string(Text), "~s  ~s", [Place, Goal])
    ).

columns([], [], _) --> !.
columns(Left, Right, Start) -->
    { ( Left = [Words|Lefts] -> true ; Words-Lefts = ""-[] ), sentence_width(Width), Column is Width + 5 },
    (   { Right = [Cited|Rights] }
    ->  note(0, "~s ~s~t~*|  ~s", [Start, Words, Column, Cited])
    ;   { Rights = [] },
        note(0, "~s ~s", [Start, Words])
    ),
    columns(Lefts, Rights, "    ").

paragraph(Format, Arguments) -->
    { format(string(Text), Format, Arguments),
      wrapped(Text, 100, Lines),
      findall(note(0, Line), member(Line, Lines), Notes)
    },
    Notes.

wrapped(Text, Width, Lines) :- split_string(Text, " ", "", [First|Words]), filled(Words, First, Width, Lines).

filled([], Line, _, [Line]).
filled([Word|Words], Line, Width, Lines) :-
    format(string(Longer), "~s ~s", [Line, Word]),
    string_length(Longer, Length),
    ( Length =< Width -> filled(Words, Longer, Width, Lines) ; Lines = [Line|Rest], filled(Words, Word, Width, Rest) ).

open_line(open(Sentence, _, _)) --> [note(2, Sentence)].

next_answer(Answer) --> [note(0, "")], answer(Answer).

answer(answer([], [])) --> !, [note(0, "true.")].
answer(answer(Tables, Bindings)) -->
    ( { Tables = [Table] } -> table(Table) ; foldl(titled_table, Tables) ),
    (   { Bindings == [] }
    ->  []
    ;   { findall(Text, ( member(Name = Value, Bindings), format(string(Text), "~w = ~s", [Name, Value]) ), Texts),
          atomic_list_concat(Texts, ', ', List)
        },
        note(0, "~w.", [List])
    ).

titled_table(Table) --> { arg(2, Table, Name) }, note(0, "~s:", [Name]), table(Table).

table(table(Kind, _, Header, Body)) -->
    { (   is_numbered(Kind, Body)
      ->  findall([Label|Row], ( nth1(N, Body, Row), number_string(N, Label) ), Rows)
      ;   Rows = Body
      ),
      ( Header == [] -> All = Rows ; All = [Header|Rows] ),
      All = [First|_],
      findall(column(Width, Side),
              ( nth1(N, First, _),
                aggregate_all(max(Length),
                              ( member(Row, All), nth1(N, Row, Cell), string_length(Cell, Length) ),
                              Width),
                (   forall(( member(Row, Rows), nth1(N, Row, Cell) ), number_string(_, Cell))
                ->  Side = right
                ;   Side = left
                )
              ),
              Columns),
      ( Kind == grid, \+ memberchk(column(_, left), Columns) -> Gap = ' ' ; Gap = '  ' ),
      findall(Rule, ( member(column(Width, _), Columns), format(string(Rule), "~*c", [Width, 0'-]) ), Rules),
      ( Header == [] -> Lines = Rows ; Lines = [Header, Rules|Rows] )
    },
    foldl(table_line(Columns, Gap), Lines).

% The order of records is part of the answer, unless they have numbers of their own or are pairs.
is_numbered(table, [[First, _, _|_]|_]) :- \+ number_string(_, First).

table_line(Columns, Gap, Cells) -->
    { maplist(padded, Columns, Cells, Parts),
      atomic_list_concat(Parts, Gap, Joined),
      split_string(Joined, "", " ", [Core]),
      once(sub_string(Joined, Indent, _, _, Core))
    },
    [note(Indent, Core)].

padded(column(Width, left), Cell, Text) :- format(string(Text), "~s~t~*|", [Cell, Width]).
padded(column(Width, right), Cell, Text) :- format(string(Text), "~t~s~*|", [Cell, Width]).
