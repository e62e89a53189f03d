//! The switches that a shader is compiled with. Code behind a switch that is off is cut out before
//! the driver sees it.

use super::*;

layouts! {
    /// What an emitter needs of the kernels, apart from its forces and attributes.
    flags Features u64 FEATURE uses {
        /// Values that are sampled evenly, or that flicker.
        SAMPLING_RULES,
        /// Curves over life on values other than size and colour, which always have theirs.
        LIFE_CURVES,
        /// Likewise for curves over the emitter's duration.
        EMITTER_CURVES,
        /// Growth, a palette, a colour that is sampled by channel, or emissive light.
        APPEARANCE,
        /// A sub-emitter whose slots each hold one child after another.
        SLOT_REUSE,
        SPIN,
        /// Something moves the particles besides their velocity.
        OFFSETS,
        LOCAL_SPACE,
        /// Births that need more than a shape and a cone, and so have `Surroundings`.
        COMPLEX_BIRTH,
        /// A launch that is more than a cone about an axis of the effect.
        COMPLEX_LAUNCH,
        /// A shape that the host can place apart from its instance.
        MOVABLE_SHAPE,
        /// A shape that a flat axis or an uneven scale could leave unevenly filled.
        UNEVEN_SHAPE,
        ROUNDED_SHAPE,
        CONE_SHAPE,
        MESH_SHAPE,
        CUSTOM_BIRTH,
        CUSTOM_FORCE,
        /// The custom code has loops, so it may run out of rounds.
        CUSTOM_LOOPS,
        /// The particles move with their parents.
        PARENT_MOTION,
        /// Planes, balls, boxes and capsules.
        SOLID_COLLIDERS,
        /// Heightfields and distance fields.
        GRID_COLLIDERS,
        /// The view's edges, or its depth.
        VIEW_COLLIDERS,
        /// The colliders of other instances.
        OBSTACLES,
        SELF_COLLISION,
        /// A box that particles die outside of, or wrap around in.
        VOLUMES,
        /// More than one force that isn't steady.
        SEVERAL_FORCES,
        /// A sub-emitter that goes by its parents' lives, and not by their events.
        BIRTHS_IN_LIFE,
        /// Births take the next free slots, which the GPU counts.
        COUNTED_BIRTHS,
        /// Children or the host need every impact of a step.
        IMPACT_LOG,
        /// Values go by the instance's inputs, or by other results of expressions.
        EXPRESSIONS,
        /// Expressions are evaluated for each particle: at its birth, and in its steps.
        BIRTH_EXPRESSIONS,
        STEP_EXPRESSIONS,
        /// Each birth has a record that the host has given.
        HOST_BIRTHS,
        /// A mesh gives particles their colours, or has its vertices from the host.
        MESH_COLORS,
        DEFORMING_MESH,
        IMAGE_SHAPE,
        PATH_SHAPE,
        /// The particles are the points of a beam, which has a `BeamState` before its inputs.
        BEAM,
    }

    /// What a pass needs of its shaders, whatever the emitters.
    flags PassFlags u32 PASS pass_has {
        /// Culling rasterises small additive sprites, and doesn't leave them for the quads.
        SPLATS,
        /// There are alpha sprites, so the occlusion grid has been filled.
        OCCLUDERS,
        /// Splats must stay in front of the host's depth buffer.
        DEPTH_TEST,
        /// The draw multiplies or subtracts.
        DARKENING,
        HALF_RESOLUTION,
        /// The targets have MSAA, so the host's depth may have too.
        MULTISAMPLING,
        /// The view's primitives fill more than one bank.
        BANKS,
        /// The kernel takes the pages that small emitters share.
        SHARED_PAGES,
        /// The host's `Shading` has a function for this.
        HOST_LIGHTS,
        HOST_AMBIENT,
        HOST_FOG,
        HOST_TONE_MAP,
        /// The pass has a reactive mask and no motion vectors.
        MASK_ALONE,
        /// The draw is that of the meshes that write depth.
        OPAQUE,
    }
}

/// The switches that are on: in one compilation of a shader, or for one emitter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variant {
    pub features: Features,
    pub forces: ForceKinds,
    pub attributes: Attributes,
    pub material: MaterialFlags,
    pub pass: PassFlags,
    /// The fingerprint of its custom code, or 0.
    pub custom: u64,
}

impl Variant {
    /// Whether any of these switches is on.
    pub fn has(self, switches: impl Into<Self>) -> bool {
        self & switches != Self::default()
    }

    /// Whether it differs from `other` only in having more switches on, and none of a pass.
    pub fn covers(self, other: Self) -> bool {
        self | other == self && (self.pass, self.custom) == (other.pass, other.custom)
    }

    /// The value of the switch that the shaders know by this name.
    pub fn switch(&self, name: &str) -> Option<bool> {
        (self.features.switch(name).or(self.forces.switch(name)))
            .or(self.attributes.switch(name))
            .or(self.material.switch(name))
            .or(self.pass.switch(name))
    }
}

macro_rules! set_operations {
    ($($set:ident: $type:ty),*) => {
        $(impl From<$type> for Variant {
            fn from($set: $type) -> Self {
                Self { $set, ..Self::default() }
            }
        })*

        impl<T: Into<Self>> std::ops::BitOr<T> for Variant {
            type Output = Self;

            fn bitor(self, other: T) -> Self {
                let other = other.into();
                Self { $($set: self.$set | other.$set,)* ..self }
            }
        }

        impl<T: Into<Self>> std::ops::BitAnd<T> for Variant {
            type Output = Self;

            fn bitand(self, other: T) -> Self {
                let other = other.into();
                Self { $($set: self.$set & other.$set,)* custom: 0 }
            }
        }
    };
}

set_operations!(features: Features, forces: ForceKinds, attributes: Attributes, material: MaterialFlags, pass: PassFlags);
