//! A document as C structs and as text. Both are made on first use, and live as long as the document.

use std::any::Any;
use std::ptr;
use std::sync::OnceLock;

use nltp_core::{Document, Edge, Frame, Reading, Sentence, Span, Text, Value, Word};

use crate::arguments::{Out, Str, cleared, required};
use crate::status::{Failure, Status, free, guarded};

const NO_HEAD: usize = usize::MAX;
/// In the order of `nltp_format`.
const FORMATS: [fn(&Document) -> String; 4] =
    [Document::to_json, Document::to_conllu, Document::to_html, Document::to_table];

/// `nltp_document`.
pub struct Owned {
    document: Document,
    sentences: OnceLock<(Array<SentenceView>, Arena)>,
    rendered: [OnceLock<String>; FORMATS.len()],
}

impl Owned {
    pub fn new(document: Document) -> Box<Self> {
        Box::new(Self { document, sentences: OnceLock::new(), rendered: Default::default() })
    }
}

/// A pointer and the count that follows it in the header's structs.
#[repr(C)]
struct Array<T>(*const T, usize);

impl<T> Array<T> {
    const ABSENT: Self = Self(ptr::null(), 0);
}

#[repr(C)]
struct WordView {
    text: Str,
    start: usize,
    end: usize,
    pos: Str,
    head: usize,
    deprel: Str,
}

#[repr(C)]
struct SpanView {
    label: Str,
    text: Str,
    start: usize,
    end: usize,
    words: [usize; 2],
}

#[repr(C)]
struct FrameView {
    predicate: usize,
    arguments: Array<SpanView>,
}

#[repr(C)]
struct EdgeView {
    dependent: usize,
    head: usize,
    label: Str,
}

#[repr(C)]
struct SentenceView {
    start: usize,
    end: usize,
    words: Array<WordView>,
    entities: Array<SpanView>,
    frames: Array<FrameView>,
    edges: Array<EdgeView>,
}

#[repr(C)]
struct DocumentView {
    text: Str,
    sentences: Array<SentenceView>,
}

#[repr(C)]
struct ValueView {
    is_number: bool,
    number: f64,
    iso: Str,
}

#[repr(C)]
struct ReadingView {
    /// The value, low and high.
    values: [ValueView; 3],
    /// The unit, per and date.
    texts: [Str; 3],
    approximate: bool,
}

impl ReadingView {
    fn of(reading: &Reading) -> Self {
        let values = [&reading.value, &reading.low, &reading.high].map(|value| {
            let (number, iso) = (value.as_ref().and_then(Value::as_f64), value.as_ref().and_then(Value::as_str));
            ValueView {
                is_number: number.is_some(),
                number: number.unwrap_or(0.0),
                iso: iso.map_or(Str::ABSENT, Str::of),
            }
        });
        let texts =
            [&reading.unit, &reading.per, &reading.date].map(|text| text.as_deref().map_or(Str::ABSENT, Str::of));
        Self { values, texts, approximate: reading.approximate }
    }
}

/// Owns the arrays that the views point into.
#[derive(Default)]
struct Arena(Vec<Box<dyn Any>>);

impl Arena {
    fn array<T, V: 'static>(&mut self, items: Option<&Vec<T>>, view: fn(&mut Self, &T) -> V) -> Array<V> {
        let Some(items) = items else { return Array::ABSENT };
        let views: Vec<_> = items.iter().map(|item| view(self, item)).collect();
        let array = Array(views.as_ptr(), views.len());
        self.0.push(Box::new(views));
        array
    }

    fn sentence(&mut self, sentence: &Sentence) -> SentenceView {
        SentenceView {
            start: sentence.start,
            end: sentence.end,
            words: self.array(Some(&sentence.words), Self::word),
            entities: self.array(sentence.entities.as_ref(), Self::span),
            frames: self.array(sentence.frames.as_ref(), Self::frame),
            edges: self.array(sentence.edges.as_ref(), Self::edge),
        }
    }

    fn word(&mut self, Word { text, start, end, pos, head, deprel }: &Word) -> WordView {
        let [pos, deprel] = [pos, deprel].map(|label: &Option<Text>| label.as_deref().map_or(Str::ABSENT, Str::of));
        WordView { text: Str::of(text), start: *start, end: *end, pos, head: head.unwrap_or(NO_HEAD), deprel }
    }

    fn span(&mut self, Span { label, text, start, end, words, .. }: &Span) -> SpanView {
        let (label, text) = (Str::of(label), Str::of(text));
        SpanView { label, text, start: *start, end: *end, words: [words.start, words.end] }
    }

    fn frame(&mut self, frame: &Frame) -> FrameView {
        FrameView { predicate: frame.predicate, arguments: self.array(Some(&frame.arguments), Self::span) }
    }

    fn edge(&mut self, edge: &Edge) -> EdgeView {
        EdgeView { dependent: edge.dependent, head: edge.head.unwrap_or(NO_HEAD), label: Str::of(&edge.label) }
    }
}

#[unsafe(no_mangle)]
extern "C" fn nltp_document_read(owned: Option<&Owned>, out: Out<DocumentView>) -> Status {
    guarded(|| {
        let out = cleared(out, DocumentView { text: Str::ABSENT, sentences: Array::ABSENT }, "content")?;
        let Owned { document, sentences, .. } = required(owned, "document")?;
        let (Array(first, count), _) = sentences.get_or_init(|| {
            let mut arena = Arena::default();
            (arena.array(Some(&document.sentences), Arena::sentence), arena)
        });
        *out = DocumentView { text: Str::of(&document.text), sentences: Array(*first, *count) };
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn nltp_entity_reading(
    owned: Option<&Owned>,
    sentence: usize,
    entity: usize,
    out: Out<ReadingView>,
) -> Status {
    guarded(|| {
        let out = cleared(out, ReadingView::of(&Reading::default()), "reading")?;
        let entities = required(owned, "document")?.document.sentences.get(sentence).and_then(|s| s.entities.as_ref());
        let Some(span) = entities.and_then(|entities| entities.get(entity)) else {
            return Err(Failure::invalid(format!("the document has no entity {entity} in sentence {sentence}")));
        };
        if let Some(reading) = &span.reading {
            *out = ReadingView::of(reading);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn nltp_document_render(owned: Option<&Owned>, format: u32, out: Out<Str>) -> Status {
    guarded(|| {
        let out = cleared(out, Str::ABSENT, "text")?;
        let owned = required(owned, "document")?;
        let Some((render, rendered)) = FORMATS.iter().zip(&owned.rendered).nth(format as usize) else {
            return Err(Failure::invalid(format!("format is {format}, not one of NLTP_JSON to NLTP_TABLE")));
        };
        let terminated = rendered.get_or_init(|| render(&owned.document) + "\0");
        *out = Str::of(&terminated[..terminated.len() - 1]);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn nltp_document_free(owned: Option<Box<Owned>>) {
    free(owned);
}
