//! Births at places of the host's choosing, each with data of its own.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec4};

use super::host_data::{CaptureSource, HostData};
use super::{Backend, Scene, World};
use crate::compile::{EmitterProgram, to_seconds};
use crate::effect::setting::unknown;
use crate::effect::{Datum, Kind, Problem};
use crate::error::{Error, check_range};
use crate::shared::*;

/// Limits the records that wait for an instance's next step, since they are uploaded with it.
const MAX_RECORDS: usize = 1 << 18;
const RECORD: [u32; 2] = [4 * word_count::<HostBirth>(); 2];

/// One of the places that [`Scene::emit`] takes. Converts from a position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Birth {
    /// Where the emitter is for this birth, in the world.
    pub position: [f32; 3],
    /// The way that the emitter's Y points, at any length. If it is zero, the instance decides.
    pub normal: [f32; 3],
    /// Added to the velocity that the emitter gives.
    pub velocity: [f32; 3],
    /// Multiplies the emitter's colour, as linear RGBA.
    pub color: [f32; 4],
    /// Multiplies the emitter's size. At 0 there is no birth.
    pub size: f32,
    /// In seconds, and no more than the emitter's longest. At 0 the emitter decides.
    pub lifetime: f32,
    /// Values for the emitter's attributes that have `inherit`. Those that are left out get 0.
    pub attributes: Vec<(String, Datum)>,
}

impl From<[f32; 3]> for Birth {
    fn from(position: [f32; 3]) -> Self {
        Self {
            position,
            normal: [0.0; 3],
            velocity: [0.0; 3],
            color: [1.0; 4],
            size: 1.0,
            lifetime: 0.0,
            attributes: Vec::new(),
        }
    }
}

impl Birth {
    /// Sets [`normal`](field@Self::normal).
    #[must_use]
    pub fn normal(self, normal: [f32; 3]) -> Self {
        Self { normal, ..self }
    }

    /// Sets [`velocity`](field@Self::velocity).
    #[must_use]
    pub fn velocity(self, velocity: [f32; 3]) -> Self {
        Self { velocity, ..self }
    }

    /// Sets [`color`](field@Self::color).
    #[must_use]
    pub fn color(self, color: [f32; 4]) -> Self {
        Self { color, ..self }
    }

    /// Sets [`size`](field@Self::size).
    #[must_use]
    pub fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// Sets [`lifetime`](field@Self::lifetime).
    #[must_use]
    pub fn lifetime(self, lifetime: f32) -> Self {
        Self { lifetime, ..self }
    }

    /// Sets one of the [`attributes`](field@Self::attributes).
    #[must_use]
    pub fn attribute(mut self, name: &str, value: impl Into<Datum>) -> Self {
        self.attributes.push((name.into(), value.into()));
        self
    }

    fn record(&self, emitter: &EmitterProgram, longest: f64) -> Result<HostBirth, Error> {
        let Self { position, normal, velocity, color, size, lifetime, .. } = *self;
        check_range("birth's colour and size", color.into_iter().chain([size]), 0.0..=1e4)?;
        check_range(
            "birth's lifetime, of which the emitter's is the longest",
            [lifetime],
            0.0..=longest * 1.000_001,
        )?;
        let mut numbers = [0.0; 12];
        for (name, value) in &self.attributes {
            let (kind, index) = emitter.attribute(name)?;
            if kind != value.kind() || !emitter.settings.attributes[name].inherits() {
                let cause = format!("`{name}` takes {}, and only if it has `inherit`", kind.noun());
                return Err(Error::argument("attribute", cause));
            }
            numbers[index..]
                .iter_mut()
                .zip(value.numbers())
                .for_each(|(slot, &it)| *slot = it as f32);
        }
        let (position, velocity, normal) =
            (position.into(), velocity.into(), Vec3::from(normal).extend(0.0));
        let attributes: [Vec4; 3] = bytemuck::cast(numbers);
        Ok(HostBirth {
            position,
            size,
            velocity,
            lifetime,
            normal,
            color: color.into(),
            attributes,
        })
    }
}

