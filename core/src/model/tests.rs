use std::path::Path;

use nltp_engine::Source;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::files::{ModelFiles, parse, sealed_manifest};
use crate::testing::seeded;
use crate::training::features;

fn fields() -> Value {
    json!({
        "name": "toy",
        "window": 32,
        "encoder": {"kind": "local"},
        "schemes": {"ltp": {"heads": {"seg": "s", "ner": "e", "srl": "r"}}},
        "labels": {"s": ["B", "I", "E", "S"], "e": ["O", "B-X", "I-X", "E-X", "S-X"], "r": ["O", "B-A0", "I-A0"]},
        "vocabulary": {"tokens": ["[CLS]", "[SEP]", "[UNK]", "们", "a", "app", ","], "aliases": {"們": "们"}},
    })
}

fn files(fields: Value) -> ModelFiles {
    ModelFiles { fields: serde_json::from_value(fields).unwrap(), network: Source::Embedded(&[]), checksum: None }
}

#[test]
fn a_unit_is_known_by_its_longest_token_in_any_width_case_or_script() {
    let manifest = files(fields()).manifest(Path::new("toy")).unwrap();
    let features = features(&manifest.vocabulary, "們，Ａpple an 𠮷");
    assert_eq!(features.tokens, [0, 3, 6, 5, 4, 2, 1]);
    assert_eq!(features.starts, [0, 1, 2, 8, 11]);
}

#[test]
fn a_manifest_that_the_decoders_cannot_use_is_refused() {
    for (pointer, value, cause) in [
        ("/window", json!(0), "window"),
        ("/labels/e", json!(["O", "B-X", "I-X"]), "lacks the labels that ner needs"),
        ("/labels/r", json!(["O", "I-A0", "B-A0"]), "lacks the labels that srl needs"),
        ("/schemes/ltp/heads", json!({"ner": "e"}), "no seg head"),
        ("/schemes/ltp/heads/seg", json!("absent"), "\"absent\""),
        ("/schemes/ltp", json!({"heads": {"seg": "s"}, "edge_threshold": 90}), "not between 0 and 1"),
        ("/vocabulary/aliases", json!({"x": "y"}), "lacks the token"),
    ] {
        let mut fields = fields();
        *fields.pointer_mut(pointer).unwrap() = value;
        let message = files(fields).manifest(Path::new("toy")).unwrap_err().to_string();
        assert!(message.contains("toy is damaged") && message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn an_altered_manifest_is_refused_unless_it_says_the_same(edits in proptest::collection::vec((0_usize..1000, 0_usize..3, any::<u8>()), 1..4)) {
        let (path, original) = (Path::new("toy"), files(fields()));
        let mut bytes = sealed_manifest(original.fields.clone(), &[]).into_bytes();
        for (at, length, byte) in edits {
            let at = at % (bytes.len() - length);
            bytes.splice(at..at + length, [byte]);
        }
        if let Ok((fields, checksum)) = parse(&bytes, path) {
            let altered = ModelFiles { fields, network: Source::Embedded(&[]), checksum: None };
            drop(altered.manifest(path));
            let is_accepted = parse(sealed_manifest(altered.fields.clone(), &[]).as_bytes(), path).unwrap().1 == checksum;
            prop_assert!(!is_accepted || altered.fields == original.fields);
        }
    }
}
