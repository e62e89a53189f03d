//! The tables of every emitter in a scene.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use bytemuck::Pod;
use glam::{UVec4, Vec4};

use super::CustomCode;
use super::spline::Channels;
use super::{Asset, Atlas, EmitterProgram, Sheets, Spline, lower, name_key};
use crate::effect::{self, Draw, Resolved, Value};
use crate::shared::*;

#[derive(Clone, Default)]
pub(crate) struct Tables {
    pub emitter_params: Vec<EmitterParams>,
    /// For each emitter, its custom code.
    pub custom: Vec<Option<CustomCode>>,
    /// The rows whose custom code has loops, each with its `overrun`.
    pub overruns: Vec<(usize, Arc<AtomicU32>)>,
    /// There is one for each `Format`.
    pub atlases: [Arc<Atlas>; 3],
    pub sheets: Vec<Sheets>,
    pub param_table: Vec<UVec4>,
    /// This is shared with the previous tables while the assets are the same, so edits copy none of
    /// it.
    pub grid_data: Arc<Vec<Vec4>>,
    assets: Vec<Arc<Asset>>,
}

pub(crate) struct TablesBuilder {
    tables: Tables,
    pub step_seconds: f64,
    /// This key keeps the random channels of one force or collider apart from those of the next.
    pub scope: u32,
}

impl TablesBuilder {
    pub fn new(step_seconds: f64, atlases: [Arc<Atlas>; 3]) -> Self {
        let param_table = vec![UVec4::ZERO; word_count::<Variation>() as usize];
        let tables = Tables { param_table, atlases, ..Tables::default() };
        Self { tables, step_seconds, scope: 0 }
    }

    /// Adds an emitter, and returns the index of its `EmitterParams`.
    pub fn add(&mut self, program: &EmitterProgram) -> u32 {
        let emitter = lower::params(program, self);
        self.tables.emitter_params.push(emitter);
        self.tables.sheets.push(program.sheets.clone());

        let overrun = program.custom.as_ref().and_then(|code| code.overrun.clone());
        self.tables.overruns.extend(overrun.map(|line| (self.tables.custom.len(), line)));
        self.tables.custom.push(program.custom.clone());
        self.tables.emitter_params.len() as u32 - 1
    }

    pub fn finish(mut self, previous: &Tables) -> Tables {
        let assets = &self.tables.assets;
        let is_same = assets.iter().map(Arc::as_ptr).eq(previous.assets.iter().map(Arc::as_ptr));
        let cells: Vec<_> = assets.iter().map(|asset| &asset.cells[..]).collect();
        self.tables.grid_data =
            if is_same { previous.grid_data.clone() } else { Arc::new(cells.concat()) };
        self.tables
    }

    /// Lowers a value. `name` picks its random channel.
    pub(super) fn scalar(&mut self, value: &Value, name: &str) -> Scalar {
        self.scalar_in(value, name, 1.0)
    }

    /// Lowers a value with its range multiplied by `unit`.
    pub(super) fn scalar_in(&mut self, value: &Value, name: &str, unit: f64) -> Scalar {
        let [least, most] = value.range.map(|end| end * unit);
        let channel = name_key(name) ^ self.scope;
        Scalar { least: least as f32, span: (most - least) as f32, ..self.sampling(value, channel) }
    }

    pub(super) fn vector(&mut self, values: &[Value; 3], name: &str, unit: f64) -> Vector {
        let mut axis =
            |index: usize| self.scalar_in(&values[index], &format!("{name}{index}"), unit);
        Vector { x: axis(0), y: axis(1), z: axis(2) }
    }

    /// Lowers a value's channel, curves and sampling rule, but not its range.
    pub(super) fn sampling<T: Channels>(&mut self, value: &Value<T>, channel: u32) -> Scalar {
        let channel = if value.link.is_empty() { channel } else { !name_key(&value.link) };
        let mut variation = 0;
        let slot = Resolved::of(&value.factor).slot;
        if value.has_curves() || value.has_sampling_rule() || slot != 0 {
            let over_life = self.curve(&value.over_life);
            let over_emitter = self.curve(&value.over_emitter);
            let rule = SamplingRule {
                is_even: (value.draw == Draw::Even).into(),
                cycle: value.cycle.0.map(|length| length as i32),
                flicker: value.flicker as f32,
            };
            variation =
                self.push(&Variation { curves: Curves { over_life, over_emitter }, rule, slot });
        }
        Scalar { least: 0.0, span: 1.0, channel, variation }
    }

    pub(super) fn curves_of(&self, value: Scalar) -> Curves {
        load_record::<Variation>(&self.tables.param_table, value.variation).curves
    }

    pub(super) fn curve<T: Channels>(&mut self, curve: &effect::Curve<T>) -> Curve {
        let spline = Spline::new(curve);
        let first = self.tables.param_table.len() as u32;
        if T::IS_NUMBER {
            self.push_all(&spline.curve_pieces());
        } else {
            for (piece, bend) in spline.ramp_pieces() {
                self.push(&piece);
                self.push(&bend);
            }
        }
        let count = spline.piece_count() as u32;
        Curve { first, count, start: spline.start as f32, end: spline.end as f32 }
    }

    /// Adds a record to the parameter table, and returns where it is.
    pub(super) fn push(&mut self, record: &impl Pod) -> u32 {
        push_record(&mut self.tables.param_table, record)
    }

    /// Adds a record whose values add records of their own, and returns where it is.
    pub(super) fn push_with<T: Pod>(&mut self, make: impl FnOnce(&mut Self) -> T) -> u32 {
        let record = make(self);
        self.push(&record)
    }

    pub(super) fn push_all(&mut self, records: &[impl Pod]) -> u32 {
        let first = self.tables.param_table.len() as u32;
        records.iter().for_each(|record| _ = self.push(record));
        first
    }

    pub(super) fn sheet_params(&self, asset: &Arc<Asset>) -> SheetParams {
        let places =
            self.tables.atlases[asset.sheet.format as usize].places_of(asset).unwrap_or_default();
        let mut params = SheetParams {
            tile: asset.sheet.tile,
            border: asset.sheet.wraps.into(),
            format: asset.sheet.format as u32,
            ..SheetParams::default()
        };
        for (index, (level, place)) in asset.sheet.levels.iter().zip(places).enumerate() {
            params.contrasts[index] = level.contrast;
            params.levels[index] =
                place.x | (place.y | place.z << ATLAS_SIDE_BITS) << ATLAS_SIDE_BITS;
        }
        params
    }

    pub(super) fn first_cell_of(&mut self, asset: &Arc<Asset>) -> u32 {
        if !self.tables.assets.iter().any(|known| Arc::ptr_eq(known, asset)) {
            self.tables.assets.push(asset.clone());
        }
        self.tables.first_cell_of(asset)
    }
}

impl Tables {
    pub fn first_cell_of(&self, asset: &Arc<Asset>) -> u32 {
        let earlier = self.assets.iter().take_while(|known| !Arc::ptr_eq(known, asset));
        earlier.map(|asset| asset.cells.len() as u32).sum()
    }
}
