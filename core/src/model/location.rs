//! What a model's name stands for.

use std::path::Path;

use nltp_models::{BUILT_IN, Files};

use super::manifest::{MANIFEST_FILE, NETWORK_FILE};
use crate::{Error, Result};

const PREFIX: &str = "builtin:";
/// The built-in `small`, whatever folders there are.
pub const DEFAULT_MODEL: &str = "builtin:small";

pub fn is_model_folder(folder: &Path) -> bool {
    [MANIFEST_FILE, NETWORK_FILE].iter().any(|file| folder.join(file).exists())
}

/// Refuses the name of one of nltp's own models if a model folder has it too.
pub fn check_model_name(name: &str) -> Result<()> {
    if is_model_folder(Path::new(name)) { Err(Error::AmbiguousModel { name: name.into() }) } else { Ok(()) }
}

/// The files of the built-in model that `model` names, unless it is a folder.
pub fn built_in(model: &Path) -> Result<Option<&'static Files>> {
    let written = model.to_str().unwrap_or_default();
    let found = BUILT_IN.iter().find(|files| files.name == written.strip_prefix(PREFIX).unwrap_or(written));
    if found.is_some_and(|files| files.name == written) {
        check_model_name(written)?;
    }
    Ok(found)
}
