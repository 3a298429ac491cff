//! The command line, as data. Each option is one entry of `OPTIONS`, which `--help` prints too.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::Path;

use lexopt::{Arg, Parser};

use crate::diagnostics::nearest;
use crate::encoding::Encoding;
use crate::host::real::System;
use crate::host::{self, Host};
use crate::repl::{Purpose, Style};
use crate::source;
use crate::syntax::{Lexer, TokenKind};

/// What to do once the files are loaded and the `-g` goals have run.
#[derive(Default)]
pub enum Task {
    #[default]
    TopLevel,
    Help,
    Version,
    Answer,
    Check,
    Test,
}

#[derive(Default)]
pub struct Options {
    pub task: Task,
    pub files: Vec<String>,
    pub goals: Vec<String>,
    pub queries: Vec<(String, Purpose)>,
    /// The file for the search tree of the last `-e` query.
    tree: Option<String>,
    pub top_level: Option<String>,
    pub argv: Vec<String>,
    /// Prolog flags to set, with their values as Prolog text.
    pub flags: Vec<(String, String)>,
    pub search_paths: Vec<(String, String)>,
    pub style: Style,
    pub timeout: Option<f64>,
    pub is_quiet: bool,
    pub profiles: bool,
    /// Whether `initialization(Goal, main)` is left unrun.
    pub skips_main: bool,
    /// Whether a terminal is read like any other input.
    pub ignores_terminal: bool,
    /// Whether a signal ends the program at once, with no output written first.
    pub leaves_signals: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum UsageError {
    #[error("unknown option `{0}`{hint}", hint = .1.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default())]
    Unknown(String, Option<&'static str>),
    #[error("`{0}` is an option of SWI-Prolog that Hopple does not have")]
    Unsupported(String),
    #[error("`{0}` must be followed by {1}")]
    Missing(&'static str, &'static str),
    #[error("`{0}` takes {1}, not `{2}`")]
    Invalid(&'static str, &'static str, String),
    #[error("`--tree` needs a query to draw: add `-e QUERY`")]
    TreeWithoutQuery,
    #[error("`--timeout` limits each test of `--test`; for a goal, use call_with_time_limit/2")]
    TimeoutWithoutTest,
    #[error("`--tree` would write its picture over `{}`; name the picture first, as in `--tree search.svg`", .0.escape_debug())]
    TreeOverFile(String),
}

struct Entry {
    /// The spellings, then the name of the value if it takes one.
    usage: &'static str,
    help: &'static str,
    /// Is given `true` or `false` if it takes no value. Fails with a description of the values that would do.
    apply: fn(&mut Options, &str) -> Result<(), &'static str>,
}

const fn entry(
    usage: &'static str,
    help: &'static str,
    apply: fn(&mut Options, &str) -> Result<(), &'static str>,
) -> Entry {
    Entry { usage, help, apply }
}

const OPTIONS: &[Entry] = &[
    entry("-e QUERY", "Print every answer to QUERY and exit", |options, query| options.ask(query, Purpose::Answer)),
    entry("--why QUERY", "Print the proof of QUERY, or the likeliest mistake if it is false", |options, query| {
        options.ask(query, Purpose::Explain)
    }),
    entry("--clues QUERY", "Count the answers of a puzzle, and find its redundant or weak clues", |options, query| {
        options.ask(query, Purpose::Report("clues"))
    }),
    entry("--steps QUERY", "Solve a clpfd puzzle one deduction at a time", |options, query| {
        options.ask(query, Purpose::Report("steps"))
    }),
    entry("--show QUERY", "Print the answer of a puzzle as a table", |options, query| {
        options.ask(query, Purpose::Report("show"))
    }),
    entry("--tree FILE", "Draw the search for the last -e query in FILE, as SVG", |options, file| {
        options.tree = Some(file.to_owned());
        Ok(())
    }),
    entry("--profile", "Report on standard error, at the end, where the time went", |options, on| {
        options.profiles = on == "true";
        Ok(())
    }),
    entry("--limit N", "Print at most N answers to each query, or N steps", |options, count| {
        options.style.limit = Some(count.parse().map_err(|_| "a whole number from 1 up")?);
        Ok(())
    }),
    entry("--json", "Print each answer, explanation, finding or test as one line of JSON", |options, on| {
        options.style.is_json = on == "true";
        Ok(())
    }),
    entry("--check", "Report mistakes in the files without running them; exit with 1 if any", |options, on| {
        if on == "true" {
            options.task = Task::Check;
        }
        Ok(())
    }),
    entry("--test", "Run the tests of the files and their .plt files; exit with 1 unless all pass", |options, on| {
        if on == "true" {
            options.task = Task::Test;
        }
        Ok(())
    }),
    entry("--timeout SECONDS", "Give each test of --test this long (default 10)", |options, seconds| {
        let seconds = seconds.parse().ok().filter(|&seconds| seconds > 0.0 && seconds < 1e8);
        options.timeout = Some(seconds.ok_or("a number of seconds above 0")?);
        Ok(())
    }),
    entry("-g GOAL", "Run GOAL after loading; may be repeated", |options, goal| {
        options.goals.push(goal.to_owned());
        Ok(())
    }),
    entry("-t GOAL", "Run GOAL in place of the top level", |options, goal| {
        options.top_level = Some(goal.to_owned());
        Ok(())
    }),
    entry("-s FILE", "Load FILE, whatever its name", |options, file| {
        options.files.push(file.to_owned());
        Ok(())
    }),
    entry("-l FILE", "Load FILE, but do not start its `initialization(Goal, main)`", |options, file| {
        options.skips_main = true;
        options.files.push(file.to_owned());
        Ok(())
    }),
    entry("-f FILE", "Load FILE before the others, unless it is `none`", |options, file| {
        options.files.splice(..0, (file != "none").then(|| file.to_owned()));
        Ok(())
    }),
    entry("-p ALIAS=DIR", "Look in DIR for files named ALIAS(Name)", |options, path| {
        let (alias, directories) = path.split_once('=').ok_or("ALIAS=DIR")?;
        options.search_paths.extend(directories.split(':').map(|directory| (alias.to_owned(), directory.to_owned())));
        Ok(())
    }),
    entry("-D FLAG=VALUE", "Set a Prolog flag", |options, setting| {
        let (flag, value) = setting.split_once('=').unwrap_or((setting, "true"));
        options.set_flag(flag, value)
    }),
    entry("-q, --quiet", "Show no banner and no informational messages", |options, on| {
        options.is_quiet = on == "true";
        options.set_flag("verbose", if options.is_quiet { "silent" } else { "normal" })
    }),
    entry("-O", "Set the flag `optimise`; arithmetic is compiled either way", |options, _| {
        options.set_flag("optimise", "true")
    }),
    entry("--stack-limit SIZE", "Limit memory to SIZE, such as 64m or 4g (default 1g)", |options, size| {
        options.set_flag("stack_limit", &parse_size(size).ok_or("a size such as 64m or 4g")?.to_string())
    }),
    entry("--table-space SIZE", "Limit the memory of tables to SIZE", |options, size| {
        options.set_flag("table_space", &parse_size(size).ok_or("a size such as 64m or 4g")?.to_string())
    }),
    entry("--on-error STYLE", "After an error: `print`, `halt`, or exit with `status` 1", |options, style| {
        options.set_flag("on_error", reaction(style)?)
    }),
    entry("--on-warning STYLE", "The same, after a warning", |options, style| {
        options.set_flag("on_warning", reaction(style)?)
    }),
    entry("--no-tty", "Read a terminal as if it were a pipe", |options, on| {
        options.ignores_terminal = on == "true";
        Ok(())
    }),
    entry("--no-signals", "Let a signal end the program without writing out its files", |options, on| {
        options.leaves_signals = on == "true";
        Ok(())
    }),
    entry("-h, --help", "Show this help", |options, _| {
        options.task = Task::Help;
        Ok(())
    }),
    entry("--version", "Show the version", |options, _| {
        options.task = Task::Version;
        Ok(())
    }),
];

/// Long options of `swipl` that tune what Hopple does not have.
const IGNORED: &[&str] = &["debug", "debug-on-interrupt", "packs", "pce", "shared-table-space", "threads"];

const UNSUPPORTED: &[&str] = &["-c", "-o", "-x", "--traditional", "--home", "--pldoc", "--dump-runtime-variables"];

impl Entry {
    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.usage.split([',', ' ']).filter(|word| word.starts_with('-'))
    }

    fn value_name(&self) -> Option<&'static str> {
        self.usage.rsplit(' ').next().filter(|word| !word.starts_with('-'))
    }
}

