//! One time, from its year down to its clock: `去年12月28日下午三点`, `下周三`, `上半年`, `三天前`.

use super::amounts::{Amount, Measure, amount};
use super::calendar::{DayPart, Moment, Now, Offset, Time, relative};
use super::clocks::{DAY_PARTS, clock};
use super::line::Cursor;
use super::measures::Period;
use super::numerals::{digits, field, han_digit};
use super::years::{YEARS, era, year};

#[rustfmt::skip]
const MONTHS: &[(&[&str], Offset)] = &[
    (&["本月", "这个月", "这月"], Some(0)), (&["上月", "上个月"], Some(-1)), (&["下月", "下个月"], Some(1)),
    (&["上上月", "上上个月"], Some(-2)), (&["下下月", "下下个月"], Some(2)), (&["当月", "同月", "次月", "该月"], None),
];
#[rustfmt::skip]
const DAYS: &[(&[&str], Offset)] = &[
    (&["今天", "今日", "今儿", "今儿个", "本日"], Some(0)), (&["昨天", "昨日", "昨儿"], Some(-1)), (&["前天", "前日"], Some(-2)),
    (&["大前天"], Some(-3)), (&["明天", "明日", "明儿"], Some(1)), (&["后天", "后日"], Some(2)), (&["大后天"], Some(3)),
    (&["当天", "当日", "同日", "次日", "翌日", "第二天", "那天"], None),
];
/// The first character of `今晚` or `明早`.
const SHORT_DAYS: &[(&[&str], Offset)] =
    &[(&["今"], Some(0)), (&["昨"], Some(-1)), (&["明"], Some(1)), (&["前"], Some(-2)), (&["当"], None)];
#[rustfmt::skip]
const WEEKS: &[(&[&str], i64)] = &[
    (&["本", "这", "这个", "这一"], 0), (&["上", "上个", "上一", "上一个"], -1), (&["下", "下个", "下一", "下一个"], 1),
    (&["上上", "上上个"], -2), (&["下下", "下下个"], 2),
];
/// Each with its month and day, if those are fixed.
#[rustfmt::skip]
const HOLIDAYS: &[(&[&str], Option<[i8; 2]>)] = &[
    (&["元旦", "元旦节"], Some([1, 1])), (&["情人节"], Some([2, 14])), (&["妇女节"], Some([3, 8])), (&["植树节"], Some([3, 12])),
    (&["愚人节"], Some([4, 1])), (&["劳动节", "五一劳动节"], Some([5, 1])), (&["青年节"], Some([5, 4])),
    (&["儿童节", "六一儿童节"], Some([6, 1])), (&["建军节"], Some([8, 1])), (&["教师节"], Some([9, 10])),
    (&["国庆节"], Some([10, 1])), (&["平安夜"], Some([12, 24])), (&["圣诞节"], Some([12, 25])),
    (&["春节", "除夕", "元宵节", "清明节", "端午节", "七夕", "中秋节", "重阳节", "母亲节", "父亲节", "感恩节"], None),
];
#[rustfmt::skip]
const VAGUE: &[&str] = &[
    "近日", "日前", "近期", "最近", "近来", "近年", "近年来", "近日来", "连日来", "前不久", "不久前", "早前", "前些天", "前几天",
];

/// The time at the cursor. `follows_time` says that it would end a range, where less evidence will do.
pub fn time(cursor: &mut Cursor, now: Option<Now>, follows_time: bool) -> Option<Time> {
    cursor.attempt(|cursor| {
        if cursor.any_whole(VAGUE) {
            // In `最近三个月` it only says which months.
            let is_attribute = cursor.before().ends_with("最近")
                && amount(&mut { *cursor }).is_some_and(|a| a.measure != Measure::None);
            return (!is_attribute).then(|| Time::at(Moment::UNPLACED));
        }
        let start = *cursor;
        let whole =
            cursor.attempt(|cursor| era(cursor, now)).or_else(|| cursor.attempt(|cursor| distance(cursor, now)));
        let mut time = whole.or_else(|| cursor.attempt(|cursor| date(cursor, now, follows_time))).unwrap_or_default();
        let has_date = cursor.at > start.at;
        let Moment { year, month, day, weekday, is_week, clock, .. } = time.start;
        let takes_clock = day.or(weekday).is_some() && !is_week || year.is_none() && month.is_none();
        if takes_clock && time.end.is_none() && clock.is_none() {
            cursor.attempt(|cursor| time_of_day(cursor, &mut time, has_date, follows_time));
        }
        (cursor.at > start.at).then_some(time)
    })
}

