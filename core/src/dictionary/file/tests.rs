use std::path::Path;

use proptest::prelude::*;

use super::{KnownLabels, parse};
use crate::dictionary::Dictionary;
use crate::dictionary::tests::entry;
use crate::testing::{awkward_text, seeded};
use crate::{Effect, FullEntry, Result, Text};

fn read(bytes: &[u8]) -> Result<Vec<FullEntry>> {
    let known =
        KnownLabels::new(&["n", "nh", "ns", "nz", "ws"].map(Text::from), ["Nh", "Ni", "Ns"].map(Text::from).into());
    parse(bytes, Path::new("words.txt"), &known)
}

fn with(effect: Effect, entry: FullEntry) -> FullEntry {
    FullEntry { effect, ..entry }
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
        ("云计算,5,nz", entry("云计算", "nz", "")),
        ("云计算，5，品牌", entry("云计算", "品牌", "")),
        ("云计算; nz; Ns", entry("云计算", "nz", "Ns")),
        ("云计算|Brand", entry("云计算", "Brand", "")),
        ("云计算/nz", entry("云计算", "nz", "")),
        ("云计算,,", entry("云计算", "", "")),
        ("\"Nova 12\",\"1,200\",\"nz\"", entry("Nova 12", "nz", "")),
        ("\"15\"\"屏\",5", entry("15\"屏", "", "")),
        ("云计算 Brand", entry("云计算", "Brand", "")),
        ("云计算 tech Product", entry("云计算", "tech", "Product")),
        ("云计算 5 云服务", entry("云计算", "云服务", "")),
        ("云计算 ５ 品牌", entry("云计算", "品牌", "")),
        ("云计算 品牌", entry("云计算", "品牌", "")),
        ("云计算 my_tag", entry("云计算", "my_tag", "")),
        ("ChatGPT my_tag", entry("ChatGPT", "my_tag", "")),
        ("ChatGPT 5 品牌", entry("ChatGPT", "品牌", "")),
        ("云计算\t\tnz", entry("云计算", "nz", "")),
        ("云计算\t\t\tnz", entry("云计算", "nz", "")),
        ("云计算\t\tProduct", entry("云计算", "", "Product")),
        ("云计算\t5\t\t产品", entry("云计算", "", "产品")),
        ("云计算\t\tnz\tNs", entry("云计算", "nz", "Ns")),
        ("云计算 \t 0", entry("云计算", "", "")),
        ("云计算\tNaN\tnz", entry("云计算", "nz", "")),
        ("云计算,0", entry("云计算", "", "")),
        ("云计算 0 n", with(Effect::Forbid, entry("云计算", "", ""))),
        ("云计算 force", with(Effect::Force, entry("云计算", "", ""))),
        ("New York 7 ns force", with(Effect::Force, entry("New York", "ns", ""))),
        ("云计算,5,,Ns,force", with(Effect::Force, entry("云计算", "", "Ns"))),
        ("中 将 split", with(Effect::Split, entry("中 将", "", ""))),
    ] {
        assert_eq!(read(line.as_bytes()).unwrap(), [expected], "{line}");
    }
}

#[test]
fn a_file_as_saved_on_any_system_reads_the_same() {
    let expected = [entry("甲乙", "n", ""), entry("丙丁", "", "")];
    for text in ["\u{feff}甲乙 n\r\n\r\n  丙丁 \r\n", "甲乙\tn\r丙丁\t\t", "# 词表\n甲乙 n\n丙丁"] {
        assert_eq!(read(text.as_bytes()).unwrap(), expected, "{text:?}");
    }
}

#[test]
fn a_table_as_a_spreadsheet_saves_it_reads_the_same() {
    let expected = [entry("甲乙", "云服务", ""), entry("丙丁", "云服务", "")];
    for text in [
        "甲乙,云服务\n,\n丙丁,云服务",
        "sep=;\n甲乙;3;云服务\n丙丁;;云服务",
        "我的词表,,\n\n词语,词频,词性\n甲乙,3,云服务\n丙丁,0,云服务",
        "\tTag\tNotes\tWord\n0\t云服务\tsee above\t甲乙\n1\t云服务\t\t丙丁",
        "word freq tag\n甲乙 3 云服务\n丙丁 4 云服务",
    ] {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
        for bytes in [Vec::from(text), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(read(&bytes).unwrap(), expected, "{text:?}");
        }
    }
}

#[test]
fn words_keep_their_own_commas_and_last_parts() {
    for word in [
        "少开一天车，多走一段路",
        "你好,世界",
        "1,000",
        "Hello, world",
        "公里/h",
        "小米 Pro",
        "小米 14 Pro",
        "小米 14 青春版",
        "苹果 iPhone",
        "Air Force",
        "word count",
        "Ford Motor Company",
        ",",
    ] {
        assert_eq!(read(word.as_bytes()).unwrap(), [entry(word, "", "")]);
    }
}

#[test]
fn a_doubtful_line_gives_both_words_and_a_label_only_if_that_repeats() {
    assert_eq!(read("微软 Office".as_bytes()).unwrap(), [entry("微软", "", ""), entry("微软 Office", "", "")]);
    let entries = read("甲乙 Gadget\n丙丁 Gadget".as_bytes()).unwrap();
    assert_eq!(entries[..2], [entry("甲乙 Gadget", "", ""), entry("甲乙", "Gadget", "")]);
}

#[test]
fn a_line_in_brackets_sets_the_effect_of_those_below() {
    let entries = read("甲乙\n[force]\n丙丁 n\n戊己 prefer\n[split]\n中 将".as_bytes()).unwrap();
    let effects: Vec<_> = entries.iter().map(|entry| entry.effect).collect();
    assert_eq!(effects, [Effect::Prefer, Effect::Force, Effect::Prefer, Effect::Split]);
}

#[test]
fn a_bad_line_is_named() {
    let long = format!("好\n{}", "长".repeat(200));
    for (bytes, cause) in [
        (&b"ok\n\xd4\xc6"[..], "line 2: the file is not UTF-8"),
        (b"a\0b\0", "line 1: the file is not UTF-8, but perhaps UTF-16"),
        (b"\xff\xfea\0b", "cut short"),
        ("\n\n中将 split".as_bytes(), "line 3: the dictionary entry \"中将\" is a split"),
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
    fn any_file_is_refused_or_gives_entries_that_are_kept(first in awkward_text(), labels in "[ \t_0-9nsN\",;，|]{0,8}", rest in awkward_text()) {
        for entry in read([first, labels, rest].concat().as_bytes()).unwrap_or_default() {
            let mut dictionary = Dictionary::default();
            dictionary.insert(entry.clone());
            prop_assert!(dictionary.remove(&entry.word) || entry.effect == Effect::Split);
        }
    }
}
