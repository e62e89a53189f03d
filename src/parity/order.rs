//! Comparing the sprites of a view, and the order in which they are drawn.

use std::fmt::Debug;

use glam::Vec4;

use super::report::Findings;
use super::state::error;
use super::{Check, Mismatch, Report, Tolerance};
use crate::headless::offscreen::Offscreen;
use crate::program::records::{BLEND_MULTIPLY, PAGE_SIZE};
use crate::reference::cull::Culled;
use crate::reference::present::Stage;
use crate::reference::sort::sort;
use crate::reference::sprite::{KEY_MULTIPLY, KEY_NOT_DRAWN, SpritePage, depth_key, sprite_at};
use crate::scene::World;
use crate::scene::lens::Camera;
use crate::{Error, ParticleId};

/// Two steps of a short float.
const COLOR_TOLERANCE: f32 = 1e-3;

/// What the GPU has made of its first view.
pub(super) struct Drawn {
    sprite_pages: Vec<SpritePage>,
    order: Vec<u32>,
}

impl Drawn {
    pub fn read(gpu: &Offscreen) -> Result<Self, Error> {
        let backend = &gpu.scene.backend;
        let view = &backend.views[0];
        let count = gpu.read::<u32>(backend.sorter.totals(), 1)?[0].min(view.slots);
        Ok(Self {
            sprite_pages: gpu.read(&view.sprites, (view.slots / PAGE_SIZE) as usize)?,
            order: gpu.read(&view.order, count as usize)?,
        })
    }
}

pub(super) struct Judge<'a> {
    pub world: &'a World,
    pub camera: &'a Camera,
    pub stage: &'a Stage<'a>,
    pub tolerance: &'a Tolerance,
}

impl Judge<'_> {
    pub fn compare(&self, expected: &Culled, drawn: &Drawn, report: &mut Report) {
        // From the GPU's own sprites, so that a last bit of depth can't upset the order.
        let mut keys = vec![KEY_NOT_DRAWN; expected.keys.len()];
        for index in
            drawn.order.iter().map(|&index| index as usize).filter(|&i| i < expected.keys.len())
        {
            let (sprite, material) = sprite_at(&drawn.sprite_pages, index);
            keys[index] = match material.blend {
                BLEND_MULTIPLY => KEY_MULTIPLY,
                _ => depth_key(&self.camera.lens, sprite.z),
            };
        }
        self.compare_sprites(expected, drawn, &keys, report);

        let sorted = sort(&keys, self.stage.list.needs_order());
        if let Some(place) =
            (0..drawn.order.len()).find(|&place| sorted.get(place) != drawn.order.get(place))
        {
            let index = drawn.order[place];
            let due = sorted.iter().position(|&other| other == index);
            let due = due.map_or("none".into(), |due| due.to_string());
            report.note(|| {
                self.mismatch(
                    Check::Order,
                    index as usize,
                    "place in the order",
                    &format_args!("{due}"),
                    &place,
                )
            });
        }
    }

    fn compare_sprites(&self, expected: &Culled, drawn: &Drawn, keys: &[u32], report: &mut Report) {
        let mut findings = Findings::default();
        for (index, (&expected_key, &key)) in expected.keys.iter().zip(keys).enumerate() {
            let mismatch = |name, a: &dyn Debug, b: &dyn Debug| {
                self.mismatch(Check::Sprites, index, name, a, b)
            };
            let [is_due, is_drawn] = [expected_key, key].map(|key| key != KEY_NOT_DRAWN);
            if is_due != is_drawn {
                findings.stray(|| mismatch("drawn", &is_due, &is_drawn));
            }
            if !(is_due && is_drawn) {
                continue;
            }
            let (a, a_material) = sprite_at(&expected.sprite_pages, index);
            let (b, b_material) = sprite_at(&drawn.sprite_pages, index);
            let scale = a.centre().length() + a.radius;
            let color_scale = a.color().max(Vec4::splat(0.05));
            if a_material != b_material {
                findings.fault(|| mismatch("material", &a_material, &b_material));
            } else if error(a.centre().extend(0.0), b.centre().extend(0.0), scale)
                > self.tolerance.single_step
            {
                findings.stray(|| {
                    mismatch("position in view", &a.centre().to_array(), &b.centre().to_array())
                });
            } else if error(Vec4::X * a.radius, Vec4::X * b.radius, scale)
                > self.tolerance.single_step
            {
                findings.stray(|| mismatch("radius", &a.radius, &b.radius));
            } else if ((a.color() - b.color()).abs() / color_scale).max_element() > COLOR_TOLERANCE
            {
                findings.stray(|| mismatch("color", &a.color().to_array(), &b.color().to_array()));
            }
        }
        findings.conclude(drawn.order.len(), self.tolerance, report);
    }

    fn mismatch(
        &self,
        check: Check,
        index: usize,
        attribute: &str,
        expected: &dyn Debug,
        actual: &dyn Debug,
    ) -> Mismatch {
        let slot = self.stage.slots().find(|slot| slot.listed == index);
        Mismatch {
            check,
            step: self.world.latest_step(),
            particle: slot.map(|slot| {
                ParticleId::of(self.stage, &self.world.owners(Some(self.camera)), slot)
            }),
            attribute: attribute.into(),
            expected: format!("{expected:?}"),
            actual: format!("{actual:?}"),
        }
    }
}
