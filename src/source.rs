//! Program texts: reading files as people save them, and naming places in them.
//!
//! Invariant: a text never changes once it is added, so a `Span` stays valid for the life of the machine.

use std::cell::OnceCell;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The largest file that is loaded. It keeps every offset within a `u32`, even if decoding doubles the size.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// How much of a file is searched for the zero bytes that give away binary data and UTF-16.
const SNIFF_BYTES: usize = 4096;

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
}

impl Sources {
    pub fn add(&mut self, name: &str, path: Option<PathBuf>, text: Rc<str>) -> SourceId {
        self.all.push(Source { name: name.to_owned(), path, text, line_starts: OnceCell::new() });
        SourceId(self.all.len() as u32 - 1)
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
pub fn read(path: &Path) -> Result<String, ReadError> {
    use io::Read;
    let explain = |error: io::Error| match error.kind() {
        _ if path.is_dir() => ReadError::Folder,
        io::ErrorKind::NotFound => ReadError::Missing,
        _ => ReadError::Io(error),
    };
    let mut file = std::fs::File::open(path).map_err(explain)?;
    let size = file.metadata().map_err(explain)?.len();
    let mut bytes = Vec::new();
    file.by_ref().take(SNIFF_BYTES as u64).read_to_end(&mut bytes).map_err(explain)?;
    sniff(&bytes)?;
    if size <= MAX_FILE_BYTES {
        bytes.reserve_exact(size as usize);
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(explain)?;
    }
    // A pipe has no size until it has been read.
    if size.max(bytes.len() as u64) > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    Ok(decode(bytes)?)
}

/// Turns the bytes of a file into text whose lines end in `\n`.
///
/// Takes UTF-8 and UTF-16, with or without a byte order mark. Bytes that are not UTF-8 are taken as Latin-1.
pub fn decode(bytes: impl Into<Vec<u8>>) -> Result<String, NotText> {
    let bytes = bytes.into();
    let mut text = match sniff(&bytes)? {
        Encoding::Bytes => String::from_utf8(bytes).unwrap_or_else(|error| from_mixed(error.as_bytes())),
        Encoding::Utf16(unit) => char::decode_utf16(bytes.as_chunks().0.iter().map(|&pair| unit(pair)))
            .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect(),
    };
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

enum Encoding {
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
}

fn sniff(bytes: &[u8]) -> Result<Encoding, NotText> {
    let head = &bytes[..bytes.len().min(SNIFF_BYTES)];
    let pairs = head.as_chunks::<2>().0;
    let mostly_ascii = |unit: fn([u8; 2]) -> u16| {
        let is_text = |pair: &&[u8; 2]| matches!(unit(**pair), 9..=13 | 32..=126);
        pairs.iter().filter(is_text).count() * 4 > pairs.len() * 3 && !pairs.contains(&[0, 0])
    };
    match head {
        [0xff, 0xfe, ..] => Ok(Encoding::Utf16(u16::from_le_bytes)),
        [0xfe, 0xff, ..] => Ok(Encoding::Utf16(u16::from_be_bytes)),
        _ if !head.contains(&0) => Ok(Encoding::Bytes),
        _ if mostly_ascii(u16::from_le_bytes) => Ok(Encoding::Utf16(u16::from_le_bytes)),
        _ if mostly_ascii(u16::from_be_bytes) => Ok(Encoding::Utf16(u16::from_be_bytes)),
        _ => Err(NotText),
    }
}

/// Decodes what is valid as UTF-8 and every other byte as Latin-1: pasting mixes the two in one file.
fn from_mixed(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text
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
            b"a(caf\xe9).\r\nb.\r".to_vec(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
        ] {
            assert_eq!(decode(bytes).as_deref(), Ok(text));
        }
    }

    #[test]
    fn binary_data_is_refused() {
        assert_eq!(decode(*b"\x7fELF\x02\x01\x01\0\0\0\0\0"), Err(NotText));
    }

    #[test]
    fn columns_count_characters() {
        let mut sources = Sources::default();
        let id = sources.add("text", None, "a.\né(x).\n".into());
        let places = [0, 2, 3, 6, 99].map(|offset| sources.get(id).line_column(offset));
        assert_eq!(places, [(1, 1), (1, 3), (2, 1), (2, 3), (3, 1)]);
    }
}
