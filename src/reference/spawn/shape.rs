//! The twin of `spawn/shape.wesl`.

use glam::{Vec2, Vec3, Vec4};

use super::sites::Sites;
use super::solids::{Candidate, Solid, tilted};
use super::stretch::{Stretch, columns, from_columns, stretch_of};
use crate::reference::common::value::Moment;
use crate::reference::update::job::Bindings;
use crate::shared::*;

const MAX_ATTEMPTS: u32 = 128;

pub struct ShapeSample {
    pub position: Vec3,
    pub outward: Vec3,
    pub facing: Vec3,
    pub velocity: Vec3,
    pub color: Vec4,
}

impl ShapeSample {
    fn with_true_normal(
        self,
        is_line: bool,
        candidate: &Candidate,
        stretch: &Stretch,
        pose: &Affine,
    ) -> Self {
        let facing = normalize_or(self.facing, Vec3::ZERO);
        let line = normalize_or(stretch.axes.x.truncate(), Vec3::ZERO);
        let normal = match is_line {
            true => facing - line * dot(facing, line),
            false => transform_vector(&stretch.normals, candidate.outward),
        };
        let normal = normalize_or(normal, facing);
        if magnitude(normal - facing) < 1e-5 {
            return self;
        }
        let outward = transform_gradient(&stretch_of(pose, Vec3::ONE, 1.0).normals, normal);
        Self { outward: normalize_or(outward, self.outward), facing: normal, ..self }
    }
}

fn on_path(path: &[f32], solid: &Solid, pick: Vec2) -> Candidate {
    let (point, slope) = path_at(path, solid.extent.x);
    let (tangent, around) = (normalize_or(slope, Vec3::Y), circle(pick.y));
    let side = align(Vec3::new(around.x, 0.0, around.y), tangent);
    let outward = if solid.extent.z != 0.0 { tangent } else { side };
    Candidate::new(point + side * (solid.extent.y * pick.x.sqrt()), outward, 1.0)
}

impl Bindings<'_> {
    fn solid_of<'a>(&self, shape: &'a Shape, pose: &Affine, moment: Moment) -> Solid<'a> {
        let extent = self.tables.vector_at_birth(&shape.extent, moment);
        let hollow = self.tables.at_birth(shape.hollow, moment).min(1.0);
        let mut stretch = Stretch { spans: Vec3::ONE, ..Stretch::default() };
        if self.has(Features::UNEVEN_SHAPE) {
            let axes = from_columns(columns(&shape.to_effect).map(|it| transform_vector(pose, it)));
            let extent = match shape.kind {
                SHAPE_BOX => extent,
                SHAPE_CYLINDER | SHAPE_CONE if extent.y == 0.0 => Vec3::new(1.0, 0.0, 1.0),
                _ => Vec3::ONE,
            };
            stretch = stretch_of(&axes, extent, shape.handedness * handedness_of(pose));
        }
        Solid { shape, extent, hollow, depth: random(moment.identity, CHANNEL_SHAPE_C), stretch }
    }

    fn propose(&self, sites: Sites, solid: &Solid, identity: u32, moment: Moment) -> Candidate {
        let pick = Vec2::new(random(identity, CHANNEL_SHAPE_A), random(identity, CHANNEL_SHAPE_B));
        match solid.shape.kind {
            SHAPE_POINT => Candidate::new(Vec3::ZERO, tilted(pick.x + pick.x, pick.y), 1.0),
            SHAPE_SPHERE => solid.in_sphere(pick),
            SHAPE_BOX => solid.in_box(identity, pick),
            SHAPE_CYLINDER => solid.in_cylinder(pick),
            SHAPE_CONE => solid.in_cone(pick),
            SHAPE_LINE => solid.on_line(pick),
            SHAPE_PATH => on_path(&moment.inputs[4 * sites.first as usize..], solid, pick),
            _ => self.on_mesh(sites, solid, identity, pick, moment.rank),
        }
    }

    pub fn sample_shape(
        &self,
        shape: &Shape,
        pose: &Affine,
        sites: Sites,
        moment: Moment,
    ) -> ShapeSample {
        let (solid, mut identity) = (self.solid_of(shape, pose, moment), moment.identity);
        let mut candidate = self.propose(sites, &solid, identity, moment);
        for _ in 1..MAX_ATTEMPTS {
            if random(identity, CHANNEL_SHAPE_KEEP) < candidate.chance {
                break;
            }
            identity = hash(identity.wrapping_add(1));
            candidate = self.propose(sites, &solid, identity, moment);
        }
        let position = transform_point(pose, transform_point(&shape.to_effect, candidate.position));
        let outward = transform_vector(&shape.to_effect, candidate.outward);
        let outward = normalize_or(outward, candidate.outward);
        let velocity =
            transform_vector(pose, transform_vector(&shape.to_effect, candidate.velocity));
        let (facing, color) = (transform_vector(pose, outward), candidate.color);
        let stretched = ShapeSample { position, outward, facing, velocity, color };
        let is_line = shape.kind == SHAPE_LINE;
        if !(candidate.is_normal || is_line) {
            return stretched;
        }
        stretched.with_true_normal(is_line, &candidate, &solid.stretch, pose)
    }
}
