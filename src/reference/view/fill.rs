//! The twin of the fill budget in `view/fill.wesl`.

use glam::Vec2;

use super::cull::Culled;
use super::present::{Slot, Stage};
use super::projection::project;
use crate::shared::*;

const FREE_PIXELS: f32 = 64.0;
const FADING_SHARE: f32 = 0.25;

fn area_of([low, high]: [Vec2; 2]) -> f32 {
    (high - low).element_product()
}

fn pixels_of_primitive(view: &ViewUniforms, primitive: &Primitive, job: &DrawJob) -> f32 {
    let (role, per_unit) = (job.role, view.pixel_scale.y.abs() * job.resolution);
    let Primitive { a, b, c, d, density, .. } = *primitive;
    let sphere = primitive.bounding_sphere(role);
    let w = view.w_at(sphere.truncate()).max(1e-12);
    let bounds = area_of(view.screen_bounds(sphere));
    let area = match role {
        ROLE_MESH => return 0.5 * bounds,
        ROLE_RIBBON => a.distance(c) * (b.length() + d.length()) * per_unit * per_unit,
        _ => 4.0 * density.x * density.y,
    };
    (area / (w * w)).min(bounds)
}

fn cost_bucket(stage: &Stage, view: &ViewUniforms, culled: &Culled, slot: Slot) -> Option<usize> {
    let pixels = match stage.job(slot).role {
        _ if culled.keys[slot.listed] == KEY_NOT_DRAWN => return None,
        ROLE_LIGHT => return None,
        ROLE_SPRITE => {
            let sprite = culled.sprite(slot.listed);
            let corners = project(view, sprite.centre(), sprite.radius).corners();
            area_of(corners.map(|corner| corner.clamp(Vec2::ZERO, view.viewport)))
        }
        _ => pixels_of_primitive(view, culled.primitive(slot.listed), stage.job(slot)),
    };
    let cost = pixels * stage.params(slot).render.fill_cost;
    let bucket = (cost.to_bits() >> 20).saturating_sub(FIRST_BUCKET).min(FILL_BUCKETS - 1);
    (pixels > FREE_PIXELS && cost > 0.0).then_some(bucket as usize)
}

fn bucket_cost(bucket: usize) -> f32 {
    f32::from_bits((FIRST_BUCKET + bucket as u32 + 1) << 20)
}

pub fn apply_fill_budget(stage: &Stage, view: &ViewUniforms, culled: &mut Culled) {
    let with_bucket = |slot| Some((slot, cost_bucket(stage, view, culled, slot)?));
    let counted: Vec<_> = stage.slots().filter_map(with_bucket).collect();
    let mut counts = [0u32; FILL_BUCKETS as usize];
    counted.iter().for_each(|&(_, bucket)| counts[bucket] += 1);

    let mut spent = vec![0.0];
    for (bucket, count) in counts.into_iter().enumerate() {
        spent.push(spent[bucket] + count as f32 * bucket_cost(bucket));
    }

    for (slot, bucket) in counted {
        let rank = random(stage.particle(slot).identity.wrapping_add(1), CHANNEL_DITHER);
        let first = spent[bucket] + bucket_cost(bucket);
        let left = view.fill_budget - (first + (spent[bucket + 1] - first) * rank);
        let fade = saturate(left / (FADING_SHARE * view.fill_budget).max(1e-6));
        let index = slot.listed;
        if fade == 0.0 {
            culled.keys[index] = KEY_NOT_DRAWN;
        } else if stage.job(slot).role == ROLE_SPRITE {
            let pair = &mut culled.sprite_mut(index).blue_alpha;
            *pair = *pair & 0xffff | to_short(from_short(*pair >> 16) * fade) << 16;
        } else {
            let primitive = culled.primitive_mut(index);
            let fades = unpack_pair(primitive.fades) * fade;
            primitive.fades = pack_pair(fades.x, fades.y);
        }
    }
}
