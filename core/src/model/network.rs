//! The methods of an exported network, on either engine. Nothing else in the core sees a tensor.

use nltp_engine::{Matrix, Source};
use nltp_torch::{Script, Tensor};

use super::head::Head;
use super::libtorch::Placement;
use super::manifest::{Manifest, SchemeListing};
use super::native::Native;
use super::selection::Selection;
use crate::workers::Workers;
use crate::{Device, Error, Options, Result};

pub struct Network {
    engine: Engine,
    pub device: Device,
    /// About how many rows make a batch.
    pub batch_rows: usize,
}

enum Engine {
    Native(Box<Native>),
    Libtorch(Script),
}

/// The encoder's output for a batch, still on its device.
pub enum Vectors {
    Native(Matrix),
    Libtorch(Tensor),
}

impl Network {
    pub fn load(
        source: &Source,
        manifest: &Manifest,
        scheme: &SchemeListing,
        options: &Options,
        workers: Workers,
    ) -> Result<Self> {
        let Some(placement) = Placement::choose(options)? else {
            let native = Native::load(&options.model, source, manifest, &scheme.heads)?;
            // A narrow network's activations can stay in the cache. A wide one's weights cannot, and serve more rows.
            let batch_rows = match native.encoder.width {
                ..=64 => 1024,
                65..=256 => 192,
                _ => 384,
            };
            return Ok(Self { engine: Engine::Native(Box::new(native)), device: Device::Cpu, batch_rows });
        };
        let script = workers.run(|| placement.load(&options.model, source))?;
        let batch_rows = if placement.device == Device::Cpu { 1024 } else { 16_384 };
        Ok(Self { engine: Engine::Libtorch(script), device: placement.device, batch_rows })
    }

    pub fn is_native(&self) -> bool {
        matches!(self.engine, Engine::Native(_))
    }

    pub fn encode(&self, tokens: &[i64], shapes: &[i64], all: &Selection) -> Result<Vectors> {
        Ok(match &self.engine {
            Engine::Native(native) => Vectors::Native(native.encoder.encode(tokens, shapes, &all.lengths)),
            Engine::Libtorch(script) => {
                Vectors::Libtorch(script.call("forward", None, &[tokens, shapes, &all.groups()])?)
            }
        })
    }

    /// `[row][label]`
    pub fn tags(&self, head: &Head, vectors: &Vectors, selection: &Selection, labels: usize) -> Result<Vec<f32>> {
        let Selection { rows, lengths } = selection;
        match self.natively(head, vectors) {
            Some((head, vectors)) => Ok(head.tags(vectors, rows, lengths)),
            None => self.by_script(head, "tags", Some(vectors), &[rows, &selection.groups()], rows.len() * labels),
        }
    }

    /// Each sentence's `[dependent][head]` matrix, one after another.
    pub fn arcs(&self, head: &Head, vectors: &Vectors, selection: &Selection) -> Result<Vec<f32>> {
        let Selection { rows, lengths } = selection;
        let size = lengths.iter().map(|length| length * length).sum();
        match self.natively(head, vectors) {
            Some((head, vectors)) => Ok(head.arcs(vectors, rows, lengths)),
            None => self.by_script(head, "arcs", Some(vectors), &[rows, &selection.groups()], size),
        }
    }

    /// `[pair][label]`, for pairs of indices into the selection.
    pub fn labels(
        &self,
        head: &Head,
        vectors: &Vectors,
        selection: &Selection,
        pairs: &[[usize; 2]],
    ) -> Result<Vec<f32>> {
        if let Some((head, vectors)) = self.natively(head, vectors) {
            return Ok(head.labels(vectors, &selection.rows, pairs));
        }
        let [first, second] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side] as i64).collect::<Vec<_>>());
        let size = pairs.len() * head.labels.len();
        self.by_script(head, "labels", Some(vectors), &[&selection.rows, &first, &second], size)
    }

    /// `[from][to]`
    pub fn transitions(&self, head: &Head) -> Result<Vec<f32>> {
        match &self.engine {
            Engine::Native(native) => Ok(native.heads[&head.name].transitions().to_vec()),
            Engine::Libtorch(_) => self.by_script(head, "transitions", None, &[], head.labels.len().pow(2)),
        }
    }

    fn natively<'a>(&'a self, head: &Head, vectors: &'a Vectors) -> Option<(&'a nltp_engine::Head, &'a Matrix)> {
        let (Engine::Native(native), Vectors::Native(vectors)) = (&self.engine, vectors) else { return None };
        Some((&native.heads[&head.name], vectors))
    }

    fn by_script(
        &self,
        head: &Head,
        method: &str,
        vectors: Option<&Vectors>,
        lists: &[&[i64]],
        size: usize,
    ) -> Result<Vec<f32>> {
        let (script, vectors) = match (&self.engine, vectors) {
            (Engine::Libtorch(script), Some(Vectors::Libtorch(vectors))) => (script, Some(vectors)),
            (Engine::Libtorch(script), None) => (script, None),
            _ => return Err(Error::ForeignHidden),
        };
        let method = format!("heads.{}.{method}", head.name);
        let scores = script.call(&method, vectors, lists)?.into_floats()?;
        if scores.len() != size {
            let found = scores.len();
            return Err(Error::Engine(format!("{method} gave {found} scores where the manifest implies {size}")));
        }
        Ok(scores)
    }
}
