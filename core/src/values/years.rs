//! Years, decades and centuries.

use std::ops::RangeInclusive;

use super::calendar::{Moment, Now, Offset, Time, relative};
use super::line::Cursor;
use super::measures::Period;
use super::numerals::{digits, field, number, spelt_digits};

/// Outside these, four digits before `年` are more often a length of time.
pub const YEARS: RangeInclusive<u64> = 1001..=2199;

#[rustfmt::skip]
const NEAR_YEARS: &[(&[&str], Offset)] = &[
    (&["今年", "本年", "本年度"], Some(0)), (&["去年"], Some(-1)), (&["前年"], Some(-2)), (&["大前年"], Some(-3)),
    (&["明年"], Some(1)), (&["后年"], Some(2)), (&["大后年"], Some(3)),
    (&["同年", "当年", "次年", "翌年", "该年", "上年", "上年度", "第二年"], None),
];

fn of_year(year: i64) -> Moment {
    i16::try_from(year).map_or(Moment::UNPLACED, |year| Moment { year: Some(year), ..Moment::default() })
}

/// `2024年`, `二〇二四年`, `98年`, `民国38年`, `公元前221年` or `去年`.
pub fn year(cursor: &mut Cursor, now: Option<Now>, follows_time: bool) -> Option<Moment> {
    if let Some(offset) = cursor.phrase(NEAR_YEARS) {
        return Some(relative(offset, Period::Year, now));
    }
    let start = *cursor;
    // The year of ISO 8601 that is an era's year 0, and which way the era counts.
    let eras = [(&["公元", "西元"][..], (0, 1)), (&["公元前", "西元前"], (1, -1)), (&["民国"], (1911, 1))];
    let era = cursor.phrase(&eras);
    let in_digits =
        |cursor: &mut Cursor| digits(cursor).or_else(|| spelt_digits(cursor)).filter(|_| cursor.sees(&["年", "财年"]));
    let written = cursor.attempt(in_digits).filter(|&(_, count)| count <= 4);
    let (value, count) =
        written.or_else(|| Some((number(cursor)?.exact().filter(|year| year.fract() == 0.0)? as u64, 0)))?;
    cursor.any(&["年", "财年"]).then_some(())?;
    let is_tagged = cursor.previous().tag == "nt";
    let is_annual = cursor.attempt(|cursor| cursor.any_whole(&["度"]).then_some(())).is_some();
    let has_month = { *cursor }.attempt(|cursor| field(cursor).filter(|_| cursor.sees(&["月", "季度"]))).is_some()
        || cursor.sees(&["年初", "年底", "年末", "上半年", "下半年"]);
    let is_length = cursor.sees(&["历史", "的历史", "之久", "多"]) && value % 100 == 0
        || cursor.peek() == '期' && !cursor.sees(&["期间", "期末", "期货"]);
    let is_pair = count == 2 && !start.peek().is_ascii_digit() && (value % 10 == value / 10 + 1 || value == 35);
    let is_reign = !start.peek().is_ascii_digit()
        && start.previous().tag != "wp"
        && (cursor.peek() == '(' || has_month && count < 2);
    match (era, count) {
        (Some((zero, direction)), _) => Some(of_year(zero + direction * value as i64)),
        _ if is_length => None,
        (_, 4) if YEARS.contains(&value) || has_month => Some(of_year(value as i64)),
        (_, 0) if YEARS.contains(&value) && has_month => Some(of_year(value as i64)),
        // `康熙五十三年（1714年）` counts from a reign, and `107年` most likely from the Republic.
        (_, 0..=2) if is_reign => Some(Moment::UNPLACED),
        (_, 3) if has_month || follows_time || (is_tagged || start.previous().tag == "wp") && value % 10 != 0 => {
            Some(if value < 130 { Moment::UNPLACED } else { of_year(value as i64) })
        }
        // `98年` is a year, but `三四年` and `20年` are lengths of time.
        (_, 2)
            if has_month
                || is_annual
                || follows_time
                || value < 10
                || !is_pair && is_tagged && !cursor.sees(&["来", "间", "前", "后"]) =>
        {
            Some(Moment { lacks_century: true, ..of_year(value as i64) })
        }
        _ => None,
    }
}

/// `20世纪`, `上世纪80年代末` or `1990年代`.
pub fn era(cursor: &mut Cursor, now: Option<Now>) -> Option<Time> {
    let is_before_christ = cursor.phrase(&[(&["公元"], false), (&["公元前"], true)]) == Some(true);
    let century = cursor.attempt(|cursor| {
        let near = cursor.phrase(&[(&["本", "这个"], 0), (&["上", "上个", "上一"], -1), (&["下", "下个"], 1)]);
        let first_year = match near {
            Some(offset) => now.map(|now| 100 * (i64::from(now.year()) / 100 + offset)),
            None => Some(
                100 * (i64::from(field(cursor).filter(|&count| count > 1 && !cursor.before().ends_with('两'))?) - 1),
            ),
        };
        cursor.eat("世纪").then_some(first_year)
    });
    let decade = cursor.attempt(|cursor| {
        let year = digits(cursor).map(|(year, _)| year as i64).or_else(|| field(cursor).map(i64::from))?;
        (year % 10 == 0 && cursor.eat("年代")).then_some(year)
    });
    let (first, length) = match (century, decade) {
        (None, None) => return None,
        (Some(Some(century)), None) => (century, 100),
        (Some(Some(century)), Some(decade)) => (century + decade % 100, 10),
        (_, decade) => (decade.unwrap_or(0), 10),
    };
    let thirds = [(&["初", "初期", "早期"][..], 0), (&["中期", "中叶"], 1), (&["末", "末期", "后期", "晚期"], 2)];
    let third = cursor.whole_phrase(&thirds);
    let (first, last) = third.map_or((first, first + length - 1), |third| {
        let start = first + third * 3 * length / 10;
        (start, start + 4 * length / 10 - 1)
    });
    let is_unplaced = is_before_christ || century == Some(None);
    let moment = |year| Moment { lacks_century: century.is_none() && year < 100, is_unplaced, ..of_year(year) };
    Some(Time { end: Some(moment(last)), is_approximate: third.is_some(), ..Time::at(moment(first)) })
}
