//! `--test`: loads the files and their `.plt` files, and runs each plunit test so that nothing it does stops the others.
//!
//! `prelude/plunit/steps.pl` has the steps. Each is a query of its own.

use std::sync::atomic::Ordering;

use serde_json::{Value, json};

use super::options::Options;
use crate::api::recover_from_halt;
use crate::atom::known;
use crate::diagnostics::{Diagnostic, Reports, uncaught};
use crate::engine::{Extension, Machine, Outcome};
use crate::error::{Datum, Error, Result};
use crate::load::shown_name;
use crate::stream::Streams;
use crate::term::{Cell, Stored};

const DEFAULT_SECONDS: f64 = 10.0;

/// The outcomes that do not spoil the exit status.
const HARMLESS: [&str; 4] = ["passed", "blocked", "skipped", "fixme"];

struct Test {
    number: i64,
    name: String,
    file: String,
    line: i64,
    seconds: f64,
    expected: String,
}

/// How a step ended.
enum Ending {
    /// With a copy of its goal.
    Done(Stored),
    /// With the outcome that this means for a test. It has been reported.
    Stopped(&'static str),
}

/// What was called at each poll before this module took that over.
#[derive(Default)]
struct Watch {
    outer: Option<fn(&mut Machine) -> Result<()>>,
    is_armed: bool,
}

impl Extension for Watch {
    // A program cannot see it.
    fn saved(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

/// A program can catch `time_limit_exceeded` and go on. Once it has caught the last alarm too, it is interrupted.
fn watch(m: &mut Machine) -> Result<()> {
    let is_overdue = m.limits.alarms.is_empty() && m.sandbox_depth() == 0;
    if is_overdue && std::mem::take(&mut m.state::<Watch>().is_armed) {
        m.limits.interrupt.store(true, Ordering::Relaxed);
    }
    m.state::<Watch>().outer.map_or(Ok(()), |outer| outer(m))
}

/// Says whether the files loaded with no error or warning, there are tests, and none of them failed.
pub fn run(m: &mut Machine, options: &Options) -> Result<bool> {
    m.state::<Watch>().outer = m.limits.on_poll.replace(watch);
    let mut runner = Runner { m, seconds: options.timeout.unwrap_or(DEFAULT_SECONDS), is_json: options.style.is_json };
    if runner.is_json {
        // Standard output is for the results alone.
        runner.call("set_stream", vec!["user_error".into(), Datum::Compound("alias", vec!["user_output".into()])])?;
    }
    for file in &options.files {
        runner.call("$load_as_tested", vec![file.clone().into()])?;
    }
    runner.call("load_test_files", vec![Cell::NIL.into()])?;
    let reports = runner.m.state::<Reports>();
    let is_clean = reports.errors + reports.warnings == 0;

    let mut outcomes = Vec::new();
    for (unit, tests) in runner.plan()? {
        let ready = runner.m.heap.new_var();
        let state = match runner.call("$begin_unit", vec![unit.clone().into(), ready.into()])? {
            Ending::Done(goal) => runner.answer(&goal, 1).and_then(|state| text(runner.m, state)).unwrap_or_default(),
            Ending::Stopped(outcome) => outcome.to_owned(),
        };
        for test in &tests {
            outcomes.push(runner.test(&unit, test, &state)?);
        }
        if state == "ready" {
            runner.call("$end_unit", vec![unit.into()])?;
        }
    }
    if outcomes.is_empty() {
        let help = "tests are `test(Name) :- Goal.` between `:- begin_tests(Unit).` and `:- end_tests(Unit).`";
        runner
            .m
            .report(Diagnostic::error("there are no tests in these files or in `.plt` files beside them").help(help))?;
    } else if !runner.is_json {
        runner.m.streams.write(Streams::OUTPUT, &summary(&outcomes, is_clean))?;
    }
    Ok(is_clean && !outcomes.is_empty() && outcomes.iter().all(|outcome| HARMLESS.contains(&outcome.as_str())))
}

fn summary(outcomes: &[String], is_clean: bool) -> String {
    let mut counts = indexmap::IndexMap::from([("passed", 0)]);
    outcomes.iter().for_each(|outcome| *counts.entry(outcome).or_default() += 1);
    let counts: Vec<String> = counts.iter().map(|(outcome, count)| format!("{count} {outcome}")).collect();
    format!("{}{}\n", counts.join(", "), if is_clean { "" } else { "; the files did not load cleanly" })
}

/// The text of an atom or a string. The atom `none` has none.
fn text(m: &Machine, term: Cell) -> Option<String> {
    m.heap.text(term).ok().filter(|_| m.heap.atom_name(term) != Some("none")).map(|text| text.to_string())
}

struct Runner<'m> {
    m: &'m mut Machine,
    seconds: f64,
    is_json: bool,
}

impl Runner<'_> {
    fn call(&mut self, name: &'static str, arguments: Vec<Datum>) -> Result<Ending> {
        self.call_within(self.seconds, &Datum::Compound(name, arguments))
    }

