//! All of an instance that moves: itself, the camera that it is bound to, and its shapes.

use std::sync::Arc;

use glam::{DMat3, DVec3, Vec3, Vec4};

use super::Pose;
use super::deformation::Vertices;
use super::matrix::stretch_of;
use super::track::{Frames, Track};
use crate::compile::{EmitterProgram, to_seconds};
use crate::effect::Frame;
use crate::shared::*;

/// The anchor moves to the instance when the two are this far apart, to keep positions precise.
const ANCHOR_REACH: f64 = 512.0;

/// The tracks are large, so they are boxed apart from what a step of an instance at rest reads.
#[derive(Clone, Debug, Default)]
pub(crate) struct Motion {
    /// The point in the world from which the instance's particles are measured.
    pub anchor: DVec3,
    /// Where the anchor was before the last step.
    pub old_anchor: DVec3,
    /// The fields of these names in a plain `Batch`.
    pub origin: Vec3,
    pub scale_pose: u32,
    /// Where the instance last stood still, and the most that its transform lengthens anything there.
    /// That is infinite if the host has a hand in its shapes.
    pub place: DVec3,
    pub stretch: f64,
    /// Whether its XZ plane was level there.
    pub is_upright: bool,
    /// Whether all the poses are the same and the fields above are up to date.
    is_at_rest: bool,
    frames: Frames,
    tracks: Box<Tracks>,
}

#[derive(Clone, Debug, Default)]
struct Tracks {
    own: Track,
    /// The camera is only tracked if an emitter's place depends on it.
    camera: Option<Box<Track>>,
    is_anchored_to_camera: bool,
    shapes: Vec<HostShape>,
}

/// What the host has made of an emitter's shape.
#[derive(Clone, Debug)]
pub(crate) struct HostShape {
    pub emitter: Arc<str>,
    pub track: Option<Track>,
    /// The table of a mesh, the number of its sites, and the features that it was made for.
    pub sites: Option<(Arc<Vec<Vec4>>, u32, Features)>,
    pub vertices: Option<Vertices>,
}

impl Tracks {
    fn for_each(&mut self, mut change: impl FnMut(&mut Track)) {
        change(&mut self.own);
        self.camera.iter_mut().for_each(|camera| change(camera));
        self.shapes.iter_mut().flat_map(|shape| &mut shape.track).for_each(change);
    }
}

impl Motion {
    pub fn new(pose: Pose) -> Self {
        let tracks = Box::new(Tracks { own: Track::new(pose), ..Tracks::default() });
        // Close to the origin, positions are the world's own.
        let anchor = if pose.origin.length() > ANCHOR_REACH { pose.origin } else { DVec3::ZERO };
        let mut motion = Self { anchor, old_anchor: anchor, tracks, ..Self::default() };
        motion.note_place();
        motion
    }

    /// A fresh motion at the same place, with the same shapes.
    pub fn restarted(&self) -> Self {
        let mut fresh = Self { tracks: self.tracks.clone(), ..Self::new(self.own().latest) };
        fresh.stand_still();
        fresh.note_place();
        fresh
    }

    /// Follows the camera if any of these emitters needs that.
    pub fn track_camera(&mut self, emitters: &[Arc<EmitterProgram>], camera: Pose) {
        let tracks = &mut *self.tracks;
        tracks.is_anchored_to_camera = emitters.iter().any(|emitter| emitter.is_bound_to_camera());
        let has_offset = emitters.iter().any(|emitter| emitter.settings.camera_offset != 0.0);
        if tracks.is_anchored_to_camera || has_offset {
            tracks.camera.get_or_insert_with(|| Box::new(Track::new(camera)));
            self.is_at_rest = false;
        }
    }

    fn note_place(&mut self) {
        let Tracks { own: Track { latest, .. }, shapes, .. } = &*self.tracks;
        self.place = latest.origin;
        self.is_upright = [latest.linear.x_axis, latest.linear.z_axis]
            .iter()
            .all(|axis| axis.y.abs() <= 1e-6 * axis.length());
        self.stretch = if shapes.is_empty() { stretch_of(latest.linear) } else { f64::INFINITY };
    }

    /// How far the last frame took the instance's clock.
    pub fn frame_seconds(&self) -> f64 {
        let [start, end] = self.frames.last();
        to_seconds(end - start)
    }

    pub fn is_at_rest(&self) -> bool {
        self.is_at_rest
    }

    pub fn own(&self) -> &Track {
        &self.tracks.own
    }

    #[inline]
    pub fn move_to(&mut self, pose: Pose) {
        self.is_at_rest = self.is_at_rest && pose == self.tracks.own.latest;
        self.tracks.own.latest = pose;
    }

