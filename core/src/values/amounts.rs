//! One number with its measure: a sum of money, a percentage, a duration or a quantity.

use std::fmt::Write;

use super::line::Cursor;
use super::measures::{CENTS, CLASSIFIERS, CURRENCIES, CURRENCY_SIGNS, MEASURES, PERIODS, Period};
use super::numerals::{Number, digits, field, han_digit, number, spelt_digits, starts_number};
use super::reading::rounded;
use crate::Text;

#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    /// An ISO 4217 code, or nothing if the text leaves it open.
    Money(&'static str),
    /// With what its number was multiplied by.
    Percent(f64),
    /// With what its number was multiplied by, and any shorter periods that follow, as in `1小时30分钟`.
    Duration(Period, f64, Vec<(f64, Period)>),
    Quantity(Text),
    /// A number alone.
    None,
}

#[derive(Clone)]
pub struct Amount {
    pub number: Number,
    pub measure: Measure,
}

impl Amount {
    /// The duration in ISO 8601, with `count` of its first period.
    pub fn iso_duration(count: f64, period: Period, shorter: &[(f64, Period)]) -> Text {
        let mut parts = [&[(count, period)], shorter].concat();
        // Weeks stand only alone.
        if let [(weeks, Period::Week), (days, Period::Day), ..] = parts[..] {
            parts.splice(..2, [(7.0 * weeks + days, Period::Day)]);
        }
        let mut text = Text::const_new("P");
        for (count, period) in parts {
            let opens_time = period >= Period::Hour && !text.contains('T');
            let _ = write!(text, "{}{}{}", if opens_time { "T" } else { "" }, rounded(count), period.letter());
        }
        text
    }
}

/// A number with its sign and whatever measure it has.
pub fn amount(cursor: &mut Cursor) -> Option<Amount> {
    cursor.attempt(|cursor| {
        let mut is_negative = minus(cursor);
        let currency =
            cursor.phrase(CURRENCY_SIGNS).or_else(|| cursor.phrase(CURRENCIES).filter(|code| !code.is_empty()));
        is_negative |= minus(cursor);
        let mut amount = match currency {
            Some(code) => {
                let mut number = number(cursor)?;
                let measure = cursor.attempt(|cursor| money(cursor, &mut number));
                let measure =
                    measure.filter(|measure| *measure != Measure::Money("CNY")).unwrap_or(Measure::Money(code));
                Amount { number, measure }
            }
            None => set_phrase(cursor)
                .or_else(|| cursor.attempt(fraction))
                .or_else(|| cursor.attempt(half))
                .or_else(|| measured(cursor))?,
        };
        if is_negative {
            amount.number = Number { low: -amount.number.high, high: -amount.number.low, ..amount.number };
        }
        Some(amount)
    })
}

/// Reads a sign. A dash is one only in its number's word.
fn minus(cursor: &mut Cursor) -> bool {
    let sign = cursor.attempt(|cursor| cursor.one_of("-+").filter(|_| !cursor.is_between_words()));
    sign.map_or_else(|| cursor.any(&["负", "零下"]), |sign| sign == '-')
}

/// `百分之四点二`, or `三分之一` of a measure.
fn fraction(cursor: &mut Cursor) -> Option<Amount> {
    let whole = number(cursor).filter(|_| cursor.eat("分之"))?;
    let sign = if cursor.eat("负") { -1.0 } else { 1.0 };
    let part = Number { lacks_digit: false, ..number(cursor)? }.times(sign);
    let whole = whole.exact().filter(|&whole| whole > 0.0)?;
    if matches!(whole, 100.0 | 1e3 | 1e4) {
        return Some(Amount { number: part.times(100.0 / whole), measure: Measure::Percent(100.0 / whole) });
    }
    let measure = cursor.attempt(physical_measure).map_or(Measure::None, Measure::Quantity);
    Some(Amount { number: Number { scale: 1.0, ..part.times(1.0 / whole) }, measure })
}

/// `半年`, `半个多小时` or `半公斤`.
fn half(cursor: &mut Cursor) -> Option<Amount> {
    let mut number = cursor.eat("半").then(|| Number::exactly(0.5))?;
    if cursor.any_whole(&["成"]) {
        return Some(Amount { number: Number::exactly(5.0), measure: Measure::Percent(10.0) });
    }
    let measure = duration(cursor, &mut number).or_else(|| physical_measure(cursor).map(Measure::Quantity))?;
    Some(Amount { number, measure })
}

