//! Slices through a field: its speed as colour, and its flow within each slice as arrows.

use glam::{UVec2, Vec2, Vec3};
use motes::field::{Edge, VectorField};

use super::canvas::{AXES, Area, Canvas, INK, PAPER, label};
use super::speed_scale::SpeedScale;

/// A plane of the field, seen from the positive end of its axis.
struct Slice<'a> {
    field: &'a VectorField,
    scale: &'a SpeedScale,
    /// The axes that run across the picture and down it, and the one that points out of it.
    axes: [usize; 3],
    /// The coordinates of the picture's top left and bottom right corners.
    corners: [Vec2; 2],
    level: f32,
}

pub fn draw(
    canvas: &mut Canvas,
    area: Area,
    field: &VectorField,
    scale: &SpeedScale,
    axis: usize,
    count: u32,
) {
    let (min, max) = (field.min(), field.max());
    let (axes, corners) = match axis {
        0 => ([2, 1, 0], [[max[2], max[1]], [min[2], min[1]]]),
        1 => ([0, 2, 1], [[min[0], min[2]], [max[0], max[2]]]),
        _ => ([0, 1, 2], [[min[0], max[1]], [max[0], min[1]]]),
    };
    let corners = corners.map(Vec2::from);
    let extent = (corners[1].as_dvec2() - corners[0].as_dvec2()).abs();
    let shape = (extent / extent.max_element()).as_vec2().max(Vec2::splat(0.05));

    // Labels take room to the left of each panel, above it and below it.
    let (before, margin) = (Vec2::new(3.6, 1.4) * canvas.em, Vec2::new(4.2, 3.4) * canvas.em);
    let grid_of = |columns: u32| UVec2::new(columns, count.div_ceil(columns));
    let zoom_of = |grid: UVec2| ((area.size / grid.as_vec2() - margin) / shape).min_element();
    let best = (1..=count).map(grid_of).max_by(|a, b| zoom_of(*a).total_cmp(&zoom_of(*b)));
    let grid = best.unwrap_or(UVec2::ONE);
    let size = (shape * zoom_of(grid)).max(Vec2::ONE);
    let first = area.corner + (area.size - (size + margin) * grid.as_vec2()) / 2.0 + before;
    for index in 0..count {
        let share = (index as f32 + 0.5) / count as f32;
        let level = min[axis] * (1.0 - share) + max[axis] * share;
        let corner = first + (size + margin) * UVec2::new(index % grid.x, index / grid.x).as_vec2();
        let (slice, panel) = (Slice { field, scale, axes, corners, level }, Area { corner, size });
        canvas.fill(panel, |pixel| {
            SpeedScale::color(scale.share(slice.vector_at((pixel - corner) / size))).extend(1.0)
        });
        slice.draw_arrows(canvas, panel);
        slice.draw_labels(canvas, panel);
    }
}

impl Slice<'_> {
    /// `place` goes from 0, 0 at the top left to 1, 1.
    fn vector_at(&self, place: Vec2) -> Vec3 {
        let within = self.corners[0] * (1.0 - place) + self.corners[1] * place;
        let mut point = [self.level; 3];
        (point[self.axes[0]], point[self.axes[1]]) = within.into();
        self.field.sample(point, [Edge::Clamp; 3]).into()
    }

    fn draw_arrows(&self, canvas: &mut Canvas, panel: Area) {
        let em = canvas.em;
        let counts = (panel.size / (1.35 * em)).round().max(Vec2::ONE);
        let (longest, grid) = ((panel.size / counts).min_element() * 0.9, counts.as_uvec2());
        for index in 0..grid.element_product() {
            let place = (UVec2::new(index % grid.x, index / grid.x).as_vec2() + 0.5) / counts;
            let vector = self.vector_at(place);
            let signs = (self.corners[1] - self.corners[0]).signum();
            let flow = Vec2::new(vector[self.axes[0]], vector[self.axes[1]]) * signs;
            let Some(heading) = flow.as_dvec2().try_normalize() else { continue };
            // By the square root, slow arrows can still be read.
            let arrow = heading.as_vec2() * longest * self.scale.share(flow.extend(0.0)).sqrt();
            let color = if self.scale.share(vector) < 0.55 { Vec3::splat(0.8) } else { PAPER };
            let tip = panel.corner + panel.size * place + arrow / 2.0;
            let barb = |turn: f32| tip - arrow * 0.35 + arrow.perp() * turn;
            for end in [tip - arrow, barb(-0.2), barb(0.2)] {
                canvas.line([tip, end], 0.065 * em, color);
            }
        }
    }

    fn draw_labels(&self, canvas: &mut Canvas, Area { corner, size }: Area) {
        let (gap, [across, down, out]) = (0.3 * canvas.em, self.axes.map(|axis| AXES[axis]));
        let title = format!("{} = {}", out.0, label(self.level));
        canvas.text(&title, corner + Vec2::new(size.x / 2.0, -gap), [0.5, 1.0], INK);
        let texts = |axis: usize, name: &str| {
            [
                (0.0, label(self.corners[0][axis])),
                (0.5, name.into()),
                (1.0, label(self.corners[1][axis])),
            ]
        };
        for (share, text) in texts(0, across.0) {
            canvas.text(
                &text,
                corner + Vec2::new(size.x * share, size.y + gap),
                [share, 0.0],
                across.1,
            );
        }
        for (share, text) in texts(1, down.0) {
            canvas.text(&text, corner + Vec2::new(-gap, size.y * share), [1.0, share], down.1);
        }
    }
}
