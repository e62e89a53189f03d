//! Shapes, launches and the rest of a birth.

use glam::{DMat3, DVec3, Vec2, Vec3, Vec4};

use super::{DEGREE, axes, rotation, unit, vector};
use crate::compile::assets::Source;
use crate::compile::{EmitterProgram, TablesBuilder};
use crate::effect::{
    self, Cylinder, Direction, Disc, Frame, MeshPart, Order, Resolved, Trigger, Value,
};
use crate::shared::*;

pub(super) fn birth(program: &EmitterProgram, tables: &mut TablesBuilder) -> Birth {
    let (settings, lifetimes) = (&program.settings, &program.lifetimes);
    let orientation = &settings.orientation;
    let [first, second, third] = match orientation.order {
        Order::Xyz => [0, 1, 2],
        Order::Xzy => [0, 2, 1],
        Order::Yxz => [1, 0, 2],
        Order::Yzx => [1, 2, 0],
        Order::Zxy => [2, 0, 1],
        Order::Zyx => [2, 1, 0],
    };
    // This scales the lifetime's curve to 1.31 fixed point.
    let least = (2f64.powi(31) / lifetimes.curve_peak.max(1e-20)) as f32;
    Birth {
        shape: shape(program, tables),
        launch: launch(settings, tables),
        rotation: Vec4::from(rotation(settings.rotation).as_quat()),
        position: vector(settings.position),
        order: first | second << 2 | third << 4,
        outward_axis: orientation.look_outward.map_or(Vec3::ZERO, |axis| unit(axis).as_vec3()),
        is_upright: orientation.upright.into(),
        angles: tables.vector(&orientation.angles.0, "angle", DEGREE),
        offset: tables.vector(&settings.offset.value.0, "offset", 1.0),
        life: Scalar { least, ..tables.sampling(&settings.lifetime, CHANNEL_LIFETIME) },
        lifetime: lifetimes.least,
        lifetime_span: lifetimes.span,
        age_unit: lifetimes.unit,
        offset_axes: axes(settings.offset.axes),
        roll: glam::DVec2::from_angle(settings.rotation[2].to_radians()).as_vec2(),
        position_slot: Resolved::of(&settings.position_expression).slot,
        longest: (lifetimes.longest / i64::from(lifetimes.unit)).min(i32::MAX.into()) as u32,
        segments: settings.beam.as_ref().map_or(0, |beam| beam.segments),
        branches: settings.beam.as_ref().map_or(0, |beam| beam.branches),
        _padding: [0; 2],
    }
}

fn shape(program: &EmitterProgram, tables: &mut TablesBuilder) -> Shape {
    let settings = &program.settings;
    let (emitter_rotation, own) = (rotation(settings.rotation), &settings.shape_transform);
    let scale = DMat3::from_diagonal(own.scale.0.into());
    let linear = DMat3::from_quat(emitter_rotation * rotation(own.rotation)) * scale;
    let origin = DVec3::from(settings.position) + emitter_rotation * DVec3::from(own.position);
    let to_effect = Affine::new(linear.as_mat3(), origin.as_vec3());
    let handedness = DVec3::from(own.scale.0).signum().element_product() as f32;
    let mut shape = Shape { to_effect, handedness, ..Shape::default() };

    if let Some(sites) = Source::of_shape(&settings.shape).map(|it| program.asset(&it)) {
        (shape.first_site, shape.sites) = (tables.first_cell_of(&sites), sites.size.x);
    }
    if let Some(picture) = Source::of_picture(&settings.shape).map(|it| program.asset(&it)) {
        (shape.first_texel, shape.picture) =
            (tables.first_cell_of(&picture), picture.size.truncate());
    }
    let solid = Value::from(0.0);
    let (kind, hollow, arc) = match &settings.shape {
        effect::Shape::Point(_) => (SHAPE_POINT, &solid, 360.0),
        effect::Shape::Sphere(ball) => {
            shape.extent.x = tables.scalar(&ball.radius, "radius");
            shape.cap_angle = (ball.cap * DEGREE) as f32;
            shape.cap = (1.0 - ball.cap.to_radians().cos()) as f32;
            (SHAPE_SPHERE, &ball.hollow, ball.arc)
        }
        effect::Shape::Cuboid(cuboid) => {
            shape.extent = tables.vector(&cuboid.size.0, "extent", 0.5);
            shape.roundness = cuboid.roundness as f32;
            (SHAPE_BOX, &cuboid.hollow, 360.0)
        }
        effect::Shape::Cylinder(Cylinder { radius, height, hollow, arc })
        | effect::Shape::Disc(Disc { radius, height, hollow, arc }) => {
            shape.extent.x = tables.scalar(radius, "radius");
            shape.extent.y = tables.scalar_in(height, "height", 0.5);
            (SHAPE_CYLINDER, hollow, *arc)
        }
        effect::Shape::Cone(cone) => {
            shape.extent.x = tables.scalar(&cone.radius, "radius");
            shape.extent.y = tables.scalar(&cone.height, "height");
            shape.extent.z = tables.scalar(&cone.base_radius, "base radius");
            (SHAPE_CONE, &cone.hollow, cone.arc)
        }
        effect::Shape::Line(line) => {
            shape.extent.x = tables.scalar_in(&line.length, "length", 0.5);
            (SHAPE_LINE, &line.hollow, 360.0)
        }
        effect::Shape::ImageShape(image) => {
            shape.extent.x = tables.scalar(&image.width, "width");
            (SHAPE_IMAGE, &solid, 360.0)
        }
        effect::Shape::PathShape(path) => {
            shape.extent.x = tables.scalar(&path.at, "at");
            shape.extent.y = tables.scalar(&path.radius, "radius");
            shape.extent.z.least = path.tangent.into();
            shape.first_site = super::first_word_of(&path.path, program);
            (SHAPE_PATH, &solid, 360.0)
        }
        effect::Shape::MeshShape(mesh) => {
            shape.extent.x = tables.scalar(&mesh.scale, "scale");
            let kind = match mesh.on {
                MeshPart::Vertices => SHAPE_MESH_VERTICES,
                MeshPart::Edges => SHAPE_MESH_EDGES,
                MeshPart::Surface => SHAPE_MESH_SURFACE,
                MeshPart::Volume => SHAPE_MESH_VOLUME,
                MeshPart::Pieces => SHAPE_PIECES,
            };
            (kind, &solid, 360.0)
        }
    };
    // Angles run towards +Z, so an arc is the last part of the whole turn.
    let (arc_start, arc) = ((1.0 - arc * DEGREE) as f32, (arc * DEGREE) as f32);
    Shape { kind, hollow: tables.scalar(hollow, "hollow"), arc_start, arc, ..shape }
}