/// The entry for a name, and whether the name says the same as the entry's. `--no-json` is the opposite of `--json`.
fn find(name: &str) -> Option<(&'static Entry, &'static str, bool)> {
    let (wanted, is_on) = without_no(name);
    OPTIONS.iter().find_map(|entry| {
        let own = entry.names().find(|own| without_no(own).0 == wanted && (is_on || entry.value_name().is_none()))?;
        Some((entry, own, is_on == without_no(own).1))
    })
}

/// An option's name with `-` for `_` and without its `no`, and whether it had none.
fn without_no(name: &str) -> (String, bool) {
    let name = name.replace('_', "-");
    match name.strip_prefix("--no") {
        Some(rest) => (format!("--{}", rest.trim_start_matches('-')), false),
        None => (name, true),
    }
}

/// The next word, if it passes the test. It is left unread.
fn peek_if(words: &mut Parser, test: impl FnOnce(&str) -> bool) -> Option<String> {
    words.try_raw_args()?.peek()?.to_str().filter(|word| test(word)).map(str::to_owned)
}

fn next_if(words: &mut Parser, test: impl FnOnce(&str) -> bool) -> Option<String> {
    peek_if(words, test).inspect(|_| drop(words.value()))
}

impl Options {
    pub fn parse(words: impl Iterator<Item = String>) -> Result<Self, UsageError> {
        let (mut options, words) = (Self::default(), &mut Parser::from_args(words));
        while let Some(word) = peek_if(words, |word| word.starts_with('-') && word != "--") {
            options.take_word(&word, words)?;
        }
        options.files.extend(next_if(words, |word| word != "--"));
        options.files.extend(std::iter::from_fn(|| next_if(words, is_program_name)));

        let is_for_script = peek_if(words, |_| true).is_some() && options.files.iter().any(|file| declares_main(file));
        while let Some(word) = peek_if(words, |word| !is_for_script && word != "--") {
            if find(word.split_once('=').filter(|_| word.starts_with("--")).map_or(&word, |(name, _)| name)).is_some() {
                options.take_word(&word, words)?;
            } else {
                let is_file = options.argv.is_empty() && is_program_name(&word);
                if is_file { &mut options.files } else { &mut options.argv }.extend(next_if(words, |_| true));
            }
        }
        next_if(words, |word| word == "--" && options.argv.is_empty());
        options.argv.extend(std::iter::from_fn(|| next_if(words, |_| true)));
        if matches!(options.task, Task::Check | Task::Test) {
            options.files.append(&mut options.argv);
        }
        if options.timeout.is_some() && !matches!(options.task, Task::Test) {
            return Err(UsageError::TimeoutWithoutTest);
        }
        if let Some(file) = options.tree.take() {
            let last = options.queries.iter_mut().rfind(|query| matches!(query.1, Purpose::Answer));
            last.ok_or(UsageError::TreeWithoutQuery)?.1 = Purpose::Draw(file.clone());
            if !may_draw_in(&file) {
                return Err(UsageError::TreeOverFile(file));
            }
        }
        Ok(options)
    }

