//! The twin of `cull.wgsl`. It has no compute rasteriser, whose picture must be that of the quads.

use bytemuck::Zeroable;
use glam::{Vec2, Vec3, Vec4};

use super::card::Card;
use super::dress::Dresser;
use super::fill::keep_to_budget;
use super::fuse::fuse;
use super::math::transform_point;
use super::present::{Presence, Slot, Stage};
use super::sprite::*;
use crate::program::look::*;
use crate::program::records::{Affine, BLEND_ALPHA, MASK_SQUARE, PAGE_SIZE};
use crate::scene::lens::{FOG_NONE, Lens};

const PAGE: usize = PAGE_SIZE as usize;

/// Slots are counted through the list's pages.
pub struct Culled {
    pub sprite_pages: Vec<SpritePage>,
    pub cards: Vec<Card>,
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

    pub fn card(&self, slot: usize) -> &Card {
        &self.cards[self.head(slot).first_card as usize + slot % PAGE]
    }

    pub fn card_mut(&mut self, slot: usize) -> &mut Card {
        let first = self.head(slot).first_card as usize;
        &mut self.cards[first + slot % PAGE]
    }
}

struct Sighting {
    centre: Vec3,
    radius: f32,
    fade: f32,
}

fn sight(lens: &Lens, origin: Vec3, shown: &Presence, mask: u32) -> Option<Sighting> {
    let centre = transform_point(&Affine::new(lens.to_view, origin), shown.position);
    let mut seen = Sighting { centre, radius: shown.size * lens.size_scale, fade: 1.0 };

    let pixels = project(lens, centre, seen.radius).radius.min_element();
    if mask != MASK_SQUARE && pixels < 1.0 {
        seen.radius *= 1.0 / pixels;
        seen.fade = pixels * pixels;
    }
    let Footprint { centre: middle, radius, inverse_w } = project(lens, centre, seen.radius);

    let on_screen =
        (middle + radius).cmpgt(Vec2::ZERO).all() && (middle - radius).cmplt(lens.viewport).all();
    let depth = plane_at(lens.depth_row, centre) * inverse_w;
    let tilt = (lens.depth_row.x.abs() + lens.depth_row.y.abs()) * (seen.radius * inverse_w);
    let in_range = depth + tilt >= 0.0 && depth - tilt <= 1.0;
    (pixels > 1e-6 && pixels < 1e12 && on_screen && in_range).then_some(seen)
}

fn shade(stage: &Stage, lens: &Lens, slot: Slot, shown: &Presence, seen: &Sighting) -> Vec4 {
    let (emitter, color) = (stage.emitter(slot), stage.present_color(slot, shown));
    let glow = 1.0 + stage.tables.evaluate(emitter.look.emissive, shown.moment).max(0.0);
    let mut rgb = (color.truncate() * glow).clamp(Vec3::ZERO, Vec3::splat(65520.0));
    let mut alpha = color.w.clamp(0.0, 1.0);
    if lens.fog != FOG_NONE && emitter.material.looks & LOOK_FOGGED != 0 {
        match (emitter.material.blend, clarity_at(lens, seen.centre)) {
            (BLEND_ALPHA, clear) => rgb = lens.fog_color.lerp(rgb, clear),
            (_, clear) => alpha *= clear,
        }
    }
    if lens.encodes_srgb != 0 {
        rgb = encode_srgb(rgb);
    }
    rgb.extend(alpha * seen.fade)
}

fn cull_sprite(stage: &Stage, lens: &Lens, slot: Slot) -> Option<Sprite> {
    let shown = stage.present(slot)?;
    let seen = sight(lens, stage.job(slot).origin, &shown, stage.emitter(slot).material.mask)?;
    let color = shade(stage, lens, slot, &shown, &seen);
    (color.w > 0.0).then(|| Sprite::new(seen.centre, seen.radius, color))
}

/// With the kernels that make cards, and the fill budget.
pub fn cull(stage: &Stage, lens: &Lens) -> Culled {
    let pages = stage.list.entries.len();
    let mut culled = Culled {
        sprite_pages: vec![SpritePage::zeroed(); pages],
        cards: vec![Card::default(); stage.list.cards as usize],
        keys: vec![KEY_NOT_DRAWN; pages * PAGE],
    };
    for slot in stage.slots() {
        let (job, emitter, index) = (stage.job(slot), stage.emitter(slot), slot.listed);
        let first_card = job.first_card + slot.offset / PAGE_SIZE * PAGE_SIZE;
        culled.sprite_pages[index / PAGE].head =
            PageHead { material: emitter.material, role: job.role, group: job.group, first_card };
        let dresser = Dresser { stage, lens, job, emitter };
        let card = match job.role {
            ROLE_NONE => None,
            ROLE_SPRITE => {
                if let Some(sprite) = cull_sprite(stage, lens, slot) {
                    (*culled.sprite_mut(index), culled.keys[index]) =
                        (sprite, key_in(lens, job.group, sprite.z));
                }
                None
            }
            ROLE_STRIP => dresser.join(slot),
            _ => dresser.pose(slot),
        };
        if let Some(card) = card {
            (*culled.card_mut(index), culled.keys[index]) = (card, card.key);
        }
    }
    fuse(lens, &mut culled);
    if lens.fill_budget >= 0.0 {
        keep_to_budget(stage, lens, &mut culled);
    }
    culled
}
