//! The numbers of a particle, by the names that a mismatch gives them.

use glam::{Vec3, Vec4};

use crate::shared::*;

/// One particle of one back end.
#[derive(Clone, Copy)]
pub struct Specimen {
    pub stored: ParticleState,
    pub shown: Option<Inspection>,
}

/// The magnitudes that differences are measured against. None of them is zero.
#[derive(Clone, Copy)]
pub struct Scales {
    /// The diagonal of the box around the particles and their anchors.
    pub extent: f32,
    speed: f32,
    size: f32,
    color: f32,
    spin: f32,
}

impl Specimen {
    pub fn integers(&self) -> [(&'static str, u32); 10] {
        let particle = self.stored;
        [
            ("alive", self.shown.is_some().into()),
            ("birth tick", particle.born),
            ("lifetime in ticks", particle.lifetime),
            ("age in ticks", self.shown.map_or(0, |shown| shown.age)),
            ("scale at birth", particle.size_phase >> 16),
            ("collisions", self.stored.history.impacts),
            ("age at death in ticks", particle.history.death),
            ("place in its burst", particle.rank.first),
            ("burst", particle.rank.burst),
            ("emitter phase", particle.size_phase & 0xffff),
        ]
    }

    /// Returns each vector with its name and scale.
    pub fn floats(&self, scales: Scales) -> [(&'static str, Vec4, f32); 22] {
        let (shown, particle) = (self.shown.unwrap_or_default(), self.stored);
        let word = |name, word: Vec4| (name, word, word.length().max(1.0));
        [
            ("position", shown.position.extend(0.0), scales.extent),
            ("velocity", shown.velocity.extend(0.0), scales.speed),
            ("size", Vec4::X * shown.size, scales.size),
            ("color", shown.color, scales.color),
            ("orientation", shown.orientation, 1.0),
            ("stored position", particle.position.extend(0.0), scales.extent),
            ("stored velocity", particle.velocity.extend(0.0), scales.speed),
            ("last move", particle.moved.extend(0.0), scales.extent),
            ("spin", particle.spin.extend(0.0), scales.spin),
            ("last impact", particle.impact.position.extend(0.0), scales.extent),
            ("rebound", particle.impact.rebound.extend(0.0), scales.speed),
            ("first velocity", particle.velocities.start.extend(0.0), scales.speed),
            ("last velocity", particle.velocities.end.extend(0.0), scales.speed),
            ("heading", particle.heading.extend(0.0), 1.0),
            ("roll", particle.roll.extend(0.0).extend(0.0), 1.0),
            ("course axes", particle.course_axes, 1.0),
            ("attachment", particle.attachment.point.extend(0.0), scales.extent),
            word("attributes 1 to 4", particle.authored_0),
            word("attributes 5 to 8", particle.authored_1),
            word("attributes 9 to 12", particle.authored_2),
            word("results 1 to 4", particle.latest_0),
            word("results 5 to 8", particle.latest_1),
        ]
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        // Comparing floats would take -0 for 0.
        let [a, b] = [self, other].map(|it| bytemuck::bytes_of(&it.stored.core));
        a == b && (self.stored, self.shown) == (other.stored, other.shown)
    }
}

impl Scales {
    pub const MIN: Self = Self { extent: 1e-6, speed: 1e-6, size: 1e-6, color: 1e-6, spin: 1e-6 };

    pub fn of(specimens: impl Iterator<Item = Specimen>) -> Self {
        let (mut scales, mut low, mut high) = (Self::MIN, Vec3::ZERO, Vec3::ZERO);
        for Specimen { stored, shown } in specimens {
            scales.spin = scales.spin.max(stored.spin.length());
            let shown = shown.unwrap_or_default();
            low = low.min(stored.position).min(shown.position);
            high = high.max(stored.position).max(shown.position);
            scales.speed = scales.speed.max(stored.velocity.length()).max(shown.velocity.length());
            scales.size = scales.size.max(shown.size);
            scales.color = scales.color.max(shown.color.max_element());
        }
        Self { extent: low.distance(high).max(scales.extent), ..scales }
    }
}

/// The part of a vector that its name stands for.
pub fn components<'a>(name: &str, all: &'a [f32; 4]) -> &'a [f32] {
    match name {
        "size" => &all[..1],
        "color" | "orientation" | "course axes" => all,
        _ if name.contains(" to ") => all,
        _ => &all[..3],
    }
}

/// The distance between two values as a share of `scale`. It is infinite if either is NaN.
pub fn error(expected: Vec4, actual: Vec4, scale: f32) -> f32 {
    let error = expected.distance(actual) / scale;
    if error.is_nan() { f32::INFINITY } else { error }
}