    pub fn move_camera(&mut self, pose: Pose, is_jump: bool) {
        if let Some(camera) = &mut self.tracks.camera {
            camera.latest = pose;
            if is_jump {
                **camera = Track::new(pose);
            }
            self.is_at_rest = false;
        }
    }

    /// Puts each track at its latest pose, with no path that leads there.
    pub fn stand_still(&mut self) {
        if !self.is_at_rest {
            self.tracks.for_each(|track| *track = Track::new(track.latest));
            self.tracks
                .shapes
                .iter_mut()
                .flat_map(|shape| &mut shape.vertices)
                .for_each(Vertices::stand_still);
        }
    }

    pub fn shapes(&self) -> &[HostShape] {
        &self.tracks.shapes
    }

    /// The shapes, standing still where they were last put.
    pub fn latest_shapes(&self) -> Vec<HostShape> {
        let mut shapes = self.tracks.shapes.clone();
        shapes
            .iter_mut()
            .flat_map(|shape| &mut shape.track)
            .for_each(|it| *it = Track::new(it.latest));
        let frame = self.frames.last();
        shapes
            .iter_mut()
            .flat_map(|shape| &mut shape.vertices)
            .for_each(|it| it.begin_frame(frame));
        shapes
    }

    pub fn shape_mut(&mut self, emitter: &Arc<str>) -> &mut HostShape {
        self.is_at_rest = false;
        let shapes = &mut self.tracks.shapes;
        let known = shapes.iter().position(|shape| shape.emitter == *emitter);
        let index = known.unwrap_or_else(|| {
            shapes.push(HostShape {
                emitter: emitter.clone(),
                track: None,
                sites: None,
                vertices: None,
            });
            shapes.len() - 1
        });
        &mut shapes[index]
    }

    pub fn shift(&mut self, offset: DVec3) {
        self.anchor += offset;
        self.place += offset;
        self.old_anchor += offset;
        self.tracks.for_each(|track| track.shift(offset));
    }

    /// Begins a frame that takes the instance's clock to `now`.
    pub fn begin_frame(&mut self, now: i64) {
        self.frames.begin(now);
        if !self.is_at_rest || self.stretch.is_infinite() {
            let all = self.tracks.shapes.iter_mut().flat_map(|shape| &mut shape.vertices);
            all.for_each(|vertices| vertices.begin_frame(self.frames.last()));
        }
        if !self.is_at_rest {
            self.tracks.for_each(|track| track.begin_frame(&self.frames));
        }
    }

    /// Forgets the past frames, since the instance's clock was put back to `now`.
    pub fn set_clock(&mut self, now: i64) {
        self.stand_still();
        self.frames = Frames::at(now);
    }

    /// Notes that a step is due in this frame, whenever it is taken.
    pub fn note_step(&mut self) {
        self.frames.has_stepped = true;
    }

    pub fn step_to(&mut self, tick: i64) {
        if self.is_at_rest {
            return;
        }
        let mut is_still = true;
        self.tracks.for_each(|track| {
            track.step_to(tick, &self.frames);
            is_still = is_still && track.is_still();
        });
        let Tracks { own, camera, is_anchored_to_camera, .. } = &*self.tracks;
        let camera = camera.as_deref().filter(|_| *is_anchored_to_camera);
        let focus = camera.unwrap_or(own).after.origin;
        self.old_anchor = self.anchor;
        if focus.distance_squared(self.anchor) > ANCHOR_REACH * ANCHOR_REACH {
            self.anchor = focus;
        }
        let kind = match own.after {
            after if after != own.before => POSE_MOVING,
            after if after.linear == DMat3::IDENTITY => POSE_UPRIGHT,
            _ => POSE_STILL,
        };
        self.origin = (own.after.origin - self.anchor).as_vec3();
        self.scale_pose = to_short(own.after.scale()) << 16 | kind;
        self.is_at_rest = is_still && self.old_anchor == self.anchor;
        if self.is_at_rest {
            self.note_place();
        }
    }

    /// The pose that an emitter's own position and rotation are measured from. `when` picks a time.
    pub fn frame_of(&self, emitter: &EmitterProgram, when: fn(&Track) -> &Pose) -> Pose {
        let (own, settings) = (*when(self.own()), &emitter.settings);
        let Some(camera) = self.tracks.camera.as_deref().map(when) else { return own };
        let mut pose = match settings.frame {
            Frame::Camera => *camera,
            Frame::CameraPosition => Pose { origin: camera.origin, ..own },
            _ => own,
        };
        let away = (pose.point(settings.position) - camera.origin).try_normalize();
        pose.origin += away.unwrap_or(-camera.linear.z_axis) * settings.camera_offset;
        pose
    }
}
