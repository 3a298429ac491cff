//! Slips of the fingers, and habits from other languages: what was written, what was meant, and how to say so.
//!
//! Each is only a guess. `repairs` tries it, and it is told to the user only if the clause then reads well.

pub struct Habit {
    /// The ways it is written, with ` ` between them. Layout may stand between their tokens. Empty for a token left out.
    pub written: &'static str,
    /// Empty for a token too many.
    pub meant: &'static str,
    /// Of the repairs that read equally well, the cheapest wins.
    pub cost: u32,
    /// In all the texts, `{this}` is what was written, and `{left}` and `{right}` are the tokens beside it.
    pub message: &'static str,
    pub help: &'static str,
}

/// A habit that costs less than this is worth trying anywhere in the clause, and more than once.
pub const SLIP: u32 = 8;

const fn habit(written: &'static str, meant: &'static str, message: &'static str, help: &'static str) -> Habit {
    Habit { written, meant, cost: 2, message, help }
}

const fn operator(written: &'static str, meant: &'static str, help: &'static str) -> Habit {
    habit(written, meant, "`{this}` is not an operator in Prolog", help)
}

const fn slip(written: &'static str, meant: &'static str, extra: u32, message: &'static str) -> Habit {
    Habit { written, meant, cost: SLIP + extra, message, help: "" }
}

impl Habit {
    const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    const fn rare(self) -> Self {
        Self { cost: self.cost + 3, ..self }
    }
}

const UNEQUAL: &str = "!= !== <> /= =/= /== ~= =! ≠";
const NOT_A_NECK: &str = "`{this}` stands between the head of this rule and its goals";
const NEVER_CHANGES: &str = "a variable never changes: give the new value a new name, and use that from there on";

