//! A time or a range of times, and its reading.

use super::calendar::{Clock, Moment, Now, Time};
use super::dates::time;
use super::found::{Found, Label};
use super::line::Cursor;
use super::numerals::{digits, field};
use super::qualifiers::range_mark;
use super::reading::{Reading, Value};
use super::years::YEARS;

/// `listed` is the time just before in a list, from which the `18日` of `1月17日和18日` takes its month.
pub fn time_or_range<'a>(start: Cursor<'a>, now: Option<Now>, listed: Option<Moment>) -> Option<Found<'a>> {
    let mut end = start;
    let time = end.attempt(|cursor| shortened_range(cursor, Moment::default(), now)).or_else(|| {
        let mut first = time(&mut end, now, false)?;
        if let Some(listed) = listed.filter(|listed| !listed.is_unplaced && first.end.is_none()) {
            first.start = first.start.within(listed);
        }
        let is_open = first.end.is_none() && first.start.clock.is_none();
        let within = end.attempt(|cursor| is_open.then(|| shortened_range(cursor, first.start, now))?);
        let range = within.or_else(|| end.attempt(|cursor| range_end(cursor, first, now)));
        Some(range.unwrap_or(first))
    })?;
    let is_rough = start.previous().is_among("大约 大概");
    let is_approximate = is_rough | time.is_approximate | end.any_whole(&["左右", "前后"]);
    let foresees = start.clause_before().take(3).any(|word| word.is_among("将 拟 计划 定于 将于 拟于 即将 预定 最迟"))
        || end.word().is_among("将 拟");
    let mut reading = Reading::default();
    match time.end.map(Moment::iso) {
        Some(high) => (reading.low, reading.high) = (time.start.iso().map(Value::Iso), high.map(Value::Iso)),
        None => reading.value = time.start.iso().map(Value::Iso),
    }
    reading.approximate = is_approximate && reading != Reading::default();
    reading.date = time.start.date(now, foresees);
    Some(Found { label: Some(Label::Time), start, end, reading, moment: Some(time.start) })
}

/// `到5日` after `3月1日`. The second time takes the larger fields that it lacks from the first.
fn range_end(cursor: &mut Cursor, first: Time, now: Option<Now>) -> Option<Time> {
    let last = range_mark(cursor).then(|| time(cursor, now, true))??;
    let (from, mut to) = (first.start, last.end.unwrap_or(last.start));
    if let (Some(part), None, Some(clock), None) = (first.day_part, last.day_part, &mut to.clock, to.day) {
        clock.hour = part.hour(clock.hour);
    }
    if to.year.is_some() {
        if to.lacks_century
            && !from.lacks_century
            && let Some((year, short)) = from.year.zip(to.year)
        {
            (to.year, to.lacks_century) =
                (Some(year / 100 * 100 + short + if short < year % 100 { 100 } else { 0 }), false);
        }
    } else if to.weekday.is_some() && to.day.is_none() {
        to = to.weekday.and_then(|weekday| from.same_week(weekday)).map_or(to, |day| Moment { clock: to.clock, ..day });
    } else if to.month.or(to.day).is_some() || to.clock.is_some() {
        if to.month.or(to.day).is_none() {
            (to.day, to.weekday) = (from.day, from.weekday);
        }
        to.month = to.month.or(from.month);
        (to.year, to.lacks_century, to.is_unplaced) =
            (from.year, from.lacks_century, from.is_unplaced || to.is_unplaced);
        to = to.not_before(from, last.start);
    }
    Some(Time {
        start: from,
        end: Some(to),
        is_approximate: first.is_approximate || last.is_approximate,
        day_part: None,
    })
}

/// A range whose first end has no mark of its own, such as `1-11月`, `3至5日` or `2020—2022年`, within `outer`.
fn shortened_range(cursor: &mut Cursor, outer: Moment, now: Option<Now>) -> Option<Time> {
    let start = *cursor;
    let (number, count) = digits(cursor).or_else(|| Some((field(cursor)? as u64, 1)))?;
    let mut after = *cursor;
    range_mark(&mut after).then_some(())?;
    let is_year = count == 4 && YEARS.contains(&number);
    let last = time(&mut after, now, is_year || outer.month.or(outer.day).is_some() || number == 0)?;
    let (mut from, to) = (outer, last.start);
    let small = i8::try_from(number).ok();
    match to {
        Moment { year: Some(_), .. } if is_year && outer == Moment::default() => from.year = Some(number as i16),
        Moment { year: Some(_), .. } | Moment { is_unplaced: true, .. } => return None,
        Moment { month: Some(last), day: None, .. } if outer.month.or(outer.day).is_none() => {
            from.month = Some(small.filter(|&first| first < last)?)
        }
        // `3至5日` alone is as often a length of time.
        Moment { month: None, day: Some(_), .. }
            if outer.day.is_none() && (outer.month.is_some() || outer.is_unplaced) =>
        {
            from.day = small
        }
        Moment { month: None, day: None, clock: Some(_), .. } if start.peek() != '一' => {
            from.clock = Some(Clock { hour: small?, minute: 0, second: None });
        }
        _ => return None,
    }
    range_end(cursor, Time::at(from), now)
}
