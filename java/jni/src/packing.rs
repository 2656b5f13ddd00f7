//! A document as one `int[]`, since making its objects through JNI would take longer than the analysis. Java keeps
//! the array and hands it back to be rendered, so a document owns no native memory. `Unpacker.java` reads it:
//!
//! ```text
//! document = string list(string) list(sentence)        the text, the labels, the sentences
//! sentence = start end list(word) list(span) list(frame) list(edge)
//! word     = start end label head label                span = label start end first-word end-word reading
//! frame    = predicate list(span)                      edge = dependent head label
//! reading  = approximate value value value label label label    the value, low, high, unit, per and date
//! value    = is-number string
//! ```
//!
//! A list starts with its length, a string is a list of code points, and a label is an index. Offsets are UTF-16
//! units. -1 stands for anything absent.

use std::collections::HashMap;

use nltp_core::{Document, Edge, Frame, OffsetUnit, Offsets, Reading, Sentence, Span, Text, Value, Word};

const ABSENT: i32 = -1;

pub fn pack(mut document: Document) -> Vec<i32> {
    let offsets = Offsets::new(&document.text, OffsetUnit::Utf16);
    for sentence in &mut document.sentences {
        sentence.map_offsets(|byte| offsets.get(&document.text, byte));
    }
    let mut body = Packer::default();
    body.list(Some(&document.sentences), Packer::sentence);
    let mut head = Packer::default();
    head.string(&document.text);
    head.list(Some(&body.labels), |head, label| head.string(label));
    [head.numbers, body.numbers].concat()
}

#[derive(Default)]
struct Packer<'a> {
    numbers: Vec<i32>,
    labels: Vec<&'a Text>,
    label_indices: HashMap<&'a Text, usize>,
}

impl<'a> Packer<'a> {
    /// The core's limit on a text's length keeps every number in range.
    fn number(&mut self, number: impl Into<Option<usize>>) {
        self.numbers.push(number.into().map_or(ABSENT, |number| number as i32));
    }

    fn list<T>(&mut self, items: Option<&'a Vec<T>>, put: fn(&mut Self, &'a T)) {
        self.number(items.map(Vec::len));
        items.into_iter().flatten().for_each(|item| put(self, item));
    }

    fn string(&mut self, text: &str) {
        self.number(text.chars().count());
        self.numbers.extend(text.chars().map(|c| c as i32));
    }

    fn label(&mut self, label: impl Into<Option<&'a Text>>) {
        let index = label.into().map(|label| {
            *self.label_indices.entry(label).or_insert_with(|| {
                self.labels.push(label);
                self.labels.len() - 1
            })
        });
        self.number(index);
    }

    fn sentence(&mut self, sentence: &'a Sentence) {
        self.number(sentence.start);
        self.number(sentence.end);
        self.list(Some(&sentence.words), Self::word);
        self.list(sentence.entities.as_ref(), Self::span);
        self.list(sentence.frames.as_ref(), Self::frame);
        self.list(sentence.edges.as_ref(), Self::edge);
    }

    fn word(&mut self, word: &'a Word) {
        self.number(word.start);
        self.number(word.end);
        self.label(&word.pos);
        self.number(word.head);
        self.label(&word.deprel);
    }

    fn span(&mut self, span: &'a Span) {
        self.label(&span.label);
        [span.start, span.end, span.words.start, span.words.end].into_iter().for_each(|number| self.number(number));
        self.number(span.reading.as_ref().map(|reading| usize::from(reading.approximate)));
        if let Some(reading) = &span.reading {
            [&reading.value, &reading.low, &reading.high].into_iter().for_each(|value| self.value(value.as_ref()));
            [&reading.unit, &reading.per, &reading.date].into_iter().for_each(|label| self.label(label));
        }
    }

    fn value(&mut self, value: Option<&Value>) {
        self.number(value.map(|value| usize::from(value.as_f64().is_some())));
        value.into_iter().for_each(|value| self.string(&value.to_string()));
    }

    fn frame(&mut self, frame: &'a Frame) {
        self.number(frame.predicate);
        self.list(Some(&frame.arguments), Self::span);
    }

    fn edge(&mut self, edge: &'a Edge) {
        self.number(edge.dependent);
        self.number(edge.head);
        self.label(&edge.label);
    }
}

