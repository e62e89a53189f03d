//! 100,000 frames of random loading, spawning and removal. A program of its own, to count its heap.

#[allow(dead_code, reason = "the engine's tests use the rest")]
#[path = "engine/support/random.rs"]
mod random;

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use motes::headless::Device;
use motes::{Effect, EffectId, Gpu, InstanceId, Options, Scene, Targets, View, wgpu};
use random::Dice;
use serde_json::json;

static HEAP_BYTES: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Counting;

// SAFETY: every call is passed on to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP_BYTES.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP_BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

struct Game {
    dice: Dice,
    device: Device,
    target: wgpu::TextureView,
    scene: Scene<Gpu>,
    effects: [Option<EffectId>; 4],
    instances: [Option<InstanceId>; 16],
}

impl Game {
    fn new() -> Self {
        let (device, format) =
            (Device::open_with_default_limits().unwrap(), wgpu::TextureFormat::Rgba8Unorm);
        let target = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: 8, height: 8, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
            #[cfg(wgpu = "31")]
            texture_binding_view_dimension: None,
        });
        let mut scene = Scene::on_gpu(&device, &Targets::new(format), &Options::default()).unwrap();
        // What plays throughout would hold on to what it leaks.
        let lasting =
            Effect::from_json(r#"{ "emitters": [{ "trail": { "segments": 2 } }] }"#).unwrap();
        let lasting = scene.load(&lasting).unwrap();
        scene.spawn(lasting, [0.0; 3]).unwrap();
        let target = target.create_view(&Default::default());
        Self {
            dice: Dice::new(1),
            device,
            target,
            scene,
            effects: [None; 4],
            instances: [None; 16],
        }
    }

    /// No two are the same, so nothing that is kept for one serves the next.
    fn effect(&mut self) -> Effect {
        let number = self.dice.between(0.1, 0.5);
        let field = json!({ "type": "field", "file": "fixtures/fields/vectoraygen.fga", "import": { "vector_scale": number } });
        let sheet = json!({ "texture": "fixtures/images/arrow.png", "flipbook": { "columns": 1 + self.dice.below(8) } });
        let kinds = [
            json!([{ "emission": { "count": 150 }, "lifetime": [0.1, number] }]),
            json!([{ "emission": { "rate": 99 }, "lifetime": number, "forces": [field] }]),
            json!([{ "name": number.to_string(), "lifetime": number, "material": sheet }]),
            json!([{ "lifetime": number, "report": { "deaths": true } },
                   { "emission": { "on": "death", "of": "emitter0", "count": 9 } }]),
        ];
        let mut emitters = self.dice.pick(&kinds);
        // Each costs a compilation.
        if self.dice.chance(0.01) {
            let code = format!("fn force(p: Particle) -> vec3f {{ return vec3f({number}); }}");
            emitters = json!([{ "custom": { "code": code } }]);
        }
        Effect::from_json(&json!({ "emitters": emitters }).to_string()).unwrap()
    }

    fn command(&mut self) {
        let (which, place) = (self.dice.below(4), self.dice.below(16));
        if self.dice.chance(0.03) {
            let effect = self.effect();
            match self.effects[which] {
                None => self.effects[which] = Some(self.scene.load(&effect).unwrap()),
                Some(id) if self.dice.chance(0.5) => self.scene.replace(id, &effect).unwrap(),
                Some(_) => self.unload(which),
            }
        }
        // An instance may have gone with its effect.
        match self.instances[place].take() {
            Some(id) if self.dice.chance(0.5) => drop(self.scene.release(id)),
            Some(id) => drop(self.scene.remove(id)),
            None => {
                let position = self.dice.point(1.0).map(|x| x as f32);
                self.instances[place] =
                    self.effects[which].map(|id| self.scene.spawn(id, position).unwrap());
            }
        }
        if self.dice.chance(0.01) {
            self.scene.request_census();
            drop(self.scene.snapshot());
        }
    }

    fn unload(&mut self, which: usize) {
        self.effects[which].take().into_iter().for_each(|id| self.scene.unload(id).unwrap());
    }

    fn frame(&mut self) {
        self.scene.update(1.0 / 60.0).unwrap();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], 45.0, [8, 8]);
        self.scene.prepare(&mut encoder, &[view]).unwrap();
        let target = wgpu::RenderPassColorAttachment {
            view: &self.target,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let pass =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
        self.scene.draw(&mut encoder.begin_render_pass(&pass), 0).unwrap();
        self.device.queue().submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        self.scene.take_particle_events();
    }

    /// Returns the bytes on the heap and on the GPU, once the scene is as it began.
    fn play_level(&mut self) -> (usize, u64) {
        for _ in 0..10_000 {
            self.command();
            self.frame();
        }
        (0..4).for_each(|which| self.unload(which));
        (0..620).for_each(|_| self.frame());
        (HEAP_BYTES.load(Relaxed), self.scene.gpu_bytes())
    }
}

#[test]
#[ignore = "takes minutes on a software adapter"]
fn memory_ends_where_it_was_early_on() {
    /// Lists keep the room of their busiest frame. This is under a byte for each frame.
    const SLACK: usize = 64 << 10;
    let mut game = Game::new();
    let print = |bytes: &(usize, u64)| println!("bytes on the heap and on the GPU: {bytes:?}");
    let levels: Vec<_> = (0..10).map(|_| game.play_level()).inspect(print).collect();
    let (early, last) = (levels[1], levels[9]);
    assert!(last.0 <= early.0 + SLACK && last.1 <= early.1 + SLACK as u64);
}
