//! Classes of characters.

use icu_properties::props::{ExtendedPictographic, GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::{CodePointMapData, CodePointSetData};

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

/// The block that holds nearly all Chinese text, tested first because no table is needed.
pub fn is_common_han(c: char) -> bool {
    ('\u{4e00}'..='\u{9fff}').contains(&c)
}

pub fn is_han(c: char) -> bool {
    is_common_han(c) || CodePointMapData::<Script>::new().get(c) == Script::Han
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
    CodePointSetData::new::<ExtendedPictographic>().contains(c) || ('\u{1f1e6}'..='\u{1f1ff}').contains(&c)
}

/// A mark, variation selector or skin tone: a character that decorates the one before.
pub fn is_decoration(c: char) -> bool {
    GeneralCategoryGroup::Mark.contains(category(c)) || ('\u{1f3fb}'..='\u{1f3ff}').contains(&c)
}

/// The half-width twin of a full-width character. Unlike NFKC, this maps one character to one.
pub fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from((u32::from(c) - 0xfee0) as u8),
        '｡' => '。',
        '､' => '、',
        _ => c,
    }
}

/// Text for a line of a file or terminal: each run of white space, which includes escapes and direction marks,
/// becomes one space. An emoji keeps its joiners.
pub fn on_one_line(text: &str) -> String {
    super::units::runs(text).map(|run| &text[run]).collect::<Vec<_>>().join(" ")
}
