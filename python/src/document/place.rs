//! Where a view points: a sentence of a shared document.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use nltp_core::{Dependents, OffsetUnit, Offsets};
use pyo3::prelude::*;
use pyo3::types::PyWeakrefReference;

use super::Document;

/// What a document and its views keep alive.
pub struct Shared {
    pub document: nltp_core::Document,
    offsets: OnceLock<Offsets>,
    text_hash: OnceLock<u64>,
    /// By sentence.
    dependents: OnceLock<Box<[OnceLock<Dependents>]>>,
    /// The `Document` that views are pickled with. It holds them, so a strong reference would make a cycle.
    owner: Mutex<Option<Arc<Py<PyWeakrefReference>>>>,
}

impl Shared {
    pub fn new(document: nltp_core::Document) -> Arc<Self> {
        let (offsets, text_hash, dependents, owner) = Default::default();
        Arc::new(Self { document, offsets, text_hash, dependents, owner })
    }

    pub fn set_owner(&self, document: &Bound<'_, Document>) -> PyResult<()> {
        let reference = Arc::new(PyWeakrefReference::new(document)?.unbind());
        *self.owner.lock().unwrap_or_else(PoisonError::into_inner) = Some(reference);
        Ok(())
    }

    /// The same object for all views, so that a pickle of many holds the document once.
    pub fn owner<'py>(self: &Arc<Self>, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let reference = self.owner.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if let Some(owner) = reference.and_then(|reference| reference.bind(py).upgrade()) {
            return Ok(owner);
        }
        let owner = Bound::new(py, Document::sharing(self.clone()))?;
        self.set_owner(&owner)?;
        Ok(owner.into_any())
    }

    fn text_hash(&self) -> u64 {
        *self.text_hash.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            self.document.text.hash(&mut hasher);
            hasher.finish()
        })
    }
}

/// A sentence of a document. It equals the same sentence of a copy.
#[derive(Clone)]
pub struct Place {
    pub shared: Arc<Shared>,
    pub sentence: usize,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        let is_copy = || self.shared.text_hash() == other.shared.text_hash() && self.sentence() == other.sentence();
        self.sentence == other.sentence && (Arc::ptr_eq(&self.shared, &other.shared) || is_copy())
    }
}

impl Hash for Place {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.shared.text_hash(), self.sentence).hash(state);
    }
}

impl Place {
    pub fn sentence(&self) -> &nltp_core::Sentence {
        &self.shared.document.sentences[self.sentence]
    }

    pub fn dependents(&self) -> &Dependents {
        let sentences = &self.shared.document.sentences;
        let all = self.shared.dependents.get_or_init(|| sentences.iter().map(|_| OnceLock::new()).collect());
        all[self.sentence].get_or_init(|| self.sentence().dependents())
    }

    pub fn offset(&self, byte: usize) -> usize {
        let text = &self.shared.document.text;
        self.shared.offsets.get_or_init(|| Offsets::new(text, OffsetUnit::CodePoint)).get(text, byte)
    }
}
