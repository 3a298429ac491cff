//! Immutable shared text that finds its Nth character in constant time.

use std::ops::Deref;
use std::rc::Rc;

/// Characters between two recorded byte offsets of text that is not ASCII.
const STRIDE: usize = 16;

/// The text of an atom or string. Cloning shares it.
#[derive(Clone, Debug)]
pub struct Text {
    utf8: Rc<str>,
    /// Absent for ASCII, where characters are bytes.
    wide: Option<Rc<CharIndex>>,
}

#[derive(Debug)]
struct CharIndex {
    count: usize,
    offsets: Box<[usize]>,
}

impl Text {
    pub fn new(text: &str) -> Self {
        let wide = (!text.is_ascii()).then(|| {
            let offsets = text.char_indices().step_by(STRIDE).map(|(offset, _)| offset).collect();
            Rc::new(CharIndex { count: text.chars().count(), offsets })
        });
        Self { utf8: text.into(), wide }
    }

    pub fn as_str(&self) -> &str {
        &self.utf8
    }

    pub fn char_count(&self) -> usize {
        self.wide.as_ref().map_or(self.utf8.len(), |index| index.count)
    }

    /// The byte offset of the character at `position`, or the length in bytes if there is none.
    pub fn byte_offset(&self, position: usize) -> usize {
        let Some(index) = &self.wide else { return position.min(self.utf8.len()) };
        let Some(&start) = index.offsets.get(position / STRIDE) else { return self.utf8.len() };
        self.offset_after(start, position % STRIDE)
    }

    /// The byte offset that is `count` characters after `offset`.
    fn offset_after(&self, mut offset: usize, count: usize) -> usize {
        for _ in 0..count {
            let Some(first) = self.utf8.as_bytes().get(offset) else { break };
            offset += first.leading_ones().max(1) as usize;
        }
        offset
    }

    /// The number of characters before `offset`, which must be a character boundary.
    pub fn char_position(&self, offset: usize) -> usize {
        let Some(index) = &self.wide else { return offset };
        let block = index.offsets.partition_point(|&start| start <= offset) - 1;
        block * STRIDE + self.utf8[index.offsets[block]..offset].chars().count()
    }

    pub fn char_at(&self, position: usize) -> Option<char> {
        self.utf8[self.byte_offset(position)..].chars().next()
    }

    /// The characters from `start`, at most `count` of them.
    pub fn slice(&self, start: usize, count: usize) -> &str {
        let (from, is_near) = (self.byte_offset(start), self.wide.is_some() && count < STRIDE);
        &self.utf8
            [from..if is_near { self.offset_after(from, count) } else { self.byte_offset(start.saturating_add(count)) }]
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.utf8
    }
}

#[cfg(test)]
mod tests {
    use super::Text;

    #[test]
    fn positions_and_offsets_agree_with_a_scan() {
        let source = "aé→😀".repeat(40);
        let text = Text::new(&source);
        assert_eq!(text.char_count(), 160);
        for (position, (offset, char)) in source.char_indices().enumerate() {
            assert_eq!(text.byte_offset(position), offset);
            assert_eq!(text.char_position(offset), position);
            assert_eq!(text.char_at(position), Some(char));
        }
        assert_eq!(text.slice(158, 10), "→😀");
    }
}
