//! The grammar of times, durations, sums of money, percentages and quantities. It reads a sentence's words and 863 tags.
//!
//! At each word, `times` and `qualifiers` both try to read on, and the longer reading wins. Every rule looks a bounded
//! way ahead and behind, so time is linear.

mod amounts;
mod calendar;
mod clocks;
mod dates;
mod found;
mod line;
mod measures;
mod numerals;
mod qualifiers;
pub(crate) mod reading;
#[cfg(test)]
mod tests;
mod times;
mod years;

use calendar::Moment;
pub use calendar::Now;
use found::{Found, Label};
use line::{Cursor, Line, folded};
pub use reading::{Reading, Value};

use crate::text::characters::is_currency_sign;
use crate::{Sentence, Span, Word};

/// The scheme whose entities include the grammar's.
pub const DETAILED: &str = "detailed";

/// Adds the grammar's entities to those of a sentence of `text`. None overlaps a name, such as the title 《三天两夜》.
pub fn add_values(sentence: &mut Sentence, text: &str, now: Option<Now>) {
    let Sentence { words, entities: Some(entities), .. } = sentence else { return };
    let mut candidates = (0..words.len()).filter(|&word| may_start(&words[word])).peekable();
    if candidates.peek().is_none() {
        return;
    }
    let (line, names) = (Line::new(words), entities.len());
    let (mut read, mut taken) = (0, 0);
    let (mut last_time, mut absorbed) = (None, Vec::new());
    for cursor in candidates.map(|word| line.at_word(word)) {
        if cursor.at < read {
            continue;
        }
        let listed = last_time.filter(|_| matches!(&cursor.before()[read..], "、" | "和" | "及" | "与" | "或"));
        let Some(found) = longest(cursor, now, listed) else { continue };
        (read, last_time) = (found.end.at, found.moment);
        let Some(label) = found.label else { continue };
        let (words, bytes) = line.locate(if found.start.at < taken { cursor } else { found.start }, found.end);
        let overlapping = entities[..names].partition_point(|name| name.end <= bytes.start)
            ..entities[..names].partition_point(|name| name.start < bytes.end);
        // The place in `10新加坡元` is part of the currency.
        let is_in_sum = |name: &Span| label == Label::Money && bytes.start < name.start && name.end <= bytes.end;
        if entities[overlapping.clone()].iter().all(is_in_sum)
            && let Some(text) = text.get(bytes.clone())
        {
            let (start, end, reading) = (bytes.start, bytes.end, found.reading.boxed());
            entities.push(Span { label: label.name().into(), text: text.into(), start, end, words, reading });
            absorbed.extend(overlapping);
            taken = read;
        }
    }
    absorbed.into_iter().rev().for_each(|name| drop(entities.swap_remove(name)));
    entities.sort_by_key(|entity| entity.start);
}

/// A quick test that passes over most words.
fn may_start(word: &Word) -> bool {
    let mut characters = word.text.chars().map(folded);
    let first = characters.next().unwrap_or(' ');
    match word.pos.as_deref().unwrap_or_default() {
        "m" | "nt" | "" => true,
        _ if first.is_ascii_digit() || is_currency_sign(first) => true,
        _ if first.is_ascii() => first.is_ascii_uppercase() && word.text.len() <= 3,
        _ => {
            numerals::starts_number(first)
                || matches!(
                    first,
                    '上' | '下' | '本' | '这' | '前' | '后' | '今' | '明' | '昨' | '半' | '负' | '差' | '第' | '首'
                )
                || matches!(first, '周' | '星' | '礼' | '农' | '阴' | '早' | '晚' | '近' | '最')
                || matches!(
                    word.text.as_str(),
                    "大" | "大前天"
                        | "大后天"
                        | "公元"
                        | "公元前"
                        | "民国"
                        | "民國"
                        | "人民币"
                        | "人民幣"
                        | "美金"
                        | "港币"
                        | "港幣"
                        | "新台币"
                        | "新台幣"
                        | "新臺幣"
                        | "台币"
                        | "台幣"
                )
                || word.text.ends_with(['节', '節'])
        }
    }
}

fn longest<'a>(start: Cursor<'a>, now: Option<Now>, listed: Option<Moment>) -> Option<Found<'a>> {
    let before = start.before();
    // `第3天` is an ordinal, and `1/3` a fraction.
    let is_part =
        |mark: char| before.strip_suffix(mark).is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_alphanumeric()));
    let is_amount = !before.ends_with('第') && (start.is_spaced() || !is_part('/') && !is_part('.'));
    // `上万` and `近百` are one word.
    let mut number = start;
    number.attempt(|cursor| {
        cursor.one_of("上近超逾约好过").filter(|_| !cursor.is_between_words() && cursor.word().tag == "m")
    });
    let amount =
        qualifiers::qualified_amount(number).map(|found| Found { label: found.label.filter(|_| is_amount), ..found });
    match (times::time_or_range(start, now, listed), amount) {
        (Some(time), Some(amount)) if amount.end.at > time.end.at && amount.label.is_some() => {
            // `2019年以上` is no length of time, but `3至5日` and `一点五公里` are what they seem.
            let only_adds_bound = amount.end.since(time.end).starts_with(['以', '及', '多', '上']);
            Some(if only_adds_bound { time } else { amount })
        }
        (time, amount) => time.or(amount),
    }
}
