//! Smoke and a fireball: a lumpy ball of gas that rolls outward over 16 frames, seen by marching
//! rays through it.

use glam::{Vec2, Vec3};

use crate::math::{ramp, smoothstep};
use crate::noise::Noise;
use crate::sheet::Sheet;

const TILES: [u32; 2] = [4, 4];
const TILE: [u32; 2] = [128, 128];
const LAST_FRAME: f32 = 15.0;
const STEP: f32 = 0.04;
const FIRE: [[f32; 3]; 7] = [
    [0.07, 0.065, 0.06],
    [0.2, 0.09, 0.06],
    [0.45, 0.15, 0.05],
    [0.7, 0.3, 0.07],
    [0.88, 0.5, 0.14],
    [1.0, 0.72, 0.3],
    [1.0, 0.92, 0.65],
];

struct Cloud {
    lumps: Noise,
    wisps: Noise,
    /// How deep below its surface the gas becomes dense, at the start and at the end.
    haze: [f32; 2],
}

/// What one ray meets, each part weighted by how much of it is seen.
#[derive(Clone, Copy, Default)]
struct Sight {
    opacity: f32,
    /// Towards the eye.
    height: f32,
    /// Near 1 on top of a lump, and near 0 in a crease.
    lump: f32,
}

impl Cloud {
    fn new(seed: u32, haze: [f32; 2]) -> Self {
        Self { lumps: Noise::lumpy(seed, 4), wisps: Noise::rolling(seed, 4), haze }
    }

    /// How much light the gas stops in a unit of length, and how much of a lump it is there.
    fn gas_at(&self, frame: u32, place: Vec3) -> (f32, f32) {
        let age = frame as f32 / LAST_FRAME;
        let haze = self.haze[0] + (self.haze[1] - self.haze[0]) * age;
        // Lumps come up in the middle and roll to the rim.
        let rolled = place * (0.44 - 0.11 * age) - Vec3::Z * 0.16 * age;
        let lump = self.lumps.layered(rolled, 0.5) / 1.75;
        let wisp = self.wisps.layered(rolled + 0.1 * age, 0.75);
        let depth = 0.44 + 0.52 * lump + (0.06 + 0.2 * age) * wisp - place.length();
        let density = smoothstep(0.0, haze, depth) * smoothstep(1.0, 0.88, place.length());
        (density * 0.9 / haze, lump)
    }

    fn look(&self, frame: u32, point: Vec2) -> Sight {
        let half_chord = (1.0 - point.length_squared()).max(0.0).sqrt();
        let (mut sum, mut z) = (Sight::default(), half_chord);
        while z > -half_chord && sum.opacity < 0.99 {
            let (thickness, lump) = self.gas_at(frame, point.extend(z));
            let seen = (1.0 - sum.opacity) * (thickness * STEP).min(1.0);
            sum.opacity += seen;
            sum.height += seen * z;
            sum.lump += seen * lump;
            z -= STEP;
        }
        // The mean leans to a middling value where there is hardly any gas, so that it is smooth.
        let mean = |sum_of: f32, or: f32| (sum_of + or * 0.03) / (sum.opacity + 0.03);
        Sight { height: mean(sum.height, 0.0), lump: mean(sum.lump, 0.7), ..sum }
    }
}

/// The texture, and its normal map at a quarter of the size, which softens it as scattered light would.
pub fn smoke() -> [Vec<u8>; 2] {
    let cloud = Cloud::new(5, [0.25, 0.6]);
    let sights = Sheet::paint(TILES, TILE, |frame, point| cloud.look(frame, point));
    let grey = sights.map(|sight| Vec2::new(0.55 + 0.6 * sight.lump, sight.opacity));
    [grey.to_grey(), normals(&sights).to_normal_map()]
}

