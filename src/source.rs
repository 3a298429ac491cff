//! Program texts: reading files as people save them, and naming places in them.
//!
//! Invariant: a text never changes once it is added, so a `Span` stays valid for the life of the machine.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::encoding::Encoding;
use crate::host::{Files, Mode};

/// The largest file that is loaded. It keeps every offset within a `u32`, even if decoding triples the size.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// How much of a file is looked at to refuse binary data.
const HEAD_BYTES: usize = 4096;

/// A range of byte offsets in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { start: narrow(start), end: narrow(end) }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// The empty span just after this one.
    pub fn after(self) -> Self {
        Self { start: self.end, end: self.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The part of `text` that the span covers; nothing if it belongs to another text.
    pub fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceId(u32);

pub struct Source {
    /// What messages call it.
    pub name: String,
    pub path: Option<PathBuf>,
    pub text: Rc<str>,
    line_starts: OnceCell<Vec<u32>>,
}

impl Source {
    /// The line that holds `offset`, counted from 1.
    pub fn line(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// `name:line`, for a message.
    pub fn cite(&self, offset: u32) -> String {
        format!("{}:{}", self.name, self.line(offset))
    }

    /// The line and the column (in characters) of `offset`, both counted from 1.
    pub fn line_column(&self, offset: u32) -> (usize, usize) {
        let line = self.line(offset);
        let end = self.text.floor_char_boundary(offset as usize);
        (line, self.text[self.line_span(line).start as usize..end].chars().count() + 1)
    }

    /// Where a line is, without its newline. Lines past the last are empty.
    pub fn line_span(&self, line: usize) -> Span {
        let starts = self.line_starts();
        let start = starts.get(line.saturating_sub(1)).map_or(self.text.len(), |&start| start as usize);
        Span::new(start, starts.get(line.max(1)).map_or(self.text.len(), |&next| next as usize - 1))
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let later = self.text.match_indices('\n').map_while(|(at, _)| u32::try_from(at + 1).ok());
            std::iter::once(0).chain(later).collect()
        })
    }
}

/// Every text that a machine has loaded.
#[derive(Default)]
pub struct Sources {
    all: Vec<Source>,
    /// Texts that a reload has replaced, oldest first, and their size. A running clause may still be cited from one.
    replaced: VecDeque<SourceId>,
    replaced_bytes: usize,
    /// What stands for a text that has been given back. It is as long as any, so that old offsets stay in range.
    blank: Rc<str>,
}

impl Sources {
    pub fn add(&mut self, name: &str, path: Option<PathBuf>, text: Rc<str>) -> SourceId {
        self.all.push(Source { name: name.to_owned(), path, text, line_starts: OnceCell::new() });
        SourceId(self.all.len() as u32 - 1)
    }

    /// Notes that a text has been loaded again, and gives back the oldest of such texts.
    pub fn replace(&mut self, id: SourceId) {
        const KEPT_BYTES: usize = 4 << 20;
        if self.replaced.contains(&id) || Rc::ptr_eq(&self.get(id).text, &self.blank) {
            return;
        }
        while self.replaced_bytes > KEPT_BYTES
            && let Some(oldest) = self.replaced.pop_front()
        {
            let source = &mut self.all[oldest.0 as usize];
            self.replaced_bytes -= source.text.len() + size_of::<Source>();
            if self.blank.len() < source.text.len() {
                self.blank = " ".repeat(source.text.len() / 4 * 5 + 4).into();
            }
            source.line_starts();
            source.text = Rc::clone(&self.blank);
        }
        self.replaced_bytes += self.get(id).text.len() + size_of::<Source>();
        self.replaced.push_back(id);
    }

    pub fn get(&self, id: SourceId) -> &Source {
        &self.all[id.0 as usize]
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is a binary file, not text")]
pub struct NotText;

/// Why a file cannot be loaded. The text completes "cannot read FILE: ".
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("there is no such file")]
    Missing,
    #[error("it is a folder, not a file")]
    Folder,
    #[error(transparent)]
    Binary(#[from] NotText),
    #[error("it is larger than 1 GB")]
    TooLarge,
    #[error("{}", .0.kind())]
    Io(io::Error),
}

/// The text of a program file. See [`decode`].
pub fn read(files: &dyn Files, path: &Path, encoding: Encoding) -> Result<String, ReadError> {
    let explain = |error: io::Error| match error.kind() {
        io::ErrorKind::IsADirectory => ReadError::Folder,
        io::ErrorKind::NotFound => ReadError::Missing,
        _ => ReadError::Io(error),
    };
    let size = files.status(path).map_err(explain)?.size;
    let mut file = files.open(path, Mode::Read, 0).map_err(explain)?;
    let mut bytes = Vec::new();
    file.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut bytes).map_err(explain)?;
    decode(bytes.clone(), encoding)?;
    if size <= MAX_FILE_BYTES {
        bytes.reserve_exact(size as usize);
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(explain)?;
    }
    // A pipe has no size until it has been read.
    if size.max(bytes.len() as u64) > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    Ok(decode(bytes, encoding)?)
}

/// Turns the bytes of a program into text whose lines end in `\n`. A byte order mark overrules `encoding`.
pub fn decode(bytes: impl Into<Vec<u8>>, encoding: Encoding) -> Result<String, NotText> {
    let mut bytes = bytes.into();
    let marked = Encoding::announced_by(&bytes).inspect(|marked| drop(bytes.drain(..marked.mark().len())));
    let encoding = marked.or_else(|| unmarked_utf16(&bytes)).unwrap_or(encoding);
    let text = encoding.text(bytes);
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    let controls = head.bytes().filter(|byte| matches!(byte, 0..=7 | 14..=26 | 28..=31)).count();
    if head.contains('\0') && controls > 2 + head.len() / 32 {
        return Err(NotText);
    }
    Ok(with_plain_newlines(text))
}

/// No crate tells UTF-16 without a mark. A program's spaces, brackets and newlines do: each has a zero byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<Encoding> {
    let units = bytes[..bytes.len().min(HEAD_BYTES)].as_chunks::<2>().0;
    let is_latin =
        |low: usize| units.iter().filter(|unit| unit[low] != 0 && unit[1 - low] == 0).count() * 4 > units.len();
    [(0, Encoding::Utf16Le), (1, Encoding::Utf16Be)].into_iter().find(|&(low, _)| is_latin(low)).map(|found| found.1)
}

