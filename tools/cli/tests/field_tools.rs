//! `motes field generate` and `motes field preview`, against known answers.

mod support;

use glam::{UVec3, Vec3};
use motes::field::{Edge, ImportOptions, VectorField};

use self::support::{Folder, text};

fn generate(arguments: &str) -> VectorField {
    let folder = Folder::new();
    folder.run(&format!("field generate {arguments} -o out.fga"), 0);
    VectorField::open(folder.path("out.fga"), &ImportOptions::default()).unwrap().field
}

/// The greatest divergence over the greatest of its three terms, by central differences that wrap
/// around, in all but `margin` voxels at each side.
fn divergence(field: &VectorField, margin: u32) -> f32 {
    let voxels = UVec3::from(field.dimensions());
    let voxel = (Vec3::from(field.max()) - Vec3::from(field.min())) / voxels.as_vec3();
    let strides = UVec3::new(1, voxels.x, voxels.x * voxels.y);
    let at = |cell: UVec3| field.vectors()[(cell % voxels).dot(strides) as usize];
    let cells = (0..voxels.element_product()).map(|index| UVec3::splat(index) / strides % voxels);
    let terms = cells
        .filter(|&cell| cell.min_element() >= margin && (voxels - cell).min_element() > margin)
        .map(|cell| {
            let slope = |axis: usize| {
                at(cell + UVec3::AXES[axis])[axis] - at(cell + voxels - UVec3::AXES[axis])[axis]
            };
            Vec3::from([0, 1, 2].map(slope)) / voxel
        });
    let (sum, term) = terms.fold((0.0, 0.0), |(sum, term): (f32, f32), it| {
        (sum.max(it.element_sum().abs()), term.max(it.abs().max_element()))
    });
    sum / term
}

#[test]
fn a_vortex_has_the_speeds_asked_for_and_no_divergence() {
    let whirl = "vortex --bounds 0,1,-4,8,5,4 --speed 5 --core 1.5 --updraft 3";
    let field = generate(&format!("{whirl} --resolution 49x4x49"));
    let at = |point| Vec3::from(field.sample(point, [Edge::Zero; 3]));
    // Anticlockwise from above, +X turns towards -Z.
    let around = |radius: f32| -at([4.0 + radius, 3.0, 0.0]).z;
    assert!(
        (around(1.5) - 5.0).abs() < 0.02 && around(1.2) < around(1.5) && around(1.8) < around(1.5)
    );
    // Far out it is a free vortex.
    assert!((around(3.8) * 3.8 / (around(3.3) * 3.3) - 1.0).abs() < 0.005);
    assert!(at([4.0, 4.0, 0.0]).abs_diff_eq(Vec3::Y * 2.25, 1e-4));
    assert!(at([6.0, 3.0, 0.0]).x < -0.3);

    // What is left is the error of the differences, which goes with the voxel's size squared.
    let [coarse, fine] =
        [divergence(&field, 1), divergence(&generate(&format!("{whirl} --resolution 98x4x98")), 1)];
    assert!(coarse < 0.01 && fine < coarse / 3.5, "{coarse}, {fine}");
}

#[test]
fn curl_noise_has_no_divergence_even_across_its_seams() {
    for resolution in ["16x12x20", "24x24x1"] {
        let field = generate(&format!(
            "curl-noise --resolution {resolution} --bounds 0,0,0,8,4,6 --speed 2.5"
        ));
        assert!(divergence(&field, 0) < 1e-5);
        let squares = field.vectors().iter().map(|&it| Vec3::from(it).length_squared());
        assert!((squares.sum::<f32>() / field.vectors().len() as f32 - 6.25).abs() < 1e-3);
        assert!(Vec3::from(field.mean()).length() < 1e-4);
        assert_eq!(field.vectors().iter().all(|it| it[2] == 0.0), resolution.ends_with("x1"));
    }
}

