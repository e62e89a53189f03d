// The functions of a `motes::Shading`, on the bind groups that Bevy gives its own meshes.

import bevy_pbr::render::{
    clustered_forward as clusters,
    mesh_view_bindings as bound,
    mesh_view_types::{DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT, POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT, POINT_LIGHT_FLAGS_SPOT_LIGHT_Y_NEGATIVE},
    pbr_lighting as lighting,
    shadows,
};
import bevy_render::maths::PI;

@if(ATMOSPHERE) import bevy_pbr::atmosphere::functions::{calculate_visible_sun_ratio, clamp_to_surface};
@if(ENVIRONMENT_MAP) import bevy_pbr::light_probe::environment_map::compute_radiances;
@if(IRRADIANCE_VOLUME) import bevy_pbr::light_probe::irradiance_volume::irradiance_volume_light;
@if(PARTICLE_FOG) import bevy_pbr::render::pbr_functions::apply_fog;
@if(TONEMAP_IN_SHADER) import bevy_core_pipeline::tonemapping::tone_mapping;

struct Light {
    direction: vec3f,
    color: vec3f,
}

// The cluster of the point whose lights were last counted.
var<private> cluster: clusters::ClusterableObjectIndexRanges;

fn view_z(position: vec3f) -> f32 {
    return (bound::view.view_from_world * vec4f(position, 1.0)).z;
}

fn cluster_at(position: vec3f, pixel: vec2f) -> clusters::ClusterableObjectIndexRanges {
    let is_orthographic = bound::view.clip_from_view[3].w == 1.0;
    return clusters::unpack_clusterable_object_index_ranges(clusters::view_fragment_cluster_index(pixel, view_z(position), is_orthographic));
}

fn particle_light_count(position: vec3f, pixel: vec2f) -> u32 {
    cluster = cluster_at(position, pixel);
    return bound::lights.n_directional_lights + cluster.first_rect_light_index_offset - cluster.first_point_light_index_offset;
}

fn sunlight(id: u32, position: vec3f, normal: vec3f, pixel: vec2f, is_shadowed: bool) -> Light {
    let sun = &bound::lights.directional_lights[id];
    var light = Light(sun.direction_to_light, sun.color.rgb);
    if is_shadowed && (sun.flags & DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u {
        light.color *= shadows::fetch_directional_shadow(id, vec4f(position, 1.0), normal, view_z(position), pixel);
    }
    @if(ATMOSPHERE) {
        let above = clamp_to_surface(bound::atmosphere, (bound::atmosphere.world_to_atmosphere * vec4f(position, 1.0)).xyz);
        let elevation = dot(light.direction, normalize(above));
        light.color *= lighting::sample_transmittance_lut(length(above), elevation);
        light.color *= calculate_visible_sun_ratio(bound::atmosphere, length(above), elevation, sun.sun_disk_angular_size);
    }
    return light;
}

fn lamplight(place: u32, position: vec3f, normal: vec3f, pixel: vec2f, is_shadowed: bool) -> Light {
    let id = clusters::get_clusterable_object_id(place);
    let lamp = &bound::clustered_lights.data[id];
    let towards = lamp.position_radius.xyz - position;
    // Particles pass right through lamps, so the light levels off near one.
    var share = lighting::getDistanceAttenuation(dot(towards, towards) + 0.01, lamp.color_inverse_square_range.w);
    let is_spot = place >= cluster.first_spot_light_index_offset;
    if is_spot {
        let cone = lamp.light_custom_data;
        let rise = sqrt(saturate(1.0 - dot(cone.xy, cone.xy)));
        let axis = vec3f(cone.x, select(rise, -rise, (lamp.flags & POINT_LIGHT_FLAGS_SPOT_LIGHT_Y_NEGATIVE) != 0u), cone.y);
        let within = saturate(cone.w - cone.z * dot(axis, towards) / max(length(towards), 1e-6));
        share *= within * within;
    }
    if is_shadowed && share > 0.0 && (lamp.flags & POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u {
        if is_spot {
            share *= shadows::fetch_spot_shadow(id, vec4f(position, 1.0), normal, lamp.shadow_map_near_z, pixel);
        } else {
            share *= shadows::fetch_point_shadow(id, vec4f(position, 1.0), normal, pixel);
        }
    }
    return Light(towards, lamp.color_inverse_square_range.rgb * share);
}

fn particle_light(index: u32, position: vec3f, normal: vec3f, pixel: vec2f, is_shadowed: bool) -> Light {
    let suns = bound::lights.n_directional_lights;
    var light: Light;
    if index < suns {
        light = sunlight(index, position, normal, pixel, is_shadowed);
    } else {
        light = lamplight(cluster.first_point_light_index_offset + index - suns, position, normal, pixel, is_shadowed);
    }
    return Light(light.direction, light.color * (bound::view.exposure / PI));
}

fn particle_ambient(position: vec3f, normal: vec3f, pixel: vec2f) -> vec3f {
    // Bevy gives a rough surface less than all of its ambient light.
    var sum = lighting::EnvBRDFApprox(bound::lights.ambient_color.rgb, lighting::F_AB(1.0, 1.0));
    @if(IRRADIANCE_VOLUME || ENVIRONMENT_MAP) var probes = cluster_at(position, pixel);
    @if(IRRADIANCE_VOLUME) {
        sum += irradiance_volume_light(position, normal, &probes);
    } @elif(ENVIRONMENT_MAP) {
        sum += compute_radiances(lighting::LayerLightingInput(normal, normal, 1.0, 1.0, 1.0), &probes, position, false).irradiance;
    }
    return sum * bound::view.exposure;
}

struct Fog {
    transmittance: vec3f,
    color: vec3f,
}

// Fog is linear in the colour, so black and white tell all of it.
@if(PARTICLE_FOG)
fn particle_fog(position: vec3f, pixel: vec2f) -> Fog {
    let black = apply_fog(bound::fog, vec4f(0.0), position, bound::view.world_position, pixel).rgb;
    let white = apply_fog(bound::fog, vec4f(1.0), position, bound::view.world_position, pixel).rgb;
    return Fog(white - black, black);
}

@if(TONEMAP_IN_SHADER)
fn particle_tone_map(color: vec3f) -> vec3f {
    return tone_mapping(vec4f(color, 1.0), bound::view.color_grading).rgb;
}

// The linker drops whatever no entry point reaches.
@fragment
fn keep() {
    let up = vec3f(0.0, 1.0, 0.0);
    _ = particle_light(particle_light_count(up, vec2f()), up, up, vec2f(), true);
    _ = particle_ambient(up, up, vec2f());
    @if(PARTICLE_FOG) {
        _ = particle_fog(up, vec2f());
    }
    @if(TONEMAP_IN_SHADER) {
        _ = particle_tone_map(up);
    }
}
