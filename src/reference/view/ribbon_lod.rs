//! The twin of `view/ribbon_lod.wesl`.

use glam::{UVec4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::cull::Culled;
use super::present::Stage;
use super::ribbon_curves::INTERPOLATED;
use crate::shared::*;

const MAX_MERGED_PIXELS: f32 = 16.0;
const MERGED_SHIFT_PIXELS: f32 = 0.25;
const MERGED_COLOR_SHARE: f32 = 0.01;

struct Section {
    centre: Vec3,
    side: Vec3,
    color: Vec4,
    along: Vec3,
    width: f32,
    fade: f32,
}

fn section_of(primitive: &Primitive, share: f32) -> Section {
    let ([start, end], fades) = (primitive.colors(), unpack_pair(primitive.fades));
    let Primitive { b, d, along, times, density, .. } = *primitive;
    let room = Vec2::new(b.length() * (1.0 - share), d.length() * share);
    let between = |a: f32, b: f32| a + (b - a) * share;
    Section {
        centre: primitive.a.lerp(primitive.c, share),
        side: primitive.b.lerp(primitive.d, share),
        color: start.lerp(end, share),
        along: Vec3::new(along.x, times.x, times.y)
            .lerp(Vec3::new(along.y, times.z, times.w), share),
        width: room.dot(density) / (room.x + room.y).max(1e-30),
        fade: between(fades.x, fades.y),
    }
}

fn merged(first: &Primitive, last: &Primitive) -> Primitive {
    Primitive {
        c: last.c,
        d: last.d,
        colors: UVec4::new(first.colors.x, first.colors.y, last.colors.z, last.colors.w),
        along: first.along.with_y(last.along.y),
        times: (first.times.xy(), last.times.zw()).into(),
        density: first.density.with_y(last.density.y),
        fades: (first.fades & 0xffff) | (last.fades & 0xffff_0000),
        ..*first
    }
}

fn passes_through(whole: &Primitive, share: f32, wanted: Section, pixel: f32) -> bool {
    let (actual, shift) = (section_of(whole, share), MERGED_SHIFT_PIXELS * pixel);
    let spans = section_of(whole, 1.0).along - section_of(whole, 0.0).along;
    let slips = ((actual.along - wanted.along).abs() - 1e-6) * whole.a.distance(whole.c);
    let color_bound = MERGED_COLOR_SHARE * wanted.color.max(Vec4::splat(0.05));
    actual.centre.distance(wanted.centre) + actual.side.distance(wanted.side) <= shift
        && slips.cmple(shift * spans.abs()).all()
        && (actual.width - wanted.width).abs() <= MERGED_COLOR_SHARE * wanted.width.max(1.0)
        && (actual.color - wanted.color).abs().cmple(color_bound).all()
        && (actual.fade - wanted.fade).abs() <= MERGED_COLOR_SHARE
}

fn merge_run(view: &ViewUniforms, culled: &mut Culled, first: usize, count: usize, density: f32) {
    if culled.keys[first..first + count].contains(&KEY_NOT_DRAWN) {
        return;
    }
    let whole = merged(culled.primitive(first), culled.primitive(first + count - 1));
    let pixel = view.w_at(whole.a).min(view.w_at(whole.c)) / density;
    let fits = |i: usize| {
        let part = culled.primitive(first + i);
        let passes = |end: f32| {
            passes_through(&whole, (i as f32 + end) / count as f32, section_of(part, end), pixel)
        };
        let kind = |it: &Primitive| (it.tiles, it.glow, it.times.y == INTERPOLATED);
        kind(part) == kind(&whole) && passes(0.0) && passes(1.0)
    };
    if whole.a.distance(whole.c) <= MAX_MERGED_PIXELS * pixel && (0..count).all(fits) {
        *culled.primitive_mut(first) = whole;
        culled.keys[first + 1..first + count].fill(KEY_NOT_DRAWN);
    }
}

pub fn merge_ribbons(stage: &Stage, view: &ViewUniforms, culled: &mut Culled) {
    const RUN: usize = MAX_MERGED_SEGMENTS as usize;
    let unmergeable = MaterialFlags::CUSTOM_FRAGMENT
        | MaterialFlags::FRAME_BLEND
        | MaterialFlags::LAYERS
        | MaterialFlags::TUBE;
    for slot in (0..culled.keys.len()).step_by(RUN) {
        let PageHead { role, material, .. } = culled.head(slot);
        if role == ROLE_RIBBON && !material.flags.intersects(unmergeable) {
            let job = stage.list.entries[slot / PAGE_SIZE as usize].job as usize;
            let density = view.pixel_scale.y.abs() * stage.list.jobs[job].resolution;
            for count in [RUN, RUN / 2, RUN / 4] {
                let runs = (slot..slot + RUN).step_by(count);
                runs.for_each(|first| merge_run(view, culled, first, count, density));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::view::cull::cull;
    use crate::scene::DrawList;
    use crate::view::camera::Camera;
    use crate::{Effect, Options, Scene, View};

    /// Counts what is drawn of a ribbon of 32 segments along X, each about `pixels` long.
    fn segments_drawn(pixels: f32, settings: &str) -> usize {
        let json = format!(
            r#"{{ "emitters": [{{ "emission": {{ "count": 33 }}, "ribbon": {{}}, {settings}
            "launch": {{ "velocity": [{{ "value": [0, 330], "draw": "even" }}, 0, 0] }} }}] }}"#
        );
        let mut scene = Scene::on_cpu(&Options::default()).unwrap();
        let effect = scene.load(&Effect::from_json(&json).unwrap()).unwrap();
        scene.spawn(effect, [0.0; 3]).unwrap();
        scene.update(0.1).unwrap();
        scene.run_owed_steps();
        let view = View::look_at([0.0, 0.0, 500.0 / pixels], [0.0; 3], 90.0, [1000; 2]);
        let (mut camera, mut list) =
            (Camera::new(&view, Default::default()).unwrap(), DrawList::default());
        scene.world.list_for(&mut camera, &mut list);
        let keys = cull(&scene.backend.stage(&list), &camera.uniforms, Default::default()).keys;
        keys.into_iter().filter(|&key| key != KEY_NOT_DRAWN).count()
    }

    #[test]
    fn segments_merge_up_to_sixteen_pixels_unless_detail_would_be_lost() {
        assert_eq!([1.0, 3.0, 7.0, 9.0].map(|pixels| segments_drawn(pixels, "")), [4, 8, 16, 32]);
        assert!(segments_drawn(1.0, r##""color": ["#000000", "#ffffff"],"##) >= 30);
        assert!(segments_drawn(1.0, r#""offset": { "value": [0, [-20, 20], 0] },"#) >= 30);
    }
}