fn time_of_day(cursor: &mut Cursor, time: &mut Time, has_date: bool, follows_time: bool) -> Option<()> {
    let start = *cursor;
    let is_linked = has_date && cursor.one_of("的T").is_some();
    let part = cursor.phrase(DAY_PARTS);
    let name = cursor.since(start);
    let is_expected = part.is_some() || follows_time || has_date && (cursor.peek() != '一' || cursor.sees(&["一点钟"]));
    let Some(mut clock) = clock(cursor, is_expected) else {
        // `早` and `晚` alone are adjectives.
        let is_named = part.is_some() && cursor.is_between_words() && (has_date || name.chars().count() > 1);
        time.day_part = part;
        return (is_named && !is_linked).then_some(());
    };
    time.day_part = part.or(time.day_part);
    clock.hour = if name.ends_with("凌晨") {
        clock.hour % 12
    } else {
        time.day_part.map_or(clock.hour, |part| part.hour(clock.hour))
    };
    if clock.hour == 24 && time.day_part == Some(DayPart::Night) && (!has_date || clock.minute > 0) {
        clock.hour = 0;
    }
    time.start.clock = Some(clock);
    time.is_approximate = cursor.any_whole(&["许", "左右", "前后", "多", "多钟"]);
    Some(())
}

/// `三天前` or `两个月以后`.
fn distance(cursor: &mut Cursor, now: Option<Now>) -> Option<Time> {
    let start = *cursor;
    // `2019年前`, `15日前` and `工作三年后` count from something else.
    let is_dated = year(&mut { start }, now, false).is_some_and(|year| !year.lacks_century);
    let Amount { number, measure: Measure::Duration(period, _, shorter) } = amount(cursor)? else { return None };
    let is_dated = is_dated || cursor.before().ends_with('日');
    let direction = cursor.phrase(&[(&["前", "以前", "之前"], -1), (&["后", "以后", "之后"], 1)])?;
    let before = start.previous();
    let follows_event =
        direction > 0 && matches!(before.tag, "v" | "u" | "n") && !before.is_among("是 说 预计 计划 将 会 要 约");
    (cursor.is_between_words() && !is_dated && !follows_event).then_some(())?;
    // In a story, `半年后，` counts from what has just been told.
    let foresees = cursor.rest().chars().take(12).any(|c| matches!(c, '将' | '会' | '要'));
    if direction > 0 && cursor.sees(&[",", "的", "只有", "才", "又"]) && !foresees {
        return Some(Time::at(Moment::UNPLACED));
    }
    let (count, period) = match (number.exact().filter(|_| shorter.is_empty()), period) {
        (Some(count), _) if count.fract() == 0.0 => (count, period),
        (Some(count), Period::Year) => (12.0 * count, Period::Month),
        (Some(count), Period::Month) => (30.0 * count, Period::Day),
        (Some(count), Period::Hour) => (60.0 * count, Period::Minute),
        _ => return Some(Time::at(Moment::UNPLACED)),
    };
    Some(Time::at(relative(Some(direction * count as i64), period, now)))
}

fn date(cursor: &mut Cursor, now: Option<Now>, follows_time: bool) -> Option<Time> {
    if let Some(mut moment) = cursor.attempt(in_digits).or_else(|| cursor.attempt(with_slash)) {
        cursor.any_whole(&["日", "号"]);
        moment.weekday = cursor.attempt(named_weekday);
        return Some(Time::at(moment));
    }
    if let Some(time) =
        cursor.attempt(|cursor| near_day(cursor, now)).or_else(|| cursor.attempt(|cursor| week(cursor, now)))
    {
        return Some(time);
    }
    cursor.any(&["公历", "阳历"]);
    let start = *cursor;
    let is_lunar = cursor.any(&["农历", "阴历"]);
    let year = cursor.attempt(|cursor| year(cursor, now, follows_time));
    let after_year = *cursor;
    if year.is_some() {
        cursor.eat("的");
    }
    let is_lunar = is_lunar | cursor.any(&["农历", "阴历"]);
    let moment = year.unwrap_or_default();
    let within = cursor
        .attempt(|cursor| part_of_year(cursor, moment, year.is_some(), now))
        .or_else(|| cursor.attempt(|cursor| month_and_day(cursor, moment, year.is_some(), now, follows_time)));
    if within.is_none() {
        *cursor = after_year;
        // `今年` in `今年轻` is none.
        (cursor.is_between_words() || start.peek().is_ascii_digit() || cursor.sees(&["前", "后", "内", "来"]))
            .then_some(())?;
    }
    let time = within.or(year.map(Time::at))?;
    Some(if is_lunar { Time::at(Moment::UNPLACED) } else { time })
}

