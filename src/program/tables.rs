//! The tables of every emitter in a scene.

use std::sync::Arc;

use glam::{UVec4, Vec4};

use super::look::Patch;
use super::rows::{Curve, Curves, Emitter, Scalar, Vector};
use super::spline::Channels;
use super::{Asset, Atlas, EmitterProgram, Spline, lower, name_key};
use crate::effect::{self, Draw, Twin, Value};

/// The words of a value's two curves and its rule for drawing.
pub(crate) const VARIATION_WORDS: usize = 3;

#[derive(Default)]
pub(crate) struct Tables {
    pub emitters: Vec<Emitter>,
    /// For each emitter, what the reference runs for its custom code.
    pub twins: Vec<Twin>,
    pub atlas: Arc<Atlas>,
    pub words: Vec<UVec4>,
    /// Shared with the tables before, as long as the assets are the same: editing copies none of it.
    pub cells: Arc<Vec<Vec4>>,
    assets: Vec<Arc<Asset>>,
}

pub(crate) struct TablesBuilder {
    tables: Tables,
    pub step_seconds: f64,
    /// Keeps the random channels of one force or collider apart from those of the next.
    pub scope: u32,
}

impl TablesBuilder {
    pub fn new(step_seconds: f64, atlas: Atlas) -> Self {
        let words = vec![UVec4::ZERO; VARIATION_WORDS];
        let tables = Tables { words, atlas: Arc::new(atlas), ..Tables::default() };
        Self { tables, step_seconds, scope: 0 }
    }

    /// Returns the emitter's row.
    pub fn add(&mut self, program: &EmitterProgram) -> u32 {
        let emitter = lower::emitter(program, self);
        self.tables.emitters.push(emitter);
        self.tables
            .twins
            .push(program.custom.as_ref().map(|code| code.twin.clone()).unwrap_or_default());
        self.tables.emitters.len() as u32 - 1
    }

    pub fn finish(mut self, previous: &Tables) -> Tables {
        let assets = &self.tables.assets;
        self.tables.cells =
            if assets.iter().map(Arc::as_ptr).eq(previous.assets.iter().map(Arc::as_ptr)) {
                previous.cells.clone()
            } else {
                Arc::new(assets.iter().map(|asset| &asset.cells[..]).collect::<Vec<_>>().concat())
            };
        self.tables
    }

    /// `name` picks its random channel.
    pub(super) fn scalar(&mut self, value: &Value, name: &str) -> Scalar {
        self.scalar_in(value, name, 1.0)
    }

    /// With its range multiplied by `unit`.
    pub(super) fn scalar_in(&mut self, value: &Value, name: &str, unit: f64) -> Scalar {
        let [least, most] = value.range.map(|end| end * unit);
        let channel = name_key(name) ^ self.scope;
        Scalar { least: least as f32, span: (most - least) as f32, ..self.draw(value, channel) }
    }

    pub(super) fn vector(&mut self, values: &[Value; 3], name: &str, unit: f64) -> Vector {
        let mut axis =
            |index: usize| self.scalar_in(&values[index], &format!("{name}{index}"), unit);
        Vector { x: axis(0), y: axis(1), z: axis(2) }
    }

    /// All of a value but its range.
    pub(super) fn draw<T: Channels>(&mut self, value: &Value<T>, channel: u32) -> Scalar {
        let channel = if value.link.is_empty() { channel } else { !name_key(&value.link) };
        let mut variation = 0;
        if value.has_curves() || value.has_draw_rule() {
            let curves = [&value.over_life, &value.over_emitter].map(|curve| self.curve(curve));
            let [shortest, longest] = value.cycle.0.map(|length| length as i32 as u32);
            let is_even = (value.draw == Draw::Even).into();
            let rule = UVec4::new(is_even, shortest, longest, (value.flicker as f32).to_bits());
            variation = self.add_words(curves.map(bytemuck::cast).into_iter().chain([rule]));
        }
        Scalar { least: 0.0, span: 1.0, channel, variation }
    }

    pub(super) fn curves_of(&self, value: Scalar) -> Curves {
        let curve =
            |index: u32| bytemuck::cast(self.tables.words[(value.variation + index) as usize]);
        Curves { over_life: curve(0), over_emitter: curve(1) }
    }

    pub(super) fn curve<T: Channels>(&mut self, curve: &effect::Curve<T>) -> Curve {
        let spline = Spline::new(curve);
        let words = if T::IS_NUMBER {
            spline.curve_words().into_flattened()
        } else {
            spline.ramp_words().into_flattened()
        };
        let (first, count) = (self.add_words(words), spline.piece_count() as u32);
        Curve { first, count, start: spline.start as f32, end: spline.end as f32 }
    }

    pub(super) fn add_words(&mut self, words: impl IntoIterator<Item = UVec4>) -> u32 {
        let first = self.tables.words.len() as u32;
        self.tables.words.extend(words);
        first
    }

    pub(super) fn patch_of(&self, asset: &Arc<Asset>) -> Patch {
        Patch {
            origin: self.tables.atlas.origin_of(asset).unwrap_or_default(),
            tile: asset.sheet.tile,
        }
    }

    pub(super) fn first_cell_of(&mut self, asset: &Arc<Asset>) -> u32 {
        let assets = &mut self.tables.assets;
        let index =
            assets.iter().position(|known| Arc::ptr_eq(known, asset)).unwrap_or_else(|| {
                assets.push(asset.clone());
                assets.len() - 1
            });
        assets[..index].iter().map(|asset| asset.cells.len() as u32).sum()
    }
}
