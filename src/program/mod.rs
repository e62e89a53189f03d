//! An effect lowered to what the back ends and the scene read: flat tables and times in ticks.

mod lower;
pub(crate) mod records;
mod spline;
mod steady;
mod tables;
mod timing;

use std::sync::Arc;

pub(crate) use spline::Spline;
pub(crate) use steady::Steady;
pub(crate) use tables::{Tables, TablesBuilder};
pub(crate) use timing::{Flow, Lifetimes, TICKS_PER_SECOND, Timing, to_seconds, to_ticks};

use crate::effect::{Effect, EffectError, Emitter, Force};
use crate::field::VectorField;
use crate::reference::random::hash;

/// A checked effect with its assets read.
pub(crate) struct Program {
    pub emitters: Vec<Arc<EmitterProgram>>,
    pub warnings: Vec<String>,
}

pub(crate) struct EmitterProgram {
    pub name: Arc<str>,
    /// From the name and not the index, so that adding an emitter disturbs no other.
    pub key: u32,
    pub settings: Emitter,
    /// One for each field force, in their order.
    pub fields: Vec<Arc<VectorField>>,
    pub steady: Steady,
    /// `None` if the steady forces are all, so that its particles coast.
    pub variant: Option<Variant>,
    pub timing: Timing,
    pub lifetimes: Lifetimes,
    pub strength: Spline,
}

/// Which of the simulation kernel's costly parts an emitter needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub varying_drag: bool,
    pub turbulence: bool,
    pub fields: bool,
}

impl Variant {
    pub const COUNT: usize = 8;

    fn of(forces: &[Force]) -> Option<Self> {
        let has = |test: fn(&Force) -> bool| forces.iter().any(test);
        let variant = Self {
            varying_drag: has(|f| matches!(f, Force::Drag(drag) if drag.rate.constant().is_none())),
            turbulence: has(|force| matches!(force, Force::Turbulence(_))),
            fields: has(|force| matches!(force, Force::Field(_))),
        };
        (variant.index() != 0).then_some(variant)
    }

    pub fn index(self) -> usize {
        usize::from(self.varying_drag)
            | usize::from(self.turbulence) << 1
            | usize::from(self.fields) << 2
    }
}

impl Program {
    /// `loaded` are the fields that the scene has already. An equal one is shared, not kept twice.
    pub fn new(
        effect: &Effect,
        step_ticks: u32,
        loaded: Vec<Arc<VectorField>>,
    ) -> Result<Self, EffectError> {
        effect.validate()?;
        let mut reader = FieldReader { effect, loaded, read: Vec::new(), warnings: Vec::new() };
        let mut emitters = Vec::new();
        for (index, settings) in effect.emitters.iter().enumerate() {
            let fields = reader.fields_of(settings).map_err(|error| {
                error.at(index).under("emitters").in_file(effect.assets.effect_file())
            })?;
            let name = settings.name_at(index);
            emitters.push(Arc::new(EmitterProgram {
                key: name.bytes().fold(1, |key, byte| hash(key ^ u32::from(byte)).wrapping_add(1)),
                name: name.into(),
                settings: settings.clone(),
                fields,
                steady: Steady::of(&settings.forces),
                variant: Variant::of(&settings.forces),
                timing: Timing::new(&settings.emission),
                lifetimes: Lifetimes::new(&settings.lifetime, step_ticks),
                strength: Spline::new(&settings.strength.over_emitter),
            }));
        }
        Ok(Self { emitters, warnings: reader.warnings })
    }
}

/// Reads each of an effect's fields once, however many forces name it.
struct FieldReader<'a> {
    effect: &'a Effect,
    loaded: Vec<Arc<VectorField>>,
    read: Vec<(&'a crate::effect::Field, Arc<VectorField>)>,
    warnings: Vec<String>,
}

impl<'a> FieldReader<'a> {
    fn fields_of(&mut self, emitter: &'a Emitter) -> Result<Vec<Arc<VectorField>>, EffectError> {
        let mut fields = Vec::new();
        for (index, force) in emitter.forces.iter().enumerate() {
            if let Force::Field(force) = force {
                let field = self.field_of(force);
                fields.push(field.map_err(|error| error.under("file").at(index).under("forces"))?);
            }
        }
        Ok(fields)
    }

    fn field_of(
        &mut self,
        force: &'a crate::effect::Field,
    ) -> Result<Arc<VectorField>, EffectError> {
        let mut read = self.read.iter();
        if let Some((_, field)) =
            read.find(|(f, _)| f.file == force.file && f.import == force.import)
        {
            return Ok(field.clone());
        }
        let imported = self.effect.assets.field(&force.file, &force.import)?;
        let warnings = imported.warnings.iter();
        self.warnings.extend(warnings.map(|warning| format!("{}: {warning}", force.file)));
        let equal = self.loaded.iter().find(|field| ***field == imported.field).cloned();
        let field = equal.unwrap_or_else(|| Arc::new(imported.field));
        self.read.push((force, field.clone()));
        Ok(field)
    }
}