/// A carriage return that ends no line is data, and stays.
pub fn with_plain_newlines(text: String) -> String {
    match text.contains('\r') {
        true if text.contains('\n') => text.replace("\r\n", "\n"),
        true => text.replace('\r', "\n"),
        false => text,
    }
}

/// The text of a file whose bytes from `offset` of `text` on turn out to be in `encoding`, if that is another text.
pub fn reread(files: &dyn Files, path: &Path, text: &str, offset: usize, encoding: Encoding) -> Option<String> {
    let line_start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let other = read(files, path, encoding).ok()?;
    let line = other.splitn(text[..offset].matches('\n').count() + 1, '\n').last()?;
    let rest = line.strip_prefix(&text[line_start..offset]).filter(|rest| *rest != &text[offset..])?;
    Some(format!("{}{rest}", &text[..offset]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_a_file_gives_the_same_text() {
        let text = "a(café).\nb.\n";
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        let marked = format!("\u{feff}{text}");
        for bytes in [
            text.into(),
            marked.clone().into(),
            b"a(caf\xe9).\r\nb.\r\n".to_vec(),
            b"a(caf\xe9).\rb.\r".to_vec(),
            b"a(caf\xe9).\r\nb.\n".to_vec(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
        ] {
            assert_eq!(decode(bytes, Encoding::Utf8).as_deref(), Ok(text));
        }
    }

    #[test]
    fn utf16_without_a_mark_may_start_with_any_character() {
        let text = "猫(a, b).\n";
        for encoding in [Encoding::Utf16Le, Encoding::Utf16Be] {
            assert_eq!(decode(encoding.bytes(text).unwrap(), Encoding::Utf8).as_deref(), Ok(text));
        }
    }

    #[test]
    fn binary_data_is_refused() {
        assert_eq!(decode(*b"\x7fELF\x02\x01\x01\0\0\0\0\0", Encoding::Utf8), Err(NotText));
    }

    #[test]
    fn columns_count_characters() {
        let mut sources = Sources::default();
        let id = sources.add("text", None, "a.\né(x).\n".into());
        let places = [0, 2, 3, 6, 99].map(|offset| sources.get(id).line_column(offset));
        assert_eq!(places, [(1, 1), (1, 3), (2, 1), (2, 3), (3, 1)]);
    }
}
