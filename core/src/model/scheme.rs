//! A scheme: which of a model's heads does each task.

use std::collections::BTreeMap;

use super::manifest::Manifest;
use super::network::Network;
use crate::decode::best;
use crate::decode::roles::Crf;
use crate::{Error, Result, Task, Text};

pub struct Head {
    pub name: String,
    pub labels: Vec<Text>,
    /// In a tree or graph, the label that only the root bears.
    root: Option<usize>,
}

impl Head {
    /// The entity type or role with this index, among labels that have `places` tags each.
    pub fn kind(&self, index: usize, places: usize) -> Text {
        self.labels[1 + index * places]["B-".len()..].into()
    }

    /// The best label for an edge, given its scores.
    pub fn edge_label(&self, scores: &[f32], is_root: bool) -> Text {
        let others = scores.iter().enumerate().map(|(i, &s)| if Some(i) == self.root { f32::NEG_INFINITY } else { s });
        self.labels[self.root.filter(|_| is_root).unwrap_or_else(|| best(others))].clone()
    }

    /// The label that joins the pieces of a long sentence: the one for clauses that follow one another.
    pub fn sequence_label(&self) -> Text {
        self.first_known(["COO", "eSUCC", "parataxis"])
    }

    /// The label of a list marker.
    pub fn marker_label(&self) -> Text {
        self.first_known(["ADV", "mDEPD", "discourse"])
    }

    fn first_known(&self, names: [&str; 3]) -> Text {
        names.into_iter().find(|&name| self.labels.iter().any(|label| label == name)).unwrap_or("dep").into()
    }
}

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
    pub fn new(name: &str, manifest: &Manifest, network: &Network) -> Result<Self> {
        let Some((name, listing)) = manifest.schemes.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) else {
            return Err(Error::UnknownScheme {
                scheme: name.into(),
                known: manifest.schemes.keys().cloned().collect(),
            });
        };
        let head = |name: &String| {
            let labels = manifest.labels[name].clone();
            let root = labels.iter().position(|label| label == "HED" || label.eq_ignore_ascii_case("root"));
            Head { name: name.clone(), labels, root }
        };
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
        Ok(Heads {
            scheme: self,
            seg: &self.heads[&Task::Seg],
            pos: wanted(Task::Pos),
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
    pub ner: Option<&'a Head>,
    pub dep: Option<&'a Head>,
    pub sdp: Option<&'a Head>,
    pub srl: Option<(&'a Head, &'a Crf)>,
}