/// `2024-06-12`, `2024/6/12`, `2024.6.12` or `6/12/2024`.
fn in_digits(cursor: &mut Cursor) -> Option<Moment> {
    let first = digits(cursor)?;
    let mark = cursor.one_of("-/.")?;
    let second = digits(cursor).filter(|&(_, count)| count <= 2)?.0;
    let third = cursor.take(|c| (c == mark).then_some(())).and_then(|()| digits(cursor))?;
    let (year, month, day) = match (first, third) {
        ((year, 4), (day, 1..=2)) => (year, second, day),
        ((day @ 13.., 2), (year, 4)) => (year, second, day),
        ((month, 1..=2), (year, 4)) => (year, month, second),
        _ => return None,
    };
    let is_date = YEARS.contains(&year) && !(cursor.peek() == mark && mark != '-');
    is_date.then(|| Moment {
        year: Some(year as i16),
        month: Some(month as i8),
        day: Some(day as i8),
        ..Moment::default()
    })
}

/// `5/18`, where the words around it show that it is no fraction.
fn with_slash(cursor: &mut Cursor) -> Option<Moment> {
    let is_placed = cursor.previous().is_among("在 于 从 截至");
    let month = digits(cursor).filter(|&(month, _)| (1..=12).contains(&month) && cursor.eat("/"))?.0 as i8;
    let day = digits(cursor).filter(|&(day, _)| (1..=31).contains(&day) && cursor.peek() != '/')?.0 as i8;
    let is_date = cursor.sees(&["日", "号"]) || is_placed && day > 12 && !cursor.sees(&["的", "英寸", "秒"]);
    is_date.then(|| Moment { month: Some(month), day: Some(day), ..Moment::default() })
}

/// `昨天`, or the `今` of `今晚`.
fn near_day(cursor: &mut Cursor, now: Option<Now>) -> Option<Time> {
    let start = *cursor;
    let offset = cursor.whole_phrase(DAYS).or_else(|| {
        let offset =
            cursor.phrase(DAYS).or_else(|| cursor.phrase(SHORT_DAYS).filter(|_| !cursor.is_between_words()))?;
        { *cursor }.phrase(DAY_PARTS).filter(|_| !start.sees(&["前夜", "当早"])).map(|_| offset)
    })?;
    // `后天` is also "acquired".
    let is_acquired =
        cursor.since(start) == "后天" && cursor.sees(&["性", "的努力", "努力", "因素", "形成", "培养", "环境"]);
    (!is_acquired).then(|| Time::at(relative(offset, Period::Day, now)))
}

fn weekday(cursor: &mut Cursor) -> Option<i8> {
    let day = |c| han_digit(c).or(c.to_digit(10)).filter(|day| (1..=7).contains(day) && c != '两');
    cursor.attempt(|cursor| {
        let start = *cursor;
        let day = cursor.take(|c| if matches!(c, '日' | '天') { Some(7) } else { day(c) })?;
        // `每周三次` and `本周5家` count.
        let counts = start.is_between_words() && start.word().tag == "m" && !matches!(cursor.word().tag, "wp" | "nt");
        let has_end = cursor.is_between_words() || { *cursor }.phrase(DAY_PARTS).is_some();
        (has_end && !counts && !cursor.sees(&["次"])).then_some(day as i8)
    })
}

/// The day of the week after a date, as in `6月12日（周三）`.
fn named_weekday(cursor: &mut Cursor) -> Option<i8> {
    let is_bracketed = cursor.eat("(");
    cursor.any(&["周", "星期", "礼拜"]).then(|| weekday(cursor))?.filter(|_| !is_bracketed || cursor.eat(")"))
}

