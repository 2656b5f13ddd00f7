//! Units: the pieces that no word may cut. Each is one position in the encoder.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::characters::{
    is_blank, is_common_han, is_decoration, is_digit, is_han, is_letter, is_pictograph, is_punctuation, narrow,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Han,
    /// Starts with a letter, or is a number with a capital suffix such as `5G`.
    Word,
    Number,
    /// A URL or an e-mail address.
    Link,
    Emoji,
    Punctuation,
    Symbol,
}

/// A grapheme cluster, number, foreign word or link, by its byte offsets. Texts are limited so that these fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    start: u32,
    end: u32,
    /// The first character, half-width.
    pub first: char,
    pub kind: Kind,
}

impl Unit {
    pub fn start(&self) -> usize {
        self.start as usize
    }

    pub fn end(&self) -> usize {
        self.end as usize
    }

    pub fn text<'a>(&self, text: &'a str) -> &'a str {
        &text[self.start()..self.end()]
    }

    /// The white space between this unit and the next.
    pub fn gap<'a>(&self, next: &Unit, text: &'a str) -> &'a str {
        &text[self.end()..next.start()]
    }

    /// Whether this is a word by itself, whatever a model would say.
    pub fn stands_alone(&self) -> bool {
        match self.kind {
            Kind::Link | Kind::Emoji => true,
            Kind::Punctuation => ",。、;!?\"“”‘’「」『』《》〈〉()[]{}【】〔〕".contains(self.first),
            _ => false,
        }
    }
}

/// The units of `text`, which together are the text less its white space.
pub fn units(text: &str) -> Vec<Unit> {
    let mut units = Vec::with_capacity(text.len() / 3 + 1);
    units.extend(units_of_part(text, 0));
    units
}

/// The units of `part`, a slice that starts `offset` bytes into its text.
pub fn units_of_part(part: &str, offset: usize) -> impl Iterator<Item = Unit> {
    runs(part).flat_map(move |Range { start: mut at, end }| {
        std::iter::from_fn(move || {
            let first = part[at..end].chars().next()?;
            let (length, kind) = leading_unit(&part[at..end], first);
            let start = offset + at;
            at += length;
            Some(Unit { start: start as u32, end: (start + length) as u32, first: narrow(first), kind })
        })
    })
}

/// The stretches of text between white space.
pub fn runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(|c| !is_blank(c))?;
        end = start + run_length(&text[start..]);
        Some(start..end)
    })
}

/// The length up to the next white space. The joiners and tag characters inside an emoji are not white space.
fn run_length(text: &str) -> usize {
    let mut in_emoji = false;
    for (at, c) in text.char_indices() {
        let is_emoji_glue = in_emoji
            && match c {
                '\u{200d}' => text[at + c.len_utf8()..].starts_with(is_pictograph),
                _ => ('\u{e0020}'..='\u{e007f}').contains(&c),
            };
        if !is_emoji_glue {
            if is_blank(c) {
                return at;
            }
            in_emoji = !is_common_han(c) && (is_pictograph(c) || in_emoji && is_decoration(c));
        }
    }
    text.len()
}

fn cluster_length(run: &str) -> usize {
    let mut characters = run.chars();
    let is_plain = |c: char| is_common_han(c) || c.is_ascii() || matches!(c, '，' | '。' | '、');
    match (characters.next(), characters.next()) {
        (Some(first), second) if is_plain(first) && second.is_none_or(is_plain) => first.len_utf8(),
        _ => run.graphemes(true).next().map_or(0, str::len),
    }
}

fn leading_unit(run: &str, first: char) -> (usize, Kind) {
    let cluster = cluster_length(run);
    if is_han(first) {
        (cluster, Kind::Han)
    } else if run[..cluster].ends_with('\u{20e3}') && !run[cluster..].starts_with(is_digit) {
        (cluster, Kind::Emoji)
    } else if let Some(length) = url_length(run).or_else(|| address_length(run)) {
        // The last character may bear a mark, or run on into full-width digits.
        let last = length - 1;
        let runs_on =
            run.as_bytes()[last].is_ascii_alphanumeric() && !run[length..].starts_with(|c: char| c.is_ascii());
        (if runs_on { word_length(run, last) } else { last + cluster_length(&run[last..]) }, Kind::Link)
    } else if is_letter(first) {
        (word_length(run, 0), Kind::Word)
    } else if is_digit(first) {
        let length = number_length(run);
        let has_capital_suffix = run[length..].starts_with(|c: char| c.is_uppercase() && is_letter(c));
        if has_capital_suffix { (word_length(run, length), Kind::Word) } else { (length, Kind::Number) }
    } else if is_pictograph(first) {
        (cluster, Kind::Emoji)
    } else if is_punctuation(first) {
        (rule_length(run, first), Kind::Punctuation)
    } else {
        (cluster, Kind::Symbol)
    }
}

