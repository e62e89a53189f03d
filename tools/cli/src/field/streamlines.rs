//! A field's streamlines in its box.

use glam::{Mat3, Vec2, Vec3};
use motes::field::VectorField;

use super::canvas::{AXES, Area, Canvas, FAINT_INK, PAPER, label};
use super::speed_scale::SpeedScale;
use super::tracing::{Point, STEP, Tracer};

const STEPS_BETWEEN_ARROWS: usize = 70;

/// An orthographic view of the box.
struct Lens {
    /// Its columns are right, down and towards the eye.
    axes: Mat3,
    centre: Vec2,
    zoom: f32,
}

/// A piece of a line, to be painted far to near.
struct Stroke {
    nearness: f32,
    ends: [Vec2; 2],
    widths: [f32; 2],
    color: Vec3,
}

/// `from` is a unit vector towards the eye.
pub fn draw(
    canvas: &mut Canvas,
    area: Area,
    field: &VectorField,
    scale: &SpeedScale,
    from: Vec3,
    most: u32,
) {
    let (tracer, em) = (Tracer::new(field, scale), canvas.em);
    let lens = Lens::new(from, tracer.half, area, em);
    let mut strokes = Vec::new();
    for (axis, (_, own_color)) in AXES.into_iter().enumerate() {
        let edges = edges_along(axis, tracer.half);
        let outward = |edge: &[Vec3; 2]| lens.pixel(edge[0].midpoint(edge[1])) - lens.centre;
        // The labelled edge is the lowest or the leftmost, where nothing is in its way.
        let along = (lens.pixel(edges[0][1]) - lens.pixel(edges[0][0])).normalize_or_zero();
        let side = along.perp() * along.perp().dot(Vec2::new(-0.1, 1.0)).signum();
        let rank = |edge: &[Vec3; 2]| outward(edge).dot(side) + 1e-2 * lens.nearness(edge[0]);
        let labelled = edges.iter().copied().max_by(|a, b| rank(a).total_cmp(&rank(b)));
        for edge in edges {
            let is_labelled = Some(edge) == labelled && along != Vec2::ZERO;
            let color = if is_labelled { own_color } else { FAINT_INK };
            strokes.extend(lens.strokes_of_edge(edge, em * 0.08, color));
            if is_labelled {
                let bounds = [field.min()[axis], field.max()[axis]];
                draw_labels(canvas, edge.map(|end| lens.pixel(end)), side, axis, bounds);
            }
        }
    }
    let depth = tracer.half.dot(from.abs());
    for line in tracer.lines(most) {
        strokes.extend(lens.strokes_of_line(&line, depth, em));
    }
    strokes.sort_by(|a, b| a.nearness.total_cmp(&b.nearness));
    strokes.iter().for_each(|stroke| canvas.taper(stroke.ends, stroke.widths, stroke.color));
}

impl Lens {
    fn new(from: Vec3, half: Vec3, area: Area, em: f32) -> Self {
        let right = Vec3::Y.cross(from).try_normalize().unwrap_or(Vec3::X);
        let down = right.cross(from);
        let extent = 2.0 * Vec2::new(half.dot(right.abs()), half.dot(down.abs()));
        let room = area.size - Vec2::new(8.0, 4.5) * em;
        let zoom = (room / extent.max(Vec2::splat(0.1))).min_element();
        Self {
            axes: Mat3::from_cols(right, down, from),
            centre: area.corner + area.size / 2.0,
            zoom,
        }
    }

    fn pixel(&self, place: Vec3) -> Vec2 {
        self.centre + (self.axes.transpose() * place).truncate() * self.zoom
    }

    fn nearness(&self, place: Vec3) -> f32 {
        self.axes.z_axis.dot(place)
    }

    fn strokes_of_edge(
        &self,
        [from, to]: [Vec3; 2],
        width: f32,
        color: Vec3,
    ) -> impl Iterator<Item = Stroke> {
        const PIECES: u8 = 32;
        (0..PIECES).map(move |piece| {
            let ends =
                [piece, piece + 1].map(|end| from.lerp(to, f32::from(end) / f32::from(PIECES)));
            Stroke {
                nearness: self.nearness(ends[0]),
                ends: ends.map(|end| self.pixel(end)),
                widths: [width; 2],
                color,
            }
        })
    }

    /// What is nearer is brighter, and has a dark rim that parts it from what is behind it.
    fn strokes_of_line(&self, line: &[Point], depth: f32, em: f32) -> Vec<Stroke> {
        let mut strokes = Vec::new();
        let first_arrow = (line.len() / 2) % STEPS_BETWEEN_ARROWS;
        for (index, pair) in line.windows(2).enumerate() {
            let (nearness, share) = (self.nearness(pair[0].place), pair[0].share);
            let ends @ [from, to] = [self.pixel(pair[0].place), self.pixel(pair[1].place)];
            let near = 0.5 + 0.5 * nearness / depth.max(0.2);
            let color = PAPER.lerp(SpeedScale::color(share), (0.2 + 1.2 * near).min(1.0));
            let width = em * (0.07 + 0.07 * share);
            let rim = [width + 0.14 * em; 2];
            strokes.push(Stroke {
                nearness: nearness - 4.0 * STEP,
                ends,
                widths: rim,
                color: PAPER,
            });
            strokes.push(Stroke { nearness, ends, widths: [width; 2], color });
            if index % STEPS_BETWEEN_ARROWS == first_arrow {
                let back = (from - to).normalize_or_zero() * 0.5 * em;
                let barb = |turn: f32| [to, to + back + back.perp() * turn];
                let widths = [width * 1.2; 2];
                strokes.extend([-0.45, 0.45].map(|turn| Stroke {
                    nearness,
                    ends: barb(turn),
                    widths,
                    color,
                }));
            }
        }
        strokes
    }
}

/// Each runs from the low end to the high.
fn edges_along(axis: usize, half: Vec3) -> [[Vec3; 2]; 4] {
    let [along, u, v] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3] * half);
    [u + v, u - v, v - u, -u - v].map(|middle| [middle - along, middle + along])
}

fn draw_labels(
    canvas: &mut Canvas,
    [low, high]: [Vec2; 2],
    side: Vec2,
    axis: usize,
    bounds: [f32; 2],
) {
    let ((name, color), em) = (AXES[axis], canvas.em);
    let anchor = 0.5 - side / side.abs().max_element() / 2.0;
    let mut write =
        |text: &str, place: Vec2| canvas.text(text, place + side * 0.5 * em, anchor, color);
    if low.distance(high) < 8.0 * em {
        return write(
            &format!("{name} {}..{}", label(bounds[0]), label(bounds[1])),
            low.midpoint(high),
        );
    }
    // Two axes meet at each corner, so the numbers keep a little away from it.
    let inward = (high - low).normalize() * 1.2 * em;
    write(&label(bounds[0]), low + inward);
    write(name, low.midpoint(high));
    write(&label(bounds[1]), high - inward);
}
