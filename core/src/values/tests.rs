//! The grammar on words and tags that are written out, so that no model is needed.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{Now, Reading, Value, add_values};
use crate::testing::seeded;
use crate::{Sentence, Span, Word};

/// A Saturday.
const NOW: &str = "2025-03-01T10:30";

/// From `word/tag`s. A word with no tag is a number, and `_` is a space.
fn sentence(tagged: &str) -> (String, Sentence) {
    let (mut text, mut words) = (String::new(), Vec::new());
    for item in tagged.split(' ') {
        let has_tag = |&(word, tag): &(&str, &str)| !word.is_empty() && tag.bytes().all(|b| b.is_ascii_lowercase());
        let (word, tag) = item.rsplit_once('/').filter(has_tag).unwrap_or((item, "m"));
        let start = text.len();
        text.push_str(&word.replace('_', " "));
        if word != "_" {
            words.push(Word { text: word.into(), start, end: text.len(), pos: Some(tag.into()), ..Word::default() });
        }
    }
    (text, Sentence { words, entities: Some(Vec::new()), ..Sentence::default() })
}

fn entities(tagged: &str, now: Option<&str>) -> Vec<Span> {
    let (text, mut sentence) = sentence(tagged);
    add_values(&mut sentence, &text, now.map(|now| now.parse().unwrap()));
    sentence.entities.unwrap()
}

/// Such as `Money ~5..8 CNY/股`.
fn shown(entity: &Span) -> String {
    let Reading { value, low, high, unit, per, approximate, .. } =
        entity.reading.as_deref().cloned().unwrap_or_default();
    let dots = if low.is_some() || high.is_some() { ".." } else { "" };
    let [value, low, high] = [value, low, high].map(|value| value.as_ref().map(Value::to_string).unwrap_or_default());
    let (mark, per) = (if approximate { "~" } else { "" }, per.map(|per| format!("/{per}")).unwrap_or_default());
    format!("{} {mark}{value}{low}{dots}{high} {}{per}", entity.label, unit.unwrap_or_default()).trim_end().into()
}

