use super::choice::{choose, words_around};
use super::{Dictionary, Effect, Entry, FullEntry};
use crate::decode::spans::{Rule, SpanScores};
use crate::text::units::units;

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

pub fn entry(word: &str, pos: &str, entity: &str) -> FullEntry {
    let label = |label: &str| (!label.is_empty()).then(|| label.into());
    Entry { word: word.into(), pos: label(pos), entity: label(entity) }.into()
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
fn splits_and_forbidden_words_are_listed_as_given_and_replace_other_entries() {
    let mut entries = dictionary(&["𠮷乙丙丁"]);
    for (word, effect) in [("𠮷 乙丙 丁", Effect::Split), ("𠮷乙丙丁", Effect::Forbid)] {
        entries.insert(Entry::from(word).with_effect(effect));
        assert_eq!(entries.entries(), [Entry::from(word).with_effect(effect)]);
    }
}

#[test]
fn a_split_has_parts_that_can_be_words() {
    let fault = |word| Entry::from(word).with_effect(Effect::Split).check().map_err(|error| error.to_string());
    assert!(fault("中将").unwrap_err().contains("two parts"));
    assert!(fault("第12 3号").unwrap_err().contains("would split a number"));
    assert!(fault("第 123 号").is_ok());
}

/// The words of `甲乙丙丁戊` under these entries, by a model that sees `甲乙 丙丁 戊` with these log-odds.
fn words(entries: &[(&str, Effect)], odds: f32) -> String {
    let (text, mut dictionary) = ("甲乙丙丁戊", Dictionary::default());
    entries.iter().for_each(|&(word, effect)| dictionary.insert(Entry::from(word).with_effect(effect)));
    let (begin, end, single) = ([odds, 0.0, 0.0, 0.0], [0.0, 0.0, odds, 0.0], [0.0, 0.0, 0.0, odds]);
    let scores = SpanScores { scores: &[begin, end, begin, end, single].concat(), has_outside: false, kinds: 1 };
    let units = units(text);
    let matches: Vec<_> = dictionary.find(text, &units).collect();
    let words = words_around(&matches, text, &units, scores, &mut [Rule::Free; 6]);
    words.iter().map(|(span, _)| &text[3 * span.start..3 * span.end]).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_entry_yields_only_to_a_sure_word_and_never_if_forced() {
    assert_eq!(words(&[("乙丙", Effect::Prefer)], 20.0), "甲乙 丙丁 戊");
    assert_eq!(words(&[("乙丙", Effect::Prefer)], 0.1), "甲 乙丙 丁 戊");
    assert_eq!(words(&[("乙丙", Effect::Force), ("甲乙", Effect::Prefer)], 20.0), "甲 乙丙 丁 戊");
    assert_eq!(words(&[("丙丁戊", Effect::Prefer)], 20.0), "甲乙 丙丁戊");
}

#[test]
fn a_split_is_cut_unless_a_longer_entry_holds_it() {
    assert_eq!(words(&[("丙 丁戊", Effect::Split), ("丙丁", Effect::Prefer)], 20.0), "甲乙 丙 丁戊");
    assert_eq!(words(&[("乙 丙", Effect::Split)], 20.0), "甲乙 丙丁 戊");
    assert_eq!(words(&[("丙 丁", Effect::Split), ("丙丁戊", Effect::Prefer)], 20.0), "甲乙 丙丁戊");
}

#[test]
fn a_forbidden_word_is_cut_only_where_it_would_be_a_word() {
    assert_eq!(words(&[("甲乙", Effect::Forbid), ("丁戊", Effect::Forbid)], 20.0), "甲 乙 丙丁 戊");
    assert_eq!(words(&[("丙丁", Effect::Forbid), ("丙丁戊", Effect::Prefer)], 20.0), "甲乙 丙丁戊");
}
