//! The wire figures that show an effect's shapes, colliders and fields.

use std::f32::consts::{FRAC_PI_2, PI};

use egui::Color32;
use glam::{Affine3A, Quat, Vec2, Vec3, vec2};
use motes::Effect;
use motes::effect::{
    Assets, Basis, Collider, Direction, Emitter, Field, Force, Frame, Goal, Path, Shape, Value,
    Zone,
};
use motes::field::Edge;

use super::pen::{Line, Pen, outline_of_ball, turn, turn_up_to, vector};

const SHAPE: Color32 = Color32::from_rgb(90, 200, 255);
const COLLIDER: Color32 = Color32::from_rgb(110, 220, 120);
const FORCE: Color32 = Color32::from_rgb(210, 140, 255);
pub const BOUNDS: Color32 = Color32::from_rgb(200, 200, 120);

/// Which kinds are drawn.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Gizmos {
    pub shapes: bool,
    pub colliders: bool,
    pub forces: bool,
    pub bounds: bool,
}

impl Gizmos {
    /// For the selected emitters, or for all if none is. `reach` is a length that suits the view.
    pub fn lines(&self, effect: &Effect, selected: &[usize], reach: f32) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut draw = |is_on: bool, color, figures: &dyn Fn(&mut Pen)| {
            if is_on {
                figures(&mut Pen { lines: &mut lines, color, to_world: Affine3A::IDENTITY });
            }
        };
        let assets = &effect.assets;
        let solids = |pen: &mut Pen, all: &[Collider]| {
            all.iter().for_each(|it| collider(pen, it, assets, reach))
        };
        draw(self.colliders, COLLIDER, &|pen| solids(pen, &effect.obstacles));
        draw(self.forces, FORCE, &|pen| {
            effect.zones.iter().for_each(|it| zone(pen, it, assets, reach))
        });

        draw(self.shapes, FORCE, &|pen| effect.paths.values().for_each(|it| path(pen, it)));

        let is_shown = |index: &usize| {
            selected.contains(index) || (selected.is_empty() && effect.emitters[*index].enabled)
        };
        for emitter in
            (0..effect.emitters.len()).filter(is_shown).map(|index| &effect.emitters[index])
        {
            draw(self.shapes && emitter.frame == Frame::Effect, SHAPE, &|pen| {
                birth(pen, emitter, effect, reach)
            });
            draw(self.colliders, COLLIDER, &|pen| solids(pen, &emitter.colliders));
            draw(self.forces, FORCE, &|pen| {
                emitter.forces.iter().for_each(|it| force(pen, it, assets, reach));
                emitter.zones.iter().for_each(|it| zone(pen, it, assets, reach));
            });
            draw(self.bounds, BOUNDS, &|pen| {
                emitter
                    .visibility
                    .bounds
                    .iter()
                    .for_each(|it| pen.at(it.position).cuboid(vector(it.size.0)));
            });
        }
        lines
    }
}

fn most(value: &Value) -> f32 {
    value.usual_range()[1] as f32
}

fn birth(pen: &mut Pen, emitter: &Emitter, effect: &Effect, reach: f32) {
    let assets = &effect.assets;
    let pen = &mut pen.placed(vector(emitter.position), turn(emitter.rotation), Vec3::ONE);
    let (launch, moved) = (&emitter.launch, &emitter.shape_transform);
    if let (Direction::Vector(direction), Basis::Effect) = (&launch.direction, launch.axes)
        && launch.speed.range != [0.0; 2]
        && launch.direction_expression.is_none()
    {
        let widest = launch.spread.angles[1].to_radians() as f32;
        let rim = 0.12 * reach * Vec2::from(widest.sin_cos());
        pen.placed(Vec3::ZERO, turn_up_to(vector(*direction)), Vec3::ONE)
            .lathe([Vec2::ZERO, rim], 360.0);
    }
    let pen = &mut pen.placed(vector(moved.position), turn(moved.rotation), vector(moved.scale.0));
    let mut drum = |[bottom, top]: [Vec2; 2], hollow: &Value, arc| {
        for share in [1.0, most(hollow)].into_iter().filter(|&share| share > 0.0) {
            pen.lathe([bottom, top].map(|point| point * vec2(share, 1.0)), arc);
        }
    };
    let upright = |radius, height| [-0.5, 0.5].map(|end| vec2(most(radius), end * most(height)));
    match &emitter.shape {
        Shape::Cylinder(it) => drum(upright(&it.radius, &it.height), &it.hollow, it.arc),
        Shape::Disc(it) => drum(upright(&it.radius, &it.height), &it.hollow, it.arc),
        Shape::Cone(it) => {
            drum(
                [vec2(most(&it.base_radius), 0.0), vec2(most(&it.radius), most(&it.height))],
                &it.hollow,
                it.arc,
            );
        }
        Shape::Sphere(it) => [1.0, most(&it.hollow)].into_iter().for_each(|share| {
            pen.lathe(
                outline_of_ball(share * most(&it.radius), [0.0, it.cap.to_radians() as f32]),
                it.arc,
            );
        }),
        Shape::Cuboid(it) => {
            let size = Vec3::from(it.size.0.each_ref().map(most));
            [1.0, most(&it.hollow)].into_iter().for_each(|share| pen.cuboid(size * share));
            if it.roundness > 0.0 {
                pen.placed(Vec3::ZERO, Quat::IDENTITY, size).ball(0.5);
            }
        }
        Shape::Line(it) => pen.path([-0.5, 0.5].map(|end| Vec3::X * end * most(&it.length))),
        Shape::PathShape(it) => effect.paths.get(&it.path).into_iter().for_each(|it| path(pen, it)),
        Shape::ImageShape(it) => assets.image(&it.file).iter().for_each(|image| {
            let [width, height] = image.size().map(|side| side as f32);
            pen.cuboid(Vec3::new(1.0, height / width, 0.0) * most(&it.width));
        }),
        Shape::MeshShape(it) => assets.mesh(&it.file).iter().for_each(|mesh| {
            pen.placed(Vec3::ZERO, Quat::IDENTITY, Vec3::splat(most(&it.scale))).mesh(mesh);
        }),
        _ => {}
    }
}

