//! What Tab offers: file names in quotes and where a file is loaded, and otherwise predicates.

use crate::db::{Definition, Pred};
use crate::engine::Machine;
use crate::help::reference;
use crate::host::real::System;
use crate::host::{self, Host};
use crate::syntax::{Lexer, SyntaxErrorKind, TokenKind, is_alphanumeric, needs_quotes};

/// Where the word that ends `typed` starts, and what could replace it.
pub fn completions(typed: &str, predicates: &[String]) -> (usize, Vec<String>) {
    let is_open_quote = |kind: &TokenKind| matches!(kind, TokenKind::Invalid(SyntaxErrorKind::UnclosedQuote(_)));
    if let Some(quote) = Lexer::new(typed, 0).find(|token| is_open_quote(&token.kind)) {
        let start = quote.span.start as usize + 1;
        return (start, files(&typed[start..]));
    }
    let path = typed.trim_end_matches(|c| is_alphanumeric(c) || c == '/').len();
    let before = typed[..path].trim();
    if before == "[" || ["consult(", "ensure_loaded(", "use_module("].iter().any(|call| before.ends_with(call)) {
        return (path, files(&typed[path..]).into_iter().filter_map(program_name).collect());
    }
    let start = typed.trim_end_matches(is_alphanumeric).len();
    let word = &typed[start..];
    (start, predicates.iter().filter(|name| !word.is_empty() && name.starts_with(word)).cloned().collect())
}

/// The paths that start with `prefix`. Those of directories end in `/`.
fn files(prefix: &str) -> Vec<String> {
    let (directory, start) = prefix.split_at(prefix.rfind('/').map_or(0, |slash| slash + 1));
    let (files, folder) = (System.files(), host::native(if directory.is_empty() { "." } else { directory }));
    let mut names = files.names_in(&folder).unwrap_or_default();
    names.retain(|name| name.starts_with(start) && !(start.is_empty() && name.starts_with('.')));
    let slash = |name: &str| if files.is_folder(&folder.join(host::native(name))) { "/" } else { "" };
    names.iter().map(|name| format!("{directory}{name}{}", slash(name))).collect()
}

/// How a directory or a program is named outside quotes.
fn program_name(path: String) -> Option<String> {
    match path.strip_suffix(".pl") {
        Some(name) if name.split('/').any(needs_quotes) => Some(format!("'{name}'")),
        Some(name) => Some(name.to_owned()),
        None => path.ends_with('/').then_some(path),
    }
}

/// The sorted names of the predicates that a query can call.
pub fn predicates(m: &Machine) -> Vec<String> {
    let is_own = |pred: &Pred| pred.definition != Definition::None && !m.db.is_library(pred.module);
    let own = m.db.preds().filter(|(_, pred)| is_own(pred)).map(|(_, pred)| m.heap.atoms.name(pred.name).to_owned());
    let mut names: Vec<String> = reference::entries(m).into_iter().map(|entry| entry.name).chain(own).collect();
    names.retain(|name| name.starts_with(char::is_lowercase));
    names.sort();
    names.dedup();
    names
}
