//! Settings picked at random.

use std::ops::Range;

use serde_json::{Value as Json, json};

/// Those that `MOTES_SEEDS` names, as in `100..200`, or else the usual ones.
pub fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(named) = std::env::var("MOTES_SEEDS") else { return usual };
    let (first, end) = named.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    pub fn fraction(&mut self) -> f64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        f64::from((self.0 >> 44) as u32) / f64::from(1 << 20)
    }

    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.fraction()
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.fraction() < share
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.fraction() * count as f64) as usize
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    pub fn point(&mut self, reach: f64) -> [f64; 3] {
        [(); 3].map(|()| self.between(-reach, reach))
    }

    pub fn curve(&mut self) -> Json {
        let ways = json!([
            "linear",
            "smooth",
            "step",
            "ease_in",
            "ease_out",
            "ease_in_out",
            [0.3, 0, 0.1, 1]
        ]);
        let mut key = |time| json!([time, self.between(0.2, 1.0), ways[self.below(7)]]);
        json!([key(0.1), key(0.5), key(1.0)])
    }

    pub fn at_birth(&mut self, least: f64, most: f64) -> Json {
        let middle = self.between(least, most);
        let mut value = json!({ "value": [middle, self.between(middle, most)] });
        match self.pick(&[0, 0, 1, 2, 3, 4]) {
            0 => return middle.into(),
            1 => value["over_emitter"] = self.curve(),
            2 => value["link"] = "shared".into(),
            3 => {
                (value["draw"], value["cycle"]) =
                    ("even".into(), self.pick(&[json!(0), json!(-5), json!([3, 7])]))
            }
            _ => {}
        }
        value
    }

    pub fn value(&mut self, least: f64, most: f64) -> Json {
        let mut value = self.at_birth(least, most);
        if value.is_object() && self.chance(0.4) {
            value["over_life"] = self.curve();
        }
        let has_own_draw = value.get("draw").or(value.get("link")).is_none();
        if value.is_object() && has_own_draw && self.chance(0.2) {
            value["flicker"] = 7.into();
        }
        value
    }

    pub fn vector(&mut self, reach: f64, of: fn(&mut Self, f64, f64) -> Json) -> Json {
        json!([of(self, -reach, reach), of(self, -reach, reach), of(self, -reach, reach)])
    }

    pub fn axes(&mut self) -> &'static str {
        self.pick(&["world", "effect", "particle"])
    }

    /// Each of an object's keys, by this chance.
    pub fn some_of(&mut self, share: f64, mut object: Json) -> Json {
        object.as_object_mut().unwrap().retain(|_, _| self.chance(share));
        object
    }
}
