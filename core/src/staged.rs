//! The paper's staged API: `seg` runs the encoder once, and the other tasks reuse its output.

use std::fmt;
use std::sync::Arc;

use crate::analysis::{self, Assembly, Batch, Piece};
use crate::ltp::Model;
use crate::{Document, Edge, Error, Frame, Ltp, Request, Result, Sentence, Span, Task, Text};

/// The encoder's output for a batch of sentences, and their words. It holds about a kilobyte a character.
pub struct Hidden {
    model: Arc<Model>,
    texts: Vec<String>,
    pieces: Vec<Piece>,
    batches: Vec<Batch>,
}

impl fmt::Debug for Hidden {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Hidden({} sentences)", self.texts.len())
    }
}

impl Hidden {
    /// Each sentence's words.
    pub fn words(&self) -> Vec<Vec<&str>> {
        let mut members: Vec<_> = self.batches.iter().flat_map(|batch| &batch.members).collect();
        members.sort_by_key(|member| member.piece);
        let mut words = vec![Vec::new(); self.texts.len()];
        for member in members {
            let text = self.pieces[member.piece].text;
            words[text].extend(member.words.iter().map(|word| &self.texts[text][word.bytes.clone()]));
        }
        words
    }
}

/// The staged API. Each text is one sentence, and each stage gives one item for each.
impl Ltp {
    /// Finds the words, which [`Hidden::words`] lists.
    pub fn seg(&self, sentences: &[impl AsRef<str>]) -> Result<Hidden> {
        self.seg_until(sentences, None)
    }

    /// [`Self::seg`] that can be interrupted, as [`Request::interrupted`] describes.
    pub fn seg_until(&self, sentences: &[impl AsRef<str>], interrupted: Option<&dyn Fn() -> bool>) -> Result<Hidden> {
        let texts: Vec<_> = sentences.iter().map(AsRef::as_ref).collect();
        let pieces = self.pieces_of_texts(&texts, Request { tasks: None, split: false, interrupted })?;
        self.hidden(texts.into_iter().map(String::from).collect(), pieces, interrupted)
    }

    /// [`Self::seg`] for given words.
    pub fn seg_words<W: AsRef<str>>(&self, sentences: &[impl AsRef<[W]>]) -> Result<Hidden> {
        self.seg_words_until(sentences, None)
    }

    /// [`Self::seg_words`] that can be interrupted.
    pub fn seg_words_until<W: AsRef<str>>(
        &self,
        sentences: &[impl AsRef<[W]>],
        interrupted: Option<&dyn Fn() -> bool>,
    ) -> Result<Hidden> {
        let (texts, pieces) = self.pieces_of_words(sentences)?;
        self.hidden(texts, pieces, interrupted)
    }

    fn hidden(&self, texts: Vec<String>, pieces: Vec<Piece>, interrupted: Option<&dyn Fn() -> bool>) -> Result<Hidden> {
        let request = Request { interrupted, ..Request::default() };
        let batches = self.encode(&texts.iter().map(String::as_str).collect::<Vec<_>>(), &pieces, request, Ok)?;
        Ok(Hidden { model: self.model.clone(), texts, pieces, batches })
    }

    /// Runs any tasks on `hidden`, and gives a one-sentence document for each text.
    pub fn finish(&self, hidden: &Hidden, request: Request) -> Result<Vec<Document>> {
        if !Arc::ptr_eq(&self.model, &hidden.model) {
            return Err(Error::ForeignHidden);
        }
        let Model { manifest, network, scheme, .. } = &*self.model;
        let heads = scheme.heads(request.tasks, manifest)?;
        let texts: Vec<_> = hidden.texts.iter().map(String::as_str).collect();
        let analyze = |batch| analysis::analyze(batch, &hidden.pieces, &texts, network, heads);
        let analysed = self.workers.map(hidden.batches.iter().collect(), request.interrupted, analyze)?;
        let mut assembly = Assembly::new(&texts, heads);
        assembly.add(&hidden.pieces, analysed.into_iter().flatten());
        Ok(assembly.finish(|_| None))
    }

    /// A tag per word.
    pub fn pos(&self, hidden: &Hidden) -> Result<Vec<Vec<Text>>> {
        self.stage(hidden, Task::Pos, |sentence| sentence.words.into_iter().filter_map(|word| word.pos).collect())
    }

    /// The entities.
    pub fn ner(&self, hidden: &Hidden) -> Result<Vec<Vec<Span>>> {
        self.stage(hidden, Task::Ner, |sentence| sentence.entities.unwrap_or_default())
    }

    /// The syntactic tree, an edge per word.
    pub fn dep(&self, hidden: &Hidden) -> Result<Vec<Vec<Edge>>> {
        self.stage(hidden, Task::Dep, |sentence| sentence.tree().collect())
    }

    /// The semantic graph.
    pub fn sdp(&self, hidden: &Hidden) -> Result<Vec<Vec<Edge>>> {
        self.stage(hidden, Task::Sdp, |sentence| sentence.edges.unwrap_or_default())
    }

    /// The predicates that have arguments.
    pub fn srl(&self, hidden: &Hidden) -> Result<Vec<Vec<Frame>>> {
        self.stage(hidden, Task::Srl, |sentence| sentence.frames.unwrap_or_default())
    }

    fn stage<T>(&self, hidden: &Hidden, task: Task, layer: impl Fn(Sentence) -> Vec<T>) -> Result<Vec<Vec<T>>> {
        let documents = self.finish(hidden, Request::tasks(&[task]))?;
        Ok(documents.into_iter().map(|mut document| document.sentences.pop().map(&layer).unwrap_or_default()).collect())
    }
}
