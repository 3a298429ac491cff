//! The text that one call of format/2 builds, and its column stops.
//!
//! Columns are counted as SWI-Prolog's format/2 counts them, so that tables come out the same: a tab ends one column
//! short of its stop, and text that overruns a column stop is taken to end at it.

/// A place where padding may go.
#[derive(Clone, Copy)]
pub(super) struct Fill {
    /// A byte offset in the text. Invariant: a character boundary, and no smaller than that of the fill before.
    pub offset: usize,
    pub char: char,
}

pub(super) struct Columns {
    /// Only ever appended to from outside.
    pub text: String,
    /// The fills since the last column stop.
    pub fills: Vec<Fill>,
    pub last_stop: usize,
    /// The column reached after the first `measured` bytes.
    column: usize,
    measured: usize,
}

impl Columns {
    /// Starts on a line that already has `column` characters.
    pub fn new(column: usize) -> Self {
        Self { text: String::with_capacity(120), fills: Vec::new(), last_stop: 0, column, measured: 0 }
    }

    pub fn column(&mut self) -> usize {
        let reached = self.text[self.measured..].chars().fold(self.column, |column, char| match char {
            '\n' | '\r' => 0,
            '\t' => column.saturating_add(1) | 7,
            '\x08' => column.saturating_sub(1),
            _ => column.saturating_add(1),
        });
        self.set_column(reached);
        reached
    }

    /// Says at which column the text ends.
    pub fn set_column(&mut self, column: usize) {
        (self.column, self.measured) = (column, self.text.len());
    }

    /// The text that no later column stop can change.
    pub fn settled(&self) -> &str {
        &self.text[..self.fills.first().map_or(self.text.len(), |fill| fill.offset)]
    }

    pub fn add_fill(&mut self, char: char) {
        self.fills.push(Fill { offset: self.text.len(), char });
    }

    /// Each fill's character with the text that follows it.
    pub fn unsettled(&self) -> impl Iterator<Item = (char, &str)> {
        let ends = self.fills.iter().skip(1).map(|fill| fill.offset).chain([self.text.len()]);
        self.fills.iter().zip(ends).map(|(fill, end)| (fill.char, &self.text[fill.offset..end]))
    }

    /// Pads the text out to `column`: at the fills, or else at its end.
    pub fn stop_at(&mut self, column: usize) {
        let padding = column.saturating_sub(self.column());
        if padding > 0 {
            if self.fills.is_empty() {
                self.add_fill(' ');
            }
            let mut padded = String::new();
            for ((char, text), width) in self.unsettled().zip(share(padding, self.fills.len())) {
                padded.extend(std::iter::repeat_n(char, width));
                padded.push_str(text);
            }
            self.text.truncate(self.settled().len());
            self.text.push_str(&padded);
        }
        self.fills.clear();
        self.last_stop = column;
        self.set_column(column);
    }
}

/// Divides padding among fills. What does not divide evenly goes to those near the middle, in SWI-Prolog's order.
fn share(padding: usize, fills: usize) -> Vec<usize> {
    let (mut widths, middle) = (vec![padding / fills; fills], fills / 2);
    let zigzag = |flipped: bool| {
        (0..fills).filter_map(move |step| match (step % 2 == 1) != flipped {
            _ if step == 0 && flipped => None,
            true => Some(middle + step).filter(|&index| index < fills),
            false => middle.checked_sub(step),
        })
    };
    for index in zigzag(false).chain(zigzag(true)).take(padding % fills) {
        widths[index] += 1;
    }
    widths
}

#[cfg(test)]
mod tests {
    use super::share;

    #[test]
    fn padding_is_shared_completely_and_evenly() {
        for (padding, fills) in (0..30).flat_map(|padding| (1..12).map(move |fills| (padding, fills))) {
            let widths = share(padding, fills);
            assert_eq!(widths.iter().sum::<usize>(), padding);
            assert!(widths.iter().all(|width| width - padding / fills <= 1));
        }
    }
}
