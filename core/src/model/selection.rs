//! Sentences lie end to end as rows, so that a sentence's arithmetic depends on that sentence alone.

/// Some of a batch's rows, sentence by sentence.
#[derive(Default)]
pub struct Selection {
    /// Indices into the encoder's output.
    pub rows: Vec<i64>,
    /// How many of them each sentence has.
    pub lengths: Vec<usize>,
}

impl Selection {
    /// Adds a sentence's rows, and returns the index of the first.
    pub fn push(&mut self, rows: impl IntoIterator<Item = usize>) -> usize {
        let start = self.rows.len();
        self.rows.extend(rows.into_iter().map(|row| row as i64));
        self.lengths.push(self.rows.len() - start);
        start
    }

    /// As a script takes the lengths: `count, length` for each run of sentences of one length.
    pub(crate) fn groups(&self) -> Vec<i64> {
        self.lengths.chunk_by(usize::eq).flat_map(|run| [run.len() as i64, run[0] as i64]).collect()
    }
}
