//! `--set NAME=VALUE`.

use clap::Args;
use motes::Effect;
use motes::effect::{Color, Datum, Parameter};

use crate::{Result, output};

#[derive(Args)]
pub struct Parameters {
    /// Sets a parameter, as in heat=2, goal=1,2,3 or glow=#00ff00. It may be given several times
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    pub given: Vec<(String, String)>,
}

fn assignment(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().into()))
}

impl Parameters {
    /// The values as the effect's parameters take them.
    pub fn values(&self, effect: &Effect) -> Result<Vec<(String, Datum)>> {
        let value = |(name, text): &(String, String)| {
            let value =
                read(effect, name, text).map_err(|cause| format!("--set {name}: {cause}"))?;
            Ok((name.clone(), value))
        };
        self.given.iter().map(value).collect()
    }

    /// Makes the values the effect's defaults, so that the default time and camera follow them.
    pub fn set_in(&self, effect: &mut Effect) -> Result {
        for (name, value) in self.values(effect)? {
            match (effect.parameters.get_mut(&name), value) {
                (Some(Parameter::NumberParameter(it)), Datum::Number(value)) => it.default = value,
                (Some(Parameter::VectorParameter(it)), Datum::Vector(value)) => it.default = value,
                (Some(Parameter::ColorParameter(it)), Datum::Color(value)) => it.default = value,
                _ => unreachable!("it was read as that type"),
            }
        }
        Ok(())
    }
}

fn read(effect: &Effect, name: &str, text: &str) -> std::result::Result<Datum, String> {
    let Some(parameter) = effect.parameters.get(name) else {
        let names: Vec<_> = effect.parameters.keys().map(|name| format!("`{name}`")).collect();
        let known = if names.is_empty() { "none".into() } else { names.join(", ") };
        return Err(format!("the effect has no parameter `{name}`; it has {known}"));
    };
    let number = |part: &str| part.trim().parse().ok().filter(|it: &f64| it.is_finite());
    let numbers: Option<Vec<_>> = text.split(',').map(number).collect();
    let value = match (parameter.default_value(), numbers.as_deref()) {
        (Datum::Number(_), Some(&[number])) => number.into(),
        (Datum::Number(_), _) => return Err(format!("expected a number, found `{text}`")),
        (Datum::Vector(_), Some(&[x, y, z])) => [x, y, z].into(),
        (Datum::Vector(_), _) => return Err(format!("expected x,y,z, found `{text}`")),
        (_, Some(&[r, g, b])) => [r, g, b, 1.0].into(),
        (_, Some(&[r, g, b, a])) => [r, g, b, a].into(),
        _ => text.parse::<Color>().map_err(|error| error.to_string())?.into(),
    };
    let held = parameter.held(value).unwrap_or(value);
    if held != value {
        let numbers: Vec<_> = held.numbers().iter().map(f64::to_string).collect();
        output::report(&format!(
            "warning: `{name}` is held to its range, at {}",
            numbers.join(",")
        ));
    }
    Ok(held)
}
