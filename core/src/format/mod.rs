//! Documents as text: JSON, CoNLL-U, HTML and a table for reading.

mod conllu;
pub(crate) mod html;
pub(crate) mod json;
mod table;
