//! The environment variables by which one machine can take the paths that others do.

use std::env;

use crate::{Error, Result};

/// The value that the variable `name` chooses, if it is set.
pub fn choice<T: Copy>(name: &'static str, choices: &[(&str, T)]) -> Result<Option<T>> {
    let Some(value) = env::var_os(name) else { return Ok(None) };
    let found = choices.iter().find(|(known, _)| value.eq_ignore_ascii_case(known));
    found.map(|&(_, chosen)| Some(chosen)).ok_or_else(|| {
        let allowed = choices.iter().map(|&(known, _)| known).collect::<Vec<_>>().join(" or ");
        Error::InvalidOption { name, allowed, value: value.display().to_string() }
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    Int8,
    Float,
    Half,
}

impl Precision {
    pub fn asked_for() -> Result<Option<Self>> {
        choice("NLTP_PRECISION", &[("int8", Self::Int8), ("float", Self::Float), ("half", Self::Half)])
    }
}
