//! The tables of every emitter in a scene.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::records::{Curve, Curves, Emitter, Scalar, Segment};
use super::spline::Channels;
use super::{EmitterProgram, Spline, lower};
use crate::effect::{self, Value};
use crate::field::VectorField;

#[derive(Default)]
pub(crate) struct Tables {
    pub emitters: Vec<Emitter>,
    pub segments: Vec<Segment>,
    /// Shared with the tables before, as long as the fields are the same: editing copies none of it.
    pub cells: Arc<Vec<Vec4>>,
    fields: Vec<Arc<VectorField>>,
}

pub(crate) struct TablesBuilder {
    tables: Tables,
    pub step_seconds: f64,
}

impl TablesBuilder {
    pub fn new(step_seconds: f64) -> Self {
        Self { tables: Tables::default(), step_seconds }
    }

    /// Returns the emitter's row.
    pub fn add(&mut self, program: &EmitterProgram) -> u32 {
        let emitter = lower::emitter(program, self);
        self.tables.emitters.push(emitter);
        self.tables.emitters.len() as u32 - 1
    }

    pub fn finish(mut self, previous: &Tables) -> Tables {
        let fields = &self.tables.fields;
        self.tables.cells =
            if fields.iter().map(Arc::as_ptr).eq(previous.fields.iter().map(Arc::as_ptr)) {
                previous.cells.clone()
            } else {
                let vectors = fields.iter().flat_map(|field| field.vectors());
                Arc::new(vectors.map(|&vector| Vec3::from(vector).extend(0.0)).collect())
            };
        self.tables
    }

    pub(super) fn scalar(&mut self, value: &Value) -> Scalar {
        let [least, most] = value.range;
        Scalar { curves: self.curves(value), least: least as f32, span: (most - least) as f32 }
    }

    pub(super) fn curves<T: Channels>(&mut self, value: &Value<T>) -> Curves {
        Curves {
            over_life: self.curve(&value.over_life),
            over_emitter: self.curve(&value.over_emitter),
        }
    }

    fn curve<T: Channels>(&mut self, curve: &effect::Curve<T>) -> Curve {
        let spline = Spline::new(curve);
        let first = self.tables.segments.len() as u32;
        self.tables.segments.extend(spline.segments());
        let count = spline.segments().len() as u32;
        Curve { first, count, start: spline.start as f32, end: spline.end as f32 }
    }

    pub(super) fn first_cell_of(&mut self, field: &Arc<VectorField>) -> u32 {
        let fields = &mut self.tables.fields;
        let index =
            fields.iter().position(|known| Arc::ptr_eq(known, field)).unwrap_or_else(|| {
                fields.push(field.clone());
                fields.len() - 1
            });
        fields[..index].iter().map(|field| field.vectors().len() as u32).sum()
    }
}
