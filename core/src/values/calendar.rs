//! Times as the text gives them, and what they come to on the calendar.

use std::fmt::Write;
use std::str::FromStr;

use jiff::ToSpan;
use jiff::civil::{Date, DateTime};

use super::measures::Period;
use crate::{Error, Text};

/// When a text was written, on its writer's clock. It parses from ISO 8601, such as `2025-03-01` or
/// `2025-03-01T09:30:00+08:00`, and from `2025/3/1 9:30` or `2025年3月1日`. An offset is dropped, not applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Now {
    time: DateTime,
    has_clock: bool,
}

impl FromStr for Now {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        const DATES: [&str; 5] = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日", "%Y%m%d"];
        let (date, clock) = text.trim().split_once(['T', ' ']).unwrap_or((text.trim(), ""));
        let clock = clock.trim_start().split(['Z', 'z', '+', '-', ' ', '[']).next().unwrap_or_default();
        let read = || {
            let date =
                DATES.iter().find_map(|form| Date::strptime(form, date).ok()).filter(|date| date.year() >= 1000)?;
            let times =
                ["%H:%M:%S%.f", "%H:%M"].iter().filter_map(|form| jiff::civil::Time::strptime(form, clock).ok());
            let time = times.chain(clock.is_empty().then(Default::default)).next()?;
            Some(Self { time: date.to_datetime(time), has_clock: !clock.is_empty() })
        };
        read().ok_or_else(|| Error::InvalidOption {
            name: "now",
            allowed: "a date or time such as 2025-03-01 or 2025-03-01T09:30".into(),
            value: text.chars().take(40).collect(),
        })
    }
}

impl Now {
    /// The time `count` periods later, as exactly as that period. Hours, minutes and seconds need a clock.
    pub(super) fn shifted(self, count: i64, period: Period) -> Option<Moment> {
        let span = jiff::Span::new();
        let span = match period {
            Period::Year => span.try_years(count),
            Period::Month => span.try_months(count),
            Period::Week => span.try_weeks(count),
            Period::Day => span.try_days(count),
            _ if !self.has_clock => return None,
            Period::Hour => span.try_hours(count),
            Period::Minute => span.try_minutes(count),
            Period::Second => span.try_seconds(count),
        };
        let time = self.time.checked_add(span.ok()?).ok()?;
        let clock = Clock {
            hour: time.hour(),
            minute: time.minute(),
            second: (period == Period::Second).then(|| time.second()),
        };
        let moment = Moment::of(time.date());
        Some(match period {
            Period::Year => Moment { month: None, day: None, ..moment },
            Period::Month => Moment { day: None, ..moment },
            Period::Week | Period::Day => moment,
            _ => Moment { clock: Some(clock), ..moment },
        })
    }

    /// A day, from 1 for Monday, of the week that is `count` weeks later, or that whole week.
    pub(super) fn week(self, count: i64, weekday: Option<i8>) -> Option<Moment> {
        let days = 7 * count + i64::from(weekday.unwrap_or(1) - self.time.weekday().to_monday_one_offset());
        Some(Moment { is_week: weekday.is_none(), ..self.shifted(days, Period::Day)? })
    }

    pub(super) fn year(self) -> i16 {
        self.time.year()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub hour: i8,
    pub minute: i8,
    pub second: Option<i8>,
}

/// A time with the fields that are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub year: Option<i16>,
    /// Only the year's last two digits are known.
    pub lacks_century: bool,
    pub month: Option<i8>,
    pub day: Option<i8>,
    /// From 1 for Monday. It counts only where there is no day.
    pub weekday: Option<i8>,
    /// It is the whole week that starts on this date.
    pub is_week: bool,
    pub clock: Option<Clock>,
    /// It cannot be placed: it is vague or lunar, or needs a `now` that was not given.
    pub is_unplaced: bool,
    /// It counts from something in the text, as `次日` does, so `now` says nothing of it.
    pub is_anaphoric: bool,
}