/// Each line has words, `=>`, and the entities that they hold.
#[track_caller]
fn check(now: Option<&str>, cases: &str) {
    let wrong = cases.trim().lines().filter_map(|line| {
        let (tagged, expected) = line.split_once("=>").unwrap();
        let found = entities(tagged.trim(), now).iter().map(shown).collect::<Vec<_>>().join("; ");
        (found != expected.trim()).then(|| format!("{line}, but found {found}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn dates_and_clocks() {
    check(
        None,
        "
        2024年/nt 6月/nt 12日/nt 下午/nt 三点/nt => Time 2024-06-12T15:00
        10月/nt 12 号/q => Time XXXX-10-12
        29日/nt => Time XXXX-XX-29
        晚上/nt 9:30 => Time T21:30
        8 _ 月/n _ 8 _ 日/q => Time XXXX-08-08
        二O一九年/nt 十月/nt => Time 2019-10
        2024-06-12 _ 15:00:05 => Time 2024-06-12T15:00:05
        民國/n 105年/nt ３月/nt => Time 2016-03
        公元前/nt 221年/nt => Time -0220
        98年/nt => Time XX98
        21 年/q 年底/nt => Time ~XX21-12
        礼拜一/nt 中午/nt 一点半/nt => Time XXXX-WXX-1T13:30
        差/v 五 分/q 十二点/nt => Time T11:55
        三 点/q 见/v => Time T03:00
        在/p 5 //wp 18 回来/v => Time XXXX-05-18
        九点/nt 一刻 => Time T09:15
        14时/nt 30分/nt 许 => Time ~T14:30
        6月/nt 12日/nt （/wp 周三/nt ）/wp 凌晨/nt 12点/nt => Time XXXX-06-12T00:00
        2024年/nt 底/nd => Time ~2024-12
        去年/nt 国庆节/nt 和/c 圣诞节/nt => Time; Time XXXX-12-25
        1月/nt 17日/nt 和/c 18日/nt => Time XXXX-01-17; Time XXXX-01-18
    ",
    );
}

#[test]
fn a_time_that_cannot_be_placed_has_no_value() {
    check(
        None,
        "昨天/nt 下午/nt 三点/nt => Time\n 下周三/nt => Time\n 本月/nt 十日/nt => Time\n 三 天/q 前/nd => Time",
    );
    check(Some("2025-03-01"), "两 小时/n 前/nd => Time");
    check(
        Some(NOW),
        "
        近日/nt => Time
        2月/nt 30日/nt => Time
        2023年/nt 2月/nt 29日/nt => Time
        13月/nt 5日/nt => Time
        农历/n 八月/nt 十五/nt => Time
        次日/nt => Time
        去年/nt 同期/d => Time
        康熙/nh 五十三年/nt （/wp => Time
        半 年/q 后/nd ，/wp => Time
        99999999 年/q 前/nd => Time
    ",
    );
}

#[test]
fn now_places_relative_times() {
    check(
        Some(NOW),
        "
        昨天/nt => Time 2025-02-28
        下周三/nt => Time 2025-03-05
        上周日/nt => Time 2025-02-23
        本周/nt => Time 2025-W09
        本月/nt 十日/nt => Time 2025-03-10
        上个月/nt 底/nd => Time ~2025-02-28
        明晚/nt 八点/nt => Time 2025-03-02T20:00
        去年/nt 本月/nt 十日/nt => Time 2024-03-10
        去年/nt 12月/nt => Time 2024-12
        三 天/q 前/nd => Time 2025-02-26
        半 小时/n 后/nd => Time 2025-03-01T11:00
        工作/v 三 年/q 后/nd => Duration P3Y
        上/nd 季度/n => Time 2024-10..2024-12
        上世纪/nt 80 年代/n => Time 1980..1989
    ",
    );
}

#[test]
fn the_likeliest_date_is_near_and_more_often_past() {
    let date = |tagged, now| entities(tagged, now)[0].reading.as_ref().and_then(|r| r.date.clone()).unwrap_or_default();
    let january = Some("2025-01-05");
    assert_eq!(date("12月/nt 28日/nt", january), "2024-12-28");
    assert_eq!(date("1月/nt 20日/nt", january), "2025-01-20");
    assert_eq!(date("6月/nt 1日/nt", january), "2024-06-01");
    assert_eq!(date("将/d 于/p 6月/nt 1日/nt", january), "2025-06-01");
    assert_eq!(date("29日/nt", Some(NOW)), "2025-01-29");
    assert_eq!(date("2月/nt 29日/nt", january), "2024-02-29");
    assert_eq!(date("周五/nt", january), "2025-01-03");
    assert_eq!(date("98年/nt 3月/nt", january), "1998-03");
    assert_eq!(date("2020年/nt 5月/nt 1日/nt 8点/nt", None), "2020-05-01");
    assert_eq!([date("12月/nt 28日/nt", None), date("同年/nt 3月/nt", january)], [""; 2]);
}

#[test]
fn ranges_of_time() {
    check(
        Some(NOW),
        "
        2020年/nt 第一 季/q => Time 2020-01..2020-03
        上半年/nt => Time XXXX-01..XXXX-06
        今年/nt 前/nd 三季度/nt => Time 2025-01..2025-09
        2021年/nt 1 -/wp 11月/nt => Time 2021-01..2021-11
        2020 —/wp 2022年/nt => Time 2020..2022
        3月/nt 1日/nt 至/p 5日/nt => Time XXXX-03-01..XXXX-03-05
        2024年/nt 12月/nt 28日/nt 至/p 1月/nt 3日/nt => Time 2024-12-28..2025-01-03
        1月/nt 30日/nt 至/p 2日/nt => Time XXXX-01-30..XXXX-02-02
        下午/nt 3点/nt 到/p 5点/nt => Time T15:00..T17:00
        5日/nt 0 -/wp 24时/nt => Time XXXX-XX-05T00:00..XXXX-XX-05T24:00
        下周一/nt 至/p 周五/nt => Time 2025-03-03..2025-03-07
        2024年/nt 2月/nt 下旬/nt => Time 2024-02-21..2024-02-29
    ",
    );
}

#[test]
fn amounts() {
    check(
        None,
        "
        八 个/q 月/n => Duration P8M
        5 _ 小时/n => Duration PT5H
        两 个/q 半 小时/n => Duration PT2.5H
        一 年/q 零 三 个/q 月/n => Duration P1Y3M
        1 小时/n 30 分/q => Duration PT1H30M
        最近/nt 三 个/q 月/n => Duration P3M
        连续/a 3日/nt => Duration P3D
        1.2亿 元/q => Money 120000000 CNY
        伍万陆仟 元/q 整 => Money 56000 CNY
        $30 => Money 30 USD
        净利润/n -4843.42万 元/q => Money -48434200 CNY
        1.1万 元/q => Money 11000 CNY
        一 块/q 八 毛/q 五 => Money 1.85 CNY
        新台币/n 兩萬五 元/q => Money 25000 TWD
        1亿2000万 美元/q => Money 120000000 USD
        一千零五十 法郎/q => Money 1050
        营收/n 3.5亿 => Money 350000000
        人口/n 14亿 => Quantity 1400000000
        百分之四点二 => Percent 4.2
        三 成/q => Percent 30
        0.7‰ => Percent 0.07
        九五折 => Percent 95
        15万 辆/q => Quantity 150000 辆
        1,234.5 公斤/q => Quantity 1234.5 公斤
        0.5 个/q 百分点/n => Quantity 0.5 百分点
        0.886 千克/q => Quantity 0.886 千克
        两千 米/q => Quantity 2000 米
        一点五 公里/q => Quantity 1.5 公里
        零下 5 度/q => Quantity -5 度
    ",
    );
}

#[test]
fn nothing_inexact_passes_for_an_exact_value() {
    check(
        None,
        "
        56亿 元/q -/wp 58亿 元/q => Money 5600000000..5800000000 CNY
        3 至/p 5万 元/q => Money 30000..50000 CNY
        8000 -/wp 1.2万 元/q => Money 8000..12000 CNY
        -80亿 至/p -83亿 元/q => Money -8300000000..-8000000000 CNY
        3 至/p 5 天/q => Duration P3D..P5D
        二 倍/q 以上/nd 五 倍/q 以下/nd => Quantity 2..5 倍
        增加/v 3亿 元/q 至/p 58亿 元/q => Money 300000000 CNY; Money 5800000000 CNY
        涨超/v 2% => Percent 2..
        不足/v 10 人/n => Quantity ..10 人
        不得/v 低于/v 30% => Percent 30..
        约/d 为/v 500万 美元/q => Money ~5000000 USD
        30余万 户/q => Quantity 300000.. 户
        十几 天/q => Duration P11D..P19D
        七八 个/q => Quantity 7..8 个
        上万 人/n => Quantity 10000.. 人
        英超/j 20 支/q => Quantity 20 支
        12.5 元/股/q => Money 12.5 CNY/股
        每张/r 97 元/q => Money 97 CNY/张
        每股/r 收益/n 0.52 元/q => Money 0.52 CNY/股
    ",
    );
}

#[test]
fn figures_of_speech_and_labels_are_not_values() {
    check(
        Some(NOW),
        "
        十分 重要/a =>
        一点 也/d 不/d =>
        三 点/q 建议/n =>
        一时/nt 冲动/a =>
        千万/d 别/d =>
        一 块/q 蛋糕/n =>
        一个 人/n =>
        两 位/q 数/n =>
        有/v 一 天/q =>
        5 号/q 线/n =>
        第 3 天/q =>
        三分之一 =>
        单位/n ：/wp 万元 =>
        以/p 21:19 战胜/v =>
        12345678901234567890 元/q =>
    ",
    );
}

#[test]
fn a_name_keeps_its_numbers() {
    let (text, mut sentence) = sentence("三 天/q 两 夜/q 花/v 5 元/q");
    sentence.entities = Some(vec![Span { label: "Work".into(), start: 0, end: 12, ..Span::default() }]);
    add_values(&mut sentence, &text, None);
    assert_eq!(sentence.entities.unwrap().iter().map(shown).collect::<Vec<_>>(), ["Work", "Money 5 CNY"]);

    let (text, mut sentence) = self::sentence("10 新加坡/ns 元/q");
    sentence.entities = Some(vec![Span { label: "Ns".into(), start: 2, end: 11, ..Span::default() }]);
    add_values(&mut sentence, &text, None);
    assert_eq!(sentence.entities.unwrap().iter().map(shown).collect::<Vec<_>>(), ["Money 10 SGD"]);
}

#[test]
fn now_is_read_as_people_and_programs_write_it() {
    let read = |text: &str| text.parse::<Now>().ok();
    for text in ["2025-03-01 10:30:00", "2025-03-01T10:30Z", "2025-03-01T10:30+08:00[Asia/Shanghai]", "2025/3/1 10:30"]
    {
        assert_eq!(read(text), Some(NOW.parse().unwrap()), "{text}");
    }
    assert_eq!(["2025年3月1日", " 20250301", "2025.3.1"].map(read), [Some("2025-03-01".parse().unwrap()); 3]);
    assert_eq!(["", "昨天", "2025-02-30", "3/1/25", "1740800000", "2025-03-01T25:00"].map(read), [None; 6]);
}

fn awkward_words() -> impl Strategy<Value = String> {
    const PARTS: &str = "0|1|12|31|99|2024|999999999999999|.|,|:|-|%|$|一|两|三|九|十|零|万|億|点|分|之|半|多|几|年|月|日|号|周|天|\
                         时|个|小时|秒|元|块|成|折|米|至|前|后|上|下|本|今|晚|初|底|差|每|约|不|超|第|季度|世纪|年代|公元|以上|𠮷| _ ";
    let word = (vec(select(PARTS.split('|').collect::<Vec<_>>()), 1..3), select(&["m", "q", "nt", "n", "wp"][..]));
    let word = word
        .prop_map(|(parts, tag)| if parts.contains(&" _ ") { "_".into() } else { format!("{}/{tag}", parts.concat()) });
    vec(word, 1..10).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn entities_are_apart_slices_of_their_words(tagged in awkward_words(), now in select(&["1000-01-01", NOW, "9999-12-31T23:59"][..])) {
        let (text, sentence) = sentence(&tagged);
        let mut end = 0;
        for entity in entities(&tagged, Some(now)) {
            let (first, last) = (&sentence.words[entity.words.start], &sentence.words[entity.words.end - 1]);
            prop_assert!(end <= entity.start && entity.start < entity.end);
            prop_assert!((first.start..first.end).contains(&entity.start) && (last.start + 1..=last.end).contains(&entity.end));
            prop_assert_eq!(&entity.text, &text[entity.start..entity.end]);
            let reading = entity.reading.unwrap_or_default();
            prop_assert!(reading.value.is_none() || reading.low.is_none() && reading.high.is_none());
            end = entity.end;
        }
    }
}
