//! Breaks the text of a term into lines that fit a screen.
//!
//! A line breaks after a comma, before an argument or element that would not fit whole, so the rows of a grid stay
//! together. The next line starts below the first argument.

use unicode_width::UnicodeWidthStr;

use crate::syntax::{Lexer, TokenKind};

pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    text.lines()
        .flat_map(|line| if line.width() <= columns { vec![line.to_owned()] } else { wrap_line(line, columns) })
        .collect()
}

enum Mark {
    Open,
    Close,
    /// A comma, and the offset at which what follows it ends.
    Comma(usize),
}

/// The brackets and commas of a line, each with the offset just after it.
fn marks(line: &str) -> Vec<(usize, Mark)> {
    let mut marks: Vec<(usize, Mark)> = Vec::new();
    // For each open bracket, the latest comma inside it.
    let mut latest: Vec<Option<usize>> = vec![None];
    for token in Lexer::new(line, 0) {
        let end = token.span.end as usize;
        if matches!(token.kind, TokenKind::Comma | TokenKind::Close(_))
            && let Some(Some(comma)) = latest.pop()
        {
            marks[comma].1 = Mark::Comma(end);
        }
        match token.kind {
            TokenKind::Open(_) => {
                latest.push(None);
                marks.push((end, Mark::Open));
            }
            TokenKind::Comma => {
                latest.push(Some(marks.len()));
                marks.push((end, Mark::Comma(line.len())));
            }
            TokenKind::Close(_) => marks.push((end, Mark::Close)),
            _ => {}
        }
    }
    marks
}

fn wrap_line(line: &str, columns: usize) -> Vec<String> {
    let (mut lines, mut current, mut column) = (Vec::new(), String::new(), 0);
    let (mut indents, mut written) = (Vec::new(), 0);
    for (offset, mark) in marks(line) {
        current += &line[written..offset];
        column += line[written..offset].width();
        written = offset;
        match mark {
            Mark::Open => indents.push(column.min(columns / 2)),
            Mark::Close => drop(indents.pop()),
            Mark::Comma(end) => {
                // Only as much is measured as could fit, or deep nesting would take quadratic time.
                let next = &line[offset..line.floor_char_boundary(end.min(offset + 4 * columns))];
                if column + next.width() > columns {
                    column = indents.last().copied().unwrap_or(4);
                    lines.push(std::mem::replace(&mut current, " ".repeat(column)));
                    written += usize::from(next.starts_with(' '));
                }
            }
        }
    }
    lines.push(current + &line[written..]);
    lines
}

#[cfg(test)]
mod tests {
    use super::wrap;

    #[test]
    fn rows_stay_together_and_line_up() {
        let lines = wrap("G = [[1, 2, 3], [4, 5, 6], [7, 8, 9]],\nN = 3", 30);
        assert_eq!(lines, ["G = [[1, 2, 3], [4, 5, 6],", "     [7, 8, 9]],", "N = 3"]);
    }

    #[test]
    fn quoted_text_is_never_broken() {
        assert_eq!(wrap("X = f('a, b, c, d, e', 1)", 16), ["X = f('a, b, c, d, e',", "      1)"]);
    }
}
