//! The classes of characters that the reader and the writer must agree on.

/// White space, including the invisible characters that come with text pasted from the web or from DOS.
#[inline]
pub fn is_layout(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{1a}' | '\u{200b}' | '\u{feff}')
}

/// A character that may continue a variable or an unquoted word.
#[inline]
pub fn is_alphanumeric(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_alphanumeric() || c == '_' } else { c != '·' && unicode_ident::is_xid_continue(c) }
}

#[inline]
pub fn starts_variable(c: char) -> bool {
    c == '_' || (c.is_uppercase() && unicode_ident::is_xid_start(c))
}

#[inline]
pub fn starts_word(c: char) -> bool {
    !c.is_uppercase() && unicode_ident::is_xid_start(c)
}

/// The value of a decimal digit of any script.
pub fn decimal_digit(c: char) -> Option<u32> {
    // Of the numeric characters, only the decimal digits and these few may continue a name but not start one.
    let is_digit = |c: char| {
        c.is_numeric()
            && is_alphanumeric(c)
            && !unicode_ident::is_xid_start(c)
            && !matches!(c, '\u{1369}'..='\u{1371}' | '\u{19da}')
    };
    // Unicode keeps each script's digits together, from 0 to 9.
    let run = ('0'..=c).rev().take_while(|&c| is_digit(c)).count();
    Some(run.checked_sub(1)? as u32 % 10)
}

/// A character of which atoms such as `=..` and `→` are made.
#[inline]
pub fn is_symbol(c: char) -> bool {
    match c {
        '+' | '-' | '*' | '/' | '\\' | '^' | '<' | '>' | '=' | '~' | ':' | '.' | '?' | '@' | '#' | '&' | '$' => true,
        _ => !c.is_ascii() && !is_alphanumeric(c) && is_printable(c),
    }
}

/// Whether a character shows as itself between quotes.
pub fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    // The standard library exposes its table of printable characters only through this escape.
    !is_layout(c) && (unicode_ident::is_xid_continue(c) || c.escape_debug().len() == 1)
}

pub fn is_variable_name(text: &str) -> bool {
    text.starts_with(starts_variable) && text.chars().all(is_alphanumeric)
}

/// Whether an atom must be quoted to read back as itself.
pub fn needs_quotes(text: &str) -> bool {
    match text {
        "!" | ";" | "{}" => false,
        "" | "." => true,
        _ if text.starts_with(starts_word) => !text.chars().all(is_alphanumeric),
        _ => text.starts_with("/*") || !text.chars().all(is_symbol),
    }
}
