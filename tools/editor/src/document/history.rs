//! Undo and redo, by keeping whole states. An effect is small, and nothing can be left out of one.

use super::State;

const MOST_STEPS: usize = 500;

pub struct History {
    /// Changes to this become one step at the next [`commit`](Self::commit).
    pub present: State,
    committed: State,
    past: Vec<State>,
    future: Vec<State>,
}

impl History {
    pub fn new(present: State) -> Self {
        Self { committed: present.clone(), present, past: Vec::new(), future: Vec::new() }
    }

    pub fn commit(&mut self) {
        if self.present != self.committed {
            self.past.push(std::mem::replace(&mut self.committed, self.present.clone()));
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
            self.future.clear();
        }
    }

    pub fn step_to(&mut self, state: State) {
        self.commit();
        self.present = state;
        self.commit();
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        self.commit();
        if let Some(state) = self.past.pop() {
            self.future.push(std::mem::replace(&mut self.present, state.clone()));
            self.committed = state;
        }
    }

    pub fn redo(&mut self) {
        self.commit();
        if let Some(state) = self.future.pop() {
            self.past.push(std::mem::replace(&mut self.present, state.clone()));
            self.committed = state;
        }
    }

    pub fn states_mut(&mut self) -> impl Iterator<Item = &mut State> {
        [&mut self.present, &mut self.committed]
            .into_iter()
            .chain(&mut self.past)
            .chain(&mut self.future)
    }
}