fn measured(cursor: &mut Cursor) -> Option<Amount> {
    let start = *cursor;
    let mut number = number(cursor)?;
    // `千万别` and `万一` are adverbs, and `陆` is a name.
    let is_numeral =
        number.has_arabic_digits || matches!(start.word().tag, "m" | "q" | "nt" | "") || start.word().text == "十成";
    if !is_numeral && !(cursor.sees(&["元", "小时", "分钟", "个月"]) && cursor.since(start).chars().count() > 1)
    {
        return None;
    }
    let numeral = cursor.since(start);
    let mut try_measure = |read: fn(&mut Cursor, &mut Number) -> Option<Measure>| {
        let (mut moved, mut changed) = (*cursor, number);
        read(&mut moved, &mut changed).map(|measure| (moved, changed, measure))
    };
    let found = [percent, money, duration, quantity].map(&mut try_measure).into_iter().rev().flatten();
    let Some((end, changed, measure)) = found.max_by_key(|(end, ..)| end.at) else {
        return Some(Amount { number, measure: Measure::None });
    };
    let is_one_word = end.previous().text.len() >= end.at - start.at;
    let is_article = numeral == "一" && changed.exact() == Some(1.0);
    let is_idiom = match &measure {
        Measure::Quantity(unit) if MEASURES.contains(&unit.as_str()) => false,
        // `一个`, `二次`, `十分`, `两点建议`, `四次会议` and `几家`.
        Measure::Quantity(unit) => {
            let is_phrase = unit == "点"
                || unit == "分" && is_one_word
                || end.sees(&["会议", "全会", "数"])
                || start.sees(&["三餐"]);
            is_article || numeral == "二" && unit != "钱" || number.is_unknown || !number.has_arabic_digits && is_phrase
        }
        Measure::Money(_) => is_article && end.since(start) == "一块",
        Measure::Duration(..) => {
            let opens_story = start.previous().tag == "wp" && start.sees(&["一天,", "一日,"]);
            is_article && (opens_story || start.previous().is_among("这 那 哪 每 某 有 的 新 同 前 后 最后 上 下"))
        }
        _ => false,
    };
    if is_idiom {
        return Some(Amount { number, measure: Measure::None });
    }
    (*cursor, number) = (end, changed);
    Some(Amount { number, measure })
}

/// A last digit that needs no measure, as in `三块五` or `三成五`.
fn last_digit(cursor: &mut Cursor) -> Option<f64> {
    cursor.attempt(|cursor| {
        let digit = (!cursor.is_spaced()).then(|| cursor.take(|c| han_digit(c).or(c.to_digit(10))))??;
        let counts_more = cursor.word().tag == "q" || starts_number(cursor.peek()) || cursor.sees(&[".", "%"]);
        (cursor.is_between_words() && !counts_more).then_some(f64::from(digit))
    })
}

fn percent(cursor: &mut Cursor, number: &mut Number) -> Option<Measure> {
    let (factor, more) = match cursor.one_of("%‰成折")? {
        '%' => (1.0, 0.0),
        '‰' => (0.1, 0.0),
        _ if number.is_unknown || number.high > 99.0 => return None,
        '折' => (if number.low > 10.0 { 1.0 } else { 10.0 }, 0.0),
        _ if number.high > 10.0 || cursor.sees(&["不变"]) => return None,
        _ => (10.0, if cursor.eat("半") { 5.0 } else { last_digit(cursor).unwrap_or(0.0) }),
    };
    *number = number.times(factor).plus(more);
    (cursor.is_between_words() || cursor.before().ends_with(['%', '‰']) || cursor.peek() == '多')
        .then_some(Measure::Percent(factor))
}

