//! Search: tokens for an index and its queries, keywords, and the fingerprint that tells when to reindex.

mod candidates;
mod fingerprint;
mod fold;
mod idf;
pub mod jieba;
mod keywords;
mod lists;
mod names;
mod stretches;
mod tags;
#[cfg(test)]
mod tests;
mod text_rank;
mod tokens;

pub use fold::{LONGEST_TERM, term_of};
pub use idf::{Idf, IdfFitter};
pub use keywords::{Keyword, KeywordMethod, KeywordOptions};
pub use lists::StopWords;
pub use tokens::{Token, TokenMode};
