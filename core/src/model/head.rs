//! A head's labels.

use crate::Text;
use crate::decode::best;

pub struct Head {
    pub name: String,
    pub labels: Vec<Text>,
    /// In a tree or graph, the label that only the root bears.
    root: Option<usize>,
}

impl Head {
    pub fn new(name: &str, labels: &[Text]) -> Self {
        let root = labels.iter().position(|label| label == "HED" || label.eq_ignore_ascii_case("root"));
        Self { name: name.into(), labels: labels.to_vec(), root }
    }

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
