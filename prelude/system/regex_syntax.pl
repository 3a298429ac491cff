% Reads a regular expression in the syntax of PCRE into a tree.
%
% A tree is a list of: char(Code), any, in(Items), not_in(Items), anchor(Kind), group(Number, Tree), either(Tree, Tree),
% repeat(Tree, Min, Max, Greed), look(Direction, Sense, Tree), atomic(Tree), again(Group) and caseless(Node).
% The items of a set are Low-High, class(Name) and not(Item).

:- module('$regex_syntax', ['$regex_tree'/4]).

%!  '$regex_tree'(+Codes, +Modes, -Tree, -Names) is det.
%   Modes are letters among i, m, s and x. Names has, for each group in order, its name or [].
'$regex_tree'(Codes, Modes, Tree, Names) :-
    phrase(alternatives(Modes, Tree, [], Reversed), Codes, Rest),
    ( Rest == [] -> reverse(Reversed, Names) ; fault('unmatched closing parenthesis') ).

fault(Message) :- throw(error(syntax_error(Message), _)).

expect(Code, Message) --> ( [Code] -> [] ; { fault(Message) } ).

% The last two arguments hold the names of the groups so far, newest first.
alternatives(Modes0, Tree, Groups0, Groups) -->
    sequence(Modes0, Modes, First, Groups0, Groups1),
    (   "|"
    ->  alternatives(Modes, Others, Groups1, Groups),
        { Tree = [either(First, Others)] }
    ;   { Tree = First, Groups = Groups1 }
    ).

sequence(Modes0, Modes, Tree, Groups0, Groups) -->
    ignored(Modes0),
    (   ( \+ [_] ; \+ \+ "|" ; \+ \+ ")" )
    ->  { Modes = Modes0, Tree = [], Groups = Groups0 }
    ;   "(?", modes(on, Modes0, Modes1), ")"
    ->  sequence(Modes1, Modes, Tree, Groups0, Groups)
    ;   "\\Q"
    ->  quoted, sequence(Modes0, Modes, Tree, Groups0, Groups)
    ;   element(Modes0, Element, Groups0, Groups1),
        ignored(Modes0),
        repeated(Element, Nodes),
        { append(Nodes, Rest, Tree) },
        sequence(Modes0, Modes, Rest, Groups1, Groups)
    ).

