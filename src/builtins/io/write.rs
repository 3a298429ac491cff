//! Writing terms to streams and into text.
//!
//! A term that `portray/1` may have a say in is handed to prelude/system/io/writing.pl, which comes back through
//! `'$write_portrayed'/3`.

use rustc_hash::FxHashMap;

use super::operators::priority;
use super::stream::{output_stream, stream_term, write_text};
use crate::atom::known;
use crate::builtins::flags::{flag, has_been_set, writes_attributes};
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::stream::StreamId;
use crate::syntax::{ARGUMENT_PRIORITY, Escapes, ListStyle, WriteOptions, is_variable_name, write_term};
use crate::term::{Cell, Heap};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("write(@Term)", "Writes Term for people: with operators and without quotes.", |m| {
        to_current(m, plain)
    }),
    Builtin::new("write(+Stream, @Term)", "As write/1, on Stream.", |m| to_stream(m, plain)),
    Builtin::new("writeln(@Term)", "As write/1, then a new line.", |m| to_current(m, line)),
    Builtin::new("writeln(+Stream, @Term)", "As writeln/1, on Stream.", |m| to_stream(m, line)),
    Builtin::new("writeq(@Term)", "Writes Term with the quotes that it needs to be read back.", |m| {
        to_current(m, quoted)
    }),
    Builtin::new("writeq(+Stream, @Term)", "As writeq/1, on Stream.", |m| to_stream(m, quoted)),
    Builtin::new("print(@Term)", "As writeq/1, but portray/1 may write any part of Term.", |m| to_current(m, print)),
    Builtin::new("print(+Stream, @Term)", "As print/1, on Stream.", |m| to_stream(m, print)),
    Builtin::new("write_canonical(@Term)", "Writes Term with quotes and without operators.", |m| {
        to_current(m, canonical)
    }),
    Builtin::new("write_canonical(+Stream, @Term)", "As write_canonical/1, on Stream.", |m| to_stream(m, canonical)),
    Builtin::new(
        "write_term(@Term, +Options)",
        "Writes Term as Options say, such as quoted(true), max_depth(N), spacing(next_argument), variable_names(Names).",
        |m| {
            let [term, options] = m.args();
            with_options(m, m.streams.current_output(), term, options)
        },
    ),
    Builtin::new("write_term(+Stream, @Term, +Options)", "As write_term/2, on Stream.", |m| {
        let [stream, term, options] = m.args();
        with_options(m, output_stream(m, stream)?, term, options)
    }),
    Builtin::new(
        "write_length(@Term, -Length, +Options)",
        "Length is the number of characters that write_term/2 would write. Fails past the option max_length(N).",
        write_length,
    ),
    Builtin::new("$write_portrayed(+Stream, @Term, +Options)", "As write_term/3, after the hooks have run.", |m| {
        let [stream, term, options] = m.args();
        let mut request = Request::parse(&m.heap, options)?;
        request.options.portrayed = Some(m.heap.atoms.intern("$portrayed"));
        request.write(m, output_stream(m, stream)?, term)
    }),
];

type Style = fn(&mut Machine, StreamId, Cell) -> Result<bool>;

fn to_current(m: &mut Machine, style: Style) -> Result<bool> {
    let [term] = m.args();
    style(m, m.streams.current_output(), term)
}

fn to_stream(m: &mut Machine, style: Style) -> Result<bool> {
    let [stream, term] = m.args();
    style(m, output_stream(m, stream)?, term)
}

fn plain(m: &mut Machine, stream: StreamId, term: Cell) -> Result<bool> {
    emit(m, stream, term, WriteOptions::write(), "")
}

fn line(m: &mut Machine, stream: StreamId, term: Cell) -> Result<bool> {
    emit(m, stream, term, WriteOptions::write(), "\n")
}

fn quoted(m: &mut Machine, stream: StreamId, term: Cell) -> Result<bool> {
    emit(m, stream, term, WriteOptions::writeq(), "")
}

fn canonical(m: &mut Machine, stream: StreamId, term: Cell) -> Result<bool> {
    emit(m, stream, term, canonical_options(&m.heap, term), "")
}

pub fn canonical_options(heap: &Heap, term: Cell) -> WriteOptions {
    WriteOptions { variable_names: canonical_names(heap, term), ..WriteOptions::canonical() }
}

/// What the first value of the flag `print_write_options` comes to.
pub fn print_options() -> WriteOptions {
    WriteOptions { quoted: true, numbervars: true, ..WriteOptions::default() }
}

/// Whether print/1 needs no more than `print_options`.
pub fn is_print_plain(m: &mut Machine) -> bool {
    !has_been_set(m, "print_write_options") && !has_portray_clauses(m) && !writes_attributes(m)
}

