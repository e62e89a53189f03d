//! The twin of `spawn/sites.wesl`.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::solids::{Candidate, Solid};
use super::stretch::{EVEN, lengths};
use crate::reference::common::value::round_robin;
use crate::reference::update::job::Bindings;
use crate::shared::*;

#[derive(Clone, Copy, Default)]
pub struct Sites {
    pub first: u32,
    pub count: u32,
    pub are_from_host: bool,
    pub deformation: u32,
    pub time: f32,
}

impl Bindings<'_> {
    fn table_record<T: bytemuck::Pod>(&self, sites: Sites, word: u32) -> T {
        let at = sites.first + word;
        if sites.are_from_host { self.read(at) } else { load_record(&self.tables.grid_data, at) }
    }

    fn site_at(&self, sites: Sites, index: u32) -> Site {
        self.table_record(sites, index * word_count::<Site>())
    }

    fn running_sum(&self, sites: Sites, index: u32, sum: usize) -> f32 {
        let site = self.site_at(sites, index);
        [site.cumulative_share, site.cumulative_x, site.cumulative_y, site.cumulative_z][sum]
    }

    fn find_site(&self, sites: Sites, sum: usize, pick: f32) -> u32 {
        let (mut index, mut count) = (0, sites.count);
        while count > 1 {
            let middle = index + count / 2;
            if self.running_sum(sites, middle - 1, sum) <= pick {
                index = middle;
            }
            count -= count / 2;
        }
        index
    }

    fn texel_at(&self, shape: &Shape, at: Vec2) -> Vec4 {
        if shape.picture.x == 0 {
            return Vec4::ONE;
        }
        let texel = at.as_uvec2().min(shape.picture - 1);
        self.tables.grid_data[(shape.first_texel + texel.y * shape.picture.x + texel.x) as usize]
    }

    fn color_on_mesh(&self, shape: &Shape, sites: Sites, link: &SiteLink, shares: Vec3) -> Vec4 {
        let (mut color, mut uv) = (Vec4::ZERO, Vec2::ZERO);
        for corner in 0..3 {
            let vertex = link.vertices[corner] as u32 * word_count::<VertexLook>();
            let look: VertexLook =
                self.table_record(sites, sites.count * word_count::<(Site, SiteLink)>() + vertex);
            color += look.color * shares[corner];
            uv += look.uv.xy() * shares[corner];
        }
        let within = uv.map(|x| if (x - 0.5).abs() < 0.501 { saturate(x) } else { x - x.floor() });
        color * self.texel_at(shape, within * shape.picture.as_vec2())
    }

    fn deform(&self, candidate: &mut Candidate, sites: Sites, link: &SiteLink, shares: Vec3) {
        let deformation: Deformation = self.read(sites.deformation);
        let share = (deformation.share.x + deformation.share.y * sites.time).max(0.0);
        candidate.position = Vec3::ZERO;
        let [a, b, c] = [0, 1, 2].map(|corner| {
            let [earlier, later] = [deformation.earlier, deformation.later].map(|first| {
                let given: Vec4 = self.read(first + link.vertices[corner] as u32);
                if deformation.is_z_up != 0 {
                    Vec3::new(given.x, given.z, -given.y)
                } else {
                    given.xyz()
                }
            });
            let point = earlier + (later - earlier) * share;
            candidate.position += point * shares[corner];
            candidate.velocity += (later - earlier) * (shares[corner] * deformation.per_second);
            point
        });
        let outward = transform_vector(&axes_of_triangle(b - a, c - a), link.outward.xyz());
        candidate.outward = normalize_or(outward, link.outward.xyz());
    }

    fn on_image(&self, candidate: &mut Candidate, shape: &Shape, site: &Site, along: Vec2) {
        let size = shape.picture.as_vec2();
        let run = site.u.x * size.x;
        let inward = (along.x * run).max(0.25).min(run - 0.25);
        let corner = Vec2::new(site.corner.x, -site.corner.y) * size.x + size * 0.5;
        candidate.color = self.texel_at(shape, corner + Vec2::new(inward, -0.5)).with_w(1.0);
        candidate.position = site.corner + site.u * along.x + site.v * along.y;
    }

    pub fn on_mesh(
        &self,
        sites: Sites,
        solid: &Solid,
        identity: u32,
        along: Vec2,
        rank: BurstRank,
    ) -> Candidate {
        let (kind, stretch, scale) = (solid.shape.kind, &solid.stretch, solid.extent.x);
        let measure = if kind == SHAPE_MESH_SURFACE { &stretch.normals } else { &stretch.axes };
        let gains = if kind == SHAPE_MESH_VOLUME { 1.0 - stretch.spans } else { lengths(measure) };
        let last = self.site_at(sites, sites.count - 1);
        let totals = Vec4::new(1.0, last.cumulative_x, last.cumulative_y, last.cumulative_z);
        let weights = gains * totals.yzw();
        let total = weights.x + weights.y + weights.z;
        let is_by_axis = total > 0.0 && !stretch.is_similarity();
        let axis_pick = random(identity, CHANNEL_SHAPE_FACE) * total;
        let axis =
            usize::from(axis_pick >= weights.x) + usize::from(axis_pick >= weights.x + weights.y);
        let sum = if is_by_axis { 1 + axis } else { 0 };

        let pick = match kind {
            SHAPE_PIECES => {
                (round_robin(rank, sites.count) as f32 + 0.5) * (1.0 / sites.count as f32)
            }
            _ => random(identity, CHANNEL_SHAPE_C) * totals[sum],
        };
        let index = self.find_site(sites, sum, pick);
        let site @ Site { corner, u, v, outward, .. } = self.site_at(sites, index);
        let mut chance = 1.0;
        if is_by_axis && kind != SHAPE_MESH_VOLUME {
            let size = if kind == SHAPE_MESH_SURFACE { outward } else { u };
            let most = dot(size.abs(), gains);
            chance = magnitude(transform_vector(measure, size)) * (EVEN * (1.0 / most));
        }

        let folded = if along.x + along.y > 1.0 { 1.0 - along } else { along };
        let on_triangle = corner + u * folded.x + v * folded.y;
        let position = if v == Vec3::ZERO { corner + u * along.x } else { on_triangle };
        let is_normal = dot(outward, outward) < 2.0;
        let outward = if is_normal { outward } else { outward * 0.5 };
        let mut candidate = Candidate { is_normal, ..Candidate::new(position, outward, chance) };
        if kind == SHAPE_IMAGE {
            self.on_image(&mut candidate, solid.shape, &site, along);
        }
        if self.has(Features::MESH_COLORS | Features::DEFORMING_MESH) {
            let link = &self.table_record(
                sites,
                sites.count * word_count::<Site>() + index * word_count::<SiteLink>(),
            );
            let on_edge = Vec2::new(if u == Vec3::ZERO { 0.0 } else { along.x }, 0.0);
            let others = if v == Vec3::ZERO { on_edge } else { folded };
            let shares = Vec3::new(1.0 - (others.x + others.y), others.x, others.y);
            if self.has(Features::MESH_COLORS) {
                candidate.color = self.color_on_mesh(solid.shape, sites, link, shares);
            }
            if sites.deformation != 0 {
                self.deform(&mut candidate, sites, link, shares);
            }
        }
        let Candidate { position, outward, velocity, .. } = candidate;
        let outward = if scale < 0.0 { -outward } else { outward };
        Candidate { position: position * scale, outward, velocity: velocity * scale, ..candidate }
    }
}
