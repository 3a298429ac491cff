//! The backslash escapes and the character classes of a PCRE pattern.

use super::settings::{ANY_LINE_BREAK, CR_OR_LF};
use super::translate::{Fault, MISPLACED_KEEP, Piece, Reader, Target, spelled};

/// A class of POSIX, and what it has with the option `ucp`, if that is more.
const NAMED_CLASSES: &[(&str, Option<&str>)] = &[
    ("alpha", Some(r"\p{L}")),
    ("alnum", Some(r"\p{L}\p{N}")),
    ("ascii", None),
    ("blank", Some(r"\t\p{Zs}")),
    ("cntrl", Some(r"\p{Cc}")),
    ("digit", Some(r"\p{Nd}")),
    ("graph", Some(r"\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}")),
    ("lower", Some(r"\p{Ll}")),
    ("print", Some(r"\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Zs}")),
    ("punct", Some(r"\p{P}[:punct:]")),
    ("space", Some(r"\p{Z}\t-\r\x{85}")),
    ("upper", Some(r"\p{Lu}")),
    ("word", Some(r"\p{L}\p{N}_")),
    ("xdigit", None),
];

/// What an escape or an item of a class stands for.
enum Item {
    Char(char),
    /// A class, with its brackets.
    Set(String),
}

fn set(members: &str, is_negated: bool) -> String {
    format!("[{}{members}]", if is_negated { "^" } else { "" })
}

