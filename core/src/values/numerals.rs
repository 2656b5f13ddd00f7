//! Numbers in digits, in characters, and in both: `1,200.5`, `一万五`, `1.2亿`, `十几`, `30余万`.

use super::line::Cursor;

/// A float holds no more digits exactly.
const MOST_DIGITS: usize = 15;

#[derive(Clone, Copy, Default)]
pub struct Number {
    pub low: f64,
    /// Above `low` for `三五` or `十几`.
    pub high: f64,
    /// The 万 or 亿 at its end, or 1. The first number of `3至5万` takes it from the second.
    pub scale: f64,
    pub has_arabic_digits: bool,
    /// It has `多` or `余`.
    pub is_exceeded: bool,
    /// It starts with its power, as `万人` does.
    pub lacks_digit: bool,
    /// It is just `几` or `数`.
    pub is_unknown: bool,
}

impl Number {
    pub fn exactly(value: f64) -> Self {
        Self { low: value, high: value, scale: 1.0, ..Self::default() }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { low: self.low * factor, high: self.high * factor, ..self }
    }

    pub fn plus(self, more: f64) -> Self {
        Self { low: self.low + more, high: self.high + more, ..self }
    }

    pub fn exact(self) -> Option<f64> {
        (self.low == self.high && !self.is_exceeded && !self.is_unknown).then_some(self.low)
    }
}

pub fn han_digit(c: char) -> Option<u32> {
    Some(match c {
        '零' | '〇' => 0,
        '一' | '壹' => 1,
        '二' | '两' | '贰' => 2,
        '三' | '叁' => 3,
        '四' | '肆' => 4,
        '五' | '伍' => 5,
        '六' | '陆' => 6,
        '七' | '柒' => 7,
        '八' | '捌' => 8,
        '九' | '玖' => 9,
        _ => return None,
    })
}

fn power(c: char) -> Option<f64> {
    Some(match c {
        '十' | '拾' => 10.0,
        '百' | '佰' => 100.0,
        '千' | '仟' => 1e3,
        '万' => 1e4,
        '亿' => 1e8,
        _ => return None,
    })
}

pub fn starts_number(c: char) -> bool {
    c.is_ascii_digit() || han_digit(c).is_some() || power(c).is_some() || matches!(c, '几' | '数' | '廿' | '卅')
}

/// Arabic digits, as their value and their count.
pub fn digits(cursor: &mut Cursor) -> Option<(u64, usize)> {
    cursor.attempt(|cursor| {
        let (mut value, mut count) = (0, 0);
        while count <= MOST_DIGITS && (count == 0 || !cursor.is_between_words()) {
            let Some(digit) = cursor.take(|c| c.to_digit(10)) else { break };
            (value, count) = (10 * value + u64::from(digit), count + 1);
        }
        (1..=MOST_DIGITS).contains(&count).then_some((value, count))
    })
}

/// Digits that are read one by one, as in the year `二O一九`: their value and their count.
pub fn spelt_digits(cursor: &mut Cursor) -> Option<(u64, usize)> {
    let (mut value, mut count) = (u64::from(cursor.take(han_digit)?), 1);
    let digit = |c| han_digit(c).or(matches!(c, 'O' | 'o' | '0' | 'Ο' | 'О').then_some(0));
    while count < MOST_DIGITS
        && let Some(digit) = cursor.take(digit)
    {
        (value, count) = (10 * value + u64::from(digit), count + 1);
    }
    Some((value, count))
}

/// A field of a date or time: a whole number below 100, such as `08`, `二十一` or `零五`.
pub fn field(cursor: &mut Cursor) -> Option<i8> {
    cursor.attempt(|cursor| {
        if let Some((value, count)) = digits(cursor) {
            return (count <= 2).then_some(value as i8);
        }
        let mut value = cursor.take(han_digit);
        if let Some(ten) = cursor.one_of("十廿卅") {
            value = Some(
                value.unwrap_or(1)
                    * if ten == '十' {
                        10
                    } else if ten == '廿' {
                        20
                    } else {
                        30
                    },
            );
        }
        let ones = if value? % 10 == 0 { cursor.take(han_digit).unwrap_or(0) } else { 0 };
        i8::try_from(value? + ones).ok()
    })
}

/// Arabic digits with their thousands and decimals, all in one word.
fn decimal(cursor: &mut Cursor) -> Option<f64> {
    let after = |cursor: &mut Cursor, mark| {
        cursor.attempt(|c| if !c.is_between_words() && c.eat(mark) && !c.is_between_words() { digits(c) } else { None })
    };
    cursor.attempt(|cursor| {
        let (whole, mut count) = digits(cursor)?;
        let (mut value, mut places) = (whole as f64, 0);
        while count <= MOST_DIGITS
            && let Some((group, length)) = after(cursor, ",")
        {
            (value, count) = ((length == 3).then_some(1e3 * value + group as f64)?, count + 3);
        }
        if let Some((fraction, length)) = after(cursor, ".") {
            (value, count, places) = (value * 10_f64.powi(length as i32) + fraction as f64, count + length, length);
        }
        // A further field makes it a version or an address.
        (count <= MOST_DIGITS && after(cursor, ".").is_none()).then(|| value / 10_f64.powi(places as i32))
    })
}

pub fn number(cursor: &mut Cursor) -> Option<Number> {
    let mut other = *cursor;
    let (number, is_vague) = cursor.attempt(|cursor| Reader::read(cursor, false))?;
    let high = if is_vague { Reader::read(&mut other, true)?.0.low } else { number.low };
    Some(Number { high, ..number })
}

