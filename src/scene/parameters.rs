//! Setting the parameters of an instance.

use super::{Backend, Scene, Up};
use crate::compile::{Declared, Given, ParameterId, PathTable, Program};
use crate::effect::setting::{Rule, Setting, unknown};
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

fn set<T>(list: &mut Vec<(ParameterId, T)>, id: ParameterId, value: T) {
    list.retain(|(other, _)| *other != id);
    list.push((id, value));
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
        up: Up,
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
        Ok((*id, value.turned(|vector| up.inward(vector))))
    }

    /// The last value of a name counts.
    pub(super) fn check_parameters(
        &self,
        given: &[(String, Datum)],
        up: Up,
    ) -> Result<Given, Error> {
        let mut checked = Vec::new();
        for (name, value) in given {
            let (id, value) = self.check_parameter(name.as_str().into(), *value, up)?;
            set(&mut checked, id, value);
        }
        Ok(Given { values: checked, ..Given::default() })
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
        let (parameter, value) =
            instance.program.check_parameter(key.into(), value.into(), self.world.up)?;
        if !instance.parameters.values.contains(&(parameter, value)) {
            set(&mut instance.parameters.values, parameter, value);
            instance.note_parameters();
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
        let value = instance.program.parameter(key.into())?.value_among(&instance.parameters);
        Ok(value.turned(|vector| self.world.up.outward(vector)))
    }

    /// Gives one of an instance's [paths](crate::effect::Path) other points, from 2 to 64 of them, in
    /// the instance's own space. Particles that follow it go with it.
    pub fn set_path(
        &mut self,
        id: InstanceId,
        name: &str,
        points: &[[f32; 3]],
    ) -> Result<(), Error> {
        let paths = &self.world.instance(id)?.program.source.paths;
        let refusal =
            |error: crate::effect::EffectError| Error::argument("path", error.to_string());
        let missing =
            || refusal(unknown(Problem::UnknownKey, "path", name, &Vec::from_iter(paths.keys())));
        let mut path = paths.get(name).ok_or_else(missing)?.clone();
        path.points =
            points.iter().map(|point| self.world.up.inward(point.map(f64::from))).collect();
        path.check(&Rule::NONE).map_err(refusal)?;
        let instance = self.world.instance_to_unsettle(id)?;
        set(&mut instance.parameters.paths, ParameterId::of(name), PathTable::new(&path));
        instance.note_parameters();
        Ok(())
    }

    /// Looks a parameter up once, for a host that sets it often.
    pub fn parameter_id(&self, effect: EffectId, name: &str) -> Result<ParameterId, Error> {
        Ok(self.world.library.get(effect)?.program.parameter(name.into())?.id)
    }
}
