//! What surrounds an amount: a range, a bound, an approximation, or what it is for each of.

use super::amounts::{Amount, Measure, amount, denominator};
use super::found::{Found, Label};
use super::line::Cursor;
use super::numerals::Number;
use super::reading::{Reading, Value};
use crate::Text;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    Low,
    High,
    Near,
}

#[rustfmt::skip]
const BEFORE: &[(&[&str], Bound)] = &[
    (&["超过", "超", "逾", "高于", "大于", "多于", "至少", "最少", "最低", "起码", "突破", ">", "≥"], Bound::Low),
    (&["不足", "不到", "低于", "少于", "小于", "至多", "最多", "最高", "未满", "不满", "<", "≤"], Bound::High),
    (&["约", "大约", "大概", "近", "将近", "接近", "约合", "约莫", "差不多", "≈"], Bound::Near),
];
const AFTER: &[(&[&str], Bound)] = &[
    (&["以上", "及以上", "或以上", "多", "有余", "出头"], Bound::Low),
    (&["以下", "及以下", "或以下", "以内"], Bound::High),
    (&["左右", "上下", "附近"], Bound::Near),
];

/// The mark or word between the ends of a range.
pub fn range_mark(cursor: &mut Cursor) -> bool {
    cursor.any(&["-", "--", "~", "至", "到"])
}

/// The amount or range at the cursor. What is found may start earlier, with a word such as `约`.
pub fn qualified_amount<'a>(start: Cursor<'a>) -> Option<Found<'a>> {
    let mut end = start;
    let mut first = amount(&mut end)?;
    let mut per = denominator_of(&first, &mut end);
    let last = end.attempt(|cursor| range_end(start, cursor, &mut first));
    per = per.or_else(|| denominator_of(&first, &mut end));
    let Amount { number, measure } = first;

    let (start, before) = bound_before(start, number).map_or((start, None), |(start, bound)| (start, Some(bound)));
    let after = end.attempt(|cursor| {
        // In `3天多云` and `5人多次` it belongs to what follows.
        let is_more = cursor.peek() == '多';
        cursor
            .whole_phrase(AFTER)
            .filter(|_| !is_more || !matches!(cursor.word().tag, "q" | "v") && measure != Measure::None)
    });
    let is_bounded = before.or(after).is_some() || number.is_exceeded;
    // `万元` heads a table's column, and `百年` and `千里` are figures of speech.
    if number.lacks_digit
        && !is_bounded
        && !(number.scale > 1.0 && number.low > number.scale && measure != Measure::None)
    {
        return None;
    }
    let (label, unit) = match &measure {
        Measure::Money(code) => (Label::Money, Some(Text::from(*code)).filter(|code| !code.is_empty())),
        Measure::Percent(_) => (Label::Percent, None),
        Measure::Duration(..) => (Label::Duration, None),
        Measure::Quantity(unit) => (Label::Quantity, Some(unit.clone())),
        Measure::None if number.scale > 1.0 && end.is_between_words() => (bare_label(start, end, number), None),
        Measure::None => return Some(Found { label: None, start, end, reading: Reading::default(), moment: None }),
    };
    let value = |count: f64, measure: &Measure| match measure {
        Measure::Duration(period, _, shorter) => Value::Iso(Amount::iso_duration(count.abs(), *period, shorter)),
        _ => Value::number(count),
    };
    let has = |bound| before == Some(bound) || after == Some(bound);
    let per = per.or_else(|| each_before(start, label));
    let mut reading = Reading { unit, per, approximate: has(Bound::Near) || number.is_unknown, ..Reading::default() };
    let (low, high) = (Some(value(number.low, &measure)), Some(value(number.high, &measure)));
    match last {
        _ if number.is_unknown => {}
        Some(last) if last.number.high < number.low && last.measure == measure => {
            (reading.low, reading.high) = (Some(value(last.number.low, &measure)), high);
        }
        Some(last) => (reading.low, reading.high) = (low, Some(value(last.number.high, &last.measure))),
        None if has(Bound::High) => reading.high = high,
        None if has(Bound::Low) || number.is_exceeded => reading.low = low,
        None if number.low < number.high => (reading.low, reading.high) = (low, high),
        None => reading.value = low,
    }
    Some(Found { label: Some(label), start, end, reading, moment: None })
}

fn denominator_of(amount: &Amount, cursor: &mut Cursor) -> Option<Text> {
    (!matches!(amount.measure, Measure::None | Measure::Percent(_))).then(|| denominator(cursor))?
}

