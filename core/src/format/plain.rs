//! A line of words for each document.

use super::line::on_one_line;
use crate::Document;
use crate::text::characters::is_blank;

/// Words between spaces, each with `/tag` if `tagged`. White space inside a dictionary word becomes `_`.
pub fn write_line(document: &Document, tagged: bool, out: &mut String) {
    for (index, word) in document.words().enumerate() {
        if index > 0 {
            out.push(' ');
        }
        if word.text.contains(is_blank) {
            out.push_str(&on_one_line(&word.text).replace(' ', "_"));
        } else {
            out.push_str(&word.text);
        }
        if let Some(tag) = word.pos.as_deref().filter(|_| tagged) {
            out.extend(["/", tag]);
        }
    }
    out.push('\n');
}
