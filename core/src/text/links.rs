//! URLs and e-mail addresses.

use super::markup::reference;

pub fn url_length(run: &str) -> Option<usize> {
    let starts_with = |prefix: &&&str| run.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    let prefix = ["http://", "https://", "ftp://", "www."].iter().find(starts_with)?.len();
    let (mut end, mut depth) = (None, 0_usize);
    for (at, byte) in run.bytes().enumerate().skip(prefix) {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' if depth > 0 => (depth, end) = (depth - 1, Some(at + 1)),
            b')' | b']' | b'"' | b'<' | b'>' => break,
            b'&' if reference(&run[at..]).is_some_and(|(_, c)| c != '&') => break,
            // Punctuation at the end belongs to the sentence.
            b'.' | b',' | b';' | b':' | b'!' | b'?' | b'\'' => {}
            _ if byte.is_ascii_graphic() => end = Some(at + 1),
            _ => break,
        }
    }
    end
}

pub fn address_length(run: &str) -> Option<usize> {
    const LONGEST_PART: usize = 64;
    let span = |text: &str, extra: &[u8]| {
        text.bytes().take(LONGEST_PART).take_while(|b| b.is_ascii_alphanumeric() || extra.contains(b)).count()
    };
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    let name = if run.starts_with(is_alphanumeric) { span(run, b"._%+-") } else { return None };
    let domain = run[name..].strip_prefix('@').filter(|domain| domain.starts_with(is_alphanumeric))?;
    let domain = domain[..span(domain, b".-")].trim_end_matches(['.', '-']);
    domain.contains('.').then_some(name + 1 + domain.len())
}