pub const HABITS: &[Habit] = &[
    operator("<= ≤", "=<", "\"less than or equal\" is written `=<`"),
    operator("≥", ">=", "\"greater than or equal\" is written `>=`"),
    habit(
        "=>",
        ">=",
        "`=>` starts the body of a rule, so it cannot stand here",
        "\"greater than or equal\" is written `>=`",
    ),
    habit("=>", "->", "`=>` starts the body of a rule, so it cannot stand here", "\"if ... then\" is written `->`")
        .rare(),
    operator(UNEQUAL, "\\=", "write `\\=` for terms, or `=\\=` for numbers"),
    operator(UNEQUAL, "=\\=", "write `=\\=` for numbers, or `\\=` for terms").rare(),
    operator("===", "==", "write `==` for terms, or `=:=` for numbers"),
    operator("===", "=:=", "write `=:=` for numbers, or `==` for terms").rare(),
    operator("#<=", "#=<", "write `#=<`"),
    operator("#=>", "#>=", "write `#>=` to compare, or `#==>` for \"implies\""),
    operator("#==", "#=", "write `#=`"),
    operator("#/= #<> #=\\= #!=", "#\\=", "write `#\\=`"),
    operator("&& & and AND ∧", ",", "\"and\" is written with a comma"),
    operator("|| or OR ∨", ";", "\"or\" is written `;`"),
    operator("not NOT ¬ ~ /+ +\\ \\-", "\\+", "\"not\" is written `\\+`"),
    habit("!", "\\+", "`!` is the cut, and does not mean \"not\"", "\"not\" is written `\\+`").rare(),
    operator("if", "(", "write `( Condition -> Then ; Else )`"),
    operator("then", "->", "write `( Condition -> Then ; Else )`"),
    operator("else", ";", "write `( Condition -> Then ; Else )`"),
    operator("++", "1 is {left} + 1", NEVER_CHANGES),
    operator("--", "1 is {left} - 1", NEVER_CHANGES),
    operator("+=", "1 is {left} +", NEVER_CHANGES),
    operator("-=", "1 is {left} -", NEVER_CHANGES),
    operator("*=", "1 is {left} *", NEVER_CHANGES),
    operator("<- ←", "is", "write `is` to evaluate, or `=` to unify").rare(),
    habit(":- -: ;- :– :− :~ :_ ::- <- ← <-- <= if IF", ":-", NOT_A_NECK, "a rule is written `Head :- Body`"),
    habit(": := = -> -", ":-", NOT_A_NECK, "a rule is written `Head :- Body`").rare(),
    habit("-> ---> ==> ::= → --", "-->", NOT_A_NECK, "a grammar rule is written with `-->`").rare(),
    habit("%", "mod", "`%` starts a comment, which hides the rest of this line", "the remainder is written `mod`")
        .rare(),
    habit(
        "// # ## -- ;;",
        "%",
        "`{this}` does not start a comment in Prolog",
        "start a comment with `%`, or put it between `/*` and `*/`",
    ),
    habit("– — −", "-", "this is a typographic dash", "type `-` in its place"),
    operator("× ·", "*", "write `*`"),
    operator("÷", "/", "write `/`"),
    habit("，", ",", "this is a full-width comma", "type `,` in its place"),
    habit("。", ".", "this is a full-width full stop", "type `.` in its place"),
    slip("", ",", 2, "a comma is missing before `{right}`"),
    slip("", ".", 2, "a full stop is missing at the end of this clause"),
    slip("", ":-", 3, "`:-` is missing between the head of this rule and its goals"),
    slip("", "-->", 5, "`-->` is missing between the head of this grammar rule and its body"),
    slip("", ")", 2, "a closing bracket `)` is missing"),
    slip("", "]", 2, "a closing bracket `]` is missing"),
    slip("", "}", 2, "a closing bracket `}` is missing"),
    slip("", "(", 4, "an opening bracket `(` is missing"),
    slip("", "[", 4, "an opening bracket `[` is missing"),
    slip("", "{", 5, "an opening bracket `{` is missing"),
    slip("", "*", 5, "an operator is missing between `{left}` and `{right}`").help("a product needs its `*`"),
    slip("", "is", 7, "an operator is missing between `{left}` and `{right}`"),
    slip(",", "", 2, "this comma has nothing on one side of it").help("remove it, or add the term that is missing"),
    slip(";", "", 3, "this semicolon has nothing on one side of it").help("remove it, or add the goal that is missing"),
    slip(") ] }", "", 5, "this `{this}` closes nothing").help("remove it, or add the opening bracket that is missing"),
    slip("( [ {", "", 5, "this `{this}` is never closed").help("remove it, or add the closing bracket that is missing"),
    slip(". ..", "", 4, "this full stop is one too many"),
    slip(":-", "", 4, "this rule has no goals").help("a fact needs no `:-`"),
    slip(",", ".", 1, "this clause ends in a comma, not in a full stop"),
    slip(";", ".", 1, "this clause ends in a semicolon, not in a full stop").help("a semicolon means \"or\""),
    slip(": ? ..", ".", 3, "this clause ends in `{this}`, not in a full stop"),
    slip(".", ",", 2, "this full stop ends the clause too early").help("goals and arguments are separated by commas"),
    slip(",", ":-", 4, NOT_A_NECK).help("a rule is written `Head :- Body`"),
    slip(":-", ",", 5, "a rule has only one `:-`").help("its goals are separated by commas"),
    slip(",|", "|", 0, "no comma belongs before the `|` of a list"),
    slip("|", ",", 3, "only one term can follow the `|` of a list")
        .help("the elements go before the `|` and the rest after it: `[A, B|Rest]`"),
    slip("] }", ")", 1, "expected `)`, not `{this}`"),
    slip(") }", "]", 1, "expected `]`, not `{this}`"),
    slip("[ {", "(", 2, "expected `(`, not `{this}`"),
    slip("( {", "[", 2, "expected `[`, not `{this}`"),
    slip(".)", ").", 0, "the full stop belongs after the bracket"),
    slip(")]", "])", 0, "these brackets are in the wrong order"),
    slip("])", ")]", 0, "these brackets are in the wrong order"),
];

/// Operators that exist once library(clpfd) is loaded.
pub const CLPFD_OPERATORS: &[&str] =
    &["#=", "#\\=", "#<", "#>", "#=<", "#>=", "#<==>", "#==>", "#<==", "#\\/", "#/\\", "#\\", "in", "ins", ".."];

/// Words that start a line of another language, what it is, and what to do.
pub const LANGUAGES: &[(&str, &str, &str)] = &[(
    "domains predicates clauses goal database constants facts",
    "this is a section of a Turbo Prolog or Visual Prolog program",
    "standard Prolog declares no types: keep only what follows `clauses`, without that word, and type the goal as a query",
)];

/// The plain quote that a curly one stands for.
pub fn straight_quote(c: char) -> Option<char> {
    match c {
        '“' | '”' | '„' => Some('"'),
        '‘' | '’' | '´' => Some('\''),
        _ => None,
    }
}
