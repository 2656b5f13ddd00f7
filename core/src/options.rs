//! What a caller chooses: tasks, the device, and how a model is opened.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// One of the six analyses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Words.
    Seg,
    /// Part-of-speech tags.
    Pos,
    /// Named entities.
    Ner,
    /// The syntactic dependency tree.
    Dep,
    /// The semantic dependency graph.
    Sdp,
    /// Predicates and their semantic roles.
    Srl,
}

impl Task {
    /// Every task.
    pub const ALL: [Self; 6] = [Self::Seg, Self::Pos, Self::Ner, Self::Dep, Self::Sdp, Self::Srl];

    /// The task's name in every language.
    pub fn name(self) -> &'static str {
        ["seg", "pos", "ner", "dep", "sdp", "srl"][self as usize]
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Task {
    type Err = Error;

    /// Also takes `cws`, LTP's name for `seg`.
    fn from_str(name: &str) -> Result<Self> {
        let lower = name.trim().to_ascii_lowercase();
        let found = Self::ALL.into_iter().find(|task| task.name() == lower);
        found.or((lower == "cws").then_some(Self::Seg)).ok_or_else(|| Error::UnknownTask(name.into()))
    }
}

/// Where the network runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// The first GPU if there is one, else the CPU.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// The CUDA GPU with this index.
    Cuda(usize),
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::Cpu => f.write_str("cpu"),
            Self::Cuda(index) => write!(f, "cuda:{index}"),
        }
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.trim().to_ascii_lowercase().as_str() {
            "auto" => Some(Self::Auto),
            "cpu" | "cpu:0" => Some(Self::Cpu),
            "cuda" => Some(Self::Cuda(0)),
            other => other.strip_prefix("cuda:").and_then(|index| index.parse().ok()).map(Self::Cuda),
        }
        .ok_or_else(|| Error::UnknownDevice(name.into()))
    }
}

/// How to open a model. Programs may name every field, so it gets no more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// `small`, which is built in, or a model folder.
    pub model: PathBuf,
    /// The conventions of the results: `ltp`, `pku` or `ud` in the shipped models.
    pub scheme: String,
    /// Where the network runs.
    pub device: Device,
    /// How many workers. By default one for each CPU that the process may use.
    pub threads: Option<usize>,
    /// The folder that holds libtorch's `lib`, if it is not to be searched for. A process opens one libtorch.
    pub libtorch: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            model: crate::DEFAULT_MODEL.into(),
            scheme: "ltp".into(),
            device: Device::Auto,
            threads: None,
            libtorch: None,
        }
    }
}

/// What to do with a batch of texts. Programs may name every field, so it gets no more.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// By default every task of the scheme. Words always come.
    pub tasks: Option<&'a [Task]>,
    /// Whether to split texts into sentences, as by default. If not, each text is one sentence.
    pub split: bool,
    /// Asked on the calling thread, about twenty times a second, whether to give up with [`Error::Interrupted`].
    pub interrupted: Option<&'a dyn Fn() -> bool>,
}

impl Default for Request<'_> {
    fn default() -> Self {
        Self { tasks: None, split: true, interrupted: None }
    }
}

impl<'a> Request<'a> {
    /// A request for these tasks.
    pub fn tasks(tasks: &'a [Task]) -> Self {
        Self { tasks: Some(tasks), ..Self::default() }
    }
}
