//! Chooses the sentence for each kind of ball, and words the errors that are not about an argument's type.

use super::super::checks::program_findings;
use super::super::unknown::Missing;
use super::super::words::{count_of, indicator, nearest, spaced};
use super::super::{ClauseText, Diagnostic, Reports};
use super::scene::Scene;
use crate::atom::known;
use crate::db::Origin;
use crate::db::code::MAX_PREDICATE_ARITY;

use crate::syntax::{Lexer, TokenKind};
use crate::term::Cell;

/// How many entries of a folder are searched for a file name that was meant.
const FILES_SEARCHED: usize = 2000;

/// After this many errors, the program is no longer searched for what each unknown procedure may have meant.
const ERRORS_EXPLAINED: usize = 200;

/// Libraries of SWI-Prolog and of other systems, which are no slips, and the one here that does their job.
const OTHER_LIBRARIES: &[(&str, Option<&str>)] = &[
    ("clpz fd ic", Some("clpfd")),
    ("dcgs", Some("dcg/basics")),
    ("lambda", Some("yall")),
    ("avl", Some("assoc")),
    ("yaml sgml xpath uri uuid unix url zip zlib redis memfile mime rdf stomp tabular table", None),
];

impl Scene<'_> {
    pub(super) fn describe(&mut self) -> Diagnostic {
        let Some([formal, _]) = self.m.heap.args_of(self.ball, known::ERROR) else { return self.other_ball() };
        let Some(parts) = self.m.heap.as_callable(formal) else { return self.other_ball() };
        let name = self.m.heap.atoms.name(parts.name).to_owned();
        let args: Vec<Cell> = (0..parts.arity.min(5)).map(|index| self.m.heap.arg(parts, index)).collect();
        let kind = args.first().map(|&kind| self.word(kind)).unwrap_or_default();
        let subject = self.subject();
        let error = match (name.as_str(), kind.as_str(), &args[..]) {
            ("instantiation_error", _, []) => {
                return self
                    .evaluation()
                    .and_then(|goal| self.unbound_operand(&goal))
                    .unwrap_or_else(|| self.unbound());
            }
            ("type_error", "evaluable" | "[]", &[_, value]) => return self.not_evaluable(value),
            ("type_error", "callable", &[_, value]) if subject == "this goal" || subject.starts_with("`call/") => {
                self.not_callable(value)
            }
            ("type_error" | "domain_error", _, &[kind, value]) => return self.unfit(kind, value),
            ("uninstantiation_error", _, &[value]) => self.already_bound(value),
            ("existence_error", "procedure", &[_, culprit]) => self.unknown_procedure(culprit),
            ("existence_error", "source_sink" | "file" | "directory", &[_, file]) => return self.no_file(&kind, file),
            ("existence_error", "key", &[_, key, dict]) => self.missing_key(key, dict),
            ("existence_error", "dict_function", &[_, function, _]) => {
                Diagnostic::error(format!("a dict with no tag has no function `{}`", self.show(function))).help(
                    "every dict has get/1, get/2, put/1 and put/2; others come from the module that its tag names",
                )
            }
            ("duplicate_key", _, &[key]) => {
                Diagnostic::error(format!("a dict cannot have the key `{}` twice", self.show(key)))
            }
            ("existence_error", _, &[_, culprit, ..]) => self.absent(&kind, culprit),
            ("permission_error", _, &[_, what, culprit]) => return self.forbidden(&kind, &self.word(what), culprit),
            ("evaluation_error", _, [_]) => self.no_value(&kind),
            ("resource_error", _, [_]) => self.exhausted(&kind),
            ("representation_error", _, [_]) => return self.unrepresentable(&kind),
            ("syntax_error", _, &[fault]) if let Some([what]) = self.m.heap.args_named(fault, "json") => {
                let context = self.m.heap.args_of(self.ball, known::ERROR).map(|[_, context]| context);
                let place = context.and_then(|context| self.m.heap.args_named(context, "stream"));
                let place = place
                    .map(|[_, line, column, _]| format!(" at line {}, column {}", self.show(line), self.show(column)));
                Diagnostic::error(format!(
                    "the text is not JSON{}: {}",
                    place.unwrap_or_default(),
                    spaced(&self.show(what))
                ))
            }
            ("syntax_error", "illegal_number", [_]) => {
                Diagnostic::error(format!("{subject} was given text that is not a number"))
            }
            ("syntax_error", _, [_]) if self.has_cure() => {
                Diagnostic::error(format!("{subject} met a syntax error in the text that it read"))
            }
            ("syntax_error", _, [_]) => Diagnostic::error(format!("syntax error: {}", spaced(&kind))),
            ("format", _, [_]) => self.bad_template(&kind),
            ("format", _, &[template, arguments]) => {
                Diagnostic::error(format!("{}: {}", self.word(template), self.show(arguments)))
            }
            ("format_argument_type", _, &[_, value]) => self.bad_format_argument(&kind, value),
            ("io_error", _, &[_, stream]) => {
                Diagnostic::error(format!("cannot {kind} the stream `{}`", self.show(stream)))
            }
            ("shell", _, &[_, command]) => {
                Diagnostic::error(format!("cannot run the command `{}`", self.word(command)))
            }
            ("assertion_failed" | "assertion_error", _, &[.., goal]) => {
                Diagnostic::error(format!("the assertion `{}` does not hold", self.show(self.plain(goal))))
            }
            ("determinism_error", _, &[goal, _, found, _]) => {
                let fault = if self.word(found) == "fail" { "failed" } else { "left a choice point" };
                Diagnostic::error(format!("`{}` {fault}, but must succeed exactly once", self.show(self.plain(goal))))
            }
            ("occurs_check", _, &[variable, term]) => Diagnostic::error(format!(
                "unifying `{}` with `{}` would make a cyclic term",
                self.show(variable),
                self.show(term)
            )),
            _ => Diagnostic::error(format!("nothing caught the error `{}`", self.show(formal))),
        };
        Diagnostic { notes: self.remark().into_iter().chain(error.notes).collect(), ..error }
    }

    fn plain(&self, term: Cell) -> Cell {
        self.m.heap.strip_module(term, known::USER).1
    }

    fn other_ball(&mut self) -> Diagnostic {
        match self.m.heap.atom_name(self.ball) {
            Some("$aborted") => self.interrupted(),
            Some("time_limit_exceeded") => self.stopped("the time limit ran out"),
            Some("inference_limit_exceeded") => Diagnostic::error("the inference limit was reached"),
            _ => Diagnostic::error(format!("nothing caught the exception `{}`", self.show(self.ball))),
        }
    }

    fn not_callable(&mut self, value: Cell) -> Diagnostic {
        let is_body = self.m.heap.as_compound(value).is_some();
        let fault = if is_body { "has a part that is not a goal" } else { "is not a goal" };
        let error = self.error_at(self.find(value), format!("`{}` {fault}", self.show(value)));
        error.help("a goal or a head is a name, with or without arguments; a number, a string or `[]` is not")
    }

    /// The name and arity in `Name/Arity` or `Module:Name/Arity`.
    fn predicate(&self, culprit: Cell) -> Option<Missing> {
        let (module, plain) = self.m.heap.strip_module(culprit, known::USER);
        let [name, arity] = self.m.heap.args_of(plain, known::SLASH)?;
        let (module, name) = self.m.heap.strip_module(name, module);
        let arity = usize::try_from(arity.as_small()?).ok().filter(|&arity| arity <= MAX_PREDICATE_ARITY)?;
        Some(Missing { module, name: name.as_atom()?, arity })
    }

    fn unknown_procedure(&mut self, culprit: Cell) -> Diagnostic {
        let Some(mut missing) = self.predicate(culprit) else { return self.absent("procedure", culprit) };
        // Where a program has no main/0, that of library(main) stands in, and calls main/1.
        if self.m.heap.atoms.name(missing.name) == "main"
            && missing.arity == 1
            && self.goal_name() != Some(("main", 1))
            && self.trace.is_some_and(|trace| trace.steps.is_empty())
        {
            missing.arity = 0;
        }
        if self.trace.is_none() || self.m.state::<Reports>().errors >= ERRORS_EXPLAINED {
            return missing.bare(self.m);
        }
        let is_nonterminal =
            self.site.as_ref().is_some_and(|site| site.is_direct && site.text.is_nonterminal(site.goal.position));
        let direct = self.site.as_ref().filter(|site| site.is_direct);
        let mut error = missing.explain(self.m, direct.map(|site| (site.text.source, site.goal.span)), is_nonterminal);
        if let Some(cause) = program_findings(self.m).into_iter().find(|found| missing.follows_from(self.m, found)) {
            error = missing.bare(self.m).because(cause.diagnostic, &self.m.sources);
        }

        if !self.site.as_ref().is_some_and(|site| site.is_direct) {
            let names_it = |value| self.m.heap.as_callable(value).is_some_and(|term| term.name == missing.name);
            let closure = self
                .site
                .as_ref()
                .and_then(|site| Some((site.text.source, site.parts.iter().find(|part| names_it(part.value))?.span)));
            error.place = closure.or_else(|| missing.only_call(self.m));
            if closure.is_none() && error.place.is_some() {
                self.site = None;
            }
        }
        let Some((source, span)) = self.outermost else { return error };
        let (text, name) = (self.m.sources.get(source), self.m.heap.atoms.name(missing.name));
        let mut later = Lexer::new(&text.text, span.end as usize).map(|token| token.kind);
        let mut previous = TokenKind::Comma;
        if later.any(|token| {
            std::mem::replace(&mut previous, token.clone()) == TokenKind::FullStop && token == TokenKind::Name(name)
        }) {
            error.helps = vec![
                "it is defined further down; `:- initialization(Goal).` runs a goal after the whole file has loaded"
                    .to_owned(),
            ];
        } else if error.helps.is_empty()
            && text.path.is_none()
            && self.site.as_ref().is_some_and(|site| site.step.is_none())
        {
            error = error.help("load the file that defines it with `[file].`, or type its clauses after `[user].`");
        }
        error
    }

    fn no_file(&mut self, kind: &str, file: Cell) -> Diagnostic {
        let (name, remark) = (self.word(file), self.remark().map(|remark| remark.to_lowercase()));
        let part = self.find(file);
        if let Some([library]) = self.m.heap.args_named(file, "library") {
            let library = self.word(library);
            let mut error = self.error_at(part, format!("there is no `library({library})`"));
            let own = (self.m.autoloader.exports)().map(|export| export.2);
            let near = match OTHER_LIBRARIES.iter().find(|entry| entry.0.split(' ').any(|name| name == library)) {
                Some(&(_, counterpart)) => counterpart,
                None => nearest(&library, own, |name| name),
            };
            let cure = near.map_or_else(
                || "Hopple has only its own libraries, and installs no packs".to_owned(),
                |near| format!("did you mean `library({near})`?"),
            );
            error.helps.extend((!self.has_cure()).then_some(cure));
            return error;
        }
        let mut error = match remark.filter(|remark| !remark.starts_with("no such file")) {
            Some(cause) => return self.error_at(part, format!("cannot open `{name}`: {cause}")),
            None => self.error_at(
                part,
                format!("there is no {} `{name}`", if kind == "directory" { "folder" } else { "file" }),
            ),
        };
        let path = std::path::Path::new(&name);
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut names = self.m.host.files().names_in(folder.unwrap_or(".".as_ref())).unwrap_or_default();
        names.truncate(FILES_SEARCHED);
        let wanted = path.file_name().unwrap_or_default().to_string_lossy();
        let stem = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
        let near = nearest(&stem(&wanted), names.iter().map(|name| (stem(name), name)), |near| &near.0);
        let near = near.filter(|near| *near.1 != wanted).map(|near| path.with_file_name(near.1));
        error.helps.extend(near.map(|near| format!("did you mean `{}`?", near.display())));
        error
    }

    fn missing_key(&mut self, key: Cell, dict: Cell) -> Diagnostic {
        let error =
            self.error_at(self.find(key), format!("there is no key `{}` in `{}`", self.show(key), self.show(dict)));
        let heap = &self.m.heap;
        let keys = heap.as_dict(dict).into_iter().flat_map(|dict| heap.dict_entries(dict)).map(|entry| entry.0);
        let names = keys.filter_map(|key| Some((key, heap.atom_name(key)?)));
        match heap.atom_name(key).and_then(|wanted| nearest(wanted, names, |named| named.1)) {
            Some((meant, _)) => error.help(format!("did you mean `{}`?", self.show(meant))),
            None => error
                .help("for a key that may be absent, `Dict.get(Key)` fails and `Dict.get(Key, Default)` has a value"),
        }
    }

    fn absent(&mut self, kind: &str, culprit: Cell) -> Diagnostic {
        let (part, shown) = (self.find(culprit), self.show(self.plain(culprit)));
        let error = |message| self.error_at(part, message);
        match kind {
            "stream" if culprit.is_atom() => error(format!("no stream is called `{shown}`"))
                .help("the first argument is a stream, as open/3 gives; to print several things, use format/2"),
            "stream" => error(format!("the stream `{shown}` is closed")),
            "variable" => error(format!("the global variable `{shown}` has no value"))
                .help("set it first, with nb_setval/2 or b_setval/2"),
            "matching_rule" => error(format!("no `=>` rule matches `{shown}`"))
                .help("the head of such a rule binds nothing in the call; add a last rule for the other cases"),
            "format_character" if shown.contains("\\0") || shown.contains("\\x0") => {
                error("the template of format is cut short".to_owned())
            }
            "format" if self.word(culprit).starts_with('%') => {
                error(format!("format_time has no directive `{}`", self.word(culprit)))
                    .help("write `%%` for a percent sign")
            }
            "format_character" | "format" => {
                error(format!("format has no directive `~{}`", self.word(culprit))).help("write `~~` for a tilde")
            }
            "reset" => error(format!("no reset/3 is waiting for `{shown}`")),
            "db_reference" => error("the clause or record has been erased".to_owned()),
            _ => error(format!("there is no {} `{shown}`", spaced(kind))),
        }
    }

    fn forbidden(&mut self, action: &str, what: &str, culprit: Cell) -> Diagnostic {
        let (part, shown) = (self.find(culprit), self.show(culprit));
        let message = match (action, what, self.predicate(culprit)) {
            ("modify" | "access", "static_procedure" | "private_procedure", Some(pred)) => {
                return self.not_dynamic(action, pred);
            }
            ("open" | "load", "source_sink", _) => format!("cannot {action} `{}`", self.word(culprit)),
            ("input", "stream", _) => format!("cannot read from `{shown}`"),
            ("output", "stream", _) => format!("cannot write to `{shown}`"),
            ("input", "past_end_of_stream", _) => format!("cannot read more from `{shown}`"),
            ("input" | "output", "text_stream" | "binary_stream", _) => format!("`{shown}` is a {}", spaced(what)),
            (_, "source_sink", _) => format!("cannot {} `{}`", spaced(action), self.word(culprit)),
            (_, "dcg_nonterminal", _) => format!("`{shown}` cannot be the head of a grammar rule"),
            _ => format!("cannot {} the {} `{shown}`", spaced(action), spaced(what)),
        };
        let cause = self.remark().map(|cause| {
            cause.chars().take(1).flat_map(char::to_lowercase).chain(cause.chars().skip(1)).collect::<String>()
        });
        self.error_at(part, cause.map_or(message.clone(), |cause| format!("{message}: {cause}")))
    }

    fn not_dynamic(&mut self, action: &str, pred: Missing) -> Diagnostic {
        let name = self.m.heap.atoms.name(pred.name).to_owned();
        let shown = indicator(&name, pred.arity);
        let defined = self.m.db.visible(pred.module, Cell::functor(pred.name, pred.arity));
        let verb = if action == "access" { "inspected" } else { "changed" };
        if defined.is_some_and(|id| !self.m.db.is_library(self.m.db.pred(id).module)) {
            return Diagnostic::error(format!("`{shown}` is not dynamic, so its clauses cannot be {verb}"))
                .help(format!("add `:- dynamic {shown}.` above its first clause"));
        }
        let error = Diagnostic::error(format!("`{shown}` is built in, and cannot be {verb}"));
        let Some((source, span)) = self.outermost.filter(|_| self.site.is_none() && action == "modify") else {
            return error;
        };
        let text = ClauseText::read_term(self.m, Origin { source, offset: span.start }, pred.module);
        let is_rule =
            text.as_ref().is_some_and(|text| text.block().key(text.block().get(0)) == Cell::functor(known::NECK, 2));
        let head = text.filter(|_| is_rule).and_then(|text| text.span_at(text.descend(0, [0])?));
        let help = match name.as_str() {
            "," | ";" | "->" => {
                "a rule has one head: write a clause for each, or check for a comma in place of a full stop"
            }
            _ if is_rule => "give your predicate another name",
            _ => {
                "give your predicate another name; if this was meant to run, put `:-` before it, or a comma after the goal above"
            }
        };
        error.at(source, head.unwrap_or(span)).help(help)
    }

    fn unrepresentable(&mut self, limit: &str) -> Diagnostic {
        let subject = self.subject();
        let message = match limit {
            "acyclic_term" => format!("{subject} cannot handle a term that contains itself"),
            "max_procedure_arity" => format!("a predicate can have at most {MAX_PREDICATE_ARITY} arguments"),
            "int64_t" => format!("{subject} needs an integer that fits in 64 bits"),
            "character_code" | "code_point" => {
                format!("{subject} was given a number that is not the code of a character")
            }
            _ => format!("{subject} cannot represent this value: it passes the limit `{limit}`"),
        };
        let error = self.error_at(self.culprit.and_then(|culprit| self.find(culprit)), message);
        Diagnostic { notes: Vec::from_iter(self.remark()), ..error }
    }

    fn bad_template(&mut self, problem: &str) -> Diagnostic {
        let arguments = self.site.as_ref().zip(self.goal_name()).filter(|(_, goal)| goal.0 == "format" && goal.1 > 1);
        let arguments = arguments.and_then(|(site, (_, arity))| site.argument([arity - 1]));
        let given = arguments.map(|part| match self.m.heap.skip_list(part.value) {
            (length, Cell::NIL) => count_of(length, "argument"),
            _ => count_of(1, "argument"),
        });
        let given = given.unwrap_or_else(|| "some arguments".to_owned());
        let message = match problem {
            "not enough arguments" => format!("format was given {given}, but its template needs more"),
            "too many arguments" => format!("format was given {given}, but its template uses fewer"),
            _ => return Diagnostic::error(format!("format cannot follow its template: {problem}")),
        };
        self.error_at(arguments, message).help("each directive such as `~w` takes one element of the list of arguments")
    }

    fn bad_format_argument(&mut self, letter: &str, value: Cell) -> Diagnostic {
        let needed = match letter {
            "d" | "D" | "r" | "R" | "I" | "c" => "an integer",
            "e" | "f" | "g" => "a number",
            _ => "text",
        };
        let value = self.culprit.unwrap_or(value);
        self.error_at(self.find(value), format!("`~{letter}` needs {needed}, not `{}`", self.show(value)))
            .help("`~w` writes any term")
    }
}