impl Moment {
    pub const UNPLACED: Self = Self {
        year: None,
        lacks_century: false,
        month: None,
        day: None,
        weekday: None,
        is_week: false,
        clock: None,
        is_unplaced: true,
        is_anaphoric: false,
    };

    fn of(date: Date) -> Self {
        Self { year: Some(date.year()), month: Some(date.month()), day: Some(date.day()), ..Self::default() }
    }

    /// The first of its month. An unknown year is a leap year, and an unknown month a long one.
    fn month_start(self) -> Option<Date> {
        let year = self.year.map_or(2000, |year| if self.lacks_century { 2000 + year } else { year });
        Date::new(year, self.month.unwrap_or(1), 1).ok()
    }

    pub fn last_day_of_month(self) -> i8 {
        let is_open_february = self.year.is_none() && self.month == Some(2);
        if is_open_february { 28 } else { self.month_start().map_or(31, Date::days_in_month) }
    }

    /// A later item of a list, with the year and month of the item `before` it where it names none.
    pub fn within(self, before: Self) -> Self {
        let follows = match (self.month, self.day) {
            (None, Some(day)) => before.day.is_some_and(|earlier| earlier < day),
            (month, _) => before.month.zip(month).is_some_and(|(earlier, month)| earlier <= month),
        };
        let (year, lacks_century, month) = (before.year, before.lacks_century, self.month.or(before.month));
        if follows && self.year.is_none() { Self { year, lacks_century, month, ..self } } else { self }
    }

    /// Another day of this date's week.
    pub fn same_week(self, weekday: i8) -> Option<Self> {
        let date = Date::new(self.year.filter(|_| !self.lacks_century)?, self.month?, self.day?).ok()?;
        let days = (weekday - date.weekday().to_monday_one_offset()).rem_euclid(7);
        date.checked_add(days.days()).ok().map(Self::of)
    }

    /// The end of a range, moved on by a year, month or day if it would come before `start`, as in `12月28日至1月3日`.
    /// `written` has the fields that the text gives it.
    pub fn not_before(self, start: Self, written: Self) -> Self {
        let key = |moment: Self| (moment.month, moment.day, moment.clock.map(|clock| (clock.hour, clock.minute)));
        let next = |span: jiff::Span| self.month_start()?.with().day(self.day?).build().ok()?.checked_add(span).ok();
        let moved = match (written.month, written.day) {
            _ if key(self) >= key(start) || self.day.is_none() && self.month == start.month => return self,
            (Some(_), _) => return Self { year: self.year.map(|year| year + 1), ..self },
            (None, Some(_)) => next(1.month()),
            (None, None) => next(1.day()),
        };
        moved.map_or(self, |date| Self {
            year: self.year.map(|year| year + i16::from(self.month == Some(12) && date.month() == 1)),
            month: self.month.map(|_| date.month()),
            day: written.day.or(Some(date.day())),
            ..self
        })
    }

    fn is_possible(self) -> bool {
        let has_day = self.month_start().is_some_and(|start| start.with().day(self.day.unwrap_or(1)).build().is_ok());
        let has_clock = self.clock.is_none_or(|Clock { hour, minute, second }| {
            let second = second.unwrap_or(0);
            (hour, minute, second) == (24, 0, 0) || jiff::civil::Time::new(hour, minute, second, 0).is_ok()
        });
        !self.is_unplaced && has_day && has_clock
    }

    /// ISO 8601, with `X` for each unknown digit before a known one. Nothing for a time that does not exist.
    pub fn iso(self) -> Option<Text> {
        self.is_possible().then_some(())?;
        let mut text = Text::default();
        let _ = match self.year {
            Some(year) if self.is_week => {
                let week = Date::new(year, self.month?, self.day?).ok()?.iso_week_date();
                return write!(text, "{:04}-W{:02}", week.year(), week.week()).ok().map(|()| text);
            }
            Some(year) if self.lacks_century => write!(text, "XX{year:02}"),
            Some(year) => write!(text, "{}{:04}", if year < 0 { "-" } else { "" }, year.abs()),
            None if self.month.or(self.day).or(self.weekday).is_some() => write!(text, "XXXX"),
            None => Ok(()),
        };
        let _ = match (self.month, self.day, self.weekday) {
            (Some(month), Some(day), _) => write!(text, "-{month:02}-{day:02}"),
            (Some(month), None, _) => write!(text, "-{month:02}"),
            (None, Some(day), _) => write!(text, "-XX-{day:02}"),
            (None, None, Some(weekday)) => write!(text, "-WXX-{weekday}"),
            (None, None, None) => Ok(()),
        };
        if let Some(Clock { hour, minute, second }) = self.clock {
            let _ = write!(text, "T{hour:02}:{minute:02}");
            let _ = second.map(|second| write!(text, ":{second:02}"));
        }
        Some(text).filter(|text| !text.is_empty())
    }

