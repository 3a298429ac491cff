//! The command line, as data. Each option is one entry of `OPTIONS`, which `--help` prints too.

use std::fmt::Write;
use std::path::Path;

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
    pub is_quiet: bool,
    /// Whether `initialization(Goal, main)` is left unrun.
    pub skips_main: bool,
    /// Whether a terminal is read like any other input.
    pub ignores_terminal: bool,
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
}

struct Entry {
    /// The spellings, then the name of the value if it takes one.
    usage: &'static str,
    help: &'static str,
    /// Fails with a description of the values that would do.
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
    entry("-e QUERY", "Print every answer to QUERY and exit", |options, query| {
        options.task = Task::Answer;
        options.queries.push((query.to_owned(), Purpose::Answer));
        Ok(())
    }),
    entry("--why QUERY", "Print the proof of QUERY, or the reason why it is false, and exit", |options, query| {
        options.task = Task::Answer;
        options.queries.push((query.to_owned(), Purpose::Explain));
        Ok(())
    }),
    entry("--tree FILE", "Draw the search for the last -e query in FILE, as SVG", |options, file| {
        options.tree = Some(file.to_owned());
        Ok(())
    }),
    entry("--limit N", "Print at most N answers to each query", |options, count| {
        options.style.limit = Some(count.parse().map_err(|_| "a whole number from 1 up")?);
        Ok(())
    }),
    entry("--json", "Print each answer or explanation as one line of JSON", |options, _| {
        options.style.is_json = true;
        Ok(())
    }),
    entry("--check", "Report mistakes in the files without running them; exit with 1 if any", |options, _| {
        options.task = Task::Check;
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
    entry("-q, --quiet", "Show no banner and no informational messages", |options, _| {
        options.is_quiet = true;
        options.set_flag("verbose", "silent")
    }),
    entry("-O", "Set the flag `optimise`; arithmetic is compiled either way", |options, _| {
        options.set_flag("optimise", "true")
    }),
    entry("--stack-limit SIZE", "Limit memory to SIZE, such as 64m or 4g (default 1g)", |options, size| {
        options.set_flag("stack_limit", &parse_size(size).ok_or("a size such as 64m or 4g")?.to_string())
    }),
    entry("--on-error STYLE", "After an error: `print`, `halt`, or exit with `status` 1", |options, style| {
        options.set_flag("on_error", reaction(style)?)
    }),
    entry("--on-warning STYLE", "The same, after a warning", |options, style| {
        options.set_flag("on_warning", reaction(style)?)
    }),
    entry("--no-tty", "Read a terminal as if it were a pipe", |options, _| {
        options.ignores_terminal = true;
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

/// Long options of `swipl` that tune what Hopple does not have. They may start with `no` and carry a `=value`.
const IGNORED: &[&str] =
    &["debug", "debug-on-interrupt", "packs", "pce", "shared-table-space", "signals", "table-space", "threads", "tty"];

const UNSUPPORTED: &[&str] = &["-c", "-o", "-x", "--traditional", "--home", "--pldoc", "--dump-runtime-variables"];

impl Entry {
    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.usage.split([',', ' ']).filter(|word| word.starts_with('-'))
    }

    fn value_name(&self) -> Option<&'static str> {
        self.usage.rsplit(' ').next().filter(|word| !word.starts_with('-'))
    }
}

type Words = std::iter::Peekable<std::vec::IntoIter<String>>;

impl Options {
    pub fn parse(words: Vec<String>) -> Result<Self, UsageError> {
        let (mut options, mut words) = (Self::default(), words.into_iter().peekable());
        while let Some(word) = words.next_if(|word| word.starts_with('-') && word != "--") {
            if !options.take_option(&word, &mut words)? {
                options.take_other_option(&word, &mut words)?;
            }
        }
        options.files.extend(words.next_if(|word| word != "--"));
        options.files.extend(std::iter::from_fn(|| words.next_if(|word| is_program_name(word))));

        let is_for_script = words.peek().is_some() && options.files.iter().any(|file| declares_main(file));
        while let Some(word) = words.next_if(|word| !is_for_script && word != "--") {
            if options.argv.is_empty() && is_program_name(&word) {
                options.files.push(word);
            } else if !options.take_option(&word, &mut words)? {
                options.argv.push(word);
            }
        }
        words.next_if(|word| word == "--" && options.argv.is_empty());
        options.argv.extend(words);
        if let Some(file) = options.tree.take() {
            let last = options.queries.iter_mut().rfind(|query| matches!(query.1, Purpose::Answer));
            last.ok_or(UsageError::TreeWithoutQuery)?.1 = Purpose::Draw(file);
        }
        Ok(options)
    }

    /// Applies `word` if it is one of `OPTIONS`, taking its value from `words`.
    fn take_option(&mut self, word: &str, words: &mut Words) -> Result<bool, UsageError> {
        let (spelt, attached) = split_option(word);
        let named = |entry: &'static Entry| Some((entry, entry.names().find(|name| *name == spelt)?));
        let Some((entry, name)) = OPTIONS.iter().find_map(named) else { return Ok(false) };
        let value = match (entry.value_name(), attached) {
            (Some(_), Some(value)) => value.to_owned(),
            (Some(value_name), None) => words.next().ok_or(UsageError::Missing(name, value_name))?,
            (None, None | Some("true")) => String::new(),
            (None, Some("false")) => return Ok(true),
            (None, Some(value)) => return Err(UsageError::Invalid(name, "no value", value.to_owned())),
        };
        (entry.apply)(self, &value).map_err(|wanted| UsageError::Invalid(name, wanted, value))?;
        Ok(true)
    }

    /// Before the files, a word that starts with `-` must be some option: one of `swipl`'s, or several in one.
    fn take_other_option(&mut self, word: &str, words: &mut Words) -> Result<(), UsageError> {
        let (name, _) = split_option(word);
        let bare = name.trim_start_matches('-');
        let is_known = |name: &str| OPTIONS.iter().any(|entry| entry.names().any(|own| own == name));
        if IGNORED.contains(&bare.strip_prefix("no-").or(bare.strip_prefix("no")).unwrap_or(bare)) {
            Ok(())
        } else if word == "-F" {
            words.next().map(drop).ok_or(UsageError::Missing("-F", "FILE"))
        } else if UNSUPPORTED.contains(&name.as_str()) {
            Err(UsageError::Unsupported(name))
        } else if let Some(setting) = word.strip_prefix("-D") {
            self.take_option("-D", &mut vec![setting.to_owned()].into_iter().peekable()).map(drop)
        } else if word.len() > 1 && word.chars().skip(1).all(|letter| is_known(&format!("-{letter}"))) {
            word.chars().skip(1).try_for_each(|letter| self.take_option(&format!("-{letter}"), words).map(drop))
        } else {
            let is_near = |own: &&str| own.len() > 2 && strsim::damerau_levenshtein(own, &name) <= 2;
            Err(UsageError::Unknown(word.to_owned(), OPTIONS.iter().flat_map(Entry::names).find(is_near)))
        }
    }

    fn set_flag(&mut self, flag: &str, value: &str) -> Result<(), &'static str> {
        self.flags.push((flag.to_owned(), value.to_owned()));
        Ok(())
    }
}

/// The name of an option, with `-` for `_`, and what follows its `=`.
fn split_option(word: &str) -> (String, Option<&str>) {
    match word.split_once('=') {
        Some((name, value)) if word.starts_with("--") => (name.replace('_', "-"), Some(value)),
        _ => (word.replace('_', "-"), None),
    }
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

/// Whether a file has the directive `initialization(_, main)`. The words after its name depend on that, so it must
/// be known before anything is loaded.
fn declares_main(file: &str) -> bool {
    // A pipe could not be read a second time.
    let candidates = [file.to_owned(), format!("{file}.pl")];
    let text = candidates.iter().map(Path::new).find(|path| path.is_file()).and_then(|path| source::read(path).ok());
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
