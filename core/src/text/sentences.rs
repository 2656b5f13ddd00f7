//! Where sentences end, and where a sentence that is too long is best cut.

use std::ops::Range;

use super::characters::{is_line_break, narrow};
use super::units::{Kind, Unit};

/// How text is split into sentences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SplitOptions {
    /// Cut longer sentences at their best internal boundaries. Counts code points; a unit is never cut.
    pub max_length: Option<usize>,
    /// The text is wrapped at a fixed width, so a single line break ends nothing.
    pub hard_wrapped: bool,
    /// `。！？…` end sentences.
    pub chinese_stops: bool,
    /// `.!?` end sentences.
    pub western_stops: bool,
    /// Stops inside `“”`, `‘’`, `「」` and `『』` end nothing.
    pub keep_chinese_quotes: bool,
    /// Stops inside `""` end nothing.
    pub keep_western_quotes: bool,
    /// Stops inside brackets and title marks end nothing.
    pub keep_brackets: bool,
}

impl Default for SplitOptions {
    fn default() -> Self {
        Self {
            max_length: None,
            hard_wrapped: false,
            chinese_stops: true,
            western_stops: true,
            keep_chinese_quotes: true,
            keep_western_quotes: true,
            keep_brackets: true,
        }
    }
}

const QUOTES: [(char, char); 4] = [('“', '”'), ('‘', '’'), ('「', '」'), ('『', '』')];
const BRACKETS: [(char, char); 7] =
    [('(', ')'), ('[', ']'), ('{', '}'), ('【', '】'), ('〔', '〕'), ('《', '》'), ('〈', '〉')];
/// A longer quotation is a speech of several sentences, or its closing mark belongs to another.
const LONGEST_ENCLOSURE: usize = 120;
const ABBREVIATIONS: [&str; 22] = [
    "mr", "mrs", "ms", "dr", "prof", "st", "jr", "sr", "vs", "no", "vol", "fig", "eq", "inc", "ltd", "co", "corp",
    "etc", "al", "dept", "approx", "ph.d",
];

/// The sentences of a text, as ranges of its units.
pub fn split(text: &str, units: &[Unit], options: &SplitOptions) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for end in 1..=units.len() {
        if end == units.len() || ends_paragraph(units[end - 1].gap(&units[end], text), options) {
            let paragraph = Paragraph { text, units: &units[start..end], options };
            let offset = start;
            for stop in paragraph.sentence_ends() {
                sentences.push(start..offset + stop);
                start = offset + stop;
            }
        }
    }
    let Some(limit) = options.max_length else { return sentences };
    let size = |index: usize| {
        let from = if index == 0 { units[0].start() } else { units[index - 1].end() };
        text[from..units[index].end()].chars().count()
    };
    sentences.into_iter().flat_map(|range| pieces(range, limit, size, |at| cut_quality(units, at))).collect()
}

fn ends_paragraph(gap: &str, options: &SplitOptions) -> bool {
    let breaks = || gap.matches(is_line_break).count() - gap.matches("\r\n").count();
    !gap.is_empty() && breaks() > usize::from(options.hard_wrapped)
}

struct Paragraph<'a> {
    text: &'a str,
    units: &'a [Unit],
    options: &'a SplitOptions,
}

