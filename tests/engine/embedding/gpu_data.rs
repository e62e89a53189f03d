//! The host's buffers and textures give the bits that the same numbers give the reference as arrays.

use motes::headless::Particle;
use motes::wgpu::util::DeviceExt;
use motes::wgpu::{self, BufferUsages as Usage};
use motes::{Birth, Effect, Error, InstanceId, Options, Targets, Up};

use crate::support::host::Host;
use crate::support::host_data::{SQUARE, floor_at, in_live_grids, skinned};
use crate::support::*;

/// An effect that plays on the host's device and on the reference.
struct Pair {
    host: Host,
    cpu: Player,
    effects: [motes::EffectId; 2],
    ids: [InstanceId; 2],
}

impl Pair {
    fn new(effect: &Effect, up: Up) -> Self {
        let mut options = Options::default();
        options.up = up;
        let targets = Targets::new(wgpu::TextureFormat::Rgba8Unorm);
        let (mut host, mut cpu) = (Host::with(targets, &options), on_cpu(&options));
        let effects = [host.scene.load(effect).unwrap(), cpu.scene().load(effect).unwrap()];
        let ids = [
            host.scene.spawn(effects[0], [0.0, 0.0, 1.0]).unwrap(),
            cpu.scene().spawn(effects[1], [0.0, 0.0, 1.0]).unwrap(),
        ];
        Self { host, cpu, effects, ids }
    }

    fn buffer(&self, numbers: &[f32], usage: Usage) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(numbers);
        self.host.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }

    fn frame(&mut self, seconds: f64) {
        self.cpu.scene().update(seconds).unwrap();
        self.host.scene.update(seconds).unwrap();
        self.host.submit(|scene, encoder| scene.prepare(encoder, &[]).unwrap());
    }

    /// The records that an emitter exports into a buffer with room for `most`.
    fn export(&mut self, emitter: &str, most: usize) -> Vec<[f32; 32]> {
        let empty = vec![9.0; 4 + 32 * most];
        let list = self.buffer(&empty, Usage::STORAGE | Usage::COPY_SRC);
        let copy = self.buffer(&empty, Usage::MAP_READ | Usage::COPY_DST);
        self.host.scene.export(self.ids[0], emitter, &list).unwrap();
        self.host.submit(|scene, encoder| {
            scene.prepare(encoder, &[]).unwrap();
            encoder.copy_buffer_to_buffer(&list, 0, &copy, 0, None);
            encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., Result::unwrap);
        });
        let bytes = copy.get_mapped_range(..);
        #[cfg(not(wgpu = "29"))]
        let bytes = bytes.unwrap();
        let numbers: Vec<f32> = bytemuck::pod_collect_to_vec(&bytes);
        numbers[4..].as_chunks().0[..numbers[0].to_bits() as usize].to_vec()
    }

    #[track_caller]
    fn compare(&mut self, emitter: &str) -> Vec<Particle> {
        let (expected, found) = (self.cpu.particles(), self.export(emitter, 2000));
        assert_eq!(found.len(), expected.len());
        for (record, it) in found.iter().zip(&expected) {
            assert_eq!(
                [&record[4..7], &record[8..17]].concat(),
                [&it.velocity[..], &it.color, &it.orientation, &[it.size]].concat()
            );
            assert_near([record[0], record[1], record[2]], it.position, 1e-6);
            assert_near([record[3], record[7]], [it.age, it.lifetime], 1e-6);
        }
        expected
    }
}

