//! The vertices of a mesh that the host deforms, at the last two moments that it has told of.

use std::ops::Range;

use glam::Vec2;

use super::host_data::{CaptureSource, HostData};
use super::{Backend, PassData, Scene, Up, World};
use crate::Error;
use crate::compile::to_seconds;
use crate::shared::*;

/// Limits the vertices of one mesh, since they go with each step that has births.
const MAX_VERTICES: usize = 1 << 19;
/// Limits how far a movement seen over a very short frame is carried on.
const MAX_SHARE: f64 = 32.0;
const VERTEX: [u32; 2] = [3, 4];

#[derive(Clone, Debug)]
pub(crate) struct Vertices {
    /// Where they were at the two `ticks`, and where they will be at the end of the next frame.
    known: [HostData; 2],
    ticks: [i64; 2],
    latest: HostData,
}

impl Vertices {
    pub fn count(&self) -> usize {
        self.latest.len()
    }

    pub fn stand_still(&mut self) {
        self.known = [self.latest.clone(), self.latest.clone()];
    }

    /// A frame of no length leaves the earlier moment as it is.
    pub fn begin_frame(&mut self, ticks: [i64; 2]) {
        if ticks[0] < ticks[1] {
            self.known.swap(0, 1);
            self.ticks = ticks;
        }
        self.known[1] = self.latest.clone();
    }

    /// Adds their `Deformation` for a step, or for a burst, which has them where they were last put.
    pub fn push(&self, data: &mut PassData, step: Option<Range<i64>>, up: Up) -> u32 {
        let [earlier, later] = self.known.each_ref().map(|it| data.share_given(it));
        let span = self.ticks[1] - self.ticks[0];
        let share_at = |tick: i64| {
            ((tick - self.ticks[0]) as f64 / span as f64).clamp(-MAX_SHARE, MAX_SHARE) as f32
        };
        let share = step.filter(|_| span > 0).map_or(Vec2::X, |step| {
            Vec2::new(share_at(step.start), share_at(step.end) - share_at(step.start))
        });
        let per_second = if span > 0 { to_seconds(span).recip() as f32 } else { 0.0 };
        data.push(&Deformation {
            earlier,
            later,
            per_second,
            is_z_up: (up == Up::Z).into(),
            share,
            _padding: [0; 2],
        })
    }
}

impl<B: Backend + ?Sized> Scene<B> {
    /// Says where the vertices of a shape that [`deforms`](crate::effect::MeshShape#structfield.deforms)
    /// will be at the end of the next update. They are in the mesh's own space, and in the order of
    /// [`Mesh::positions`](crate::geometry::Mesh::positions).
    pub fn set_vertices(
        &mut self,
        id: InstanceId,
        emitter: &str,
        positions: &[[f32; 3]],
    ) -> Result<(), Error> {
        let count = self.world.count_vertices(id, emitter)?;
        if positions.len() != count {
            return Err(Error::argument(
                "vertices",
                format!("expected {count}, found {}", positions.len()),
            ));
        }
        self.world.move_vertices(
            id,
            emitter,
            HostData::of("vertices", positions.as_flattened(), VERTEX)?,
        )
    }
}

impl World {
    fn count_vertices(&self, id: InstanceId, emitter: &str) -> Result<usize, Error> {
        match self.instance(id)?.program.emitter(emitter)?.deforming_vertices() {
            Some(count @ ..=MAX_VERTICES) => Ok(count),
            Some(_) => Err(Error::Limit(format!(
                "a mesh that deforms may have at most {MAX_VERTICES} vertices"
            ))),
            None => Err(Error::argument(
                "emitter",
                format!("the shape of `{emitter}` is not a mesh that `deforms`"),
            )),
        }
    }

    fn move_vertices(
        &mut self,
        id: InstanceId,
        emitter: &str,
        latest: HostData,
    ) -> Result<(), Error> {
        let vertices =
            &mut self.instance_to_unsettle(id)?.motion.shape_mut(&emitter.into()).vertices;
        match vertices.as_mut().filter(|known| known.count() == latest.len()) {
            Some(known) => known.latest = latest,
            None => {
                *vertices = Some(Vertices {
                    known: [latest.clone(), latest.clone()],
                    ticks: [0; 2],
                    latest,
                })
            }
        }
        Ok(())
    }

    /// The offset and the stride are in floats. `check` is asked whether the buffer can be read so far.
    pub fn set_vertices_from_buffer(
        &mut self,
        (id, emitter): (InstanceId, &str),
        buffer: &wgpu::Buffer,
        [first, stride]: [u32; 2],
        check: impl FnOnce(u64) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let params = CaptureParams {
            first,
            stride,
            ..CaptureParams::of(self.count_vertices(id, emitter)?, VERTEX)
        };
        check(params.end())?;
        let data = self.capture(CaptureSource::Buffer(buffer.clone()), params);
        self.move_vertices(id, emitter, data)
    }
}
