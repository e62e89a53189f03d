//! Comparing the sprites and primitives of a view, and the order in which they are drawn.

use glam::{Vec3, Vec4};

use super::report::Values;
use super::specimen::error;
use super::{Check, Mismatch, Report, Tolerance};
use crate::gpu::view::bank_size;
use crate::headless::offscreen::Offscreen;
use crate::reference::sort::sort;
use crate::reference::view::cull::Culled;
use crate::reference::view::present::Stage;
use crate::reference::view::projection::sort_key;
use crate::reference::view::ribbon_curves::INTERPOLATED;
use crate::scene::{DrawList, World};
use crate::shared::*;
use crate::{Error, ParticleId};

/// This is two steps of a short float.
const COLOR_TOLERANCE: f32 = 1e-3;
/// A primitive's axes come from differences between positions, which lose digits.
const AXIS_TOLERANCE: f32 = 1e-2;

/// What the GPU has made of its first view.
pub(super) struct Drawn {
    culled: Culled,
    order: Vec<u32>,
}

impl Drawn {
    pub async fn read(
        gpu: &Offscreen,
        uniforms: &ViewUniforms,
        list: &DrawList,
    ) -> Result<Self, Error> {
        let backend = &gpu.scene.backend;
        let view = &backend.views[0];
        let count = gpu.read::<u32>(backend.sorter.totals(), 1).await?[0].min(view.slots);
        let order: Vec<u32> = gpu.read(&view.order, count as usize).await?;
        let mut primitives = Vec::new();
        for bank in &view.banks {
            let rest = list.primitives as usize - primitives.len();
            let count = rest.min(bank_size(backend.context.largest_binding) as usize);
            primitives.append(&mut gpu.read(&bank.primitives, count).await?);
        }
        let mut culled = Culled {
            sprite_pages: gpu.read(&view.sprites, (view.slots / PAGE_SIZE) as usize).await?,
            primitives,
            keys: vec![KEY_NOT_DRAWN; view.slots as usize],
            values: Vec::new(),
        };
        // Keys are made from the GPU's own sprites, so that a last bit of depth can't upset the
        // order.
        for index in order.iter().filter(|&&i| i < view.slots).map(|&i| i as usize) {
            let head = culled.head(index);
            culled.keys[index] = match head.role {
                ROLE_SPRITE | ROLE_FACES => sort_key(uniforms, head.group, culled.sprite(index).z),
                _ => culled.primitive(index).key,
            };
        }
        Ok(Self { culled, order })
    }
}

pub(super) struct Checker<'a> {
    pub world: &'a World,
    pub stage: &'a Stage<'a>,
    pub tolerance: &'a Tolerance,
}

