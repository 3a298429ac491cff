//! Rewrites a pattern in PCRE's syntax to one that means the same to fancy-regex.
//!
//! The two differ in many small ways, such as `\h`, `\<`, `$`, `[a[b]` and what `\w` covers. So nothing is passed
//! through unread: each part is known and spelled out, or else is an error.

use std::ops::Range;

use super::settings::{ANY_LINE_BREAK, CR_OR_LF, Modes, Settings};

/// Why a pattern is refused.
pub type Fault = &'static str;

pub const MISPLACED_KEEP: Fault = r"\K is not allowed in lookarounds";

const NEVER: &str = r"[^\s\S]";
/// Stands for a recursive call that is too deep. It backtracks until the limit raises an error, where failing
/// would give another match.
const TOO_DEEP: &str = r"(?:(?=[\s\S]?)|(?![^\s\S])){64}(?!)";
/// fancy-regex refuses brackets that are nested more deeply than 64.
const MAX_NESTING: usize = 56;
const MAX_BYTES: usize = 1 << 20;

pub(super) enum Target {
    Number(usize),
    Name(String),
}

pub(super) enum Piece {
    Text(String),
    /// The opening bracket of a group that captures.
    Capture,
    /// The number of a group, between two texts.
    Reference(&'static str, Target, &'static str),
    /// Matches the pattern of a group again, as `(?1)` does.
    Call(Target),
}

pub struct Translation {
    pieces: Vec<Piece>,
    /// The name and the pieces of each group. The whole pattern is group 0.
    pub groups: Vec<(Option<String>, Range<usize>)>,
    nesting: usize,
}

struct Open {
    outer_modes: Modes,
    group: Option<usize>,
    close: &'static str,
    looks_around: bool,
}

pub(super) struct Reader<'p> {
    pub rest: &'p str,
    pub settings: Settings,
    pub translation: Translation,
    open: Vec<Open>,
    /// Whether a quantifier may come next.
    is_repeatable: bool,
}

impl Translation {
    pub fn new(pattern: &str, settings: Settings) -> Result<Self, Fault> {
        let translation = Self { pieces: Vec::new(), groups: vec![(None, 0..0)], nesting: 0 };
        let mut reader = Reader { rest: pattern, settings, translation, open: Vec::new(), is_repeatable: false };
        while let Some(next) = reader.next() {
            if settings.literal { reader.literal(next) } else { reader.part(next)? }
        }
        reader.translation.groups[0].1.end = reader.translation.pieces.len();
        if reader.open.is_empty() { Ok(reader.translation) } else { Err("missing closing parenthesis") }
    }

    /// Calls are written out in place, as deeply as the engine has room for.
    pub fn text(&self) -> Result<String, Fault> {
        let mut text = String::new();
        for depth in (1..=(MAX_NESTING / (self.nesting + 1)).max(2) - 1).rev() {
            text.clear();
            self.write(0, depth, true, &mut text)?;
            if text.len() <= MAX_BYTES {
                return Ok(text);
            }
        }
        Err("regular expression is too large")
    }

    /// Recurses at most `depth` deep.
    fn write(&self, group: usize, depth: usize, captures: bool, out: &mut String) -> Result<(), Fault> {
        for piece in &self.pieces[self.groups[group].1.clone()] {
            match piece {
                _ if out.len() > MAX_BYTES => break,
                Piece::Text(text) => out.push_str(text),
                Piece::Capture => out.push_str(if captures { "(" } else { "(?:" }),
                Piece::Reference(..) if !captures => {
                    return Err("Hopple has no back references in a group that is called");
                }
                Piece::Reference(before, target, after) => {
                    out.extend([*before, &self.find(target)?.to_string(), after])
                }
                Piece::Call(target) => {
                    out.push_str("(?:");
                    match (self.find(target)?, depth) {
                        (_, 0) => out.push_str(TOO_DEEP),
                        (called, _) => self.write(called, depth - 1, false, out)?,
                    }
                    out.push(')');
                }
            }
        }
        Ok(())
    }

    fn find(&self, target: &Target) -> Result<usize, Fault> {
        let found = match target {
            Target::Number(number) => Some(*number).filter(|&number| number < self.groups.len()),
            Target::Name(name) => self.groups.iter().position(|group| group.0.as_ref() == Some(name)),
        };
        found.ok_or("reference to non-existent subpattern")
    }
}

impl<'p> Reader<'p> {
    pub fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    pub fn skip(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Takes the text before `end`, and `end` too.
    pub fn until(&mut self, end: char) -> Result<&'p str, Fault> {
        let text;
        (text, self.rest) = self.rest.split_once(end).ok_or("a bracket in the pattern is never closed")?;
        Ok(text)
    }

    pub fn add(&mut self, piece: Piece, is_repeatable: bool) {
        self.translation.pieces.push(piece);
        self.is_repeatable = is_repeatable;
    }

    pub fn add_text(&mut self, text: impl Into<String>, is_repeatable: bool) {
        self.add(Piece::Text(text.into()), is_repeatable);
    }

