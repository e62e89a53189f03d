//! What the page shows of an effect beside its picture, and the controls that it has for it.

use motes::effect::{Datum, Parameter, Quality};
use serde_json::{Value as Json, json};

use super::{App, InPage};
use crate::app::parameters::comment_of;
use crate::form::with_plain_numbers;

pub(super) fn written(value: Datum) -> Json {
    let json = match value {
        Datum::Number(number) => json!(number),
        value => json!(value.numbers()),
    };
    with_plain_numbers(&json)
}

impl App {
    pub(super) fn summary(&self) -> Json {
        let parameters = self.effect().parameters.iter().map(|(name, parameter)| {
            let range = if let Parameter::NumberParameter(it) = parameter {
                [it.min, it.max]
            } else {
                [None; 2]
            };
            json!({
                "name": name,
                "comment": comment_of(parameter),
                "default": parameter.default_value().numbers(),
                "value": self.player.parameter(name, parameter).numbers(),
                "min": range[0],
                "max": range[1],
            })
        });
        let refusal = self.notice.iter().filter_map(|it| it.as_ref().err());
        json!({
            "name": self.document.name(),
            "comment": self.effect().comment,
            "parameters": Vec::from_iter(parameters),
            "faults": Vec::from_iter(self.showing.all_faults().chain(refusal).map(ToString::to_string)),
            "warnings": self.showing.warnings,
            "loading": self.showing.is_loading(),
            "paused": self.player.is_paused(),
            "quality": self.quality.to_string(),
            "speed": self.player.speed,
            "alive": self.showing.population.alive,
        })
    }
}

impl InPage<'_> {
    /// One number, a vector's three, or a linear colour's four.
    pub fn set_parameter(self, name: &str, numbers: &[f64]) {
        let value = match *numbers {
            [number] => Some(number.into()),
            [x, y, z] => Some([x, y, z].into()),
            [r, g, b, a] => Some([r, g, b, a].into()),
            _ => None,
        };
        let result =
            self.app.player.set_parameter(self.scene, &self.app.showing.effect, name.into(), value);
        self.app.report(result);
    }

    pub fn set_paused(self, is_paused: bool) {
        let result = self.app.player.pause(self.scene, is_paused);
        self.app.report(result);
    }

    pub fn set_quality(self, quality: Quality) {
        self.app.quality = quality;
    }

    pub fn set_speed(self, speed: f64) {
        self.app.player.speed = speed;
    }
}
