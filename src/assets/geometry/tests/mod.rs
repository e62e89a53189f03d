mod grids;
mod sites;

use glam::Vec3;

use super::Mesh;

fn fixture(name: &str) -> Mesh {
    Mesh::open(format!("fixtures/meshes/{name}")).unwrap()
}

/// Cubes by centre and half side. A negative half side turns one inside out.
fn cubes(cubes: &[([f32; 3], f32)]) -> Mesh {
    let cube = fixture("cube.obj");
    let place = |&(centre, half): &([f32; 3], f32)| {
        let place = |&corner: &[f32; 3]| (Vec3::from(centre) + half * Vec3::from(corner)).into();
        Mesh::new(cube.positions().iter().map(place).collect(), cube.triangles().to_vec())
    };
    let mut parts = cubes.iter().map(place).map(Result::unwrap);
    let mut whole = parts.next().unwrap();
    parts.for_each(|part| whole.append(part).unwrap());
    whole
}

/// The unit sphere. Rounding leaves cracks at its seam and poles, as it does in real files.
fn sphere(rings: u32) -> Mesh {
    let (step, columns) = (std::f32::consts::PI / rings as f32, 2 * rings + 1);
    let positions = (0..(rings + 1) * columns).map(|i| {
        let [down, round] = [i / columns, i % columns].map(|i| i as f32 * step);
        [down.sin() * round.cos(), down.cos(), down.sin() * round.sin()]
    });
    let quads = (0..rings * columns).filter(|i| i % columns != columns - 1);
    let halves = |i| [[i, i + 1, i + columns], [i + 1, i + columns + 1, i + columns]];
    Mesh::new(positions.collect(), quads.flat_map(halves).collect()).unwrap()
}
