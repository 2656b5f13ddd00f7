//! Units: the pieces that no word may cut. Each is one position in the encoder.

use std::ops::Range;

use super::characters::{
    is_blank, is_common_han, is_currency_sign, is_decoration, is_digit, is_han, is_letter, is_pictograph,
    is_punctuation, narrow,
};
use super::clusters::{cluster_end, extend, is_plain};
use super::links::{address_length, url_length};
use super::words::word_length;
use super::{markup, numbers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Han,
    /// Starts with a letter, or is a number with a capital suffix such as `5G`.
    Word,
    /// With its sign or currency sign.
    Number,
    /// A URL or an e-mail address.
    Link,
    Emoji,
    Punctuation,
    Symbol,
    /// An HTML tag or character reference.
    Markup,
}

/// A grapheme cluster, number, foreign word or link, by its byte offsets. Texts are limited so that these fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    start: u32,
    end: u32,
    /// The first character in its usual form, or the one that the unit stands for: `"` for `&quot;`.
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
            Kind::Link | Kind::Emoji | Kind::Markup => true,
            Kind::Punctuation => ",。、;!?\"“”‘’「」『』《》〈〉()[]{}【】〔〕〖〗".contains(self.first),
            _ => false,
        }
    }

    /// Whether no white space lies between this unit and the next.
    pub fn touches(&self, next: &Unit) -> bool {
        self.end == next.start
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
    let (mut runs, mut rest) = (runs(part), 0..0);
    std::iter::from_fn(move || {
        if rest.is_empty() {
            rest = runs.next()?;
        }
        let run = &part[rest.clone()];
        let mut characters = run.chars();
        let written = characters.next()?;
        let is_usual = is_common_han(written)
            && numbers::financial_digit(written).is_none()
            && characters.next().is_none_or(is_plain);
        let (length, kind, first) = if is_usual {
            (written.len_utf8(), Kind::Han, written)
        } else {
            leading_unit(&part[..rest.start], run, written)
        };
        let start = offset + rest.start;
        rest.start += length;
        Some(Unit { start: start as u32, end: (start + length) as u32, first, kind })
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
    let (mut in_emoji, mut at) = (false, 0);
    loop {
        // The bytes that start U+4000 to U+9FFF, which hold no white space or emoji. Skipping them needs no decoding.
        while let Some(0xe4..=0xe9) = text.as_bytes().get(at) {
            (in_emoji, at) = (false, at + 3);
        }
        let Some(c) = text[at..].chars().next() else { return at };
        let is_emoji_glue = in_emoji
            && match c {
                '\u{200d}' => text[at + c.len_utf8()..].starts_with(is_pictograph),
                _ => ('\u{e0020}'..='\u{e007f}').contains(&c),
            };
        if !is_emoji_glue {
            if is_blank(c) {
                return at;
            }
            in_emoji = !is_plain(c) && (is_pictograph(c) || in_emoji && is_decoration(c));
        }
        at += c.len_utf8();
    }
}

/// The length, kind and `first` of the unit that opens `run` with the character `written`, after the text `before`.
fn leading_unit(before: &str, run: &str, written: char) -> (usize, Kind, char) {
    let (first, cluster) = (narrow(written), cluster_end(run, 0));
    let with_last_cluster = |length: usize| cluster_end(run, length - 1);
    let (length, kind) = if matches!(written, '，' | '、' | '“' | '”' | '：' | '（' | '）') {
        (cluster, Kind::Punctuation)
    } else if is_han(written) {
        let amount = numbers::financial_digit(written).and_then(|digit| Some((numbers::financial_length(run)?, digit)));
        return amount.map_or((cluster, Kind::Han, first), |(length, digit)| (length, Kind::Number, digit));
    } else if run[..cluster].ends_with('\u{20e3}') && !run[cluster..].starts_with(is_digit) {
        (cluster, Kind::Emoji)
    } else if let Some(length) = url_length(run).or_else(|| address_length(run)) {
        // The last character may bear a mark, or run on into full-width digits.
        let runs_on =
            run.as_bytes()[length - 1].is_ascii_alphanumeric() && !run[length..].starts_with(|c: char| c.is_ascii());
        (if runs_on { word_length(run, length - 1) } else { with_last_cluster(length) }, Kind::Link)
    } else if let Some(length) = numbers::typed_zeros_length(before, run) {
        return (length, Kind::Han, '〇');
    } else if is_letter(written) {
        (word_length(run, 0), Kind::Word)
    } else if is_digit(written) {
        numeric_unit(run, numbers::number_length(run))
    } else if let Some(length) = numbers::prefixed_length(before, run) {
        numeric_unit(run, length)
    } else if let Some((length, c)) = markup::reference(run) {
        return (with_last_cluster(length), if is_han(c) { Kind::Han } else { Kind::Markup }, narrow(c));
    } else if let Some(tag) = markup::tag(run) {
        return (with_last_cluster(tag.length), Kind::Markup, markup::DIVIDER);
    } else if is_pictograph(written) && !(is_punctuation(written) && cluster == written.len_utf8()) {
        (cluster, Kind::Emoji)
    } else if is_punctuation(first) || first == '`' {
        // Ellipses, dashes and ruled lines repeat one character.
        let repeats = matches!(first, '.' | '。' | '…' | '—' | '-' | '_' | '*' | '`');
        (if repeats { extend(run, 0, |c| c == written) } else { cluster }, Kind::Punctuation)
    } else {
        // Corpora have too few currency signs for a model to learn each.
        return (cluster, Kind::Symbol, if is_currency_sign(written) { '$' } else { first });
    };
    (length, kind, first)
}

/// A number of this length, or the word that it opens, such as `5G` or `600123.SH`.
fn numeric_unit(run: &str, length: usize) -> (usize, Kind) {
    if run[length..].starts_with(|c: char| c.is_uppercase() && is_letter(c)) {
        (word_length(run, length), Kind::Word)
    } else {
        numbers::stock_code_length(run, length).map_or((length, Kind::Number), |length| (length, Kind::Word))
    }
}