fn print(m: &mut Machine, stream: StreamId, term: Cell) -> Result<bool> {
    if is_print_plain(m) {
        return emit(m, stream, term, print_options(), "");
    }
    let options = flag(m, "print_write_options", known::USER).unwrap_or(Cell::NIL);
    with_options(m, stream, term, options)
}

fn emit(m: &mut Machine, stream: StreamId, term: Cell, options: WriteOptions, ending: &str) -> Result<bool> {
    if writes_attributes(m) && !m.heap.attributed_variables(term).is_empty() {
        let settings = [("quoted", options.quoted), ("ignore_ops", options.ignore_ops), ("nl", !ending.is_empty())];
        let options =
            m.heap.map_to_list(settings.into_iter().filter(|setting| setting.1), |heap, (name, _)| heap.make(name));
        return with_options(m, stream, term, options);
    }
    let mut text = String::with_capacity(64);
    append_term(m, term, WriteOptions { last_encodable: m.streams.last_encodable(stream), ..options }, &mut text)?;
    text.push_str(ending);
    write_text(m, stream, &text).map(|()| true)
}

/// Adds the text of `term` to `text`, within the memory limit.
pub fn append_term(m: &Machine, term: Cell, mut options: WriteOptions, text: &mut String) -> Result<()> {
    // A string may take twice its length while it grows.
    options.max_bytes = m.limits.memory() / 2;
    if options.quoted && !m.read_options(options.module).dialect.character_escapes {
        options.escapes = Escapes::None;
    }
    write_term(&m.heap, &m.ops, term, &options, text)
}

fn with_options(m: &mut Machine, stream: StreamId, term: Cell, options: Cell) -> Result<bool> {
    let request = Request::parse(&m.heap, options)?;
    let Some(hook) = request.hook(m, term) else { return request.write(m, stream, term) };
    let hook = m.heap.qualify(m.context_module(), hook);
    let goal = m.heap.new_named("$write_with_hook", &[stream_term(stream), term, hook, options]);
    let goal = m.heap.qualify(known::SYSTEM, goal);
    m.schedule(goal);
    Ok(true)
}

fn has_portray_clauses(m: &Machine) -> bool {
    let portray = m.heap.atoms.find("portray").and_then(|name| m.db.visible(known::USER, Cell::functor(name, 1)));
    portray.is_some_and(|id| m.db.pred(id).clauses.count() > 0)
}

fn write_length(m: &mut Machine) -> Result<bool> {
    let [term, length, options] = m.args();
    let request = Request::parse(&m.heap, options)?;
    let longest = request.max_length.unwrap_or(usize::MAX);
    let enough = longest.saturating_mul(char::MAX_LEN_UTF8);
    let options = WriteOptions { max_bytes: enough.min(m.limits.memory() / 2), ..request.options };
    let mut text = String::new();
    if let Err(error) = write_term(&m.heap, &m.ops, term, &options, &mut text) {
        return if options.max_bytes == enough && options.cycles { Ok(false) } else { Err(error) };
    }
    let count = text.chars().count();
    if count > longest {
        return Ok(false);
    }
    m.unify(length, count)
}

/// What a list of write options asks for.
#[derive(Default)]
pub struct Request {
    pub options: WriteOptions,
    newline: bool,
    portray: bool,
    portray_goal: Option<Cell>,
    max_length: Option<usize>,
    /// Whether the attributes of variables are written, if the options say.
    attributes: Option<bool>,
}

/// An option that is not known is ignored, as in SWI-Prolog, unless it is a bare atom.
pub(super) fn ignore_option(heap: &Heap, list: Cell, name: &str) -> Result<()> {
    let bare = heap.elements(list).find(|&option| heap.atom_name(option) == Some(name));
    bare.map_or(Ok(()), |option| Err(Error::wrong_type("option", option)))
}

