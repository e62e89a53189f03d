//! What a golden keeps of one emitter's particles: a checksum, and enough to say how they changed.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, DVec4, Vec3, Vec4};
use motes::headless::Particle;
use serde::{Deserialize, Serialize};

/// Each emitter that has particles, by its name.
pub type Digests = BTreeMap<String, Digest>;

/// The numbers are means, and `spread` is the distance from `centre`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Digest {
    count: usize,
    centre: [f32; 3],
    spread: f32,
    speed: f32,
    size: f32,
    color: [f32; 4],
    /// The CRC-32 of every number that `motes dump` shows, and of the orientations.
    checksum: u32,
}

/// `particles` must be in order of id.
pub fn digests_of(particles: &[Particle]) -> Digests {
    let emitters = particles.chunk_by(|a, b| a.id.emitter == b.id.emitter);
    emitters.map(|own| (own[0].id.emitter.to_string(), Digest::of(own))).collect()
}

/// A sentence for each emitter whose particles have changed.
pub fn changes(before: &Digests, now: &Digests) -> Vec<String> {
    let names: BTreeSet<_> = before.keys().chain(now.keys()).collect();
    let change_of = |name: &String| {
        let [before, now] = [before, now].map(|all| all.get(name).cloned().unwrap_or_default());
        let is_same = (before.count, before.checksum) == (now.count, now.checksum);
        (!is_same).then(|| format!("`{name}` {}", now.change_from(&before)))
    };
    names.into_iter().filter_map(change_of).collect()
}

impl Digest {
    fn of(particles: &[Particle]) -> Self {
        let mean = |of: &dyn Fn(&Particle) -> DVec4| {
            particles.iter().map(of).sum::<DVec4>() / particles.len() as f64
        };
        let position = |it: &Particle| Vec3::from(it.position).as_dvec3();
        let centre = mean(&|it| position(it).extend(0.0)).truncate();
        let speed = |it: &Particle| Vec3::from(it.velocity).length().into();
        let lengths = mean(&|it| {
            DVec3::new(position(it).distance(centre), speed(it), it.size.into()).extend(0.0)
        });
        let [spread, speed, size, _] = lengths.as_vec4().into();

        let mut checksum = crc32fast::Hasher::new();
        for it in particles {
            let numbers = [
                &it.position[..],
                &it.velocity,
                &[it.age, it.lifetime, it.size],
                &it.color,
                &it.orientation,
            ];
            numbers.into_iter().flatten().for_each(|number| checksum.update(&number.to_le_bytes()));
        }
        let color = mean(&|it| Vec4::from(it.color).as_dvec4()).as_vec4().into();
        let (count, centre) = (particles.len(), centre.as_vec3().into());
        Self { count, centre, spread, speed, size, color, checksum: checksum.finalize() }
    }

    fn change_from(&self, old: &Self) -> String {
        let mut changes = Vec::new();
        if self.count != old.count {
            changes.push(format!("has {} particles and had {}", self.count, old.count));
        }
        if self.count > 0 && old.count > 0 {
            let moved = Vec3::from(self.centre).distance(old.centre.into());
            changes.extend(
                (moved > 0.01 * (old.spread + old.size)).then(|| format!("has moved {moved:.3} m")),
            );
            let lengths = [
                ("spread", self.spread, old.spread),
                ("speed", self.speed, old.speed),
                ("size", self.size, old.size),
            ];
            for (name, now, was) in
                lengths.into_iter().filter(|(_, now, was)| (now - was).abs() > 0.01 * was)
            {
                changes.push(format!("has a {name} of {now:.3} and had {was:.3}"));
            }
            if !Vec4::from(self.color).abs_diff_eq(old.color.into(), 0.002) {
                changes
                    .push(format!("has the colour {:.3?} and had {:.3?}", self.color, old.color));
            }
        }
        match changes.is_empty() {
            true => "has other particles, though their means are within 1%".into(),
            false => changes.join(", "),
        }
    }
}