    /// Adds what matches one character.
    pub fn add_class(&mut self, class: &str) {
        self.add_text(if self.settings.modes.caseless { format!("(?i:{class})") } else { class.to_owned() }, true);
    }

    pub fn literal(&mut self, char: char) {
        self.add_class(&spelled(char));
    }

    pub fn back_reference(&mut self, target: Target) {
        self.add(Piece::Reference(if self.settings.modes.caseless { r"(?i:\" } else { r"(?:\" }, target, ")"), true);
    }

    /// A group's name or number. `-1` is the last that was opened, and `+1` the next.
    pub fn target(&self, text: &str) -> Result<Target, Fault> {
        let next = self.translation.groups.len();
        let number = match text.parse::<isize>() {
            Ok(offset) if text.starts_with('-') => next.checked_add_signed(offset).filter(|&number| number > 0),
            Ok(offset) if text.starts_with('+') => (next - 1).checked_add_signed(offset),
            Ok(number) => usize::try_from(number).ok(),
            Err(_) => return Ok(Target::Name(text.to_owned())),
        };
        number.map(Target::Number).ok_or("reference to non-existent subpattern")
    }

    pub fn is_looking_around(&self) -> bool {
        self.open.last().is_some_and(|open| open.looks_around)
    }

    fn newline(&self) -> &'static str {
        self.settings.newline.unwrap_or(r"\n")
    }

    pub fn not_newline(&self) -> String {
        self.settings.newline.map_or(r"[^\n]".to_owned(), |newline| format!(r"(?:(?!{newline})[\s\S])"))
    }

    pub fn text_end(&self) -> String {
        format!(r"(?=(?:{})?\z)", self.newline())
    }

    fn part(&mut self, first: char) -> Result<(), Fault> {
        let Settings { modes, not_line_start, not_line_end, .. } = self.settings;
        let is_extended = modes.extended || modes.extended_in_classes;
        match first {
            ' ' | '\t'..='\r' if is_extended => {}
            '#' if is_extended => self.rest = self.rest.split_once('\n').map_or("", |parts| parts.1),
            '\\' => self.escape()?,
            '[' => self.class()?,
            '(' => self.open_group()?,
            ')' => self.close_group()?,
            '|' => self.add_text("|", false),
            '.' => self.add_text(if modes.dotall { r"[\s\S]".to_owned() } else { self.not_newline() }, true),
            '^' => {
                let start = if not_line_start { NEVER } else { r"\A" };
                // A look-behind cannot hold an atomic group.
                let after = match self.newline() {
                    CR_OR_LF => r"(?<=[\r\n])(?!(?<=\r)\n)".to_owned(),
                    ANY_LINE_BREAK => r"(?<=[\n-\r\x{85}\x{2028}\x{2029}])(?!(?<=\r)\n)".to_owned(),
                    newline => format!("(?<={newline})"),
                };
                self.add_text(
                    if modes.multiline { format!(r"(?:{start}|{after}(?!\z))") } else { start.to_owned() },
                    false,
                );
            }
            '$' => {
                let end = if not_line_end { NEVER } else { r"\z" };
                let text = match self.settings.newline {
                    None if modes.multiline && !not_line_end => "(?m:$)".to_owned(),
                    _ if modes.multiline => format!("(?={}|{end})", self.newline()),
                    _ if not_line_end || self.settings.dollar_end_only => end.to_owned(),
                    _ => self.text_end(),
                };
                self.add_text(text, false);
            }
            '*' | '+' | '?' => self.quantifier(&first.to_string())?,
            '{' if let Some(bounds) = self.bounds() => self.quantifier(&format!("{{{bounds}}}"))?,
            _ => self.literal(first),
        }
        Ok(())
    }

    /// Takes `2}`, `2,}` or `2,5}`. After anything else, a `{` is an ordinary character.
    fn bounds(&mut self) -> Option<&'p str> {
        let (bounds, rest) = self.rest.split_at(self.rest.find(|c: char| c != ',' && !c.is_ascii_digit())?);
        let rest =
            rest.strip_prefix('}').filter(|_| bounds.starts_with(|c| c != ',') && bounds.matches(',').count() < 2)?;
        self.rest = rest;
        Some(bounds)
    }

    fn quantifier(&mut self, count: &str) -> Result<(), Fault> {
        if !self.is_repeatable {
            return Err("quantifier does not follow a repeatable item");
        }
        let bounds: Vec<_> = count
            .split(['{', ',', '}'])
            .filter(|bound| bound.starts_with(|c: char| c.is_ascii_digit()))
            .map(|bound| bound.parse::<u16>().ok())
            .collect();
        if bounds.contains(&None) {
            return Err("number too big in {} quantifier");
        } else if !bounds.is_sorted() {
            return Err("numbers out of order in {} quantifier");
        }
        let manner = match self.skip("+") {
            true => "+",
            false if self.skip("?") != self.settings.modes.lazy => "?",
            false => "",
        };
        self.add_text(format!("{count}{manner}"), false);
        Ok(())
    }

    fn open_group(&mut self) -> Result<(), Fault> {
        if let Some(kind) = ["?:", "?=", "?!", "?<=", "?<!", "?>"].into_iter().find(|kind| self.skip(kind)) {
            self.enter(Piece::Text(format!("({kind}")), ")");
        } else if self.skip("?#") {
            self.until(')')?;
        } else if self.skip("*FAIL)") || self.skip("*F)") {
            self.add_text(NEVER, false);
        } else if self.rest.starts_with('*') || self.rest.starts_with("?|") || self.rest.starts_with("?C") {
            return Err("Hopple has no (*VERB), (?| or (?C in patterns");
        } else if self.skip("?<") || self.skip("?P<") {
            let name = self.until('>')?;
            self.capture(Some(name))?;
        } else if self.skip("?'") {
            let name = self.until('\'')?;
            self.capture(Some(name))?;
        } else if self.skip("?P=") {
            let name = self.until(')')?;
            self.back_reference(self.target(name)?);
        } else if self.skip("?R)") {
            self.add(Piece::Call(Target::Number(0)), true);
        } else if self.skip("?&") || self.skip("?P>") || (self.is_before_number() && self.skip("?")) {
            let name = self.until(')')?;
            self.add(Piece::Call(self.target(name)?), true);
        } else if self.skip("?(") {
            self.condition()?;
        } else if self.skip("?") {
            self.change_modes()?;
        } else if self.settings.modes.only_named_captures {
            self.enter(Piece::Text("(?:".to_owned()), ")");
        } else {
            self.capture(None)?;
        }
        Ok(())
    }

    fn is_before_number(&self) -> bool {
        self.rest
            .strip_prefix('?')
            .is_some_and(|rest| rest.trim_start_matches(['+', '-']).starts_with(|c: char| c.is_ascii_digit()))
    }

    fn capture(&mut self, name: Option<&str>) -> Result<(), Fault> {
        let is_name = |name: &str| {
            name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(|c| c == '_' || c.is_alphanumeric())
        };
        let Translation { groups, pieces, .. } = &mut self.translation;
        match name {
            Some(name) if !is_name(name) => return Err("subpattern name expected"),
            Some(_) if groups.iter().any(|group| group.0.as_deref() == name) => {
                return Err("two named subpatterns have the same name");
            }
            _ => groups.push((name.map(str::to_owned), pieces.len()..pieces.len())),
        }
        self.enter(Piece::Capture, ")");
        Ok(())
    }

    fn condition(&mut self) -> Result<(), Fault> {
        if self.skip("DEFINE)") {
            self.enter(Piece::Text(format!("(?:|{NEVER}")), ")");
        } else if let Some(kind) = ["?=", "?!", "?<=", "?<!"].into_iter().find(|kind| self.skip(kind)) {
            self.enter(Piece::Text("(?(".to_owned()), ")");
            self.enter(Piece::Text(format!("({kind}")), "))");
        } else {
            let name = self.until(')')?.trim_matches(['<', '>', '\'']);
            self.enter(Piece::Reference("(?(", self.target(name)?, ")(?:)"), ")");
        }
        Ok(())
    }

    /// Takes the rest of `(?i-s)` or `(?i-s:`.
    fn change_modes(&mut self) -> Result<(), Fault> {
        let (mut modes, mut is_on) = (self.settings.modes, true);
        loop {
            match self.next().ok_or("missing closing parenthesis")? {
                '^' => modes = Modes { lazy: modes.lazy, ..Modes::default() },
                '-' => is_on = false,
                'i' => modes.caseless = is_on,
                'm' => modes.multiline = is_on,
                's' => modes.dotall = is_on,
                'n' => modes.only_named_captures = is_on,
                'U' => modes.lazy = is_on,
                'x' => (modes.extended, modes.extended_in_classes) = (is_on, self.skip("x") && is_on),
                ':' => break self.enter(Piece::Text("(?:".to_owned()), ")"),
                ')' => break self.is_repeatable = false,
                _ => return Err("unrecognized character after (? or (?-"),
            }
        }
        self.settings.modes = modes;
        Ok(())
    }

    fn enter(&mut self, opening: Piece, close: &'static str) {
        let group = matches!(opening, Piece::Capture).then(|| self.translation.groups.len() - 1);
        let looks_around =
            self.is_looking_around() || matches!(&opening, Piece::Text(text) if text.ends_with(['=', '!']));
        self.open.push(Open { outer_modes: self.settings.modes, group, close, looks_around });
        self.translation.nesting = self.translation.nesting.max(self.open.len());
        self.add(opening, false);
    }

    fn close_group(&mut self) -> Result<(), Fault> {
        let Open { outer_modes, group, close, .. } = self.open.pop().ok_or("unmatched closing parenthesis")?;
        self.settings.modes = outer_modes;
        self.add_text(close, true);
        if let Some(group) = group {
            self.translation.groups[group].1.end = self.translation.pieces.len();
        }
        Ok(())
    }
}

/// A character in a form that has no other meaning, in a class or outside.
pub fn spelled(char: char) -> String {
    if char.is_ascii_alphanumeric() { char.to_string() } else { format!(r"\x{{{:x}}}", u32::from(char)) }
}
