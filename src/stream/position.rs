//! How far a stream has come, in characters, lines, columns and bytes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub chars: u64,
    /// Counted from 1.
    pub line: u64,
    /// Counted from 0, with a tab stop every eight columns.
    pub column: u64,
    pub bytes: u64,
}

impl Default for Position {
    fn default() -> Self {
        Self { chars: 0, line: 1, column: 0, bytes: 0 }
    }
}

impl Position {
    /// Moves over a character. The caller counts the bytes, which depend on the encoding.
    #[inline]
    pub fn pass(&mut self, c: char) {
        self.chars += 1;
        self.column = match c {
            ' '.. => self.column + 1,
            '\n' => {
                self.line += 1;
                0
            }
            '\r' => 0,
            '\t' => (self.column | 7) + 1,
            '\x08' => self.column.saturating_sub(1),
            _ => self.column + 1,
        };
    }

    /// Moves over characters that each take one column.
    #[inline]
    pub fn pass_printable(&mut self, count: usize) {
        self.chars += count as u64;
        self.column += count as u64;
    }

    #[inline]
    pub fn pass_text(&mut self, text: &str) {
        text.chars().for_each(|c| self.pass(c));
    }
}
