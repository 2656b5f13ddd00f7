//! Grapheme clusters, which nothing may cut.

use unicode_segmentation::UnicodeSegmentation;

use super::characters::is_common_han;

/// Whether the character is one of the usual ones, which never share a cluster with each other.
pub fn is_plain(c: char) -> bool {
    is_common_han(c) || c.is_ascii() || matches!(c, '，' | '。' | '、' | '“' | '”' | '：' | '（' | '）')
}

/// The end of the cluster that starts at `start`, in text without white space.
pub fn cluster_end(run: &str, start: usize) -> usize {
    let mut characters = run[start..].chars();
    match (characters.next(), characters.next()) {
        (Some(first), second) if is_plain(first) && second.is_none_or(is_plain) => start + first.len_utf8(),
        _ => start + run[start..].graphemes(true).next().map_or(0, str::len),
    }
}

/// Extends `end` over the clusters that start with a character that `belongs`.
pub fn extend(run: &str, mut end: usize, belongs: impl Fn(char) -> bool) -> usize {
    while run[end..].starts_with(&belongs) {
        end = cluster_end(run, end);
    }
    end
}
