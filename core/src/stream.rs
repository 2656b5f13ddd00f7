//! Any number of texts, in bounded memory.

use std::iter;

use crate::{Document, Input, Ltp, Request, Result};

/// How many bytes of text give one worker enough to sort into full batches.
pub const STREAM_BYTES_PER_WORKER: usize = 96_000;

/// Streams.
impl Ltp {
    /// How many bytes of text to gather before a call, so that every worker gets full batches.
    pub fn stream_batch_bytes(&self) -> usize {
        STREAM_BYTES_PER_WORKER * self.threads()
    }

    /// A document for each text, in order and in bounded memory. It ends after its first error.
    pub fn stream<T: Input>(
        &self,
        texts: impl IntoIterator<Item = T>,
        request: Request,
    ) -> impl Iterator<Item = Result<Document>> {
        let mut rest = Some(texts.into_iter().fuse().peekable());
        let batches = iter::from_fn(move || {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            let (texts, limit) = (rest.as_mut()?, self.stream_batch_bytes());
            // A huge text may be refused, and must not take others with it.
            while bytes < limit
                && let Some(text) = texts.next_if(|text| batch.is_empty() || text.text().len() < limit)
            {
                // Empty texts take room too.
                bytes += text.text().len() + 8;
                batch.push(text);
            }
            let documents = (!batch.is_empty()).then(|| self.analyze_batch(&batch, request))?;
            Some(documents.inspect_err(|_| rest = None))
        });
        batches.flat_map(|batch| match batch {
            Ok(documents) => documents.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })
    }
}
