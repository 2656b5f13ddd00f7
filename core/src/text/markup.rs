//! The HTML that is left in scraped text.

/// What the encoder and the rules read for markup that stands for no character of its own.
pub const DIVIDER: char = '|';

const NAMED: [(&str, char); 15] = [
    ("quot", '"'),
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("apos", '\''),
    ("ldquo", '“'),
    ("rdquo", '”'),
    ("lsquo", '‘'),
    ("rsquo", '’'),
    ("hellip", '…'),
    ("mdash", '—'),
    ("ndash", '–'),
    ("middot", '·'),
    ("times", '×'),
    ("yen", '¥'),
];
const BLOCKS: [&str; 18] = [
    "p",
    "div",
    "li",
    "ul",
    "ol",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "tr",
    "td",
    "th",
    "table",
    "title",
    "pre",
    "blockquote",
];
const OTHER_ELEMENTS: [&str; 13] =
    ["br", "hr", "a", "b", "i", "u", "em", "strong", "span", "code", "sup", "sub", "mark"];

/// The length of a leading character reference, such as `&quot;` or `&#39;`, and the character that it stands for.
pub fn reference(run: &str) -> Option<(usize, char)> {
    let rest = run.strip_prefix('&')?;
    let name = &rest[..rest.bytes().take(9).position(|byte| byte == b';')?];
    let character = match name.strip_prefix('#') {
        Some(code) if code.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
            let code = code.strip_prefix(['x', 'X']).map_or_else(|| code.parse(), |hex| u32::from_str_radix(hex, 16));
            Some(char::from_u32(code.ok()?)?).filter(|c| !c.is_whitespace() && !c.is_control())
        }
        None if name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_lowercase()) => {
            NAMED.iter().find(|pair| pair.0 == name).map(|pair| pair.1)
        }
        _ => return None,
    };
    Some((name.len() + 2, character.unwrap_or(DIVIDER)))
}

/// A tag without attributes.
#[derive(Clone, Copy)]
pub struct Tag {
    pub length: usize,
    /// It closes an element, or is a line break.
    pub closes: bool,
    /// A browser starts a new line after it.
    pub breaks_line: bool,
}

/// The leading tag. An opening one must be of a usual element, since `List<String>` is no markup.
pub fn tag(run: &str) -> Option<Tag> {
    let rest = run.strip_prefix('<')?;
    let inside = &rest[..rest.bytes().take(16).position(|byte| byte == b'>')?];
    let name = inside.trim_matches('/');
    let is_among = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    let is_name =
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.bytes().all(|b| b.is_ascii_alphanumeric());
    let is_break = is_among(&["br", "hr"]);
    let closes = is_break || inside.starts_with('/');
    (is_name && (name != inside || is_among(&BLOCKS) || is_among(&OTHER_ELEMENTS))).then(|| Tag {
        length: inside.len() + 2,
        closes,
        breaks_line: is_break || closes && is_among(&BLOCKS),
    })
}
