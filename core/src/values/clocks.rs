//! Times of day: `下午三点半`, `21:30`, `差五分十二点`.

use super::calendar::{Clock, DayPart};
use super::line::Cursor;
use super::numerals::{digits, field};

pub const DAY_PARTS: &[(&[&str], DayPart)] = &[
    (&["凌晨", "清晨", "早晨", "早上", "上午", "清早", "一早", "早间", "黎明", "早", "晨"], DayPart::Morning),
    (&["中午", "正午", "午间"], DayPart::Noon),
    (&["下午", "午后", "傍晚", "黄昏"], DayPart::Afternoon),
    (&["晚上", "晚间", "夜里", "夜间", "夜晚", "深夜", "半夜", "午夜", "晚", "夜"], DayPart::Night),
];

/// A clock's time as it is written. Unless it `is_expected`, after a date or a part of the day, the words must show
/// that it is one: `一点` is more often "a little", and `三点` "three points".
pub fn clock(cursor: &mut Cursor, is_expected: bool) -> Option<Clock> {
    cursor
        .attempt(|cursor| with_colons(cursor, is_expected))
        .or_else(|| cursor.attempt(|cursor| in_words(cursor, is_expected)))
}

/// What is done at an hour.
const APPOINTMENTS: &str = "见 见面 出发 起床 上班 下班 开会 开始 结束 集合 开门 关门 睡觉 准时";

fn with_colons(cursor: &mut Cursor, is_expected: bool) -> Option<Clock> {
    let start = *cursor;
    let hour = digits(cursor).filter(|&(hour, count)| hour <= 24 && count <= 2)?.0 as i8;
    let pair = |cursor: &mut Cursor| {
        cursor.attempt(|cursor| {
            cursor.eat(":").then(|| digits(cursor))?.filter(|&(value, count)| value < 60 && count == 2)
        })
    };
    let (minute, second) = (pair(cursor)?.0 as i8, pair(cursor).map(|pair| pair.0 as i8));
    let is_score = start.clause_before().take(3).any(|word| word.is_among("以 比分 比例 总比分 比 比例为"))
        || cursor.sees(&[
            "战胜", "击败", "胜", "负", "领先", "落后", "不敌", "险胜", "大胜", "惜败", "获胜", "的比", ".", "%",
        ]);
    cursor.any_whole(&["分"]);
    let half = cursor.whole_phrase(&[(&["am", "AM", "a.m."], 0), (&["pm", "PM", "p.m."], 12)]).filter(|_| hour <= 12);
    (is_expected || !is_score).then_some(Clock { hour: half.map_or(hour, |half| hour % 12 + half), minute, second })
}

fn in_words(cursor: &mut Cursor, is_expected: bool) -> Option<Clock> {
    let start = *cursor;
    let mut short = cursor.attempt(minutes_short);
    let hour = field(cursor).filter(|&hour| hour <= 24)?;
    let mark = cursor.one_of("点时")?;
    let (ends_word, is_tagged) = (cursor.is_between_words(), cursor.previous().tag == "nt");
    let is_one = cursor.since(start).starts_with('一');
    let mut is_sure = mark == '点' && cursor.eat("钟") || cursor.any_whole(&["整"]);
    short = short.or_else(|| cursor.attempt(minutes_short));
    let minute = cursor.attempt(|cursor| minutes(cursor, mark == '点'));
    let second = minute.and_then(|_| cursor.attempt(|cursor| field(cursor).filter(|_| cursor.eat("秒"))));
    is_sure |= minute.or(short).is_some();
    let is_likely = is_expected
        || !is_one
            && (is_tagged || cursor.sees(&["许", "多钟"]) || mark == '点' && cursor.word().is_among(APPOINTMENTS))
        || !is_one
            && mark == '点'
            && start.previous().is_among("从 到 在 于 每天 等到 直到 快 已经")
            && !cursor.word().is_noun();
    let has_end = ends_word || cursor.sees(&["许", "多", "前", "后", "起", "至"]);
    (is_sure || is_likely && has_end).then_some(match short {
        Some(short) => Clock { hour: (hour + 23) % 24, minute: 60 - short, second },
        None => Clock { hour, minute: minute.unwrap_or(0), second },
    })
}

fn quarters(cursor: &mut Cursor) -> Option<i8> {
    let minutes = cursor.phrase(&[(&["一刻", "1刻"], 15), (&["两刻", "二刻"], 30), (&["三刻", "3刻"], 45)])?;
    cursor.eat("钟");
    Some(minutes)
}

/// `差五分` or `差一刻`.
fn minutes_short(cursor: &mut Cursor) -> Option<i8> {
    cursor.eat("差").then_some(())?;
    quarters(cursor)
        .or_else(|| field(cursor).filter(|minutes| (1..30).contains(minutes) && cursor.any(&["分", "分钟"])))
}

fn minutes(cursor: &mut Cursor, may_be_bare: bool) -> Option<i8> {
    cursor.eat("过");
    if let Some(minutes) = quarters(cursor) {
        return Some(minutes);
    }
    if cursor.eat("半") {
        return (cursor.is_between_words() || cursor.eat("钟") || cursor.sees(&["前", "后"])).then_some(30);
    }
    let start = *cursor;
    let minutes = field(cursor)?;
    // `八点二十` is a time, but `八点二` is a number and `八点20人` has a count.
    let is_bare = may_be_bare
        && (cursor.since(start).chars().count() > 1 || minutes == 10)
        && minutes < 60
        && cursor.is_between_words()
        && !start.is_spaced()
        && cursor.word().tag != "q"
        && !cursor.sees(&["人", "万", "亿", ".", "%"]);
    (cursor.eat("分") || is_bare).then_some(minutes)
}
