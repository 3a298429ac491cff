//! Runs the `.cases` files under `tests/cases/`, each case in a process of its own.
//!
//! A file is blocks separated by blank lines:
//!
//! ```text
//! ?- Query.       then one line for each answer, or `false`, `error: Formal` or `throw: Ball`
//! $ command       a bash command, run in the file's folder, then its output and `exit N`;
//!                 $PL is the hopple binary and $TMP an empty folder
//! # comment
//! # stderr: text   before a case: the first line of its standard error has this text
//! anything else   Prolog text, loaded before each query of the file
//! ```
//!
//! An expected line that starts with `|` is standard output, and `|-` marks one with no newline after it.
//! Without a `# stderr:` line, any output on standard error fails a case.

use std::fs;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use libtest_mimic::{Arguments, Failed, Trial};

const HOPPLE: &str = env!("CARGO_BIN_EXE_hopple");
/// Only so that a hang ends the run.
const PATIENCE: Duration = Duration::from_secs(600);
/// A command case that uses one of these is ignored where it is not installed.
const TOOLS: [&str; 6] = ["python3", "/usr/bin/time", "timeout", "iconv", "gzip", "/dev/full"];

struct Case {
    line: usize,
    is_query: bool,
    source: String,
    expected: Vec<String>,
    expected_on_stderr: Option<String>,
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let missing: Vec<&str> = TOOLS.into_iter().filter(|tool| !has_tool(tool)).collect();
    let has_bash = has_tool("bash");
    let mut trials = Vec::new();
    for file in case_files(&root) {
        let (program, cases) = parse(&fs::read_to_string(&file).expect("a case file is text"));
        for case in cases {
            let name = format!("{}:{}", file.strip_prefix(&root).expect("it is under the root").display(), case.line);
            let cannot_run = !case.is_query && (!has_bash || missing.iter().any(|tool| case.source.contains(tool)));
            let kind = if case.is_query { "query" } else { "command" };
            let (root, file, program) = (root.clone(), file.clone(), program.clone());
            let trial = Trial::test(name, move || check(&case, &program, &root, &file));
            trials.push(trial.with_kind(kind).with_ignored_flag(cannot_run));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn has_tool(tool: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(tool).exists())
}

fn case_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the folder can be listed");
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.expect("the folder can be listed").path()).collect();
    paths.sort();
    let files = paths.into_iter().flat_map(|path| if path.is_dir() { case_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "cases")).collect()
}

/// The Prolog text of a file, and its cases.
fn parse(text: &str) -> (String, Vec<Case>) {
    let numbered: Vec<(usize, &str)> = (1..).zip(text.lines()).collect();
    let (mut program, mut cases) = (String::new(), Vec::new());
    for block in numbered.split(|(_, line)| line.trim().is_empty()) {
        let Some(start) = block.iter().position(|(_, line)| !line.starts_with("# ")) else { continue };
        let lines: Vec<&str> = block[start..].iter().map(|&(_, line)| line).collect();
        let is_query = lines[0].starts_with("?- ");
        if !is_query && !lines[0].starts_with("$ ") {
            program.extend(
                lines
                    .iter()
                    .filter(|line| !line.starts_with("# "))
                    .map(|line| format!("{line}\n"))
                    .chain(["\n".into()]),
            );
            continue;
        }
        let is_last = |line: &&str| if is_query { line.ends_with('.') } else { !line.ends_with('\\') };
        let (head, expected) = lines.split_at(lines.iter().position(is_last).map_or(lines.len(), |last| last + 1));
        let source = head.join("\n")[if is_query { 3 } else { 2 }..].to_owned();
        cases.push(Case {
            line: block[start].0,
            is_query,
            source,
            expected: expected.iter().map(|&line| line.into()).collect(),
            expected_on_stderr: block[..start]
                .iter()
                .find_map(|(_, line)| line.strip_prefix("# stderr: "))
                .map(Into::into),
        });
    }
    (program, cases)
}

fn check(case: &Case, program: &str, root: &Path, file: &Path) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    let mut command = Command::new(if case.is_query { HOPPLE } else { "bash" });
    if case.is_query {
        fs::write(scratch.path().join("program.pl"), program)?;
        fs::write(scratch.path().join("query.pl"), format!("{}\n", case.source))?;
        command
            .args(["-q", "-g", "acceptance_run('query.pl')", "-t", "halt"])
            .arg(root.join("driver.pl"))
            .arg("program.pl");
        command.current_dir(&scratch);
    } else {
        command.args(["-c", &case.source]).current_dir(file.parent().unwrap_or(root));
    }
    command.env("PL", HOPPLE).env("TMP", scratch.path()).env("LANG", "C.UTF-8").env("LC_ALL", "C.UTF-8");
    let (output, errors, status) = run(&mut command)?;
    // The driver brackets each answer with the characters 2 and 3.
    let parts = output.split(|char| case.is_query && matches!(char, '\x02' | '\x03')).enumerate();
    let mut actual: Vec<String> =
        parts.flat_map(|(index, part)| if index % 2 == 1 { vec![part.into()] } else { quoted(part) }).collect();
    if !case.is_query || status != "exit 0" || actual.is_empty() {
        actual.push(status);
    }
    if actual != case.expected {
        let (expected, actual) = (case.expected.join("\n"), actual.join("\n"));
        return Err(format!("{}\nexpected:\n{expected}\nactual:\n{actual}\n{errors}", case.source).into());
    }
    match (&case.expected_on_stderr, errors.lines().find(|line| !line.is_empty())) {
        (None, None) => Ok(()),
        (Some(text), Some(line)) if line.contains(text) => Ok(()),
        (text, _) => Err(format!("{}\nexpected on stderr: {text:?}\nactual:\n{errors}", case.source).into()),
    }
}

/// Standard output, standard error, and how the command ended.
fn run(command: &mut Command) -> std::io::Result<(String, String, String)> {
    let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut child = command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn()?;
    let started = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status.code().map_or_else(|| status.to_string(), |code| format!("exit {code}"));
        } else if started.elapsed() > PATIENCE {
            child.kill()?;
        }
        std::thread::sleep((started.elapsed() / 4).clamp(Duration::from_millis(1), Duration::from_millis(100)));
    };
    Ok((contents(output)?, contents(errors)?, status))
}

fn contents(mut file: fs::File) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn quoted(output: &str) -> Vec<String> {
    let mark = |line: &str| if line.ends_with('\n') { "|" } else { "|-" };
    output.split_inclusive('\n').map(|line| format!("{} {line}", mark(line)).trim_end().to_owned()).collect()
}
