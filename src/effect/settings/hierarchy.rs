//! Which emitters are sub-emitters of which.

use std::collections::HashMap;

use super::*;

impl Effect {
    /// For each emitter, the indices of its parent, of that one's parent, and so on.
    pub(crate) fn ancestors(&self) -> Result<Vec<Vec<usize>>, EffectError> {
        let names = Emitter::names(&self.emitters);
        let mut indices = HashMap::new();
        for (index, name) in names.iter().enumerate() {
            if indices.insert(name.as_str(), index).is_some() {
                let cause = format!("two emitters are named `{name}`");
                let error = EffectError::new(Problem::Conflict, cause);
                return Err(error.under("name").at(index).under("emitters"));
            }
        }
        let fault = |index, error: EffectError| {
            error.under("of").under("emission").at(index).under("emitters")
        };
        let parent_of = |index: usize| {
            let emission = &self.emitters[index].emission;
            let Some(trigger) = emission.on else { return Ok(None) };
            let Some(&parent) = indices.get(emission.of.as_str()) else {
                let error = unknown(Problem::Conflict, "emitter", &emission.of, &names);
                return Err(fault(index, error));
            };
            if trigger == Trigger::Collision && !self.emitters[parent].has_surfaces() {
                let cause = format!("`{}` has no colliders to strike", emission.of);
                return Err(fault(index, EffectError::new(Problem::Conflict, cause)));
            }
            if self.emitters[index].inherit.motion && self.emitters[parent].beam.is_some() {
                let cause = format!("`{}` is a beam, which has no motion to inherit", emission.of);
                return Err(fault(index, EffectError::new(Problem::Conflict, cause)));
            }
            Ok(Some(parent))
        };
        let parents: Vec<_> = (0..names.len()).map(parent_of).collect::<Result<_, _>>()?;

        let ancestors_of = |index: usize| {
            let chain = std::iter::successors(parents[index], |&parent| parents[parent]);
            let chain: Vec<_> = chain.take(names.len()).collect();
            if let Some(&looped) = chain.last().filter(|_| chain.len() == names.len()) {
                let cause = format!("`{}` is a sub-emitter of itself", names[looped]);
                Err(fault(looped, EffectError::new(Problem::Conflict, cause)))
            } else if chain.len() > MAX_GENERATIONS {
                let cause = format!("sub-emitters may be nested {MAX_GENERATIONS} deep");
                Err(fault(index, EffectError::new(Problem::OutOfRange, cause)))
            } else {
                Ok(chain)
            }
        };
        (0..names.len()).map(ancestors_of).collect()
    }
}
