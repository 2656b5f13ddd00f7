//! The one error type.

use std::io;
use std::path::PathBuf;

use crate::Task;

/// The result of anything in nltp that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Everything that can go wrong. The message names the cause and, where there is one, the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("no model at {}: expected `fast`, `small`, or a folder with manifest.json and network.pt. For `base`, make a folder with `nltp fetch base --to DIR`", path.display())]
    ModelNotFound { path: PathBuf },
    #[error("the model at {} is damaged: {cause}. Copy or export it again", path.display())]
    DamagedModel { path: PathBuf, cause: String },
    #[error("the model at {} has format {found}, which is newer than this nltp's {supported}: upgrade nltp", path.display())]
    NewerModel { path: PathBuf, found: u64, supported: u64 },
    #[error("the model at {} has architecture revision {found}, which this nltp cannot run: upgrade nltp", path.display())]
    NewerArchitecture { path: PathBuf, found: u64 },
    #[error(
        "{name:?} names both one of nltp's models and a model folder here: write \"./{name}\" for the folder, or \"builtin:{name}\" for nltp's own"
    )]
    AmbiguousModel { name: String },
    #[error("the model has no scheme {scheme:?}; it has {}", known.join(", "))]
    UnknownScheme { scheme: String, known: Vec<String> },
    #[error("unknown task {0:?}: choose among seg, pos, ner, dep, sdp and srl")]
    UnknownTask(String),
    #[error("the scheme {scheme:?} has no {task} task; {}", advice(others))]
    TaskNotInScheme { task: Task, scheme: String, others: Vec<String> },
    #[error("unknown device {0:?}: choose auto, cpu, cuda or cuda:N")]
    UnknownDevice(String),
    #[error(
        "cuda:{index} was asked for, but nltp finds {found} CUDA GPUs: check the NVIDIA driver with nvidia-smi, or use the device \"cpu\""
    )]
    NoSuchGpu { index: usize, found: usize },
    #[error("{name} must be {allowed}, not {value}")]
    InvalidOption { name: &'static str, allowed: String, value: String },
    #[error("text {index} has {bytes} bytes, over the limit of {limit} for one text: pass it in parts")]
    TextTooLong { index: usize, bytes: usize, limit: usize },
    #[error("the text is not UTF-8 at byte {position}")]
    InvalidUtf8 { position: usize },
    #[error("word {word} of sentence {sentence} is empty or only white space")]
    BlankWord { sentence: usize, word: usize },
    #[error("this hidden state was made by another model, scheme or device: call seg again")]
    ForeignHidden,
    #[error("the dictionary entry {word:?} {cause}")]
    InvalidEntry { word: String, cause: String },
    #[error("{}, line {line}: {cause}", path.display())]
    InvalidDictionary { path: PathBuf, line: usize, cause: String },
    #[error("cannot read {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{0}")]
    Libtorch(String),
    #[error("out of memory: {0}")]
    OutOfMemory(String),
    #[error("the model failed to run: {0}")]
    Engine(String),
    #[error("interrupted")]
    Interrupted,
}

/// The classes of error that a binding maps to its own language's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// An argument, text or dictionary cannot be used.
    InvalidInput,
    /// A model or file does not exist.
    NotFound,
    /// A file exists but cannot be read.
    Io,
    /// A model is damaged or too new.
    InvalidModel,
    /// libtorch or a device is missing or failed.
    Runtime,
    /// The caller asked to stop.
    Interrupted,
}

impl Error {
    /// This error's class.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::ModelNotFound { .. } => ErrorKind::NotFound,
            Self::Io { source, .. } if source.kind() == io::ErrorKind::NotFound => ErrorKind::NotFound,
            Self::Io { .. } => ErrorKind::Io,
            Self::DamagedModel { .. } | Self::NewerModel { .. } | Self::NewerArchitecture { .. } => {
                ErrorKind::InvalidModel
            }
            Self::NoSuchGpu { .. } | Self::Libtorch(_) | Self::OutOfMemory(_) | Self::Engine(_) => ErrorKind::Runtime,
            Self::Interrupted => ErrorKind::Interrupted,
            _ => ErrorKind::InvalidInput,
        }
    }
}

fn advice(schemes: &[String]) -> String {
    let choices: Vec<_> = schemes.iter().map(|scheme| format!("{scheme:?}")).collect();
    if choices.is_empty() {
        "nor has any other in this model".into()
    } else {
        format!("use the scheme {}", choices.join(" or "))
    }
}

impl From<nltp_torch::Error> for Error {
    fn from(error: nltp_torch::Error) -> Self {
        match error {
            nltp_torch::Error::Unavailable(cause) => Self::Libtorch(cause),
            nltp_torch::Error::OutOfMemory(cause) => Self::OutOfMemory(cause),
            nltp_torch::Error::Raised(cause) => Self::Engine(cause),
        }
    }
}

impl From<std::str::Utf8Error> for Error {
    fn from(error: std::str::Utf8Error) -> Self {
        Self::InvalidUtf8 { position: error.valid_up_to() }
    }
}
