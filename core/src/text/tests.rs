use proptest::prelude::*;
use unicode_segmentation::UnicodeSegmentation;

use super::characters::{is_blank, on_one_line};
use super::sentences;
use super::units::{Kind, runs, units};
use crate::testing::{awkward_text, seeded};
use crate::{OffsetUnit, Offsets, SplitOptions};

/// `expected` has `|` between units, and is otherwise the input.
#[track_caller]
fn assert_units(expected: &str) {
    let text = expected.replace('|', "");
    let found: Vec<_> = units(&text).iter().map(|unit| unit.text(&text)).collect();
    assert_eq!(found, expected.split('|').map(|unit| unit.trim_matches(is_blank)).collect::<Vec<_>>());
}

#[track_caller]
fn assert_split(expected: &str, options: SplitOptions) {
    let text = expected.replace('|', "");
    let found: Vec<_> = sentences(&text, &options).unwrap().into_iter().map(|range| &text[range]).collect();
    assert_eq!(found, expected.split('|').map(str::trim).collect::<Vec<_>>());
}

#[track_caller]
fn assert_sentences(expected: &str) {
    assert_split(expected, SplitOptions::default());
}

#[test]
fn numbers_stay_whole() {
    for expected in [
        "涨|12.5%|，|到|1,234,567.89|元",
        "１２．５％|和|３‰",
        "09:30:15|开|，|比|分|3|:|2",
        "版|本|3.11.7|.",
        "2024-5-17|至|2024/06/01|，|3|-|5|天",
        "1|,|2|,|30|和|1234|,|567",
        "5|kg|、|5G|、|16GB",
    ] {
        assert_units(expected);
    }
}

#[test]
fn foreign_words_stay_whole() {
    for expected in [
        "用|Wi-Fi|和|C++|、|C#|写|Node.js",
        "naïve| Ångstro\u{308}m| don't| AT&T| COVID-19",
        "U.S.A.|的|ｉＰｈｏｎｅ１５",
        "end|.|Next|--",
        "Москва|和|서울",
    ] {
        assert_units(expected);
    }
}

#[test]
fn links_stay_whole_without_the_punctuation_after_them() {
    for expected in [
        "见|https://example.org/a_(b)?q=1&r=%20#top|。",
        "(|www.example.org/x|)|,| ok",
        "写|给|first.last+tag@mail.example.org|.",
        "12345@example.org|收",
    ] {
        assert_units(expected);
        assert_eq!(units(&expected.replace('|', "")).iter().filter(|unit| unit.kind == Kind::Link).count(), 1);
    }
}

#[test]
fn emoji_keep_their_joiners_and_other_joiners_are_white_space() {
    assert_units("👩🏽\u{200d}💻|🇨🇳|🇫🇷|1\u{fe0f}\u{20e3}|❤\u{fe0f}|好");
    assert_eq!(units("🏴\u{e0067}\u{e0062}\u{e007f}好")[0].end(), 16);
    assert_units("\u{feff}好\u{200d}|吗\u{0}|😀\u{200d}|a\u{ad}|b");
}

#[test]
fn stops_end_sentences_with_what_trails_them() {
    assert_sentences("下雨了。|真的吗？！|太好了！！！😀|走吧");
    assert_sentences("It rained.| Then it stopped!| 好的.|明天见");
    assert_sentences("第一行\n|第二行\r\n\r\n|第三行");
    assert_sentences("他等了很久很久……|天亮了。|我……我不去。|有桃、李、杏……等水果。");
}

#[test]
fn dots_inside_things_end_nothing() {
    assert_sentences("圆周率约为3.14。|Dr. Li lives in the U.S. now.| J. K. Rowling wrote it.");
    assert_sentences("1. 打开门。|2. 关上灯。|打开报告.docx再说。|步骤：1.洗菜 2.切菜");
    assert_sentences("看https://example.org/a.b?c=1!d吧。|好。");
}

#[test]
fn quotations_brackets_and_titles_are_read_as_a_reader_would() {
    assert_sentences("他说：“下雨了。别出门。”|我答应了。");
    assert_sentences("“快走！”他喊道。|“好。”|“等等我！”");
    assert_sentences("他喊着“加油！”冲了出去。|我读了《你好！明天》这本书。");
    assert_sentences("这很难（真的！）但能做到。|（完。）|下一篇");
    assert_sentences("他说:\"好.\"|她笑了.");
}