impl Reader<'_> {
    /// What follows a backslash outside a class.
    pub(super) fn escape(&mut self) -> Result<(), Fault> {
        let digits = &self.rest[..self.rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(self.rest.len())];
        if let Ok(number @ 1..) = digits.parse::<usize>()
            && !digits.starts_with('0')
            && (number < 10 || number < self.translation.groups.len() || digits.starts_with(['8', '9']))
        {
            self.skip(digits);
            self.back_reference(Target::Number(number));
            return Ok(());
        }
        match self.next().ok_or(r"\ at end of pattern")? {
            'K' if self.is_looking_around() => return Err(MISPLACED_KEEP),
            letter @ ('A' | 'z' | 'G' | 'K') => self.add_text(format!(r"\{letter}"), false),
            'Z' => self.add_text(self.text_end(), false),
            letter @ ('b' | 'B') => {
                let word = self.named_class("word", false)?;
                let [after_word, after_other] = if letter == 'b' { ["!", "="] } else { ["=", "!"] };
                self.add_text(format!("(?:(?<={word})(?{after_word}{word})|(?<!{word})(?{after_other}{word}))"), false);
            }
            'R' => self.add_text(if self.settings.narrow_line_breaks { CR_OR_LF } else { ANY_LINE_BREAK }, true),
            'N' if !self.rest.starts_with("{U+") => self.add_text(self.not_newline(), true),
            'E' => {}
            'Q' => self.quoted().chars().for_each(|char| self.literal(char)),
            letter @ ('g' | 'k') => self.group_reference(letter)?,
            'X' | 'C' => return Err(r"Hopple has no \X or \C in patterns"),
            other => match self.escaped_item(other)? {
                Item::Char(char) => self.literal(char),
                Item::Set(set) => self.add_text(set, true),
            },
        }
        Ok(())
    }

    /// The text from `\Q` up to `\E`.
    fn quoted(&mut self) -> String {
        let text;
        (text, self.rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
        text.to_owned()
    }

    fn group_reference(&mut self, letter: char) -> Result<(), Fault> {
        let brackets = [("{", '}'), ("<", '>'), ("'", '\'')].into_iter().find(|(open, _)| self.skip(open));
        let name = match brackets {
            Some((_, close)) => self.until(close)?,
            None => {
                let after =
                    self.rest.strip_prefix('-').unwrap_or(self.rest).trim_start_matches(|c: char| c.is_ascii_digit());
                let name = &self.rest[..self.rest.len() - after.len()];
                self.rest = after;
                name
            }
        };
        match (letter, brackets, self.target(name)?) {
            ('g', Some(("<" | "'", _)), target) => self.add(Piece::Call(target), true),
            (.., Target::Number(0)) => return Err("reference to non-existent subpattern"),
            (.., target) => self.back_reference(target),
        }
        Ok(())
    }

    fn named_class(&self, name: &str, is_negated: bool) -> Result<String, Fault> {
        let (_, wide) = NAMED_CLASSES.iter().find(|class| class.0 == name).ok_or("unknown POSIX class name")?;
        let narrow = format!("[:{name}:]");
        Ok(set(wide.filter(|_| self.settings.unicode_classes).unwrap_or(&narrow), is_negated))
    }

    /// An escape that means the same in a class and outside.
    fn escaped_item(&mut self, letter: char) -> Result<Item, Fault> {
        let is_negated = letter.is_ascii_uppercase();
        let code = match letter {
            'd' | 'D' => return self.named_class("digit", is_negated).map(Item::Set),
            'w' | 'W' => return self.named_class("word", is_negated).map(Item::Set),
            's' | 'S' => return self.named_class("space", is_negated).map(Item::Set),
            'h' | 'H' => return Ok(Item::Set(set(r"\t\p{Zs}\x{180e}", is_negated))),
            'v' | 'V' => return Ok(Item::Set(set(r"\n-\r\x{85}\x{2028}\x{2029}", is_negated))),
            'p' | 'P' => {
                let name = if self.skip("{") { self.until('}')?.to_owned() } else { self.next().into_iter().collect() };
                let plain = name.trim_start_matches('^').replace('&', "C");
                if !plain.chars().all(|c| c.is_ascii_alphanumeric() || "_ :=".contains(c)) {
                    return Err(r"unknown property after \P or \p");
                }
                return Ok(Item::Set(set(&format!(r"\p{{{plain}}}"), is_negated != name.starts_with('^'))));
            }
            'a' => Some(7),
            'e' => Some(27),
            'f' => Some(12),
            'n' => Some(10),
            'r' => Some(13),
            't' => Some(9),
            'c' => self.next().filter(char::is_ascii).map(|control| u32::from(control.to_ascii_uppercase()) ^ 64),
            'x' if self.skip("{") => u32::from_str_radix(self.until('}')?, 16).ok(),
            'N' if self.skip("{U+") => u32::from_str_radix(self.until('}')?, 16).ok(),
            'o' if self.skip("{") => u32::from_str_radix(self.until('}')?, 8).ok(),
            'x' => Some(self.two_more_digits(0, 16)),
            '0'..='7' => letter.to_digit(8).map(|first| self.two_more_digits(first, 8)),
            _ if letter.is_ascii_alphabetic() => return Err(r"unrecognized character follows \"),
            _ => Some(letter.into()),
        };
        code.and_then(char::from_u32).map(Item::Char).ok_or("an escape in the pattern names no character")
    }

    fn two_more_digits(&mut self, first: u32, radix: u32) -> u32 {
        let digits: Vec<u32> = self.rest.chars().take(2).map_while(|digit| digit.to_digit(radix)).collect();
        self.rest = &self.rest[digits.len()..];
        digits.into_iter().fold(first, |code, digit| code * radix + digit)
    }

    /// What follows a `[`.
    pub(super) fn class(&mut self) -> Result<(), Fault> {
        let (is_negated, mut members) = (self.skip("^"), String::new());
        while members.is_empty() || !self.skip("]") {
            if self.skip(r"\Q") {
                members.extend(self.quoted().chars().map(spelled));
            } else if !(self.skip(r"\E")
                || (self.settings.modes.extended_in_classes && (self.skip(" ") || self.skip("\t"))))
            {
                let first = self.class_item()?;
                let last = if !self.rest.starts_with("-]") && self.skip("-") { Some(self.class_item()?) } else { None };
                members += &match (first, last) {
                    (Item::Char(char), None) => spelled(char),
                    (Item::Set(set), None) => set,
                    (Item::Char(low), Some(Item::Char(high))) if low <= high => {
                        format!("{}-{}", spelled(low), spelled(high))
                    }
                    (Item::Char(_), Some(Item::Char(_))) => return Err("range out of order in character class"),
                    _ => return Err("invalid range in character class"),
                };
            }
        }
        self.add_class(&set(&members, is_negated));
        Ok(())
    }

    fn class_item(&mut self) -> Result<Item, Fault> {
        const UNCLOSED: Fault = "missing terminating ] for character class";
        let named = self.rest.strip_prefix("[:").and_then(|rest| rest.split_once(']'));
        if let Some((name, rest)) = named.and_then(|(name, rest)| Some((name.strip_suffix(':')?, rest))) {
            self.rest = rest;
            return self.named_class(name.trim_start_matches('^'), name.starts_with('^')).map(Item::Set);
        }
        match self.next().ok_or(UNCLOSED)? {
            '\\' if self.skip("b") => Ok(Item::Char('\x08')),
            '\\' => self.next().ok_or(UNCLOSED).and_then(|letter| self.escaped_item(letter)),
            plain => Ok(Item::Char(plain)),
        }
    }
}
