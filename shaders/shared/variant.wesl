// Generated from `src/shared/layout/variant.rs` by `tools/generate`.

// What an emitter needs of the kernels, apart from its forces and attributes.
alias Features = vec2u;
// Values that are sampled evenly, or that flicker.
override FEATURE_SAMPLING_RULES: bool; fn uses_sampling_rules(flags: Features) -> bool { return FEATURE_SAMPLING_RULES && (flags[0] & 0x1u) != 0u; }
// Curves over life on values other than size and colour, which always have theirs.
override FEATURE_LIFE_CURVES: bool; fn uses_life_curves(flags: Features) -> bool { return FEATURE_LIFE_CURVES && (flags[0] & 0x2u) != 0u; }
// Likewise for curves over the emitter's duration.
override FEATURE_EMITTER_CURVES: bool; fn uses_emitter_curves(flags: Features) -> bool { return FEATURE_EMITTER_CURVES && (flags[0] & 0x4u) != 0u; }
// Growth, a palette, a colour that is sampled by channel, or emissive light.
override FEATURE_APPEARANCE: bool; fn uses_appearance(flags: Features) -> bool { return FEATURE_APPEARANCE && (flags[0] & 0x8u) != 0u; }
// A sub-emitter whose slots each hold one child after another.
override FEATURE_SLOT_REUSE: bool; fn uses_slot_reuse(flags: Features) -> bool { return FEATURE_SLOT_REUSE && (flags[0] & 0x10u) != 0u; }
override FEATURE_SPIN: bool; fn uses_spin(flags: Features) -> bool { return FEATURE_SPIN && (flags[0] & 0x20u) != 0u; }
// Something moves the particles besides their velocity.
override FEATURE_OFFSETS: bool; fn uses_offsets(flags: Features) -> bool { return FEATURE_OFFSETS && (flags[0] & 0x40u) != 0u; }
override FEATURE_LOCAL_SPACE: bool; fn uses_local_space(flags: Features) -> bool { return FEATURE_LOCAL_SPACE && (flags[0] & 0x80u) != 0u; }
// Births that need more than a shape and a cone, and so have `Surroundings`.
override FEATURE_COMPLEX_BIRTH: bool; fn uses_complex_birth(flags: Features) -> bool { return FEATURE_COMPLEX_BIRTH && (flags[0] & 0x100u) != 0u; }
// A launch that is more than a cone about an axis of the effect.
override FEATURE_COMPLEX_LAUNCH: bool; fn uses_complex_launch(flags: Features) -> bool { return FEATURE_COMPLEX_LAUNCH && (flags[0] & 0x200u) != 0u; }
// A shape that the host can place apart from its instance.
override FEATURE_MOVABLE_SHAPE: bool; fn uses_movable_shape(flags: Features) -> bool { return FEATURE_MOVABLE_SHAPE && (flags[0] & 0x400u) != 0u; }
// A shape that a flat axis or an uneven scale could leave unevenly filled.
override FEATURE_UNEVEN_SHAPE: bool; fn uses_uneven_shape(flags: Features) -> bool { return FEATURE_UNEVEN_SHAPE && (flags[0] & 0x800u) != 0u; }
override FEATURE_ROUNDED_SHAPE: bool; fn uses_rounded_shape(flags: Features) -> bool { return FEATURE_ROUNDED_SHAPE && (flags[0] & 0x1000u) != 0u; }
override FEATURE_CONE_SHAPE: bool; fn uses_cone_shape(flags: Features) -> bool { return FEATURE_CONE_SHAPE && (flags[0] & 0x2000u) != 0u; }
override FEATURE_MESH_SHAPE: bool; fn uses_mesh_shape(flags: Features) -> bool { return FEATURE_MESH_SHAPE && (flags[0] & 0x4000u) != 0u; }
override FEATURE_CUSTOM_BIRTH: bool; fn uses_custom_birth(flags: Features) -> bool { return FEATURE_CUSTOM_BIRTH && (flags[0] & 0x8000u) != 0u; }
override FEATURE_CUSTOM_FORCE: bool; fn uses_custom_force(flags: Features) -> bool { return FEATURE_CUSTOM_FORCE && (flags[0] & 0x10000u) != 0u; }
// The custom code has loops, so it may run out of rounds.
override FEATURE_CUSTOM_LOOPS: bool; fn uses_custom_loops(flags: Features) -> bool { return FEATURE_CUSTOM_LOOPS && (flags[0] & 0x20000u) != 0u; }
// The particles move with their parents.
override FEATURE_PARENT_MOTION: bool; fn uses_parent_motion(flags: Features) -> bool { return FEATURE_PARENT_MOTION && (flags[0] & 0x40000u) != 0u; }
// Planes, balls, boxes and capsules.
override FEATURE_SOLID_COLLIDERS: bool; fn uses_solid_colliders(flags: Features) -> bool { return FEATURE_SOLID_COLLIDERS && (flags[0] & 0x80000u) != 0u; }
// Heightfields and distance fields.
override FEATURE_GRID_COLLIDERS: bool; fn uses_grid_colliders(flags: Features) -> bool { return FEATURE_GRID_COLLIDERS && (flags[0] & 0x100000u) != 0u; }
// The view's edges, or its depth.
override FEATURE_VIEW_COLLIDERS: bool; fn uses_view_colliders(flags: Features) -> bool { return FEATURE_VIEW_COLLIDERS && (flags[0] & 0x200000u) != 0u; }
// The colliders of other instances.
override FEATURE_OBSTACLES: bool; fn uses_obstacles(flags: Features) -> bool { return FEATURE_OBSTACLES && (flags[0] & 0x400000u) != 0u; }
override FEATURE_SELF_COLLISION: bool; fn uses_self_collision(flags: Features) -> bool { return FEATURE_SELF_COLLISION && (flags[0] & 0x800000u) != 0u; }
// A box that particles die outside of, or wrap around in.
override FEATURE_VOLUMES: bool; fn uses_volumes(flags: Features) -> bool { return FEATURE_VOLUMES && (flags[0] & 0x1000000u) != 0u; }
// More than one force that isn't steady.
override FEATURE_SEVERAL_FORCES: bool; fn uses_several_forces(flags: Features) -> bool { return FEATURE_SEVERAL_FORCES && (flags[0] & 0x2000000u) != 0u; }
// A sub-emitter that goes by its parents' lives, and not by their events.
override FEATURE_BIRTHS_IN_LIFE: bool; fn uses_births_in_life(flags: Features) -> bool { return FEATURE_BIRTHS_IN_LIFE && (flags[0] & 0x4000000u) != 0u; }
// Births take the next free slots, which the GPU counts.
override FEATURE_COUNTED_BIRTHS: bool; fn uses_counted_births(flags: Features) -> bool { return FEATURE_COUNTED_BIRTHS && (flags[0] & 0x8000000u) != 0u; }
// Children or the host need every impact of a step.
override FEATURE_IMPACT_LOG: bool; fn uses_impact_log(flags: Features) -> bool { return FEATURE_IMPACT_LOG && (flags[0] & 0x10000000u) != 0u; }
// Values go by the instance's inputs, or by other results of expressions.
override FEATURE_EXPRESSIONS: bool; fn uses_expressions(flags: Features) -> bool { return FEATURE_EXPRESSIONS && (flags[0] & 0x20000000u) != 0u; }
// Expressions are evaluated for each particle: at its birth, and in its steps.
override FEATURE_BIRTH_EXPRESSIONS: bool; fn uses_birth_expressions(flags: Features) -> bool { return FEATURE_BIRTH_EXPRESSIONS && (flags[0] & 0x40000000u) != 0u; }
override FEATURE_STEP_EXPRESSIONS: bool; fn uses_step_expressions(flags: Features) -> bool { return FEATURE_STEP_EXPRESSIONS && (flags[0] & 0x80000000u) != 0u; }
// Each birth has a record that the host has given.
override FEATURE_HOST_BIRTHS: bool; fn uses_host_births(flags: Features) -> bool { return FEATURE_HOST_BIRTHS && (flags[1] & 0x1u) != 0u; }
// A mesh gives particles their colours, or has its vertices from the host.
override FEATURE_MESH_COLORS: bool; fn uses_mesh_colors(flags: Features) -> bool { return FEATURE_MESH_COLORS && (flags[1] & 0x2u) != 0u; }
override FEATURE_DEFORMING_MESH: bool; fn uses_deforming_mesh(flags: Features) -> bool { return FEATURE_DEFORMING_MESH && (flags[1] & 0x4u) != 0u; }
override FEATURE_IMAGE_SHAPE: bool; fn uses_image_shape(flags: Features) -> bool { return FEATURE_IMAGE_SHAPE && (flags[1] & 0x8u) != 0u; }
override FEATURE_PATH_SHAPE: bool; fn uses_path_shape(flags: Features) -> bool { return FEATURE_PATH_SHAPE && (flags[1] & 0x10u) != 0u; }
// The particles are the points of a beam, which has a `BeamState` before its inputs.
override FEATURE_BEAM: bool; fn uses_beam(flags: Features) -> bool { return FEATURE_BEAM && (flags[1] & 0x20u) != 0u; }

