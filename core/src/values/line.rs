//! A sentence as the grammar reads it: its words end to end, half-width and simplified, under a cursor.

use std::ops::Range;

use crate::text::characters::narrow;
use crate::{Text, Word};

/// The usual form of a character. Only those that the grammar looks for are simplified.
#[rustfmt::skip]
pub fn folded(c: char) -> char {
    match narrow(c) {
        '萬' => '万', '億' => '亿', '兩' => '两', '貳' => '贰', '參' | '叄' => '叁', '陸' => '陆', '點' => '点', '負' => '负',
        '幾' => '几', '數' => '数', '餘' => '余', '約' => '约', '過' => '过', '於' => '于', '滿' => '满', '將' => '将',
        '為' => '为', '達' => '达', '內' => '内', '來' => '来', '後' => '后', '這' => '这', '時' => '时', '鐘' => '钟',
        '號' => '号', '週' => '周', '禮' => '礼', '個' => '个', '紀' => '纪', '節' => '节', '歲' => '岁', '當' => '当',
        '間' => '间', '許' => '许', '國' => '国', '農' => '农', '曆' => '历', '財' => '财', '圓' | '圆' => '元',
        '塊' => '块', '錢' => '钱', '幣' => '币', '臺' => '台', '歐' => '欧', '鎊' => '镑', '韓' => '韩', '盧' => '卢',
        '銖' => '铢', '門' => '门', '噸' => '吨', '畝' => '亩', '頃' => '顷', '釐' => '厘', '裡' => '里', '攝' => '摄',
        '華' => '华', '納' => '纳', '聖' => '圣', '誕' => '诞', '慶' => '庆', '勞' => '劳', '動' => '动', '婦' => '妇',
        '兒' => '儿', '師' => '师', '稱' => '称', '連' => '连', '續' => '续', '○' => '〇', '−' | '–' | '—' | '―' => '-',
        '〜' => '~',
        c => c,
    }
}

pub struct Line<'a> {
    words: &'a [Word],
    text: String,
    /// Where each word starts in `text`, and then where the last one ends.
    starts: Vec<usize>,
}

impl<'a> Line<'a> {
    pub fn new(words: &'a [Word]) -> Self {
        let (mut text, mut starts) = (String::with_capacity(6 * words.len()), Vec::with_capacity(words.len() + 1));
        for word in words {
            starts.push(text.len());
            text.extend(word.text.chars().map(folded));
        }
        starts.push(text.len());
        Self { words, text, starts }
    }

    pub fn at_word(&self, word: usize) -> Cursor<'_> {
        Cursor { line: self, at: self.starts[word] }
    }

    /// The words that cover the text between two cursors, and its bytes in the document.
    pub fn locate(&self, start: Cursor, end: Cursor) -> (Range<usize>, Range<usize>) {
        let words = start.word_index()..self.starts.partition_point(|&word| word < end.at);
        let byte = |word: usize, at: usize| {
            let count = self.text[self.starts[word]..at].chars().count();
            self.words[word].start + self.words[word].text.chars().take(count).map(char::len_utf8).sum::<usize>()
        };
        (words.clone(), byte(words.start, start.at)..byte(words.end - 1, end.at))
    }

    fn token(&self, word: usize) -> Token<'_> {
        let Some(Word { pos, .. }) = self.words.get(word) else { return Token { text: "", tag: "wp" } };
        Token { text: &self.text[self.starts[word]..self.starts[word + 1]], tag: pos.as_deref().unwrap_or_default() }
    }
}

/// A word with its 863 tag. Past either end of the sentence it is empty punctuation.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub tag: &'a str,
}

impl Token<'_> {
    pub fn is_noun(self) -> bool {
        matches!(self.tag, "n" | "nz" | "ns" | "nh" | "ni" | "nl" | "j" | "ws")
    }

    /// Whether it is one of these words, which spaces part.
    pub fn is_among(self, words: &str) -> bool {
        words.split(' ').any(|word| word == self.text)
    }
}

