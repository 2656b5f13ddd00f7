//! What inference needs of a manifest. Its other fields are for training.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::vocabulary::Vocabulary;
use crate::decode::spans::PLACES;
use crate::{Error, Task, Text};

/// The manifest's name in a model folder.
pub const MANIFEST_FILE: &str = "manifest.json";
/// The TorchScript file's name in a model folder.
pub const NETWORK_FILE: &str = "network.pt";
/// The start and end tokens.
pub const FRAME_ROWS: usize = 2;

#[derive(Debug, Deserialize)]
pub struct Manifest {
    pub name: String,
    /// The most units that the encoder reads at once.
    pub window: usize,
    pub schemes: BTreeMap<String, SchemeListing>,
    /// Each head's labels, in the order of its scores.
    pub labels: BTreeMap<String, Vec<Text>>,
    pub vocabulary: Vocabulary,
    pub encoder: EncoderListing,
    pub pretrained: Option<PretrainedListing>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum EncoderListing {
    Local,
    Convolutional,
    Pretrained,
}

#[derive(Debug, Deserialize)]
pub struct PretrainedListing {
    pub layer_norm_eps: f32,
}

#[derive(Debug, Deserialize)]
pub struct SchemeListing {
    pub heads: BTreeMap<Task, String>,
    pub link_tag: Option<Text>,
    pub emoji_tag: Option<Text>,
    pub edge_threshold: Option<f32>,
}

impl Manifest {
    pub fn from_fields(fields: &Map<String, Value>) -> Result<Self, String> {
        let manifest = Self::deserialize(fields).map_err(|error| error.to_string())?;
        if !(16..=4096).contains(&manifest.window) {
            return Err(format!("the window {} is not between 16 and 4096", manifest.window));
        }
        for (name, scheme) in &manifest.schemes {
            if !scheme.heads.contains_key(&Task::Seg) {
                return Err(format!("the scheme {name:?} has no seg head"));
            }
            if scheme.edge_threshold.is_some_and(|threshold| !(0.0..=1.0).contains(&threshold)) {
                return Err(format!("the edge_threshold of the scheme {name:?} is not between 0 and 1"));
            }
            for (&task, head) in &scheme.heads {
                if !manifest.labels.get(head).is_some_and(|labels| suits_decoder(task, labels)) {
                    return Err(format!("the head {head:?} lacks the labels that {task} needs"));
                }
            }
        }
        Ok(manifest)
    }

    /// A scheme, by its name in any letter case.
    pub fn scheme(&self, name: &str) -> crate::Result<(&String, &SchemeListing)> {
        let found = self.schemes.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::UnknownScheme { scheme: name.into(), known: self.schemes.keys().cloned().collect() })
    }
}

fn suits_decoder(task: Task, labels: &[Text]) -> bool {
    let outside_then = |places: &[&str]| {
        let is_run = |run: &[Text]| {
            let kind = run[0].get(2..).unwrap_or_default();
            run.iter().cloned().eq(places.iter().map(|place| format!("{place}-{kind}")))
        };
        labels.first().is_some_and(|first| first == "O") && labels[1..].chunks(places.len()).all(is_run)
    };
    match task {
        Task::Seg => labels == PLACES,
        Task::Ner => outside_then(&PLACES),
        Task::Srl => outside_then(&PLACES[..2]),
        Task::Pos | Task::Dep | Task::Sdp => !labels.is_empty(),
    }
}
