//! Where the sentences of a paragraph end.

use super::characters::narrow;
use super::marks::{Pairing, is_closer, is_mark, is_quote, pairings};
use super::markup::{Tag, tag};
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

/// A longer quotation is a speech of several sentences, or its closing mark belongs to another.
const LONGEST_ENCLOSURE: usize = 120;
const ABBREVIATIONS: [&str; 25] = [
    "mr", "mrs", "ms", "dr", "prof", "st", "jr", "sr", "vs", "no", "vol", "fig", "eq", "inc", "ltd", "co", "corp",
    "etc", "al", "dept", "approx", "ph.d", "b.sc", "m.sc", "m.eng",
];

pub struct Paragraph<'a> {
    text: &'a str,
    units: &'a [Unit],
    options: &'a SplitOptions,
    pairings: Vec<Pairing>,
}

impl<'a> Paragraph<'a> {
    pub fn new(text: &'a str, units: &'a [Unit], options: &'a SplitOptions) -> Self {
        Self { text, units, options, pairings: pairings(units) }
    }

    pub fn sentence_ends(&self) -> Vec<usize> {
        let (mut ends, mut start, mut at) = (Vec::new(), 0, 0);
        while at < self.units.len() {
            let opener = at;
            if self.units[at].kind == Kind::Han {
                at += 1;
                continue;
            }
            let ends_here = match self.closer(at).filter(|&closer| self.is_kept_whole(opener, closer)) {
                Some(closer) => {
                    at = closer;
                    self.is_headline(start, opener, closer) || self.enclosure_ends_sentence(start, opener, closer)
                }
                None => self.is_stop(start, at),
            };
            at += 1;
            if ends_here {
                while let Some(end) = self.trailer_end(at) {
                    at = end;
                }
                if self.units.get(at).is_some_and(|next| !matches!(next.first, ',' | '、' | ';' | ':')) {
                    ends.push(at);
                    start = at;
                }
            }
        }
        ends.push(self.units.len());
        ends
    }

    /// The mark that closes the one at `at`.
    fn closer(&self, at: usize) -> Option<usize> {
        if let Pairing::Opens(closer) = self.pairings[at] { Some(closer as usize) } else { None }
    }

    /// The unit after `at`, if no white space lies between them.
    fn attached(&self, at: usize) -> Option<&Unit> {
        self.units.get(at + 1).filter(|next| self.units[at].touches(next))
    }

    fn tag(&self, at: usize) -> Option<Tag> {
        (self.units[at].kind == Kind::Markup).then(|| tag(self.units[at].text(self.text)))?
    }

    /// Whether `[` at `at` opens a Markdown link, as in `[说明](a.html)`.
    fn opens_link(&self, at: usize) -> bool {
        let next = self.closer(at).and_then(|closer| self.attached(closer));
        self.units[at].first == '[' && next.is_some_and(|next| next.text(self.text) == "(")
    }

    fn is_kept_whole(&self, opener: usize, closer: usize) -> bool {
        closer - opener <= LONGEST_ENCLOSURE
            && match self.units[opener].first {
                '"' => self.options.keep_western_quotes,
                mark if is_quote(mark) => self.options.keep_chinese_quotes,
                _ => self.options.keep_brackets,
            }
    }

    /// A news flash opens with its headline in `【】`. A short one is a tag on the sentence, such as `【公告】`.
    fn is_headline(&self, start: usize, opener: usize, closer: usize) -> bool {
        const SHORTEST: usize = 8;
        let inside = &self.units[opener + 1..closer];
        self.units[opener].first == '【'
            && (opener == start || self.units[opener - 1].first == '】' && self.closer(start) == Some(opener - 1))
            && (inside.len() >= SHORTEST || inside.iter().any(|unit| matches!(unit.first, ':' | ',')))
            && !self.attached(closer).is_some_and(|next| "的是等".contains(next.first))
    }

