//! The twin of `view/cull.wesl`. It has no compute rasteriser, since that must give the same
//! picture as the quads.

use bytemuck::Zeroable;
use glam::{Vec2, Vec3, Vec4};

use super::build::JobContext;
use super::faces::build_faces;
use super::fill::apply_fill_budget;
use super::mask::{SPRITE_MARGIN, sprite_shape};
use super::material_values::evaluate_materials;
use super::present::{ShownParticle, Slot, Stage};
use super::projection::*;
use super::ribbon_lod::merge_ribbons;
use super::roulette::Blending;
use crate::shared::*;

const PAGE: usize = PAGE_SIZE as usize;
const CROWDED_SLOTS: usize = 65536;
const ALIGNED_PIXELS: f32 = 8.0;
const SPLAT_RADIUS: f32 = 4.0;

/// What culling writes. Its methods take a slot's index among all the listed pages.
pub struct Culled {
    pub sprite_pages: Vec<SpritePage>,
    pub primitives: Vec<Primitive>,
    pub keys: Vec<u32>,
    pub values: Vec<Vec4>,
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
        match self.head(slot) {
            PageHead { role: ROLE_FACES, .. } => {
                &self.primitives[self.sprite(slot).red_green as usize]
            }
            head => &self.primitives[head.first_primitive as usize + slot % PAGE],
        }
    }

    pub fn primitive_mut(&mut self, slot: usize) -> &mut Primitive {
        let first = self.head(slot).first_primitive as usize;
        &mut self.primitives[first + slot % PAGE]
    }
}

struct ProjectedSprite {
    centre: Vec3,
    radius: f32,
    footprint: Footprint,
}

impl JobContext<'_> {
    fn project_sprite(&self, shown: &ShownParticle) -> Option<ProjectedSprite> {
        let (view, to_view) = (self.view, Affine::new(self.view.to_view.into(), self.job.origin));
        let centre = transform_point(&to_view, shown.position);
        let radius = shown.size * view.size_scale;
        let footprint = project(view, centre, radius);

        let (pixels, reach) = (footprint.radius.min_element(), footprint.radius + SPRITE_MARGIN);
        let on_screen = (footprint.centre + reach).cmpgt(Vec2::ZERO).all()
            && (footprint.centre - reach).cmplt(view.viewport).all();
        let depth = plane_at(view.depth_row, centre) * footprint.inverse_w;
        let tilt =
            (view.depth_row.x.abs() + view.depth_row.y.abs()) * (radius * footprint.inverse_w);
        let in_range = depth + tilt >= 0.0 && depth - tilt <= 1.0;
        let is_seen = pixels > 1e-6 && pixels < 1e12 && on_screen && in_range;
        is_seen.then_some(ProjectedSprite { centre, radius, footprint })
    }

    fn align_to_pixels(&self, seen: &mut ProjectedSprite, color: &mut Vec4) {
        let Footprint { centre: was, radius, inverse_w } = seen.footprint;
        let width = (2.0 * radius.y).max(1.0);
        let nearest = (width + 0.501).floor();
        let peak = color.w * color.with_w(1.0).max_element();
        let would_clip = peak * (width * width) > nearest * nearest;
        let whole = if would_clip { (width - 0.001).ceil() } else { nearest };
        let scale = whole / width;
        let centre = (was - 0.5 * whole + 0.501).floor() + 0.5 * whole;
        seen.centre += ((centre - was) / (self.view.pixel_scale * inverse_w)).extend(0.0);
        seen.radius *= scale;
        seen.footprint = Footprint { centre, radius: radius * scale, inverse_w };
        color.w = (color.w / (scale * scale)).min(1.0);
    }

    fn sprite_color(&self, slot: Slot, shown: &ShownParticle, centre: Vec3) -> Vec4 {
        let Self { stage, view, params, .. } = *self;
        let color = stage.present_color(slot, shown);
        let glow = 1.0 + stage.tables.evaluate(params.render.emissive, shown.moment).max(0.0);
        let mut rgb = (color.truncate() * glow).clamp(Vec3::ZERO, Vec3::splat(65520.0));
        let mut alpha = color.w.clamp(0.0, 1.0);
        if view.fog != FOG_NONE && self.has(MaterialFlags::FOG) {
            match (params.material.blend, fog_visibility(view, centre)) {
                (BLEND_ALPHA, visibility) => rgb = view.fog_color.lerp(rgb, visibility),
                (_, visibility) => alpha *= visibility,
            }
        }
        if view.encodes_srgb != 0 {
            rgb = encode_srgb(rgb);
        }
        rgb.extend(alpha)
    }

    fn cull_sprite(&self, slot: Slot, blending: Blending) -> Option<Sprite> {
        let shown = self.stage.present(slot)?;
        let mut seen = self.project_sprite(&shown)?;
        let mut color = self.sprite_color(slot, &shown, seen.centre);
        let Material { mask, blend, .. } = self.params.material;
        let is_crowded = self.stage.list.entries.len() * PAGE >= CROWDED_SLOTS;
        if is_crowded && mask == MASK_SQUARE && 2.0 * seen.footprint.radius.y < ALIGNED_PIXELS {
            self.align_to_pixels(&mut seen, &mut color);
        }
        let is_small = seen.footprint.radius.max_element() <= SPLAT_RADIUS;
        let is_splat = blending.has_splats && blend == BLEND_ADDITIVE && is_small;
        if blending.is_coarse && !is_splat {
            let fade = sprite_shape(self.view, &seen.footprint, mask).fade;
            color.w *= self.roulette(color.with_w(color.w * fade), shown.moment.identity);
        }
        (color.w > 0.0).then(|| Sprite::new(seen.centre, seen.radius, color))
    }
}

/// Runs all of a view's kernels before the sort: building, culling, merging, the fill budget,
/// the values of materials, and faces.
pub fn cull(stage: &Stage, view: &ViewUniforms, blending: Blending) -> Culled {
    let pages = stage.list.entries.len();
    let mut culled = Culled {
        sprite_pages: vec![SpritePage::zeroed(); pages],
        primitives: vec![Primitive::default(); stage.list.primitives as usize],
        keys: vec![KEY_NOT_DRAWN; pages * PAGE],
        values: vec![Vec4::ZERO; stage.list.value_words as usize],
    };
    for slot in stage.slots() {
        let (job, params, index) = (stage.job(slot), stage.params(slot), slot.listed);
        let page = (index / PAGE) as u32 - job.emitter.slots.first_entry;
        let first_primitive = job.first_primitive + page * PAGE_SIZE;
        let (material, DrawJob { role, group, has_faces, .. }) = (params.material, *job);
        let head = PageHead { material, role, group, first_primitive, has_faces };
        culled.sprite_pages[index / PAGE].head = head;
        let context = JobContext { stage, view, job, params };
        let primitive = match role {
            ROLE_NONE | ROLE_FACES => None,
            ROLE_SPRITE => {
                if let Some(sprite) = context.cull_sprite(slot, blending) {
                    *culled.sprite_mut(index) = sprite;
                    culled.keys[index] = sort_key(view, group, sprite.z);
                }
                None
            }
            ROLE_RIBBON => context.build_ribbon(slot),
            ROLE_BILLBOARD => context
                .build_primitive(slot)
                .and_then(|it| context.billboard_roulette(it, blending)),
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
    if stage.list.value_words > 0 {
        evaluate_materials(stage, &mut culled);
    }
    if stage.list.has_faces {
        build_faces(stage, view, &mut culled);
    }
    culled
}
