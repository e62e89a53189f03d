//! Setting the parameters of an instance.

use super::{Backend, Scene};
use crate::compile::{Declared, ParameterId, Program};
use crate::effect::setting::unknown;
use crate::effect::{Datum, Problem};
use crate::error::{Error, check_range};
use crate::{EffectId, InstanceId};

/// Which parameter is meant. Converts from a name and from a [`ParameterId`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ParameterKey<'a> {
    /// Its name.
    Name(&'a str),
    /// What [`Scene::parameter_id`] gave for its name.
    Id(ParameterId),
}

impl<'a> From<&'a str> for ParameterKey<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl From<ParameterId> for ParameterKey<'_> {
    fn from(id: ParameterId) -> Self {
        Self::Id(id)
    }
}

impl Program {
    fn parameter(&self, key: ParameterKey) -> Result<&Declared, Error> {
        let found = self.parameters.iter().find(|declared| match key {
            ParameterKey::Name(name) => declared.name == name,
            ParameterKey::Id(id) => declared.id == id,
        });
        found.ok_or_else(|| {
            let known: Vec<_> = self.parameters.iter().map(|declared| &declared.name).collect();
            Error::UnknownParameter(match key {
                ParameterKey::Name(name) => {
                    unknown(Problem::UnknownKey, "parameter", name, &known).to_string()
                }
                ParameterKey::Id(_) => "the effect has no parameter of that id".into(),
            })
        })
    }

    fn check_parameter(
        &self,
        key: ParameterKey,
        value: Datum,
    ) -> Result<(ParameterId, Datum), Error> {
        let Declared { id, name, parameter } = self.parameter(key)?;
        let [expected, found] = [parameter.kind(), value.kind()].map(|kind| kind.noun());
        if expected != found {
            return Err(Error::ParameterType { name: name.clone(), expected, found });
        }
        check_range(
            "parameter",
            value.numbers().iter().copied(),
            f32::MIN.into()..=f32::MAX.into(),
        )?;
        Ok((*id, value))
    }

    /// The last value of a name counts.
    pub(super) fn check_parameters(
        &self,
        given: &[(String, Datum)],
    ) -> Result<Vec<(ParameterId, Datum)>, Error> {
        let mut checked = Vec::new();
        for (name, value) in given {
            let (id, value) = self.check_parameter(name.as_str().into(), *value)?;
            checked.retain(|&(other, _)| other != id);
            checked.push((id, value));
        }
        Ok(checked)
    }
}

impl<B: Backend + ?Sized> Scene<B> {
    /// Sets one of an instance's [parameters](crate::effect::Parameter), held to its range. Nothing is
    /// compiled, and instances that have different values still share their dispatches.
    ///
    /// ```
    /// # let mut scene = motes::Scene::on_cpu(&Default::default())?;
    /// # let fire = scene.load(&motes::Effect::from_json(r#"{ "parameters": { "heat": {} }, "emitters": [] }"#)?)?;
    /// let torch = scene.spawn(fire, motes::Spawn::default().parameter("heat", 0.5))?;
    /// scene.set_parameter(torch, "heat", 2.0)?;
    /// # Ok::<(), motes::Error>(())
    /// ```
    pub fn set_parameter<'a>(
        &mut self,
        id: InstanceId,
        key: impl Into<ParameterKey<'a>>,
        value: impl Into<Datum>,
    ) -> Result<(), Error> {
        let index = self.world.find_to_command(id)?;
        let instance = &mut self.world.running.instances[index];
        let (parameter, value) = instance.program.check_parameter(key.into(), value.into())?;
        if !instance.parameters.contains(&(parameter, value)) {
            instance.set_parameter(parameter, value);
            self.world.wake_soon(index);
        }
        Ok(())
    }

    /// The value that one of an instance's parameters has now.
    pub fn parameter<'a>(
        &self,
        id: InstanceId,
        key: impl Into<ParameterKey<'a>>,
    ) -> Result<Datum, Error> {
        let instance = self.world.instance(id)?;
        Ok(instance.program.parameter(key.into())?.value_among(&instance.parameters))
    }

    /// Looks a parameter up once, for a host that sets it often.
    pub fn parameter_id(&self, effect: EffectId, name: &str) -> Result<ParameterId, Error> {
        Ok(self.world.library.get(effect)?.program.parameter(name.into())?.id)
    }
}
