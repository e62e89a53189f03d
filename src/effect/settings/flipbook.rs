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
        /// What comes after the last frame.
        playback: Playback = Playback::Once;
        /// Fades from each frame to the next.
        blend: bool = false;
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