/// The name and value of a part of a sprite or primitive, and how far the GPU's may be from it.
type Field = (&'static str, Vec4, Vec4);

impl Checker<'_> {
    pub fn compare(&self, expected: &Culled, drawn: &Drawn, report: &mut Report) {
        self.compare_sprites(expected, drawn, report);
        let sorted = sort(&drawn.culled.keys, self.stage);
        let is_misplaced = |&place: &usize| sorted.get(place) != drawn.order.get(place);
        if let Some(place) = (0..drawn.order.len()).find(is_misplaced) {
            let index = drawn.order[place];
            let due = sorted.iter().position(|&other| other == index);
            let due = due.map_or("none".into(), |due| due.to_string());
            let (name, index) = ("place in the order", index as usize);
            let mismatch = self.mismatch(Check::Order, index, name, [&due, &place]);
            report.note(|| Mismatch { expected: due, ..mismatch });
        }
    }

    fn compare_sprites(&self, expected: &Culled, drawn: &Drawn, report: &mut Report) {
        let Drawn { culled: actual, order } = drawn;
        let mut findings = Findings::default();
        for (index, (&expected_key, &key)) in expected.keys.iter().zip(&actual.keys).enumerate() {
            let mismatch = |name, pair: Values| self.mismatch(Check::Sprites, index, name, pair);
            let [is_due, is_drawn] = [expected_key, key].map(|key| key != KEY_NOT_DRAWN);
            if is_due != is_drawn {
                findings.stray(|| mismatch("drawn", [&is_due, &is_drawn]));
            }
            if !(is_due && is_drawn) {
                continue;
            }
            let [head, actual_head] = [expected, actual].map(|culled| culled.head(index));
            if head != actual_head {
                findings.fault(|| mismatch("material", [&head, &actual_head]));
                continue;
            }
            // A last bit can decide whether a segment's curves are left to its pixels, and so what its
            // numbers mean. Its picture is the same either way.
            let is_interpolated = |culled: &Culled| culled.primitive(index).times.y == INTERPOLATED;
            if self.tolerance.strays > 0.0
                && head.role == ROLE_RIBBON
                && is_interpolated(expected) != is_interpolated(actual)
            {
                continue;
            }
            let [a, b] = [expected, actual].map(|culled| match head.role {
                ROLE_SPRITE => self.sprite_fields(culled.sprite(index)),
                ROLE_FACES => self.face_fields(culled.sprite(index)),
                role => self.primitive_fields(culled.primitive(index), role),
            });
            let differs = |((_, a, bound), (_, b, _)): &(Field, Field)| {
                error(a / bound, b / bound, 1.0) > 1.0
            };
            if let Some(((name, a, _), (_, b, _))) = a.into_iter().zip(b).find(differs) {
                findings.stray(|| mismatch(name, [&a.to_array(), &b.to_array()]));
            }
        }
        findings.conclude(order.len(), self.tolerance, report);
    }

    fn sprite_fields(&self, sprite: &Sprite) -> Vec<Field> {
        let place = self.position_bound(sprite.centre(), sprite.radius);
        vec![
            ("position in view", sprite.centre().extend(0.0), place),
            ("radius", Vec4::X * sprite.radius, place),
            color("color", sprite.color()),
        ]
    }

    fn face_fields(&self, face: &Sprite) -> Vec<Field> {
        let place = self.position_bound(face.centre(), 0.0) / AXIS_TOLERANCE.sqrt();
        vec![("face's middle", face.centre().extend(0.0), place)]
    }

    fn primitive_fields(&self, primitive: &Primitive, role: u32) -> Vec<Field> {
        let Primitive { a, b, c, d, tiles, along, .. } = *primitive;
        let place = self.position_bound(a, primitive.bounding_sphere(role).w);
        let axis = |name, v: Vec3| (name, v.extend(0.0), place + AXIS_TOLERANCE * v.length());
        let position = ("position in view", a.extend(0.0), place);
        if role == ROLE_LIGHT {
            return vec![position, color("light", b.extend(c.x))];
        }
        let [start, end] = primitive.colors();
        let [fades, glow] = [primitive.fades, primitive.glow].map(unpack_pair);
        // A billboard has its place in the light map there, which may be any.
        let along = along * f32::from(role != ROLE_BILLBOARD);
        let tiles = Vec4::new((tiles & 0xffff) as f32, (tiles >> 16) as f32, along.x, along.y);
        let is_ribbon = role == ROLE_RIBBON;
        vec![
            position,
            axis("first axis", b),
            if is_ribbon { ("end", c.extend(0.0), place) } else { axis("second axis", c) },
            axis("third axis", d),
            color("color", start),
            color("color at the end", end),
            ("fade", Vec4::new(fades.x, fades.y, glow.x, 0.0), Vec4::splat(AXIS_TOLERANCE)),
            color("emissive", Vec4::X * glow.y),
            ("place in the texture", tiles, Vec4::splat(AXIS_TOLERANCE)),
            color("times of curves", primitive.times),
            color(
                "width",
                if is_ribbon { primitive.density.extend(0.0).extend(0.0) } else { Vec4::ZERO },
            ),
        ]
    }

    fn position_bound(&self, centre: Vec3, radius: f32) -> Vec4 {
        Vec4::splat(((centre.length() + radius) * self.tolerance.single_step).max(1e-30))
    }

    fn mismatch(&self, check: Check, index: usize, name: &str, values: Values) -> Mismatch {
        let Self { world, stage, .. } = *self;
        let slot = stage.slots().find(|slot| slot.listed == index);
        let particle = slot.map(|slot| ParticleId::of(stage, &world.owners(stage.list), slot));
        Mismatch { particle, ..Mismatch::new(check, world.latest_step(), name, values) }
    }
}

fn color(name: &'static str, color: Vec4) -> Field {
    (name, color, color.abs().max(Vec4::splat(0.05)) * COLOR_TOLERANCE)
}

/// The differences that one comparison finds among many particles.
#[derive(Default)]
struct Findings {
    first: Option<Mismatch>,
    strays: usize,
    is_fatal: bool,
}

impl Findings {
    /// Notes a difference that rounding can't explain.
    fn fault(&mut self, mismatch: impl FnOnce() -> Mismatch) {
        if !std::mem::replace(&mut self.is_fatal, true) {
            self.first = Some(mismatch());
        }
    }

    fn stray(&mut self, mismatch: impl FnOnce() -> Mismatch) {
        self.strays += 1;
        self.first.get_or_insert_with(mismatch);
    }

    fn conclude(self, compared: usize, tolerance: &Tolerance, report: &mut Report) {
        let is_too_much = self.is_fatal || self.strays as f32 > tolerance.strays * compared as f32;
        if let Some(mismatch) = self.first.filter(|_| is_too_much) {
            report.note(|| mismatch);
        }
    }
}