impl Paragraph<'_> {
    fn sentence_ends(&self) -> Vec<usize> {
        let closers = self.closers();
        let (mut ends, mut at) = (Vec::new(), 0);
        while at < self.units.len() {
            let start = ends.last().copied().unwrap_or(0);
            let opener = at;
            let ends_here = match closers[at].filter(|&closer| self.is_kept_whole(opener, closer)) {
                Some(closer) => {
                    at = closer;
                    self.enclosure_ends_sentence(start, opener, closer)
                }
                None => self.is_stop(start, at),
            };
            at += 1;
            if ends_here {
                while at < self.units.len() && self.trails_stop(at, &closers) {
                    at += 1;
                }
                if self.units.get(at).is_some_and(|next| !",、;:".contains(next.first)) {
                    ends.push(at);
                }
            }
        }
        ends.push(self.units.len());
        ends
    }

    /// For each opening mark, the mark that closes it.
    fn closers(&self) -> Vec<Option<usize>> {
        const DEEPEST: usize = 8;
        let mut closers = vec![None; self.units.len()];
        let mut open: Vec<(usize, char)> = Vec::new();
        for (at, unit) in self.units.iter().enumerate().filter(|(_, unit)| unit.kind == Kind::Punctuation) {
            if let Some(depth) = open.iter().rposition(|&(_, closer)| closer == unit.first) {
                closers[open[depth].0] = Some(at);
                open.truncate(depth);
            } else if let Some(closer) = closer_of(unit.first) {
                if open.len() == DEEPEST {
                    open.remove(0);
                }
                open.push((at, closer));
            }
        }
        closers
    }

    fn is_kept_whole(&self, opener: usize, closer: usize) -> bool {
        closer - opener <= LONGEST_ENCLOSURE
            && match self.units[opener].first {
                '"' => self.options.keep_western_quotes,
                mark if is_quote(mark) => self.options.keep_chinese_quotes,
                _ => self.options.keep_brackets,
            }
    }

    /// `他说：“走吧。”` and `（完。）` end a sentence; `“走吧！”他说。` and `他喊着“加油！”跑了。` go on.
    fn enclosure_ends_sentence(&self, start: usize, opener: usize, closer: usize) -> bool {
        let last = (opener + 1..closer).rev().find(|&at| !is_closer(self.units[at].first));
        let Some(last) = last.filter(|&last| self.is_stop(opener, last)) else { return false };
        let mark = self.units[opener].first;
        let next = self.units.get(closer + 1).map(|unit| unit.first);
        if !is_quote(mark) {
            return opener == start && !"《〈".contains(mark);
        }
        if next.is_some_and(is_quote) {
            return true;
        }
        if opener > start && ":,".contains(self.units[opener - 1].first) {
            return next != Some('的');
        }
        (opener == start || self.units[last].first == '。') && next != Some('的') && !self.names_speaker(closer + 1)
    }

    /// Whether the short clause at `from` is like `他笑着说。`
    fn names_speaker(&self, from: usize) -> bool {
        const LONGEST_CLAUSE: usize = 20;
        let rest = &self.units[from..];
        let length = rest.iter().take(LONGEST_CLAUSE).take_while(|unit| unit.kind != Kind::Punctuation).count();
        let introduces_next = rest.get(length).is_some_and(|unit| unit.first == ':' || is_quote(unit.first));
        length > 0 && !introduces_next && "说說道问問喊叫答想".contains(rest[length - 1].first)
    }

    /// Whether the unit `at` ends the sentence that began at `start`.
    fn is_stop(&self, start: usize, at: usize) -> bool {
        let unit = &self.units[at];
        if unit.kind != Kind::Punctuation {
            return false;
        }
        let written = unit.text(self.text);
        let is_enabled = if written.is_ascii() { self.options.western_stops } else { self.options.chinese_stops };
        is_enabled
            && match unit.first {
                '。' | '!' | '?' => true,
                '.' if written.chars().count() == 1 => self.is_full_stop(start, at),
                '.' | '…' => self.is_final_ellipsis(start, at),
                _ => false,
            }
    }

    /// An ellipsis ends a clause of some length, but not a hesitation (`我……我不去`) or a list (`桃、李……等`).
    fn is_final_ellipsis(&self, start: usize, at: usize) -> bool {
        const SHORTEST_CLAUSE: usize = 4;
        let next = self.units.get(at + 1);
        next.is_some_and(|unit| is_closer(unit.first))
            || at - start >= SHORTEST_CLAUSE && next.is_none_or(|unit| !"等的都".contains(unit.first))
    }

    fn is_full_stop(&self, start: usize, at: usize) -> bool {
        if at == start {
            return false;
        }
        let before = &self.units[at - 1];
        let next = self.units.get(at + 1);
        let is_spaced = next.is_none_or(|next| next.start() > self.units[at].end());
        let opens_item = at - 1 == start || {
            let earlier = &self.units[at - 2];
            earlier.kind == Kind::Punctuation && !is_closer(earlier.first) || earlier.end() < before.start()
        };
        let next_kind = next.map(|unit| unit.kind);
        match before.kind {
            Kind::Number => !opens_item || before.text(self.text).chars().count() > 2,
            Kind::Word => {
                let word: String = before.text(self.text).chars().take(8).map(narrow).collect();
                let is_abbreviation = word.len() == 1 || ABBREVIATIONS.contains(&word.to_ascii_lowercase().as_str());
                !is_abbreviation && !next.is_some_and(|unit| unit.first.is_lowercase())
            }
            // `一.总则` numbers an item, and `报告.docx` names a file.
            Kind::Han => !(at - 1 == start || !is_spaced && next_kind == Some(Kind::Word) && self.is_extension(at + 1)),
            _ => true,
        }
    }

    fn is_extension(&self, at: usize) -> bool {
        self.units[at].first.is_lowercase() || self.units[at].text(self.text) == "NET"
    }

    /// Further stops, closing marks and emoji stay with the sentence before.
    fn trails_stop(&self, at: usize, closers: &[Option<usize>]) -> bool {
        let unit = &self.units[at];
        let is_attached = self.units[at - 1].end() == unit.start();
        match unit.first {
            '"' | '\'' => is_attached && closers[at].is_none(),
            mark => {
                "。!?.…".contains(mark) || is_closer(mark) || is_attached && (mark == '~' || unit.kind == Kind::Emoji)
            }
        }
    }
}

