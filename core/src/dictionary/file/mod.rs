//! Dictionary files: `word [frequency] [tag] [entity] [effect]` a line, which includes LTP's and jieba's.

mod labels;
mod table;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::path::Path;

use rustc_hash::FxHashMap;

pub use self::labels::KnownLabels;
use self::labels::{count, ends_a_name, is_identifier, is_own_label};
use self::table::Header;
use super::{Effect, Entry, FullEntry};
use crate::text::characters::{is_blank, is_han};
use crate::{Error, Result};

/// How many lines tell a file's separator.
const SAMPLE_LINES: usize = 200;
/// How many lines of title may stand above a header.
const TITLE_LINES: usize = 5;
/// Far more than an entry and any notes beside it.
const LONGEST_LINE: usize = 1 << 16;

/// The result of reading a line, with the cause if it is bad.
type Reading<T> = std::result::Result<T, String>;

/// A file's entries. One bad line refuses the file.
pub fn parse(bytes: &[u8], path: &Path, known: &KnownLabels) -> Result<Vec<FullEntry>> {
    let invalid = |line: usize, cause: String| Error::InvalidDictionary { path: path.into(), line, cause };
    let text = decode(bytes).map_err(|(line, cause)| invalid(line, cause.into()))?;
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        if line.contains('\0') {
            return Err(invalid(number, "the file is not UTF-8, but perhaps UTF-16; save it as UTF-8".into()));
        } else if line.len() > LONGEST_LINE {
            return Err(invalid(number, format!("the line is longer than the limit of {LONGEST_LINE} bytes")));
        }
        let line = without_comment(line);
        // A spreadsheet's empty row is all separators and quotes, but one of those alone may be a word.
        let is_empty = line.chars().all(|c| is_blank(c) || ",;\"".contains(c));
        if !is_empty || line.trim_start_matches(is_blank).len() == 1 {
            lines.push((number, line));
        }
    }

    let mut first_lines = lines.iter().take(TITLE_LINES + 1).enumerate();
    let (skipped, header) = first_lines.find_map(|(at, (_, line))| Some((at + 1, Header::of(line)?))).unzip();
    let is_excels_hint = lines.first().is_some_and(|(_, line)| line.trim_start_matches(is_blank).starts_with("sep="));
    let lines = &lines[skipped.unwrap_or(is_excels_hint.into())..];
    let mut reader = Reader::new(lines.iter().map(|&(_, line)| line), header, path, known);
    for &(number, line) in lines {
        reader.read(line).map_err(|cause| invalid(number, cause))?;
    }
    Ok(reader.entries)
}

/// UTF-8, or UTF-16 by its byte-order mark. The error has the line's number.
pub fn decode(bytes: &[u8]) -> std::result::Result<Cow<'_, str>, (usize, &'static str)> {
    let damaged = |_| (1, "the file starts as UTF-16, but is cut short or damaged; save it as UTF-8");
    match bytes {
        [0xff, 0xfe, rest @ ..] => String::from_utf16le(rest).map(Cow::from).map_err(damaged),
        [0xfe, 0xff, rest @ ..] => String::from_utf16be(rest).map(Cow::from).map_err(damaged),
        _ => str::from_utf8(bytes).map(Cow::from).map_err(|error| {
            let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            (line, "the file is not UTF-8; save it in that encoding")
        }),
    }
}

/// A `#` that stands alone, outside quotes, starts a comment.
fn without_comment(line: &str) -> &str {
    let is_quoted = line.trim_start_matches(is_blank).starts_with('"');
    let quoted = if is_quoted { line.rfind('"').unwrap_or_default() } else { 0 };
    let line = line.trim_end_matches(is_blank);
    let stands_alone = |at: usize| (at == 0 || line[..at].ends_with(is_blank)) && line[at + 1..].starts_with(is_blank);
    let start = line.match_indices('#').map(|(at, _)| at).find(|&at| at >= quoted && stands_alone(at));
    line[..start.unwrap_or(line.len())].trim_end_matches(is_blank)
}

fn effect_named(field: &str) -> Option<Effect> {
    Effect::ALL.iter().copied().find(|effect| effect.name().eq_ignore_ascii_case(field))
}

/// A line as a Chinese word and one more part, which may be a label or the rest of the word.
fn word_and_part(line: &str) -> Option<(&str, &str)> {
    let (word, part) = line.split_once(char::is_whitespace)?;
    let part = part.trim_start();
    (word.ends_with(is_han) && !part.contains(char::is_whitespace) && !ends_a_name(part)).then_some((word, part))
}

