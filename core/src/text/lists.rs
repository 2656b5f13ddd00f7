//! The numbers that open a list's items, such as `（三）`, `1.`, `二、` and `①`.

use super::units::{Kind, Unit};

/// How many units at the start of a sentence are a list marker: 0 if it has none, or nothing else.
pub fn marker_length(units: &[Unit]) -> usize {
    let first = |at: usize| units.get(at).map_or(' ', |unit| unit.first);
    let is_bracketed = first(0) == '(';
    let start = usize::from(is_bracketed);
    let end = start + numeral_length(&units[start..]);
    let length = match first(end) {
        _ if matches!(first(0), '①'..='⒛' | '❶'..='➓' | '㈠'..='㈩') => {
            1 + usize::from(matches!(first(1), '、' | '.'))
        }
        _ if end == start => 0,
        ')' => end + 1 + usize::from(matches!(first(end + 1), '、' | '.')),
        // `三、四月` counts, and opens no list.
        '、' | '.' if !is_bracketed && numeral_length(&units[end + 1..]) == 0 => end + 1,
        _ => 0,
    };
    if units[length..].iter().any(|unit| matches!(unit.kind, Kind::Han | Kind::Word)) { length } else { 0 }
}

fn numeral_length(units: &[Unit]) -> usize {
    match units.first() {
        Some(unit) if unit.kind == Kind::Number => 1,
        _ => units.iter().take(3).take_while(|unit| "一二三四五六七八九十".contains(unit.first)).count(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::units::units;

    #[test]
    fn a_marker_is_told_from_a_count() {
        let length = |text| marker_length(&units(text));
        assert_eq!(
            ["（三）关门", "(12) 关门", "二十一、关门", "3. 关门", "1）关门", "①关门"].map(length),
            [3, 3, 4, 2, 2, 1]
        );
        assert_eq!(
            ["三、四月开花", "1、2号线", "3.5米", "（注）关门", "三个人", "（三）", "（三）。", "(", ""].map(length),
            [0; 9]
        );
    }
}