ignored(Modes) --> "(?#", !, string_without(`)`, _), expect(0'), 'missing ) after (?# comment'), ignored(Modes).
ignored(Modes) --> { memberchk(x, Modes) }, ( blank -> [] ; "#", string_without(`\n`, _) ), !, ignored(Modes).
ignored(_) --> [].

% Rewrites the text up to \E with each character escaped.
quoted(Codes, Rest) :-
    ( append(Literal, [0'\\, 0'E|After], Codes) -> true ; Literal = Codes, After = [] ),
    foldl(hexadecimal_escape, Literal, Rest, After).

hexadecimal_escape(Code, Codes, Tail) :- format(codes(Codes, Tail), "\\x{~16r}", [Code]).

modes(_, Modes0, Modes) --> "-", !, modes(off, Modes0, Modes).
modes(State, Modes0, Modes) -->
    [Code],
    { memberchk(Code, `imsx`) },
    !,
    { char_code(Mode, Code), ( State == on -> Modes1 = [Mode|Modes0] ; delete(Modes0, Mode, Modes1) ) },
    modes(State, Modes1, Modes).
modes(_, Modes, Modes) --> [].

repeated(Element, Nodes) -->
    (   bounds(Min, Max)
    ->  { Max == inf -> true ; Min =< Max -> true ; fault('numbers out of order in {} quantifier') },
        (   "?"
        ->  { Nodes = [repeat(Element, Min, Max, lazy)] }
        ;   "+"
        ->  { Nodes = [atomic([repeat(Element, Min, Max, greedy)])] }
        ;   { Nodes = [repeat(Element, Min, Max, greedy)] }
        )
    ;   { Nodes = Element }
    ).

bounds(0, inf) --> "*".
bounds(1, inf) --> "+".
bounds(0, 1) --> "?".
bounds(Min, Max) --> "{", count(Min), ( "," -> ( count(Max) -> [] ; { Max = inf } ) ; { Max = Min } ), "}".

count(Count) --> digit(First), digits(Others), { number_codes(Count, [First|Others]) }.

element(_, _, _, _) --> bounds(_, _), !, { fault('quantifier does not follow a repeatable item') }.
element(Modes, Tree, Groups0, Groups) -->
    "(",
    !,
    bracketed(Modes, Tree, Groups0, Groups),
    expect(0'), 'missing closing parenthesis').
element(Modes, [Node], Groups, Groups) -->
    single(Modes, Groups, Plain),
    { memberchk(i, Modes), \+ Plain = anchor(_) -> Node = caseless(Plain) ; Node = Plain }.

bracketed(Modes0, Tree, Groups0, Groups) -->
    (   "?", modes(on, Modes0, Modes), ":"
    ->  alternatives(Modes, Tree, Groups0, Groups)
    ;   "?", special(Inner, Node)
    ->  { Tree = [Node] },
        alternatives(Modes0, Inner, Groups0, Groups)
    ;   (   "?"
        ->  ( optional("P", []), group_name(Name) -> [] ; { fault('unrecognized character after (? or (?-') } )
        ;   { Name = [] }
        ),
        { length([Name|Groups0], Number), Tree = [group(Number, Inner)] },
        alternatives(Modes0, Inner, [Name|Groups0], Groups)
    ).

special(Tree, look(ahead, true, Tree)) --> "=".
special(Tree, look(ahead, false, Tree)) --> "!".
special(Tree, look(behind, true, Tree)) --> "<=".
special(Tree, look(behind, false, Tree)) --> "<!".
special(Tree, atomic(Tree)) --> ">".

group_name(Name) -->
    [Open],
    { memberchk([Open, Close], [`<>`, `''`, `{}`]) },
    string_without([Close], Codes),
    [Close],
    { atom_codes(Name, Codes) }.

single(Modes, _, Node) --> ".", !, { memberchk(s, Modes) -> Node = any ; Node = not_in([0'\n-0'\n]) }.
single(Modes, _, anchor(Kind)) --> "^", !, { memberchk(m, Modes) -> Kind = line_start ; Kind = start }.
single(Modes, _, anchor(Kind)) --> "$", !, { memberchk(m, Modes) -> Kind = line_end ; Kind = last_line_end }.
single(_, _, not_in([First|Items])) --> "[^", !, set_item(First), set_items(Items).
single(_, _, in([First|Items])) --> "[", !, set_item(First), set_items(Items).
single(_, _, anchor(Kind)) --> "\\", [Letter], { anchor(Letter, Kind) }, !.
single(_, _, again(Number)) --> "\\", \+ "0", count(Number), !.
single(_, Groups, again(Number)) -->
    "\\k",
    group_name(Name),
    !,
    { append(_, [Name|Before], Groups) -> length([Name|Before], Number) ; fault('reference to non-existent subpattern') }.
single(_, _, in([Item])) --> class(Item), !.
single(_, _, char(Code)) --> literal(Code).

anchor(0'A, start).
anchor(0'z, end).
anchor(0'Z, last_line_end).
anchor(0'b, boundary).
anchor(0'B, no_boundary).

set_items([]) --> "]", !.
set_items([Item|Items]) --> set_item(Item), set_items(Items).

set_item(_) --> \+ [_], !, { fault('missing terminating ] for character class') }.
set_item(Item) -->
    "[:",
    ( "^" -> { Item = not(class(Name)) } ; { Item = class(Name) } ),
    string_without(`:]`, Codes),
    ":]",
    !,
    { atom_codes(Name, Codes),
      Known = [alnum, alpha, ascii, blank, cntrl, digit, graph, lower, print, punct, space, upper, word, xdigit],
      ( memberchk(Name, Known) -> true ; fault('unknown POSIX class name') )
    }.
set_item(Item) --> class(Item), !.
set_item(Low-High) -->
    literal(Low),
    (   "-", \+ "]", \+ class(_), literal(High)
    ->  { Low =< High -> true ; fault('range out of order in character class') }
    ;   { High = Low }
    ).

class(Item) -->
    "\\",
    [Letter],
    { ( between(0'A, 0'Z, Letter) -> Lower is Letter + 32, Item = not(class(Name)) ; Lower = Letter, Item = class(Name) ) },
    class_name(Lower, Name).

class_name(0'd, digit) --> [].
class_name(0'w, word) --> [].
class_name(0's, space) --> [].
class_name(0'h, blank) --> [].
class_name(0'p, Name) -->
    ( "{" -> string_without(`}`, Codes), "}" ; [Code], { Codes = [Code] } ),
    { memberchk(Codes-Name, [`L`-letter, `Lu`-upper_letter, `Ll`-lower_letter])
    ->  true
    ;   fault('the properties after \\P or \\p are L, Lu and Ll')
    }.

literal(Code) --> "\\", !, escaped(Code).
literal(Code) --> [Code].

escaped(Code) --> "x{", xinteger(Code), "}", !.
escaped(Code) --> "x", xdigit(High), !, ( xdigit(Low) -> { Code is 16 * High + Low } ; { Code = High } ).
escaped(Code) --> "0", !, octal(2, 0, Code).
escaped(Code) --> [Letter], { memberchk([Letter, Code], [`n\n`, `r\r`, `t\t`, `f\f`, `e\e`, `a\a`, `b\b`]) }, !.
escaped(Code) --> [Code], !, { Code < 128, code_type(Code, alnum) -> fault('unrecognized character follows \\') ; true }.
escaped(_) --> { fault('\\ at end of pattern') }.

octal(Left, Value, Code) -->
    (   { Left > 0 }, [Digit], { between(0'0, 0'7, Digit) }
    ->  { Next is 8 * Value + Digit - 0'0, Fewer is Left - 1 },
        octal(Fewer, Next, Code)
    ;   { Code = Value }
    ).