    fn call_within(&mut self, seconds: f64, goal: &Datum) -> Result<Ending> {
        let m = &mut *self.m;
        m.streams.set_output(m.streams.user(Streams::OUTPUT));
        let alarm = Datum::Compound("$set_alarm", vec![seconds.into(), m.heap.new_var().into()]);
        let goal = m.heap.make(&Datum::Compound(",", vec![alarm, goal.clone()]));
        // The watch would take the moment before the alarm is set for the one after it has rung.
        let arm = m.heap.args_of::<2>(goal, known::COMMA).ok_or_else(Error::instantiation)?;
        let work = m.heap.store(arm[1]);
        m.once(arm[0]);
        m.state::<Watch>().is_armed = true;
        let work = m.heap.load(&work);
        let query = m.start(work);
        let outcome = m.next(&query);
        let goal = m.heap.store(m.goal_of(&query));
        let is_late = !std::mem::take(&mut m.state::<Watch>().is_armed) || m.limits.alarms.is_empty();
        m.stop(query);
        m.limits.interrupt.store(false, Ordering::Relaxed);
        recover_from_halt(m);
        let (message, outcome) = match outcome {
            Outcome::Answer { .. } | Outcome::Failure => return Ok(Ending::Done(goal)),
            Outcome::Halt(status) => (Diagnostic::error(format!("the program called `halt({status})`")), "halted"),
            Outcome::Exception(ball) if is_late => {
                let cause = uncaught(m, &ball);
                (
                    Diagnostic { message: cause.message.replacen("interrupted", "the time limit ran out", 1), ..cause },
                    "timeout",
                )
            }
            Outcome::Exception(ball) => (uncaught(m, &ball), "error"),
        };
        m.report(message).map(|()| Ending::Stopped(outcome))
    }

    /// An argument of a step's goal, after it has run.
    fn answer(&mut self, goal: &Stored, index: usize) -> Option<Cell> {
        let goal = self.m.heap.load(goal);
        Some(self.m.heap.arg(self.m.heap.as_compound(goal)?, index))
    }

    fn plan(&mut self) -> Result<Vec<(String, Vec<Test>)>> {
        let plan = self.m.heap.new_var();
        let goal = Datum::Compound("$test_plan", vec![self.seconds.into(), plan.into()]);
        let Ending::Done(goal) = self.call_within(DEFAULT_SECONDS, &goal)? else { return Ok(Vec::new()) };
        let (plan, m) = (self.answer(&goal, 1).unwrap_or(Cell::NIL), &*self.m);
        let test = |term| {
            let [number, name, file, line, seconds, expected] = m.heap.args_named(term, "test")?;
            Some(Test {
                number: number.as_small()?,
                name: text(m, name)?,
                file: shown_name(m, &crate::host::native(&text(m, file)?)),
                line: line.as_small()?,
                seconds: m.heap.as_number(seconds)?.to_f64(),
                expected: text(m, expected)?,
            })
        };
        let unit = |term| {
            let [unit, tests] = m.heap.args_of(term, known::MINUS)?;
            Some((m.heap.atom_name(unit)?.to_owned(), m.heap.elements(tests).filter_map(test).collect()))
        };
        Ok(m.heap.elements(plan).filter_map(unit).collect())
    }

    /// Runs a test if its unit is ready, prints how it did, and gives its outcome.
    fn test(&mut self, unit: &str, test: &Test, state: &str) -> Result<String> {
        let (mut outcome, mut got, mut why) = (state.to_owned(), None, None);
        self.m.state::<Reports>().gathered = Some(Vec::new());
        let start = self.m.host.uptime();
        if state == "ready" {
            let goal =
                Datum::Compound("$run_test", vec![unit.to_owned().into(), test.number.into(), test.seconds.into()]);
            // The test has a limit of its own, after which it is explained and cleaned up.
            let ending = self.call_within(test.seconds + test.seconds.min(2.0) + 1.0, &goal)?;
            let result = self.m.heap.new_var();
            if let Ending::Done(goal) =
                self.call_within(DEFAULT_SECONDS, &Datum::Compound("$test_result", vec![result.into()]))?
                && let Some([kind, value, reason]) =
                    self.answer(&goal, 0).and_then(|result| self.m.heap.args_named(result, "result"))
            {
                (outcome, got, why) =
                    (text(self.m, kind).unwrap_or_default(), text(self.m, value), text(self.m, reason));
            }
            if let (Ending::Stopped(stop), None) = (ending, &got) {
                stop.clone_into(&mut outcome);
            }
        }
        let seconds = ((self.m.host.uptime() - start).as_secs_f64() * 1e4).round() / 1e4;
        let messages = self.m.state::<Reports>().gathered.take().unwrap_or_default();
        let report: Vec<String> =
            messages.iter().map(|message| message.render(&self.m.sources, false)).chain(why).collect();
        let line = if self.is_json {
            let got = if outcome == "passed" { Some(&test.expected) } else { got.as_ref() };
            let message = if report.is_empty() { Value::Null } else { json!(report.join("\n")) };
            let object = json!({
                "unit": unit, "name": test.name, "file": test.file, "line": test.line, "outcome": outcome,
                "expected": test.expected, "got": got, "seconds": seconds, "message": message,
            });
            format!("{object}\n")
        } else {
            let fresh_line = if self.m.streams.column(Streams::OUTPUT) == 0 { "" } else { "\n" };
            let title = format!("{fresh_line}{outcome:<8} {unit}:{}  ({}:{})\n", test.name, test.file, test.line);
            let rows = report.iter().flat_map(|part| part.lines().chain([""]));
            rows.fold(title, |all, row| all + format!("    {row}").trim_end() + "\n")
        };
        self.m.streams.write(Streams::OUTPUT, &line)?;
        self.m.streams.flush(Streams::OUTPUT)?;
        Ok(outcome)
    }
}
