//! Dictionaries as spreadsheets save them: separators, quoted cells and a header.

use std::borrow::Cow;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::labels::{KnownLabels, count, is_identifier, is_own_label};
use crate::text::characters::{is_blank, is_han};

/// Besides the tab. A word may hold any of these, so the cells decide whether one separates.
const SEPARATORS: [char; 6] = [',', ';', '，', '；', '|', '/'];

/// A line's cells, trimmed and unquoted. Unlike in CSV, a quote that does not close in its cell is only a character.
pub fn cells(line: &str, separator: char) -> Vec<Cow<'_, str>> {
    let is_padding = |c: char| c != separator && is_blank(c);
    let (mut cells, mut rest) = (Vec::new(), Some(line));
    while let Some(text) = rest {
        let quoted = text.trim_start_matches(is_padding).strip_prefix('"').and_then(|inner| {
            let mut quotes = inner.match_indices('"').map(|(at, _)| (&inner[..at], &inner[at + 1..])).enumerate();
            quotes.find_map(|(earlier, (cell, after))| {
                let after = after.trim_start_matches(is_padding);
                let closes = earlier % 2 == 0 && (after.is_empty() || after.starts_with(separator));
                closes.then(|| (cell.replace("\"\"", "\"").into(), after.strip_prefix(separator)))
            })
        });
        let cell;
        (cell, rest) = quoted.unwrap_or_else(|| {
            let (cell, after) = text.split_once(separator).map_or((text, None), |(cell, after)| (cell, Some(after)));
            (cell.trim_matches(is_blank).into(), after)
        });
        cells.push(cell);
    }
    cells
}

/// A field's cell, which is empty if it holds what pandas, R or Excel write for a missing value.
pub fn value(cell: &str) -> &str {
    let is_missing =
        ["nan", "inf", "na", "n/a", "#n/a", "null", "none"].iter().any(|mark| mark.eq_ignore_ascii_case(cell));
    if is_missing || cell.starts_with('#') && cell.ends_with(['!', '?']) { "" } else { cell }
}

/// Whether what follows `separator` can only be fields: so in `蓝鲸云盘,5,nz`, but not in `1,000` or `你好,世界`.
fn parts_fields(line: &str, separator: char, known: &KnownLabels) -> bool {
    let cells = cells(line, separator);
    let [word, first, rest @ ..] = &cells[..] else { return false };
    let follows_han = word.ends_with(is_han);
    let is_field = |cell: &Cow<str>| match &**cell {
        "" => separator.is_ascii(),
        cell => count(cell).is_some() || known.has(cell) || is_identifier(cell) || follows_han && is_own_label(cell),
    };
    match separator {
        // People's Daily writes `北京/ns`, but `公里/h` is a unit.
        '/' => follows_han && rest.is_empty() && first.starts_with(['n', 'v']) && known.has(first),
        _ if count(word).is_some() => false,
        _ => !word.is_empty() && is_field(first) && !rest.iter().any(|cell| cell.contains(is_blank)),
    }
}

/// The separator that a line shows by itself.
pub fn separator_of_line(line: &str, known: &KnownLabels) -> Option<char> {
    SEPARATORS.into_iter().find(|&separator| line.contains(separator) && parts_fields(line, separator, known))
}

/// The separator of a file that is a table throughout, judged by its first `lines`.
pub fn separator_of_file(lines: &[&str], path: &Path, known: &KnownLabels) -> Option<char> {
    let is_csv = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
    let is_most = |count: usize| 2 * count > lines.len();
    SEPARATORS.into_iter().filter(|&separator| separator != '/').find(|&separator| {
        let rows: Vec<_> = lines.iter().filter(|line| cells(line, separator).len() > 1).collect();
        // Labels repeat, and the second halves of sayings do not.
        let last_cells: FxHashSet<_> = rows.iter().filter_map(|row| row.rsplit(separator).next()).collect();
        is_most(rows.len())
            && (is_csv && separator.is_ascii()
                || 2 * last_cells.len() <= rows.len() && !rows.iter().any(|row| row.trim().contains(is_blank))
                || is_most(rows.iter().filter(|row| parts_fields(row, separator, known)).count()))
    })
}

/// The columns that a header names.
pub struct Header {
    /// None for spaces.
    pub separator: Option<char>,
    /// The word, the count, the tag, the entity label and the effect.
    columns: [Option<usize>; 5],
}

impl Header {
    const NAMES: [&str; 5] = [
        "word words term entry keyword token name text 词 词语 词条 词汇 单词 术语 关键词 名称 詞 詞語 詞條 詞彙",
        "freq frequency count weight df idf 词频 频率 频次 频数 次数 权重 詞頻",
        "pos tag flag nature 词性 詞性",
        "entity ner label type category 实体 实体类型 实体标签 标签 类型 类别 實體",
        "effect force 强制",
    ];

    /// A line is a header if it names the word's column and another.
    pub fn of(line: &str) -> Option<Self> {
        ['\t'].into_iter().chain(SEPARATORS).map(Some).chain([None]).find_map(|separator| {
            let cells = cells(line, separator.unwrap_or(' '));
            let column =
                |names: &str| cells.iter().position(|cell| names.split(' ').any(|n| n.eq_ignore_ascii_case(cell)));
            let columns = Self::NAMES.map(column);
            // Among spaces, two English names may be a term such as `word count`.
            let least = if separator.is_none() && line.trim_start_matches(is_blank).is_ascii() { 3 } else { 2 };
            (columns[0].is_some() && columns.iter().flatten().count() >= least).then_some(Self { separator, columns })
        })
    }

    /// A row's word, tag, entity label and effect, which are empty where it has none.
    pub fn pick<'a>(&self, cells: &'a [Cow<str>]) -> [&'a str; 4] {
        let [word, _, tag, entity, effect] =
            self.columns.map(|column| column.and_then(|at| cells.get(at)).map_or("", |cell| cell));
        [word, value(tag), value(entity), value(effect)]
    }
}
