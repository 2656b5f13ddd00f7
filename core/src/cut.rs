//! Words alone. With the `fast` model, making documents would cost as much as finding them.

use std::ops::Range;

use crate::analysis::Batch;
use crate::{Ltp, Request, Result};

/// Words alone.
impl Ltp {
    /// Just a text's words.
    pub fn cut<'a>(&self, text: &'a str) -> Result<Vec<&'a str>> {
        let ranges = self.word_ranges(&[text], None)?;
        Ok(ranges.into_iter().flatten().map(|word| &text[word]).collect())
    }

    /// For each text, the bytes of each word. `interrupted` is as in [`Request`].
    pub fn word_ranges(
        &self,
        texts: &[impl AsRef<str>],
        interrupted: Option<&dyn Fn() -> bool>,
    ) -> Result<Vec<Vec<Range<usize>>>> {
        let texts: Vec<_> = texts.iter().map(AsRef::as_ref).collect();
        let request = Request { interrupted, ..Request::default() };
        let pieces = self.pieces_of_texts(&texts, request)?;
        let ranges = |batch: Batch| {
            let members = batch.members.into_iter();
            Ok(members.map(|m| (m.piece, m.words.iter().map(|word| word.bytes.clone()).collect())).collect::<Vec<_>>())
        };
        let mut by_piece = vec![Vec::new(); pieces.len()];
        for (piece, words) in self.encode(&texts, &pieces, request, ranges)?.into_iter().flatten() {
            by_piece[piece] = words;
        }
        let mut by_text = vec![Vec::new(); texts.len()];
        for (piece, words) in pieces.iter().zip(by_piece) {
            match &mut by_text[piece.text] {
                first if first.is_empty() => *first = words,
                earlier => earlier.extend(words),
            }
        }
        Ok(by_text)
    }
}
