//! Puts analysed pieces back in order, and joins those of a long sentence into one tree and one graph.

use super::pieces::Piece;
use crate::model::scheme::{Head, Heads};
use crate::{Document, Edge, Sentence, Span};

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
            match sentences.last_mut() {
                Some(whole) if piece.continues => append(whole, sentence, self.heads),
                _ => sentences.push(sentence),
            }
        }
    }

    pub fn finish(self) -> Vec<Document> {
        self.documents
    }
}

/// The piece's roots hang on the sentence's, as a following clause would. That keeps a tree projective.
fn append(whole: &mut Sentence, piece: Sentence, heads: Heads) {
    let shift = whole.words.len();
    let shifted = |span: Span| Span { words: span.words.start + shift..span.words.end + shift, ..span };
    whole.end = piece.end;

    let root = whole.words.iter().position(|word| word.head.is_none());
    whole.words.extend(piece.words.into_iter().map(|mut word| {
        match (word.head, heads.dep) {
            (Some(head), _) => word.head = Some(head + shift),
            (None, Some(dep)) => (word.head, word.deprel) = (root, Some(dep.sequence_label())),
            (None, None) => {}
        }
        word
    }));
    if let (Some(edges), Some(more)) = (&mut whole.edges, piece.edges) {
        let root = edges.iter().find(|edge| edge.head.is_none()).map(|edge| edge.dependent);
        edges.extend(more.into_iter().map(|Edge { dependent, head, label }| Edge {
            dependent: dependent + shift,
            head: head.map(|head| head + shift).or(root),
            label: heads.sdp.filter(|_| head.is_none()).map_or(label, Head::sequence_label),
        }));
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
