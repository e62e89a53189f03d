//! What a view is given, and what its kernels make of the particles.

use super::*;

layouts! {
    const {
        FOG_NONE = 0,
        FOG_LINEAR = 1,
        FOG_EXPONENTIAL = 2,
        FOG_SQUARED = 3,
    }

    /// A camera. For a point `p` in view space, `w = w_row · (p.z, 1)`. The point's pixel is
    /// `(pixel_scale * p.xy + pixel_shift * p.z + pixel_offset) / w`, and its depth is
    /// `depth_row · (p, 1) / w`.
    struct ViewUniforms {
        /// The translation is left out, since each job has it in its origin.
        to_view: Mat3A,
        pixel_scale: Vec2,
        pixel_shift: Vec2,
        pixel_offset: Vec2,
        viewport: Vec2,
        depth_row: Vec4,
        /// A plane in view space that is positive on the near side.
        split: Vec4,
        w_row: Vec2,
        /// The viewport's corner in the host's textures.
        origin: UVec2,
        /// Takes a sprite's size to its radius in view space.
        size_scale: f32,
        /// The sign of z in front of the camera.
        forward: f32,
        is_reversed: u32,
        encodes_srgb: u32,
        /// How many top bits of a sort key hold the draw group, and which group the lights are.
        group_bits: u32,
        light_group: u32,
        casts_shadows: u32,
        /// The first primitive of the bank that a kernel is run for.
        first_primitive: u32,
        fog_color: Vec3,
        fog: u32,
        fog_start: f32,
        fog_density: f32,
        /// In pixels. It is negative if there is no budget.
        fill_budget: f32,
        is_multisampled: u32,
        /// The nearest of the view's slices. What lies beyond it isn't rasterised in compute.
        nearest_slice: f32,
        /// The side of the pattern that translucent casters are dithered with, which is 4 or 1.
        shadow_dither: u32,
        _padding: [u32; 2],
    }

    /// One emitter instance as it is shown.
    struct DrawJob {
        /// Its state at the end of the last step.
        emitter: EmitterState,
        tint: Vec4,
        /// The instance's anchor in view space.
        origin: Vec3,
        /// How far the time shown is behind the emitter's clock.
        lag: u32,
        /// In local space: how the emitter has moved since the step, if `is_carried`.
        carry: Rebase,
        /// The index of its instance among those listed.
        owner: u32,
        is_carried: u32,
        role: u32,
        /// Which of the view's draws it is in.
        group: u32,
        /// Takes the effect's space to the anchor's. Only jobs with primitives have it.
        pose: Affine,
        /// The emitter's position, and whether a ribbon goes on to it.
        home: Vec3,
        is_tied: u32,
        /// For a sub-emitter's ribbons, as in `ParentLink`. `parent` is `NEVER` if it isn't listed.
        parent: u32,
        first_parent: u32,
        first_in_group: u32,
        /// It is 0 for any other emitter.
        slots_per_parent: u32,
        first_primitive: u32,
        /// The resolution that it is drawn at, as a share of the view's.
        resolution: f32,
        /// Where its `RibbonParams` and its `TieRange` are in the pass's data, if it has them.
        ribbon: u32,
        ties: u32,
        /// The instance's clock, in seconds.
        time: f32,
        /// Where its slots' `material_values` begin.
        first_values: u32,
        /// Whether the next job has its faces.
        has_faces: u32,
        /// Where its `FrameMotion` is in the pass's data, if the view has motion vectors.
        motion: u32,
    }

    /// What a job's particles have been through since the last frame, besides their own flight.
    struct FrameMotion in pass_data {
        /// Undoes the carry of local space.
        back: Affine,
        seconds: f32,
        _padding: [u32; 3],
    }

    /// What the host knows of a job's ribbons. Times are in age units.
    struct RibbonParams in pass_data {
        /// The size of the box that its points wrap around in, or else their parents do.
        wrap_size: Vec3,
        is_parent_wrapped: u32,
        /// The usual time between two points, or 0 if there is none.
        interval: u32,
        /// No point gets older than this, or than `capped` while `max_count` has others replace them.
        longest: u32,
        capped: u32,
        to_origin: u32,
        /// How many teleports break them. The times since those follow this record, shortest first.
        teleports: u32,
        _padding: [u32; 3],
    }

    /// The keys that a job's slots have for breaking ties in depth, from the oldest to the youngest.
    struct TieRange in pass_data {
        first: u32,
        last: u32,
        /// How many low bits of an age are left out.
        shift: u32,
    }

    /// A plain sprite in view space. Its fields are scalars so that it packs into 24 bytes. A face has its
    /// middle here, and in place of a colour its primitive and its own number in that.
    struct Sprite {
        x: f32,
        y: f32,
        z: f32,
        radius: f32,
        /// Pairs of short floats.
        red_green: u32,
        blue_alpha: u32,
    }

    /// What the slots of one listed page have in common.
    struct PageHead {
        material: Material,
        role: u32,
        group: u32,
        first_primitive: u32,
        has_faces: u32,
    }

    struct SpritePage {
        head: PageHead,
        sprites: [Sprite; PAGE_SIZE as usize],
    }

    /// Anything that is not a plain sprite, in view space. The four vectors are:
    ///
    /// | Role | `a` | `b` | `c` | `d` |
    /// | --- | --- | --- | --- | --- |
    /// | Billboard | Centre | To the right edge | To the top edge | Normal |
    /// | Decal | Centre | To the right edge | To the top edge | To the front of its box |
    /// | Mesh | Origin | X | Y | Z |
    /// | Ribbon | Older end | From there to the edge | Newer end | From there to the edge |
    /// | Tube | Older end | Its direction there, as long as its radius | Newer end | Likewise |
    /// | Light | Position | Colour | Radius in metres | |
    struct Primitive {
        a: Vec3,
        row: u32,
        b: Vec3,
        key: u32,
        c: Vec3,
        identity: u32,
        d: Vec3,
        /// This frame's tile in the low half, and the next frame's in the high.
        tiles: u32,
        /// The colour at each end, as short floats.
        colors: UVec4,
        /// A ribbon with curves has their two times at each end.
        times: Vec4,
        /// Pixels times w in half a texture. For a ribbon, its width before any curves at each end,
        /// as a share of the segment's, with the margin there in the low bits.
        density: Vec2,
        /// A ribbon's texture coordinate at each end, a mesh's piece and its reach in its longest axis, or a billboard's first
        /// cell in the light map and its columns and rows of those.
        along: Vec2,
        /// Pairs of short floats: the fade at each end; additive and emissive; and the share of
        /// life that is over, with the next frame's weight.
        fades: u32,
        glow: u32,
        life_and_blend: u32,
        /// Where its `material_values` are.
        values: u32,
    }

    const {
        /// The most segments of a ribbon that are merged into one.
        MAX_MERGED_SEGMENTS = 8,
        /// A segment's margin is how far its ribbon goes on beyond it, in steps of which this many
        /// make half a pixel. It is a mask of low bits, and no margin counts further.
        FULL_MARGIN = 15,
        /// A view's primitives lie in up to this many buffers, called banks. That is enough for one
        /// to each particle of a full pool.
        MAX_BANKS = 3,
        /// The occlusion grid has this many cells along each side of the viewport.
        OCCLUSION_SIDE = 32,
        /// Splats are cleared and resolved in square tiles of this many pixels, wherever there are any.
        SPLAT_TILE = 32,
        MAX_SPLAT_TILES = 16384,
        /// The fill budget's histogram has eight buckets to each doubling of the cost, from 1/16.
        FILL_BUCKETS = 320,
        FIRST_BUCKET = 123 * 8,
        /// The sort key of a slot that isn't drawn. Other keys run from the first drawn to the last.
        KEY_NOT_DRAWN = u32::MAX,
        /// The keys that a workgroup of the tiled sort takes.
        TILE_SIZE = 2048,
        /// The invocations in a workgroup of the sort by runs.
        RUN_GROUP = 8,
        GATHER_GROUP = 256,
    }

    /// One pass of the radix sort.
    struct SortPass {
        shift: u32,
        digit_mask: u32,
        /// How many keys there are before compaction.
        slots: u32,
        /// The keys in one block, and how many blocks `slots` makes.
        block_size: u32,
        blocks: u32,
        is_first: u32,
        is_last: u32,
        /// Only `rank_keys` reads the ties beside the keys.
        has_ties: u32,
    }
}
