//! Reads the tensors and settings of a TorchScript file, which is an uncompressed zip of a pickle and its storages.

mod pickle;
mod source;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Display;
use std::ops::Range;

use half::f16;
use pickle::{Attribute, View};
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive};
pub use source::Source;

use crate::{Damaged, Result, damaged};

/// What only calibration or a script's own code reads. Empty tensors are placeholders.
const UNUSED_TENSORS: [&str; 4] = ["marker", "input_summary", "output_step", "output_offset"];

/// The type of a tensor's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Element {
    Int8,
    Int64,
    Float16,
    Float32,
}

impl Element {
    fn size(self) -> usize {
        match self {
            Self::Int8 => 1,
            Self::Float16 => 2,
            Self::Float32 => 4,
            Self::Int64 => 8,
        }
    }
}

/// A tensor's elements in row-major order.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Tensor {
    pub element: Element,
    pub shape: Vec<usize>,
    /// Little-endian, and not aligned.
    pub bytes: Cow<'static, [u8]>,
}

impl Tensor {
    /// An element of a tensor of floats or half floats.
    #[inline(always)]
    pub(crate) fn float(&self, index: usize) -> f32 {
        match self.element {
            Element::Float16 => f16::from_le_bytes(self.bytes.as_chunks().0[index]).to_f32_const(),
            _ => f32::from_le_bytes(self.bytes.as_chunks().0[index]),
        }
    }

    pub(crate) fn floats(&self) -> Vec<f32> {
        (0..self.shape.iter().product()).map(|index| self.float(index)).collect()
    }
}

/// An opened TorchScript file.
pub struct Archive<'a> {
    source: &'a Source,
    records: HashMap<String, Range<u64>>,
    attributes: BTreeMap<String, Attribute>,
    read: RefCell<HashSet<String>>,
    /// Tensors may share a storage, but a small file must not stand for a huge network.
    bytes_left: Cell<u64>,
}

fn unreadable(error: impl Display) -> Damaged {
    damaged!("it is not a TorchScript file: {error}")
}

impl<'a> Archive<'a> {
    /// Reads the list of records and the pickle.
    pub fn open(source: &'a Source) -> Result<Self> {
        let size = source.size().map_err(unreadable)?;
        let (reader, mut buffer) = (source.reader().map_err(unreadable)?, vec![0; RECOMMENDED_BUFFER_SIZE]);
        let zip = ZipArchive::from_seekable(reader, &mut buffer).map_err(unreadable)?;
        let (mut entries, mut records) = (zip.entries(&mut buffer), HashMap::new());
        while let Some(entry) = entries.next_entry().map_err(unreadable)? {
            let (start, end) = zip.get_entry(entry.wayfinder()).map_err(unreadable)?.compressed_data_range();
            // Every name starts with the archive's own.
            if let Some((_, name)) = String::from_utf8_lossy(entry.file_path().as_ref()).split_once('/')
                && entry.compression_method() == CompressionMethod::STORE
                && (start..=size).contains(&end)
            {
                records.insert(name.to_owned(), start..end);
            }
        }
        let bytes_left = Cell::new(size.saturating_mul(2));
        let mut archive = Self { source, records, attributes: BTreeMap::new(), read: RefCell::default(), bytes_left };
        archive.attributes = pickle::attributes(&archive.record("data.pkl")?)?;
        Ok(archive)
    }