    /// The likeliest date, with no unknown digit. A text looks back further than it looks ahead, unless it `foresees`.
    pub fn date(self, now: Option<Now>, foresees: bool) -> Option<Text> {
        self.iso()?;
        let known = Self { clock: None, is_week: false, ..self };
        if self.year.is_some() && !self.lacks_century {
            return known.iso();
        }
        let today = now.filter(|_| !self.is_anaphoric)?.time.date();
        let in_month = |year: i16, month: i8| Date::new(year, month, self.day.unwrap_or(15)).ok();
        let candidates: Vec<_> = match (self.year, self.month, self.day, self.weekday) {
            (Some(year), ..) => {
                let years = [-100, 0, 100].map(|step| today.year() / 100 * 100 + step + year);
                // Few texts look more than some years ahead.
                let year = years.into_iter().filter(|&year| year <= today.year() + 15).max()?;
                return Self { year: Some(year), lacks_century: false, ..known }.iso();
            }
            (_, Some(month), ..) => (-4..=4).filter_map(|step| in_month(today.year() + step, month)).collect(),
            (_, _, Some(_), _) => {
                let months = (-2..=2).filter_map(|step: i32| today.first_of_month().checked_add(step.months()).ok());
                months.filter_map(|start| in_month(start.year(), start.month())).collect()
            }
            (.., Some(weekday)) => {
                let days = (-6..=6).filter_map(|step: i32| today.checked_add(step.days()).ok());
                days.filter(|day| day.weekday().to_monday_one_offset() == weekday).collect()
            }
            _ => vec![today],
        };
        let distance = |date: &Date| {
            let hours = date.duration_since(today).as_hours();
            if (hours > 0) == foresees { hours.abs() } else { 3 * hours.abs() }
        };
        let moment = Self::of(candidates.into_iter().min_by_key(distance)?);
        Self { day: moment.day.filter(|_| self.day.is_some() || self.month.is_none()), ..moment }.iso()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DayPart {
    Morning,
    Noon,
    Afternoon,
    Night,
}

impl DayPart {
    /// The hour out of 24. Midnight is 24, as it ends the day that the text names.
    pub fn hour(self, hour: i8) -> i8 {
        match (self, hour) {
            (Self::Night, 12) => 24,
            (Self::Noon, 1..=3) | (Self::Afternoon, 1..=11) | (Self::Night, 5..=11) => hour + 12,
            _ => hour,
        }
    }
}

/// A time, or a stretch that has a name of its own, such as a quarter.
#[derive(Clone, Copy, Default)]
pub struct Time {
    pub start: Moment,
    pub end: Option<Moment>,
    pub is_approximate: bool,
    /// The part of the day, which the second time of `下午3点到5点` shares.
    pub day_part: Option<DayPart>,
}

impl Time {
    pub fn at(start: Moment) -> Self {
        Self { start, ..Self::default() }
    }
}

/// How far something is from now, or `None` if it counts from a time in the text.
pub type Offset = Option<i64>;

/// The moment that an offset names.
pub fn relative(offset: Offset, period: Period, now: Option<Now>) -> Moment {
    match offset {
        Some(count) => now.and_then(|now| now.shifted(count, period)).unwrap_or(Moment::UNPLACED),
        None => Moment { is_anaphoric: true, ..Moment::default() },
    }
}
