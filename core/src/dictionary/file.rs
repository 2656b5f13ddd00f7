//! Dictionary files: `word [frequency] [tag] [entity]` a line, which includes LTP's and jieba's.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::Entry;
use crate::text::characters::{is_blank, is_han};
use crate::{Error, Result, Text};

const JIEBA_TAGS: &str = "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw nz o p q r rg rr rz \
                          s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x xc y z zg";

/// The labels by which a line's last fields are told from the end of a word with spaces.
pub struct KnownLabels {
    /// By lower-case spelling.
    tags: FxHashMap<Text, Text>,
    entities: Vec<Text>,
}

impl KnownLabels {
    pub fn new(tags: &[Text], entities: Vec<Text>) -> Self {
        // Of tags that differ only in case, the last stays: the lower-case one, as labels are sorted.
        let tags = JIEBA_TAGS.split(' ').map(Text::from).chain(tags.iter().cloned());
        Self { tags: tags.map(|tag| (tag.to_ascii_lowercase(), tag)).collect(), entities }
    }

    fn tag(&self, field: &str) -> Option<Text> {
        self.tags.get(field).or_else(|| self.tags.get(&Text::from(field).to_ascii_lowercase())).cloned()
    }

    fn entity(&self, field: &str) -> Option<Text> {
        self.entities.iter().find(|label| label.eq_ignore_ascii_case(field)).cloned()
    }
}

/// A file's entries. One bad line refuses the file.
pub fn parse(bytes: &[u8], path: &Path, known: &KnownLabels) -> Result<Vec<Entry>> {
    let invalid = |line: usize, cause: String| Error::InvalidDictionary { path: path.into(), line, cause };
    let text = str::from_utf8(bytes).map_err(|error| {
        let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        invalid(line, "the file is not UTF-8; save it in that encoding".into())
    })?;
    let mut entries = Vec::new();
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let line = without_comment(line.trim_matches(is_blank));
        if line.contains('\0') {
            return Err(invalid(number, "the file is not UTF-8, but perhaps UTF-16; save it as UTF-8".into()));
        }
        if let Some(entry) = parse_line(line, known).map_err(|cause| invalid(number, cause))? {
            entry.check().map_err(|error| invalid(number, error.to_string()))?;
            entries.push(entry);
        }
    }
    Ok(entries)
}

/// A `#` that stands alone, outside quotes, starts a comment.
fn without_comment(line: &str) -> &str {
    let quoted = if line.starts_with('"') { line.rfind('"').unwrap_or_default() } else { 0 };
    let stands_alone = |at: usize| (at == 0 || line[..at].ends_with(is_blank)) && line[at + 1..].starts_with(is_blank);
    let start = line.match_indices('#').map(|(at, _)| at).find(|&at| at >= quoted && stands_alone(at));
    line[..start.unwrap_or(line.len())].trim_end_matches(is_blank)
}

fn is_frequency(field: &str) -> bool {
    field.starts_with(|c: char| c.is_ascii_digit()) && field.parse::<f64>().is_ok()
}

/// None for a blank line, and for the frequency 0, by which jieba says that something is not a word.
fn parse_line(line: &str, known: &KnownLabels) -> std::result::Result<Option<Entry>, String> {
    let quoted = line.strip_prefix('"').and_then(|rest| rest.rsplit_once('"'));
    let (word, rest) = match (quoted, line.split_once('\t')) {
        (Some((word, rest)), _) if rest.is_empty() || rest.starts_with(is_blank) => (word, rest),
        (_, Some((first, rest))) => {
            let has_frequency = rest.split_whitespace().next().is_some_and(is_frequency);
            match first.split_at(word_end(first, known).unwrap_or(first.len())) {
                (word, tail) if !has_frequency && !tail.is_empty() && word.trim_end().ends_with(is_han) => {
                    return Err(format!("{tail:?} may be a field or part of the word: put the word in double quotes"));
                }
                _ => (first, rest),
            }
        }
        _ => line.split_at(word_end(line, known)?),
    };
    let mut fields = rest.split_whitespace().peekable();
    if line.is_empty() || fields.next_if(|field| is_frequency(field)).is_some_and(|field| field.parse() == Ok(0.0)) {
        return Ok(None);
    }
    let (tag, entity) = match (fields.next(), fields.next()) {
        (Some(only), None) if known.entities.iter().any(|label| label == only) => (None, Some(only)),
        // jieba's own order is the only one, but people also write the tag first.
        (Some(tag), Some(frequency)) if is_frequency(frequency) => (Some(tag), fields.next()),
        fields => fields,
    };
    if let Some(extra) = fields.next() {
        return Err(format!("expected `word [frequency] [tag] [entity]`, but {extra:?} follows those"));
    }
    let given = |field: &&str| *field != "_";
    Ok(Some(Entry {
        word: word.trim_matches(is_blank).into(),
        pos: tag.filter(given).map(|tag| known.tag(tag).unwrap_or_else(|| tag.into())),
        entity: entity.filter(given).map(|entity| known.entity(entity).unwrap_or_else(|| entity.into())),
    }))
}

/// Where an unquoted word ends: before the first later field that starts a frequency or a known label.
fn word_end(line: &str, known: &KnownLabels) -> std::result::Result<usize, String> {
    let fields: Vec<_> = line.split_whitespace().collect();
    let is_label = |field: &str| field.is_ascii() && !field.starts_with(|c: char| c.is_ascii_digit());
    // A capital alone ends a word such as `Model S`; in a file of tags, capitals come with Chinese words.
    let is_known = |at: usize| {
        let field = fields[at];
        let may_be_tag = field.len() > 1 || field.starts_with(char::is_lowercase) || fields[at - 1].ends_with(is_han);
        field == "_" || may_be_tag && known.tag(field).is_some() || known.entity(field).is_some()
    };
    let follows_han = |at: usize| fields[at - 1].ends_with(is_han);
    let starts_labels = |at: usize| match fields[at..] {
        [first, ..] if !is_frequency(first) => is_known(at) && (follows_han(at) || fields.len() - at <= 2),
        [_] => true,
        // `iPhone 15 Pro` is a word, and `云计算 5 tech` has a tag of the user's own.
        [_, tag, ..] => is_known(at + 1) || is_label(tag) && follows_han(at),
        [] => false,
    };
    let end = (1..fields.len()).find(|&at| starts_labels(at));
    match (end, &fields[..]) {
        (Some(at), _) => Ok(fields[at].as_ptr() as usize - line.as_ptr() as usize),
        (None, [.., before, last]) if before.ends_with(is_han) && last.bytes().all(|b| b.is_ascii_lowercase()) => {
            Err(format!("{last:?} may be a tag or part of the word: put the word in double quotes"))
        }
        _ => Ok(line.len()),
    }
}
