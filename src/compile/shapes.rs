//! The meshes that are built in.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, DVec4, dvec2};

use crate::effect::{ModelShape, RingModel};
use crate::geometry::{GeometryError, Mesh};

#[derive(Clone, Copy)]
struct Vertex {
    position: DVec3,
    normal: DVec3,
    color: DVec4,
}

/// A radius and a height, the normal in the same terms, and a colour.
type Outline = (DVec2, DVec2, DVec4);

#[derive(Default)]
struct Builder {
    vertices: Vec<(Vertex, DVec2)>,
    triangles: Vec<[u32; 3]>,
}

impl Builder {
    /// Adds a grid with rows at these values of V. From its front, U goes right and V down.
    fn sheet(&mut self, columns: u32, rows: &[f64], at: impl Fn(f64, usize) -> Vertex) {
        let first = self.vertices.len() as u32;
        for (row, &v) in rows.iter().enumerate() {
            let us = (0..=columns).map(|column| f64::from(column) / f64::from(columns));
            self.vertices.extend(us.map(|u| (at(u, row), dvec2(u, v))));
        }
        for (row, column) in
            (1..rows.len() as u32).flat_map(|row| (0..columns).map(move |it| (row, it)))
        {
            let below = first + row * (columns + 1) + column;
            let above = below - columns - 1;
            for triangle in [[above, below, below + 1], [above, below + 1, above + 1]] {
                let [a, b, c] = triangle.map(|index| self.vertices[index as usize].0.position);
                self.triangles.extend(((b - a).cross(c - a).length() > 1e-12).then_some(triangle));
            }
        }
    }

    fn lathe(
        &mut self,
        segments: u32,
        turns: f64,
        rows: &[f64],
        outline: impl Fn(usize) -> Outline,
    ) {
        self.sheet(segments, rows, |u, row| {
            // A whole turn ends on the very points that it began with.
            let ((sin, cos), (point, normal, color)) =
                (((u * turns).fract() * 2.0 * PI).sin_cos(), outline(row));
            let [position, normal] =
                [point, normal].map(|it| DVec3::new(it.x * cos, it.y, -it.x * sin));
            Vertex { position, normal, color }
        });
    }

    fn straight(&mut self, segments: u32, rows: u32, [from, to]: [DVec2; 2]) {
        let rows = evenly(rows);
        self.lathe(segments, 1.0, &rows, |row| {
            (from.lerp(to, rows[row]), (to - from).perp().normalize(), DVec4::ONE)
        });
    }

    fn ball(&mut self, segments: u32, share: f64) {
        let rows = evenly((f64::from(segments) * share / 2.0).ceil() as u32);
        self.lathe(segments, 1.0, &rows, |row| {
            let normal = DVec2::from((rows[row] * share * PI).sin_cos());
            (normal / 2.0, normal, DVec4::ONE)
        });
    }

    fn ring(&mut self, ring: &RingModel) {
        let [from, to] = [dvec2(ring.inner_radius, 0.0), dvec2(ring.outer_radius, ring.height)];
        let ([inner, middle, outer], at) =
            (ring.colors.map(|color| DVec4::from(color.0)), ring.middle);
        let rows = [0.0, at / 2.0, at, at.midpoint(1.0), 1.0];
        let colors = [inner, inner.midpoint(middle), middle, middle.midpoint(outer), outer];
        let normal = (to - from).perp().normalize();
        self.lathe(ring.segments, ring.arc / 360.0, &rows, |row| {
            (from.lerp(to, rows[row]), normal, colors[row])
        });
    }

    fn square(&mut self, cells: u32, [normal, up]: [DVec3; 2], distance: f64) {
        let rows = evenly(cells);
        self.sheet(cells, &rows, |u, row| {
            let position =
                normal * distance + up.cross(normal) * (u - 0.5) + up * (0.5 - rows[row]);
            Vertex { position, normal, color: DVec4::ONE }
        });
    }

    fn drum(&mut self, segments: u32, top: f64, has_caps: bool) {
        let corners = [dvec2(0.0, 0.5), dvec2(top, 0.5), dvec2(0.5, -0.5), dvec2(0.0, -0.5)];
        self.straight(segments, segments.div_ceil(4), [corners[1], corners[2]]);
        for cap in [[corners[0], corners[1]], [corners[2], corners[3]]] {
            if has_caps && cap[0] != cap[1] {
                self.straight(segments, 1, cap);
            }
        }
    }
}

fn evenly(parts: u32) -> Vec<f64> {
    (0..=parts).map(|part| f64::from(part) / f64::from(parts)).collect()
}

impl ModelShape {
    pub(super) fn mesh(&self) -> Result<Mesh, GeometryError> {
        let mut built = Builder::default();
        match self {
            Self::RingModel(ring) => built.ring(ring),
            Self::CylinderModel(it) => built.drum(it.segments, 0.5, it.caps),
            Self::ConeModel(it) => built.drum(it.segments, 0.0, it.caps),
            Self::SphereModel(it) => built.ball(it.segments, 1.0),
            Self::HemisphereModel(it) => built.ball(it.segments, 0.5),
            Self::QuadModel(it) => built.square(it.segments, [DVec3::Z, DVec3::Y], 0.0),
            Self::BoxModel(_) => {
                for normal in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                    let up = if normal.y == 0.0 { DVec3::Y } else { DVec3::Z * -normal.y };
                    built.square(1, [normal, up], 0.5);
                }
            }
        }
        let all = || built.vertices.iter();
        Mesh::new(
            all().map(|it| it.0.position.as_vec3().into()).collect(),
            built.triangles.clone(),
        )?
        .with_normals(all().map(|it| it.0.normal.as_vec3().into()).collect())?
        .with_colors(all().map(|it| it.0.color.as_vec4().into()).collect())?
        .with_uvs(all().map(|it| it.1.as_vec2().into()).collect())
    }
}
