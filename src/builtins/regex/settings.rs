//! The options and the flag letters of library(pcre).

use crate::error::{Error, Result};
use crate::term::{Cell, Heap};

/// What a captured text is given as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Capture {
    #[default]
    String,
    Atom,
    Range,
    Term,
    /// A number if the text is one, and otherwise an atom.
    Number,
}

/// The settings that a pattern can change for a part of itself, as with `(?i)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modes {
    pub caseless: bool,
    pub multiline: bool,
    pub dotall: bool,
    pub extended: bool,
    pub extended_in_classes: bool,
    pub lazy: bool,
    pub only_named_captures: bool,
}

/// All that decides what a pattern matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Settings {
    pub modes: Modes,
    pub literal: bool,
    /// Whether `\d`, `\w` and `\s` go beyond ASCII.
    pub unicode_classes: bool,
    pub dollar_end_only: bool,
    pub not_line_start: bool,
    pub not_line_end: bool,
    pub end_anchored: bool,
    pub not_empty: bool,
    /// A pattern for the end of a line, if that is not `\n`.
    pub newline: Option<&'static str>,
    /// Whether `\R` is only CR, LF or both.
    pub narrow_line_breaks: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub settings: Settings,
    pub capture: Capture,
    pub anchored: bool,
    pub first_line: bool,
    pub not_empty_at_start: bool,
    pub global: bool,
    pub start: usize,
}

pub const CR_OR_LF: &str = r"(?>\r\n|[\r\n])";
pub const ANY_LINE_BREAK: &str = r"(?>\r\n|[\n-\r\x{85}\x{2028}\x{2029}])";

/// PCRE has these, they would change what matches, and the engine has no counterpart.
const UNSUPPORTED: &str = "partial_soft partial_hard dfa_restart dfa_shortest dupnames allow_empty_class alt_bsux \
    extra_alt_bsux match_unset_backref alt_circumflex";

impl Options {
    /// Of two options with one name the first counts, and one that is unknown is passed over.
    pub fn take_list(&mut self, heap: &Heap, list: Cell) -> Result<()> {
        for (name, value) in heap.options(list)?.into_iter().rev() {
            let (settings, truth) = (&mut self.settings, || heap.boolean(value));
            let unfit = || Error::domain("re_option_value", value).with_message(format!("in the option {name}"));
            let word = || heap.atom(value).map(|word| heap.atoms.name(word));
            match name.as_str() {
                "caseless" => settings.modes.caseless = truth()?,
                "multiline" => settings.modes.multiline = truth()?,
                "dotall" => settings.modes.dotall = truth()?,
                "extended" => settings.modes.extended = truth()?,
                "extended_more" => settings.modes.extended_in_classes = truth()?,
                "greedy" => settings.modes.lazy = !truth()?,
                "auto_capture" => settings.modes.only_named_captures = !truth()?,
                "literal" => settings.literal = truth()?,
                "ucp" => settings.unicode_classes = truth()?,
                "dollar_endonly" => settings.dollar_end_only = truth()?,
                "bol" => settings.not_line_start = !truth()?,
                "eol" => settings.not_line_end = !truth()?,
                "endanchored" => settings.end_anchored = truth()?,
                "empty" => settings.not_empty = !truth()?,
                "empty_atstart" => self.not_empty_at_start = !truth()?,
                "anchored" => self.anchored = truth()?,
                "firstline" => self.first_line = truth()?,
                "start" if heap.clamped_int(value)? < 0 => return Err(Error::domain("not_less_than_zero", value)),
                "start" => self.start = heap.natural(value)?,
                "bsr" | "bsr2" if matches!(word()?, "anycrlf" | "unicode") => {
                    settings.narrow_line_breaks = word()? == "anycrlf"
                }
                "newline" | "newline2" => {
                    settings.newline = match word()? {
                        "lf" => None,
                        "cr" => Some(r"\r"),
                        "crlf" => Some(r"\r\n"),
                        "nul" => Some(r"\x00"),
                        "anycrlf" => Some(CR_OR_LF),
                        "any" => Some(ANY_LINE_BREAK),
                        _ => return Err(unfit()),
                    }
                }
                "capture_type" => {
                    self.capture = match word()? {
                        "string" => Capture::String,
                        "atom" => Capture::Atom,
                        "range" => Capture::Range,
                        "term" => Capture::Term,
                        _ => return Err(unfit()),
                    }
                }
                "bsr" | "bsr2" | "compat" => return Err(unfit()),
                _ if UNSUPPORTED.split(' ').any(|known| known == name) && truth()? => {
                    return Err(Error::domain("re_option", name).with_message("Hopple cannot honour this option"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Of two letters that disagree the first counts. `own` lists those that the predicate has besides `imsxatr`.
    /// One that has `S` gives text, so for it `s` asks for a string, unless a type has been asked for.
    pub fn take_letters(&mut self, letters: &str, own: &str) -> Result<()> {
        for (position, letter) in letters.char_indices().rev() {
            match letter {
                'i' => self.settings.modes.caseless = true,
                'm' => self.settings.modes.multiline = true,
                'x' => self.settings.modes.extended = true,
                's' if own.contains('S') && !letters[..position].contains(['a', 's', 'n']) => {
                    self.capture = Capture::String
                }
                's' => self.settings.modes.dotall = true,
                'a' => self.capture = Capture::Atom,
                't' => self.capture = Capture::Term,
                'r' => self.capture = Capture::Range,
                'n' if own.contains('n') => self.capture = Capture::Number,
                'g' if own.contains('g') => self.global = true,
                _ => return Err(Error::existence("re_flag", letter.to_string())),
            }
        }
        Ok(())
    }
}
