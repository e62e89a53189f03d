//! Vector fields through the public API. Grids are lopsided, because a cube hides a transposition.

use motes::field::{
    AxisMap, Edge, FieldError, FieldErrorKind, FieldWarning, ImportOptions, Imported, StorageOrder,
    VectorField,
};

const HEADER: &str = "2,1,1,\n0,0,0,\n2,1,1,\n";

fn preset(name: &str) -> ImportOptions {
    ImportOptions::preset(name).unwrap()
}

fn fixture(name: &str, options: &ImportOptions) -> Imported {
    let path = format!("{}/fixtures/fields/{name}.fga", env!("CARGO_MANIFEST_DIR"));
    VectorField::open(path, options).unwrap()
}

fn parse(bytes: impl AsRef<[u8]>) -> Result<Imported, FieldError> {
    VectorField::parse(bytes.as_ref(), &ImportOptions::default())
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, parts: &[&str]) {
    let message = parse(bytes).unwrap_err().to_string();
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in {message:?}");
    }
}

/// What most fixtures hold: voxel (i, j, k) is (i + 1, 10 (j + 1), 100 (k + 1)).
fn ramp() -> VectorField {
    let mut vectors = Vec::new();
    for z in [100.0, 200.0] {
        for y in [10.0, 20.0, 30.0] {
            vectors.extend([1.0, 2.0, 3.0, 4.0].map(|x| [x, y, z]));
        }
    }
    VectorField::new([4, 3, 2], [-200.0, -150.0, -100.0], [200.0, 150.0, 100.0], vectors).unwrap()
}

/// Each vector is its own position, which stays true under any change of axes.
fn identity(dimensions: [u32; 3], min: [f32; 3], max: [f32; 3]) -> VectorField {
    VectorField::from_fn(dimensions, min, max, |centre| centre).unwrap()
}

mod dialects {
    use super::*;

    #[test]
    fn writers_of_x_fastest_files_agree() {
        for name in ["blender-2015", "houdini-crlf", "vectoraygen"] {
            let imported = fixture(name, &ImportOptions::default());
            assert_eq!(imported.field, ramp(), "{name}");
            assert_eq!(imported.warnings, []);
        }
    }

    #[test]
    fn separators_and_line_endings_do_not_matter() {
        for text in [
            "2 1 1 0 0 0 2 1 1 1 2 3 4 5 6",
            "2,1,1\n,0,0,0\n,2,1,1\n,1,2,3\n,4,5,6",
            "2, 1, 1\r0, 0, 0\r2, 1, 1\r1, 2, 3\r4, 5, 6\r",
            "\r\n2\t1\t1\r\n\r\n0\t0\t0\r\n2\t1\t1\r\n 1\t2\t3\r\n\r\n4\t5\t6\r\n\r\n",
            "2,1,1 0,0,0 2,1,1\n1,2,3,4,5,6",
            "\u{feff}2e0,1.,+1,0,-0,.0,2,1,1,1E+00,0.2e1,300e-002,4,5,6",
        ] {
            let field = parse(text).unwrap().field;
            assert_eq!(field.vectors(), [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], "{text:?}");
            assert_eq!(field.max(), [2.0, 1.0, 1.0]);
        }
    }

    #[test]
    fn utf16_is_decoded() {
        let text = format!("\u{feff}{}", ramp().to_fga());
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
            assert_eq!(parse(bytes).unwrap().field, ramp());
        }
    }

    #[test]
    fn a_flat_field_loads() {
        let field = fixture("numpy-vortex-flat", &ImportOptions::default()).field;
        assert_eq!(field.dimensions(), [32, 32, 1]);
        assert_eq!(field.vectors()[32], [0.99962, 0.93589, 0.0]);
    }

    #[test]
    fn singularities_become_zero_and_are_counted() {
        let imported = fixture("numpy-dipole-nan", &ImportOptions::default());
        assert!(matches!(imported.warnings[..], [FieldWarning::NonFiniteVectors { count: 2, .. }]));
        assert_eq!(imported.field.vectors()[11..14], [[0.0; 3], [2.0, 0.0, 0.0], [0.0; 3]]);

        for spelling in ["NaN", "-inf", "Infinity", "1e39", "-nan(ind)", "1.#QNAN0", "-1.#IND00"] {
            let imported = parse(format!("{HEADER}1,{spelling},3,\n4,5,6")).unwrap();
            assert_eq!(imported.field.vectors(), [[0.0; 3], [4.0, 5.0, 6.0]]);
            assert!(imported.warnings[0].to_string().starts_with("1 vector "));
        }
    }
}

mod faults {
    use super::*;

