use glam::{Vec3, Vec4Swizzles};

use super::{cubes, fixture, sphere};
use crate::assets::geometry::{GeometryError, Mesh, Part};

struct Site {
    a: Vec3,
    u: Vec3,
    v: Vec3,
    outward: Vec3,
    share: f32,
}

fn plain_sites(mesh: &Mesh, part: Part) -> Result<Vec<glam::Vec4>, GeometryError> {
    mesh.site_table(part).and_then(|(table, measure)| table.finish(measure))
}

/// Also checks what holds for every table.
fn sites(mesh: &Mesh, part: Part) -> Vec<Site> {
    let (mut sites, mut before) = (Vec::new(), 0.0);
    for [a, u, v, outward] in plain_sites(mesh, part).unwrap().as_chunks().0 {
        let [u, v, outward] = [u, v, outward].map(|row| row.xyz());
        let outward = if outward.is_normalized() { outward } else { outward / 2.0 };
        assert!(a.w >= before && outward.is_normalized());
        sites.push(Site { a: a.xyz(), u, v, outward, share: a.w - before });
        before = a.w;
    }
    assert_eq!(before, 1.0);
    sites
}

/// The share of births in the volume that fall in a region.
fn share_within(mesh: &Mesh, is_within: impl Fn(Vec3) -> bool) -> f32 {
    let of_site = |site: &Site| {
        let within = (0..64).filter(|&i| is_within(site.a + site.u * (i as f32 + 0.5) / 64.0));
        site.share * within.count() as f32 / 64.0
    };
    sites(mesh, Part::Volume).iter().map(of_site).sum()
}

#[test]
fn a_cube_has_eight_corners_that_point_along_its_diagonals() {
    for name in ["cube.obj", "cube.glb"] {
        let corners = sites(&fixture(name), Part::Vertices);
        assert_eq!(corners.len(), 8);
        for Site { a, u, v, outward, share } in corners {
            assert_eq!((a.abs(), u, v, share), (Vec3::ONE, Vec3::ZERO, Vec3::ZERO, 0.125));
            assert!(outward.abs_diff_eq(a.normalize(), 1e-6));
        }
    }
}

#[test]
fn a_piece_without_normals_points_as_its_faces_do() {
    let text = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 5 0 0\nv 6 0 0\nv 5 1 0\nvn 0 1 0\n\
        f 1//1 2//1 3//1\ng bare\nf 4 5 6";
    let corners = sites(&Mesh::parse(text).unwrap(), Part::Vertices);
    assert_eq!(corners.len(), 6);
    for Site { a, outward, .. } in corners {
        assert_eq!(outward, if a.x < 3.0 { Vec3::Y } else { Vec3::Z });
    }
}

#[test]
fn a_point_cloud_points_away_from_its_centre_and_has_nothing_else() {
    let cloud =
        Mesh::new(vec![[1.0, 0.0, 0.0], [5.0, 0.0, 0.0], [1.0, -0.0, 0.0]], vec![]).unwrap();
    let outwards: Vec<_> = sites(&cloud, Part::Vertices).iter().map(|it| it.outward).collect();
    assert_eq!(outwards, [-Vec3::X, Vec3::X]);
    for part in [Part::Edges, Part::Surface, Part::Volume] {
        assert!(matches!(plain_sites(&cloud, part), Err(GeometryError::Empty(_))));
    }
}

#[test]
fn shared_edges_count_once_and_by_length() {
    let edges = sites(&fixture("cube.glb"), Part::Edges);
    assert_eq!(edges.len(), 12 + 6);
    let total = 12.0 * 2.0 + 6.0 * 8f32.sqrt();
    for edge in edges {
        assert!((edge.share - edge.u.length() / total).abs() < 1e-6);
        assert!(edge.outward.abs_diff_eq((edge.a + edge.u / 2.0).normalize(), 1e-6));
    }
}

#[test]
fn triangles_count_by_area_and_face_outward() {
    let triangles = sites(&cubes(&[([0.0; 3], 1.0), ([0.0; 3], 2.0)]), Part::Surface);
    for (index, Site { a, u, v, outward, share }) in triangles.into_iter().enumerate() {
        let half = if index < 12 { 1.0 } else { 2.0 };
        assert!((share - half * half / 60.0).abs() < 1e-6);
        assert_eq!([a, a + u, a + v].map(|corner| corner.dot(outward)), [half; 3]);
    }
}

#[test]
fn a_ball_is_filled_evenly() {
    let ball = sphere(50);
    assert!((share_within(&ball, |p| p.length() < 0.5) - 0.125).abs() < 0.003);
    // A cap of height h holds h²(3 - h)/4 of the whole.
    assert!((share_within(&ball, |p| p.x > 0.5) - 0.156_25).abs() < 0.003);
    for site in sites(&ball, Part::Volume) {
        assert!([site.a, site.a + site.u].iter().all(|end| end.dot(site.outward) >= 0.0));
    }
}

#[test]
fn births_stay_inside_a_torus() {
    let is_outside = |p: Vec3| (p.x.hypot(p.z) - 1.0).hypot(p.y) > 0.305;
    assert_eq!(share_within(&fixture("torus.obj"), is_outside), 0.0);
}

#[test]
fn cavities_stay_empty_and_overlaps_count_once() {
    let hollow = cubes(&[([0.0; 3], 2.0), ([0.0; 3], -1.0)]);
    assert_eq!(share_within(&hollow, |p| p.abs().max_element() < 1.0), 0.0);
    assert!((share_within(&hollow, |p| p.y > 1.0) - 16.0 / 56.0).abs() < 0.003);

    let pair = cubes(&[([-0.5, 0.0, 0.0], 1.0), ([0.5, 0.0, 0.0], 1.0)]);
    assert!((share_within(&pair, |p| p.x.abs() < 0.5) - 1.0 / 3.0).abs() < 0.003);
}

#[test]
fn a_face_wound_the_wrong_way_does_not_change_the_volume() {
    let cube = fixture("cube.obj");
    let mut triangles = cube.triangles().to_vec();
    triangles[0].reverse();
    let cube = Mesh::new(cube.positions().to_vec(), triangles).unwrap();
    assert!((share_within(&cube, |p| p.y > 0.5) - 0.25).abs() < 0.003);
}

#[test]
fn an_open_mesh_has_no_volume() {
    let cube = fixture("cube.obj");
    // A box without a lid, and a tube.
    for missing in [2, 4] {
        let open = Mesh::new(cube.positions().to_vec(), cube.triangles()[missing..].to_vec());
        assert_eq!(plain_sites(&open.unwrap(), Part::Volume), Err(GeometryError::NotClosed));
    }
}

#[test]
fn the_table_is_limited() {
    let line = (0..=1 << 19).map(|i| [i as f32, 0.0, 0.0]).collect();
    let sites = plain_sites(&Mesh::new(line, vec![]).unwrap(), Part::Vertices);
    assert!(matches!(sites, Err(GeometryError::TooMany { most: 524_288, .. })));
}

#[test]
fn each_group_of_an_obj_file_is_a_piece() {
    let mesh = Mesh::parse(b"v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nf 1 2 3\ng\nf 1 2 4").unwrap();
    let middles: Vec<_> = sites(&mesh, Part::Pieces).iter().map(|site| site.a).collect();
    assert_eq!(middles, [Vec3::new(1.0, 1.0, 0.0), Vec3::new(1.0, 0.0, 1.0)]);
}
