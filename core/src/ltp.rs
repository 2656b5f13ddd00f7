//! [`Ltp`]: an opened model with a scheme, workers and a dictionary.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};
use std::{fmt, fs};

use crate::analysis::{self, Assembly, Batch, Part, Piece};
use crate::decode::spans::PLACES;
use crate::dictionary::Dictionary;
use crate::dictionary::file::{self, KnownLabels};
use crate::model::files::ModelFiles;
use crate::model::manifest::Manifest;
use crate::model::network::Network;
use crate::model::scheme::Scheme;
use crate::text::check_length;
use crate::workers::Workers;
use crate::{Device, Document, Error, FullEntry, Input, Options, Request, Result, Task, Text};

/// For each worker. Enough that waiting for a round's last batch costs little.
const BATCHES_PER_ROUND: usize = 64;

pub(crate) struct Model {
    pub manifest: Manifest,
    pub network: Network,
    pub scheme: Scheme,
    pub checksum: Option<serde_json::Value>,
}

/// An opened model. One serves any number of threads, and goes on working in a child after `fork`.
pub struct Ltp {
    pub(crate) model: Arc<Model>,
    pub(crate) workers: Workers,
    dictionary: RwLock<Arc<Dictionary>>,
}

/// Takes no time: the clone shares the model, and shares the dictionary until either of the two changes it.
impl Clone for Ltp {
    fn clone(&self) -> Self {
        Self { model: self.model.clone(), workers: self.workers, dictionary: RwLock::new(self.dictionary()) }
    }
}

impl fmt::Debug for Ltp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = f.debug_struct("Ltp");
        fields.field("model", &self.name()).field("scheme", &self.scheme()).field("device", &self.device()).finish()
    }
}

/// Opening a model, and what it is.
impl Ltp {
    /// Opens the built-in `small` model with the `ltp` scheme.
    pub fn new() -> Result<Self> {
        Self::with_options(&Options::default())
    }

    /// Opens a model. On a GPU its TorchScript file runs as a program: there, open only models that you trust.
    pub fn with_options(options: &Options) -> Result<Self> {
        let files = ModelFiles::read(&options.model)?;
        let manifest = files.manifest(&options.model)?;
        let listing = manifest.scheme(&options.scheme)?;
        let mut workers = Workers::new(options.threads)?;
        let network = Network::load(&files.network, &manifest, listing.1, options, workers)?;
        workers.callers_may_work = network.is_native();
        let scheme = workers.run(|| Scheme::new(listing, &manifest, &network))?;
        let model = Model { manifest, network, scheme, checksum: files.checksum };
        Ok(Self { model: Arc::new(model), workers, dictionary: RwLock::default() })
    }

    /// The model's name, from its manifest.
    pub fn name(&self) -> &str {
        &self.model.manifest.name
    }

    /// The scheme's name.
    pub fn scheme(&self) -> &str {
        &self.model.scheme.name
    }

    /// The scheme's tasks.
    pub fn tasks(&self) -> Vec<Task> {
        self.model.scheme.tasks().collect()
    }

    /// The device in use, which is never `Auto`.
    pub fn device(&self) -> Device {
        self.model.network.device
    }

    /// How many workers there are.
    pub fn threads(&self) -> usize {
        self.workers.threads
    }
}

/// Analysis.
impl Ltp {
    /// Splits a text into sentences and runs every task of the scheme.
    pub fn analyze(&self, text: &str) -> Result<Document> {
        Ok(self.analyze_batch(&[text], Request::default())?.remove(0))
    }

    /// A document for each text. Many texts in one call are much faster than a call for each, with the same results.
    pub fn analyze_batch(&self, inputs: &[impl Input], request: Request) -> Result<Vec<Document>> {
        let texts: Vec<_> = inputs.iter().map(Input::text).collect();
        Ok(self.run(&texts, &self.pieces_of_texts(&texts, request)?, request)?.finish(|index| inputs[index].now()))
    }

    /// A one-sentence document for each list of words, which stay as they are. The dictionary is not used.
    pub fn analyze_words<W: AsRef<str>>(
        &self,
        sentences: &[impl AsRef<[W]>],
        request: Request,
    ) -> Result<Vec<Document>> {
        let (texts, pieces) = self.pieces_of_words(sentences)?;
        Ok(self.run(&texts.iter().map(String::as_str).collect::<Vec<_>>(), &pieces, request)?.finish(|_| None))
    }

