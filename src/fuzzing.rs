//! What the fuzz targets in `fuzz/` call. It is compiled only for them.

use std::path::Path;
use std::rc::Rc;

use crate::atom::known;
use crate::diagnostics::{check_clause, syntax_error};
use crate::engine::{Machine, Outcome};
use crate::host::{Memory, Mode};
use crate::source;
use crate::syntax::{read_term, skipped_predicate};

/// A machine that has loaded a file of checks.
pub struct Subject(Machine);

impl Subject {
    /// Loads the text of the checks. The machine's files are in memory, so no input can reach a real one.
    pub fn new(checks: &str) -> Self {
        const FILE: &str = "/checks.pl";
        let mut subject = Self(crate::help::new_machine(Rc::new(Memory::new(Default::default))));
        let file = subject.0.host.files().open(Path::new(FILE), Mode::Write, 0o666);
        file.and_then(|mut file| file.write(checks.as_bytes())).expect("a file in memory can be written");
        assert!(subject.holds("consult", FILE));
        subject
    }

    /// Whether `name(Text)` succeeds.
    pub fn holds(&mut self, name: &str, text: &str) -> bool {
        let (top, m) = (self.0.heap.top(), &mut self.0);
        let text = m.heap.make(text);
        let goal = m.heap.new_named(name, &[text]);
        let collections = m.limits.collections;
        let outcome = m.once(goal);
        if collections == m.limits.collections {
            m.heap.truncate(top);
        }
        matches!(outcome, Outcome::Answer { .. })
    }

    /// Reads bytes as the loader does and renders every message, but runs no directive. Gives the decoded text.
    pub fn read_source(&mut self, bytes: &[u8]) -> Option<String> {
        let (m, text) = (&mut self.0, source::decode(bytes, crate::encoding::Encoding::Utf8).ok()?);
        let source = m.sources.add("input", None, text.as_str().into());
        let (options, top, mut offset) = (m.read_options(known::USER), m.heap.top(), 0);
        loop {
            let (next, messages) = match read_term(&mut m.heap, &m.ops, &text, offset, &options) {
                Ok(None) => return Some(text),
                Ok(Some(read)) => (read.next, check_clause(m, source, &read, &options, false)),
                Err(error) => {
                    skipped_predicate(&text, source::Span::new(error.start, error.resume));
                    (error.resume, vec![syntax_error(m, source, &error, &options)])
                }
            };
            assert!(next > offset, "the reader does not move on");
            messages.iter().for_each(|message| drop(message.render(&m.sources, false)));
            m.heap.truncate(top);
            offset = next;
        }
    }
}