fn normals(sights: &Sheet<Sight>) -> Sheet<Vec3> {
    let [width, height] = sights.size.map(|side| side / 4);
    let normal = |index: u32| {
        let lean = |within: u32| {
            let (x, y) = (within % 4, within / 4);
            let pixel = (index / width * 4 + y) * sights.size[0] + index % width * 4 + x;
            Vec2::new(1.5 - x as f32, y as f32 - 1.5) * sights.pixels[pixel as usize].height
        };
        // The slope that fits the 16 pixels best: the squares of their offsets add up to 20.
        let downhill = (0..16).map(lean).sum::<Vec2>() / 20.0 * TILE[0] as f32 / 2.0;
        downhill.extend(1.5).normalize()
    };
    Sheet { size: [width, height], pixels: (0..width * height).map(normal).collect() }
}

/// The two maps of six-way lighting, for four puffs. Their glow is in the creases.
pub fn six_way() -> [Vec<u8>; 2] {
    const SIDE: usize = 80;
    const STRIDES: [usize; 3] = [1, SIDE, SIDE * SIDE];
    let size = 2.0 / SIDE as f32;
    let puffs = [5, 6, 7, 9].map(|seed| {
        let cloud = Cloud::new(seed, [0.1, 0.4]);
        let centre =
            |cell: usize| STRIDES.map(|stride| ((cell / stride % SIDE) as f32 + 0.5) * size - 1.0);
        Vec::from_iter((0..SIDE.pow(3)).map(|cell| cloud.gas_at(5, centre(cell).into())))
    });
    let maps = Sheet::paint([2, 2], [SIDE as u32; 2], |tile, point| {
        let (gas, [x, y]) = (&puffs[tile as usize], ((point + 1.0) / size).as_usizevec2().into());
        let (mut opacity, mut glow, mut light) = (0.0, 0.0, [Vec3::splat(0.01); 2]);
        for z in (0..SIDE).rev() {
            let cell = x + y * SIDE + z * SIDE * SIDE;
            let seen = (1.0 - opacity) * (gas[cell].0 * size).min(1.0);
            for (axis, at) in [x, y, z].into_iter().enumerate().filter(|_| seen > 1e-4) {
                let sides = [at..SIDE, 0..at + 1].map(|cells| {
                    cells
                        .map(|it| gas[cell + it * STRIDES[axis] - at * STRIDES[axis]].0)
                        .sum::<f32>()
                });
                // Light that has been scattered gets further than direct light does.
                let [ahead, behind] = sides.map(|depth| seen / (1.0 + 0.8 * depth * size).powi(2));
                light[usize::from(axis == 2)][axis] += ahead;
                light[usize::from(axis != 2)][axis] += behind;
            }
            (opacity, glow) = (opacity + seen, glow + seen * smoothstep(0.75, 0.3, gas[cell].1));
        }
        let [first, second] = light.map(|sum| 1.3 * sum / (opacity + 0.02));
        [first.extend(opacity), second.extend(glow * opacity)]
    });
    [0, 1].map(|index| maps.map(|both| both[index]).to_color())
}

/// It cools from the outside in, so its creases glow longest.
pub fn fireball() -> Vec<u8> {
    let cloud = Cloud::new(8, [0.06, 0.25]);
    let color = |frame: u32, point: Vec2| {
        let (sight, age) = (cloud.look(frame, point), frame as f32 / LAST_FRAME);
        let heat = 0.68 - 0.9 * age + 1.25 * (0.62 - sight.lump) + 0.42 * sight.height;
        ramp(&FIRE, heat * smoothstep(0.0, 0.6, sight.opacity).sqrt()).extend(sight.opacity)
    };
    Sheet::paint(TILES, TILE, color).to_color()
}

/// One large thin puff. Two fifths of it are clear, and its mean alpha is 0.16.
pub fn puff() -> Vec<u8> {
    let (billows, wisps) = (Noise::rolling(11, 4), Noise::rolling(12, 8));
    let shade = |_, point: Vec2| {
        let place = (point * 0.5).extend(0.3);
        let (billow, wisp) = (billows.layered(place, 0.6), wisps.layered(place, 0.6));
        let density = smoothstep(0.935, 0.35, point.length() + 0.17 * billow);
        Vec2::new(0.38 + 0.25 * billow, density * (0.47 + 0.2 * wisp))
    };
    Sheet::paint([1, 1], [512, 512], shade).to_grey()
}
