//! Puts analysed pieces back in order, and joins those of one sentence into one tree and one graph.

use super::pieces::{Follows, Piece};
use crate::model::scheme::{Head, Heads};
use crate::values::add_values;
use crate::{Document, Edge, Now, Sentence, Span, Word};

/// A call's documents, which grow as its pieces are analysed.
pub struct Assembly<'a> {
    documents: Vec<Document>,
    heads: Heads<'a>,
}

impl<'a> Assembly<'a> {
    pub fn new(texts: &[&str], heads: Heads<'a>) -> Self {
        let documents = texts.iter().map(|&text| Document { text: text.into(), sentences: Vec::new() }).collect();
        Self { documents, heads }
    }

    /// Adds the call's next `pieces`. `analysed` has a sentence for each, with its index among them, in any order.
    pub fn add(&mut self, pieces: &[Piece], analysed: impl IntoIterator<Item = (usize, Sentence)>) {
        let mut ordered = vec![Sentence::default(); pieces.len()];
        analysed.into_iter().for_each(|(piece, sentence)| ordered[piece] = sentence);
        for (piece, sentence) in pieces.iter().zip(ordered) {
            let sentences = &mut self.documents[piece.text].sentences;
            match sentences.last_mut().zip(piece.follows) {
                Some((whole, follows)) => append(whole, sentence, follows, self.heads),
                None => sentences.push(sentence),
            }
        }
    }

    /// `now` tells when the text with an index was written.
    pub fn finish(mut self, now: impl Fn(usize) -> Option<Now>) -> Vec<Document> {
        for (index, document) in self.documents.iter_mut().enumerate().filter(|_| self.heads.reads_values) {
            for sentence in &mut document.sentences {
                add_values(sentence, &document.text, now(index));
                if !self.heads.keeps_tags {
                    sentence.words.iter_mut().for_each(|word| word.pos = None);
                }
            }
        }
        self.documents
    }
}

/// A clause's root hangs on the sentence's, and a list marker's on the root of its item. That keeps a tree projective.
fn append(whole: &mut Sentence, piece: Sentence, follows: Follows, heads: Heads) {
    let shift = whole.words.len();
    let shifted = |span: Span| Span { words: span.words.start + shift..span.words.end + shift, ..span };
    let link = |head: &Head| if follows == Follows::Marker { head.marker_label() } else { head.sequence_label() };
    // The one that hangs and the one that stays, of the earlier root and the later.
    let ranked = |earlier, later| if follows == Follows::Marker { (earlier, later) } else { (later, earlier) };
    whole.end = piece.end;

    let moved = |head: Option<usize>| head.map(|head| head + shift);
    whole.words.extend(piece.words.into_iter().map(|word| Word { head: moved(word.head), ..word }));
    let root = |from: usize| (from..whole.words.len()).find(|&word| whole.words[word].head.is_none());
    if let (Some(dep), (Some(lower), upper)) = (heads.dep, ranked(root(0), root(shift))) {
        (whole.words[lower].head, whole.words[lower].deprel) = (upper, Some(link(dep)));
    }
    if let (Some(sdp), Some(edges), Some(more)) = (heads.sdp, &mut whole.edges, piece.edges) {
        let earlier = edges.len();
        edges.extend(more.into_iter().map(|e| Edge { dependent: e.dependent + shift, head: moved(e.head), ..e }));
        let root = |from: usize| (from..edges.len()).find(|&edge| edges[edge].head.is_none());
        if let (Some(lower), Some(upper)) = ranked(root(0), root(earlier)) {
            (edges[lower].head, edges[lower].label) = (Some(edges[upper].dependent), link(sdp));
        }
    }
    if let (Some(entities), Some(more)) = (&mut whole.entities, piece.entities) {
        entities.extend(more.into_iter().map(shifted));
    }
    if let (Some(frames), Some(more)) = (&mut whole.frames, piece.frames) {
        frames.extend(more.into_iter().map(|mut frame| {
            frame.predicate += shift;
            frame.arguments = frame.arguments.into_iter().map(shifted).collect();
            frame
        }));
    }
}
