//! The twin of `fuse.wgsl`.

use glam::{UVec4, Vec3, Vec4};

use super::card::{Card, unpack_pair};
use super::cull::Culled;
use super::sprite::KEY_NOT_DRAWN;
use crate::program::look::{LOOK_CUSTOM, LOOK_FRAME_BLEND, ROLE_STRIP};
use crate::program::records::shared_constants;
use crate::scene::lens::Lens;

shared_constants! {
    LONGEST_RUN = 8;
}

const LONGEST_FUSED_PIXELS: f32 = 16.0;
const FUSED_SHIFT_PIXELS: f32 = 0.25;
const FUSED_COLOR_SHARE: f32 = 0.01;

struct Section {
    centre: Vec3,
    side: Vec3,
    color: Vec4,
    along: f32,
    fade: f32,
}

fn section_of(card: &Card, share: f32) -> Section {
    let ([start, end], fades) = (card.colors(), unpack_pair(card.fades));
    let between = |a: f32, b: f32| a + (b - a) * share;
    Section {
        centre: card.a.lerp(card.c, share),
        side: card.b.lerp(card.d, share),
        color: start.lerp(end, share),
        along: between(card.along.x, card.along.y),
        fade: between(fades.x, fades.y),
    }
}

fn fused(first: &Card, last: &Card) -> Card {
    Card {
        c: last.c,
        d: last.d,
        colors: UVec4::new(first.colors.x, first.colors.y, last.colors.z, last.colors.w),
        along: first.along.with_y(last.along.y),
        fades: (first.fades & 0xffff) | (last.fades & 0xffff_0000),
        ..*first
    }
}

fn passes_through(whole: &Card, share: f32, wanted: Section, pixel: f32) -> bool {
    let (has, shift) = (section_of(whole, share), FUSED_SHIFT_PIXELS * pixel);
    let color_bound = FUSED_COLOR_SHARE * wanted.color.max(Vec4::splat(0.05));
    has.centre.distance(wanted.centre) + has.side.distance(wanted.side) <= shift
        && (has.along - wanted.along).abs() * whole.a.distance(whole.c)
            <= shift * (whole.along.y - whole.along.x).abs()
        && (has.color - wanted.color).abs().cmple(color_bound).all()
        && (has.fade - wanted.fade).abs() <= FUSED_COLOR_SHARE
}

fn fuse_run(lens: &Lens, culled: &mut Culled, first: usize, count: usize) {
    if culled.keys[first..first + count].contains(&KEY_NOT_DRAWN) {
        return;
    }
    let whole = fused(culled.card(first), culled.card(first + count - 1));
    let pixel = lens.w_at(whole.a).min(lens.w_at(whole.c)) / whole.density.y;
    let fits = |i: usize| {
        let part = culled.card(first + i);
        let passes = |end: f32| {
            passes_through(&whole, (i as f32 + end) / count as f32, section_of(part, end), pixel)
        };
        (part.tiles, part.glow) == (whole.tiles, whole.glow) && passes(0.0) && passes(1.0)
    };
    if whole.a.distance(whole.c) <= LONGEST_FUSED_PIXELS * pixel && (0..count).all(fits) {
        *culled.card_mut(first) = whole;
        culled.keys[first + 1..first + count].fill(KEY_NOT_DRAWN);
    }
}

pub fn fuse(lens: &Lens, culled: &mut Culled) {
    const RUN: usize = LONGEST_RUN as usize;
    for slot in (0..culled.keys.len()).step_by(RUN) {
        let head = culled.head(slot);
        if head.role != ROLE_STRIP || head.material.looks & (LOOK_CUSTOM | LOOK_FRAME_BLEND) != 0 {
            continue;
        }
        for count in [RUN, RUN / 2, RUN / 4] {
            (slot..slot + RUN)
                .step_by(count)
                .for_each(|first| fuse_run(lens, culled, first, count));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::cull::cull;
    use crate::scene::DrawList;
    use crate::scene::lens::Camera;
    use crate::{Effect, Options, Scene, View};

    /// Of a ribbon of 32 segments along X, each of which is about `pixels` long.
    fn segments_drawn(pixels: f32, settings: &str) -> usize {
        let json = format!(
            r#"{{ "emitters": [{{ "emission": {{ "count": 33 }}, "ribbon": {{}}, {settings}
            "launch": {{ "velocity": [{{ "value": [0, 330], "draw": "even" }}, 0, 0] }} }}] }}"#
        );
        let mut scene = Scene::on_cpu(&Options::default()).unwrap();
        let effect = scene.load(&Effect::from_json(&json).unwrap()).unwrap();
        scene.spawn(effect, [0.0; 3]).unwrap();
        scene.update(0.1).unwrap();
        scene.settle();
        let view = View::look_at([0.0, 0.0, 500.0 / pixels], [0.0; 3], 90.0, [1000; 2]);
        let (mut camera, mut list) = (Camera::new(&view).unwrap(), DrawList::default());
        scene.world.list_for(&mut camera, &mut list);
        let keys = cull(&scene.backend.stage(&list), &camera.lens).keys;
        keys.into_iter().filter(|&key| key != KEY_NOT_DRAWN).count()
    }

    #[test]
    fn runs_are_as_long_as_sixteen_pixels_allow_unless_there_is_detail_to_lose() {
        assert_eq!([1.0, 3.0, 7.0, 9.0].map(|pixels| segments_drawn(pixels, "")), [4, 8, 16, 32]);
        assert!(segments_drawn(1.0, r##""color": ["#000000", "#ffffff"],"##) >= 30);
        assert!(segments_drawn(1.0, r#""offset": { "value": [0, [-20, 20], 0] },"#) >= 30);
    }
}
