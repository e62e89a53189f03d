//! The effects that a scene has loaded, and their tables.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::{EmitterInstance, Instance};
use crate::compile::sheet::Format;
use crate::compile::{Asset, EmitterProgram, Program, Tables, TablesBuilder};
use crate::shared::SceneTag;
use crate::{EffectId, Error};

#[derive(Clone)]
pub(super) struct Loaded {
    pub program: Arc<Program>,
    /// The seed of the next instance that isn't given one.
    pub spawned: u64,
}

#[derive(Default)]
pub(super) struct Library {
    effects: BTreeMap<EffectId, Loaded>,
    pub tag: SceneTag,
    next_id: u64,
    tables: Arc<Tables>,
    /// Each emitter's row, by the address of its program. It is `None` while the tables are stale.
    rows: Option<HashMap<usize, u32>>,
}

impl Library {
    pub fn new() -> Self {
        Self { tag: SceneTag::unique(), ..Self::default() }
    }

    pub fn get(&self, id: EffectId) -> Result<&Loaded, Error> {
        self.tag.check("effect", id.1)?;
        self.effects.get(&id).ok_or(Error::StaleEffect(id))
    }

    pub fn count_spawn(&mut self, id: EffectId) {
        self.effects.entry(id).and_modify(|loaded| loaded.spawned += 1);
    }

    pub fn add(&mut self, program: Arc<Program>) -> EffectId {
        self.next_id += 1;
        let id = EffectId(self.next_id, self.tag);
        self.set(id, Loaded { program, spawned: 0 });
        id
    }

    pub fn set(&mut self, id: EffectId, loaded: Loaded) {
        self.effects.insert(id, loaded);
        self.invalidate();
    }

    pub fn remove(&mut self, id: EffectId) -> Result<(), Error> {
        self.get(id)?;
        self.effects.remove(&id);
        self.invalidate();
        Ok(())
    }

    pub fn invalidate(&mut self) {
        self.rows = None;
    }

    /// The tables, unless they are stale.
    pub fn tables(&self) -> Option<&Tables> {
        self.rows.as_ref().map(|_| &*self.tables)
    }

    pub fn effects(&self) -> &BTreeMap<EffectId, Loaded> {
        &self.effects
    }

    /// The emitters of the loaded effects, then those that only old particles still use.
    pub fn emitters<'a>(
        &'a self,
        instances: &'a [Instance],
    ) -> impl Iterator<Item = &'a Arc<EmitterProgram>> {
        self.loaded().chain(retired(instances).map(|emitter| &emitter.program))
    }

    pub fn loaded(&self) -> impl Iterator<Item = &Arc<EmitterProgram>> {
        self.programs().flat_map(|program| &program.emitters)
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.effects.values().map(|loaded| &*loaded.program)
    }

    fn assets(&self, instances: &[Instance]) -> Vec<Arc<Asset>> {
        distinct(self.emitters(instances).flat_map(|emitter| emitter.assets()))
    }

    /// Gives an instance's emitters their rows, unless a rebuild is due that will.
    pub fn assign_rows(&self, instance: &mut Instance) {
        let Some(rows) = &self.rows else { return };
        for emitter in &mut instance.emitters {
            emitter.row = rows[&address(&emitter.program)];
        }
    }

    /// Returns new tables if the old ones are stale. This is done on demand, so that loading many
    /// effects builds them once.
    pub fn rebuild(
        &mut self,
        instances: &mut [Instance],
        step_seconds: f64,
    ) -> Option<Arc<Tables>> {
        if self.rows.is_some() {
            return None;
        }
        let assets = self.assets(instances);
        let atlases = Format::ALL.map(|format| {
            let atlas = self.tables.atlases[format as usize].updated(format, &assets);
            Arc::new(atlas.expect("loading checks that the sheets fit"))
        });
        let (mut builder, mut rows) = (TablesBuilder::new(step_seconds, atlases), HashMap::new());
        for emitter in self.emitters(instances) {
            rows.entry(address(emitter)).or_insert_with(|| builder.add(emitter));
        }
        self.rows = Some(rows);
        self.tables = Arc::new(builder.finish(&self.tables));
        instances.iter_mut().for_each(|instance| self.assign_rows(instance));
        Some(self.tables.clone())
    }
}

/// The emitters that a replacement has left to die out.
pub(super) fn retired(instances: &[Instance]) -> impl Iterator<Item = &EmitterInstance> {
    instances.iter().flat_map(|instance| &instance.emitters).filter(|emitter| emitter.is_retired)
}

fn address<T>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).addr()
}

pub(super) fn distinct<'a, T: 'a>(items: impl Iterator<Item = &'a Arc<T>>) -> Vec<Arc<T>> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(address(item))).cloned().collect()
}
