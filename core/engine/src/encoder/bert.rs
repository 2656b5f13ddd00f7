//! The encoder of BERT, RoBERTa and ELECTRA.

use fearless_simd::dispatch;

use super::Limits;
use crate::archive::{Element, Module};
use crate::attention::SelfAttention;
use crate::dense::{Dense, FeedForward};
use crate::math::LayerNorm;
use crate::matrix::{Layout, Line, Matrix, floats_mut};
use crate::table::Table;
use crate::{Arithmetic, Cpu, Result};

struct Layer {
    attention: SelfAttention,
    attention_norm: LayerNorm,
    feed_forward: FeedForward,
    output_norm: LayerNorm,
}

pub struct Bert {
    cpu: Cpu,
    tokens: Table,
    positions: Vec<Line>,
    input_norm: LayerNorm,
    widen: Option<Dense>,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(module: &Module, width: usize, epsilon: f32, limits: Limits, arithmetic: Arithmetic) -> Result<Self> {
        let is_narrow = module.has("widen");
        let tokens = Table::load(&module.child("tokens"), limits.tokens, (!is_narrow).then_some(width))?;
        let (layout, narrow) = (Layout::plain(width), Layout::plain(tokens.width));
        let positions = module.tensor("positions", Element::Float32, &[None, Some(tokens.width)])?;
        if positions.shape[0] < limits.longest {
            return Err(module.fault("has fewer positions than the window needs"));
        }
        let layer = |layer: Module| {
            Ok(Layer {
                attention: SelfAttention::load(&layer.child("attention"), layout, limits.longest, arithmetic)?,
                attention_norm: LayerNorm::load(&layer.child("attention_norm"), width, epsilon)?,
                feed_forward: FeedForward::load(&layer.child("feed_forward"), layout, layout, arithmetic)?,
                output_norm: LayerNorm::load(&layer.child("output_norm"), width, epsilon)?,
            })
        };
        Ok(Self {
            cpu: arithmetic.cpu,
            positions: narrow.padded(&positions.floats()),
            input_norm: LayerNorm::load(&module.child("input_norm"), tokens.width, epsilon)?,
            widen: is_narrow.then(|| Dense::load_to(&module.child("widen"), narrow, layout, arithmetic)).transpose()?,
            layers: module.child("layers").members().map(layer).collect::<Result<_>>()?,
            tokens,
        })
    }

    pub fn encode(&self, tokens: &[i64], lengths: &[usize]) -> Matrix {
        let mut x = Matrix::new(tokens.len(), Layout::plain(self.tokens.width).lines());
        let positions = lengths.iter().flat_map(|&length| 0..length);
        dispatch!(self.cpu.level, simd => for ((row, &token), position) in x.iter_mut().zip(tokens).zip(positions) {
            row.copy_from_slice(&self.positions[position * row.len()..][..row.len()]);
            self.tokens.add_row(simd, token as usize, floats_mut(row));
        });
        self.normalize(&self.input_norm, &mut x);
        if let Some(widen) = &self.widen {
            x = widen.apply(&widen.encode(x.iter()));
        }
        for Layer { attention, attention_norm, feed_forward, output_norm } in &self.layers {
            attention.add_to(&attention.project.encode(x.iter()), lengths, &mut x);
            self.normalize(attention_norm, &mut x);
            feed_forward.add_to(&feed_forward.up.encode(x.iter()), &mut x);
            self.normalize(output_norm, &mut x);
        }
        x
    }

    fn normalize(&self, norm: &LayerNorm, x: &mut Matrix) {
        dispatch!(self.cpu.level, simd => for row in x.iter_mut() {
            norm.apply(simd, row);
        });
    }
}