fn closer_of(opener: char) -> Option<char> {
    QUOTES.iter().chain(&BRACKETS).chain(&[('"', '"')]).find(|pair| pair.0 == opener).map(|pair| pair.1)
}

fn is_closer(mark: char) -> bool {
    QUOTES.iter().chain(&BRACKETS).any(|pair| pair.1 == mark)
}

fn is_quote(opener: char) -> bool {
    opener == '"' || QUOTES.iter().any(|pair| pair.0 == opener)
}

/// How good a cut just before the unit `at` is: higher after stronger punctuation.
pub fn cut_quality(units: &[Unit], at: usize) -> u8 {
    let (before, after) = (&units[at - 1], &units[at]);
    if after.kind == Kind::Punctuation && closer_of(after.first).is_none() {
        return 1;
    }
    let mark = if is_closer(before.first) && at > 1 { units[at - 2].first } else { before.first };
    match mark {
        '。' | '!' | '?' | '…' => 8,
        ';' => 7,
        ',' | ':' => 6,
        _ if before.end() < after.start() => 5,
        _ if before.kind == Kind::Punctuation && closer_of(before.first).is_none() => 4,
        // These seldom begin a longer word, so a word most likely ends after them.
        '的' | '了' | '们' | '們' => 3,
        _ => 2,
    }
}

/// Cuts `items` into pieces whose sizes sum to at most `limit`, each time at the best place that leaves a piece of at
/// least a quarter of that. An item larger than the limit is a piece of its own.
pub fn pieces(
    items: Range<usize>,
    limit: usize,
    size: impl Fn(usize) -> usize,
    quality: impl Fn(usize) -> u8,
) -> Vec<Range<usize>> {
    let (mut pieces, mut start) = (Vec::new(), items.start);
    while start < items.end {
        let (mut end, mut total) = (start + 1, size(start));
        while end < items.end && total + size(end) <= limit {
            total += size(end);
            end += 1;
        }
        if end < items.end {
            end = (start + (end - start).div_ceil(4)..=end).max_by_key(|&at| quality(at)).unwrap_or(end);
        }
        pieces.push(start..end);
        start = end;
    }
    pieces
}
