//! Puts parameters, attributes and expressions into a random effect.

use serde_json::{Value as Json, json};

use super::random::Dice;

const OF_INSTANCE: [&str; 2] = ["= heat", "= tent(heat / 3) + 0.5"];
const OF_BIRTH: [&str; 3] = ["= heft", "= 0.5 + random(1) * heat", "= 1 + sin(time * 4) / 2"];
const IN_FLIGHT: [&str; 3] =
    ["= 1.5 - life", "= min(speed, 2)", "= 1 + saturate(way * position.y)"];

impl Dice {
    /// Multiplies a value, if the setting is there.
    fn multiply(&mut self, setting: Option<&mut Json>, options: &[&[&str]]) {
        let Some(value) = setting.filter(|_| self.chance(0.5)) else { return };
        if !value.is_object() {
            *value = json!({ "value": value });
        }
        value["factor"] = self.pick(&options.concat()).into();
    }

    pub fn drive(&mut self, effect: &mut Json) {
        effect["parameters"] = json!({
            "heat": { "default": 1, "min": 0, "max": 3 },
            "goal": { "type": "vector", "default": self.point(1.0), "min": -3, "max": 3 },
            "glow": { "type": "color", "default": "#ffc080" },
        });
        effect["curves"] = json!({ "tent": self.curve() });
        effect["gradients"] = json!({ "warm": [[0, "#ff0000"], [1, "#0080ff", "smooth"]] });
        self.multiply(effect.pointer_mut("/zones/0/strength"), &[&OF_INSTANCE]);
        for (index, emitter) in effect["emitters"].as_array_mut().unwrap().iter_mut().enumerate() {
            if emitter.get("beam").is_some() {
                (emitter["beam"]["to"], emitter["beam"]["noise"]) =
                    ("= goal + route(time)".into(), "= heat / 9".into());
            } else {
                self.drive_emitter(emitter, index > 0);
            }
        }
    }

    fn drive_emitter(&mut self, emitter: &mut Json, is_child: bool) {
        let (anywhere, at_birth) =
            (&[&OF_INSTANCE[..], &OF_BIRTH, &IN_FLIGHT], &[&OF_INSTANCE[..], &OF_BIRTH]);
        emitter["attributes"] = json!({
            "heft": { "initial": "= 0.5 + random(0)" },
            "way": { "inherit": is_child, "update": self.chance(0.5).then_some("= way + speed * dt") },
            "home": { "type": "vector", "initial": "= position" },
        });
        for pointer in ["/launch/speed", "/shape/radius", "/growth", "/offset/value/0"] {
            self.multiply(emitter.pointer_mut(pointer), at_birth);
        }
        for pointer in ["/size", "/colliders/0/friction", "/collision/radius", "/spin/drag"] {
            self.multiply(
                emitter.pointer_mut(pointer).filter(|_| pointer != "/size" || !is_child),
                anywhere,
            );
        }
        let (rate, chance) = ("/emission/rate", "/emission/chance");
        self.multiply(
            emitter.pointer_mut(if is_child { chance } else { rate }),
            &[&OF_INSTANCE, &OF_BIRTH[2..]],
        );
        if emitter["emission"].get("population").is_none() {
            self.multiply(emitter.get_mut("lifetime"), at_birth);
        }
        let forces = emitter["forces"].as_array_mut().unwrap();
        for force in forces.iter_mut() {
            self.multiply(force.get_mut("strength"), anywhere);
            self.multiply(force.get_mut("distance"), at_birth);
        }
        let added = [
            json!({ "type": "acceleration", "value": "= (home + goal - position) / heft" }),
            json!({ "type": "attract", "position": "= goal", "speed": 1 }),
            json!({ "type": "vortex", "position": "= home" }),
        ];
        forces.extend(added.into_iter().filter(|_| self.chance(0.3)));
        if self.chance(0.5) {
            emitter["color"] =
                self.pick(&["= glow", "= warm(life) * glow", "= warm(random(2))"]).into();
        }
        if self.chance(0.3) {
            emitter["launch"]["direction"] = self.pick(&["= goal", "= position + goal"]).into();
        }
        if self.chance(0.3) && emitter.get("camera_offset").is_none() {
            emitter["position"] = self
                .pick(&[
                    "= goal / 2",
                    "= route(time / route.length)",
                    "= vec3f(sin(time), 0, random(3))",
                    "= vec3f(cos(time), 0, 0)",
                ])
                .into();
        }
    }
}
