//! What decides a text's tokens, as one short string.

use sha2::{Digest, Sha256};

use crate::Ltp;

/// When to reindex.
impl Ltp {
    /// 32 hexadecimal digits that stand for the model, scheme, dictionary and version of nltp. Store them with an index:
    /// while they stay the same, so do a text's tokens. Its time grows with the dictionary.
    pub fn fingerprint(&self) -> String {
        let mut entries = self.entries();
        entries.sort_unstable_by(|a, b| a.word.cmp(&b.word).then(a.effect.name().cmp(b.effect.name())));
        let facts = (env!("CARGO_PKG_VERSION"), &self.model.checksum, self.scheme(), entries);
        let sum = Sha256::digest(serde_json::to_vec(&facts).expect("strings can be written"));
        base16ct::lower::encode_string(&sum[..16])
    }
}