/// A place in a line. A method that reads something moves past it, and stays put if it is not there.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    line: &'a Line<'a>,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn rest(self) -> &'a str {
        &self.line.text[self.at..]
    }

    pub fn before(self) -> &'a str {
        &self.line.text[..self.at]
    }

    /// A space at the end.
    pub fn peek(self) -> char {
        self.rest().chars().next().unwrap_or(' ')
    }

    pub fn since(self, start: Self) -> &'a str {
        &self.line.text[start.at..self.at]
    }

    pub fn word_index(self) -> usize {
        self.line.starts.partition_point(|&start| start <= self.at) - 1
    }

    /// The word that the next character is in.
    pub fn word(self) -> Token<'a> {
        self.line.token(self.word_index())
    }

    /// The word that the last character was in.
    pub fn previous(self) -> Token<'a> {
        self.line.token(self.line.starts.partition_point(|&start| start < self.at).wrapping_sub(1))
    }

    /// The nearest few words before this one in its clause, nearest first.
    pub fn clause_before(self) -> impl Iterator<Item = Token<'a>> {
        const MOST_WORDS: usize = 8;
        let words = (0..self.word_index()).rev().take(MOST_WORDS).map(|word| self.line.token(word));
        words.take_while(|word| !matches!(word.text, "," | ";" | "。"))
    }

    pub fn word_start(self) -> Self {
        self.line.at_word(self.word_index())
    }

    pub fn back(self, bytes: usize) -> Self {
        Self { at: self.at - bytes, ..self }
    }

    pub fn is_between_words(self) -> bool {
        self.line.starts.binary_search(&self.at).is_ok()
    }

    /// Whether the writer left white space here.
    pub fn is_spaced(self) -> bool {
        let words = self.line.words;
        let word = self.line.starts.binary_search(&self.at).unwrap_or(0);
        word > 0 && words.get(word).is_some_and(|next| words[word - 1].end < next.start)
    }

    /// Runs `read`, and goes back if it finds nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut moved = *self;
        let found = read(&mut moved)?;
        *self = moved;
        Some(found)
    }

    pub fn take<T>(&mut self, meaning: impl FnOnce(char) -> Option<T>) -> Option<T> {
        let c = self.rest().chars().next()?;
        meaning(c).inspect(|_| self.at += c.len_utf8())
    }

    /// Reads one of these characters.
    pub fn one_of(&mut self, characters: &str) -> Option<char> {
        self.take(|c| characters.chars().any(|known| known == c).then_some(c))
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.rest().starts_with(text);
        self.at += if is_there { text.len() } else { 0 };
        is_there
    }

    /// Reads the longest of the table's spellings, and gives its meaning.
    pub fn phrase<T: Copy>(&mut self, table: &[(&[&str], T)]) -> Option<T> {
        self.longest(table, |_| true)
    }

    /// [`Self::phrase`] that ends where a word does, so that `年级` holds no `年`. A slash ends one too, as in `km/h`.
    pub fn whole_phrase<T: Copy>(&mut self, table: &[(&[&str], T)]) -> Option<T> {
        self.longest(table, |end| end.is_between_words() || end.peek() == '/')
    }

    pub fn any(&mut self, spellings: &[&str]) -> bool {
        self.phrase(&[(spellings, ())]).is_some()
    }

    pub fn any_whole(&mut self, spellings: &[&str]) -> bool {
        self.whole_phrase(&[(spellings, ())]).is_some()
    }

    pub fn sees(mut self, spellings: &[&str]) -> bool {
        self.any(spellings)
    }

    /// Reads the rest of the word.
    pub fn take_word(&mut self) -> Text {
        let start = *self;
        self.at = self.line.starts.get(self.word_index() + 1).copied().unwrap_or(self.at);
        self.since(start).into()
    }

    fn longest<T: Copy>(&mut self, table: &[(&[&str], T)], may_end: impl Fn(Self) -> bool) -> Option<T> {
        let (rest, mut best) = (self.rest().as_bytes(), (0, None));
        // The last byte of the first character tells most spellings apart at once.
        let probe = rest.len().min(self.peek().len_utf8()).checked_sub(1)?;
        for &(spellings, meaning) in table {
            for spelling in spellings.iter().map(|spelling| spelling.as_bytes()) {
                if spelling.get(probe) == Some(&rest[probe])
                    && spelling.len() > best.0
                    && rest.starts_with(spelling)
                    && may_end(Self { at: self.at + spelling.len(), ..*self })
                {
                    best = (spelling.len(), Some(meaning));
                }
            }
        }
        self.at += best.0;
        best.1
    }
}