/// `下周三`, `本周`, `上周末` or `星期五`.
fn week(cursor: &mut Cursor, now: Option<Now>) -> Option<Time> {
    let start = *cursor;
    let offset = cursor.phrase(WEEKS);
    cursor.any(&["周", "星期", "礼拜"]).then_some(())?;
    (start.word().tag != "nh").then_some(())?;
    let placed = |weekday: Option<i8>| match offset {
        Some(count) => now.and_then(|now| now.week(count, weekday)).unwrap_or(Moment::UNPLACED),
        None => Moment { weekday, ..Moment::default() },
    };
    if cursor.any_whole(&["末", "周末"]) {
        return Some(Time { end: Some(placed(Some(7))), ..Time::at(placed(Some(6))) });
    }
    let day = weekday(cursor).or_else(|| offset.and_then(|_| cursor.attempt(named_weekday)));
    (day.is_some() || offset.is_some() && cursor.is_between_words()).then(|| Time::at(placed(day)))
}

/// `上半年`, `三季度`, `前11个月`, `年底` or a holiday.
fn part_of_year(cursor: &mut Cursor, year: Moment, has_year: bool, now: Option<Now>) -> Option<Time> {
    let month = |month: i8| Moment { month: Some(month), ..year };
    let months = |first: i8, last: i8| Some(Time { end: Some(month(last)), ..Time::at(month(first)) });
    let start = *cursor;
    if let Some((first, last)) = cursor.phrase(&[(&["上半年", "上半年度"], (1, 6)), (&["下半年", "下半年度"], (7, 12))])
    {
        return months(first, last);
    }
    if let Some(day) = cursor.whole_phrase(HOLIDAYS) {
        return Some(Time::at(
            day.map_or(Moment::UNPLACED, |[number, day]| Moment { day: Some(day), ..month(number) }),
        ));
    }
    if has_year && let Some(found) = cursor.whole_phrase(&[(&["同期"], None), (&["全年"], Some(year))]) {
        return Some(Time::at(found.unwrap_or(Moment::UNPLACED)));
    }
    let edges = [(&["初"][..], 1), (&["中"], 6), (&["底", "末", "尾", "终"], 12)];
    if (cursor.eat("年") || has_year)
        && let Some(number) = cursor.whole_phrase(&edges)
    {
        // In `2019年中` it may mean "during".
        let is_named = number != 6 || cursor.previous().text.ends_with("年中");
        return is_named.then(|| Time { is_approximate: true, ..Time::at(month(number)) });
    }
    *cursor = start;
    if !has_year && let Some(offset) = cursor.phrase(&WEEKS[..3]) {
        let quarter_end = |step: i64| {
            let month = i64::from(relative(Some(0), Period::Month, now).month.unwrap_or(1));
            relative(Some(3 * offset - (month - 1) % 3 + step), Period::Month, now)
        };
        return cursor.any_whole(&["季度"]).then(|| Time { end: Some(quarter_end(2)), ..Time::at(quarter_end(0)) });
    }
    let prefix = cursor.one_of("第前头Q").map(|prefix| if prefix == '头' { '前' } else { prefix });
    let count = if cursor.eat("首") { 1 } else { field(cursor)? };
    match prefix {
        Some('前') if cursor.any(&["季度", "个季度"]) => {
            months(1, 3 * Some(count).filter(|count| (1..=4).contains(count))?)
        }
        // `怀孕前三个月` starts with something else.
        Some('前') if has_year || start.previous().tag == "wp" => {
            months(1, Some(count).filter(|count| (2..=12).contains(count) && cursor.any(&["个月", "月"]))?)
        }
        Some('前') => None,
        _ if !(1..=4).contains(&count)
            || !(prefix == Some('Q') && has_year || cursor.eat("季度") || has_year && cursor.any_whole(&["季"])) =>
        {
            None
        }
        _ if cursor.any_whole(&["末", "底"]) => Some(Time { is_approximate: true, ..Time::at(month(3 * count)) }),
        _ => months(3 * count - 2, 3 * count),
    }
}

