//! The records that only some jobs, batches and pages have, which those point into.
//!
//! Keeping them apart leaves the records of a plain, still instance small.

use std::sync::Arc;

use bytemuck::Pod;
use glam::{UVec4, Vec4};

use super::host_data::{Capture, HostData};
use crate::shared::*;

#[derive(Clone)]
pub(crate) struct PassData {
    /// The first words are kept for the `Sections`, which are known only at the upload.
    words: Vec<UVec4>,
    /// The long runs that have been added, and where each begins.
    shared: Vec<(Arc<Vec<Vec4>>, u32)>,
    /// Likewise for those that the GPU fills in.
    pub captured: Vec<(Arc<Capture>, u32)>,
}

impl Default for PassData {
    fn default() -> Self {
        Self {
            words: vec![UVec4::ZERO; word_count::<Sections>() as usize],
            shared: Vec::new(),
            captured: Vec::new(),
        }
    }
}

impl PassData {
    pub fn words(&self) -> &[UVec4] {
        &self.words
    }

    /// Returns where the record begins, as the other ways to add do.
    pub fn push(&mut self, record: &impl Pod) -> u32 {
        push_record(&mut self.words, record)
    }

    pub fn extend(&mut self, records: &[impl Pod]) -> u32 {
        let at = self.words.len() as u32;
        self.words.extend_from_slice(bytemuck::cast_slice(records));
        at
    }

    /// Adds an emitter's inputs. Returns 0 if it has none.
    pub fn push_inputs(&mut self, inputs: &[f32]) -> u32 {
        let at = self.words.len() as u32;
        self.words.extend(
            inputs.chunks(4).map(|word| bytemuck::cast::<_, UVec4>(Vec4::from_slice(word))),
        );
        if inputs.is_empty() { 0 } else { at }
    }

    /// The inputs that begin there, and all that follows them.
    pub fn inputs(&self, at: u32) -> &[f32] {
        if at == 0 { &[] } else { bytemuck::cast_slice(&self.words[at as usize..]) }
    }

    /// Replaces a record of one word.
    pub fn set(&mut self, at: u32, record: impl Pod) {
        self.words[at as usize] = bytemuck::cast(record);
    }

    /// Packs four numbers into each word.
    pub fn push_numbers<'a>(&mut self, numbers: impl ExactSizeIterator<Item = &'a u32>) -> u32 {
        let at = self.words.len();
        self.words.resize(at + numbers.len().div_ceil(4), UVec4::ZERO);
        numbers.enumerate().for_each(|(index, &n)| self.words[at + index / 4][index % 4] = n);
        at as u32
    }

    /// Adds a run unless it is here already.
    pub fn share(&mut self, run: &Arc<Vec<Vec4>>) -> u32 {
        if let Some(&(_, at)) = self.shared.iter().find(|(known, _)| Arc::ptr_eq(known, run)) {
            return at;
        }
        let at = self.extend(run);
        self.shared.push((run.clone(), at));
        at
    }

    pub fn share_given(&mut self, data: &HostData) -> u32 {
        let capture = match data {
            HostData::Words(words) => return self.share(words),
            HostData::Captured(capture) => capture,
        };
        let known = self.captured.iter().find(|(known, _)| Arc::ptr_eq(known, capture));
        known.map(|&(_, at)| at).unwrap_or_else(|| {
            let at = self.words.len();
            self.words.resize(at + data.len(), UVec4::ZERO);
            self.captured.push((capture.clone(), at as u32));
            at as u32
        })
    }

    pub fn clear(&mut self) {
        self.captured.clear();
        self.words.truncate(word_count::<Sections>() as usize);
        self.shared.clear();
    }
}
