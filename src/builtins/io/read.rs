//! Reading terms from streams, and converting between terms and text.

use indexmap::IndexMap;

use super::read_layout::{Layout, advance, comments};
use super::stream::{culprit, input_stream, read_clause_text, write_text};
use super::write::{Request, append_term, ignore_option};
use crate::atom::known;
use crate::diagnostics::syntax_fault;
use crate::engine::{Builtin, Extension, Machine};
use crate::error::{Datum, Error, Result};
use crate::stream::{Position, StreamId, Streams};
use crate::syntax::{Lexer, Quotes, Read, ReadOptions, SyntaxError, SyntaxErrorKind, Variable, read_term};
use crate::term::{Cell, Heap};
use crate::text::TextKind;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("read(-Term)", "Reads the next term, up to its full stop. At the end it is `end_of_file`.", |m| {
        let [term] = m.args();
        from_stream(m, m.streams.current_input(), term, Cell::NIL, OnError::Throw)
    }),
    Builtin::new("read(+Stream, -Term)", "As read/1, from Stream.", |m| {
        let [stream, term] = m.args();
        from_stream(m, input_stream(m, stream)?, term, Cell::NIL, OnError::Throw)
    }),
    Builtin::new(
        "read_term(-Term, +Options)",
        "As read/1, with Options such as variable_names(Names), singletons(Names) and syntax_errors(fail).",
        |m| {
            let [term, options] = m.args();
            from_stream(m, m.streams.current_input(), term, options, OnError::Throw)
        },
    ),
    Builtin::new("read_term(+Stream, -Term, +Options)", "As read_term/2, from Stream.", |m| {
        let [stream, term, options] = m.args();
        from_stream(m, input_stream(m, stream)?, term, options, OnError::Throw)
    }),
    Builtin::new("read_clause(+Stream, -Term, +Options)", "As read_term/3, but reports and skips bad clauses.", |m| {
        let [stream, term, options] = m.args();
        from_stream(m, input_stream(m, stream)?, term, options, OnError::ReportAndSkip)
    }),
    Builtin::new("read_term_from_atom(+Text, -Term, +Options)", "As read_term/2, from Text.", |m| {
        let [text, term, options] = m.args();
        from_text(m, text, term, options)
    }),
    Builtin::new("atom_to_term(+Text, -Term, -Bindings)", "Reads Term from Text. Bindings holds Name = Var.", |m| {
        let [text, term, bindings] = m.args();
        let option = m.heap.new_named("variable_names", &[bindings]);
        let options = m.heap.new_list([option]);
        from_text(m, text, term, options)
    }),
    Builtin::new("term_to_atom(?Term, ?Atom)", "Reads Term from Atom, or writes it with quotes to make Atom.", |m| {
        let [term, atom] = m.args();
        convert(m, term, atom, TextKind::Atom, Cell::NIL)
    }),
    Builtin::new("term_string(?Term, ?String)", "As term_to_atom/2, but makes a string.", |m| {
        let [term, string] = m.args();
        convert(m, term, string, TextKind::String, Cell::NIL)
    }),
    Builtin::new("term_string(?Term, ?String, +Options)", "As term_string/2, with read or write options.", |m| {
        let [term, string, options] = m.args();
        convert(m, term, string, TextKind::String, options)
    }),
    Builtin::new(
        "char_conversion(+From, +To)",
        "While the flag char_conversion is true, loading and read/1 take From as To outside quotes.",
        |m| {
            let [from, to] = m.args();
            let (from, to) = (character(&m.heap, from)?, character(&m.heap, to)?);
            m.state::<Conversions>().0.insert(from, to);
            Ok(true)
        },
    ),
    Builtin::new("current_char_conversion(?From, ?To)", "char_conversion/2 turns From into To.", |m| {
        let [from, _] = m.args();
        let (first, last) = if from.is_var() { ('\0', '\u{ff}') } else { character(&m.heap, from).map(|c| (c, c))? };
        m.each(first..=last, |m, c| {
            let [from, to] = m.args();
            let converted = m.state::<Conversions>().convert(c);
            let (c, converted) = (m.heap.atoms.char(c), m.heap.atoms.char(converted));
            Ok(m.unify(from, c)? && m.unify(to, converted)?)
        })
    }),
];

fn character(heap: &Heap, cell: Cell) -> Result<char> {
    heap.as_char(cell).ok_or_else(|| heap.expected("character", cell))
}

#[derive(Clone, Default)]
pub struct Conversions(IndexMap<char, char>);

impl Extension for Conversions {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

impl Conversions {
    fn convert(&self, c: char) -> char {
        self.0.get(&c).copied().unwrap_or(c)
    }

    pub fn are_on(m: &mut Machine) -> bool {
        !m.state::<Self>().0.is_empty() && crate::builtins::flags::flag_is(m, "char_conversion", "true")
    }