fn money(cursor: &mut Cursor, number: &mut Number) -> Option<Measure> {
    if let Some(code) = cursor.phrase(CENTS) {
        *number = number.times(0.01);
        return Some(Measure::Money(code));
    }
    let named = |cursor: &mut Cursor| cursor.whole_phrase(CURRENCIES);
    if let Some(code) = named(cursor).or_else(|| cursor.whole_phrase(CURRENCY_SIGNS)) {
        let cents = cursor.attempt(|cursor| {
            cursor.eat("零");
            field(cursor).filter(|_| cursor.phrase(CENTS) == Some(code))
        });
        *number = number.plus(f64::from(cents.unwrap_or(0)) / 100.0);
        return Some(Measure::Money(code));
    }
    let (start, unit) = (*cursor, cursor.one_of("元块角毛分")?);
    let ends_word = cursor.is_between_words();
    let mut worth = match unit {
        '元' | '块' => 1.0,
        '分' => 0.01,
        _ => 0.1,
    };
    *number = number.times(worth);
    let mut is_sure = unit == '元' && (ends_word || number.has_arabic_digits && !start.sees(&["元素", "元组", "元件"]));
    while worth > 0.01
        && let Some((digit, part)) = cursor.attempt(|cursor| coin(cursor, worth))
    {
        (*number, worth, is_sure) = (number.plus(digit * part), part, true);
    }
    let code = named(cursor);
    is_sure |= cursor.any(&["钱"]) || code.is_some() || unit == '元' && cursor.any_whole(&["整"]);
    // `5块` is money unless it counts something.
    let counts = cursor.word().is_noun() || matches!(cursor.word().tag, "a" | "b");
    (is_sure || matches!(unit, '块' | '毛') && ends_word && !counts).then_some(Measure::Money(code.unwrap_or("CNY")))
}

/// The next digit of a sum, such as `五角`, and its worth, which is below `above`.
fn coin(cursor: &mut Cursor, above: f64) -> Option<(f64, f64)> {
    let skips = cursor.eat("零");
    let named = cursor.attempt(|cursor| {
        let digit = cursor.take(|c| han_digit(c).or(c.to_digit(10)))?;
        let worth = if cursor.one_of("角毛分")? == '分' { 0.01 } else { 0.1 };
        (cursor.peek() != '钟').then_some((f64::from(digit), worth))
    });
    let bare = |cursor: &mut Cursor| Some((last_digit(cursor)?, if skips || above < 1.0 { 0.01 } else { 0.1 }));
    named.or_else(|| bare(cursor)).filter(|&(_, worth)| worth < above)
}

fn duration(cursor: &mut Cursor, number: &mut Number) -> Option<Measure> {
    const AFTER_CLASSIFIER: &[(&[&str], (f64, Period))] = &[
        (&["世纪"], (100.0, Period::Year)),
        (&["月"], (1.0, Period::Month)),
        (&["星期", "礼拜"], (1.0, Period::Week)),
        (&["小时", "钟头"], (1.0, Period::Hour)),
    ];
    let (factor, period) = if cursor.sees(&["个半", "个多"]) {
        cursor.eat("个");
        *number =
            if cursor.one_of("半多")? == '半' { number.plus(0.5) } else { Number { is_exceeded: true, ..*number } };
        cursor.whole_phrase(AFTER_CLASSIFIER)?
    } else if cursor.attempt(minutes_before_seconds).is_some() {
        (1.0, Period::Minute)
    } else {
        let start = *cursor;
        let found = period_of(cursor)?;
        // `20世纪` is a time.
        (cursor.since(start) != "世纪" || number.low < 2.0).then_some(found)?
    };
    if cursor.attempt(|cursor| (cursor.eat("半") && cursor.is_between_words()).then_some(())).is_some() {
        *number = number.plus(0.5);
    }
    *number = number.times(factor);
    let mut shorter: Vec<(f64, Period)> = Vec::new();
    while let Some(part) = cursor.attempt(|cursor| shorter_part(cursor, shorter.last().map_or(period, |part| part.1))) {
        shorter.push(part);
    }
    Some(Measure::Duration(period, factor, shorter))
}

/// A period that ends its word, or that only a word of place follows there, as in `年内`.
fn period_of(cursor: &mut Cursor) -> Option<(f64, Period)> {
    cursor.whole_phrase(PERIODS).or_else(|| {
        cursor.attempt(|cursor| {
            let (found, mut after) = (cursor.phrase(PERIODS)?, *cursor);
            after.any_whole(&["前", "后", "内", "来", "多", "半"]).then_some(found)
        })
    })
}

