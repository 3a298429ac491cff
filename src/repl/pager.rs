//! Shows an answer at a terminal, a screenful at most, and asks what to do next.

use unicode_width::UnicodeWidthStr;

use super::colour::{self, paint};
use super::wrap::wrap;
use crate::host::Host;
use crate::host::real::{self, System};
use crate::query::full_stop;
use crate::stream::{Fault, Streams};

const KEYS: &str = "
  ; or Space   the next answer
  . or Enter   stop
  a            all the rest of the answers
  w            the whole of an answer that was cut off
";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    Next,
    All,
    Stop,
}

/// Shows `text` and what ends it. `reply` is the user's, if it is known already.
pub fn show(
    streams: &mut Streams,
    text: &str,
    (columns, rows): (usize, usize),
    reply: Option<Reply>,
) -> Result<Reply, Fault> {
    // Two columns are kept for what ends the answer.
    let lines = wrap(text, columns.saturating_sub(2));
    let mut shown = screenful(&lines, columns, rows);
    let mut last_line = lines[shown - 1].clone();
    put(streams, &lines[..shown].join("\n"))?;
    let reply = loop {
        if shown < lines.len() {
            let hidden = format!("... {} more lines", lines.len() - shown);
            let offer =
                if reply.is_some_and(|reply| reply != Reply::Stop) { "" } else { " (w shows them, Enter stops)" };
            last_line = paint(streams.shows_colour(Streams::OUTPUT), colour::DIM, &(hidden + offer));
            put(streams, &format!("\n{last_line}"))?;
        }
        if let Some(reply) = reply.filter(|&reply| reply != Reply::Stop || shown == lines.len()) {
            let space = if reply == Reply::Stop { full_stop(text).trim_end_matches('.') } else { " " };
            put(streams, space)?;
            break reply;
        }
        match ask(streams, &last_line, shown < lines.len())? {
            Some(chosen) => break reply.unwrap_or(chosen),
            None => {
                let erase = if <dyn Host>::terminal_takes_escapes(&System) { "\r\x1b[K" } else { "\n" };
                put(streams, &format!("{erase}{}", lines[shown..].join("\n")))?;
                shown = lines.len();
                last_line = lines[shown - 1].clone();
            }
        }
    };
    put(streams, if reply == Reply::Stop { ".\n" } else { ";\n" })?;
    Ok(reply)
}

fn put(streams: &mut Streams, text: &str) -> Result<(), Fault> {
    streams.write(Streams::OUTPUT, text)?;
    streams.flush(Streams::OUTPUT)
}

/// How many of the lines fit on the screen below the query, and at least one.
fn screenful(lines: &[String], columns: usize, rows: usize) -> usize {
    let mut used = 0;
    let fits = |line: &&String| {
        used += line.width().div_ceil(columns.max(1)).max(1);
        used + 2 <= rows
    };
    lines.iter().take_while(fits).count().max(1)
}

/// Waits for a key that means something. `None` asks for the rest of the answer.
fn ask(streams: &mut Streams, last_line: &str, is_cut: bool) -> Result<Option<Reply>, Fault> {
    let mut invitation = " ".to_owned();
    loop {
        // The invitation is shown only once the terminal is ready, or a quick key would be echoed.
        let mut shown = Ok(());
        streams.secure_output();
        let key = real::read_key(|| shown = put(streams, &invitation)).map_err(Fault::Read)?;
        shown?;
        invitation = match key {
            Some(';' | ' ' | 'n' | 'r' | '\t') => return Ok(Some(Reply::Next)),
            Some('a') => return Ok(Some(Reply::All)),
            None | Some('.' | '\n' | '\r' | 'c' | 'q' | '\x03' | '\x04') => return Ok(Some(Reply::Stop)),
            Some('w') if is_cut => return Ok(None),
            Some('w' | '\x1b') => String::new(),
            Some(_) => format!("{}{last_line} ", paint(streams.shows_colour(Streams::OUTPUT), colour::DIM, KEYS)),
        };
    }
}