    fn record(&self, name: &str) -> Result<Cow<'static, [u8]>> {
        let range = self.records.get(name).ok_or_else(|| damaged!("its record {name} is missing or compressed"))?;
        let left = self.bytes_left.get().checked_sub(range.end - range.start);
        self.bytes_left.set(left.ok_or_else(|| damaged!("its tensors are larger than the file"))?);
        self.source.part(range.clone()).map_err(unreadable)
    }

    fn views(&self) -> impl Iterator<Item = (&str, &View)> {
        self.attributes.iter().filter_map(|(path, attribute)| match attribute {
            Attribute::Tensor(view) if !view.shape.contains(&0) => Some((path.as_str(), view)),
            _ => None,
        })
    }

    /// Every tensor that is not empty, by its path.
    pub fn tensors(&self) -> impl Iterator<Item = Result<(&str, Tensor)>> {
        self.views().map(|(path, view)| Ok((path, self.gather(path, view)?)))
    }

    fn gather(&self, path: &str, view: &View) -> Result<Tensor> {
        let (storage, size) = (self.record(&format!("data/{}", view.storage))?, view.element.size());
        let axes = || view.shape.iter().copied().zip(view.strides.iter().copied());
        let count = view.shape.iter().try_fold(1_usize, |count, &length| count.checked_mul(length));
        let last = axes()
            .try_fold(view.offset, |at, (length, stride)| at.checked_add(length.checked_sub(1)?.checked_mul(stride)?));
        let available = storage.len() / size;
        let Some(count) = count.filter(|&count| count <= available && last.is_some_and(|last| last < available)) else {
            return Err(damaged!("{path} is empty or lies outside its storage"));
        };
        let dense_size =
            axes().rev().try_fold(1, |step, (length, stride)| (length == 1 || stride == step).then_some(step * length));
        let bytes = if dense_size.is_some() && count * size == storage.len() {
            storage
        } else {
            let place = |index: usize| {
                let step = |(at, rest): (usize, usize), (length, stride)| (at + rest % length * stride, rest / length);
                axes().rev().fold((view.offset, index), step).0
            };
            (0..count).flat_map(|index| &storage[place(index) * size..][..size]).copied().collect()
        };
        Ok(Tensor { element: view.element, shape: view.shape.clone(), bytes })
    }

    pub(crate) fn module(&self, path: &str) -> Module<'_> {
        Module { archive: self, path: path.into() }
    }
}

/// A module's attributes.
pub(crate) struct Module<'a> {
    archive: &'a Archive<'a>,
    path: String,
}

impl Module<'_> {
    pub fn child(&self, name: impl Display) -> Self {
        Self { archive: self.archive, path: format!("{}.{name}", self.path) }
    }

    /// The members of a `ModuleList`.
    pub fn members(&self) -> impl Iterator<Item = Self> {
        (0_usize..).map(|index| self.child(index)).take_while(|member| member.attribute().is_some())
    }

    fn attribute(&self) -> Option<&Attribute> {
        self.archive.attributes.get(&self.path)
    }

    pub fn has(&self, name: &str) -> bool {
        self.child(name).attribute().is_some()
    }

    pub fn fault(&self, cause: impl Display) -> Damaged {
        damaged!("{} {cause}", self.path)
    }

    pub fn count(&self, name: &str) -> Result<usize> {
        match self.child(name).attribute() {
            Some(&Attribute::Integer(count)) if count > 0 => Ok(count as usize),
            _ => Err(self.fault(format!("has no positive {name}"))),
        }
    }

    pub fn number(&self, name: &str) -> Result<f32> {
        match self.child(name).attribute() {
            Some(&Attribute::Float(number)) => Ok(number as f32),
            _ => Err(self.fault(format!("has no number {name}"))),
        }
    }

    pub fn text(&self, name: &str) -> Result<String> {
        match self.child(name).attribute() {
            Some(Attribute::Text(text)) => Ok(text.clone()),
            _ => Err(self.fault(format!("has no text {name}"))),
        }
    }

    /// A tensor with `shape`, in which `None` allows any length.
    pub fn tensor(&self, name: &str, element: Element, shape: &[Option<usize>]) -> Result<Tensor> {
        let child = self.child(name);
        let Some(Attribute::Tensor(view)) = child.attribute() else { return Err(child.fault("is missing")) };
        let fits = view.shape.iter().zip(shape).all(|(&length, wanted)| wanted.is_none_or(|wanted| wanted == length));
        if view.element != element || view.shape.len() != shape.len() || !fits {
            return Err(child.fault(format!("is {:?} {:?}, which does not fit the model", view.element, view.shape)));
        }
        self.archive.read.borrow_mut().insert(child.path.clone());
        self.archive.gather(&child.path, view)
    }

    pub fn floats<const N: usize>(&self, name: &str, shape: [usize; N]) -> Result<Vec<f32>> {
        Ok(self.tensor(name, Element::Float32, &shape.map(Some))?.floats())
    }

    /// A tensor that was not read belongs to arithmetic that this engine does not know.
    pub fn check_all_read(&self) -> Result<()> {
        let (read, prefix) = (self.archive.read.borrow(), format!("{}.", self.path));
        let is_known = |path: &str| {
            let (top, name) = (path.split('.').next(), path.rsplit('.').next().unwrap_or_default());
            let is_another_part = matches!(top, Some("encoder" | "heads")) && !path.starts_with(&prefix);
            is_another_part || read.contains(path) || UNUSED_TENSORS.contains(&name)
        };
        match self.archive.views().find(|(path, _)| !is_known(path)) {
            Some((path, _)) => Err(damaged!("it has the unexpected tensor {path}")),
            None => Ok(()),
        }
    }
}
