//! The heads. `rows` picks a head's items from the encoder's output, and `lengths` divides those into sentences.

use fearless_simd::dispatch;

use crate::archive::Module;
use crate::attention::{Columns, DistanceBias, OffsetKeys, OffsetScores, Positions, attend, sentences};
use crate::dense::{Dense, FeedForward};
use crate::math::normalize;
use crate::matrix::{LANES, Layout, Line, Matrix, floats};
use crate::product::Product;
use crate::{Archive, Arithmetic, Cpu, Result};

/// Roles pair every predicate with every word. In slices they stay in the cache and take little memory.
const PAIRS_AT_ONCE: usize = 192;

/// The architecture of a head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeadKind {
    /// Words and parts of speech.
    Tagger,
    /// Entities.
    EntityTagger,
    /// Trees and graphs.
    Parser,
    /// Predicates and their roles.
    RoleLabeler,
}

/// A loaded head. A method that its kind lacks gives no scores.
pub struct Head {
    tagger: Option<Tagger>,
    arcs: Option<ArcScorer>,
    labeler: Option<PairLabeler>,
    transitions: Vec<f32>,
}

/// What a head's layers are loaded for.
#[derive(Clone, Copy)]
struct Setting {
    inputs: Layout,
    labels: Layout,
    longest: usize,
    arithmetic: Arithmetic,
}

fn picked(layer: &Dense, vectors: &Matrix, rows: &[i64]) -> Matrix {
    layer.encode(rows.iter().map(|&row| vectors.row(row as usize)))
}

impl Head {
    /// For an encoder of `width`, and sentences of at most `longest` rows.
    pub fn load(
        archive: &Archive,
        name: &str,
        kind: HeadKind,
        [width, labels, longest]: [usize; 3],
        arithmetic: Arithmetic,
    ) -> Result<Self> {
        use HeadKind::{EntityTagger, Parser, RoleLabeler};
        let module = archive.module("heads").child(name);
        let setting = Setting { inputs: Layout::plain(width), labels: Layout::plain(labels), longest, arithmetic };
        // A role labeler's tag says whether a word is a predicate.
        let tags = if kind == RoleLabeler { Setting { labels: Layout::plain(1), ..setting } } else { setting };
        let labeler =
            matches!(kind, Parser | RoleLabeler).then(|| PairLabeler::load(&module.child("labeler"), setting));
        let head = Self {
            tagger: (kind != Parser).then(|| Tagger::load(&module, kind == EntityTagger, tags)).transpose()?,
            arcs: (kind == Parser).then(|| ArcScorer::load(&module, setting)).transpose()?,
            labeler: labeler.transpose()?,
            transitions: if kind == RoleLabeler { module.floats("crf", [labels, labels])? } else { Vec::new() },
        };
        module.check_all_read()?;
        Ok(head)
    }

    /// `[row][label]`
    pub fn tags(&self, vectors: &Matrix, rows: &[i64], lengths: &[usize]) -> Vec<f32> {
        self.tagger.as_ref().map_or_else(Vec::new, |tagger| tagger.score(vectors, rows, lengths))
    }

    /// Each sentence's `[dependent][head]` matrix, one after another.
    pub fn arcs(&self, vectors: &Matrix, rows: &[i64], lengths: &[usize]) -> Vec<f32> {
        self.arcs.as_ref().map_or_else(Vec::new, |arcs| arcs.score(vectors, rows, lengths))
    }

    /// `[pair][label]`, for pairs of indices into `rows`.
    pub fn labels(&self, vectors: &Matrix, rows: &[i64], pairs: &[[usize; 2]]) -> Vec<f32> {
        self.labeler.as_ref().map_or_else(Vec::new, |labeler| labeler.score(vectors, rows, pairs))
    }

    /// `[from][to]`
    pub fn transitions(&self) -> &[f32] {
        &self.transitions
    }
}

struct Tagger {
    context: Option<AdaptedTransformer>,
    output: Dense,
}

impl Tagger {
    fn load(module: &Module, has_context: bool, setting: Setting) -> Result<Self> {
        let context = has_context.then(|| AdaptedTransformer::load(module, setting)).transpose()?;
        let inputs = context.as_ref().map_or(setting.inputs, |context| context.narrow.outputs);
        Ok(Self {
            context,
            output: Dense::load_to(&module.child("output"), inputs, setting.labels, setting.arithmetic)?,
        })
    }

    fn score(&self, vectors: &Matrix, rows: &[i64], lengths: &[usize]) -> Vec<f32> {
        let input = match &self.context {
            Some(context) => self.output.encode(context.apply(vectors, rows, lengths).iter()),
            None => picked(&self.output, vectors, rows),
        };
        let mut scores = Vec::new();
        self.output.apply(&input).append_to(&mut scores, self.output.outputs.width());
        scores
    }
}

/// TENER's layer (Yan et al. 2019), whose attention knows direction and distance, and whose keys are not projected.
struct AdaptedTransformer {
    cpu: Cpu,
    narrow: Dense,
    queries_and_values: Dense,
    offset_keys: OffsetKeys,
    feed_forward: FeedForward,
}

impl AdaptedTransformer {
    fn load(module: &Module, Setting { inputs, longest, arithmetic, .. }: Setting) -> Result<Self> {
        let narrow = Dense::load(&module.child("narrow"), inputs, module.count("heads")?, arithmetic)?;
        let (heads, both) = (narrow.outputs, Layout { parts: 2 * narrow.outputs.parts, ..narrow.outputs });
        Ok(Self {
            cpu: arithmetic.cpu,
            narrow,
            queries_and_values: Dense::load_to(&module.child("queries_and_values"), heads, both, arithmetic)?,
            offset_keys: OffsetKeys::load(module, heads, longest)?,
            feed_forward: FeedForward::load(&module.child("feed_forward"), heads, heads, arithmetic)?,
        })
    }