    fn run(&self, texts: &[&str], pieces: &[Piece], request: Request) -> Result<Assembly<'_>> {
        let Model { manifest, network, scheme, .. } = &*self.model;
        let heads = scheme.heads(request.tasks, manifest)?;
        let mut assembly = Assembly::new(texts, heads);
        let mut rounds = analysis::rounds(pieces, BATCHES_PER_ROUND * network.batch_rows * self.threads()).peekable();
        while let Some(round) = rounds.next() {
            let analysed =
                self.encode(texts, round, request, |batch| analysis::analyze(&batch, round, texts, network, heads))?;
            if rounds.peek().is_some() {
                // In a worker's heap, sentences lie among freed tensors, and leave gaps too small for the next ones.
                // Copying them out on this thread lets the next round use that memory again.
                assembly.add(round, analysed.iter().flatten().cloned());
            } else {
                assembly.add(round, analysed.into_iter().flatten());
            }
        }
        Ok(assembly)
    }

    /// Runs the encoder on the workers, and hands each batch to `then` there.
    pub(crate) fn encode<R: Send>(
        &self,
        texts: &[&str],
        pieces: &[Piece],
        request: Request,
        then: impl Fn(Batch) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let Model { manifest, network, scheme, .. } = &*self.model;
        let seg = scheme.heads(None, manifest)?.seg;
        let batches = analysis::batches(pieces, network.batch_rows, self.workers.threads);
        let results = self.workers.map(batches, request.interrupted, |members| {
            analysis::halving(&members, &|members| {
                then(Batch::encode(members, pieces, texts, &manifest.vocabulary, network, seg)?)
            })
        })?;
        Ok(results.into_iter().flatten().collect())
    }

    pub(crate) fn pieces_of_texts(&self, texts: &[&str], request: Request) -> Result<Vec<Piece>> {
        texts.iter().enumerate().try_for_each(|(index, text)| check_length(index, text.len()))?;
        let (window, split) = (self.model.manifest.window, request.split);
        let stopped = AtomicBool::new(false);
        let prepare = |parts: Vec<Part>| {
            let _no_fork = nltp_host::hold_off_fork();
            let dictionary = self.dictionary.read().unwrap_or_else(PoisonError::into_inner);
            let mut pieces = Vec::new();
            for part in parts {
                pieces.extend(part.pieces(texts, split, window, &dictionary, &stopped)?);
            }
            Ok(pieces)
        };
        let mut jobs = analysis::jobs(texts, split);
        if jobs.len() <= 1 && texts.iter().all(|text| text.len() <= analysis::JOB_BYTES) {
            return prepare(jobs.pop().unwrap_or_default());
        }
        let interrupted = || {
            let is_interrupted = request.interrupted.is_some_and(|interrupted| interrupted());
            stopped.store(is_interrupted, Ordering::Relaxed);
            is_interrupted
        };
        // One long line may take seconds, and the caller must stay free to interrupt it.
        let workers = Workers { callers_may_work: false, ..self.workers };
        Ok(workers.map(jobs, Some(&interrupted), prepare)?.into_iter().flatten().collect())
    }

    pub(crate) fn pieces_of_words<W: AsRef<str>>(
        &self,
        sentences: &[impl AsRef<[W]>],
    ) -> Result<(Vec<String>, Vec<Piece>)> {
        let (mut texts, mut pieces) = (Vec::new(), Vec::new());
        for (index, words) in sentences.iter().map(AsRef::as_ref).enumerate() {
            check_length(index, words.iter().map(|word| word.as_ref().len()).sum())?;
            let (text, more) = analysis::join_words(index, words, self.model.manifest.window)?;
            texts.push(text);
            pieces.extend(more);
        }
        Ok((texts, pieces))
    }
}

/// The dictionary. It may be changed while other threads analyse.
impl Ltp {
    /// Makes a word come out whole: `ltp.add_word("东西快线")`, or an [`Entry`](crate::Entry) with labels or an effect.
    pub fn add_word(&self, entry: impl Into<FullEntry>) -> Result<()> {
        self.add_words([entry])
    }

    /// Adds all of the entries or, if one is invalid, none.
    pub fn add_words(&self, entries: impl IntoIterator<Item = impl Into<FullEntry>>) -> Result<()> {
        let entries: Vec<FullEntry> = entries.into_iter().map(Into::into).collect();
        entries.iter().try_for_each(FullEntry::check)?;
        self.change_dictionary(|dictionary| entries.into_iter().for_each(|entry| dictionary.insert(entry)));
        Ok(())
    }

    /// Adds the entries of a file, `word [frequency] [tag] [entity] [effect]` a line, or none if a line is invalid.
    pub fn init_dict(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.init_dict_from(&fs::read(path).map_err(|source| Error::Io { path: path.into(), source })?, path)
    }

    /// [`Self::init_dict`] for a file that is already in memory, such as an embedded one. Errors call it `name`.
    pub fn init_dict_from(&self, content: &[u8], name: impl AsRef<Path>) -> Result<()> {
        let scheme = &self.model.scheme;
        let tags: &[Text] = scheme.head(Task::Pos).map_or(&[], |head| &head.labels);
        let entities = scheme.head(Task::Ner).into_iter();
        let entities =
            entities.flat_map(|head| (0..head.labels.len() / PLACES.len()).map(|kind| head.kind(kind, PLACES.len())));
        let entries = file::parse(content, name.as_ref(), &KnownLabels::new(tags, entities.collect()))?;
        self.change_dictionary(|dictionary| entries.into_iter().for_each(|entry| dictionary.insert(entry)));
        Ok(())
    }

    /// Removes the entry for a text, whatever its effect, and says whether there was one.
    pub fn remove_word(&self, word: &str) -> bool {
        self.change_dictionary(|dictionary| dictionary.remove(word))
    }

    /// Every entry, half-width and in no order.
    pub fn entries(&self) -> Vec<FullEntry> {
        self.dictionary().entries()
    }

    /// A number that rises with each change to this model's dictionary, and so tells when to list the entries again.
    pub fn dictionary_revision(&self) -> u64 {
        self.dictionary().revision
    }

    pub(crate) fn dictionary(&self) -> Arc<Dictionary> {
        let _no_fork = nltp_host::hold_off_fork();
        self.dictionary.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn change_dictionary<R>(&self, change: impl FnOnce(&mut Dictionary) -> R) -> R {
        let _no_fork = nltp_host::hold_off_fork();
        change(Arc::make_mut(&mut self.dictionary.write().unwrap_or_else(PoisonError::into_inner)))
    }
}
