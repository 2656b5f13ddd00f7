//! Shared by the unit tests.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn a test into a long fuzzing run.
pub fn seeded(cases: u32) -> Config {
    let fixed = Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    proptest::test_runner::contextualize_config(fixed)
}

/// Any characters, mixed with the fragments that the rules look for.
pub fn awkward_text() -> impl Strategy<Value = String> {
    const FRAGMENTS: &str = "中|文|说|的|a|B|é|7|25|000|2024-|1/|１|Ａ|.|..|．|,|:|%|-|_|+|#|@|&|'|\"|/|(|)|http://|www.|a@b.c|\
                             。|！|?|…|“|”|《|》|&amp;|&#|;|</p>|[|]|**|`|¥|，|O|二|伍|仟|.SH|【|】|\
                              |\t|\n|\r\n|\0|\u{feff}|\u{200d}|\u{301}|\u{fe0f}|\u{20e3}|\u{600}|\u{d4e}|\
                             😀|🏽|🇨|\u{e0067}|𠮷|ᄀ|ᅡ";
    let fragment = select(FRAGMENTS.split('|').map(String::from).collect::<Vec<_>>());
    vec(prop_oneof![9 => fragment, 1 => any::<char>().prop_map(String::from)], 0..24).prop_map(|parts| parts.concat())
}