impl Request {
    pub fn parse(heap: &Heap, list: Cell) -> Result<Self> {
        let mut request = Self::default();
        let (mut numbervars, mut has_escapes) = (None, true);
        let options = &mut request.options;
        for (name, value) in heap.options(list)? {
            let flag = || heap.boolean(value);
            match name.as_str() {
                "quoted" => options.quoted = flag()?,
                "ignore_ops" => options.ignore_ops = flag()?,
                "brace_terms" => options.brace_terms = flag()?,
                "cycles" => options.cycles = flag()?,
                "fullstop" => options.full_stop = flag()?,
                "partial" => options.partial = flag()?,
                "numbervars" => numbervars = Some(flag()?),
                "character_escapes" => has_escapes = flag()?,
                "character_escapes_unicode" if !flag()? => options.escapes = Escapes::Hex,
                "quote_non_ascii" if flag()? => options.last_unquoted = '\x7f',
                "dotlists" if flag()? => options.lists = ListStyle::Dots,
                "no_lists" if flag()? => options.lists = ListStyle::Compounds,
                "character_escapes_unicode" => {}
                "attributes" => match heap.atoms.name(heap.atom(value)?) {
                    how @ ("ignore" | "dots" | "write" | "portray") => request.attributes = Some(how != "ignore"),
                    _ => return Err(Error::domain("write_option", value)),
                },
                "back_quotes" => match heap.atoms.name(heap.atom(value)?) {
                    "string" => options.string_quote = '`',
                    "codes" | "chars" | "symbol_char" => {}
                    _ => return Err(Error::domain("back_quotes", value)),
                },
                "max_depth" => options.max_depth = crate::error::as_count(heap.clamped_int(value)?).unwrap_or(1),
                "priority" => options.priority = priority(heap, value)?,
                "module" => options.module = heap.atom(value)?,
                "variable_names" => options.variable_names = variable_names(heap, value)?,
                "spacing" => {
                    options.spacing = match heap.atoms.name(heap.atom(value)?) {
                        "standard" => false,
                        "next_argument" => true,
                        _ => return Err(Error::domain("spacing", value)),
                    }
                }
                "nl" => request.newline = flag()?,
                "portray" | "portrayed" => request.portray = flag()?,
                "portray_goal" => request.portray_goal = Some(heap.callable(value).map(|_| value)?),
                "max_length" => request.max_length = Some(heap.natural(value)?),
                _ => ignore_option(heap, list, &name)?,
            }
        }
        options.operand = options.partial && options.priority < ARGUMENT_PRIORITY;
        options.numbervars = numbervars.unwrap_or(request.portray);
        if !has_escapes {
            options.escapes = Escapes::None;
        }
        Ok(request)
    }

    /// The goal that writes parts of `term`, if any may: `[]` for portray/1, and `-` if only attributes need Prolog.
    pub(super) fn hook(&self, m: &mut Machine, term: Cell) -> Option<Cell> {
        let attributes = self.attributes.unwrap_or_else(|| writes_attributes(m));
        let portray = || (self.portray && has_portray_clauses(m)).then_some(Cell::NIL);
        let only_attributes = || attributes && !m.heap.attributed_variables(term).is_empty();
        let hook = self.portray_goal.or_else(portray).or_else(|| only_attributes().then_some(Cell::atom(known::MINUS)));
        hook.filter(|_| !m.heap.is_cyclic(term))
    }

    fn write(self, m: &mut Machine, stream: StreamId, term: Cell) -> Result<bool> {
        let ending = match (self.newline, self.options.full_stop) {
            (true, _) => "\n",
            (false, true) => " ",
            (false, false) => "",
        };
        // The writer decides on a space from the character before the term.
        let before = m.streams.output(stream).and_then(|output| output.last_char).filter(|_| self.options.partial);
        let mut text = String::from_iter(before);
        let start = text.len();
        append_term(
            m,
            term,
            WriteOptions { last_encodable: m.streams.last_encodable(stream), ..self.options },
            &mut text,
        )?;
        text.push_str(ending);
        write_text(m, stream, &text[start..]).map(|()| true)
    }
}

/// The first name in a list of `Name = Variable` for each variable that is still unbound.
fn variable_names(heap: &Heap, list: Cell) -> Result<FxHashMap<Cell, String>> {
    let mut names = FxHashMap::default();
    for pair in heap.list(list)? {
        let [name, variable] =
            heap.args_of(pair, known::UNIFY).ok_or_else(|| heap.expected("variable_assignment", pair))?;
        let text = heap.atoms.name(heap.atom(name)?);
        if !is_variable_name(text) {
            return Err(Error::domain("variable_name", name));
        }
        if variable.is_var() {
            names.entry(variable).or_insert_with(|| text.to_owned());
        }
    }
    Ok(names)
}

/// `_` for each variable that occurs once, and `A`, `B`... for the others.
fn canonical_names(heap: &Heap, term: Cell) -> FxHashMap<Cell, String> {
    let variables = heap.variables(term);
    if variables.is_empty() {
        return FxHashMap::default();
    }
    // A compound is walked at most twice: that is enough to see that its variables repeat.
    let mut counts = FxHashMap::<Cell, u8>::default();
    let mut stack = vec![heap.deref(term)];
    while let Some(cell) = stack.pop() {
        let count = counts.entry(cell).or_default();
        if *count < 2 {
            *count += 1;
            let arguments = heap.as_compound(cell).map_or(&[][..], |compound| heap.args(compound));
            stack.extend(arguments.iter().map(|&argument| heap.deref(argument)).filter(|part| !part.is_atomic()));
        }
    }
    let letters = (0..).flat_map(|round| {
        ('A'..='Z').map(move |letter| if round == 0 { letter.to_string() } else { format!("{letter}{round}") })
    });
    let (single, repeated): (Vec<_>, Vec<_>) = variables.iter().partition(|variable| counts.get(variable) == Some(&1));
    repeated.into_iter().zip(letters).chain(single.into_iter().map(|variable| (variable, "_".to_owned()))).collect()
}