    /// `text` with its unquoted tokens converted, if conversion is on.
    pub fn apply(m: &mut Machine, text: &str) -> Option<String> {
        if !Self::are_on(m) {
            return None;
        }
        let conversions = m.state::<Self>();
        let (mut converted, mut done) = (String::new(), 0);
        for token in Lexer::new(text, 0).filter(|token| !token.span.of(text).starts_with(['\'', '"', '`', '\\'])) {
            converted.push_str(text.get(done..token.span.start as usize)?);
            converted.extend(token.span.of(text).chars().map(|c| conversions.convert(c)));
            done = token.span.end as usize;
        }
        Some(converted + text.get(done..)?)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum OnError {
    Throw,
    ReportAndSkip,
    ReportAndFail,
    Fail,
}

/// What a list of read options asks for.
struct Reading {
    options: ReadOptions,
    on_error: OnError,
    /// `@(Skeleton, [Variable = Value, ...])` is read as the cyclic term that it stands for.
    has_cycles: bool,
    /// The options that are filled in once the term has been read.
    results: Vec<(String, Cell)>,
}

impl Reading {
    fn parse(m: &Machine, list: Cell, on_error: OnError) -> Result<Self> {
        let heap = &m.heap;
        let given = heap.options(list)?;
        let module = given.iter().find(|(name, _)| name == "module").map(|&(_, module)| heap.atom(module));
        let options = m.read_options(module.unwrap_or(Ok(m.source_module))?);
        let options = ReadOptions { any_dots: true, ..options };
        let mut reading = Self { options, on_error, has_cycles: false, results: Vec::new() };
        for (name, value) in given {
            let word = || heap.atom(value).map(|word| heap.atoms.name(word));
            let quotes = |domain| Quotes::from_name(word()?).ok_or_else(|| Error::domain(domain, value));
            match name.as_str() {
                "double_quotes" => reading.options.double_quotes = quotes("double_quotes")?,
                "back_quotes" => reading.options.back_quotes = quotes("back_quotes")?,
                "syntax_errors" => {
                    reading.on_error = match word()? {
                        "error" => OnError::Throw,
                        "dec10" => OnError::ReportAndSkip,
                        "fail" => OnError::ReportAndFail,
                        "quiet" => OnError::Fail,
                        _ => return Err(Error::domain("syntax_errors", value)),
                    }
                }
                "character_escapes" => reading.options.dialect.character_escapes = heap.boolean(value)?,
                "var_prefix" => reading.options.dialect.var_prefix = heap.boolean(value)?,
                "cycles" => reading.has_cycles = heap.boolean(value)?,
                "dotlists" if heap.boolean(value)? => {
                    return Err(Error::domain("dotlists", value).with_help("Hopple reads lists only as `[H|T]`"));
                }
                "variable_names" | "singletons" | "variables" | "term_position" | "comments" | "subterm_positions"
                | "quasi_quotations" => {
                    reading.options.positions |= name == "subterm_positions";
                    reading.results.push((name, value));
                }
                _ => ignore_option(heap, list, &name)?,
            }
        }
        Ok(reading)
    }

    /// Reads `text`, which starts at `start` in `stream` if it comes from one. `None` means that it was skipped.
    fn read(
        &self,
        m: &mut Machine,
        text: &str,
        stream: Option<StreamId>,
        start: Position,
        term: Cell,
    ) -> Result<Option<bool>> {
        m.reserve(text.len())?;
        let converted = Conversions::apply(m, text);
        let text = converted.as_deref().unwrap_or(text);
        let options = ReadOptions { full_stop_optional: stream.is_none(), ..self.options };
        let error = match read_term(&mut m.heap, &m.ops, text, 0, &options) {
            Ok(read) => return self.deliver(m, text, start, read.as_ref(), term).map(Some),
            Err(error) if error.kind == SyntaxErrorKind::TooLarge => return Err(Error::out_of_memory()),
            Err(error) => error,
        };
        let position = advance(start, text.get(..error.span.start as usize).unwrap_or(text));
        match self.on_error {
            OnError::Throw => Err(exception(m, text, &error, stream, position)),
            OnError::Fail => Ok(Some(false)),
            OnError::ReportAndFail | OnError::ReportAndSkip => {
                let place =
                    format!("in the text being read, at line {}, column {}", position.line, position.column + 1);
                let report = syntax_fault(text, &error).note(place).render(&m.sources, false);
                write_text(m, m.streams.user(Streams::ERROR), &report)?;
                Ok((self.on_error == OnError::ReportAndFail).then_some(false))
            }
        }
    }

    fn deliver(&self, m: &mut Machine, text: &str, start: Position, read: Option<&Read>, term: Cell) -> Result<bool> {
        let found = read.map_or(Cell::atom(known::END_OF_FILE), |read| read.term);
        let (first, last) = read.map_or((text.len(), text.len()), |read| (read.span.start as usize, read.next));
        let mut answers = vec![(term, found)];
        if let Some([skeleton, equations]) = m.heap.args_named(found, "@").filter(|_| self.has_cycles) {
            answers[0].1 = skeleton;
            for equation in m.heap.list(equations)? {
                let sides =
                    m.heap.args_of(equation, known::UNIFY).ok_or_else(|| m.heap.expected("substitution", equation));
                answers.push(sides.map(|[variable, value]| (variable, value))?);
            }
        }
        for (name, wanted) in &self.results {
            let heap = &mut m.heap;
            let variables = read.map_or(&[][..], |read| &read.variables).iter();
            let binding = |heap: &mut Heap, variable: &Variable| {
                let name = heap.make(variable.name.of(text));
                heap.new_compound(known::UNIFY, &[name, variable.cell])
            };
            let value = match (name.as_str(), read) {
                ("variable_names", _) => heap.map_to_list(variables, binding),
                ("singletons", _) => heap.map_to_list(variables.filter(|v| v.occurrences == 1), binding),
                ("variables", _) => heap.new_list(heap.variables(found)),
                ("term_position", _) => heap.make(&super::properties::position_term(advance(start, &text[..first]))),
                ("quasi_quotations", _) => Cell::NIL,
                ("comments", _) => comments(heap, &text[..last], start),
                ("subterm_positions", Some(read)) => Layout::new(text, start, read).build(heap),
                _ => continue,
            };
            answers.push((*wanted, value));
        }
        answers.into_iter().try_fold(true, |so_far, (wanted, value)| Ok(so_far && m.unify(wanted, value)?))
    }
}

fn exception(m: &Machine, text: &str, error: &SyntaxError, stream: Option<StreamId>, position: Position) -> Error {
    let [line, column, offset] = [position.line, position.column, position.chars].map(|n| Datum::from(n as i64));
    let file = stream.and_then(|stream| m.streams.settings(stream)?.file_name.clone());
    let place = file.as_ref().map(|file| format!("at {file}:{}: ", position.line)).unwrap_or_default();
    let context = match (file, stream) {
        (Some(file), _) => Datum::Compound("file", vec![file.into(), line, column, offset]),
        (_, Some(stream)) => Datum::Compound("stream", vec![culprit(stream), line, column, offset]),
        _ => Datum::Compound("string", vec![Datum::String(format!("{text} . ")), offset]),
    };
    Error::ball(syntax_error_term(error, context)).with_help(place + &syntax_fault(text, error).message)
}

pub fn syntax_error_term(error: &SyntaxError, context: Datum) -> Datum {
    let problem = match error.kind.formal() {
        (name, None) => name.into(),
        (name, Some(c)) => Datum::Compound(name, vec![c.to_string().into()]),
    };
    Datum::Compound("error", vec![Datum::Compound("syntax_error", vec![problem]), context])
}

fn from_stream(m: &mut Machine, stream: StreamId, term: Cell, options: Cell, on_error: OnError) -> Result<bool> {
    let reading = Reading::parse(m, options, on_error)?;
    loop {
        let (text, start) = read_clause_text(m, stream, reading.options.dialect)?;
        if let Some(outcome) = reading.read(m, &text, Some(stream), start, term)? {
            return Ok(outcome);
        }
        m.poll()?;
    }
}

fn from_text(m: &mut Machine, text: Cell, term: Cell, options: Cell) -> Result<bool> {
    let (text, reading) = (m.heap.any_text(text, "text")?, Reading::parse(m, options, OnError::Throw)?);
    match reading.read(m, &text, None, Position::default(), term)? {
        Some(outcome) => Ok(outcome),
        None => m.unify(term, known::END_OF_FILE),
    }
}

fn convert(m: &mut Machine, term: Cell, text: Cell, kind: TextKind, options: Cell) -> Result<bool> {
    if !text.is_var() {
        return from_text(m, text, term, options);
    }
    let quoted = m.heap.new_named("quoted", &[Cell::TRUE]);
    let options = m.heap.new_cons(quoted, options);
    let request = Request::parse(&m.heap, options)?;
    if matches!(kind, TextKind::String) && request.hook(m, term).is_some() {
        let (sink, goal) = (m.heap.new_named("string", &[text]), m.heap.new_named("write_term", &[term, options]));
        let goal = m.heap.qualify(m.context_module(), goal);
        return m.run_instead("with_output_to", &[sink, goal]);
    }
    let mut written = String::new();
    append_term(m, term, request.options, &mut written)?;
    m.reserve(written.len())?;
    let made = m.heap.make_text(kind, &written);
    m.unify(text, made)
}
