//! Byte offsets in the units that other languages index strings by.

/// What a language counts when it indexes a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OffsetUnit {
    /// Python and JSON.
    CodePoint,
    /// Java.
    Utf16,
}

const BLOCK: usize = 32;

/// Converts any byte offset of one text in constant time.
#[derive(Clone, Debug)]
pub struct Offsets {
    unit: OffsetUnit,
    before_block: Vec<usize>,
}

impl Offsets {
    /// Indexes `text`.
    pub fn new(text: &str, unit: OffsetUnit) -> Self {
        let mut before_block = vec![0];
        for block in text.as_bytes().chunks(BLOCK) {
            before_block.push(before_block[before_block.len() - 1] + count(block, unit));
        }
        Self { unit, before_block }
    }

    /// The offset of `byte` in `text`, which must be the text that was indexed. Past the end, that of the end.
    pub fn get(&self, text: &str, byte: usize) -> usize {
        let byte = byte.min(text.len());
        let before = self.before_block.get(byte / BLOCK).copied().unwrap_or_default();
        before + count(&text.as_bytes()[byte - byte % BLOCK..byte], self.unit)
    }
}

fn count(bytes: &[u8], unit: OffsetUnit) -> usize {
    let leading = bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
    match unit {
        OffsetUnit::CodePoint => leading,
        OffsetUnit::Utf16 => leading + bytes.iter().filter(|&&byte| byte >= 0xf0).count(),
    }
}