    fn apply(&self, vectors: &Matrix, rows: &[i64], lengths: &[usize]) -> Matrix {
        let (heads, keys) = (self.narrow.outputs, self.narrow.apply(&picked(&self.narrow, vectors, rows)));
        let both = self.queries_and_values.apply(&self.queries_and_values.encode(keys.iter()));
        let inputs = [Columns(&both, 0), Columns(&keys, 0), Columns(&both, heads.lines())];
        let mut x = attend(self.cpu, inputs, heads, lengths, Positions::Keys(&self.offset_keys));
        dispatch!(self.cpu.level, simd => for (x, keys) in x.iter_mut().zip(keys.iter()) {
            for (x, key) in x.iter_mut().zip(keys) {
                x.set(x.get(simd) + key.get(simd));
            }
            normalize(simd, x, heads.width());
        });
        self.feed_forward.add_to(&self.feed_forward.up.encode(x.iter()), &mut x);
        dispatch!(self.cpu.level, simd => for x in x.iter_mut() {
            normalize(simd, x, heads.width());
        });
        x
    }
}

/// Biaffine arcs (Dozat and Manning 2017).
struct ArcScorer {
    cpu: Cpu,
    as_dependent: FeedForward,
    as_head: Dense,
    distance: OffsetScores,
    scale: f32,
}

impl ArcScorer {
    fn load(module: &Module, Setting { inputs, longest, arithmetic, .. }: Setting) -> Result<Self> {
        let as_head = Dense::load(&module.child("as_head"), inputs, 1, arithmetic)?;
        Ok(Self {
            cpu: arithmetic.cpu,
            as_dependent: FeedForward::load(&module.child("as_dependent"), inputs, as_head.outputs, arithmetic)?,
            as_head,
            distance: DistanceBias::load(&module.child("distance"), 1, longest)?.channel(0),
            scale: module.number("scale")?,
        })
    }

    fn score(&self, vectors: &Matrix, rows: &[i64], lengths: &[usize]) -> Vec<f32> {
        let FeedForward { up, down } = &self.as_dependent;
        let dependents = down.apply(&up.feed(&picked(up, vectors, rows), down));
        let heads = self.as_head.apply(&picked(&self.as_head, vectors, rows));
        let (longest, depth) = (lengths.iter().copied().max().unwrap_or(0), heads.stride * LANES);
        let stride = longest.div_ceil(LANES);
        let (mut head_room, mut square) = (Matrix::new(stride, depth), Matrix::new(longest, stride));
        let mut scores = Vec::with_capacity(lengths.iter().map(|length| length * length).sum());
        for rows in sentences(lengths) {
            let left = Columns(&dependents, 0).left(rows.clone());
            let right = Columns(&heads, 0).transposed(self.cpu, rows.clone(), heads.stride, &mut head_room);
            Product { left, right, depth, sums: square.lines_mut(), stride }.of_floats(self.cpu);
            for row in 0..rows.len() {
                let products = floats(square.row(row))[..rows.len()].iter().zip(self.distance.from(row));
                scores.extend(products.map(|(product, bias)| product * self.scale + bias));
            }
        }
        scores
    }
}

/// A biaffine classifier in factorised form, whose affine terms depend on the distance between the two words.
struct PairLabeler {
    cpu: Cpu,
    sides: Dense,
    bands: DistanceBias,
    /// For the first word and the second, `[band][line]`.
    shifts: [Vec<Line>; 2],
    output: Dense,
}

impl PairLabeler {
    fn load(module: &Module, Setting { inputs, labels, longest, arithmetic }: Setting) -> Result<Self> {
        let sides = Dense::load(&module.child("sides"), inputs, 2, arithmetic)?;
        let side = Layout::plain(sides.outputs.part_width);
        let shift = |name| DistanceBias::load(&module.child(name), side.width(), longest);
        let (bands, second) = (shift("first_shift")?, shift("second_shift")?);
        if bands.weights.len() != second.weights.len() {
            return Err(module.fault("has other bands for its second word than for its first"));
        }
        let shifts = [side.padded(&bands.weights), side.padded(&second.weights)];
        let output = Dense::load_to(&module.child("output"), side, labels, arithmetic)?;
        Ok(Self { cpu: arithmetic.cpu, sides, bands, shifts, output })
    }

    fn score(&self, vectors: &Matrix, rows: &[i64], pairs: &[[usize; 2]]) -> Vec<f32> {
        let (sides, lines) = (self.sides.apply(&picked(&self.sides, vectors, rows)), self.sides.outputs.part_lines());
        let [first_shifts, second_shifts] = &self.shifts;
        let width = self.output.outputs.width();
        let (mut product, mut scores) = (Matrix::new(1, lines), Vec::with_capacity(pairs.len() * width));
        for pairs in pairs.chunks(PAIRS_AT_ONCE) {
            let mut input = self.output.input(pairs.len());
            dispatch!(self.cpu.level, simd => for (&[first, second], input) in pairs.iter().zip(input.iter_mut()) {
                let band = self.bands.band(first, second) * lines;
                let left = sides.row(first).iter().zip(&first_shifts[band..]);
                let right = sides.row(second)[lines..].iter().zip(&second_shifts[band..]);
                for (product, ((a, a_shift), (b, b_shift))) in product.lines_mut().iter_mut().zip(left.zip(right)) {
                    product.set((a.get(simd) + a_shift.get(simd)) * (b.get(simd) + b_shift.get(simd)));
                }
                self.output.encode_row(simd, product.lines(), input);
            });
            self.output.apply(&input).append_to(&mut scores, width);
        }
        scores
    }
}
