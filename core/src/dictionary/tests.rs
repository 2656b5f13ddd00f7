use std::path::Path;

use proptest::prelude::*;

use super::choice::choose;
use super::file::{KnownLabels, parse};
use super::{Dictionary, Entry};
use crate::testing::{awkward_text, seeded};
use crate::text::units::units;
use crate::{Result, Text};

fn dictionary(words: &[&str]) -> Dictionary {
    let mut dictionary = Dictionary::default();
    words.iter().for_each(|&word| dictionary.insert(word.into()));
    dictionary
}

/// The entries chosen in `text` by a model that likes only `liked`.
fn chosen<'a>(dictionary: &Dictionary, text: &'a str, liked: &str) -> Vec<&'a str> {
    let units = units(text);
    let written = |span: &std::ops::Range<usize>| &text[units[span.start].start()..units[span.end - 1].end()];
    let regret = |span: &_| if written(span) == liked { 0.0 } else { 1.0 };
    let matches: Vec<_> = dictionary.find(text, &units).collect();
    choose(&matches, units.len(), regret).iter().map(|found| written(&found.units)).collect()
}

fn read(bytes: &[u8]) -> Result<Vec<Entry>> {
    let known =
        KnownLabels::new(&["n", "nh", "ns", "nz", "ws"].map(Text::from), ["Nh", "Ni", "Ns"].map(Text::from).into());
    parse(bytes, Path::new("words.txt"), &known)
}

fn entry(word: &str, pos: &str, entity: &str) -> Entry {
    let label = |label: &str| (!label.is_empty()).then(|| label.into());
    Entry { word: word.into(), pos: label(pos), entity: label(entity) }
}

#[test]
fn the_longest_of_nested_entries_wins() {
    assert_eq!(chosen(&dictionary(&["甲乙", "丙丁", "甲乙丙丁"]), "甲乙丙丁", "甲乙"), ["甲乙丙丁"]);
}

#[test]
fn the_model_chooses_between_crossing_entries_and_the_losers_parts_return() {
    let entries = dictionary(&["甲乙丙", "丙丁", "甲乙"]);
    assert_eq!(chosen(&entries, "甲乙丙丁", "甲乙丙"), ["甲乙丙"]);
    assert_eq!(chosen(&entries, "甲乙丙丁", "丙丁"), ["甲乙", "丙丁"]);
}

#[test]
fn entries_match_whole_units_of_either_width_within_a_line() {
    let entries = dictionary(&["25", "art", "New York", "Ａ股"]);
    assert_eq!(chosen(&entries, "125 2.25 party 25元", ""), ["25"]);
    assert_eq!(chosen(&entries, "New \t York，New\nYork，NewYork，A股，a股", ""), ["New \t York", "A股"]);
}

#[test]
fn entries_are_replaced_listed_and_removed() {
    let mut entries = dictionary(&["快线", "快线站"]);
    entries.insert(entry("快线", "ns", "Ns"));
    assert!(entries.remove("快线站") && !entries.remove("快线站") && !entries.remove("快") && !entries.remove(""));
    assert_eq!(entries.entries(), [entry("快线", "ns", "Ns")]);
}

#[test]
fn lines_are_read_in_ltps_jiebas_and_our_forms() {
    for (line, expected) in [
        ("云计算", entry("云计算", "", "")),
        ("云计算 5", entry("云计算", "", "")),
        ("云计算 nz", entry("云计算", "nz", "")),
        ("云计算\t5\tNZ", entry("云计算", "nz", "")),
        ("云计算\u{3000}nz  5", entry("云计算", "nz", "")),
        ("云计算 5 tech", entry("云计算", "tech", "")),
        ("东西快线 3 ns Ns", entry("东西快线", "ns", "Ns")),
        ("东西快线 Ns", entry("东西快线", "", "Ns")),
        ("星云机 _ Product", entry("星云机", "", "Product")),
        ("New York", entry("New York", "", "")),
        ("New York 7 ns", entry("New York", "ns", "")),
        ("machine learning", entry("machine learning", "", "")),
        ("Model S", entry("Model S", "", "")),
        ("Nova 12 Pro", entry("Nova 12 Pro", "", "")),
        ("\"Nova 12\" nz Product", entry("Nova 12", "nz", "Product")),
        ("Nova 12\t9\tnz", entry("Nova 12", "nz", "")),
        ("C++ 3 nz", entry("C++", "nz", "")),
        ("云计算 5 n # 备注", entry("云计算", "n", "")),
        ("\"A # B\"", entry("A # B", "", "")),
        ("#话题#", entry("#话题#", "", "")),
    ] {
        assert_eq!(read(line.as_bytes()).unwrap(), [expected], "{line}");
    }
}

#[test]
fn a_file_as_saved_on_any_system_reads_the_same() {
    let expected = [entry("甲乙", "n", ""), entry("丙丁", "", "")];
    for text in ["\u{feff}甲乙 n\r\n\r\n  丙丁 \r\n", "甲乙\tn\r丙丁\t\t", "# 词表\n甲乙 n\n不是词 0\n丙丁"]
    {
        assert_eq!(read(text.as_bytes()).unwrap(), expected, "{text:?}");
    }
}

#[test]
fn a_bad_line_is_named() {
    let long = format!("好\n{}", "长".repeat(200));
    for (bytes, cause) in [
        (&b"ok\n\xd4\xc6"[..], "line 2: the file is not UTF-8"),
        (b"a\0b\0", "line 1: the file is not UTF-8, but perhaps UTF-16"),
        ("\n\n小米 pro".as_bytes(), "line 3: \"pro\" may be a tag or part of the word"),
        ("词 1 n Ns more and more".as_bytes(), "\"more\" follows"),
        ("小米 14\tnz".as_bytes(), "\"14\" may be a field or part of the word"),
        (long.as_bytes(), "longer than the limit of 128"),
    ] {
        let message = read(bytes).unwrap_err().to_string();
        assert!(message.starts_with("words.txt") && message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_file_is_refused_or_gives_entries_that_are_kept(first in awkward_text(), labels in "[ \t_0-9nsN\"]{0,8}", rest in awkward_text()) {
        for entry in read([first, labels, rest].concat().as_bytes()).unwrap_or_default() {
            let mut dictionary = Dictionary::default();
            dictionary.insert(entry.clone());
            prop_assert!(dictionary.remove(&entry.word));
        }
    }
}