    #[test]
    fn wrong_counts_give_both_numbers() {
        assert_refused("", &["line 1", "9 numbers", "found 0"]);
        assert_refused("2,1,1\n0,0", &["line 2", "found 5"]);
        assert_refused(format!("{HEADER}1,2,3,\n4,5\n\n"), &["line 5", "expected 6", "found 5"]);

        let error = parse(format!("{HEADER}1,2,3,\n4,5,6,\n7,8,9,\n1,2,3")).unwrap_err();
        assert_eq!(error.line(), Some(6));
        assert!(matches!(error.kind(), FieldErrorKind::WrongCount { expected: 6, found: 12, .. }));
    }

    #[test]
    fn broken_numbers_are_quoted_with_their_line() {
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("{HEADER}\n1,2,1.2345e-,\n4,5,6").replace('\n', ending);
            assert_refused(text, &["line 5", "1.2345e-", "cut short"]);
        }
        assert_refused(format!("{HEADER}1,2,3\n4,5.0.1,6"), &["line 5", "5.0.1"]);
        assert_refused(format!("{HEADER}1,2,3\n4,5,6\nend"), &["line 6", "\"end\""]);
        assert!(parse([0xf0; 10_000]).unwrap_err().to_string().len() < 300);
    }

    #[test]
    fn decimal_commas_are_named() {
        for rows in [
            "1,000000,2,500000,3,000000,\n4,000000,5,000000,6,000000,",
            "1,5,2,5,3,5,\n4,5,5,5,6,5,",
            "1,5, 2,5, 3,5,\n4,5, 5,5, 6,5,",
            "1,5;2;3\n4;5;6",
            "1,5,2.5,3.5\n4.5,5.5,6.5",
            // Read as whole numbers, these two have the right count.
            "1,5 2,5 3,5",
            "0,05,0,25,0,75",
        ] {
            assert_refused(format!("{HEADER}{rows}"), &["decimal comma", "line 4"]);
        }
        assert_refused("1,0,1,0,1,0\n0,0,0\n1,1,1\n1,2,3", &["decimal comma", "line 1"]);
        assert_refused("1,1,1,-1,5,-1,5,-1,5,1,5,1,5,1,5,1,2,3", &["decimal comma"]);
    }

    #[test]
    fn dimensions_are_whole_and_limited() {
        for dimension in ["0", "-2", "2.5", "nan", "65536", "1e30"] {
            let text = format!("1,{dimension},1\n0,0,0\n1,1,1\n1,2,3");
            assert_refused(text, &["line 1", "whole number", dimension]);
        }
        assert_refused("65535,65535,65535, 0,0,0, 1,1,1", &["too large"]);
        assert_refused("256,256,256, 0,0,0, 1,1,1", &["expected 50331648", "found 0"]);
        assert!(VectorField::from_fn([u32::MAX; 3], [0.0; 3], [1.0; 3], |p| p).is_err());
    }

    #[test]
    fn bounds_enclose_a_volume_unless_replaced() {
        let flat = "1,1,1\n0,0,5\n1,1,5\n1,2,3";
        assert_refused(flat, &["line 3", "empty on z"]);
        assert_refused("1,1,1\n0,2,0\n1,1,1\n1,2,3", &["line 3", "inverted on y"]);
        assert_refused("1,1,1\n0,0,0\ninf,1,1\n1,2,3", &["line 3", "not finite on x"]);

        let mut options = preset("blender");
        options.bounds = Some([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
        let field = VectorField::parse(flat.as_bytes(), &options).unwrap().field;
        assert_eq!([field.min(), field.max()], [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    }

    #[test]
    fn scales_must_give_a_valid_field() {
        for scales in [(0.0, 1.0), (-1.0, 1.0), (1e300, 1.0), (1.0, f64::NAN), (1.0, 1e300)] {
            let mut options = ImportOptions::default();
            (options.bounds_scale, options.vector_scale) = scales;
            assert!(VectorField::parse(&ramp().to_vf(), &options).is_err(), "{scales:?}");
        }
    }

    #[test]
    fn fields_made_in_code_are_checked() {
        let make = |vectors| VectorField::new([2, 1, 1], [0.0; 3], [1.0; 3], vectors);
        assert!(make(vec![[0.0; 3]]).is_err());
        assert!(make(vec![[0.0; 3], [f32::NAN; 3]]).is_err());
    }

    #[test]
    fn errors_name_the_file_and_cross_threads() {
        let error = VectorField::open("absent.fga", &ImportOptions::default()).unwrap_err();
        let error: Box<dyn std::error::Error + Send + Sync> = error.into();
        assert!(error.to_string().starts_with("absent.fga: "));
    }

    #[test]
    fn no_damaged_byte_or_early_end_panics() {
        for file in [ramp().to_fga().into_bytes(), ramp().to_vf()] {
            for index in 0..file.len() {
                let _ = parse(&file[..index]);
                for byte in *b",-0e\r\xff\0" {
                    let mut damaged = file.clone();
                    damaged[index] = byte;
                    let _ = parse(damaged);
                }
            }
        }
    }
}

mod import_options {
    use super::*;

    #[test]
    fn unreal_swaps_y_with_z_and_converts_centimetres() {
        let field = fixture("vectoraygen", &preset("unreal")).field;
        assert_eq!(field.dimensions(), [4, 2, 3]);
        assert_eq!([field.min(), field.max()], [[-2.0, -1.0, -1.5], [2.0, 1.0, 1.5]]);
        assert_eq!(field.sample([-0.5, 0.5, -1.0], [Edge::Zero; 3]), [0.02, 2.0, 0.1]);
        assert_eq!(fixture("unreal-export-z-fastest", &preset("unreal-export")).field, field);
    }

    #[test]
    fn blender_rotates_without_mirroring() {
        let field = fixture("blender-identity-4x3x2", &preset("blender")).field;
        assert_eq!(field, identity([4, 2, 3], [-2.0, -1.0, -1.5], [2.0, 1.0, 1.5]));
        let field = fixture("blender-2015", &preset("blender")).field;
        assert_eq!(field.vectors()[0], [0.01, 1.0, -0.3]);
    }

    #[test]
    fn houdini_scales_only_the_bounds() {
        let field = fixture("houdini-crlf", &preset("houdini")).field;
        assert_eq!(field.max(), [2.0, 1.0, 1.5]);
        assert_eq!(field.vectors()[0], [1.0, 100.0, 10.0]);
    }

    #[test]
    fn vectorfields_is_z_then_x_then_y() {
        let field = fixture("numpy-identity-4x3x2", &preset("vectorfields")).field;
        let vectors = [0, 1, 4, 12].map(|index| field.vectors()[index]);
        let positions =
            [[-3.0, -2.0, -1.0], [-1.0, -2.0, -1.0], [-3.0, 0.0, -1.0], [-3.0, -2.0, 1.0]];
        assert_eq!(vectors, positions);
    }

    #[test]
    fn unity_reverses_z() {
        let field = VectorField::parse(&ramp().to_vf(), &preset("unity")).unwrap().field;
        assert_eq!(field.vectors()[0], [1.0, 10.0, -200.0]);
    }

    #[test]
    fn axis_maps_move_grid_bounds_and_components_together() {
        let file = identity([4, 3, 2], [1.0, 10.0, 20.0], [5.0, 13.0, 22.0]).to_fga();
        let mut options = ImportOptions::default();
        options.axes = "-z,x,-y".parse().unwrap();
        let field = VectorField::parse(file.as_bytes(), &options).unwrap().field;
        assert_eq!(field, identity([2, 4, 3], [-22.0, 1.0, -13.0], [-20.0, 5.0, -10.0]));
    }

    #[test]
    fn names_parse_in_any_case_and_errors_list_them() {
        assert_eq!("ZxY".parse::<StorageOrder>().unwrap().to_string(), "zxy");
        assert_eq!("+X, Z, -y".parse::<AxisMap>().unwrap().to_string(), "x,z,-y");
        assert_eq!("Tile".parse::<Edge>().unwrap().to_string(), "tile");
        for text in ["", "xy", "xxz", "xyzx", "xyw"] {
            assert!(text.parse::<StorageOrder>().unwrap_err().to_string().contains("zyx"));
        }
        for text in ["", "x,y", "x,-x,z", "x,y,z,", "x,y,--z", "xy,z,"] {
            assert!(text.parse::<AxisMap>().is_err(), "{text}");
        }
        assert!("wrap".parse::<Edge>().unwrap_err().to_string().contains("clamp or tile"));
        for name in ImportOptions::PRESETS {
            assert!(ImportOptions::preset(&name.to_uppercase()).is_some());
        }
        assert_eq!(ImportOptions::preset("maya"), None);
    }
}

mod sampling {
    use super::*;

    /// The X component along a row of 10, 20, 30, 40 that runs from 0 to 4.
    fn along_row<const N: usize>(edge: Edge, positions: [f32; N]) -> [f32; N] {
        let vectors = [10.0, 20.0, 30.0, 40.0].map(|x| [x, 0.0, 0.0]).to_vec();
        let field = VectorField::new([4, 1, 1], [0.0; 3], [4.0, 1.0, 1.0], vectors).unwrap();
        positions.map(|x| field.sample([x, 0.5, 0.5], [edge; 3])[0])
    }

    #[test]
    fn a_multilinear_function_is_reproduced() {
        let function = |[x, y, z]: [f32; 3]| [x * y * z, y - z, 2.0 * x];
        let field = VectorField::from_fn([4, 8, 2], [0.0; 3], [4.0, 4.0, 8.0], function).unwrap();
        assert_eq!(field.sample([1.25, 2.5, 3.0], [Edge::Zero; 3]), [9.375, -0.5, 2.5]);
    }

    #[test]
    fn each_edge_has_its_profile() {
        let at = [-0.25, 0.0, 0.25, 1.0, 3.5, 4.0, 9.0];
        assert_eq!(along_row(Edge::Zero, at), [0.0, 10.0, 10.0, 15.0, 40.0, 40.0, 0.0]);
        assert_eq!(along_row(Edge::Fade, at), [0.0, 0.0, 2.5, 15.0, 20.0, 0.0, 0.0]);
        assert_eq!(along_row(Edge::Clamp, at), [10.0, 10.0, 10.0, 15.0, 40.0, 40.0, 40.0]);
        assert_eq!(along_row(Edge::Tile, at), [32.5, 25.0, 17.5, 15.0, 40.0, 25.0, 15.0]);
    }

    #[test]
    fn fades_multiply_and_axes_are_independent() {
        let field =
            VectorField::from_fn([4, 2, 1], [0.0; 3], [4.0, 2.0, 1.0], |_| [8.0; 3]).unwrap();
        assert_eq!(field.sample([0.5, 1.5, 0.25], [Edge::Fade; 3]), [1.0; 3]);
        let edges = [Edge::Tile, Edge::Fade, Edge::Clamp];
        assert_eq!(field.sample([-7.0, 0.25, 9.0], edges), [2.0; 3]);
    }

    #[test]
    fn wild_points_give_finite_vectors() {
        for edge in [Edge::Zero, Edge::Fade, Edge::Clamp, Edge::Tile] {
            assert_eq!(along_row(edge, [f32::NAN]), [0.0]);
            let samples = along_row(edge, [f32::INFINITY, f32::MIN, -1e-30]);
            assert!(samples.iter().all(|x| x.is_finite()), "{edge}");
        }
    }

    #[test]
    fn statistics() {
        assert_eq!(ramp().mean(), [2.5, 20.0, 150.0]);
        assert_eq!(ramp().max_magnitude(), 40_916_f32.sqrt());
    }
}

mod writing {
    use super::*;

    #[test]
    fn fga_keeps_every_bit() {
        let vectors = vec![[0.1, -0.0, f32::MAX], [1e-45, 1.0 / 3.0, 16_777_216.0]];
        let field = VectorField::new([1, 2, 1], [-0.1; 3], [1e-7; 3], vectors).unwrap();
        let copy = parse(field.to_fga()).unwrap().field;
        assert_eq!(copy, field);
        assert_eq!(copy.to_vf(), field.to_vf());
    }

    #[test]
    fn random_fields_keep_every_bit_in_both_formats() {
        let mut state = 1u64;
        let mut bits = move || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 32) as u32
        };
        for _ in 0..300 {
            let dimensions = [(); 3].map(|()| 1 + bits() % 5);
            let min = [(); 3].map(|()| (bits() % 2000) as f32 / 7.0 - 100.0);
            let max = min.map(|x| x + (1 + bits() % 2000) as f32 / 7.0);
            // Any finite float, or a whole number, whose digits could pass for decimal commas.
            let mut number = || match f32::from_bits(bits()) {
                x if x.is_finite() && bits() % 4 > 0 => x,
                _ => (bits() % 20) as f32,
            };
            let field = VectorField::from_fn(dimensions, min, max, |_| [(); 3].map(|()| number()));
            let field = field.unwrap();
            let [fga, vf] =
                [field.to_fga().into(), field.to_vf()].map(|file| parse(file).unwrap().field);
            assert_eq!(fga, field);
            assert!(fga.to_vf() == field.to_vf() && vf.to_vf() == field.to_vf());
        }
    }

    #[test]
    fn vf_has_unitys_layout() {
        let bytes = ramp().to_vf();
        assert_eq!(bytes[..18], *b"VF_V\x04\0\x03\0\x02\0\0\0\x80\x3f\0\0\x20\x41");
        let field = parse(bytes).unwrap().field;
        assert_eq!(field.vectors(), ramp().vectors());
        assert_eq!([field.min(), field.max()], [[-0.5; 3], [0.5; 3]]);
    }

    #[test]
    fn other_vf_files_are_refused() {
        let bytes = ramp().to_vf();
        assert_refused(&bytes[..297], &["expected 298 bytes", "found 297"]);
        assert_refused([&bytes[..], &[0]].concat(), &["found 299"]);
        assert_refused(b"VF_F\x01\0\x01\0\x01\0\0\0\0\0", &["not a vector field"]);
        assert_refused(b"VF2X\0\x02\x02\x01\0\x01\0", &["VF2X", "VF_V"]);
        assert_refused(b"VF_V\xff\xff\xff\xff\xff\xff", &["too large"]);
    }
}
