use super::*;

settings! {
    /// A texture as a grid of tiles, counted row by row from the top left.
    pub struct Flipbook checked by Flipbook::check_tiles {
        /// Tiles across.
        columns: u32 = 1, TILES_A_SIDE;
        /// Tiles down.
        rows: u32 = 1, TILES_A_SIDE;
        /// The first tile that is used.
        first: u32 = 0, TILE;
        /// Each particle picks one of so many runs of `frames` tiles.
        variants: u32 = 1, TILE_COUNT;
        /// Tiles in one animation. Without it, the variants share all from `first` on.
        frames: Option<u32> = None, TILE_COUNT;
        /// Frames a second. Without it, the animation takes the particle's life.
        rate: Option<f64> = None, FRAME_RATE;
        /// Multiplies how fast it plays. A range gives each particle a rate of its own.
        speed: Value = 1.0.into(), FRAME_RATE.without_unit().at_birth();
        /// The frame that it begins with, as a share of all. `[0, 1]` is any at random.
        start: Value = 0.0.into(), FRACTION.at_birth();
        /// What comes after the last frame.
        playback: Playback = Playback::Once;
        /// Fades from each frame to the next.
        blend: bool = false;
        /// An image in the same tiles, whose red and green say how far right and up each pixel moves until
        /// the next frame. With it, `blend` carries the frames along and doesn't only fade them.
        motion: String = String::new(), IMAGE_FILE;
        /// The tiles that a red or green of 1 stands for. A half is no motion.
        motion_strength: f64 = 0.1, SIGNED_FRACTION;
        /// The share of particles that are mirrored left to right.
        flip: f64 = 0.0, FRACTION;
    }
}

impl Flipbook {
    pub(crate) fn frame_count(&self) -> u32 {
        let left = (self.columns * self.rows).saturating_sub(self.first);
        self.frames.unwrap_or((left / self.variants).max(1))
    }

    fn check_tiles(&self) -> Result<(), EffectError> {
        if !self.motion.is_empty() && !self.blend {
            return conflict("motion", "this needs `blend`");
        }
        if self.motion.is_empty() && self.motion_strength != Self::default().motion_strength {
            return conflict("motion_strength", "this needs a `motion`");
        }
        let tiles = self.columns * self.rows;
        let used = u64::from(self.first) + u64::from(self.variants) * u64::from(self.frame_count());
        if used > tiles.into() {
            return conflict("frames", &format!("this takes {used} tiles, and there are {tiles}"));
        }
        Ok(())
    }
}

choices! {
    /// What comes after an animation's last frame.
    pub enum Playback {
        /// It stays.
        Once = "once",
        /// The first frame.
        Loop = "loop",
        /// The frames backwards, then forwards again.
        Mirror = "mirror",
    }
}
