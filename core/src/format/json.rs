//! The JSON of the command, the server and every binding. Its offsets count code points.

use serde::de::Error as _;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Document, OffsetUnit, Offsets, Reading, Sentence, Word};

impl Document {
    /// The document as one line of JSON.
    pub fn to_json(&self) -> String {
        // Strings and whole numbers always serialise.
        serde_json::to_string(self).unwrap_or_default()
    }
}

impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Document", 2)?;
        fields.serialize_field("text", &self.text)?;
        fields.serialize_field("sentences", &InCodePoints(self))?;
        fields.end()
    }
}

struct InCodePoints<'a>(&'a Document);

impl Serialize for InCodePoints<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Document { text, sentences } = self.0;
        let offsets = Offsets::new(text, OffsetUnit::CodePoint);
        serializer.collect_seq(sentences.iter().cloned().map(|mut sentence| {
            sentence.map_offsets(|byte| offsets.get(text, byte));
            sentence
        }))
    }
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Fields {
            text: String,
            sentences: Vec<Sentence>,
        }

        let Fields { text, mut sentences } = Fields::deserialize(deserializer)?;
        let bytes: Vec<_> = text.char_indices().map(|(byte, _)| byte).chain([text.len()]).collect();
        let mut fits = true;
        for (index, sentence) in sentences.iter_mut().enumerate() {
            if let Some(fault) = sentence.fault() {
                return Err(D::Error::custom(format!("sentence {index}: {fault}")));
            }
            sentence.map_offsets(|offset| {
                fits &= offset < bytes.len();
                bytes.get(offset).copied().unwrap_or_default()
            });
        }
        if fits { Ok(Self { text, sentences }) } else { Err(D::Error::custom("an offset lies outside the text")) }
    }
}

/// By hand, since the root's `head` is null but an unparsed word's is absent.
impl Serialize for Word {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let count = 3 + usize::from(self.pos.is_some()) + 2 * usize::from(self.deprel.is_some());
        let mut fields = serializer.serialize_struct("Word", count)?;
        fields.serialize_field("text", &self.text)?;
        fields.serialize_field("start", &self.start)?;
        fields.serialize_field("end", &self.end)?;
        if self.pos.is_some() {
            fields.serialize_field("pos", &self.pos)?;
        }
        if self.deprel.is_some() {
            fields.serialize_field("head", &self.head)?;
            fields.serialize_field("deprel", &self.deprel)?;
        }
        fields.end()
    }
}

/// A span's reading, which it has only if it has one of those fields.
pub fn reading<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Box<Reading>>, D::Error> {
    Reading::deserialize(deserializer).map(Reading::boxed)
}

/// A range as `[start, end]`.
pub mod word_range {
    use std::ops::Range;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(range: &Range<usize>, serializer: S) -> Result<S::Ok, S::Error> {
        [range.start, range.end].serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Range<usize>, D::Error> {
        <[usize; 2]>::deserialize(deserializer).map(|[start, end]| start..end)
    }
}
