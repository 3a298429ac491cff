//! What people write out of habit from other languages, and what Prolog has in its place.

/// Operators that exist once library(clpfd) is loaded.
pub const CLPFD_OPERATORS: &[&str] =
    &["#=", "#\\=", "#<", "#>", "#=<", "#>=", "#<==>", "#==>", "#<==", "#\\/", "#/\\", "#\\", "in", "ins", ".."];

const OPERATORS: &[(&[&str], &str)] = &[
    (&["<=", "≤"], "\"less than or equal\" is written `=<`"),
    (&["≥"], "\"greater than or equal\" is written `>=`"),
    (&["!=", "!==", "<>", "/=", "=/=", "/==", "~=", "=!", "≠"], "write `\\=` for terms, or `=\\=` for numbers"),
    (&["==="], "write `==` for terms, or `=:=` for numbers"),
    (&["#<="], "write `#=<`"),
    (&["#=>"], "write `#>=` to compare, or `#==>` for \"implies\""),
    (&["#=="], "write `#=`"),
    (&["#/=", "#<>", "#=\\="], "write `#\\=`"),
    (&["&&", "&", "and", "∧"], "\"and\" is written with a comma"),
    (&["||", "or", "∨"], "\"or\" is written `;`"),
    (&["not", "¬"], "write `\\+ Goal`"),
    (&["if", "then", "else"], "write `( Condition -> Then ; Else )`, or `Head :- Body` for a rule"),
    (&["+=", "-=", "*=", "++", "--"], "a variable never changes: give the new value a new name, as in `N1 is N + 1`"),
    (&["<-", "←", ":–", ":−"], "a rule is written `Head :- Body`"),
    (&["–", "—", "−"], "this is a typographic dash: type `-` in its place"),
    (&["×", "·"], "write `*`"),
    (&["÷"], "write `/`"),
    (&["，"], "this is a full-width comma: type `,` in its place"),
];

/// What to write in place of `operator`, if it is known from elsewhere.
pub fn cure(operator: &str) -> Option<&'static str> {
    OPERATORS.iter().find(|(names, _)| names.contains(&operator)).map(|&(_, cure)| cure)
}

/// The plain quote that a curly one stands for.
pub fn straight_quote(c: char) -> Option<char> {
    match c {
        '“' | '”' | '„' => Some('"'),
        '‘' | '’' | '´' => Some('\''),
        _ => None,
    }
}

pub fn starts_comment(token: &str) -> bool {
    token.starts_with("//") || token == "--" || (token.starts_with('#') && token.bytes().all(|byte| byte == b'#'))
}
