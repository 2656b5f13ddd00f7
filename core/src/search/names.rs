//! A sentence's names, as whole words: titles in 《》, its entities, and what the tags show to belong together.

use std::ops::Range;

use super::fold::term_of;
use super::tags::{Class, TagSet};
use crate::{Sentence, Word};

/// The most words in a title.
const LONGEST_TITLE: usize = 12;
/// The most words in an organisation's name that is found by its tags.
const LONGEST_ORGANISATION: usize = 7;

/// Words that make an organisation of a place before them, as in 南京 大学.
const INSTITUTIONS: &[&str] = &[
    "大学",
    "学院",
    "中学",
    "小学",
    "医院",
    "银行",
    "法院",
    "检察院",
    "研究院",
    "研究所",
    "科学院",
    "工程院",
    "交易所",
    "协会",
    "学会",
    "委员会",
    "基金会",
    "联合会",
    "政府",
    "电视台",
    "日报",
    "晚报",
    "时报",
    "出版社",
    "博物馆",
    "博物院",
    "图书馆",
    "俱乐部",
    "有限公司",
    "公安局",
    "大使馆",
];
/// Words that need a name of its own before them: 佐力 药业 is a firm, but 中国 药业 need not be.
const TRADES: &[&str] = &[
    "公司",
    "集团",
    "股份",
    "控股",
    "科技",
    "证券",
    "基金",
    "保险",
    "人寿",
    "信托",
    "资本",
    "期货",
    "药业",
    "制药",
    "医药",
    "生物",
    "矿业",
    "实业",
    "酒业",
    "乳业",
    "纸业",
    "铝业",
    "铜业",
    "锂业",
    "置业",
    "地产",
    "电器",
    "电子",
    "电气",
    "电力",
    "能源",
    "化工",
    "重工",
    "钢铁",
    "汽车",
    "航空",
    "传媒",
    "影业",
    "通信",
    "食品",
    "物流",
    "学校",
    "酒店",
    "中心",
    "工厂",
    "事务所",
    "工作室",
];

/// Words that are part of a name whatever their tag, and can open one, as in 建设 银行.
const FIELDS: &[&str] = &[
    "建设", "发展", "开发", "招商", "交通", "农业", "工商", "商业", "人民", "投资", "管理", "监督", "师范", "理工",
    "医科", "世界",
];
/// What ends an office's name of three characters or more, such as 审计局.
const OFFICES: [char; 5] = ['局', '部', '厅', '署', '委'];

pub type Name = (Range<usize>, Class);

/// The names, as ranges of words that are in order and do not overlap.
pub fn names(sentence: &Sentence, tags: TagSet) -> Vec<Name> {
    let words = &sentence.words;
    let classes: Vec<_> = words.iter().map(|word| tags.class(word.pos.as_deref())).collect();
    let mut entities = sentence.word_entities().filter_map(|(words, label)| Some((words, class_of(label)?))).peekable();
    let (mut names, mut at) = (Vec::new(), 0);
    while at < words.len() {
        while entities.next_if(|(entity, _)| entity.start < at).is_some() {}
        let entity = entities.next_if(|(entity, _)| entity.start == at).map(|(entity, class)| (entity.len(), class));
        // A guess from tags may take in a whole entity, but does not cut one.
        let by_tags = by_tags(&words[at..], &classes[at..]).filter(|&(length, _)| {
            let is_cut = entities.peek().is_some_and(|(next, _)| (next.start + 1..next.end).contains(&(at + length)));
            !is_cut && entity.is_none_or(|(entity_length, _)| length > entity_length)
        });
        let found = title(words, at).or(by_tags).or(entity);
        names.extend(found.map(|(length, class)| (at..at + length, class)));
        at += found.map_or(1, |(length, _)| length);
    }
    names
}

/// `None` for what is no name, such as a date, an amount or a job.
fn class_of(entity_label: &str) -> Option<Class> {
    match entity_label {
        "Nh" | "PER" | "PERSON" => Some(Class::Person),
        "Ns" | "LOC" | "GPE" => Some(Class::Place),
        "Ni" | "ORG" => Some(Class::Organisation),
        "Date" | "Time" | "Duration" | "Money" | "Percent" | "Number" | "Quantity" | "Ordinal" | "Title" => None,
        _ => Some(Class::Proper),
    }
}

fn title(words: &[Word], at: usize) -> Option<(usize, Class)> {
    words[..at].last().filter(|before| before.text == "《")?;
    let length = words[at..].iter().take(LONGEST_TITLE + 1).position(|word| word.text == "》")?;
    (length > 0).then_some((length, Class::Proper))
}

/// The length of a name of several words that opens `words`.
fn by_tags(words: &[Word], classes: &[Class]) -> Option<(usize, Class)> {
    let is_name = |class| matches!(class, Class::Person | Class::Place | Class::Organisation | Class::Proper);
    if !is_name(classes[0]) {
        let is_bank_or_school = || matches!(&*words[1].text, "银行" | "銀行" | "大学" | "大學");
        let is_one = touches(words, 1) && is_bank_or_school() && FIELDS.contains(&&*term_of(&words[0].text));
        return is_one.then_some((2, Class::Organisation));
    }
    // 张三 公司 may be a firm, but 张三 同学 公司 is not.
    let reach = if classes[0] == Class::Person { 2 } else { LONGEST_ORGANISATION };
    let mut organisation = None;
    for at in (1..reach).take_while(|&at| touches(words, at)) {
        let term = term_of(&words[at].text);
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| term.ends_with(ending));
        let has_own_name = classes[..at].iter().any(|class| matches!(class, Class::Person | Class::Proper));
        let is_office = classes[0] == Class::Place && term.ends_with(OFFICES) && term.chars().count() > 2;
        let is_firm = if has_own_name { ends_in(TRADES) } else { at > 1 && matches!(&*term, "公司" | "集团") };
        let is_inside = classes[at] == Class::Noun || FIELDS.contains(&&*term);
        if classes[at] != Class::Function && (is_office || is_firm || ends_in(INSTITUTIONS)) {
            organisation = Some((at + 1, Class::Organisation));
        } else if organisation.is_some() || !(is_inside || is_name(classes[at])) {
            break;
        }
    }
    organisation.or_else(|| Some((person_length(words, classes), Class::Person)).filter(|&(length, _)| length > 1))
}

/// How many of `words` make one person's name, as 王 小明 and 卡尔 · 马克思 do. At least 1.
pub fn person_length(words: &[Word], classes: &[Class]) -> usize {
    const COMPOUND_SURNAMES: &[&str] = &[
        "欧阳", "司马", "诸葛", "上官", "司徒", "皇甫", "令狐", "慕容", "东方", "夏侯", "公孙", "尉迟", "端木", "南宫",
    ];
    let goes_on = |at: usize| touches(words, at) && classes[at] == Class::Person;
    let characters = |at: usize| words[at].text.chars().count();
    if classes[0] != Class::Person {
        return 1;
    }
    if goes_on(1)
        && characters(1) <= 2
        && (characters(0) == 1 || COMPOUND_SURNAMES.contains(&&*term_of(&words[0].text)))
    {
        return 2;
    }
    let mut length = 1;
    while touches(words, length) && matches!(&*words[length].text, "·" | "•" | "‧" | "・") && goes_on(length + 1)
    {
        length += 2;
    }
    length
}

/// Whether there is a word at `at`, with no white space before it.
fn touches(words: &[Word], at: usize) -> bool {
    words.get(at).is_some_and(|word| words[at - 1].end == word.start)
}
