//! How far from their instance an emitter's particles can ever be seen, from its settings alone.
//!
//! Each bound has three terms: a constant, and factors on the strength of the scene's gravity and
//! wind. It is for an instance that stands still at a scale of 1, and is infinite where nothing can
//! be said. Bounds may be loose, which costs only some sleep, but must never be too tight.

use glam::DVec3;

use super::assets::{AssetList, Source};
use super::{Asset, CustomCode, EmitterProgram};
use crate::effect::{
    Beam, Collider, Curve, Emitter, Expression, Force, Frame, Goal, Shape, Value, Vector,
};

/// Curl noise has no useful greatest value, but it never holds this many times its mean for long.
const TURBULENCE_PEAK: f64 = 4.0;
const UNKNOWN: f64 = f64::INFINITY;

/// What children need to know of their parents.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    distance: DVec3,
    speed: DVec3,
    size: f64,
    /// Whether anything but a level floor can turn a fall aside.
    is_deflected: bool,
}

/// The ball about an instance's origin, drawn out up and down, within which something is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub radius: DVec3,
    /// A factor on gravity for how far it is drawn out. That is only while gravity is vertical and the
    /// instance upright, and otherwise adds to the radius.
    pub fall: f64,
    /// How many pixels further it may reach on the screen.
    pub pixels: f64,
    /// The distance from the camera beyond which it has faded out.
    pub far: f64,
}

impl Extent {
    pub fn union(self, other: Self) -> Self {
        let (pixels, far) = (self.pixels.max(other.pixels), self.far.max(other.far));
        Self { radius: self.radius.max(other.radius), fall: self.fall.max(other.fall), pixels, far }
    }
}

fn greatest(value: &Value) -> f64 {
    let of_curve = |curve: &Curve| curve.keys.iter().map(|key| key.value.abs()).reduce(f64::max);
    let curves = [&value.over_life, &value.over_emitter].into_iter().filter_map(of_curve);
    value.ends()[0].abs().max(value.ends()[1].abs()) * curves.product::<f64>()
}

/// It is for a value that is never negative.
fn least(value: &Value) -> f64 {
    let of_curve = |curve: &Curve| curve.keys.iter().map(|key| key.value).reduce(f64::min);
    let curves = [&value.over_life, &value.over_emitter].into_iter().filter_map(of_curve);
    curves.fold(value.ends()[0], |least, factor| least * factor.max(0.0))
}

fn longest(vector: &Vector) -> f64 {
    length(vector.0.each_ref().map(greatest))
}

fn length(vector: [f64; 3]) -> f64 {
    DVec3::from(vector).length()
}

fn distance_to(point: [f64; 3], expression: &Option<Expression>) -> f64 {
    expression.as_ref().map_or(length(point), |it| it.resolved.bounds[1])
}

fn constant(amount: f64) -> DVec3 {
    DVec3::new(amount, 0.0, 0.0)
}

/// None of an unknown amount is none.
fn times(bound: DVec3, factor: f64) -> DVec3 {
    if factor == 0.0 { DVec3::ZERO } else { bound * factor }
}

fn find<'a>(assets: &'a AssetList, source: &Source) -> &'a Asset {
    let found = assets.iter().find(|(known, _)| known == source);
    &found.expect("every asset is read with its emitter").1
}

fn path_reach(name: &str, code: Option<&CustomCode>) -> f64 {
    code.map_or(UNKNOWN, |code| code.interface.path(name).0.reach())
}

fn beam_reach(beam: &Beam) -> f64 {
    let [from, to] =
        [distance_to(beam.from, &beam.from_expression), distance_to(beam.to, &beam.to_expression)];
    let branch = if beam.branches > 0 { (from + to) * beam.branch_length } else { 0.0 };
    from.max(to) + greatest(&beam.sag) + 2.0 * greatest(&beam.noise) + branch
}