fn month_and_day(
    cursor: &mut Cursor,
    year: Moment,
    has_year: bool,
    now: Option<Now>,
    follows_time: bool,
) -> Option<Time> {
    let start = *cursor;
    let near = (!has_year).then(|| cursor.phrase(MONTHS)).flatten().map(|offset| relative(offset, Period::Month, now));
    // `去年本月` has the year of the one and the month of the other.
    let near = near.or_else(|| {
        let this = cursor.any(MONTHS[0].0).then(|| relative(Some(0), Period::Month, now))?;
        Some(Moment { month: this.month, is_unplaced: year.is_unplaced || this.is_unplaced, ..year })
    });
    let month = near.or_else(|| cursor.attempt(|cursor| month(cursor, year)));
    let after_month = *cursor;
    let day_of = |day: i8| Moment { day: Some(day), ..month.unwrap_or(year) };
    if month.is_some() || !has_year {
        let last = day_of(1).last_day_of_month();
        let thirds = [
            (&["上旬"][..], (1, 10)),
            (&["中旬"], (11, 20)),
            (&["下旬"], (21, last)),
            (&["中上旬", "上中旬"], (1, 20)),
            (&["中下旬"], (11, last)),
        ];
        if month.is_some()
            && let Some((first, last)) = cursor.phrase(&thirds)
        {
            return Some(Time { end: Some(day_of(last)), ..Time::at(day_of(first)) });
        }
        let edge = cursor.attempt(|cursor| {
            (cursor.eat("月") || month.is_some())
                .then(|| cursor.whole_phrase(&[(&["初"], 1), (&["底", "末"], last)]))?
        });
        if let Some(day) = edge.filter(|_| field(&mut { *cursor }).is_none() || cursor.before().ends_with(['底', '末']))
        {
            // A month that is not named has no known last day.
            let moment = if month.is_none() && day > 1 { Moment::UNPLACED } else { day_of(day) };
            return Some(Time { is_approximate: true, ..Time::at(moment) });
        }
        *cursor = after_month;
        // `初八` is a day of the lunar calendar.
        if month.is_some() && cursor.attempt(|cursor| cursor.eat("初").then(|| field(cursor))?).is_some() {
            return Some(Time::at(Moment::UNPLACED));
        }
        if let Some(day) = cursor.attempt(|cursor| day(cursor, month.is_some(), follows_time)) {
            return Some(Time::at(Moment { weekday: cursor.attempt(named_weekday), ..day_of(day) }));
        }
    }
    let is_month = start.peek().is_ascii_digit() || cursor.is_between_words() && (has_year || start.word().tag != "nh");
    month.filter(|_| is_month).map(Time::at)
}

fn month(cursor: &mut Cursor, year: Moment) -> Option<Moment> {
    if cursor.any(&["正月", "腊月"]) {
        return Some(Moment::UNPLACED);
    }
    let number = if cursor.eat("元") { 1 } else { field(cursor).filter(|_| !cursor.before().ends_with('两'))? };
    cursor.eat("月").then_some(())?;
    cursor.eat("份");
    // `13月5日` is a date that does not exist, and `18月龄` is none.
    let is_month = (1..=12).contains(&number) || day(&mut { *cursor }, true, false).is_some();
    (is_month && !cursor.sees(&["龄", "薪"])).then_some(Moment { month: Some(number), ..year })
}

fn day(cursor: &mut Cursor, has_month: bool, follows_time: bool) -> Option<i8> {
    let start = *cursor;
    let day = field(cursor)?;
    let is_numeral = !start.peek().is_ascii_digit();
    let Some(mark) = cursor.one_of("日号") else {
        // `3月15` ends there, or goes on with a time of day.
        let ends = cursor.word().tag == "wp" && !cursor.sees(&[".", "%", "/", "-", "~"]) || { *cursor }
            .whole_phrase(DAY_PARTS)
            .is_some();
        return (has_month && (1..=31).contains(&day) && cursor.is_between_words() && ends).then_some(day);
    };
    let (before, is_tagged) = (start.previous(), cursor.previous().tag == "nt");
    let has_time = { *cursor }.phrase(DAY_PARTS).is_some() || clock(&mut { *cursor }, false).is_some();
    let is_day = match mark {
        _ if cursor.sees(&["元", "币"]) && !cursor.is_between_words() => false,
        _ if has_month => true,
        _ if !(1..=31).contains(&day) || start.peek() == '两' => false,
        _ if follows_time || has_time => true,
        '号' => {
            is_tagged && !cursor.word().is_noun()
                || !cursor.word().is_noun()
                    && !before.is_noun()
                    && !before.is_among("第 是 ) 〕 ] 】")
                    && cursor.is_between_words()
        }
        // `连续3日`, `5日均线` and `7日内` are lengths of time.
        _ => {
            (is_tagged || !is_numeral)
                && !before.is_among("连续 近 每 第 为期 持续 过去 未来 最近 提前 超过 满 前 拘留 连涨 连跌 历时 共")
                && !cursor
                    .sees(&["内", "以内", "之内", "游", "均", "线", "年化", "以上", "以下", "移动", "平均", "涨幅"])
        }
    };
    is_day.then_some(day)
}
