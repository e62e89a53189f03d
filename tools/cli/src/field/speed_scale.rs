//! Colours for speeds, and their legend.

use glam::{Vec2, Vec3};
use motes::field::VectorField;

use super::canvas::{Area, Canvas, INK, label};

pub struct SpeedScale {
    /// The speed of the last colour.
    top: f32,
    is_clipped: bool,
}

impl SpeedScale {
    /// It leaves out the fastest few voxels if they would squeeze all others into one colour.
    pub fn of(field: &VectorField) -> Self {
        let vectors = field.vectors().iter().step_by(field.vectors().len() / 1_000_003 * 2 + 1);
        let mut speeds: Vec<f32> =
            vectors.map(|&it| speed(it.into())).filter(|&it| it > 0.0).collect();
        speeds.sort_by(f32::total_cmp);
        let greatest = field.max_magnitude().min(f32::MAX);
        let usual = speeds.get(speeds.len() * 98 / 100).copied().unwrap_or(greatest);
        let is_clipped = greatest > 2.0 * usual;
        Self { top: if is_clipped { usual } else { greatest }, is_clipped }
    }

    /// From 0 to 1.
    pub fn share(&self, vector: Vec3) -> f32 {
        if self.top > 0.0 { (speed(vector) / self.top).min(1.0) } else { 0.0 }
    }

    /// Indigo through red to pale yellow, ever lighter.
    pub fn color(share: f32) -> Vec3 {
        const RAMP: [Vec3; 5] = [
            Vec3::new(0.17, 0.16, 0.45),
            Vec3::new(0.52, 0.2, 0.66),
            Vec3::new(0.88, 0.3, 0.42),
            Vec3::new(0.99, 0.62, 0.22),
            Vec3::new(0.99, 0.97, 0.62),
        ];
        let place = share.clamp(0.0, 1.0) * 4.0;
        let low = (place as usize).min(3);
        RAMP[low].lerp(RAMP[low + 1], place - low as f32).powf(2.2)
    }

    pub fn draw_legend(&self, canvas: &mut Canvas) {
        let (em, size) = (canvas.em, canvas.size());
        let corner = Vec2::new(size.x - 5.8 * em, size.y * 0.25);
        let bar = Area { corner, size: Vec2::new(0.9 * em, size.y * 0.5) };
        canvas.fill(bar, |pixel| Self::color(1.0 - (pixel.y - corner.y) / bar.size.y).extend(1.0));
        canvas.text("speed", corner - Vec2::Y * em, [0.0, 1.0], INK);
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            let more = if share == 1.0 && self.is_clipped { "+" } else { "" };
            let place = corner + Vec2::new(1.3 * em, bar.size.y * (1.0 - share));
            canvas.text(&(label(self.top * share) + more), place, [0.0, 0.5], INK);
        }
    }
}

fn speed(vector: Vec3) -> f32 {
    (vector.as_dvec3().length() as f32).min(f32::MAX)
}