struct Reader<'a> {
    known: &'a KnownLabels,
    header: Option<Header>,
    separator: Option<char>,
    /// How many lines end in each doubtful part. Labels repeat.
    endings: FxHashMap<&'a str, usize>,
    /// Of entries that name none. A line such as `[force]` sets it.
    effect: Effect,
    entries: Vec<FullEntry>,
}

impl<'a> Reader<'a> {
    fn new(
        lines: impl Iterator<Item = &'a str> + Clone,
        header: Option<Header>,
        path: &Path,
        known: &'a KnownLabels,
    ) -> Self {
        let separator = table::separator_of_file(
            &lines.clone().filter(|line| line.len() > 1).take(SAMPLE_LINES).collect::<Vec<_>>(),
            path,
            known,
        );
        let mut endings = FxHashMap::default();
        for (_, part) in lines.filter_map(|line| word_and_part(line.trim_start_matches(is_blank))) {
            *endings.entry(part).or_default() += 1;
        }
        Self { known, header, separator, endings, effect: Effect::default(), entries: Vec::new() }
    }

    fn read(&mut self, whole: &str) -> Reading<()> {
        let line = whole.trim_start_matches(is_blank);
        if let Some(effect) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).and_then(effect_named) {
            self.effect = effect;
            return Ok(());
        }
        if matches!(line, "," | ";") {
            let is_empty_row = self.separator.is_some() || self.header.is_some();
            return if is_empty_row { Ok(()) } else { self.add(line, "", "", self.effect) };
        }
        if let Some(header @ &Header { separator: Some(separator), .. }) = self.header.as_ref() {
            let cells = table::cells(whole, separator);
            let [word, tag, entity, effect] = header.pick(&cells);
            let effect = match effect.to_ascii_lowercase().as_str() {
                "" => self.effect,
                "1" | "true" | "yes" | "是" => Effect::Force,
                "0" | "false" | "no" | "否" => Effect::Prefer,
                name => name.parse().map_err(|error: Error| error.to_string())?,
            };
            return self.add(word, tag, entity, effect);
        }
        let quoted = line.strip_prefix('"').and_then(|rest| rest.rsplit_once('"'));
        let separator = self.separator.filter(|&separator| line.contains(separator));
        let separator =
            line.contains('\t').then_some('\t').or(separator).or_else(|| table::separator_of_line(line, self.known));
        match (quoted, separator) {
            (Some((word, rest)), separator)
                if separator.is_none_or(|c| table::cells(line, c).len() == 1 || rest.starts_with(' '))
                    && (rest.is_empty() || rest.starts_with(is_blank)) =>
            {
                self.add_spaced(word, rest.split_whitespace().collect())
            }
            (_, Some(separator)) => self.read_cells(line, separator),
            _ => self.read_spaced(line),
        }
    }

    fn read_cells(&mut self, line: &str, separator: char) -> Reading<()> {
        let cells = table::cells(line, separator);
        let (word, rest) = (&*cells[0], cells[1..].iter().map(|cell| table::value(cell)));
        let fields: Vec<_> =
            rest.flat_map(|cell| cell.split_whitespace().chain(cell.is_empty().then_some(""))).collect();
        if separator == '\t' && !line.starts_with('"') && !fields.iter().any(|field| count(field).is_some()) {
            let (start, tail) = word.split_at(self.word_end(word));
            if !tail.is_empty() && start.trim_end().ends_with(is_han) && !is_own_label(tail) {
                return Err(format!("{tail:?} may be a field or part of the word: put the word in double quotes"));
            }
        }
        self.add_fields(word, fields)
    }

    fn read_spaced(&mut self, line: &str) -> Reading<()> {
        let named = line
            .rsplit_once(char::is_whitespace)
            .and_then(|(body, last)| Some((body.trim_end(), last, effect_named(last)?)));
        let (body, last) = match named {
            Some((body, last, effect)) if body.ends_with(is_han) || self.word_end(body) < body.len() => {
                if effect == Effect::Split {
                    return self.add(body, "", "", effect);
                }
                (body, Some(last))
            }
            // `ChatGPT force` is forced, and `task force` is a word. Neither reading harms the other.
            Some((body, "force", effect)) => {
                self.add(body, "", "", effect)?;
                (line, None)
            }
            _ if self.effect == Effect::Split => return self.add(line, "", "", self.effect),
            _ => (line, None),
        };
        let (word, rest) = body.split_at(self.word_end(body));
        let fields: Vec<_> = rest.split_whitespace().chain(last).collect();
        // `微软 Office` may be a name, or a word with a label. Both readings are entries, and only a sure label is given.
        match word_and_part(body) {
            Some((first, _)) if rest.is_empty() => self.add_spaced(first, fields.clone())?,
            Some((_, part)) if count(part).is_none() && !self.known.has(part) && !is_own_label(part) => {
                self.add_spaced(body, last.into_iter().collect())?;
            }
            _ => {}
        }
        self.add_spaced(word, fields)
    }

    /// Where an unquoted word ends: before the first later part that starts the fields.
    fn word_end(&self, line: &str) -> usize {
        if !line.contains(char::is_whitespace) {
            return line.len();
        }
        let parts: Vec<_> = line.split_whitespace().collect();
        let follows_han = |at: usize| parts[at - 1].ends_with(is_han);
        let is_label = |at: usize| {
            let part = parts[at];
            // A capital alone ends a word such as `Model S`; in a file of tags, capitals come with Chinese words.
            let may_be_tag = part.len() > 1 || part.starts_with(char::is_lowercase) || follows_han(at);
            is_identifier(part) || may_be_tag && self.known.tag(part).is_some() || self.known.entity(part).is_some()
        };
        let is_repeated = |part: &str| self.endings.get(part).is_some_and(|&lines| lines > 1);
        let starts_fields = |at: usize| match parts[at..] {
            [first, ref rest @ ..] if count(first).is_none() => {
                let is_own = || {
                    (is_own_label(first) || is_repeated(first))
                        && rest.iter().all(|part| !part.starts_with(char::is_lowercase))
                };
                is_label(at) && (follows_han(at) || rest.len() <= 1) || follows_han(at) && rest.len() <= 2 && is_own()
            }
            // `iPhone 15 Pro` is a word, and `云计算 5 tech` has a tag of the user's own.
            [_, tag, ..] => {
                is_label(at + 1) || follows_han(at) && !ends_a_name(tag) || !tag.is_ascii() && is_own_label(tag)
            }
            _ => true,
        };
        (1..parts.len())
            .find(|&at| starts_fields(at))
            .map_or(line.len(), |at| parts[at].as_ptr().addr() - line.as_ptr().addr())
    }

    /// Among spaces, the frequency 0 is jieba's way to say that something is not a word. In a table it is only a count.
    fn add_spaced(&mut self, word: &str, fields: Vec<&str>) -> Reading<()> {
        match fields[..] {
            [first, ..] if count(first) == Some(0.0) && fields.last().copied().and_then(effect_named).is_none() => {
                self.add(word, "", "", Effect::Forbid)
            }
            _ => self.add_fields(word, fields),
        }
    }

    /// `fields` follow the word. An empty one is an empty cell.
    fn add_fields(&mut self, word: &str, mut fields: Vec<&str>) -> Reading<()> {
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        let effect = fields.pop_if(|field| effect_named(field).is_some()).and_then(effect_named).unwrap_or(self.effect);
        // jieba puts the frequency first, but other tools put the tag there.
        let mut labels =
            fields.iter().copied().enumerate().filter(|(_, field)| !field.is_empty() && count(field).is_none());
        let (tag, entity) = match [labels.next(), labels.next(), labels.next()] {
            [_, _, Some((_, extra))] => {
                return Err(format!(
                    "expected `word [frequency] [tag] [entity] [effect]`, but {extra:?} follows the labels"
                ));
            }
            [Some((_, tag)), Some((_, entity)), _] => (tag, entity),
            [Some((at, only)), ..] => {
                // One empty cell may be the frequency's or the tag's. Entity labels are the ones with capitals.
                let skips_tag = at > 0 && fields[at - 1].is_empty() && (at > 1 || only.starts_with(char::is_uppercase));
                let is_entity = self.known.entity(only).is_some_and(|label| label == only);
                if is_entity || skips_tag && !self.known.has(only) { ("", only) } else { (only, "") }
            }
            _ => ("", ""),
        };
        self.add(word, tag, entity, effect)
    }

    fn add(&mut self, word: &str, tag: &str, entity: &str, effect: Effect) -> Reading<()> {
        let given = |&label: &&str| !matches!(label, "" | "_");
        let entry = Entry {
            word: word.trim_matches(is_blank).into(),
            pos: Some(tag).filter(given).map(|tag| self.known.tag(tag).unwrap_or_else(|| tag.into())),
            entity: Some(entity).filter(given).map(|label| self.known.entity(label).unwrap_or_else(|| label.into())),
        };
        let entry = entry.with_effect(effect);
        entry.check().map_err(|error| error.to_string())?;
        self.entries.push(entry);
        Ok(())
    }
}