#[test]
fn curl_noise_follows_its_seed_size_and_octaves() {
    const SIDE: usize = 192;
    let noise = |flags: &str| generate(&format!("curl --resolution {SIDE}x{SIDE}x1 {flags}"));
    let roughness = |flags| {
        let field = noise(flags);
        let pairs = field.vectors().chunks(SIDE).flat_map(|row| row.windows(2));
        pairs.map(|it| Vec3::from(it[0]).distance_squared(it[1].into())).sum::<f32>().sqrt()
    };
    assert!(noise("--seed 1") == noise("--seed 1") && noise("--seed 1") != noise("--seed 2"));
    let wide = roughness("--size 2 --octaves 1");
    let [narrow, layered] =
        ["--size 1 --octaves 1", "--size 2 --octaves 3"].map(|it| roughness(it) / wide);
    // Each octave adds as much slope as the first. So few swirls scatter by about a tenth.
    let expected = (3.0f32 / (1.0 + 0.25 + 0.0625)).sqrt();
    assert!(
        (narrow / 2.0 - 1.0).abs() < 0.15 && (layered / expected - 1.0).abs() < 0.15,
        "{narrow}, {layered}"
    );
}

/// The picture of a flat field that flows along +X, slowly at the bottom and fast at the top.
fn shear(flags: &str) -> Vec<Vec<[u8; 4]>> {
    let folder = Folder::new();
    let field =
        VectorField::from_fn([8, 8, 1], [0.0; 3], [1.0; 3], |[_, y, _]| [y, 0.0, 0.0]).unwrap();
    folder.write("shear.fga", &field.to_fga());
    folder.run(&format!("field preview shear.fga -o out.png --size 400x400 {flags}"), 0);
    folder.image("out.png").to_srgb8().chunks(400).map(<[_]>::to_vec).collect()
}

#[test]
fn streamlines_follow_the_flow_and_are_coloured_by_speed() {
    let rows = shear("--lines 12");
    let is_line = |row: &&Vec<[u8; 4]>| row[110..240].iter().all(|pixel| pixel[0] > 150);
    let lines: Vec<_> = rows.iter().filter(is_line).map(|row| row[175]).collect();
    assert!((5..=24).contains(&lines.len()), "{lines:?}");
    assert!(lines[0][1] > lines[lines.len() - 1][1] + 60, "{lines:?}");
}

#[test]
fn a_slice_is_coloured_by_speed() {
    let rows = shear("--slices 1");
    let median_green = |y: usize| {
        let mut greens: Vec<_> = rows[y][100..250].iter().map(|pixel| pixel[1]).collect();
        greens.sort();
        greens[greens.len() / 2]
    };
    let [top, bottom] = [[75, 77, 79], [325, 327, 329]].map(|rows| rows.map(median_green));
    assert!(
        top.iter().max() > Some(&230) && bottom.iter().min() < Some(&55),
        "{top:?}, {bottom:?}"
    );
}

#[test]
fn odd_fields_are_drawn_and_bad_flags_are_refused() {
    let folder = Folder::new();
    folder.write("still.fga", "1,1,1, 0,0,0, 1,1,1, 0,0,0");
    folder.write("huge.fga", "2,1,1, -1e38,0,0, 1e38,1e-30,1, 3e38,3e38,0, -3e38,0,1e-40");
    for name in ["still", "huge"] {
        for flags in ["--from 0,-1,0", "--from 1,1,1", "--slices 36 --across z"] {
            folder.run(&format!("field preview {name}.fga -o out.png --size 200x200 {flags}"), 0);
        }
    }
    let cases = [
        ("preview still.fga -o out.png --size 9000x200", 1, "200 to 8192"),
        ("preview still.fga -o out.gif", 1, "only PNG"),
        ("preview gone.fga -o out.png", 1, "gone.fga"),
        ("preview still.fga -o out.png --across x", 2, "--slices"),
        ("generate vortex -o out.fga --resolution 300", 2, "256 a side"),
        ("generate vortex -o out.fga --resolution 8x8", 2, "one or three"),
        ("generate vortex -o out.txt", 2, ".fga or .vf"),
        ("generate curl -o out.fga --bounds 0,0,0,1,0,1", 1, "bounds"),
        ("generate curl -o out.fga --octaves 8", 1, "three voxels"),
    ];
    for (arguments, status, message) in cases {
        let output = folder.run(&format!("field {arguments}"), status);
        assert!(text(&output.stderr).contains(message), "{arguments}: {}", text(&output.stderr));
    }
    assert!(!folder.path("out.fga").exists());
}
