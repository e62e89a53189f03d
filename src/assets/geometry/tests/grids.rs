use glam::{UVec3, Vec3};

use super::{fixture, sphere};
use crate::assets::geometry::{GeometryError, Grid, Mesh};

/// `error` is how far the mesh is from the shape that `exact` describes.
#[track_caller]
fn assert_bakes_to(mesh: &Mesh, resolution: u32, error: f32, exact: impl Fn(Vec3) -> f32) {
    let grid = Grid::from_mesh(mesh, resolution).unwrap();
    let (counts, min) = (UVec3::from(grid.dimensions()), Vec3::from(grid.min()));
    let cell = (Vec3::from(grid.max()) - min) / (counts - 1).as_vec3();
    assert_eq!(counts.max_element(), resolution + 5);
    for (&value, i) in grid.values().iter().zip(0..) {
        let sample = UVec3::new(i, i / counts.x, i / counts.x / counts.y) % counts;
        let exact = exact(min + sample.as_vec3() * cell);
        let allowed = 0.1 * (exact.abs() - 3.0 * cell.x).max(0.0);
        let shortfall = (exact - value) * exact.signum();
        assert!((-error..=allowed + error).contains(&shortfall), "{value}, not {exact}: {sample}");
    }
}

#[test]
fn a_cube_is_baked_with_samples_on_its_faces() {
    assert_bakes_to(&fixture("cube.obj"), 16, 1e-5, |p| {
        let beyond = p.abs() - 1.0;
        beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0)
    });
}

#[test]
fn curved_shapes_are_baked() {
    assert_bakes_to(&sphere(50), 64, 1.1e-3, |p| p.length() - 1.0);
    let torus = |p: Vec3| (p.x.hypot(p.z) - 1.0).hypot(p.y) - 0.3;
    assert_bakes_to(&fixture("torus.obj"), 32, 0.013, torus);
}

#[test]
fn a_sheet_has_no_inside() {
    let sheet = Mesh::parse(b"v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nf 1 2 3 4").unwrap();
    let exact = |p: Vec3| (p.abs() - Vec3::new(1.0, 0.0, 1.0)).max(Vec3::ZERO).length();
    assert_bakes_to(&sheet, 8, 1e-5, exact);
}

#[test]
fn bad_grids_are_refused() {
    let cube = fixture("cube.obj");
    let invalid = [
        Grid::heights([1, 4], vec![0.0; 4]),
        Grid::heights([2, 2], vec![0.0; 5]),
        Grid::heights([2, 2], vec![f32::NAN; 4]),
        Grid::distances([2; 3], [0.0; 3], [1.0, 0.0, 1.0], vec![0.0; 8]),
        Grid::distances([2; 3], [f32::NAN; 3], [1.0; 3], vec![0.0; 8]),
        Grid::from_mesh(&cube, 0),
    ];
    assert!(invalid.iter().all(|grid| matches!(grid, Err(GeometryError::Invalid(_)))));
    let too_large = [
        Grid::distances([u32::MAX; 3], [0.0; 3], [1.0; 3], vec![]),
        Grid::from_mesh(&cube, 252),
        Grid::from_mesh(&cube, u32::MAX),
    ];
    assert!(too_large.iter().all(|grid| matches!(grid, Err(GeometryError::TooMany { .. }))));
}