/// Adds up a number from left to right.
#[derive(Default)]
struct Reader {
    /// What 亿 and 万 have closed, and what 千, 百 and 十 have closed since.
    hundred_millions: f64,
    ten_thousands: f64,
    section: f64,
    /// What waits for its power, and whether it is a single digit.
    pending: Option<(f64, bool)>,
    /// The power just read, or 0 at the start.
    last_power: f64,
    follows_zero: bool,
    is_vague: bool,
    number: Number,
}

impl Reader {
    /// The number with vague digits at their highest or lowest, and whether it has any.
    fn read(cursor: &mut Cursor, highest: bool) -> Option<(Number, bool)> {
        const MOST_STEPS: usize = 32;
        let (mut reader, start) = (Self { number: Number::exactly(0.0), ..Self::default() }, cursor.at);
        for _ in 0..MOST_STEPS {
            if cursor.attempt(|cursor| reader.step(cursor, highest)).is_none() {
                // `一二三` and `九五` are strings of digits.
                let runs_on =
                    reader.pending.is_some() && han_digit(cursor.peek()).is_some() && !cursor.is_between_words();
                return (cursor.at > start && !runs_on).then(|| reader.finish());
            }
        }
        None
    }

    fn step(&mut self, cursor: &mut Cursor, highest: bool) -> Option<()> {
        let is_start = self.pending.is_none() && self.last_power == 0.0;
        // The 千 of `5千克` is the measure's.
        let starts_measure = cursor.sees(&["千克", "千米", "千瓦", "千卡", "千伏", "百帕", "百分点"]);
        if starts_measure && !is_start && (self.number.has_arabic_digits || cursor.is_between_words()) {
            return None;
        }
        if let Some(power) = cursor.take(power) {
            return self.multiply(power, is_start);
        }
        if !is_start && !self.number.is_exceeded && cursor.one_of("多余").is_some() {
            self.number.is_exceeded = true;
            return Some(());
        }
        if self.number.is_exceeded || !is_start && cursor.is_spaced() {
            return None;
        }
        if !is_start && cursor.eat("点") {
            return self.decimals(cursor);
        }
        if self.pending.is_some() {
            return None;
        }
        if let Some(ten) = cursor.one_of("廿卅") {
            self.pending = Some((if ten == '廿' { 2.0 } else { 3.0 }, true));
            return self.multiply(10.0, false);
        }
        let start = *cursor;
        let digit = if let Some(value) = decimal(cursor) {
            self.number.has_arabic_digits = true;
            Some(value).filter(|&value| is_start || value < self.last_power && !start.is_between_words())?
        } else if cursor.one_of(if is_start { "几数" } else { "几" }).is_some() {
            (self.is_vague, self.number.is_unknown) = (true, is_start);
            if highest { 9.0 } else { 1.0 + f64::from(is_start) }
        } else {
            let digit = cursor.take(han_digit)?;
            if digit == 0 && !is_start {
                self.follows_zero = true;
                return starts_number(cursor.peek()).then_some(());
            }
            let is_pair = |next: &u32| digit > 0 && *next == digit + 1 || (digit, *next) == (3, 5);
            let next = cursor.take(|c| han_digit(c).filter(is_pair));
            self.is_vague |= next.is_some();
            f64::from(next.filter(|_| highest).unwrap_or(digit))
        };
        self.pending = Some((digit, cursor.since(start).chars().count() == 1 || self.is_vague));
        Some(())
    }

    /// After the `点` of `四点二`. In `四点二十` it is the hour's.
    fn decimals(&mut self, cursor: &mut Cursor) -> Option<()> {
        let (fraction, places) =
            spelt_digits(cursor).filter(|_| !self.number.has_arabic_digits && cursor.peek() != '十')?;
        let whole = std::mem::take(&mut self.section) + self.pending.map_or(0.0, |(digit, _)| digit);
        self.pending = Some((whole + fraction as f64 / 10_f64.powi(places as i32), false));
        Some(())
    }

    fn multiply(&mut self, power: f64, is_start: bool) -> Option<()> {
        let digit = self.pending.map(|(digit, _)| digit);
        if power < 1e4 {
            let descends = self.section == 0.0 || power < self.last_power;
            let digit = digit.or((is_start || power == 10.0).then_some(1.0)).filter(|_| descends)?;
            self.section += digit * power;
        } else {
            let below = if is_start { 1.0 } else { self.section + digit.unwrap_or(0.0) };
            if power == 1e4 && self.ten_thousands == 0.0 && below > 0.0 {
                self.ten_thousands = below * power;
            } else if power == 1e8 && self.hundred_millions == 0.0 {
                self.hundred_millions = (std::mem::take(&mut self.ten_thousands) + below) * power;
            } else {
                return None;
            }
            self.section = 0.0;
        }
        self.number.scale = if power < 1e4 {
            1.0
        } else if digit.is_none() && self.last_power == 1e4 {
            1e12
        } else {
            power
        };
        self.number.lacks_digit |= is_start && power > 10.0;
        (self.pending, self.last_power, self.follows_zero, self.number.is_unknown) = (None, power, false, false);
        Some(())
    }

    fn finish(self) -> (Number, bool) {
        let (last, scale) = match self.pending {
            // `一万五` is 15,000.
            Some((digit, true)) if self.last_power > 10.0 && !self.follows_zero => {
                (digit * self.last_power / 10.0, 1.0)
            }
            Some((digit, _)) => (digit, 1.0),
            None => (0.0, self.number.scale),
        };
        let low = self.hundred_millions + self.ten_thousands + self.section + last;
        (Number { low, scale, ..self.number }, self.is_vague)
    }
}