fn launch(settings: &effect::Emitter, tables: &mut TablesBuilder) -> Launch {
    let launch = &settings.launch;

    let direction_slot = Resolved::of(&launch.direction_expression).slot;
    let (aim, direction) = match launch.direction {
        _ if direction_slot != 0 => (AIM_VECTOR, Vec3::Y),
        Direction::Vector(axis) => (AIM_VECTOR, unit(axis).as_vec3()),
        Direction::Outward => (AIM_OUTWARD, Vec3::Y),
        Direction::Inward => (AIM_INWARD, Vec3::Y),
        Direction::Both => (AIM_BOTH, Vec3::Y),
        Direction::Target => (AIM_TARGET, Vec3::Y),
        Direction::Away => (AIM_AWAY, Vec3::Y),
    };
    let [narrow, wide] = launch.spread.angles.map(|angle| 1.0 - angle.to_radians().cos());
    let widening = Value::from(1.0).over_emitter(launch.spread.over_emitter.clone());
    let [slowest, fastest] = launch.speed.range;
    let speed = tables.sampling(&launch.speed, CHANNEL_SPEED);
    Launch {
        direction,
        direction_slot,
        aim,
        fan: launch.fan.map_or(Vec3::ZERO, |axis| unit(axis).as_vec3()),
        axes: axes(launch.axes),
        speed: Scalar { least: slowest as f32, span: (fastest - slowest) as f32, ..speed },
        velocity: tables.vector(&launch.velocity.0, "velocity", 1.0),
        inherited: tables.scalar(&settings.inherit.velocity, "inherited"),
        widening: tables.scalar(&widening, "widening"),
        angles: Vec2::from(launch.spread.angles.map(|angle| (angle * DEGREE) as f32)),
        versine: narrow as f32,
        versine_span: (wide - narrow) as f32,
        towards_camera: launch.towards_camera as f32,
        is_scaled: launch.scaled.into(),
        ..Launch::default()
    }
}

pub(super) fn schedule(program: &EmitterProgram, tables: &mut TablesBuilder) -> SubEmitterSchedule {
    let (settings, Some(sub_emitter)) = (&program.settings, &program.sub_emitter) else {
        // The host's records are like parents whose children come at once.
        let [least, most] =
            program.settings.emission.count.map_or([1; 2], |count| count.0.map(|it| it as u32));
        let slots_per_parent = program.births_per_record();
        return SubEmitterSchedule {
            slots_per_parent,
            count: least,
            count_span: most - least,
            ..SubEmitterSchedule::default()
        };
    };
    let is_life = sub_emitter.trigger == Trigger::Life;
    let unit = if is_life { program.parent_unit } else { program.lifetimes.unit };
    SubEmitterSchedule {
        chance: tables.scalar(&settings.emission.chance, "chance"),
        frame: match settings.frame {
            Frame::Parent => FRAME_PARENT,
            Frame::Surface => FRAME_SURFACE,
            _ => FRAME_EFFECT,
        },
        inherits_color: settings.inherit.color.into(),
        inherits_size: settings.inherit.size.into(),
        inherits_rotation: settings.inherit.rotation.into(),
        inherits_scale: settings.inherit.scale.into(),
        ..sub_emitter.schedule(&program.timing, unit)
    }
}
