//! `motes dump`.

use std::collections::BTreeMap;

use clap::Args;
use motes::headless::Particle;
use serde::Serialize;

use crate::inputs::Inputs;
use crate::playback::Playback;
use crate::{Result, output};

#[derive(Args)]
pub struct Dump {
    #[command(flatten)]
    playback: Playback,
}

#[derive(Serialize)]
struct Row<'a> {
    id: String,
    emitter: &'a str,
    position: [f32; 3],
    velocity: [f32; 3],
    age: f32,
    lifetime: f32,
    size: f32,
    color: [f32; 4],
    #[serde(skip_serializing_if = "is_unturned")]
    orientation: [f32; 4],
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    attributes: BTreeMap<&'a str, Attribute>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Attribute {
    Number(f32),
    List(Vec<f32>),
}

fn is_unturned(orientation: &[f32; 4]) -> bool {
    *orientation == [0.0, 0.0, 0.0, 1.0]
}

impl Dump {
    pub fn run(self) -> Result {
        let effect = self.playback.open(&mut Inputs::default())?;
        let particles = self.playback.play(&effect, |headless| Ok(headless.particles()?))?;
        let mut rows: Vec<_> = particles.iter().map(Row::of).collect();
        rows.sort_by(|a, b| a.id.cmp(&b.id));
        // A line for each particle, so that `diff` and `grep` are of use.
        Ok(output::print_with(|out| {
            out.write_all(b"{\"particles\":[")?;
            for (index, row) in rows.iter().enumerate() {
                out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
                serde_json::to_writer(&mut *out, row)?;
            }
            out.write_all(b"\n]}\n")
        })?)
    }
}

impl<'a> Row<'a> {
    fn of(particle: &'a Particle) -> Self {
        let Particle {
            ref id, position, velocity, age, lifetime, size, color, orientation, ..
        } = *particle;
        let attribute = |numbers: &[f64]| match *numbers {
            [number] => Attribute::Number(number as f32),
            _ => Attribute::List(numbers.iter().map(|&it| it as f32).collect()),
        };
        Self {
            attributes: particle
                .attributes
                .iter()
                .map(|(name, it)| (&name[..], attribute(it.numbers())))
                .collect(),
            id: id.to_string(),
            emitter: &id.emitter,
            position,
            velocity,
            age,
            lifetime,
            size,
            color,
            orientation,
        }
    }
}