// What a pass needs of its shaders, whatever the emitters.
alias PassFlags = u32;
// Culling rasterises small additive sprites, and doesn't leave them for the quads.
override PASS_SPLATS: bool; fn pass_has_splats(flags: PassFlags) -> bool { return PASS_SPLATS && (flags & 0x1u) != 0u; }
// There are alpha sprites, so the occlusion grid has been filled.
override PASS_OCCLUDERS: bool; fn pass_has_occluders(flags: PassFlags) -> bool { return PASS_OCCLUDERS && (flags & 0x2u) != 0u; }
// Splats must stay in front of the host's depth buffer.
override PASS_DEPTH_TEST: bool; fn pass_has_depth_test(flags: PassFlags) -> bool { return PASS_DEPTH_TEST && (flags & 0x4u) != 0u; }
// The draw multiplies or subtracts.
override PASS_DARKENING: bool; fn pass_has_darkening(flags: PassFlags) -> bool { return PASS_DARKENING && (flags & 0x8u) != 0u; }
override PASS_HALF_RESOLUTION: bool; fn pass_has_half_resolution(flags: PassFlags) -> bool { return PASS_HALF_RESOLUTION && (flags & 0x10u) != 0u; }
// The targets have MSAA, so the host's depth may have too.
override PASS_MULTISAMPLING: bool; fn pass_has_multisampling(flags: PassFlags) -> bool { return PASS_MULTISAMPLING && (flags & 0x20u) != 0u; }
// The view's primitives fill more than one bank.
override PASS_BANKS: bool; fn pass_has_banks(flags: PassFlags) -> bool { return PASS_BANKS && (flags & 0x40u) != 0u; }
// The kernel takes the pages that small emitters share.
override PASS_SHARED_PAGES: bool; fn pass_has_shared_pages(flags: PassFlags) -> bool { return PASS_SHARED_PAGES && (flags & 0x80u) != 0u; }
// The host's `Shading` has a function for this.
override PASS_HOST_LIGHTS: bool; fn pass_has_host_lights(flags: PassFlags) -> bool { return PASS_HOST_LIGHTS && (flags & 0x100u) != 0u; }
override PASS_HOST_AMBIENT: bool; fn pass_has_host_ambient(flags: PassFlags) -> bool { return PASS_HOST_AMBIENT && (flags & 0x200u) != 0u; }
override PASS_HOST_FOG: bool; fn pass_has_host_fog(flags: PassFlags) -> bool { return PASS_HOST_FOG && (flags & 0x400u) != 0u; }
override PASS_HOST_TONE_MAP: bool; fn pass_has_host_tone_map(flags: PassFlags) -> bool { return PASS_HOST_TONE_MAP && (flags & 0x800u) != 0u; }
// The pass has a reactive mask and no motion vectors.
override PASS_MASK_ALONE: bool; fn pass_has_mask_alone(flags: PassFlags) -> bool { return PASS_MASK_ALONE && (flags & 0x1000u) != 0u; }
// The draw is that of the meshes that write depth.
override PASS_OPAQUE: bool; fn pass_has_opaque(flags: PassFlags) -> bool { return PASS_OPAQUE && (flags & 0x2000u) != 0u; }
