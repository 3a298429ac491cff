//! Gathers what the definitions say about themselves: the builtin table, the functions, and the libraries' headers.
//!
//! Help, completion and the printed reference all read this. It loads no library.

use crate::arith::Function;
use crate::engine::Machine;
use crate::load::prelude::{LIBRARIES, Library};
use crate::syntax::{Lexer, TokenKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    BuiltIn,
    Library(&'static str),
    /// An arithmetic function.
    Function,
}

pub struct Entry {
    pub name: String,
    /// As it is called. A grammar rule has two more arguments than its signature shows.
    pub arity: usize,
    pub is_grammar_rule: bool,
    /// Such as `append(?Front, ?Back, ?List) is nondet.`
    pub signature: &'static str,
    pub description: String,
    pub home: Home,
}

impl Entry {
    /// `name/2`, or `name//0` for a grammar rule.
    pub fn indicator(&self) -> String {
        if self.is_grammar_rule {
            format!("{}//{}", self.name, self.arity - 2)
        } else {
            format!("{}/{}", self.name, self.arity)
        }
    }
}

/// Every public predicate and function, sorted by name and arity.
pub fn entries(m: &Machine) -> Vec<Entry> {
    let entry = |name: &str, arity, signature, description: &str, home| Entry {
        name: name.to_owned(),
        arity,
        is_grammar_rule: false,
        signature,
        description: description.to_owned(),
        home,
    };
    let builtins = m.builtins.iter().map(|builtin| {
        let home = builtin.library.map_or(Home::BuiltIn, Home::Library);
        entry(builtin.name, builtin.arity, builtin.signature, builtin.description, home)
    });
    let functions = Function::all().map(|f| entry(f.name(), f.arity(), f.signature(), f.description(), Home::Function));
    let mut all: Vec<Entry> = builtins.chain(functions).chain(LIBRARIES.iter().flat_map(headers)).collect();
    all.retain(|entry| entry.name == "$" || !entry.name.starts_with('$'));
    all.sort_by(|a, b| (&a.name, a.arity, a.home).cmp(&(&b.name, b.arity, b.home)));
    all
}

/// The libraries that a program can name, each with the first paragraph of its file.
pub fn libraries() -> impl Iterator<Item = (&'static str, String)> {
    LIBRARIES
        .iter()
        .filter(|library| home(library) != Home::BuiltIn)
        .map(|library| (library.name, paragraph(library.text.lines())))
}

fn home(library: &Library) -> Home {
    if library.module.starts_with('$') { Home::BuiltIn } else { Home::Library(library.name) }
}

/// The comment that `lines` start with, up to its first empty line.
fn paragraph<'t>(lines: impl Iterator<Item = &'t str>) -> String {
    let text = lines.map_while(|line| line.strip_prefix('%').map(str::trim).filter(|text| !text.is_empty()));
    text.collect::<Vec<_>>().join(" ")
}

/// Each `%!` line of a library. Several in a row share the description below them.
fn headers(library: &'static Library) -> Vec<Entry> {
    let (mut lines, mut entries) = (library.text.lines(), Vec::new());
    while let Some(line) = lines.next() {
        let Some(signature) = line.strip_prefix("%!").map(str::trim) else { continue };
        let Some((name, arity, is_grammar_rule)) = head_of(signature) else { continue };
        let description = paragraph(lines.clone().skip_while(|line| line.starts_with("%!")));
        entries.push(Entry { name, arity, is_grammar_rule, signature, description, home: home(library) });
    }
    entries
}

/// The name and arity in a signature, and whether it is that of a grammar rule.
fn head_of(signature: &str) -> Option<(String, usize, bool)> {
    let head = signature.rsplit_once(" is ").map_or(signature, |(head, _)| head);
    let (head, hidden) = head.strip_suffix("//").map_or((head, 0), |head| (head, 2));
    let tokens: Vec<TokenKind> = Lexer::new(head, 0).map(|token| token.kind).collect();
    let name_of = |token: &TokenKind| match token {
        TokenKind::Name(name) => Some((*name).to_owned()),
        TokenKind::QuotedName(name) => Some(name.to_string()),
        _ => None,
    };
    let (name, arity) = match &tokens[..] {
        [name] => (name_of(name)?, 0),
        [name, TokenKind::Open(b'('), args @ ..] => {
            let mut depth = 0;
            let is_separator = |token: &&TokenKind| {
                depth +=
                    i32::from(matches!(token, TokenKind::Open(_))) - i32::from(matches!(token, TokenKind::Close(_)));
                depth == 0 && matches!(token, TokenKind::Comma)
            };
            (name_of(name)?, args.iter().filter(is_separator).count() + 1)
        }
        // An operator stands between or before its arguments, with spaces: `?X #= ?Y`.
        _ => match head.split(' ').collect::<Vec<_>>()[..] {
            [_, name, _] => (name.to_owned(), 2),
            [name, _] => (name.to_owned(), 1),
            _ => return None,
        },
    };
    Some((name, arity + hidden, hidden > 0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::help::new_machine;
    use crate::load::prelude;

    #[test]
    fn every_export_of_every_library_is_described() {
        let entries = entries(&new_machine(std::rc::Rc::new(crate::host::Memory::new(Default::default))));
        let is_described = |name, arity| {
            let is_it = |entry: &Entry| entry.name == name && entry.arity == arity && entry.home != Home::Function;
            entries.iter().any(|entry| is_it(entry) && !entry.description.is_empty())
        };
        let exports = (prelude::AUTOLOADER.exports)();
        let missing: Vec<_> =
            exports.filter(|&(name, arity, _)| !name.starts_with('$') && !is_described(name, arity)).collect();
        assert_eq!(missing, []);
    }
}
