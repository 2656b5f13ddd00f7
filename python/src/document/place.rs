//! Where a view points: a sentence of a shared document.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use nltp_core::{OffsetUnit, Offsets};

/// What a document and its views keep alive.
pub struct Shared {
    pub document: nltp_core::Document,
    offsets: OnceLock<Offsets>,
}

impl Shared {
    pub fn new(document: nltp_core::Document) -> Arc<Self> {
        Arc::new(Self { document, offsets: OnceLock::new() })
    }
}

/// A sentence of a document.
#[derive(Clone)]
pub struct Place {
    pub shared: Arc<Shared>,
    pub sentence: usize,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared) && self.sentence == other.sentence
    }
}

impl Hash for Place {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (Arc::as_ptr(&self.shared), self.sentence).hash(state);
    }
}

impl Place {
    pub fn sentence(&self) -> &nltp_core::Sentence {
        &self.shared.document.sentences[self.sentence]
    }

    pub fn offset(&self, byte: usize) -> usize {
        let text = &self.shared.document.text;
        self.shared.offsets.get_or_init(|| Offsets::new(text, OffsetUnit::CodePoint)).get(text, byte)
    }
}
