use proptest::prelude::*;
use unicode_segmentation::UnicodeSegmentation;

use super::characters::{is_blank, narrow};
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
fn a_sign_is_told_from_a_dash() {
    for expected in [
        "-3|是|负|数|，|环|比|+2.5%|，|误|差|±0.1|，|利|润|-7889.89|万|元",
        "为|-80|亿|至|-83|亿|，|前|值| -50|（|－１２|）",
        "3.6|亿|元|-|4.6|亿|元|，|5%|-|8%|，|1|+|1|，|7|日|-|13|日|，|80|--|90",
        "钴|-|60|和|米|格|-|19",
        "¥8600|、|US|$5|-|$10|、|-€3.5|、|￥１２|、|5|¥",
    ] {
        assert_units(expected);
    }
}

#[test]
fn a_full_width_comma_is_in_a_number_only_on_evidence() {
    assert_units("共|2，450，300|，|约|5，300|万|，|125，000|人|，|3，200.5|米");
    assert_units("高|175|，|130|斤|，|100|，|200|，|300|和|10:46|，|340|余|人|，|0|，|257|元");
    assert_units("1.5|,|200");
}

#[test]
fn han_numerals_are_read_in_their_other_spellings() {
    assert_units("借|陆万伍仟|元|，|壹佰零捌|号|，|拾万|元|，|貳拾參萬|圓");
    assert_units("大|陆|亿|万|富|翁|收|拾|队|伍|听|伍|佰|的|歌");
    let read = |text: &str| units(text).iter().map(|unit| unit.first).collect::<String>();
    assert_eq!(read("二O二o年、一九九Ｏ年、一O型"), "二〇二〇年、一九九〇年、一O型");
    assert_units("二|OO|八|年");
}

#[test]
fn variant_characters_are_read_as_the_usual_ones() {
    let read = |text: &str| text.chars().map(narrow).collect::<String>();
    assert_eq!(read("\u{2f08}\u{2ea0}\u{2ed4}\u{2f1d}\u{f967}\u{2f800}﹐﹙︒｢Ａ①é"), "人民门口不丽,(。「A①é");
}

#[test]
fn names_and_codes_keep_their_dots() {
    assert_units("用|VB.NET|调|Console.WriteLine|和|System.Text|库|，|读|Ph.D.|学|位");
    assert_units("(|000001.SZ|)|(|00700.HK|)|(|TSLA.O|)|2023|.|AI|元|年");
    assert_units("Beijing|.|Then| Paris|.|I| left");
}

#[test]
fn html_is_in_units_of_its_own() {
    assert_units("<p>|&ldquo;|ok|&rdquo;|&nbsp;|AT&amp;T|&#39;|<br/>|</P>|List|<|String|>|A&B|;");
    assert_units("&quot;|http://a.cn/?a=1&amp;b=2|&quot;");
    assert_eq!(units("&#x4e2d;&lt;").iter().map(|unit| unit.first).collect::<String>(), "中<");
}

#[test]
fn markup_and_notes_stay_with_their_sentence() {
    assert_sentences("**别动！**|他停下了。|**然后**走了。|*好吗？*|3*4是12。|*注*：完。|#下雪了！#|真美");
    assert_sentences("*ST甲扭亏。|*ST乙停牌。");
    assert_sentences("<h1>标题</h1>|<p><b>好。</b></p>|<p>甲<br>|乙。<sup>[3]</sup>|丙。|<b>丁</b></p>");
    assert_sentences("他说：&ldquo;走吧。别等了。&rdquo;|我们走了。");
    assert_sentences("始于唐。[1][2-4]|盛于宋。[注1]|衰于元。²|亡于明。【5】|见[6]。|[详情](a.html)在此。");
    assert_sentences("太好吃了![馋嘴][doge]|下次再来。 [哈哈]");
    assert_sentences("[目的]观察疗效。|[方法]随机分组。");
}

#[test]
fn marks_in_code_end_nothing() {
    assert_sentences("当a!=b或 !done 时退出。|写成 x > 0 ? x : -x 或 a ?? b 即可。|打开list.php?id=3看看。");
    assert_sentences(
        "调用println!(x)和user?.name还有open().read()吧。|用`好吗? 好!`试试。|首行是#!/bin/sh。|![图](a.png)在此。",
    );
    assert_sentences("你用iPhone?|我不用!|OK!|Really?| Yes!!|好 ?|好");
}

#[test]
fn other_forms_of_stops_end_sentences() {
    assert_sentences("好嗎﹖|好﹗|真的⁈|走‼|快⁉\u{fe0f}|完︒|他等了很久很久⋯⋯|天亮了");
    assert_sentences("‼\u{fe0f}注意安全");
}

#[test]
fn a_headline_is_a_sentence_and_a_tag_is_not() {
    assert_sentences("【央行今日开展逆回购操作】|央行发布公告。|【快讯】【甲：盈利】|甲公司称。");
    assert_sentences("【公告】明天停水。|请看【关于明天上午停水的通知】一文。|【关于明天上午停水的通知】的附件");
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
