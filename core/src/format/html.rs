//! Pages that draw documents, with the scripts and styles of `assets/` inlined.

use crate::Document;

const DOCUMENTS: &str = "/*DOCUMENTS*/";
const SCRIPT: &str = concat!(
    include_str!("../../assets/layout.js"),
    include_str!("../../assets/draw.js"),
    include_str!("../../assets/parts.js"),
    include_str!("../../assets/explain.js"),
    include_str!("../../assets/viewer.js"),
);

/// Puts the drawing code in place of a template's `/*STYLE*/`, `/*SCRIPT*/` and `/*LABELS*/`.
pub fn with_drawing_code(template: &str) -> String {
    template
        .replacen("/*STYLE*/", include_str!("../../assets/draw.css"), 1)
        .replacen("/*LABELS*/", include_str!("../../assets/labels.json"), 1)
        .replacen("/*SCRIPT*/", SCRIPT, 1)
}

/// What a standalone page has before and after its documents, which are [`Document::to_html_line`]s.
pub fn html_frame() -> (String, String) {
    let page = with_drawing_code(include_str!("../../assets/document.html"));
    let (before, after) = page.split_once(DOCUMENTS).unwrap_or_default();
    (before.into(), after.into())
}

impl Document {
    /// A standalone page that draws the document, and needs no network.
    pub fn to_html(&self) -> String {
        let (before, after) = html_frame();
        before + &self.to_html_line() + &after
    }

    /// The document as it stands inside [`html_frame`]: JSON that cannot close its `<script>` element.
    pub(super) fn to_html_line(&self) -> String {
        self.to_json().replace('<', "\\u003c") + "\n"
    }
}