fn shape_radius(emitter: &Emitter, assets: &AssetList, code: Option<&CustomCode>) -> f64 {
    let of_sites = Source::of_shape(&emitter.shape)
        .map_or(0.0, |sites| f64::from(find(assets, &sites).largest));
    let radius = match &emitter.shape {
        Shape::Point(_) => emitter.beam.as_ref().map_or(0.0, beam_reach),
        Shape::Sphere(it) => greatest(&it.radius),
        Shape::Cuboid(it) => length(it.size.0.each_ref().map(greatest)) / 2.0,
        Shape::Cylinder(it) => greatest(&it.radius).hypot(greatest(&it.height) / 2.0),
        Shape::Disc(it) => greatest(&it.radius).hypot(greatest(&it.height) / 2.0),
        Shape::Cone(it) => {
            greatest(&it.radius).max(greatest(&it.base_radius)).hypot(greatest(&it.height))
        }
        Shape::Line(it) => greatest(&it.length) / 2.0,
        Shape::MeshShape(it) => of_sites * greatest(&it.scale),
        Shape::ImageShape(it) => of_sites * greatest(&it.width),
        Shape::PathShape(it) => path_reach(&it.path, code) + greatest(&it.radius),
    };
    let transform = &emitter.shape_transform;
    radius * DVec3::from(transform.scale.0).abs().max_element() + length(transform.position)
}

/// How far from the origin a point that is within `distance` of it may be once it is on a surface.
fn surface_distance(collider: &Collider, assets: &AssetList, distance: DVec3) -> DVec3 {
    let grid = Source::of_collider(collider).map(|source| find(assets, &source));
    let largest = grid.map_or(0.0, |grid| grid.largest.into());
    match collider {
        Collider::Plane(it) => distance + constant(it.offset.abs() / length(it.normal)),
        Collider::Heightfield(it) => {
            distance + constant(it.position[1].abs() + it.size.0[1] * largest)
        }
        Collider::Ball(it) => constant(length(it.position) + it.radius),
        Collider::Block(it) => constant(length(it.position) + length(it.size.0) / 2.0),
        Collider::Capsule(it) => constant(length(it.from).max(length(it.to)) + it.radius),
        Collider::DistanceField(it) => {
            let corner = grid.map_or(0.0, |grid| grid.min.abs().max(grid.max.abs()).length());
            constant(length(it.position) + it.scale * (f64::from(corner) + largest))
        }
        Collider::Bounds(_) => DVec3::ZERO,
        _ => constant(UNKNOWN),
    }
}

/// The sum of an emitter's forces, by how each moves a particle.
#[derive(Default)]
struct Forces {
    acceleration: DVec3,
    least_drag: f64,
    /// The fastest air that drag pulls a particle's velocity towards.
    air: DVec3,
    pace: f64,
    drift: f64,
    /// How far particles are held off their course, and how fast that moves them.
    offset: f64,
    sway: f64,
    /// In radians a second.
    orbit: f64,
}