fn path(pen: &mut Pen, path: &Path) {
    pen.path(path.even_points().into_iter().map(Vec3::from));
}

fn collider(pen: &mut Pen, collider: &Collider, assets: &Assets, reach: f32) {
    match collider {
        Collider::Plane(it) => {
            let normal = vector(it.normal);
            let nearest = normal * it.offset as f32 / normal.length_squared();
            let pen = &mut pen.placed(nearest, turn_up_to(normal), Vec3::ONE);
            pen.grid(0.8 * reach);
            pen.arrow(Vec3::ZERO, Vec3::Y * 0.05 * reach);
        }
        Collider::Ball(it) => pen.at(it.position).ball(it.radius),
        Collider::Block(it) => {
            pen.placed(vector(it.position), turn(it.rotation), Vec3::ONE).cuboid(vector(it.size.0))
        }
        Collider::Capsule(it) => {
            let (axis, radius) = (vector(it.to) - vector(it.from), it.radius as f32);
            let pen = &mut pen.placed(vector(it.from), turn_up_to(axis), Vec3::ONE);
            let rise = Vec2::Y * axis.length();
            pen.lathe(outline_of_ball(radius, [0.0, FRAC_PI_2]).map(|it| it + rise), 360.0);
            pen.lathe([Vec2::X * radius, Vec2::X * radius + rise], 360.0);
            pen.lathe(outline_of_ball(radius, [FRAC_PI_2, PI]), 360.0);
        }
        Collider::Heightfield(it) => {
            let size = vector(it.size.0);
            pen.placed(vector(it.position) + Vec3::Y * size.y / 2.0, Quat::IDENTITY, Vec3::ONE)
                .cuboid(size);
        }
        Collider::DistanceField(it) => assets.mesh(&it.file).iter().for_each(|mesh| {
            pen.placed(vector(it.position), turn(it.rotation), Vec3::splat(it.scale as f32))
                .mesh(mesh);
        }),
        Collider::Bounds(it) => pen.at(it.position).cuboid(vector(it.size.0)),
        _ => {}
    }
}

fn force(pen: &mut Pen, force: &Force, assets: &Assets, reach: f32) {
    match force {
        Force::Field(it) => field(pen, it, assets),
        Force::Vortex(it) => {
            let pen = &mut pen.placed(vector(it.position), turn_up_to(vector(it.axis)), Vec3::ONE);
            pen.arrow(Vec3::ZERO, Vec3::Y * 0.2 * reach);
            pen.lathe([Vec2::X * it.radius.map_or(0.05 * reach, |it| it as f32)], 360.0);
        }
        Force::Attract(it) if matches!(it.to, Goal::Point | Goal::Line) => {
            pen.at(it.position).ball(it.radius.max(0.01 * f64::from(reach)));
            it.end.iter().for_each(|&end| pen.path([it.position, end].map(vector)));
        }
        _ => {}
    }
}

fn zone(pen: &mut Pen, zone: &Zone, assets: &Assets, reach: f32) {
    let (position, radius, direction) = match zone {
        Zone::WindZone(it) => (it.position, it.radius, it.velocity),
        Zone::GravityZone(it) => (it.position, it.radius, it.acceleration),
        Zone::Field(it) => return field(pen, it, assets),
        _ => return,
    };
    pen.at(position).ball(radius.unwrap_or_default());
    pen.arrow(vector(position), vector(direction).normalize_or_zero() * 0.15 * reach);
}

/// Its box, and arrows whose length goes with the root of the speed, so that weak parts show too.
fn field(pen: &mut Pen, force: &Field, assets: &Assets) {
    const MOST_ARROWS_A_SIDE: u32 = 7;
    let Ok(imported) = assets.field(&force.file, &force.import) else { return };
    let (field, scale) = (imported.field, vector(force.scale.0));
    let pen = &mut pen.placed(vector(force.position), turn(force.rotation), Vec3::ONE);
    let (low, size) = (Vec3::from(field.min()), Vec3::from(field.max()) - Vec3::from(field.min()));
    pen.placed((low + size / 2.0) * scale, Quat::IDENTITY, Vec3::ONE).cuboid(size * scale);

    let counts = field.dimensions().map(|count| count.min(MOST_ARROWS_A_SIDE));
    let cell = size / Vec3::from(counts.map(|count| count as f32));
    let longest =
        0.9 * (size * scale).abs().max_element() / counts.into_iter().max().unwrap_or(1) as f32;
    for index in 0..counts.iter().product() {
        let place =
            [index % counts[0], index / counts[0] % counts[1], index / (counts[0] * counts[1])];
        let point = low + cell * (Vec3::from(place.map(|x| x as f32)) + 0.5);
        let sample = Vec3::from(field.sample(point.into(), [Edge::Clamp; 3]))
            * most(&force.strength).signum();
        let along = sample.normalize_or_zero()
            * scale.signum()
            * longest
            * (sample.length() / field.max_magnitude()).sqrt();
        if along.length() > 0.0 {
            pen.arrow(point * scale - along / 2.0, along);
        }
    }
}
