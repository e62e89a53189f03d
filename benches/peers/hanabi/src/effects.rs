//! The effects in hanabi's terms. They match those in `benches/effects/`.

use std::ops::Range;

use bevy::math::{Vec3, Vec4};
use bevy_hanabi::{AlphaMode, Gradient, prelude::*};

use crate::{headless::FRAME_RATE, workload::Grid};

/// `fountain-100k.json` and `fountain-1m.json`.
pub fn fountain(particles: u32) -> EffectAsset {
    Spray::large(particles, 4.0..8.0, Pull::Down(9.81)).into_effect()
}

/// `orbit-1m.json`.
pub fn orbit(particles: u32) -> EffectAsset {
    Spray::large(particles, 8.0..16.0, Pull::Towards(Vec3::new(4.0, 0.0, 0.0), 10.0)).into_effect()
}

/// `smoke-1k.json`. Its instances need a material with the texture.
pub fn smoke(particles: u32) -> EffectAsset {
    const LIFETIME: f32 = 2.0;

    let writer = ExprWriter::new();
    let (position, velocity) = outward_from_ball(&writer, 6.0, 1.0..1.0);
    let age = set(Attribute::AGE, writer.lit(0.0));
    let lifetime = set(Attribute::LIFETIME, writer.lit(LIFETIME));
    let mut module = writer.finish();
    module.add_texture_slot("color", bevy_hanabi::SlotDimension::D2);

    let rate = SpawnerSettings::rate((particles as f32 / LIFETIME).into());
    EffectAsset::new(particles + particles / 10, rate, module)
        .with_simulation_condition(SimulationCondition::Always)
        .with_alpha_mode(AlphaMode::Blend)
        .init(position)
        .init(velocity)
        .init(age)
        .init(lifetime)
        .render(ParticleTextureModifier::new(0))
        .render(orange_to_blue(0.5))
        .render(SetSizeModifier { size: Vec3::splat(5.0).into() })
        .render(OrientModifier::new(OrientMode::ParallelCameraDepthPlane))
}

/// `crowd.json`.
pub fn puff() -> EffectAsset {
    Spray { particles: 100, capacity: 128, radius: 0.05, speed: 0.2..0.4, pull: Pull::Down(0.5) }
        .into_effect()
}

/// Additive squares thrown outward from a ball, under a pull and drag.
struct Spray {
    /// How many are alive in the steady state.
    particles: u32,
    capacity: u32,
    radius: f32,
    speed: Range<f32>,
    pull: Pull,
}

/// An acceleration, in metres a second squared.
enum Pull {
    Down(f32),
    Towards(Vec3, f32),
}

impl Spray {
    const LIFETIME: f32 = 2.0;
    const DRAG: f32 = 1.0;
    const OPACITY: f32 = 0.25;

    fn large(particles: u32, speed: Range<f32>, pull: Pull) -> Self {
        Self { particles, capacity: particles + particles / 20, radius: 0.5, speed, pull }
    }

    fn into_effect(self) -> EffectAsset {
        let writer = ExprWriter::new();
        let (position, velocity) = outward_from_ball(&writer, self.radius, self.speed);
        let age = set(Attribute::AGE, writer.lit(0.0));
        let lifetime = set(Attribute::LIFETIME, writer.lit(Self::LIFETIME));
        let pull: BoxedModifier = match self.pull {
            Pull::Down(rate) => Box::new(AccelModifier::new(writer.lit(Vec3::NEG_Y * rate).expr())),
            Pull::Towards(point, rate) => Box::new(RadialAccelModifier::new(
                writer.lit(point).expr(),
                writer.lit(-rate).expr(),
            )),
        };
        let drag = LinearDragModifier::new(writer.lit(Self::DRAG).expr());

        let rate = self.particles as f32 / Self::LIFETIME;
        additive_effect(self.capacity, rate, Self::OPACITY, writer)
            .init(position)
            .init(velocity)
            .init(age)
            .init(lifetime)
            .add_modifier(ModifierContext::Update, pull)
            .update(drag)
            .render(OrientModifier::new(OrientMode::ParallelCameraDepthPlane))
    }
}

/// `count` ribbons that circle the places of `grid`, each gaining one point a frame.
pub fn ribbons(count: u32, grid: &Grid) -> EffectAsset {
    const CAPACITY_PER_RIBBON: u32 = 128;
    /// 100 points, and half a frame more so that rounding never decides a death.
    const LIFETIME: f32 = 100.5 / FRAME_RATE;
    const RADIANS_PER_SECOND: f32 = 3.0;
    /// The two programs run different numbers of frames. With this their last pictures are in step.
    const HEAD_START: f32 = -0.39;

    let writer = ExprWriter::new();
    let ribbon = || writer.attr(Attribute::PARTICLE_COUNTER) % writer.lit(count);
    let columns = || writer.lit(grid.columns as f32);
    let column = ribbon().cast(ScalarType::Float) % columns();
    let row = (ribbon().cast(ScalarType::Float) / columns()).floor();
    let angle = || writer.time() * writer.lit(RADIANS_PER_SECOND) + writer.lit(HEAD_START);
    let x = column * writer.lit(grid.spacing.x) + angle().cos();
    let y = row * writer.lit(grid.spacing.y) + angle().sin();

    let position = set(Attribute::POSITION, x.vec3(y, writer.lit(0.0)));
    let age = set(Attribute::AGE, writer.lit(0.0));
    let lifetime = set(Attribute::LIFETIME, writer.lit(LIFETIME));
    let ribbon_id = set(Attribute::RIBBON_ID, ribbon());

    let rate = count as f32 * FRAME_RATE;
    additive_effect(count * CAPACITY_PER_RIBBON, rate, 1.0, writer)
        .with_motion_integration(MotionIntegration::None)
        .init(position)
        .init(age)
        .init(lifetime)
        .init(ribbon_id)
}

/// What the additive effects share: steady emission, and particles that shrink from orange to blue.
fn additive_effect(capacity: u32, rate: f32, opacity: f32, writer: ExprWriter) -> EffectAsset {
    let size = SizeOverLifetimeModifier {
        gradient: Gradient::linear(Vec3::splat(0.08), Vec3::splat(0.06)),
        screen_space_size: false,
    };
    EffectAsset::new(capacity, SpawnerSettings::rate(rate.into()), writer.finish())
        // Simulating while hidden is how the simulation is timed on its own.
        .with_simulation_condition(SimulationCondition::Always)
        .with_alpha_mode(AlphaMode::Add)
        .render(orange_to_blue(opacity))
        .render(size)
}

fn orange_to_blue(opacity: f32) -> ColorOverLifetimeModifier {
    ColorOverLifetimeModifier::new(Gradient::linear(
        Vec4::new(1.0, 0.6, 0.2, opacity),
        Vec4::new(0.2, 0.3, 1.0, opacity * 0.2),
    ))
}

fn outward_from_ball(
    writer: &ExprWriter,
    radius: f32,
    speed: Range<f32>,
) -> (SetPositionSphereModifier, SetVelocitySphereModifier) {
    let center = writer.lit(Vec3::ZERO).expr();
    let radius = writer.lit(radius).expr();
    let speed = writer.lit(speed.start).uniform(writer.lit(speed.end)).expr();
    (
        SetPositionSphereModifier { center, radius, dimension: ShapeDimension::Volume },
        SetVelocitySphereModifier { center, speed },
    )
}

fn set(attribute: Attribute, value: WriterExpr) -> SetAttributeModifier {
    SetAttributeModifier::new(attribute, value.expr())
}
