//! Documents as text: JSON, CoNLL-U, HTML, CSV, plain words and a table for reading.

mod conllu;
mod csv;
pub(crate) mod html;
pub(crate) mod json;
mod line;
mod plain;
mod table;
pub(crate) mod writer;
