//! Opens a model in the CPU engine.

use std::collections::BTreeMap;
use std::path::Path;

use nltp_engine::{Archive, Arithmetic, Cpu, Encoder, EncoderKind, Head, HeadKind, Limits, Source};

use super::files::{ModelFiles, damaged, damaged_network};
use super::manifest::{EncoderListing, FRAME_ROWS, Manifest};
use super::settings::{Precision, choice};
use super::vocabulary::SHAPES;
use crate::{Result, Task};

/// An encoder and some of its heads.
pub struct Native {
    /// The encoder.
    pub encoder: Encoder,
    /// By name.
    pub heads: BTreeMap<String, Head>,
}

impl Native {
    /// With the heads of every scheme, or with none.
    pub fn open(model: &Path, with_heads: bool) -> Result<Self> {
        let files = ModelFiles::read(model)?;
        let manifest = files.manifest(model)?;
        let heads = manifest.schemes.values().filter(|_| with_heads).flat_map(|scheme| &scheme.heads);
        Self::load(model, &files.network, &manifest, heads)
    }

    pub(crate) fn load<'a>(
        model: &Path,
        source: &Source,
        manifest: &Manifest,
        heads: impl IntoIterator<Item = (&'a Task, &'a String)>,
    ) -> Result<Self> {
        let cpus = Cpu::available();
        let cpu = choice("NLTP_CPU", &cpus)?.unwrap_or(cpus[0].1);
        let arithmetic = Arithmetic { cpu, in_floats: Precision::asked_for()? == Some(Precision::Float) };
        let kind = match (&manifest.encoder, &manifest.pretrained) {
            (EncoderListing::Local, _) => EncoderKind::Local,
            (EncoderListing::Convolutional, _) => EncoderKind::Convolutional,
            (EncoderListing::Pretrained, Some(shape)) => EncoderKind::Pretrained { epsilon: shape.layer_norm_eps },
            (EncoderListing::Pretrained, None) => return Err(damaged(model, "its encoder has no shape".into())),
        };
        let limits = Limits { tokens: manifest.vocabulary.size, shapes: SHAPES, longest: manifest.window + FRAME_ROWS };
        let load = || {
            let archive = Archive::open(source)?;
            let encoder = Encoder::load(&archive, kind, limits, arithmetic)?;
            let head = |(task, name): (&Task, &String)| {
                let kind = match task {
                    Task::Seg | Task::Pos => HeadKind::Tagger,
                    Task::Ner => HeadKind::EntityTagger,
                    Task::Dep | Task::Sdp => HeadKind::Parser,
                    Task::Srl => HeadKind::RoleLabeler,
                };
                let sizes = [encoder.width, manifest.labels[name].len(), limits.longest];
                Ok((name.clone(), Head::load(&archive, name, kind, sizes, arithmetic)?))
            };
            Ok(Self { heads: heads.into_iter().map(head).collect::<std::result::Result<_, _>>()?, encoder })
        };
        load().map_err(|cause| damaged_network(model, &cause))
    }
}