impl Forces {
    fn add(&mut self, force: &Force, emitter: &Emitter, assets: &AssetList) {
        match force {
            Force::Acceleration(it) => self.acceleration.x += longest(&it.value),
            Force::Gravity(it) => self.acceleration.y += greatest(&it.scale),
            Force::Thrust(it) => self.acceleration.x += greatest(&it.value),
            Force::Vortex(it) => {
                self.acceleration.x += length([&it.strength, &it.pull, &it.lift].map(greatest))
            }
            Force::Turbulence(it) => {
                self.acceleration.x += TURBULENCE_PEAK * greatest(&it.strength)
            }
            Force::Zones(_) => self.acceleration.x = UNKNOWN,
            Force::Drag(it) => {
                self.least_drag += least(&it.rate);
                self.air =
                    self.air.max(DVec3::new(longest(&it.wind), 0.0, greatest(&it.scene_wind)));
            }
            Force::Field(it) => {
                let strongest =
                    f64::from(find(assets, &Source::of_field(it)).largest) * greatest(&it.strength);
                self.acceleration.x += strongest;
                self.air.x = self.air.x.max(if it.tightness.is_zero() { 0.0 } else { strongest });
            }
            Force::Steer(_) => {}
            // The caller adds how far the path reaches.
            Force::PathForce(_) => self.sway = UNKNOWN,
            Force::Pace(it) => self.pace *= greatest(&it.factor).max(1.0),
            Force::Drift(it) => self.drift += longest(&it.velocity),
            Force::Displace(it) => {
                (self.offset, self.sway) = (self.offset + 2.0 * longest(&it.offset), UNKNOWN)
            }
            Force::Jitter(it) => {
                self.add_wobble(&it.distance, 3f64.sqrt(), 3.0 * greatest(&it.rate))
            }
            Force::Spiral(it) => self.add_wobble(&it.radius, 1.0, greatest(&it.rate).to_radians()),
            Force::Attract(it) => {
                let goal = match it.to {
                    Goal::Target => UNKNOWN,
                    Goal::Emitter => distance_to(emitter.position, &emitter.position_expression),
                    _ => distance_to(it.position, &it.position_expression)
                        .max(it.end.map_or(0.0, length)),
                };
                self.acceleration.x += greatest(&it.strength);
                self.drift += greatest(&it.speed);
                self.orbit += greatest(&it.orbit).to_radians();
                if it.arrive || !it.orbit.is_zero() {
                    self.offset += 2.0 * goal + it.radius;
                }
                self.sway += if it.arrive { UNKNOWN } else { 0.0 };
            }
        }
    }

    fn add_wobble(&mut self, amplitude: &Value, factor: f64, rate: f64) {
        let is_steady = amplitude.over_life.keys.is_empty() && amplitude.flicker == 0.0;
        self.offset += 2.0 * factor * greatest(amplitude);
        self.sway += if is_steady { factor * greatest(amplitude) * rate } else { UNKNOWN };
    }
}

impl Reach {
    pub(super) fn new(
        emitter: &Emitter,
        parent: Reach,
        assets: &AssetList,
        code: Option<&CustomCode>,
    ) -> Self {
        let Emitter { launch, inherit, collision, .. } = emitter;
        let life = emitter.lifetime.peak();
        let own_size = greatest(&emitter.size) + greatest(&emitter.growth) * life;
        let size = own_size * if inherit.size { parent.size } else { 1.0 };
        let is_resized =
            emitter.emission.by_host || inherit.scale || code.is_some_and(|code| code.initializes);
        let is_live = assets.iter().any(|(source, _)| source.live_name().is_some());
        if is_resized
            || is_live
            || emitter.follows_camera()
            || code.is_some_and(|code| code.has_force)
        {
            let size = if is_resized { UNKNOWN } else { size };
            return Self {
                distance: constant(UNKNOWN),
                speed: constant(UNKNOWN),
                size,
                is_deflected: true,
            };
        }

        let unit = if emitter.frame == Frame::Parent { parent.size.max(1.0) } else { 1.0 };
        let around = (distance_to(emitter.position, &emitter.position_expression)
            + shape_radius(emitter, assets, code))
            * unit;
        let birth = parent.distance + constant(around + longest(&emitter.offset.value));
        let launched = constant(greatest(&launch.speed) + longest(&launch.velocity))
            + times(parent.speed, greatest(&inherit.velocity));

        let mut forces = Forces { pace: 1.0, ..Forces::default() };
        emitter.forces.iter().for_each(|force| forces.add(force, emitter, assets));
        let over_life = launch.speed.over_life.keys.iter().map(|key| key.value.abs());
        let Forces { acceleration, least_drag: drag, air, drift, offset, sway, orbit, .. } = forces;
        let pace = forces.pace * over_life.fold(1.0, f64::max);
        // These are how far a speed of 1 and an acceleration of 1 take a particle in its life.
        let (coasted, fallen) = match drag * life {
            ..1e-3 => (life, life * life / 2.0),
            decay => (-(-decay).exp_m1() / drag, (life + (-decay).exp_m1() / drag) / drag),
        };
        let flown = (launched * coasted + acceleration * fallen + air * life) * pace;
        let followed = emitter.named_paths().filter(|(_, force)| force.is_some());
        let carried: f64 = followed.map(|(name, _)| path_reach(name, code)).sum();
        let mut distance = birth + flown + constant(drift * life + offset + carried);
        let mut speed = (launched + acceleration * coasted + air) * pace
            + constant(drift + sway)
            + times(distance, orbit)
            + constant(if inherit.rotation { UNKNOWN } else { 0.0 })
            + times(parent.speed, f64::from(u8::from(inherit.motion)));

        // A surface can put a particle that is born inside it anywhere on it, and can turn swaying
        // into travel. Between several, the way out is longer.
        let radius = greatest(&collision.radius) + size * collision.size_share;
        for collider in &emitter.colliders {
            let moved = surface_distance(collider, assets, birth) + constant(radius + sway * life);
            distance += times(moved, f64::from(u8::from(!matches!(collider, Collider::Bounds(_)))))
                * emitter.colliders.len() as f64;
            speed += constant(if distance.is_finite() { 0.0 } else { UNKNOWN });
        }
        let is_level = |collider: &Collider| match collider {
            Collider::Plane(plane) => [plane.normal[0], plane.normal[2]] == [0.0; 2],
            _ => matches!(collider, Collider::Bounds(_)),
        };
        let turns = orbit > 0.0
            || inherit.rotation
            || emitter.forces.iter().any(|force| matches!(force, Force::Steer(_)));
        let is_deflected = parent.is_deflected || turns || !emitter.colliders.iter().all(is_level);
        Self { distance, speed, size, is_deflected }
    }

