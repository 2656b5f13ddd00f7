//! Text for a line of a file or terminal.

use crate::text::units::runs;

/// Each run of white space, which includes escapes and direction marks, becomes one space. An emoji keeps its joiners.
pub fn on_one_line(text: &str) -> String {
    runs(text).map(|run| &text[run]).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_for_one_line_has_no_breaks_or_escapes() {
        assert_eq!(super::on_one_line("a\r\n\tb\u{1b}[2J👨\u{200d}👧"), "a b [2J👨\u{200d}👧");
    }
}