    /// Applies the options in `word`, which is the next of `words` and may hold several letters.
    fn take_word(&mut self, word: &str, words: &mut Parser) -> Result<(), UsageError> {
        // `-limit` is a slip for `--limit`, and not `-l imit`.
        if word.len() > 2 && find(&format!("-{word}")).is_some() {
            return Err(unknown(word));
        }
        loop {
            let name = match words.next() {
                Ok(Some(Arg::Short(letter))) => format!("-{letter}"),
                Ok(Some(Arg::Long(name))) => format!("--{name}"),
                _ => return Err(unknown(word)),
            };
            match find(&name) {
                Some((entry, own, is_on)) => {
                    // What follows a letter is another letter, unless it takes a value.
                    let attached = if name.starts_with("--") { words.optional_value() } else { None };
                    self.apply(entry, own, is_on, attached, words)?
                }
                None if IGNORED.contains(&without_no(&name).0.trim_start_matches('-')) => drop(words.optional_value()),
                // It names a file in SWI-Prolog's own home, which is passed over there too if it is missing.
                None if name == "-F" => drop(words.value().map_err(|_| UsageError::Missing("-F", "FILE"))?),
                None if UNSUPPORTED.contains(&name.as_str()) && (word == name || name.len() > 2) => {
                    return Err(UsageError::Unsupported(name));
                }
                None => return Err(unknown(word)),
            }
            if words.try_raw_args().is_some() {
                return Ok(());
            }
        }
    }

