//! The twin of `common/particle.wesl` and `common/pages.wesl`.

use glam::{UVec4, Vec4};

use super::value::Moment;
use crate::scene::pass_data::PassData;
use crate::shared::*;

pub type Pool = [UVec4];

pub fn pool_address(page: u32, column: u32, offset: u32) -> usize {
    let first = (page % (1 << PAGE_BITS) * PAGE_COLUMNS + column) * PAGE_SIZE
        + (page >> PAGE_BITS) % PAGE_SIZE;
    (first + (offset & ((PAGE_SIZE - 1) >> (page >> FOLD_SHIFT)))) as usize
}

fn attribute_address(data: &PassData, entry: PageEntry, bit: u32, offset: u32) -> usize {
    let (page, column) = entry.attributes.place_of(bit);
    let page = data.words()[(entry.attribute_pages + page / 4) as usize][page as usize % 4];
    pool_address(page, column, offset)
}

pub fn identity_of(emitter: &EmitterState, offset: u32, born: u32) -> u32 {
    let key =
        emitter.generation(born).map_or(emitter.key, |step| hash(emitter.key.wrapping_add(step)));
    identify(key, emitter.slots.first_serial.wrapping_add(offset))
}

impl ParticleState {
    pub fn newborn(born: u32, lifetime: u32, identity: u32) -> Self {
        Self::new(ParticleCore { born, lifetime, ..ParticleCore::default() }, identity)
    }

    pub fn vacant(emitter: &EmitterState) -> Self {
        Self::newborn(emitter.clock.now.wrapping_sub(VACANT_AGE), 0, 0)
    }

    /// The age units from the end of the step until its death.
    pub fn time_to_live(&self, emitter: &EmitterState) -> i32 {
        self.lifespan(emitter).wrapping_sub(self.age(emitter)) as i32
    }

    pub fn holds_place(&self, emitter: &EmitterState) -> bool {
        self.time_to_live(emitter) > 0 && self.lifetime != 0
    }

    /// The bytes of each word of these attributes, with the word's bit.
    fn words_of(&mut self, stored: Attributes) -> impl Iterator<Item = (&mut [u8], u32)> {
        let attributes = self.attributes_mut().filter(move |&(it, _)| stored.contains(it));
        attributes.flat_map(|(it, bytes)| bytes.chunks_mut(16).zip(it.bits().trailing_zeros()..))
    }

    pub fn load(
        pool: &Pool,
        data: &PassData,
        emitter: &EmitterState,
        entry: PageEntry,
        offset: u32,
    ) -> Self {
        let words = [0, 1, 2].map(|column| pool[pool_address(entry.page, column, offset)]);
        let core: ParticleCore = bytemuck::cast(words);
        let mut particle = Self::new(core, identity_of(emitter, offset, core.born));
        if !entry.attributes.is_empty() {
            for (bytes, bit) in particle.words_of(entry.attributes) {
                let word = &pool[attribute_address(data, entry, bit, offset)];
                bytes.copy_from_slice(&bytemuck::bytes_of(word)[..bytes.len()]);
            }
        }
        if entry.attributes.contains(Attributes::ID) {
            particle.identity = particle.id.identity;
        }
        particle
    }

    pub fn store(mut self, pool: &mut Pool, data: &PassData, entry: PageEntry, offset: u32) {
        for (word, column) in bytemuck::cast::<_, [UVec4; 3]>(self.core).into_iter().zip(0..) {
            pool[pool_address(entry.page, column, offset)] = word;
        }
        for (bytes, bit) in self.words_of(entry.attributes) {
            let word = &mut pool[attribute_address(data, entry, bit, offset)];
            bytemuck::bytes_of_mut(word)[..bytes.len()].copy_from_slice(bytes);
        }
    }

    /// The age at the end of the last step. It wraps around for a particle that is not yet born.
    pub fn age(&self, emitter: &EmitterState) -> u32 {
        emitter.clock.now.wrapping_sub(self.born)
    }

    pub fn lifespan(&self, emitter: &EmitterState) -> u32 {
        let extended = self.lifetime.wrapping_add(emitter.extra_lifetime);
        let natural = if self.age(emitter) < extended { extended } else { self.lifetime };
        natural.min(self.history.death)
    }

    fn stored_at(&self, emitter: &EmitterState, age: u32) -> [Vec4; 2] {
        let leg = emitter.attributes.contains(Attributes::EARLIER_0).then(|| self.leg(emitter));
        let Some(leg) = leg.filter(|leg| age < leg.end && leg.start < leg.end) else {
            return [self.latest_0, self.latest_1];
        };
        let back = (leg.end - age.max(leg.start)) as f32 * (1.0 / (leg.end - leg.start) as f32);
        [(self.earlier_0, self.latest_0), (self.earlier_1, self.latest_1)]
            .map(|(earlier, latest)| latest + (earlier - latest) * back)
    }

    /// The moment as values need it, with the emitter's inputs from `data`.
    pub fn moment_in<'a>(
        &self,
        data: &'a PassData,
        emitter: &EmitterState,
        age: u32,
    ) -> Moment<'a> {
        Moment {
            inputs: data.inputs(emitter.inputs),
            stored: self.stored_at(emitter, age),
            ..self.moment_at(emitter, age)
        }
    }

    pub fn moment_at(&self, emitter: &EmitterState, age: u32) -> Moment<'static> {
        let lifetime = self.lifetime.max(1) as f32;
        Moment {
            identity: self.identity,
            life: age as f32 * (1.0 / lifetime),
            phase: (self.size_phase & 0xffff) as f32 * 1.5259022e-5,
            lifetime: lifetime * emitter.clock.unit_seconds,
            rank: self.rank,
            ..Moment::default()
        }
    }
}
