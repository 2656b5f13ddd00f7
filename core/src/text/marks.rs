//! Marks that come in pairs: quotation marks, brackets, and Markdown's emphasis and code.

use super::units::{Kind, Unit};

const QUOTES: [(char, char); 4] = [('“', '”'), ('‘', '’'), ('「', '」'), ('『', '』')];
const BRACKETS: [(char, char); 8] =
    [('(', ')'), ('[', ']'), ('{', '}'), ('【', '】'), ('〔', '〕'), ('〖', '〗'), ('《', '》'), ('〈', '〉')];

pub fn closer_of(opener: char) -> Option<char> {
    QUOTES.iter().chain(&BRACKETS).chain(&[('"', '"'), ('`', '`')]).find(|pair| pair.0 == opener).map(|pair| pair.1)
}

pub fn is_closer(mark: char) -> bool {
    QUOTES.iter().chain(&BRACKETS).any(|pair| pair.1 == mark)
}

pub fn is_quote(opener: char) -> bool {
    opener == '"' || QUOTES.iter().any(|pair| pair.0 == opener)
}

pub fn is_mark(unit: &Unit) -> bool {
    matches!(unit.kind, Kind::Punctuation | Kind::Markup)
}

/// What a unit is to a pair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    None,
    /// It opens an enclosure, which the unit with this index closes.
    Opens(u32),
    /// It is the second `**` of `**注意**`, or the second `#` of a microblog's topic.
    ClosesEmphasis,
}

/// A pairing for each unit of a paragraph.
pub fn pairings(units: &[Unit]) -> Vec<Pairing> {
    const DEEPEST: usize = 8;
    let mut pairings = vec![Pairing::None; units.len()];
    let mut open: Vec<(usize, char)> = Vec::new();
    let mut emphases = Vec::new();
    for (at, unit) in units.iter().enumerate().filter(|(_, unit)| is_mark(unit)) {
        if let Some(depth) = open.iter().rposition(|&(_, closer)| closer == unit.first) {
            pairings[open[depth].0] = Pairing::Opens(at as u32);
            open.truncate(depth);
        } else if let Some(closer) = closer_of(unit.first) {
            if open.len() == DEEPEST {
                open.remove(0);
            }
            open.push((at, closer));
        } else if matches!(unit.first, '*' | '_' | '#') {
            let mark = (unit.first, unit.end() - unit.start());
            // In `3*4`, `*ST康美` and `# 标题` it opens nothing.
            let is_stock =
                || units[at + 1..].first().is_some_and(|next| next.first == 'S' && next.end() - next.start() == 2);
            let opens = !is_stock()
                && units.get(at + 1).is_some_and(|next| unit.touches(next) && next.first != unit.first)
                && !(at > 0 && units[at - 1].touches(unit) && units[at - 1].kind == Kind::Number);
            if let Some(depth) = emphases.iter().position(|&earlier| earlier == mark) {
                pairings[at] = Pairing::ClosesEmphasis;
                emphases.truncate(depth);
            } else if opens && emphases.len() < DEEPEST {
                emphases.push(mark);
            }
        }
    }
    pairings
}