/// The inverse of [`pack`], whose output alone it is given.
pub fn unpack(numbers: &[i32]) -> Document {
    let mut unpacker = Unpacker { numbers: numbers.iter(), ..Unpacker::default() };
    unpacker.text = unpacker.string();
    let units = unpacker.text.char_indices().flat_map(|(byte, c)| std::iter::repeat_n(byte, c.len_utf16()));
    unpacker.byte_of_unit = units.chain([unpacker.text.len()]).collect();
    unpacker.labels = unpacker.list(|unpacker| unpacker.string().into()).unwrap_or_default();
    let sentences = unpacker.list(Unpacker::sentence).unwrap_or_default();
    Document { text: unpacker.text, sentences }
}

#[derive(Default)]
struct Unpacker<'a> {
    numbers: std::slice::Iter<'a, i32>,
    text: String,
    byte_of_unit: Vec<usize>,
    labels: Vec<Text>,
}

impl Unpacker<'_> {
    fn optional(&mut self) -> Option<usize> {
        usize::try_from(*self.numbers.next()?).ok()
    }

    fn number(&mut self) -> usize {
        self.optional().unwrap_or_default()
    }

    fn list<T>(&mut self, take: fn(&mut Self) -> T) -> Option<Vec<T>> {
        Some((0..self.optional()?).map(|_| take(self)).collect())
    }

    fn string(&mut self) -> String {
        (0..self.number()).filter_map(|_| char::from_u32(self.number() as u32)).collect()
    }

    fn label(&mut self) -> Option<Text> {
        self.optional().map(|index| self.labels[index].clone())
    }

    fn offsets(&mut self) -> [usize; 2] {
        [self.number(), self.number()].map(|unit| self.byte_of_unit[unit])
    }

    fn sentence(&mut self) -> Sentence {
        let [start, end] = self.offsets();
        Sentence {
            start,
            end,
            words: self.list(Self::word).unwrap_or_default(),
            entities: self.list(Self::span),
            frames: self.list(Self::frame),
            edges: self.list(Self::edge),
        }
    }

    fn word(&mut self) -> Word {
        let [start, end] = self.offsets();
        let text = self.text[start..end].into();
        Word { text, start, end, pos: self.label(), head: self.optional(), deprel: self.label() }
    }

    fn span(&mut self) -> Span {
        let (label, [start, end]) = (self.label().unwrap_or_default(), self.offsets());
        Span {
            label,
            text: self.text[start..end].into(),
            start,
            end,
            words: self.number()..self.number(),
            reading: self.reading(),
        }
    }

    fn reading(&mut self) -> Option<Box<Reading>> {
        let mut reading = Reading::default();
        reading.approximate = self.optional()? == 1;
        (reading.value, reading.low, reading.high) = (self.value(), self.value(), self.value());
        (reading.unit, reading.per, reading.date) = (self.label(), self.label(), self.label());
        reading.boxed()
    }

    fn value(&mut self) -> Option<Value> {
        let (is_number, text) = (self.optional()? == 1, self.string());
        let number = || text.parse().map(Value::Integer).ok().or_else(|| text.parse().map(Value::Decimal).ok());
        if is_number { number() } else { Some(Value::Iso(text.as_str().into())) }
    }

    fn frame(&mut self) -> Frame {
        Frame { predicate: self.number(), arguments: self.list(Self::span).unwrap_or_default() }
    }

    fn edge(&mut self) -> Edge {
        Edge { dependent: self.number(), head: self.optional(), label: self.label().unwrap_or_default() }
    }
}