/// The second end of a range. The first takes from it what it lacks: `3至5万元` starts at 30,000 yuan.
fn range_end(start: Cursor, cursor: &mut Cursor, first: &mut Amount) -> Option<Amount> {
    let is_word = cursor.sees(&["至", "到"]);
    // Laws write `二倍以上五倍以下`.
    let is_legal = cursor.eat("以上");
    let mut last = (is_legal || range_mark(cursor)).then(|| amount(cursor))??;
    (!is_legal || cursor.eat("以下")).then_some(())?;
    let mut number = first.number;
    if last.measure == Measure::None
        && matches!(first.measure, Measure::Money(_))
        && start.peek().is_ascii_punctuation()
    {
        last.measure = first.measure.clone();
    }
    let measure = match (&first.measure, &last.measure) {
        (Measure::None, Measure::Percent(factor) | Measure::Duration(_, factor, _)) => {
            number = number.times(*factor);
            last.measure.clone()
        }
        (Measure::None, _) | (Measure::Money("CNY"), Measure::Money(_)) => last.measure.clone(),
        (Measure::Percent(_), Measure::None) if start.sees(&["百分之"]) => {
            last.measure = first.measure.clone();
            first.measure.clone()
        }
        (Measure::Duration(longer, ..), Measure::Duration(period, ..)) if period <= longer => first.measure.clone(),
        (a, b) if a == b => last.measure.clone(),
        _ => return None,
    };
    let scaled = number.times(last.number.scale);
    if first.measure == Measure::None && number.scale == 1.0 && scaled.low.abs() <= last.number.high.abs() {
        number = scaled;
    }
    number.scale = last.number.scale;
    // `增加3亿元至58亿元` gives a change and its result.
    let is_change = is_word
        && first.measure != Measure::None
        && !matches!(measure, Measure::Percent(_) | Measure::Duration(..))
        && last.number.low > 3.0 * number.low.abs()
        && start.previous().text.ends_with(['加', '少', '涨', '跌', '升', '降', '调', '增', '减', '高']);
    let rises = number.low < last.number.high || number.low < 0.0 || measure != last.measure;
    (rises && !is_change).then(|| {
        *first = Amount { number: Number { lacks_digit: false, ..number }, measure };
        last
    })
}

/// The words before an amount that bound it, such as `约为` or `不得低于`, and where they start.
fn bound_before(start: Cursor, number: Number) -> Option<(Cursor, Bound)> {
    let ending = |cursor: Cursor, spellings: &[&str]| {
        spellings.iter().filter(|text| cursor.before().ends_with(**text)).map(|text| text.len()).max()
    };
    if number.lacks_digit && start.before().ends_with(['上', '过']) && start.previous().text.starts_with(['上', '过'])
    {
        return Some((start.back('上'.len_utf8()), Bound::Low));
    }
    let end = start.back(ending(start, &["为", "有", "达", "是", "在", "了", "达到"]).unwrap_or(0));
    let found = BEFORE.iter().filter_map(|&(spellings, bound)| Some((ending(end, spellings)?, bound)));
    let (length, bound) = found.max_by_key(|&(length, _)| length)?;
    let cue = end.back(length);
    let negation = ending(cue, &["不", "未", "没", "没有", "不得", "不能", "不应", "不会", "不宜", "不可", "不要"]);
    // `最高为5元` names the highest, and `英超` and `附近` only end like a bound.
    let is_cue = (end.at == start.at || bound == Bound::Near || !end.since(cue).starts_with('最'))
        && (cue.is_between_words()
            || negation.is_some()
            || cue.before().ends_with(['涨', '跌', '增', '降', '升', '减']));
    is_cue.then(|| match (negation, bound) {
        (Some(length), Bound::Low) => (cue.back(length), Bound::High),
        (Some(length), Bound::High) => (cue.back(length), Bound::Low),
        _ => (cue, bound),
    })
}

/// The `股` of `每股收益0.5元`, or the `小时` of `每小时120公里`.
fn each_before(start: Cursor, label: Label) -> Option<Text> {
    let reach = match label {
        Label::Money => 7,
        Label::Quantity => 2,
        _ => return None,
    };
    let mut length = 0;
    start.clause_before().take(reach).find(|word| {
        length += word.text.len();
        word.text.starts_with('每')
    })?;
    let mut cursor = start.word_start().back(length);
    denominator(&mut cursor).filter(|_| cursor.at <= start.at)
}

/// A large number with no measure is money after a word of money, as in `营收3.5亿`, or if it is in trillions.
fn bare_label(start: Cursor, end: Cursor, number: Number) -> Label {
    const CUES: [char; 16] =
        ['价', '额', '资', '款', '金', '费', '薪', '税', '债', '润', '利', '亏', '赚', '值', '币', '购'];
    let is_money = |word: &str| {
        word.contains(CUES)
            || matches!(word, "营收" | "收入" | "票房" | "流入" | "流出" | "成交" | "买入" | "卖出" | "成本")
    };
    let counts_next = end.word().is_noun() && !is_money(end.word().text);
    let is_near_money = is_money(end.word().text) || start.clause_before().any(|word| is_money(word.text));
    if (is_near_money || number.scale >= 1e12) && !counts_next { Label::Money } else { Label::Quantity }
}
