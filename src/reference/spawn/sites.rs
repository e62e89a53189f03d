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
}

impl Bindings<'_> {
    fn site_at(&self, sites: Sites, index: u32) -> Site {
        let at = sites.first + index * word_count::<Site>();
        if sites.are_from_host { self.read(at) } else { load_record(&self.tables.grid_data, at) }
    }

    fn running_sum(&self, sites: Sites, index: u32, sum: usize) -> f32 {
        let site = self.site_at(sites, index);
        [site.cumulative_share, site.cumulative_x, site.cumulative_y, site.cumulative_z][sum]
    }

    fn find_site(&self, sites: Sites, sum: usize, pick: f32) -> Site {
        let (mut index, mut count) = (0, sites.count);
        while count > 1 {
            let middle = index + count / 2;
            if self.running_sum(sites, middle - 1, sum) <= pick {
                index = middle;
            }
            count -= count / 2;
        }
        self.site_at(sites, index)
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
        let Site { corner, u, v, outward, .. } = self.find_site(sites, sum, pick);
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
        let outward = if scale < 0.0 { -outward } else { outward };
        Candidate { position: position * scale, outward, is_normal, chance }
    }
}
