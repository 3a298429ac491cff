//! How the text around a faulty clause uses each name. A repair that agrees with it is the more likely one.
//!
//! It is made from tokens alone, so it needs no operators and other faults do it little harm.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::atom::Atom;
use crate::diagnostics::written::Key;
use crate::engine::Machine;
use crate::source::Span;
use crate::syntax::{Lexer, TokenKind};

/// How many bytes on each side of the clause are looked at.
const REACH: usize = 20_000;

#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub as_goal: bool,
    pub as_nonterminal: bool,
    pub as_data: bool,
}

#[derive(Default)]
pub struct Vocabulary<'t> {
    uses: FxHashMap<Key<'t>, Uses>,
    /// The names that the text itself gives arguments to.
    functors: FxHashSet<&'t str>,
    /// The names of Hopple's and the loaded program's predicates.
    predicates: FxHashSet<&'t str>,
    loaded: FxHashSet<(String, usize)>,
    operators: FxHashSet<String>,
}

impl<'t> Vocabulary<'t> {
    pub fn around(m: &Machine, module: Atom, text: &'t str, clause: Span) -> Self {
        let mut all = Self::default();
        let (start, end) = (clause.start as usize, clause.end as usize);
        let first = text[..text.floor_char_boundary(start.saturating_sub(REACH))].rfind(".\n").map_or(0, |at| at + 1);
        all.add(&text[first..start]);
        all.add(&text[end..text.floor_char_boundary(end + REACH)]);
        let builtins = m.builtins.iter().map(|builtin| (builtin.name, builtin.arity));
        for key in builtins.chain((m.autoloader.exports)().map(|export| (export.0, export.1))) {
            all.uses.entry(key).or_default().as_goal = true;
            all.predicates.insert(key.0);
        }
        let own = m.db.preds().filter(|(_, pred)| pred.clauses.count() > 0 && !m.db.is_library(pred.module));
        all.loaded = own.take(REACH).map(|(_, pred)| (m.heap.atoms.name(pred.name).to_owned(), pred.arity)).collect();
        all.operators = m.ops.visible(module).map(|(name, _)| m.heap.atoms.name(name).to_owned()).collect();
        all
    }

    pub fn is_operator(&self, name: &str) -> bool {
        self.operators.contains(name)
    }

    fn add(&mut self, text: &'t str) {
        /// A name that has been met, or a bracket that is open.
        struct Met<'t> {
            key: Key<'t>,
            is_goal: bool,
            is_in_braces: bool,
        }
        let (mut open, mut met) = (Vec::<(u8, Option<Met>)>::new(), Vec::<Met>::new());
        let (mut tokens, mut starts_goal, mut is_grammar) = (Lexer::new(text, 0).peekable(), true, false);
        while let Some(token) = tokens.next() {
            let is_goal = starts_goal && open.iter().take(20).all(|(bracket, name)| *bracket != b'[' && name.is_none());
            let is_in_braces = open.iter().take(20).any(|(bracket, _)| *bracket == b'{');
            starts_goal = matches!(
                token.kind,
                TokenKind::Comma
                    | TokenKind::FullStop
                    | TokenKind::Open(_)
                    | TokenKind::Name(":-" | "-->" | "=>" | ";" | "->" | "\\+")
            );
            match token.kind {
                TokenKind::Name("-->") => is_grammar = true,
                TokenKind::Name(name) if name.starts_with(char::is_lowercase) => {
                    let has_arguments = text[token.span.end as usize..].starts_with('(');
                    let name = Met { key: (name, usize::from(has_arguments)), is_goal, is_in_braces };
                    match tokens.next_if(|_| has_arguments) {
                        Some(_) => open.push((b'(', Some(name))),
                        None => met.push(name),
                    }
                }
                TokenKind::Open(bracket) => open.push((bracket, None)),
                TokenKind::Close(_) => met.extend(open.pop().and_then(|(_, name)| name)),
                TokenKind::Comma => {
                    open.last_mut().into_iter().flat_map(|(_, name)| name).for_each(|name| name.key.1 += 1)
                }
                TokenKind::FullStop => {
                    for Met { key, is_goal, is_in_braces } in met.drain(..) {
                        let uses = self.uses.entry(key).or_default();
                        uses.as_data |= !is_goal;
                        uses.as_goal |= is_goal && (!is_grammar || is_in_braces);
                        uses.as_nonterminal |= is_goal && is_grammar && !is_in_braces;
                        self.functors.extend((key.1 > 0).then_some(key.0));
                    }
                    open.clear();
                    is_grammar = false;
                }
                _ => {}
            }
        }
    }

    pub fn uses(&self, key: Key) -> Uses {
        let uses: &FxHashMap<Key, Uses> = &self.uses;
        let mut found = uses.get(&key).copied().unwrap_or_default();
        found.as_goal = found.as_goal || !found.as_nonterminal && self.loaded.contains(&(key.0.to_owned(), key.1));
        found
    }

    /// Whether the program gives this name arguments.
    pub fn is_functor(&self, name: &str) -> bool {
        self.functors.contains(name)
    }

    /// Whether the program or Hopple does.
    pub fn takes_arguments(&self, name: &str) -> bool {
        self.is_functor(name) || self.predicates.contains(name)
    }
}
