//! Classes of characters.

use std::ops::RangeInclusive;

use icu_properties::props::{ExtendedPictographic, GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::{CodePointMapData, CodePointSetData};
use unicode_normalization::char::decompose_compatible;

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

/// The block that holds nearly all Chinese text, tested first because no table is needed.
pub const COMMON_HAN: RangeInclusive<char> = '\u{4e00}'..='\u{9fff}';

pub fn is_common_han(c: char) -> bool {
    COMMON_HAN.contains(&c)
}

pub fn is_han(c: char) -> bool {
    is_common_han(c) || !c.is_ascii() && CodePointMapData::<Script>::new().get(c) == Script::Han
}

/// White space, control and format characters: what lies between words.
pub fn is_blank(c: char) -> bool {
    !is_common_han(c)
        && (c.is_whitespace() || matches!(category(c), GeneralCategory::Control | GeneralCategory::Format))
}

pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub fn is_digit(c: char) -> bool {
    !is_common_han(c) && category(c) == GeneralCategory::DecimalNumber
}

/// A letter of any script but Han.
pub fn is_letter(c: char) -> bool {
    !is_han(c) && GeneralCategoryGroup::Letter.contains(category(c))
}

pub fn is_punctuation(c: char) -> bool {
    GeneralCategoryGroup::Punctuation.contains(category(c))
}

pub fn is_pictograph(c: char) -> bool {
    !c.is_ascii()
        && !('\u{3300}'..='\u{ffff}').contains(&c)
        && (CodePointSetData::new::<ExtendedPictographic>().contains(c) || ('\u{1f1e6}'..='\u{1f1ff}').contains(&c))
}

/// A mark, variation selector or skin tone: a character that decorates the one before.
pub fn is_decoration(c: char) -> bool {
    GeneralCategoryGroup::Mark.contains(category(c)) || ('\u{1f3fb}'..='\u{1f3ff}').contains(&c)
}

pub fn is_currency_sign(c: char) -> bool {
    category(c) == GeneralCategory::CurrencySymbol
}

/// The usual form of a character: half-width for full-width, small and vertical forms, and the ideograph for the
/// radicals and duplicates that text copied from a PDF has in its place. Unlike NFKC, this maps one character to one.
#[inline]
pub fn narrow(c: char) -> char {
    match c {
        ..'‼' | '、'..'\u{f900}' => c,
        '！'..='～' => char::from((u32::from(c) - 0xfee0) as u8),
        '‼' | '⁉' => '!',
        '⁇' | '⁈' | '‽' => '?',
        '⋯' | '︙' => '…',
        '⺀'..='⻳' => RADICALS.iter().find(|pair| pair.0 == c).map_or(c, |pair| pair.1),
        '⼀'..='⿕' | '\u{f900}'..='\u{faff}' | '\u{2f800}'..='\u{2fa1f}' => sole_decomposition(c),
        '︐'..='︘' | '︱'..='﹫' | '｡'..='､' | '￠'..='￦' => sole_decomposition(c),
        _ => c,
    }
}

fn sole_decomposition(c: char) -> char {
    let (mut last, mut count) = (c, 0);
    decompose_compatible(c, |part| (last, count) = (part, count + 1));
    if count == 1 { last } else { c }
}

/// The supplementary radicals that are also words. Unlike the Kangxi radicals, nearly none has a decomposition.
#[rustfmt::skip]
const RADICALS: [(char, char); 43] = [
    ('⺌', '小'), ('⺎', '兀'), ('⺒', '巳'), ('⺓', '幺'), ('⺝', '月'), ('⺟', '母'), ('⺠', '民'), ('⺶', '羊'),
    ('⻁', '虎'), ('⻄', '西'), ('⻅', '见'), ('⻆', '角'), ('⻉', '贝'), ('⻋', '车'), ('⻑', '長'), ('⻓', '长'),
    ('⻔', '门'), ('⻗', '雨'), ('⻘', '青'), ('⻙', '韦'), ('⻚', '页'), ('⻛', '风'), ('⻜', '飞'), ('⻝', '食'),
    ('⻡', '首'), ('⻢', '马'), ('⻣', '骨'), ('⻤', '鬼'), ('⻥', '鱼'), ('⻦', '鸟'), ('⻧', '卤'), ('⻨', '麦'),
    ('⻩', '黄'), ('⻪', '黾'), ('⻫', '斉'), ('⻬', '齐'), ('⻭', '歯'), ('⻮', '齿'), ('⻯', '竜'), ('⻰', '龙'),
    ('⻱', '龜'), ('⻲', '亀'), ('⻳', '龟'),
];
