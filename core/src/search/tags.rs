//! What a tag says about a word's worth as a keyword, in each of the usual tag sets.

use crate::{Ltp, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Person,
    Place,
    Organisation,
    /// Any other name.
    Proper,
    Noun,
    /// A verb, an adjective, an idiom, or a word with no tag or with one of the user's own.
    Content,
    /// Grammar, numbers, times and punctuation.
    Function,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagSet {
    /// The 863 standard, where `nt` is a time.
    Ltp,
    /// Peking University's and jieba's, where `nt` is an organisation.
    Pku,
    Universal,
}

impl TagSet {
    pub fn of(ltp: &Ltp) -> Self {
        let has = |tag: &str| ltp.model.scheme.head(Task::Pos).is_some_and(|head| head.labels.iter().any(|t| t == tag));
        if has("wp") || has("nh") {
            Self::Ltp
        } else if has("NOUN") {
            Self::Universal
        } else {
            Self::Pku
        }
    }

    pub fn class(self, tag: Option<&str>) -> Class {
        match tag.unwrap_or_default() {
            "nt" if self == Self::Ltp => Class::Function,
            "nh" | "nr" | "nrt" | "nrfg" => Class::Person,
            "ns" => Class::Place,
            "ni" | "nt" => Class::Organisation,
            "nz" | "PROPN" => Class::Proper,
            "n" | "Ng" | "ng" | "vn" | "an" | "j" | "ws" | "nx" | "eng" | "NOUN" => Class::Noun,
            "c" | "d" | "e" | "f" | "h" | "k" | "m" | "o" | "p" | "q" | "r" | "t" | "u" | "w" | "x" | "y" | "nd"
            | "wp" | "ad" | "vd" | "Dg" | "Mg" | "Rg" | "Tg" | "Yg" | "dg" | "mg" | "rg" | "tg" | "uj" | "ul"
            | "uz" | "ug" | "uv" | "ud" => Class::Function,
            "ADP" | "ADV" | "AUX" | "CCONJ" | "DET" | "INTJ" | "NUM" | "PRON" | "PUNCT" | "SCONJ" | "SYM" => {
                Class::Function
            }
            _ => Class::Content,
        }
    }

    /// The tag of a name of several words.
    pub fn tag(self, class: Class) -> &'static str {
        match (self, class) {
            (Self::Universal, _) => "PROPN",
            (Self::Ltp, Class::Person) => "nh",
            (Self::Pku, Class::Person) => "nr",
            (_, Class::Place) => "ns",
            (Self::Ltp, Class::Organisation) => "ni",
            (Self::Pku, Class::Organisation) => "nt",
            _ => "nz",
        }
    }
}
