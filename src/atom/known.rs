//! Atoms that Rust code names. They are interned first, in this order, so each is a constant.

use super::Atom;

macro_rules! known_atoms {
    ($($name:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name),* }
        $(pub const $name: Atom = Atom(Position::$name as u32);)*
        pub(super) const TEXTS: &[&str] = &[$($text),*];
    };
}

known_atoms! {
    // The empty list comes first. It is kept out of the lookup table, so `'[]'` is another atom.
    NIL = "[]",
    CONS = "[|]",
    CURLY = "{}",
    TREE = "t",
    // Control
    TRUE = "true",
    FALSE = "false",
    COMMA = ",",
    SEMICOLON = ";",
    BAR = "|",
    ARROW = "->",
    SOFT_ARROW = "*->",
    NOT_PROVABLE = "\\+",
    CUT = "!",
    NECK = ":-",
    QUERY = "?-",
    GRAMMAR_ARROW = "-->",
    MATCH_ARROW = "=>",
    COLON = ":",
    CALL = "call",
    CATCH = "catch",
    CALL_CONTINUATION = "call_continuation",
    LAMBDA = ">>",
    FORALL = "forall",
    FINDALL = "findall",
    TRACE = "trace",
    // Comparison
    UNIFY = "=",
    LESS = "<",
    GREATER = ">",
    AT_MOST = "=<",
    AT_LEAST = ">=",
    EQUAL = "=:=",
    UNEQUAL = "=\\=",
    // Arithmetic
    IS = "is",
    MOD = "mod",
    PLUS = "+",
    MINUS = "-",
    STAR = "*",
    SLASH = "/",
    DOUBLE_SLASH = "//",
    CARET = "^",
    BIT_AND = "/\\",
    // Modules
    USER = "user",
    SYSTEM = "system",
    ABORTED = "$aborted",
    // Data
    DOLLAR_VAR = "$VAR",
    END_OF_FILE = "end_of_file",
    ERROR = "error",
    ATT = "att",
    // Dicts
    DICT = "C'dict'",
    DOT = ".",
    GET = "get",
    PUT = "put",
    // The status of a tabled call
    NEW = "new",
    INCOMPLETE = "incomplete",
    ANSWERED = "answered",
    // Internal terms
    ELLIPSIS = "...",
    CONSTRAINED = "$constrained",
    FRAME = "$frame",
    LIFTED = "$lifted",
    RESET = "$reset",
    TERM_EXPANSION = "term_expansion",
    GOAL_EXPANSION = "goal_expansion",
}