#[test]
fn an_unclosed_quote_swallows_nothing() {
    assert_sentences("他说：“下雨了。|我们回家。|天黑了。");
    assert_sentences("他说：“下雨了。|她说：“回家吧。”|天黑了。");
    assert_sentences(&format!("“{}好。”", "今天的天气很不错。|".repeat(20)));
}

#[test]
fn options_change_the_split() {
    let default = SplitOptions::default();
    assert_split("这一句被\n折成了\r\n三行。|标题\n\n|正文", SplitOptions { hard_wrapped: true, ..default });
    assert_split("天亮了，鸟叫了，|我们起床了。", SplitOptions { max_length: Some(10), ..default });
    assert_split("Hi. 你好。|Bye! 再见", SplitOptions { western_stops: false, ..default });
    assert_split("“一。|二。”", SplitOptions { keep_chinese_quotes: false, ..default });
    assert!(sentences("好", &SplitOptions { max_length: Some(0), ..default }).is_err());
}

#[test]
fn text_for_one_line_has_no_breaks_or_escapes() {
    assert_eq!(on_one_line("a\r\n\tb\u{1b}[2J👨\u{200d}👧"), "a b [2J👨\u{200d}👧");
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn units_are_the_text_less_its_white_space(text in awkward_text()) {
        let units = units(&text);
        let visible = |text: &str| text.replace(is_blank, "");
        prop_assert_eq!(visible(&units.iter().map(|unit| unit.text(&text)).collect::<String>()), visible(&text));
        for unit in &units {
            prop_assert!(!unit.text(&text).starts_with(is_blank) && !unit.text(&text).contains(char::is_whitespace));
        }
    }

    #[test]
    fn no_unit_cuts_a_cluster_a_number_or_latin_letters(text in awkward_text()) {
        let ends: Vec<_> = units(&text).iter().map(|unit| unit.end()).collect();
        for run in runs(&text) {
            let clusters: Vec<_> = text[run.clone()].grapheme_indices(true).map(|(at, _)| run.start + at).collect();
            for &end in ends.iter().filter(|&&end| run.start < end && end < run.end) {
                prop_assert!(clusters.contains(&end));
                let (before, after) = text.split_at(end);
                let (is_digit, is_latin) = (|c: char| c.is_ascii_digit(), |c: char| c.is_ascii_alphabetic());
                let whole_before = before.strip_suffix('.').unwrap_or(before).ends_with(is_digit);
                prop_assert!(!(whole_before && after.starts_with(is_digit)));
                prop_assert!(!(before.ends_with(is_digit) && after.strip_prefix('.').is_some_and(|a| a.starts_with(is_digit))));
                prop_assert!(!(before.ends_with(is_latin) && after.starts_with(is_latin)));
            }
        }
    }

    #[test]
    fn sentences_hold_every_unit_in_order(text in awkward_text(), limit in proptest::option::of(1_usize..12), hard_wrapped: bool) {
        let options = SplitOptions { max_length: limit, hard_wrapped, ..SplitOptions::default() };
        let (all, mut held) = (units(&text), Vec::new());
        for range in sentences(&text, &options).unwrap() {
            let inside: Vec<_> = all.iter().filter(|unit| range.start <= unit.start() && unit.end() <= range.end).collect();
            prop_assert!(inside.len() == 1 || limit.is_none_or(|limit| text[range].chars().count() <= limit));
            held.extend(inside.into_iter().copied());
        }
        prop_assert_eq!(held, all);
    }

    #[test]
    fn offsets_count_as_each_language_does(text in awkward_text()) {
        let (points, wide) = (Offsets::new(&text, OffsetUnit::CodePoint), Offsets::new(&text, OffsetUnit::Utf16));
        for byte in (0..=text.len()).filter(|&byte| text.is_char_boundary(byte)) {
            prop_assert_eq!(points.get(&text, byte), text[..byte].chars().count());
            prop_assert_eq!(wide.get(&text, byte), text[..byte].encode_utf16().count());
        }
    }
}