    /// `他说：“走吧。”` and `（完。）` end a sentence; `“走吧！”他说。` and `他喊着“加油！”跑了。` go on.
    fn enclosure_ends_sentence(&self, start: usize, opener: usize, closer: usize) -> bool {
        let last = (opener + 1..closer).rev().find(|&at| !is_closer(self.units[at].first));
        let Some(last) = last.filter(|&last| self.is_stop(opener, last)) else { return false };
        let mark = self.units[opener].first;
        let next = self.units.get(closer + 1).map(|unit| unit.first);
        if !is_quote(mark) {
            return opener == start && !"《〈`".contains(mark) && !self.opens_link(opener);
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
        if let Some(tag) = self.tag(at) {
            return tag.breaks_line && at > start;
        }
        // `‼️` may be a stop, or a bullet.
        if !is_mark(unit) && (unit.kind != Kind::Emoji || at == start) {
            return false;
        }
        let written = unit.text(self.text);
        let is_enabled = if written.is_ascii() && unit.first.is_ascii() {
            self.options.western_stops
        } else {
            self.options.chinese_stops
        };
        is_enabled
            && match unit.first {
                '!' | '?' if written.len() == 1 => !self.is_code(at),
                '。' | '!' | '?' => true,
                '.' if written.chars().count() == 1 => self.is_full_stop(start, at),
                '.' | '…' => self.is_final_ellipsis(start, at),
                _ => false,
            }
    }

    /// Whether the half-width `!` or `?` at `at` is part of code, as in `x != 0`, `a ? b : c` or `list.php?id=3`.
    fn is_code(&self, at: usize) -> bool {
        let unit = &self.units[at];
        // `??` and `!!` are operators too.
        let first = at - usize::from(at > 0 && self.units[at - 1].first == unit.first);
        let last = at + usize::from(self.attached(at).is_some_and(|next| next.first == unit.first));
        let (before, next) = (first.checked_sub(1).map(|before| &self.units[before]), self.attached(last));
        if next.is_some_and(|next| next.first == '=' || unit.first == '!' && self.opens_link(last + 1)) {
            return true;
        }
        let Some(before) = before else { return next.is_some_and(|next| next.kind == Kind::Word) };
        let is_identifier = |unit: &Unit| unit.kind == Kind::Word && unit.first.is_lowercase();
        if !before.touches(&self.units[first]) {
            let is_operand = |unit: &Unit| unit.kind != Kind::Han && !unit.first.is_uppercase();
            return next.is_some_and(is_identifier)
                || before.first.is_ascii()
                    && self.units.get(last + 1).is_some_and(|u| u.first.is_ascii() && is_operand(u));
        }
        let chains = || self.attached(last + 1).is_some_and(is_identifier);
        match (before.kind, next) {
            (Kind::Word, Some(next)) if next.first == '.' => chains(),
            (Kind::Word, Some(next)) => {
                is_identifier(next) || next.first == '>' || is_identifier(before) && next.text(self.text) == "("
            }
            _ => {
                matches!(before.first, '<' | '(' | '[' | '=' | '&' | '#' | '$' | '/' | '\\') && before.kind != Kind::Han
            }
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
            // `items[0].name`, `open().read()` and `user?.name` are code.
            _ => is_spaced || !before.first.is_ascii() || !next.is_some_and(|next| next.first.is_lowercase()),
        }
    }

    fn is_extension(&self, at: usize) -> bool {
        self.units[at].first.is_lowercase() || self.units[at].text(self.text) == "NET"
    }

    /// The end of what stays with the sentence before `at`: a further stop, closing mark, emoji, citation or emoticon.
    fn trailer_end(&self, at: usize) -> Option<usize> {
        let unit = self.units.get(at)?;
        let is_attached = self.units[at - 1].touches(unit);
        let trails = match unit.first {
            '[' | '【' | '〔' => return self.note_end(at),
            '"' | '\'' => is_attached && self.closer(at).is_none(),
            '!' => !(self.attached(at).is_some() && self.opens_link(at + 1)),
            '。' | '?' | '.' | '…' => true,
            '~' | '¹' | '²' | '³' | '⁰' | '⁴'..='⁹' => is_attached,
            _ if unit.kind == Kind::Han => false,
            _ if let Some(tag) = self.tag(at) => {
                return if tag.closes { Some(at + 1) } else { self.superscript_end(at) };
            }
            mark => {
                is_closer(mark)
                    || is_attached && (unit.kind == Kind::Emoji || self.pairings[at] == Pairing::ClosesEmphasis)
            }
        };
        trails.then_some(at + 1)
    }

    /// The end of a citation such as `[1]` or `[注2]`, or of an emoticon such as `[耶]`, that opens at `at`.
    fn note_end(&self, at: usize) -> Option<usize> {
        const LONGEST_NOTE: usize = 7;
        const LONGEST_EMOTICON: usize = 4;
        let closer = self
            .closer(at)
            .filter(|&closer| (2..=LONGEST_NOTE + 1).contains(&(closer - at)) && !self.opens_link(at))?;
        let inside = &self.units[at + 1..closer];
        let is_citation = inside.iter().all(|unit| unit.kind == Kind::Number || ",-–~、^注註".contains(unit.first));
        let is_emoticon = self.units[at].first == '[' && inside.len() <= LONGEST_EMOTICON;
        let next = self.units.get(closer + 1);
        // A paragraph that opens with `[1]` or `[目的]` labels its items so.
        let is_label = self.units[0].first == self.units[at].first || !self.units[at - 1].touches(&self.units[at]);
        let leads_on = next.is_some_and(|next| !is_mark(next));
        ((is_citation || is_emoticon) && !(is_label && leads_on)).then_some(closer + 1)
    }

    /// The end of a short `<sup>…</sup>` that opens at `at`.
    fn superscript_end(&self, at: usize) -> Option<usize> {
        const LONGEST: usize = 10;
        let is = |at: usize, tag: &str| self.units[at].text(self.text).eq_ignore_ascii_case(tag);
        let closer = (at..self.units.len()).take(LONGEST).find(|&closer| is(closer, "</sup>"))?;
        is(at, "<sup>").then_some(closer + 1)
    }
}
