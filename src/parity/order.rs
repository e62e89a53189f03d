//! Comparing the sprites and cards of a view, and the order in which they are drawn.

use std::fmt::Debug;

use glam::{Vec3, Vec4};

use super::report::Findings;
use super::state::error;
use super::{Check, Mismatch, Report, Tolerance};
use crate::headless::offscreen::Offscreen;
use crate::program::look::{ROLE_LIGHT, ROLE_SPRITE, ROLE_STRIP};
use crate::program::records::PAGE_SIZE;
use crate::reference::card::{Card, unpack_pair};
use crate::reference::cull::Culled;
use crate::reference::present::Stage;
use crate::reference::sort::sort;
use crate::reference::sprite::{KEY_NOT_DRAWN, Sprite, key_in};
use crate::scene::lens::Lens;
use crate::scene::{DrawList, World};
use crate::{Error, ParticleId};

/// Two steps of a short float.
const COLOR_TOLERANCE: f32 = 1e-3;
/// A card's axes come of differences between positions, which lose digits.
const AXIS_TOLERANCE: f32 = 1e-2;

/// What the GPU has made of its first view.
pub(super) struct Drawn {
    culled: Culled,
    order: Vec<u32>,
}

impl Drawn {
    pub fn read(gpu: &Offscreen, lens: &Lens, list: &DrawList) -> Result<Self, Error> {
        let backend = &gpu.scene.backend;
        let view = &backend.views[0];
        let count = gpu.read::<u32>(backend.sorter.totals(), 1)?[0].min(view.slots);
        let order: Vec<u32> = gpu.read(&view.order, count as usize)?;
        let mut culled = Culled {
            sprite_pages: gpu.read(&view.sprites, (view.slots / PAGE_SIZE) as usize)?,
            cards: gpu.read(&view.cards, list.cards as usize)?,
            keys: vec![KEY_NOT_DRAWN; view.slots as usize],
        };
        // From the GPU's own sprites, so that a last bit of depth can't upset the order.
        for index in order.iter().filter(|&&index| index < view.slots).map(|&index| index as usize)
        {
            let head = culled.head(index);
            culled.keys[index] = match head.role {
                ROLE_SPRITE => key_in(lens, head.group, culled.sprite(index).z),
                _ => culled.card(index).key,
            };
        }
        Ok(Self { culled, order })
    }
}

pub(super) struct Judge<'a> {
    pub world: &'a World,
    pub stage: &'a Stage<'a>,
    pub tolerance: &'a Tolerance,
}

/// Something of a sprite or card, and how far the GPU's may be from it.
type Attribute = (&'static str, Vec4, Vec4);

impl Judge<'_> {
    pub fn compare(&self, expected: &Culled, drawn: &Drawn, report: &mut Report) {
        self.compare_sprites(expected, drawn, report);
        let sorted = sort(&drawn.culled.keys, self.stage.list.needs_order());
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

    fn compare_sprites(
        &self,
        expected: &Culled,
        Drawn { culled: actual, order }: &Drawn,
        report: &mut Report,
    ) {
        let mut findings = Findings::default();
        for (index, (&expected_key, &key)) in expected.keys.iter().zip(&actual.keys).enumerate() {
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
            let [head, actual_head] = [expected, actual].map(|culled| culled.head(index));
            if head != actual_head {
                findings.fault(|| mismatch("material", &head, &actual_head));
                continue;
            }
            let [a, b] = [expected, actual].map(|culled| match head.role {
                ROLE_SPRITE => self.of_sprite(culled.sprite(index)),
                role => self.of_card(culled.card(index), role),
            });
            let differs = |((_, a, bound), (_, b, _)): &(Attribute, Attribute)| {
                error(a / bound, b / bound, 1.0) > 1.0
            };
            if let Some(((name, a, _), (_, b, _))) = a.into_iter().zip(b).find(differs) {
                findings.stray(|| mismatch(name, &a.to_array(), &b.to_array()));
            }
        }
        findings.conclude(order.len(), self.tolerance, report);
    }

    fn of_sprite(&self, sprite: &Sprite) -> Vec<Attribute> {
        let place = self.near(sprite.centre(), sprite.radius);
        vec![
            ("position in view", sprite.centre().extend(0.0), place),
            ("radius", Vec4::X * sprite.radius, place),
            color("color", sprite.color()),
        ]
    }

    fn of_card(&self, card: &Card, role: u32) -> Vec<Attribute> {
        let place = self.near(card.a, card.ball(role).w);
        let axis =
            |name, axis: Vec3| (name, axis.extend(0.0), place + AXIS_TOLERANCE * axis.length());
        let position = ("position in view", card.a.extend(0.0), place);
        if role == ROLE_LIGHT {
            return vec![position, color("light", card.b.extend(card.c.x))];
        }
        let ([start, end], [fades, glow]) =
            (card.colors(), [card.fades, card.glow].map(unpack_pair));
        let tiles = Vec4::new(
            (card.tiles & 0xffff) as f32,
            (card.tiles >> 16) as f32,
            card.along.x,
            card.along.y,
        );
        vec![
            position,
            axis("first axis", card.b),
            if role == ROLE_STRIP {
                ("end", card.c.extend(0.0), place)
            } else {
                axis("second axis", card.c)
            },
            axis("third axis", card.d),
            color("color", start),
            color("color at the end", end),
            ("fade", Vec4::new(fades.x, fades.y, glow.x, 0.0), Vec4::splat(AXIS_TOLERANCE)),
            color("emissive", Vec4::X * glow.y),
            ("place in the texture", tiles, Vec4::splat(AXIS_TOLERANCE)),
            color("parameters", card.parameters),
        ]
    }

    fn near(&self, centre: Vec3, radius: f32) -> Vec4 {
        Vec4::splat(((centre.length() + radius) * self.tolerance.single_step).max(1e-30))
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
            particle: slot
                .map(|slot| ParticleId::of(self.stage, &self.world.owners(self.stage.list), slot)),
            attribute: attribute.into(),
            expected: format!("{expected:?}"),
            actual: format!("{actual:?}"),
        }
    }
}

fn color(name: &'static str, color: Vec4) -> Attribute {
    (name, color, color.abs().max(Vec4::splat(0.05)) * COLOR_TOLERANCE)
}