    fn apply(
        &mut self,
        entry: &Entry,
        name: &'static str,
        is_on: bool,
        attached: Option<OsString>,
        words: &mut Parser,
    ) -> Result<(), UsageError> {
        let text = |value: OsString| value.to_string_lossy().into_owned();
        let value = match entry.value_name() {
            Some(value_name) => {
                text(attached.or_else(|| words.value().ok()).ok_or(UsageError::Missing(name, value_name))?)
            }
            None => {
                let said = attached.map_or("true".to_owned(), text);
                (said.parse::<bool>().map_err(|_| UsageError::Invalid(name, "no value", said))? == is_on).to_string()
            }
        };
        (entry.apply)(self, &value).map_err(|wanted| UsageError::Invalid(name, wanted, value))
    }

    fn ask(&mut self, query: &str, purpose: Purpose) -> Result<(), &'static str> {
        self.task = Task::Answer;
        self.queries.push((query.to_owned(), purpose));
        Ok(())
    }

    fn set_flag(&mut self, flag: &str, value: &str) -> Result<(), &'static str> {
        self.flags.push((flag.to_owned(), value.to_owned()));
        Ok(())
    }
}

fn unknown(word: &str) -> UsageError {
    let name = word.split('=').next().unwrap_or(word);
    UsageError::Unknown(word.to_owned(), nearest(name, OPTIONS.iter().flat_map(Entry::names), |own| own))
}

fn reaction(style: &str) -> Result<&str, &'static str> {
    if matches!(style, "print" | "halt" | "status") { Ok(style) } else { Err("`print`, `halt` or `status`") }
}

fn parse_size(text: &str) -> Option<u64> {
    let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match unit.to_ascii_lowercase().trim_end_matches('b') {
        "" => 0,
        "k" => 10,
        "m" => 20,
        "g" => 30,
        _ => return None,
    };
    digits.parse::<u64>().ok()?.checked_mul(1 << shift).filter(|&bytes| bytes > 0 && i64::try_from(bytes).is_ok())
}

fn is_program_name(word: &str) -> bool {
    !word.starts_with('-') && Path::new(word).extension().is_some_and(|end| end == "pl" || end == "prolog")
}

/// The text of a regular file. A pipe could not be read a second time.
fn text_of_file(name: &str) -> Option<String> {
    Some(host::native(name))
        .filter(|path| System.files().is_file(path))
        .and_then(|path| source::read(System.files(), &path, Encoding::Utf8).ok())
}

/// Whether a picture may be written to `file`, which is the user's program if the picture's name was left out.
fn may_draw_in(file: &str) -> bool {
    let is_picture = |text: String| text.is_empty() || text.starts_with("<svg") || text.starts_with("<?xml");
    let is_free =
        |name: &str| !System.files().is_file(&host::native(name)) || text_of_file(name).is_some_and(is_picture);
    file.to_lowercase().ends_with(".svg") || !is_program_name(file) && is_free(file) && is_free(&format!("{file}.pl"))
}

/// Whether a file has the directive `initialization(_, main)`. The words after its name depend on that, so it must
/// be known before anything is loaded.
fn declares_main(file: &str) -> bool {
    let candidates = [file.to_owned(), format!("{file}.pl")];
    let text = candidates.iter().find_map(|name| text_of_file(name));
    let Some(text) = text.filter(|text| text.contains("initialization")) else { return false };
    let start = if text.starts_with("#!") { text.find('\n').unwrap_or(0) } else { 0 };
    let mut clause = Vec::new();
    Lexer::new(&text, start).any(|token| {
        use TokenKind::{Close, Comma, FullStop, Name};
        if !matches!(token.kind, FullStop) {
            clause.push(token.kind);
            return false;
        }
        let found =
            matches!(clause[..], [Name(":-" | "?-"), Name("initialization"), .., Comma, Name("main"), Close(_)]);
        clause.clear();
        found
    })
}

pub fn help() -> String {
    let mut text = String::from(
        "Hopple, a Prolog interpreter.\n\n\
         Usage: hopple [options] [file ...] [-- arguments]\n\n\
         Loads the files, runs the goals, then opens the top level.\n\nOptions:\n",
    );
    for entry in OPTIONS {
        let _ = writeln!(text, "  {:<20}{}", entry.usage, entry.help);
    }
    text + "\nExit status: 0 on success, 1 if a goal fails or a query has no answer, 2 on an error.\n"
}
