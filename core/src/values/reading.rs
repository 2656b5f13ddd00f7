//! What a time or an amount means.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Text;

/// A number, or a time or duration in ISO 8601 with `X` for each unknown digit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    /// A whole number.
    Integer(i64),
    /// Any other number: the float nearest to the decimal that was written. It is finite.
    Decimal(f64),
    /// Such as `2024-06-12T15:00`, `XXXX-10-12` or `P8M`.
    Iso(Text),
}

impl Eq for Value {}

/// Without the residue that arithmetic on floats leaves.
pub fn rounded(number: f64) -> f64 {
    if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) }
}

impl Value {
    pub(crate) fn number(number: f64) -> Self {
        let number = rounded(number);
        if number.fract() == 0.0 && number.abs() < i64::MAX as f64 {
            Self::Integer(number as i64)
        } else {
            Self::Decimal(number)
        }
    }

    /// The number, if it is one.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Decimal(number) => Some(number),
            Self::Iso(_) => None,
        }
    }

    /// The time or duration, if it is one.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Iso(text) = self { Some(text) } else { None }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(out),
            Self::Decimal(number) => number.fmt(out),
            Self::Iso(text) => text.fmt(out),
        }
    }
}

/// What an entity of the grammar says. It has a `value`, or one or both of `low` and `high`, or none of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Reading {
    /// The one time or amount that is named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
    /// The start of a range, or a lower bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low: Option<Value>,
    /// The end of a range, which it includes, or an upper bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high: Option<Value>,
    /// A currency's ISO 4217 code, or a quantity's measure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<Text>,
    /// What the amount is for each of: `股` in `5元/股`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per: Option<Text>,
    /// The likeliest date on which a time starts, with no unknown digit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<Text>,
    /// The text says "about", as with `约`, `左右` or `年底`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub approximate: bool,
}

impl Reading {
    /// As a span holds it: `None` if it says nothing.
    pub fn boxed(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| Box::new(self))
    }
}
