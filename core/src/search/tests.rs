use std::collections::HashMap;
use std::ops::Range;

use proptest::prelude::*;

use super::keywords::keywords;
use super::tags::TagSet;
use super::tokens::tokens;
use super::*;
use crate::testing::{awkward_text, seeded};
use crate::text::units::units;
use crate::{Document, Sentence, Word};

/// The text's units, joined into words wherever `joins` says so.
fn cut(text: &str, joins: &[bool]) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (unit, &joins) in units(text).iter().zip(joins.iter().cycle()) {
        match words.last_mut() {
            Some(word) if joins => word.end = unit.end(),
            _ => words.push(unit.start()..unit.end()),
        }
    }
    words
}

/// A document from `word/tag word/tag`.
fn tagged(line: &str) -> Document {
    let (mut text, mut words) = (String::new(), Vec::new());
    for (word, tag) in line.split(' ').map(|pair| pair.split_once('/').unwrap()) {
        let (start, end) = (text.len(), text.len() + word.len());
        words.push(Word { text: word.into(), start, end, pos: Some(tag.into()), ..Word::default() });
        text += word;
    }
    Document { sentences: vec![Sentence { end: text.len(), words, ..Sentence::default() }], text }
}

proptest! {
    #![proptest_config(seeded(2000))]

    /// The rules of Lucene's `IndexWriter`, and of its test framework for token graphs.
    #[test]
    fn tokens_form_a_graph(text in awkward_text(), joins in prop::collection::vec(any::<bool>(), 1..9)) {
        for &mode in TokenMode::ALL {
            let found = tokens(&text, &cut(&text, &joins), mode);
            let (mut starts, mut ends) = (HashMap::new(), HashMap::new());
            for token in &found {
                prop_assert_eq!(&token.text, &text[token.start..token.end]);
                prop_assert_eq!(&token.term, &term_of(&token.text));
                prop_assert!(!token.term.is_empty() && token.position_length > 0);
                prop_assert_eq!(*starts.entry(token.position).or_insert(token.start), token.start);
                prop_assert_eq!(*ends.entry(token.position + token.position_length).or_insert(token.end), token.end);
            }
            prop_assert!(found.is_sorted_by_key(|token| (token.start, token.position, !token.end)));
            prop_assert!(found.is_sorted_by_key(|token| token.position));
            prop_assert!(found.windows(2).all(|pair| pair[0] != pair[1]));
        }
    }

    #[test]
    fn any_cut_of_a_word_finds_it_as_a_phrase(text in "[甲乙丙國a-cA1-3 ·]{1,30}", joins in prop::collection::vec(any::<bool>(), 1..30)) {
        let index = tokens(&text, &cut(&text, &[true]), TokenMode::Index);
        for query in tokens(&text, &cut(&text, &joins), TokenMode::Query) {
            prop_assert!(index.iter().any(|token| (&token.term, token.position) == (&query.term, query.position)));
        }
    }
}

#[test]
fn terms_fold_case_width_and_script() {
    let folded = ["臺灣", "ＩＰｈｏｎｅ１５", "Cafe\u{301}", "Pixel \t9", "⼈們", "❤\u{fe0f}", "Ⅲ期"].map(term_of);
    assert_eq!(folded, ["台湾", "iphone15", "café", "pixel 9", "人们", "❤", "iii期"]);
    assert_eq!(term_of(&"a".repeat(40_000)).len(), LONGEST_TERM);
    for c in '\u{3400}'..'\u{a000}' {
        let term = term_of(c.encode_utf8(&mut [0; 4]));
        assert_eq!(term_of(&term), term);
    }
}

#[test]
fn foreign_words_are_indexed_whole_and_in_parts() {
    let text = "C++ Wi-Fi6 3.5%";
    let found = tokens(text, &cut(text, &[false]), TokenMode::Index);
    let found: Vec<_> = found.iter().map(|token| (&*token.term, token.position, token.position_length)).collect();
    let whole = [("c++", 0, 2), ("c", 0, 1), ("wi-fi6", 2, 3), ("wi", 2, 1), ("fi", 3, 1), ("6", 4, 1)];
    assert_eq!(found, [&whole[..], &[("3.5%", 5, 2), ("3.5", 5, 1)]].concat());
}

#[test]
fn tags_join_names() {
    for (tags, line, expected) in [
        (TagSet::Ltp, "佐力/nz 药业/n 发布/v 公告/n", "佐力药业/ni 发布/v 公告/n"),
        (TagSet::Ltp, "浙江/ns 佐力/nz 药业/n 股份/n 有限公司/n 董事/n", "浙江佐力药业股份有限公司/ni 董事/n"),
        (TagSet::Ltp, "中国/ns 汽车/n 今天/nt 涨价/v", "中国/ns 汽车/n 涨价/v"),
        (TagSet::Pku, "王/nr 小明/nr 李/nr 华/nr 报考/v 南京/ns 大学/n", "王小明/nr 李华/nr 报考/v 南京大学/nt"),
        (TagSet::Ltp, "河北省/ns 审计局/n 约见/v 建设/v 银行/n 高管/n", "河北省审计局/ni 约见/v 建设银行/ni 高管/n"),
        (TagSet::Ltp, "读/v 《/wp 平凡/a 的/u 世界/n 》/wp", "平凡的世界/nz"),
    ] {
        let options = KeywordOptions::default().with_stop_words(StopWords::default());
        let mut found = keywords(&tagged(line), tags, &options).unwrap();
        found.sort_by_key(|keyword| keyword.spans[0].start);
        let found: Vec<_> = found.into_iter().map(|k| format!("{}/{}", k.text, k.pos.unwrap())).collect();
        assert_eq!(found.join(" "), expected);
    }
}

#[test]
fn text_rank_solves_its_equations() {
    // A star: each leaf has 0.15 + 0.85 × hub / 3, and the hub 0.15 + 0.85 × 3 × leaf.
    let scores = text_rank::text_rank(&[(0, 0), (1, 1), (10, 0), (11, 2), (20, 0), (21, 3)], 4);
    let hub = (0.15 + 0.85 * 0.45) / (1.0 - 0.85 * 0.85);
    assert_eq!(scores[0], 1.0);
    assert!(scores[1..].iter().all(|leaf| (leaf - (0.15 + 0.85 * hub / 3.0) / hub).abs() < 1e-5));
}

#[test]
fn weights_survive_their_file() {
    let odd = Idf::new([("New York", 1.5), ("a,b,", 2.0), ("\"引\"", 0.1), ("nova 12", 3.0), ("#话题", 4.0)]).unwrap();
    for idf in [odd, Idf::built_in()] {
        assert_eq!(Idf::parse(idf.to_string().as_bytes(), "idf").unwrap(), idf);
    }
}
