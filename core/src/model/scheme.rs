//! A scheme: which of a model's heads does each task.

use std::collections::BTreeMap;

pub use super::head::Head;
use super::manifest::{Manifest, SchemeListing};
use super::network::Network;
use crate::decode::roles::Crf;
use crate::values::DETAILED;
use crate::{Error, Result, Task, Text};

pub struct Scheme {
    pub name: String,
    heads: BTreeMap<Task, Head>,
    pub link_tag: Option<Text>,
    pub emoji_tag: Option<Text>,
    /// The probability that a word's further edges in a graph must pass.
    pub edge_threshold: f32,
    pub crf: Option<Crf>,
}

impl Scheme {
    pub fn new((name, listing): (&String, &SchemeListing), manifest: &Manifest, network: &Network) -> Result<Self> {
        let head = |name: &String| Head::new(name, &manifest.labels[name]);
        let heads: BTreeMap<_, _> = listing.heads.iter().map(|(&task, name)| (task, head(name))).collect();
        let crf = heads.get(&Task::Srl).map(|head| network.transitions(head).map(|t| Crf::new(&t, &head.labels)));
        Ok(Self {
            name: name.clone(),
            link_tag: listing.link_tag.clone(),
            emoji_tag: listing.emoji_tag.clone(),
            edge_threshold: listing.edge_threshold.unwrap_or(0.5),
            crf: crf.transpose()?,
            heads,
        })
    }

    pub fn tasks(&self) -> impl Iterator<Item = Task> {
        self.heads.keys().copied()
    }

    pub fn head(&self, task: Task) -> Option<&Head> {
        self.heads.get(&task)
    }

    /// The heads for `tasks`, or for all of the scheme's.
    pub fn heads(&self, tasks: Option<&[Task]>, manifest: &Manifest) -> Result<Heads<'_>> {
        if let Some(&task) = tasks.unwrap_or_default().iter().find(|task| !self.heads.contains_key(task)) {
            let others = manifest.schemes.iter().filter(|(_, other)| other.heads.contains_key(&task));
            let others = others.map(|(name, _)| name.clone()).collect();
            return Err(Error::TaskNotInScheme { task, scheme: self.name.clone(), others });
        }
        let wanted = |task| self.head(task).filter(|_| tasks.is_none_or(|tasks| tasks.contains(&task)));
        let reads_values = self.name == DETAILED && wanted(Task::Ner).is_some();
        Ok(Heads {
            scheme: self,
            seg: &self.heads[&Task::Seg],
            pos: if reads_values { self.head(Task::Pos) } else { wanted(Task::Pos) },
            reads_values,
            keeps_tags: wanted(Task::Pos).is_some(),
            ner: wanted(Task::Ner),
            dep: wanted(Task::Dep),
            sdp: wanted(Task::Sdp),
            srl: wanted(Task::Srl).zip(self.crf.as_ref()),
        })
    }
}

/// The heads that one call runs.
#[derive(Clone, Copy)]
pub struct Heads<'a> {
    pub scheme: &'a Scheme,
    pub seg: &'a Head,
    pub pos: Option<&'a Head>,
    /// The grammar adds times and amounts to the entities. It needs tags, even if the caller does not keep them.
    pub reads_values: bool,
    pub keeps_tags: bool,
    pub ner: Option<&'a Head>,
    pub dep: Option<&'a Head>,
    pub sdp: Option<&'a Head>,
    pub srl: Option<(&'a Head, &'a Crf)>,
}
