//! The shape that a particle is drawn as, and which way it faces.

use super::*;

settings! {
    /// The rectangle that a particle is drawn on. A mesh, ribbon or trail goes by what it faces.
    pub struct Sprite checked by Sprite::check_relations {
        /// Which way the sprite faces. By default a mesh is `free` and all else faces the `camera`.
        facing: Option<Facing> = None;
        /// The axis that an `upright` sprite turns about, and that a `flat` sprite faces.
        axis: [f64; 3] = [0.0, 1.0, 0.0] => check_direction;
        /// What `axis` is measured in.
        axes: Basis = Basis::World;
        /// A `plane` or `heightfield` that a `flat` sprite is moved onto and lies along.
        ground: Option<Collider> = None;
        /// Turns the sprite within its plane, so that its right side leads the way it moves.
        align: bool = false;
        /// The particle's whole rotation turns the sprite after facing. Otherwise only its rotation
        /// about Z does.
        tilt: bool = false;
        /// The sprite's width over its height.
        aspect: Value = 1.0.into(), ASPECT;
        /// The point that is at the particle's position: -1 to 1 from left to right, and upwards.
        pivot: [Value; 2] = [0.0.into(), 0.0.into()], PIVOT;
        /// Aligns the sprite, and lengthens it by the distance that it travels in this time.
        stretch: Value = 0.0.into(), STRETCH;
        /// At 1 it stretches only backwards, and at -1 only forwards.
        stretch_offset: f64 = 0.0, SIGNED_FRACTION;
        /// The least width and height on the screen.
        min_pixels: f64 = 0.0, PIXELS;
        /// Cuts off the corners, even where they aren't clear.
        octagon: bool = false;
        /// How deep the box is within which a `decal` paints. Without it, as deep as wide.
        thickness: Option<f64> = None, REACH;
    }
}

impl Sprite {
    fn check_relations(&self) -> Result<(), EffectError> {
        let is = |facing| self.facing == Some(facing);
        let has_axis = (self.axis, self.axes) != ([0.0, 1.0, 0.0], Basis::World);
        if has_axis && (self.ground.is_some() || !(is(Facing::Upright) || is(Facing::Flat))) {
            conflict("axis", "this is for the facing `upright`, or `flat` with no `ground`")
        } else if self.ground.is_some() && !is(Facing::Flat) {
            conflict("ground", "this needs the facing `flat`")
        } else if self.ground.as_ref().is_some_and(|ground| !is_ground(ground)) {
            conflict("ground", "this is a `plane` or a `heightfield`, with no response")
        } else if self.thickness.is_some() && !is(Facing::Decal) {
            conflict("thickness", "this needs the facing `decal`")
        } else if self.stretch_offset != 0.0 && self.stretch.is_zero() {
            conflict("stretch_offset", "this needs a `stretch`")
        } else if is(Facing::AcrossVelocity) && (self.align || !self.stretch.is_zero()) {
            conflict("facing", "this leaves no motion in its plane for `align` or `stretch`")
        } else if is(Facing::Decal) && (self.octagon || self.tilt) {
            conflict("facing", "a decal has no `octagon` or `tilt`")
        } else {
            Ok(())
        }
    }

    /// Keeps only the settings that a mesh uses.
    pub(super) fn for_mesh(&self) -> Self {
        let Self { align, stretch, stretch_offset, .. } = self.clone();
        Self { align, stretch, stretch_offset, ..self.for_ribbon() }.min_pixels(0.0)
    }

    /// Keeps only the settings that a single pixel can show.
    pub(super) fn for_pixel(&self) -> Self {
        let Self { facing, ground, pivot, min_pixels, .. } = self.clone();
        let facing = facing.filter(|&facing| facing == Facing::Camera || ground.is_some());
        Self { facing, ground, pivot, min_pixels, ..Self::default() }
    }

    pub(super) fn for_ribbon(&self) -> Self {
        let Self { facing, axis, axes, ground, min_pixels, .. } = self.clone();
        let facing = facing.filter(|&facing| facing != Facing::Decal);
        Self { facing, axis, axes, ground, min_pixels, ..Self::default() }
    }
}

fn is_ground(collider: &Collider) -> bool {
    let is_inert =
        collider.response().is_some_and(|r| r.bounce.is_zero() && r.friction.is_zero() && !r.kill);
    is_inert && matches!(collider, Collider::Plane(_) | Collider::Heightfield(_))
}

choices! {
    /// Which way a sprite faces. The particle's rotation about its Z then turns it anticlockwise.
    pub enum Facing {
        /// Parallel to the screen.
        Camera = "camera",
        /// Towards the camera's position, which holds still when the camera turns.
        CameraPosition = "camera_position",
        /// Standing along `axis`, and turned about that to the camera.
        Upright = "upright",
        /// In the particle's own X and Y.
        Free = "free",
        /// With its width along the velocity, and turned about that to the camera.
        AlongVelocity = "along_velocity",
        /// The way that it moves.
        AcrossVelocity = "across_velocity",
        /// Along `axis`, or lying on the `ground`.
        Flat = "flat",
        /// Painted onto the host's surfaces, down the particle's Y.
        Decal = "decal",
    }
}