#[test]
fn births_come_from_a_buffer_as_it_was_in_that_frame() {
    let effect = effect(
        r#"{ "name": "hits", "emission": { "by_host": true, "count": 2 }, "launch": { "speed": [1, 2], "spread": 20 },
        "attributes": { "a": { "initial": 3 }, "heft": { "inherit": true } } }"#,
    );
    for up in [Up::Y, Up::Z] {
        let mut pair = Pair::new(&effect, up);
        let slot = 16 + pair.host.scene.attribute_index(pair.effects[0], "hits", "heft").unwrap();
        let (mut numbers, mut births) = (Vec::new(), Vec::new());
        for index in 0..100u8 {
            let (x, size, mut record) = (f32::from(index) / 50.0, f32::from(index % 3), [0.0; 28]);
            record[..16].copy_from_slice(&[
                x,
                1.0,
                2.0,
                size,
                0.0,
                0.0,
                x,
                0.5,
                1.0,
                x,
                0.0,
                f32::NAN,
                1.0,
                0.5,
                x,
                1.0,
            ]);
            record[slot] = x;
            numbers.extend(record);
            let birth = Birth::from([x, 1.0, 2.0]).size(size).velocity([0.0, 0.0, x]).lifetime(0.5);
            births.push(birth.normal([1.0, x, 0.0]).color([1.0, 0.5, x, 1.0]).attribute("heft", x));
        }
        let buffer = pair.buffer(&numbers, Usage::STORAGE | Usage::COPY_DST);
        pair.frame(0.02);
        pair.host.scene.emit_from_buffer(pair.ids[0], "hits", &buffer, 100).unwrap();
        pair.cpu.scene().emit(pair.ids[1], "hits", &births).unwrap();
        // This frame has no step, and by the next the host has used its buffer for something else.
        pair.frame(0.001);
        pair.host.submit(|_, encoder| encoder.clear_buffer(&buffer, 0, None));
        pair.frame(0.1);

        let particles = pair.compare("hits");
        assert_eq!(particles.len(), 132);
        let first = pair.export("hits", 70);
        assert_eq!(first.len(), 70);
        for (record, particle) in first.iter().zip(particles) {
            assert_eq!(particle.attributes["heft"], record[slot + 4].into());
        }
    }
}

#[test]
fn vertices_come_from_an_interleaved_buffer() {
    let mut pair = Pair::new(&skinned("surface"), Up::Y);
    for frame in 0..12u8 {
        let pose = SQUARE.map(|[x, _, z]| [x, x * z * f32::from(frame) / 10.0, z]);
        let buffer =
            pair.buffer(pose.map(|[x, y, z]| [7.0, 7.0, x, y, z]).as_flattened(), Usage::STORAGE);
        pair.host.scene.set_vertices_from_buffer(pair.ids[0], "skin", &buffer, 8, 20).unwrap();
        pair.cpu.scene().set_vertices(pair.ids[1], "skin", &pose).unwrap();
        pair.frame(0.011);
    }
    assert!(pair.compare("skin").iter().any(|particle| particle.velocity[1] > 5.0));
}

#[test]
fn grids_come_from_textures() {
    let mut pair = Pair::new(&in_live_grids(), Up::Y);
    let air = Vec::from_iter((0..12u8).map(f32::from).map(|x| [x / 8.0, -9.0 - x, x % 5.0]));
    let padded = Vec::from_iter(air.iter().flat_map(|&[x, y, z]| [x, y, z, 7.0]));
    let grids = [
        ("air", [2, 2, 3], wgpu::TextureFormat::Rgba32Float, padded, air.as_flattened().to_vec()),
        ("solid", [2, 3, 3], wgpu::TextureFormat::R32Float, floor_at(-2.0), floor_at(-2.0)),
    ];
    for (name, [width, height, depth_or_array_layers], format, texels, numbers) in grids {
        let descriptor = wgpu::TextureDescriptor {
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            dimension: wgpu::TextureDimension::D3,
            ..crate::support::host::flat(format, [1, 1], wgpu::TextureUsages::TEXTURE_BINDING)
        };
        let device = &pair.host.device;
        let texture = device.create_texture_with_data(
            &device.queue(),
            &descriptor,
            Default::default(),
            bytemuck::cast_slice(&texels),
        );
        pair.host.scene.set_grid_from_texture(pair.effects[0], name, &texture).unwrap();
        pair.cpu.scene().set_grid(pair.effects[1], name, &numbers).unwrap();
        let other = if name == "air" { "solid" } else { "air" };
        assert!(pair.host.scene.set_grid_from_texture(pair.effects[0], other, &texture).is_err());
    }
    (0..10).for_each(|_| pair.frame(0.1));
    assert_near([pair.compare("emitter0")[0].position[1]], [-2.0], 1e-3);
}

#[test]
fn a_buffer_that_is_too_small_or_no_storage_is_refused() {
    let mut pair = Pair::new(&skinned("surface"), Up::Y);
    let id = pair.ids[0];
    for buffer in [pair.buffer(&[0.0; 11], Usage::STORAGE), pair.buffer(&[0.0; 99], Usage::VERTEX)]
    {
        let scene = &mut pair.host.scene;
        for result in [
            scene.set_vertices_from_buffer(id, "skin", &buffer, 0, 12),
            scene.export(id, "skin", &buffer),
        ] {
            assert!(matches!(result, Err(Error::Argument { .. })), "{result:?}");
        }
    }
    pair.frame(0.1);
    pair.compare("skin");
}
