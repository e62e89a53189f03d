//! What follows the sites of a mesh that gives particles their colours, or whose vertices move.

use glam::{UVec3, Vec2, Vec3, Vec4};

use super::{GeometryError, Mesh, Part};
use crate::shared::{Site, SiteLink, VertexLook, axes_of_triangle, transform_gradient};

/// What births need of a mesh besides its sites.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Detail {
    pub deforms: bool,
    pub has_colors: bool,
    pub has_uvs: bool,
}

impl Mesh {
    /// Returns the sites with all that follows them, and how many sites those are.
    pub(crate) fn detailed_sites(
        &self,
        part: Part,
        detail: Detail,
    ) -> Result<(Vec<Vec4>, u32), GeometryError> {
        let colors = detail
            .has_colors
            .then(|| self.colors().ok_or(GeometryError::Empty("vertex colours")))
            .transpose()?;
        let uvs = detail
            .has_uvs
            .then(|| self.uvs().ok_or(GeometryError::Empty("texture coordinates")))
            .transpose()?;
        let (mut table, measure) = self.site_table(part)?;
        let links = std::mem::take(&mut table.links);
        let (mut cells, has_looks) = (table.finish(measure)?, detail.has_colors || detail.has_uvs);
        if detail.deforms || has_looks {
            let link = |(site, &vertices): (&Site, &[u32; 3])| {
                let [a, b, c] =
                    vertices.map(|vertex| Vec3::from(self.positions()[vertex as usize]));
                let outward =
                    transform_gradient(&axes_of_triangle(b - a, c - a), site.outward.normalize());
                SiteLink {
                    vertices: UVec3::from(vertices).as_vec3(),
                    outward: outward.extend(0.0),
                    _padding: 0,
                }
            };
            let links: Vec<_> = bytemuck::cast_slice(&cells).iter().zip(&links).map(link).collect();
            cells.extend(bytemuck::cast_slice::<_, Vec4>(&links));
        }
        for vertex in (0..self.positions().len()).filter(|_| has_looks) {
            let color = colors.map_or(Vec4::ONE, |colors| {
                Vec4::from(colors[vertex]).clamp(Vec4::ZERO, Vec4::splat(1e4))
            });
            let uv = uvs.map_or(Vec2::ZERO, |uvs| {
                Vec2::from(uvs[vertex]).clamp(Vec2::splat(-1e6), Vec2::splat(1e6))
            });
            cells.extend(bytemuck::cast::<_, [Vec4; 2]>(VertexLook {
                color,
                uv: uv.extend(0.0).extend(0.0),
            }));
        }
        Ok((cells, links.len() as u32))
    }
}