    /// A trail's size is a factor on that of its `head`.
    pub(super) fn scaled_by(self, head: Option<&EmitterProgram>) -> Self {
        Self { size: self.size * head.map_or(1.0, |head| head.reach.size), ..self }
    }

    pub(super) fn extent(
        &self,
        emitter: &Emitter,
        assets: &AssetList,
        is_displaced: bool,
    ) -> Extent {
        let Emitter { sprite, visibility, scale, .. } = emitter;
        let pivot = 1.0 + greatest(&sprite.pivot[0]).max(greatest(&sprite.pivot[1]));
        let body = match &emitter.mesh {
            Some(model) => {
                f64::from(find(assets, &Source::of_model(model)).model.reach)
                    + if is_displaced { model.max_offset } else { 0.0 }
            }
            // A joint of a ribbon is wider than its band.
            None if emitter.ribbon.is_some() => 2.0,
            None => pivot * 0.5f64.hypot(0.5 / least(&sprite.aspect).max(1e-6)),
        };
        let widest = scale.0.iter().map(greatest).fold(1.0, f64::max);
        let thickness = sprite.thickness.unwrap_or(0.0) + self.size / 2.0;
        let around =
            constant((self.size * body + thickness) * widest + visibility.towards_camera.abs())
                + times(self.speed, greatest(&sprite.stretch));
        let mut centres = self.distance;
        let light = emitter.light.as_ref().map(|light| greatest(&light.radius));
        if let Some(bounds) = visibility.bounds.as_ref().filter(|_| light.is_none()) {
            centres = constant(length(bounds.position) + length(bounds.size.0) / 2.0);
        }
        if let Some(ground) = &sprite.ground {
            centres = surface_distance(ground, assets, centres);
        }
        let light = light.map(|radius| radius * if emitter.inherit.size { UNKNOWN } else { 1.0 });
        let fall = if self.is_deflected || sprite.ground.is_some() { 0.0 } else { centres.y };
        let radius = centres - DVec3::Y * fall + around.max(constant(light.unwrap_or(0.0)));
        Extent {
            fall: if fall.is_finite() { fall } else { 0.0 },
            radius: if radius.is_finite() && around.is_finite() {
                radius
            } else {
                constant(UNKNOWN)
            },
            pixels: 4.0 + sprite.min_pixels,
            far: visibility.far.filter(|_| light.is_none()).map_or(UNKNOWN, |span| span.0[1]),
        }
    }
}
