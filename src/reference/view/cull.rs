//! The twin of `view/cull.wesl`. It has no compute rasteriser, since that must give the same
//! picture as the quads.

use bytemuck::Zeroable;
use glam::{Vec2, Vec3, Vec4};

use super::build::JobContext;
use super::fill::apply_fill_budget;
use super::present::{ShownParticle, Slot, Stage};
use super::projection::*;
use super::ribbon_lod::merge_ribbons;
use crate::shared::*;

const PAGE: usize = PAGE_SIZE as usize;

/// What culling writes. Its methods take a slot's index among all the listed pages.
pub struct Culled {
    pub sprite_pages: Vec<SpritePage>,
    pub primitives: Vec<Primitive>,
    pub keys: Vec<u32>,
}

impl Culled {
    pub fn head(&self, slot: usize) -> PageHead {
        self.sprite_pages[slot / PAGE].head
    }

    pub fn sprite(&self, slot: usize) -> &Sprite {
        &self.sprite_pages[slot / PAGE].sprites[slot % PAGE]
    }

    pub fn sprite_mut(&mut self, slot: usize) -> &mut Sprite {
        &mut self.sprite_pages[slot / PAGE].sprites[slot % PAGE]
    }

    pub fn primitive(&self, slot: usize) -> &Primitive {
        &self.primitives[self.head(slot).first_primitive as usize + slot % PAGE]
    }

    pub fn primitive_mut(&mut self, slot: usize) -> &mut Primitive {
        let first = self.head(slot).first_primitive as usize;
        &mut self.primitives[first + slot % PAGE]
    }
}

struct ProjectedSprite {
    centre: Vec3,
    radius: f32,
    fade: f32,
}

impl JobContext<'_> {
    fn project_sprite(&self, shown: &ShownParticle) -> Option<ProjectedSprite> {
        let (view, to_view) = (self.view, Affine::new(self.view.to_view.into(), self.job.origin));
        let centre = transform_point(&to_view, shown.position);
        let mut seen = ProjectedSprite { centre, radius: shown.size * view.size_scale, fade: 1.0 };

        let pixels = project(view, centre, seen.radius).radius.min_element();
        if self.params.material.mask != MASK_SQUARE && pixels < 1.0 {
            seen.radius *= 1.0 / pixels;
            seen.fade = pixels * pixels;
        }
        let footprint = project(view, centre, seen.radius);
        let ([low, high], inverse_w) = (footprint.corners(), footprint.inverse_w);

        let on_screen = high.cmpgt(Vec2::ZERO).all() && low.cmplt(view.viewport).all();
        let depth = plane_at(view.depth_row, centre) * inverse_w;
        let tilt = (view.depth_row.x.abs() + view.depth_row.y.abs()) * (seen.radius * inverse_w);
        let in_range = depth + tilt >= 0.0 && depth - tilt <= 1.0;
        (pixels > 1e-6 && pixels < 1e12 && on_screen && in_range).then_some(seen)
    }

    fn sprite_color(&self, slot: Slot, shown: &ShownParticle, seen: &ProjectedSprite) -> Vec4 {
        let Self { stage, view, params, .. } = *self;
        let color = stage.present_color(slot, shown);
        let glow = 1.0 + stage.tables.evaluate(params.render.emissive, shown.moment).max(0.0);
        let mut rgb = (color.truncate() * glow).clamp(Vec3::ZERO, Vec3::splat(65520.0));
        let mut alpha = color.w.clamp(0.0, 1.0);
        if view.fog != FOG_NONE && self.has(MaterialFlags::FOG) {
            match (params.material.blend, fog_visibility(view, seen.centre)) {
                (BLEND_ALPHA, visibility) => rgb = view.fog_color.lerp(rgb, visibility),
                (_, visibility) => alpha *= visibility,
            }
        }
        if view.encodes_srgb != 0 {
            rgb = encode_srgb(rgb);
        }
        rgb.extend(alpha * seen.fade)
    }

    fn cull_sprite(&self, slot: Slot) -> Option<Sprite> {
        let shown = self.stage.present(slot)?;
        let seen = self.project_sprite(&shown)?;
        let color = self.sprite_color(slot, &shown, &seen);
        (color.w > 0.0).then(|| Sprite::new(seen.centre, seen.radius, color))
    }
}

/// Runs all of a view's kernels before the sort: building, culling, merging and the fill budget.
pub fn cull(stage: &Stage, view: &ViewUniforms) -> Culled {
    let pages = stage.list.entries.len();
    let mut culled = Culled {
        sprite_pages: vec![SpritePage::zeroed(); pages],
        primitives: vec![Primitive::default(); stage.list.primitives as usize],
        keys: vec![KEY_NOT_DRAWN; pages * PAGE],
    };
    for slot in stage.slots() {
        let (job, params, index) = (stage.job(slot), stage.params(slot), slot.listed);
        let first_primitive = job.first_primitive + slot.offset / PAGE_SIZE * PAGE_SIZE;
        let (material, DrawJob { role, group, .. }) = (params.material, *job);
        let head = PageHead { material, role, group, first_primitive, _padding: 0 };
        culled.sprite_pages[index / PAGE].head = head;
        let context = JobContext { stage, view, job, params };
        let primitive = match role {
            ROLE_NONE => None,
            ROLE_SPRITE => {
                if let Some(sprite) = context.cull_sprite(slot) {
                    *culled.sprite_mut(index) = sprite;
                    culled.keys[index] = sort_key(view, group, sprite.z);
                }
                None
            }
            ROLE_RIBBON => context.build_ribbon(slot),
            _ => context.build_primitive(slot),
        };
        if let Some(primitive) = primitive {
            (*culled.primitive_mut(index), culled.keys[index]) = (primitive, primitive.key);
        }
    }
    merge_ribbons(stage, view, &mut culled);
    if view.fill_budget >= 0.0 {
        apply_fill_budget(stage, view, &mut culled);
    }
    culled
}
