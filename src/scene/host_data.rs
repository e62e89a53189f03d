//! Numbers that the host gives: as an array, or in a buffer or a texture that only the GPU can read.
//!
//! The steps that need them may come frames later, so the next `prepare` makes a copy.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use glam::Vec4;

use super::{Work, World};
use crate::error::{Error, check_range};
use crate::shared::*;

#[derive(Clone, Debug)]
pub(crate) enum HostData {
    Words(Arc<Vec<Vec4>>),
    Captured(Arc<Capture>),
}

#[derive(Debug)]
pub(crate) struct Capture {
    pub source: CaptureSource,
    pub params: CaptureParams,
    pub copy: OnceLock<Box<dyn Any + Send + Sync>>,
}

#[derive(Debug)]
pub(crate) enum CaptureSource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::Texture),
}

impl HostData {
    /// Each `width` of the numbers take `padded` floats.
    pub(super) fn of(
        name: &'static str,
        numbers: &[f32],
        [width, padded]: [u32; 2],
    ) -> Result<Self, Error> {
        check_range(name, numbers.iter().copied(), -1e12..=1e12)?;
        let mut words =
            vec![Vec4::ZERO; (numbers.len() / width as usize * padded as usize).div_ceil(4)];
        let slots = bytemuck::cast_slice_mut::<_, f32>(&mut words).chunks_mut(padded as usize);
        for (slots, numbers) in slots.zip(numbers.chunks(width as usize)) {
            slots.iter_mut().zip(numbers).for_each(|(slot, number)| *slot = number.flushed());
        }
        Ok(Self::Words(words.into()))
    }

    /// In words.
    pub fn len(&self) -> usize {
        match self {
            Self::Words(words) => words.len(),
            Self::Captured(capture) => capture.params.words as usize,
        }
    }
}

impl CaptureParams {
    pub(super) fn of(elements: usize, [width, padded]: [u32; 2]) -> Self {
        let words = (elements as u64 * u64::from(padded)).div_ceil(4) as u32;
        Self { stride: width, width, padded, elements: elements as u32, words, ..Self::default() }
    }

    /// How many bytes of a buffer it reads.
    pub fn end(&self) -> u64 {
        let last = |last: u32| u64::from(self.first) + u64::from(last) * u64::from(self.stride);
        4 * self.elements.checked_sub(1).map_or(0, |index| last(index) + u64::from(self.width))
    }
}

impl World {
    pub(super) fn capture(&mut self, source: CaptureSource, params: CaptureParams) -> HostData {
        let capture = Arc::new(Capture { source, params, copy: OnceLock::new() });
        self.plan.push(Work::Capture(capture.clone()));
        HostData::Captured(capture)
    }
}