/// Extends `end` over the clusters that start with a character that `belongs`.
fn extend(run: &str, mut end: usize, belongs: impl Fn(char) -> bool) -> usize {
    while run[end..].starts_with(&belongs) {
        end += cluster_length(&run[end..]);
    }
    end
}

/// Ellipses, dashes and ruled lines repeat one character.
fn rule_length(run: &str, first: char) -> usize {
    if ".。…—-_*".contains(narrow(first)) { extend(run, 0, |c| c == first) } else { cluster_length(run) }
}

/// The end of a foreign word such as `Wi-Fi`, `Node.js`, `U.S.` or `C++`, whose cluster at `from` is taken as given.
fn word_length(run: &str, from: usize) -> usize {
    let is_alphanumeric = |c: char| is_letter(c) || is_digit(c);
    let (mut part, mut end) = (from, from);
    let mut is_dotted = false;
    loop {
        end = extend(run, end + cluster_length(&run[end..]), is_alphanumeric);
        let is_initial = run[part..end].chars().nth(1).is_none() && run[part..].starts_with(is_letter);
        let mut rest = run[end..].chars().map(narrow);
        let (next, after) = (rest.next(), rest.next());
        let joins = after.is_some_and(|after| match next {
            Some('-' | '_' | '&') => is_alphanumeric(after),
            Some('\'' | '’') => after.is_lowercase() && is_letter(after),
            // A capital after a dot starts a sentence, except among initials.
            Some('.') => is_alphanumeric(after) && (!after.is_uppercase() || is_initial),
            _ => false,
        });
        if !joins {
            return match (next, after) {
                (Some('+'), Some('+')) => extend(run, end, |c| narrow(c) == '+'),
                (Some('#'), _) if is_initial && part == 0 => end + cluster_length(&run[end..]),
                (Some('.'), _) if is_initial && is_dotted => end + cluster_length(&run[end..]),
                _ => end,
            };
        }
        is_dotted = next == Some('.') && is_initial;
        end += cluster_length(&run[end..]);
        part = end;
        if !run[end..].starts_with(is_alphanumeric) {
            return end;
        }
    }
}

/// The end of a number with its decimals, thousands separators, time or date fields and percent sign.
fn number_length(run: &str) -> usize {
    let digits = |from: usize| run[from..].chars().take_while(|&c| is_digit(c)).count();
    let mut end = extend(run, 0, is_digit);
    let lead = digits(0);
    let date = date_length(run);
    while let Some(separator) = run[end..].chars().next() {
        let field = end + separator.len_utf8();
        let joins = match (separator, digits(field)) {
            (_, 0) => false,
            ('.' | '．', _) => true,
            (',', 3) => lead <= 3,
            (':' | '：', 2) => lead <= 2,
            _ => end < date,
        };
        if !joins {
            return if "%‰".contains(narrow(separator)) { end + cluster_length(&run[end..]) } else { end };
        }
        end = extend(run, field, is_digit);
    }
    end
}

/// The length of a leading date such as `2024-5-17`, or 0.
fn date_length(run: &str) -> usize {
    let separator = run.as_bytes().get(4).copied().filter(|byte| b"-/".contains(byte));
    let Some(separator) = separator else { return 0 };
    let length = run.bytes().take(11).take_while(|&byte| byte.is_ascii_digit() || byte == separator).count();
    let mut fields = run[..length].split(char::from(separator)).map(str::len);
    match (fields.next(), fields.next(), fields.next()) {
        (Some(4), Some(month @ 1..=2), Some(day @ 1..=2)) => 6 + month + day,
        _ => 0,
    }
}

fn url_length(run: &str) -> Option<usize> {
    let starts_with = |prefix: &&&str| run.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    let prefix = ["http://", "https://", "ftp://", "www."].iter().find(starts_with)?.len();
    let (mut end, mut depth) = (None, 0_usize);
    for (at, byte) in run.bytes().enumerate().skip(prefix) {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' if depth > 0 => (depth, end) = (depth - 1, Some(at + 1)),
            b')' | b']' | b'"' | b'<' | b'>' => break,
            // Punctuation at the end belongs to the sentence.
            b'.' | b',' | b';' | b':' | b'!' | b'?' | b'\'' => {}
            _ if byte.is_ascii_graphic() => end = Some(at + 1),
            _ => break,
        }
    }
    end
}

fn address_length(run: &str) -> Option<usize> {
    const LONGEST_PART: usize = 64;
    let span = |text: &str, extra: &[u8]| {
        text.bytes().take(LONGEST_PART).take_while(|b| b.is_ascii_alphanumeric() || extra.contains(b)).count()
    };
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    let name = if run.starts_with(is_alphanumeric) { span(run, b"._%+-") } else { return None };
    let domain = run[name..].strip_prefix('@').filter(|domain| domain.starts_with(is_alphanumeric))?;
    let domain = domain[..span(domain, b".-")].trim_end_matches(['.', '-']);
    domain.contains('.').then_some(name + 1 + domain.len())
}