/// The `分` of `3分20秒`.
fn minutes_before_seconds(cursor: &mut Cursor) -> Option<()> {
    let mut after = cursor.eat("分").then_some(*cursor)?;
    after.eat("零");
    number(&mut after).filter(|_| after.peek() == '秒').map(drop)
}

fn shorter_part(cursor: &mut Cursor, longer: Period) -> Option<(f64, Period)> {
    cursor.one_of("零又");
    let count = number(cursor)?.exact()?;
    let is_minutes = |cursor: &mut Cursor| longer == Period::Hour && cursor.eat("分");
    let (factor, period) = period_of(cursor).or_else(|| is_minutes(cursor).then_some((1.0, Period::Minute)))?;
    // `7天24小时` means all the time.
    let limit = [0.0, 12.0, 5.0, 366.0, 24.0, 60.0, 60.0][period as usize];
    (period > longer && count * factor < limit).then_some((count * factor, period))
}

fn physical_measure(cursor: &mut Cursor) -> Option<Text> {
    cursor.attempt(|cursor| {
        cursor.eat("个");
        let start = *cursor;
        cursor.any_whole(MEASURES).then(|| cursor.since(start).into())
    })
}

fn quantity(cursor: &mut Cursor, number: &mut Number) -> Option<Measure> {
    let start = *cursor;
    if let Some(unit) = physical_measure(cursor) {
        if cursor.any_whole(&["半"]) {
            *number = number.plus(0.5);
        } else if unit == "米" && number.exact().is_some_and(|metres| matches!(metres, 1.0 | 2.0)) {
            *number = number.plus(cursor.attempt(centimetres).unwrap_or(0.0) / 100.0);
        }
        return Some(Measure::Quantity(unit));
    }
    if !cursor.any_whole(CLASSIFIERS) {
        let is_classifier = cursor.is_between_words() && cursor.word().tag == "q" && !cursor.word().text.contains('/');
        is_classifier.then(|| cursor.take_word())?;
    }
    // These number a thing, and count nothing.
    let unit = cursor.since(start);
    (!matches!(unit, "号" | "级" | "届" | "路" | "版" | "型" | "线" | "楼" | "系" | "式" | "时" | "年级" | "月"))
        .then(|| Measure::Quantity(unit.into()))
}

/// What follows the metres in a height such as `一米八` or `1米75`.
fn centimetres(cursor: &mut Cursor) -> Option<f64> {
    let (value, count) = digits(cursor).or_else(|| spelt_digits(cursor))?;
    let is_height = count <= 2 && cursor.is_between_words() && cursor.word().tag != "q";
    is_height.then_some(if count == 1 { 10.0 * value as f64 } else { value as f64 })
}

/// What an amount is for each of, as in `元/股` or `元每平方米`.
pub fn denominator(cursor: &mut Cursor) -> Option<Text> {
    cursor.attempt(|cursor| {
        let is_slash = cursor.one_of("/每")? == '/';
        let start = *cursor;
        let count = number(cursor);
        let is_measure =
            cursor.any_whole(MEASURES) || cursor.whole_phrase(PERIODS).is_some() || cursor.any_whole(CLASSIFIERS);
        let is_short = |word: &str| word.chars().count() <= 2 && word.chars().all(char::is_alphabetic);
        let is_word = !is_measure
            && is_short({ *cursor }.take_word().as_str())
            && (is_slash
                || !cursor.is_between_words() && { *cursor }.take_word().chars().count() == 1
                || cursor.word().tag == "q"
                || cursor.peek() == '月');
        if is_word && count.is_none() && cursor.phrase(CURRENCIES).is_none() {
            cursor.take_word();
        } else if !is_measure {
            return None;
        }
        Some(cursor.since(start).into()).filter(|per: &Text| !per.is_empty())
    })
}

/// A discount in two digits, such as `九五折`, or `百分百`.
fn set_phrase(cursor: &mut Cursor) -> Option<Amount> {
    cursor.attempt(|cursor| {
        let share = if cursor.eat("百分百") {
            100
        } else {
            spelt_digits(cursor).filter(|&(_, count)| count == 2 && cursor.eat("折"))?.0
        };
        Some(Amount { number: Number::exactly(share as f64), measure: Measure::Percent(1.0) })
    })
}
