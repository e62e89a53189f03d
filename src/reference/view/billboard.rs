//! The twin of `view/billboard.wesl`.

use glam::{Mat3, Vec2, Vec3, Vec4};

use super::build::{JobContext, Placed, pack_colors};
use super::facing::rolled;
use super::flipbook::flip_of;
use super::present::{ShownParticle, Slot};
use super::projection::sort_key;
use crate::reference::common::rotation::Basis;
use crate::reference::common::value::{Moment, round_robin};
use crate::shared::*;

impl JobContext<'_> {
    fn densities(&self, primitive: &Primitive, w: f32) -> Vec2 {
        let view = self.view;
        let pixel = (view.scaled_pixel(primitive.a) / w).clamp(-view.viewport, 2.0 * view.viewport);
        let depth_slope = view.pixel_shift - pixel * view.w_row.x;
        let [x, y] = [primitive.b, primitive.c]
            .map(|axis| view.pixel_scale * axis.truncate() + depth_slope * axis.z);
        let apart = x.perp_dot(y).abs() / Vec2::new(y.length(), x.length()).max(Vec2::splat(1e-20));
        (apart * self.job.resolution).max(Vec2::splat(0.5 * w))
    }

    fn build_billboard(
        &self,
        primitive: &mut Primitive,
        moment: Moment,
        placed: &Placed,
        axes: Mat3,
        velocity: Vec3,
    ) {
        let (view, render, mask) = (self.view, &self.params.render, self.params.material.mask);
        let value = |scalar| self.stage.tables.evaluate(scalar, moment);
        let w = self.safe_w(placed.centre, if mask == MASK_PIXEL { 0.0 } else { placed.radius });
        let pixel = w / self.density();
        let scale = self.stage.tables.evaluate_vector(&render.scale, moment).max(Vec3::ZERO);
        let half = Vec2::new(placed.radius, placed.radius / value(render.aspect).max(1e-6))
            * scale.truncate();
        let pivot = half * Vec2::new(value(render.pivot_x), value(render.pivot_y));
        let seconds = 0.5 * value(render.stretch).max(0.0) * placed.scale;
        let in_plane = self.velocity_in_plane(axes.z_axis, placed.centre, velocity);
        let stretch = magnitude(in_plane) * seconds;
        let is_deep = render.facing <= FACING_CAMERA_POSITION && view.is_perspective();
        let depth_share = if is_deep { saturate(stretch / placed.radius.max(1e-20)) } else { 0.0 };
        let streak = in_plane.lerp(velocity, depth_share) * seconds;
        let mut width = self.extent(half.x / pixel, mask == MASK_PIXEL);
        let height = self.extent(half.y / pixel, mask >= MASK_LINE);

        let direction = normalize_or(in_plane, Vec3::ZERO);
        let centre = placed.centre - axes.x_axis * pivot.x - axes.y_axis * pivot.y;
        primitive.a = centre - streak * render.stretch_offset;
        primitive.b = axes.x_axis * (width.pixels * pixel);
        primitive.c = axes.y_axis * (height.pixels * pixel);
        if mask == MASK_PIXEL {
            let snapped = (view.scaled_pixel(primitive.a) / w + 1e-3).floor() + 0.5;
            primitive.a = view.unproject(snapped, primitive.a.z);
            primitive.b = view.right()
                * (width.pixels * pixel * (view.pixel_scale.y / view.pixel_scale.x).abs());
            primitive.c = view.up() * (height.pixels * pixel);
        } else if stretch > 0.0 {
            let reach = Vec2::new(primitive.b.dot(direction), primitive.c.dot(direction));
            let extent = reach.length().max(1e-20);
            primitive.b += streak * (reach.x / extent);
            primitive.c += streak * (reach.y / extent);
            width.fade = (width.fade * extent + stretch) / (extent + stretch);
        }
        primitive.b *= flip_of(render, moment.identity);
        let depth = match render.facing {
            FACING_DECAL if render.thickness > 0.0 => render.thickness * view.size_scale * scale.z,
            FACING_DECAL => placed.radius * scale.z,
            _ => 1.0,
        };
        primitive.d = axes.z_axis * depth;
        primitive.density = self.densities(primitive, self.safe_w(primitive.a, placed.radius));
        primitive.fades = to_short(placed.fade * width.fade * height.fade) * 0x10001;
    }

    fn build_mesh(
        &self,
        mesh: &mut Primitive,
        moment: Moment,
        placed: &Placed,
        axes: Mat3,
        velocity: Vec3,
    ) {
        let (render, tables) = (&self.params.render, self.stage.tables);
        let scale =
            2.0 * placed.radius * tables.evaluate_vector(&render.scale, moment).max(Vec3::ZERO);
        let streak =
            velocity * (0.5 * tables.evaluate(render.stretch, moment).max(0.0) * placed.scale);
        let mut axes =
            axes * Mat3::from_diagonal(scale.with_x(scale.x * flip_of(render, moment.identity)));
        let mut reach = render.thickness + render.max_offset;
        if streak != Vec3::ZERO {
            let along = axes.transpose() * normalize_or(streak, Vec3::ZERO);
            let shares = along / (along.length() * render.thickness).max(1e-20);
            axes += Mat3::from_cols(streak * shares.x, streak * shares.y, streak * shares.z);
            reach *= 3f32.sqrt();
        }
        (mesh.a, mesh.b, mesh.c, mesh.d) =
            (placed.centre - streak * render.stretch_offset, axes.x_axis, axes.y_axis, axes.z_axis);
        mesh.density = render.texture_length * (0.5 * scale.max_element() * self.density());
        mesh.along = Vec2::new(round_robin(moment.rank, render.pieces) as f32, reach);
        mesh.fades = if scale.max_element() > 0.0 { to_short(placed.fade) * 0x10001 } else { 0 };
    }

    fn build_light(&self, shown: &ShownParticle, color: Vec4) -> Option<Primitive> {
        let Self { stage, view, job, params: EmitterParams { render, .. } } = *self;
        let value = |scalar| stage.tables.evaluate(scalar, shown.moment);
        let a = view.to_view * shown.position + job.origin;
        let b = color.truncate() * (saturate(color.w) * value(render.light_intensity).max(0.0));
        let birth_scale = from_short(shown.particle.size_phase >> 16);
        let metres = value(render.light_radius) * birth_scale * job.emitter.scale;
        let radius = metres * view.metre();
        let weight = b.max_element() * radius * radius / (radius * radius + a.length_squared());
        let is_seen = b.max_element() > 0.0 && radius > 1e-12 && view.is_in_view(a.extend(radius));
        let key = sort_key(view, job.group, weight * view.forward);
        is_seen.then(|| Primitive { a, b, c: Vec3::X * metres, key, ..Primitive::default() })
    }

    pub fn build_primitive(&self, slot: Slot) -> Option<Primitive> {
        let shown = self.stage.present(slot)?;
        let color = self.stage.present_color(slot, &shown).max(Vec4::ZERO);
        if self.job.role == ROLE_LIGHT {
            return self.build_light(&shown, color);
        }
        let rotation = self.stage.present_orientation(slot, &shown);
        let placed = self.place_in_view(shown.position, rotation, shown.size);
        let velocity = self.view.to_view * shown.velocity;
        let heading = self.view.to_view * self.stage.present_heading(slot, &shown);

        let basis = Basis { rotation, handedness: handedness_of(&self.job.pose) };
        let mut axes = self.facing_axes(&placed, heading, basis);
        if self.has(MaterialFlags::ALIGNMENT) {
            let in_plane = self.velocity_in_plane(axes.z_axis, placed.centre, heading);
            let direction = normalize_or(in_plane, axes.x_axis);
            axes = rolled(axes, Vec2::new(direction.dot(axes.x_axis), direction.dot(axes.y_axis)));
        }
        if self.params.render.is_rotated != 0 {
            axes = self.rotated(axes, rotation, self.stage.present_roll(slot, &shown));
        }

        let age = shown.age as f32 * self.job.emitter.clock.unit_seconds;
        let mut primitive = self.new_primitive(shown.moment, age);
        primitive.colors = pack_colors([color; 2]);
        match self.job.role {
            ROLE_MESH => self.build_mesh(&mut primitive, shown.moment, &placed, axes, velocity),
            _ => self.build_billboard(&mut primitive, shown.moment, &placed, axes, velocity),
        }
        self.with_key(primitive)
    }
}
