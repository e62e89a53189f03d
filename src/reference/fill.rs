//! The twin of `fill.wgsl`'s budget.

use glam::Vec2;

use super::card::{Card, unpack_pair};
use super::cull::Culled;
use super::math::{from_short, pack_pair, saturate, to_short};
use super::present::{Slot, Stage};
use super::random::{CHANNEL_DITHER, random};
use super::sprite::{KEY_NOT_DRAWN, project};
use crate::program::look::*;
use crate::program::records::{PAGE_SIZE, shared_constants};
use crate::scene::lens::Lens;

shared_constants! {
    FILL_BUCKETS = 320;
    FIRST_BUCKET = 123 * 8;
}

const FREE_PIXELS: f32 = 64.0;
const FADING_SHARE: f32 = 0.25;

fn area_of([low, high]: [Vec2; 2]) -> f32 {
    (high - low).element_product()
}

fn pixels_of_card(lens: &Lens, card: &Card, role: u32) -> f32 {
    let ball = card.ball(role);
    let (w, around) = (lens.w_at(ball.truncate()).max(1e-12), area_of(lens.box_around(ball)));
    let area = match role {
        ROLE_MESH => return 0.5 * around,
        ROLE_STRIP => {
            card.a.distance(card.c)
                * (card.b.length() + card.d.length())
                * card.density.y
                * card.density.y
        }
        _ => 4.0 * card.density.x * card.density.y,
    };
    (area / (w * w)).min(around)
}

fn bucket_of(stage: &Stage, lens: &Lens, culled: &Culled, slot: Slot) -> Option<usize> {
    let pixels = match stage.job(slot).role {
        _ if culled.keys[slot.listed] == KEY_NOT_DRAWN => return None,
        ROLE_LIGHT => return None,
        ROLE_SPRITE => {
            let sprite = culled.sprite(slot.listed);
            let seen = project(lens, sprite.centre(), sprite.radius);
            area_of(
                [-seen.radius, seen.radius]
                    .map(|side| (seen.centre + side).clamp(Vec2::ZERO, lens.viewport)),
            )
        }
        role => pixels_of_card(lens, culled.card(slot.listed), role),
    };
    let cost = pixels * stage.emitter(slot).look.fill_cost;
    let bucket = (cost.to_bits() >> 20).saturating_sub(FIRST_BUCKET).min(FILL_BUCKETS - 1);
    (pixels > FREE_PIXELS && cost > 0.0).then_some(bucket as usize)
}

fn price_of(bucket: usize) -> f32 {
    f32::from_bits((FIRST_BUCKET + bucket as u32 + 1) << 20)
}

pub fn keep_to_budget(stage: &Stage, lens: &Lens, culled: &mut Culled) {
    let weigh = |slot| Some((slot, bucket_of(stage, lens, culled, slot)?));
    let weighed: Vec<_> = stage.slots().filter_map(weigh).collect();
    let mut counts = [0u32; FILL_BUCKETS as usize];
    weighed.iter().for_each(|&(_, bucket)| counts[bucket] += 1);

    let mut spent = vec![0.0];
    for (bucket, count) in counts.into_iter().enumerate() {
        spent.push(spent[bucket] + count as f32 * price_of(bucket));
    }

    for (slot, bucket) in weighed {
        let page = stage.list.entries[slot.listed / PAGE_SIZE as usize].page;
        let luck = random(page * PAGE_SIZE + slot.offset % PAGE_SIZE, CHANNEL_DITHER);
        let first = spent[bucket] + price_of(bucket);
        let left = lens.fill_budget - (first + (spent[bucket + 1] - first) * luck);
        let fade = saturate(left / (FADING_SHARE * lens.fill_budget).max(1e-6));
        let index = slot.listed;
        if fade == 0.0 {
            culled.keys[index] = KEY_NOT_DRAWN;
        } else if stage.job(slot).role == ROLE_SPRITE {
            let pair = &mut culled.sprite_mut(index).blue_alpha;
            *pair = *pair & 0xffff | to_short(from_short(*pair >> 16) * fade) << 16;
        } else {
            let card = culled.card_mut(index);
            let fades = unpack_pair(card.fades) * fade;
            card.fades = pack_pair(fades.x, fades.y);
        }
    }
}
