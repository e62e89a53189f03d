//! A camera that goes round its target, and the way from the world to the screen and back.

use egui::{Pos2, Rect, pos2};
use glam::{Quat, Vec2, Vec3};
use motes_preview::Camera;

const RADIANS_A_POINT: f32 = 0.008;
/// Short of the poles, where the picture would turn over.
const STEEPEST: f32 = 1.55;
const DISTANCES: [f32; 2] = [1e-3, 1e6];

/// A camera and the rectangle that its picture is shown in.
#[derive(Clone, Copy)]
pub struct Lens {
    pub camera: Camera,
    pub rect: Rect,
}

impl Lens {
    fn eye(&self) -> Vec3 {
        self.camera.eye.into()
    }

    fn target(&self) -> Vec3 {
        self.camera.target.into()
    }

    /// The camera's right, up and back.
    fn axes(&self) -> [Vec3; 3] {
        let back = (self.eye() - self.target()).normalize_or(Vec3::Z);
        let up = if back.y.abs() > 0.9999 { Vec3::NEG_Z } else { Vec3::Y };
        let right = up.cross(back).normalize();
        [right, back.cross(right), back]
    }

    /// With the distance ahead as Z.
    fn in_view(&self, point: Vec3) -> Vec3 {
        Vec3::from(self.axes().map(|axis| axis.dot(point - self.eye()))) * Vec3::new(1.0, 1.0, -1.0)
    }

    fn focal_length(&self) -> f32 {
        0.5 * self.rect.height() / (0.5 * self.camera.fov.to_radians()).tan()
    }

    fn on_screen(&self, in_view: Vec3) -> Pos2 {
        let Vec2 { x, y } = in_view.truncate() * self.focal_length() / self.depth_of(in_view);
        pos2(self.rect.center().x + x, self.rect.center().y - y)
    }

    /// The distance by which its size on the screen goes.
    fn depth_of(&self, in_view: Vec3) -> f32 {
        if self.camera.is_orthographic { self.eye().distance(self.target()) } else { in_view.z }
    }

    fn near(&self) -> f32 {
        if self.camera.is_orthographic {
            f32::MIN
        } else {
            1e-2 * self.eye().distance(self.target())
        }
    }

    /// Whether it is orthographic and looks along -Z, as the camera of a 2D game does.
    pub fn is_2d(&self) -> bool {
        self.camera.is_orthographic && self.axes()[2].z > 0.99999
    }

    pub fn in_2d(&self) -> Camera {
        let eye = self.target() + Vec3::Z * self.eye().distance(self.target());
        Camera { eye: eye.into(), is_orthographic: true, ..self.camera }
    }

    pub fn point(&self, point: Vec3) -> Option<Pos2> {
        Some(self.in_view(point)).filter(|it| it.z > self.near()).map(|it| self.on_screen(it))
    }

    /// The part of it that is ahead of the camera.
    pub fn segment(&self, ends: [Vec3; 2]) -> Option<[Pos2; 2]> {
        let ([a, b], near) = (ends.map(|end| self.in_view(end)), self.near());
        let cut =
            |end: Vec3| if end.z < near { a.lerp(b, (near - a.z) / (b.z - a.z)) } else { end };
        (a.z.max(b.z) > near).then(|| [a, b].map(|end| self.on_screen(cut(end))))
    }

    /// How long a point of the screen is at that place.
    pub fn metres_a_point(&self, place: Vec3) -> f32 {
        self.depth_of(self.in_view(place)) / self.focal_length()
    }

    /// The move from `place` that looks like this one on the screen.
    pub fn across(&self, place: Vec3, on_screen: egui::Vec2) -> Vec3 {
        let [right, up, _] = self.axes();
        (right * on_screen.x - up * on_screen.y) * self.metres_a_point(place)
    }

    pub fn orbited(&self, drag: egui::Vec2) -> Camera {
        let offset = self.eye() - self.target();
        let [right, _, back] = self.axes();
        let pitch = back.y.clamp(-1.0, 1.0).asin();
        let rise = (pitch + drag.y * RADIANS_A_POINT).clamp(-STEEPEST, STEEPEST) - pitch;
        let turn =
            Quat::from_rotation_y(-drag.x * RADIANS_A_POINT) * Quat::from_axis_angle(right, -rise);
        Camera { eye: (self.target() + turn * offset).into(), ..self.camera }
    }

    pub fn panned(&self, drag: egui::Vec2) -> Camera {
        let shift = self.across(self.target(), -drag);
        Camera {
            eye: (self.eye() + shift).into(),
            target: (self.target() + shift).into(),
            ..self.camera
        }
    }

    pub fn zoomed(&self, factor: f32) -> Camera {
        self.looking_at(self.target(), self.eye().distance(self.target()) / factor)
    }

    /// From the same side as now, with all of the box in sight.
    pub fn framing(&self, [low, high]: [Vec3; 2]) -> Camera {
        let half_angle = (0.5 * self.rect.size().min_elem() / self.focal_length()).atan();
        self.looking_at(low.midpoint(high), (0.5 * low.distance(high)).max(0.25) / half_angle.sin())
    }

    fn looking_at(&self, target: Vec3, distance: f32) -> Camera {
        // Any nearer, and floats couldn't tell the eye from the target.
        let distance = distance.max(1e-4 * target.length()).clamp(DISTANCES[0], DISTANCES[1]);
        Camera {
            eye: (target + self.axes()[2] * distance).into(),
            target: target.into(),
            ..self.camera
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Mat4;

    use super::*;

    #[test]
    fn gizmos_land_where_the_scene_draws() {
        [false, true].into_iter().for_each(compare_with_the_view);
    }

    fn compare_with_the_view(is_orthographic: bool) {
        let camera =
            Camera { eye: [3.0, 2.0, 5.0], target: [0.0, 1.0, -1.0], fov: 50.0, is_orthographic };
        let lens =
            Lens { camera, rect: Rect::from_min_size(pos2(10.0, 20.0), egui::vec2(400.0, 300.0)) };
        let (view, point) = (camera.view([400, 300]), Vec3::new(1.0, 0.5, 0.25));
        let [projection, to_view] =
            [view.projection, view.view].map(|it| Mat4::from_cols_array_2d(&it.0));
        let clip = (projection * to_view).project_point3(point);
        let expected = pos2(210.0 + 200.0 * clip.x, 170.0 - 150.0 * clip.y);
        assert!(lens.point(point).unwrap().distance(expected) < 1e-3);

        let drag = egui::vec2(30.0, -12.0);
        assert!(
            lens.point(point + lens.across(point, drag)).unwrap().distance(expected + drag) < 1e-3
        );
        assert_eq!(lens.point(Vec3::new(6.0, 3.0, 11.0)).is_some(), is_orthographic);
    }
}
