//! The methods of an exported network. Nothing else in the core sees a tensor.
//!
//! Sentences are packed end to end as rows. `groups` lists `count, length` for each run of sentences of one length,
//! so that a sentence's arithmetic depends on that sentence alone.

use std::borrow::Cow;
use std::env;

use nltp_torch::{Floats, Runtime, Script, Tensor};

use super::scheme::Head;
use crate::{Device, Error, Result};

pub struct Network {
    script: Script,
    uses_kernels: bool,
    pub device: Device,
    /// About how many rows make a batch.
    pub batch_rows: usize,
}

/// The encoder's output for a batch, still on its device.
pub struct Vectors(Tensor);

/// Some of a batch's rows, sentence by sentence.
#[derive(Default)]
pub struct Selection {
    rows: Vec<i64>,
    groups: Vec<i64>,
}

impl Selection {
    /// Adds a sentence's rows, and returns the index of the first.
    pub fn push(&mut self, rows: impl IntoIterator<Item = usize>) -> usize {
        let start = self.rows.len();
        self.rows.extend(rows.into_iter().map(|row| row as i64));
        push_length(&mut self.groups, self.rows.len() - start);
        start
    }
}

pub fn push_length(groups: &mut Vec<i64>, length: usize) {
    match groups.last_chunk_mut() {
        Some([count, last]) if *last == length as i64 => *count += 1,
        _ => groups.extend([1, length as i64]),
    }
}

fn resolve(device: Device, runtime: &Runtime) -> Result<Device> {
    match device {
        Device::Auto if runtime.gpu_count() > 0 => Ok(Device::Cuda(0)),
        Device::Auto | Device::Cpu => Ok(Device::Cpu),
        Device::Cuda(index) if index < runtime.gpu_count() => Ok(device),
        Device::Cuda(index) => Err(Error::NoSuchGpu { index, found: runtime.gpu_count() }),
    }
}

/// What a script's `prepare` is given. `$NLTP_PRECISION` lets one machine test the paths that others take.
pub fn precision(is_on_gpu: bool) -> Result<String> {
    match env::var("NLTP_PRECISION") {
        Ok(value) if ["int8", "float", "half"].contains(&value.as_str()) => Ok(value),
        Ok(value) => Err(Error::InvalidOption { name: "NLTP_PRECISION", allowed: "int8, float or half".into(), value }),
        Err(_) if is_on_gpu => Ok("half".into()),
        Err(_) => Ok(if cfg!(target_arch = "x86_64") { "int8" } else { "float" }.into()),
    }
}

/// `$NLTP_KERNELS=off` leaves all arithmetic to libtorch's operators.
fn allows_kernels() -> Result<bool> {
    match env::var("NLTP_KERNELS") {
        Ok(value) if value == "on" || value == "off" => Ok(value == "on"),
        Ok(value) => Err(Error::InvalidOption { name: "NLTP_KERNELS", allowed: "on or off".into(), value }),
        Err(_) => Ok(true),
    }
}

impl Network {
    pub fn load(runtime: &'static Runtime, bytes: Cow<[u8]>, device: Device) -> Result<Self> {
        let device = resolve(device, runtime)?;
        let precision = precision(device != Device::Cpu)?;
        let kernels = allows_kernels()? && device == Device::Cpu && precision == "int8";
        let (mut script, size) = (Script::load(runtime, &bytes, &device.to_string())?, bytes.len());
        drop(bytes); // before the weights are copied once more
        let uses_kernels = script.prepare(&precision, kernels)?;
        // On a CPU, activations should stay in the cache, but libtorch's own operators need more rows to pay their way.
        let batch_rows = match device {
            Device::Cpu if uses_kernels => 384,
            Device::Cpu if size > 50 << 20 => 256,
            Device::Cpu => 1024,
            _ => 16_384,
        };
        Ok(Self { script, uses_kernels, device, batch_rows })
    }

    /// Adds filler up to one of a few sizes, since oneDNN compiles and keeps a kernel for each row count.
    fn filled<'a>(&self, indices: &'a [i64]) -> Cow<'a, [i64]> {
        let mut filled = Cow::from(indices);
        if !self.uses_kernels {
            let step = (indices.len().next_power_of_two() / 8).max(16);
            filled.to_mut().resize(indices.len().next_multiple_of(step), 0);
        }
        filled
    }

    pub fn encode(&self, tokens: &[i64], shapes: &[i64], groups: &[i64]) -> Result<Vectors> {
        Ok(Vectors(self.script.call("forward", None, &[&self.filled(tokens), &self.filled(shapes), groups])?))
    }

    /// `[row][label]`
    pub fn tags(&self, head: &Head, vectors: &Vectors, selection: &Selection, labels: usize) -> Result<Floats> {
        let rows = self.filled(&selection.rows);
        self.scores(head, "tags", Some(vectors), &[&rows, &selection.groups], rows.len() * labels)
    }

    /// Each sentence's `[dependent][head]` matrix, one after another.
    pub fn arcs(&self, head: &Head, vectors: &Vectors, selection: &Selection) -> Result<Floats> {
        let size = selection.groups.chunks(2).map(|group| (group[0] * group[1] * group[1]) as usize).sum();
        self.scores(head, "arcs", Some(vectors), &[&self.filled(&selection.rows), &selection.groups], size)
    }

    /// `[pair][label]`, for pairs of indices into the selection.
    pub fn labels(
        &self,
        head: &Head,
        vectors: &Vectors,
        selection: &Selection,
        pairs: &[[usize; 2]],
    ) -> Result<Floats> {
        let sides = [0, 1].map(|side| pairs.iter().map(|pair| pair[side] as i64).collect::<Vec<_>>());
        let [first, second] = sides.each_ref().map(|side| self.filled(side));
        let size = first.len() * head.labels.len();
        self.scores(head, "labels", Some(vectors), &[&self.filled(&selection.rows), &first, &second], size)
    }

    /// `[from][to]`
    pub fn transitions(&self, head: &Head) -> Result<Floats> {
        self.scores(head, "transitions", None, &[], head.labels.len().pow(2))
    }

    fn scores(
        &self,
        head: &Head,
        method: &str,
        vectors: Option<&Vectors>,
        lists: &[&[i64]],
        size: usize,
    ) -> Result<Floats> {
        let method = format!("heads.{}.{method}", head.name);
        let scores = self.script.call(&method, vectors.map(|vectors| &vectors.0), lists)?.into_floats()?;
        if scores.len() != size {
            return Err(Error::Engine(format!(
                "{method} gave {} scores where the manifest implies {size}",
                scores.len()
            )));
        }
        Ok(scores)
    }
}