/// The records of a burst, and whose they are.
#[derive(Clone)]
pub(crate) struct Records {
    pub emitter: Arc<str>,
    pub data: HostData,
    /// Where the origin of their world is now.
    pub origin: DVec3,
}

impl EmitterProgram {
    /// An attribute's type, and where its first number is among those of all.
    fn attribute(&self, name: &str) -> Result<(Kind, usize), Error> {
        let all = self.custom.iter().flat_map(|code| &code.interface.attributes);
        let found = all.clone().find(|(own, ..)| own == name);
        found.map(|&(_, kind, slot)| (kind, (slot - FIRST_ATTRIBUTE_SLOT) as usize)).ok_or_else(
            || {
                let known: Vec<_> = all.map(|(name, ..)| name).collect();
                Error::argument(
                    "attribute",
                    unknown(Problem::UnknownKey, "attribute", name, &known).to_string(),
                )
            },
        )
    }
}

impl<B: Backend + ?Sized> Scene<B> {
    /// Has an emitter whose emission is [`by_host`](crate::effect::Emission#structfield.by_host) give
    /// birth at each of these places in its next step, whether or not the instance is emitting.
    pub fn emit(&mut self, id: InstanceId, emitter: &str, births: &[Birth]) -> Result<(), Error> {
        let (program, longest) = self.world.check_births(id, emitter, births.len())?;
        let records: Vec<_> =
            births.iter().map(|birth| birth.record(&program, longest)).collect::<Result<_, _>>()?;
        let data = HostData::of("birth", bytemuck::cast_slice(&records), RECORD)?;
        self.world.add_births(id, &program, data)
    }

    /// Where an attribute's first number is among the `attributes` of a record in a buffer, be that of
    /// [births](Self::emit_from_buffer) or of [particles](Self::export).
    pub fn attribute_index(
        &self,
        effect: EffectId,
        emitter: &str,
        name: &str,
    ) -> Result<usize, Error> {
        Ok(self.world.library.get(effect)?.program.emitter(emitter)?.attribute(name)?.1)
    }
}

impl World {
    /// Returns the emitter, and the seconds of its longest lifetime.
    fn check_births(
        &self,
        id: InstanceId,
        emitter: &str,
        count: usize,
    ) -> Result<(Arc<EmitterProgram>, f64), Error> {
        let instance = self.instance(id)?;
        let program = instance.program.emitter(emitter)?;
        if !program.settings.emission.by_host {
            return Err(Error::argument(
                "emitter",
                format!("`{emitter}` doesn't have `by_host` in its `emission`"),
            ));
        }
        let waiting: usize = instance
            .bursts
            .iter()
            .filter(|it| it.records.is_some())
            .map(|it| it.count as usize)
            .sum();
        if count.saturating_add(waiting) > MAX_RECORDS
            || count as u64 * u64::from(program.births_per_record()) > 100_000_000
        {
            let cause = format!(
                "an instance takes at most {MAX_RECORDS} places of birth between steps, and a call gives at most 100 million births"
            );
            return Err(Error::Limit(cause));
        }
        let own = instance.current().find(|it| Arc::ptr_eq(&it.program, program));
        Ok((program.clone(), to_seconds(own.map_or(0, |it| it.longest))))
    }

    fn add_births(
        &mut self,
        id: InstanceId,
        emitter: &EmitterProgram,
        data: HostData,
    ) -> Result<(), Error> {
        let (index, count) =
            (self.find_to_command(id)?, data.len() as u32 / word_count::<HostBirth>());
        if count == 0 {
            return Ok(());
        }
        self.wake_soon(index);
        let records = Records { emitter: emitter.name.clone(), data, origin: DVec3::ZERO };
        self.running.instances[index].burst(count, Some(records))
    }

    /// `check` is asked whether the buffer can be read so far.
    pub fn emit_from_buffer(
        &mut self,
        (id, emitter): (InstanceId, &str),
        buffer: &wgpu::Buffer,
        count: u32,
        check: impl FnOnce(u64) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (program, _) = self.check_births(id, emitter, count as usize)?;
        let params = CaptureParams::of(count as usize, RECORD);
        check(params.end())?;
        let data = self.capture(CaptureSource::Buffer(buffer.clone()), params);
        self.add_births(id, &program, data)
    }
}
