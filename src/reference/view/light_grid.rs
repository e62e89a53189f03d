//! The twin of `view/light_grid.wesl`.

use std::collections::HashMap;

use glam::{UVec2, Vec2};

use super::cull::Culled;
use crate::compile::Tables;
use crate::shared::*;

const SHARES_IN_VIEWPORT: f32 = 16384.0;
const MAX_GRID_OPACITY: f32 = 0.75;
const LEAST_CELL_PIXELS: f32 = 2.5 * (LIGHT_CELL_SIDE - 1) as f32;
const LEAST_CELLS: f32 = 0.75;
const MAX_CELLS: f32 = 128.0;

/// The columns and rows of cells of each drawn slot that has a grid, if they share so many.
pub fn allot_light_grids(
    tables: &Tables,
    view: &ViewUniforms,
    (culled, order): (&Culled, &[u32]),
    shared: u32,
) -> HashMap<usize, UVec2> {
    let demand_of = |&index: &u32| {
        let PageHead { role, material: Material { flags, .. }, .. } = culled.head(index as usize);
        let is_matt = flags.intersects(MaterialFlags::LIGHTING)
            && !flags.intersects(
                MaterialFlags::GLOSS
                    | MaterialFlags::CUSTOM_FRAGMENT
                    | MaterialFlags::SIX_WAY
                    | MaterialFlags::MOTION_VECTORS,
            );
        let primitive =
            (role == ROLE_BILLBOARD && is_matt).then(|| culled.primitive(index as usize))?;
        let render = &tables.emitter_params[primitive.row as usize].render;
        let pixels = 2.0 * primitive.density / view.w_at(primitive.a);
        let mut alpha = primitive.colors()[0].w;
        if flags.intersects(MaterialFlags::CLIP) {
            let [_, slope, most] = render.clip_at(alpha);
            alpha = slope * most;
        }
        let opacity = saturate(alpha * render.opacity) * unpack_pair(primitive.fades).x;
        let is_large = pixels.min_element() > LEAST_CELLS * LEAST_CELL_PIXELS;
        let area = (pixels.element_product() / view.viewport.element_product()).min(1.0)
            * SHARES_IN_VIEWPORT;
        let can_have_one =
            is_large && primitive.is_even_billboard(view) && opacity <= MAX_GRID_OPACITY;
        can_have_one.then_some((index as usize, area * opacity.max(0.0625), pixels, render))
    };
    let demands: Vec<_> = order.iter().filter(|_| shared > 0).filter_map(demand_of).collect();
    let total = demands.iter().map(|demand| demand.1.ceil() as u32).sum::<u32>() as f32;
    let grid_of = |(index, share, pixels, render): (usize, f32, Vec2, &RenderParams)| {
        let cell_pixels = (pixels.element_product() / (share * shared as f32 / total)).sqrt();
        let wanted = (pixels / cell_pixels).min(Vec2::splat(MAX_CELLS));
        let size = (wanted + 0.5).as_uvec2();
        let keeps_normals =
            (size * (LIGHT_CELL_SIDE - 1)).cmpge(render.sheets[NORMALS_SHEET as usize].tile).all();
        (keeps_normals && wanted.min_element() >= LEAST_CELLS && cell_pixels >= LEAST_CELL_PIXELS)
            .then_some((index, size))
    };
    demands.into_iter().filter_map(grid_of).collect()
}
