//! Where a word of another script ends.

use super::characters::{is_digit, is_han, is_letter, narrow};
use super::clusters::{cluster_end, extend};
use super::markup::reference;

fn is_alphanumeric(c: char) -> bool {
    is_letter(c) || is_digit(c)
}

/// The end of a word such as `Wi-Fi`, `Node.js`, `U.S.` or `C++`, whose cluster at `from` is taken as given.
pub fn word_length(run: &str, from: usize) -> usize {
    let (mut start, mut end) = (from, from);
    let mut is_dotted = false;
    loop {
        end = extend(run, cluster_end(run, end), is_alphanumeric);
        let part = &run[start..end];
        let is_initial = part.chars().nth(1).is_none() && part.starts_with(is_letter);
        let mut rest = run[end..].chars().map(narrow);
        let (next, after) = (rest.next(), rest.next());
        let mut joint_end = next.map_or(end, |_| cluster_end(run, end));
        let joins = after.is_some_and(|after| match (next, reference(&run[end..])) {
            (_, Some((length, c))) => {
                joint_end = end + length;
                matches!(c, '&' | '\'' | '’') && run[joint_end..].starts_with(|c: char| c.is_ascii_alphabetic())
            }
            (Some('-' | '_' | '&'), _) => is_alphanumeric(after),
            (Some('\'' | '’'), _) => after.is_lowercase() && is_letter(after),
            (Some('.'), _) => {
                is_alphanumeric(after) && (!after.is_uppercase() || is_initial || is_name(part, &run[joint_end..]))
            }
            _ => false,
        });
        if !joins {
            return match (next, after) {
                (Some('+'), Some('+')) => extend(run, end, |c| narrow(c) == '+'),
                (Some('#'), _) if is_initial && start == 0 => joint_end,
                (Some('.'), _) if is_initial && is_dotted => joint_end,
                _ => end,
            };
        }
        is_dotted = next == Some('.') && (is_initial || part == "Ph");
        (start, end) = (joint_end, joint_end);
        if !run[end..].starts_with(is_alphanumeric) {
            return end;
        }
    }
}

/// Whether a dot between `part` and the capital that opens `rest` is inside a name, as in `ASP.NET`, `AAPL.O` or
/// `Console.WriteLine`. Otherwise the writer has left out the space between two sentences.
fn is_name(part: &str, rest: &str) -> bool {
    let (next, after) = rest.split_at(extend(rest, 0, is_alphanumeric));
    let is_capitalised = part.starts_with(char::is_uppercase);
    let goes_on = after.starts_with('(')
        || is_capitalised
            && (after.starts_with(is_han) || after.strip_prefix('.').is_some_and(|a| a.starts_with(is_letter)));
    match next.chars().count() {
        1 => is_capitalised && (!part.contains(char::is_lowercase) || !matches!(next, "I" | "A")),
        // A short part in lower case is a measure, as in `50 nm.SEM`.
        _ => goes_on || (is_capitalised || part.len() > 2) && next.chars().skip(1).any(char::is_uppercase),
    }
}
