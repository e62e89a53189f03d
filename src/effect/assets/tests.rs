use std::f32::consts::TAU;
use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, Rgb};

use super::*;

fn fixtures() -> Assets {
    let mut assets = Assets::default();
    assets.set_directory("fixtures");
    assets
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, EffectError>, words: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.problem(), Problem::Asset);
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn memory_comes_before_the_disk() {
    let mut assets = fixtures();
    assert_eq!(assets.mesh("meshes\\cube.obj").unwrap().triangles().len(), 12);
    assets.insert_mesh("meshes/cube.obj", Mesh::new(vec![[0.0; 3]], vec![]).unwrap());
    assert_eq!(assets.mesh("meshes/cube.obj").unwrap().positions(), [[0.0; 3]]);

    let field = VectorField::new([1; 3], [0.0; 3], [1.0; 3], vec![[1.0, 2.0, 3.0]]).unwrap();
    assets.insert_field("wind", field.clone());
    assert_eq!(
        assets.field("wind", &ImportOptions::preset("unreal").unwrap()).unwrap().field,
        field
    );
}

#[test]
fn heights_are_linear_with_columns_along_x() {
    let hills = fixtures().heights("images/hills.png").unwrap();
    assert_eq!(hills.dimensions(), [33, 1, 33]);
    for (index, height) in hills.values().iter().enumerate() {
        let [x, z] = [index % 33, index / 33].map(|i| i as f32 / 32.0 * TAU);
        assert!((height - (0.5 + 0.5 * x.sin() * z.cos())).abs() < 1e-5);
    }

    let mut assets = fixtures();
    let ramp = ImageBuffer::from_fn(3, 2, |x, y| Luma([51 * (x + 3 * y) as u8]));
    assets.insert("ramp", encoded(ramp, ImageFormat::Png));
    assert_eq!(assets.heights("ramp").unwrap().values(), [0.0, 0.2, 0.4, 0.6, 0.8, 1.0]);
    assert_refused(assets.heights("images/palette.png"), "grey");
}

#[test]
fn images_are_told_by_content_and_decoded_from_srgb() {
    let mut assets = fixtures();
    let primaries = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [1.0; 4]];
    assert_eq!(assets.image("images/palette.png").unwrap().pixels(), primaries);

    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga] {
        assets.insert("grey.gif", encoded(ImageBuffer::from_pixel(3, 2, Rgb([128u8; 3])), format));
        let image = assets.image("grey.gif").unwrap();
        assert_eq!(image.size(), [3, 2]);
        assert!((image.pixels()[5][1] - 0.215_86).abs() < 1e-5, "{format:?}");
    }
    // Darker than eight bits can hold.
    assets.insert("deep", encoded(ImageBuffer::from_pixel(1, 1, Luma([100u16])), ImageFormat::Png));
    assert!((assets.image("deep").unwrap().pixels()[0][0] - 100.0 / 65_535.0 / 12.92).abs() < 1e-9);
}

/// A JPEG whose EXIF data has this orientation and nothing else.
fn with_orientation(jpeg: &[u8], orientation: u8) -> Vec<u8> {
    let segment = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    [&jpeg[..2], segment, &[orientation, 0, 0, 0, 0, 0, 0], &jpeg[2..]].concat()
}

#[test]
fn images_are_turned_as_their_exif_says() {
    let stored = ImageBuffer::from_fn(32, 16, |x, y| Luma([255 * u8::from(x < 8 && y < 8)]));
    let jpeg = encoded(stored, ImageFormat::Jpeg);
    // Where the stored top left corner is shown. There is no orientation 9.
    let corners = [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0], [1, 0], [1, 1], [0, 1], [0, 0]];
    let mut assets = Assets::default();
    for (orientation, [x, y]) in (1..).zip(corners) {
        assets.insert("photo", with_orientation(&jpeg, orientation));
        let [width, height] = if (5..=8).contains(&orientation) { [16, 32] } else { [32, 16] };
        let corner = (y * (height - 1) * width + x * (width - 1)) as usize;
        let (image, heights) = (assets.image("photo").unwrap(), assets.heights("photo").unwrap());
        assert_eq!(image.size(), [width, height], "{orientation}");
        assert!(image.pixels()[corner][0] > 0.9 && heights.values()[corner] > 0.9, "{orientation}");
    }
}

#[test]
fn too_many_heights_are_refused_by_the_header() {
    let mut assets = Assets::default();
    assets.insert("vast.tga", *b"\0\0\x03\0\0\0\0\0\0\0\0\0\x01\x20\x01\x20\x08\0");
    assert_refused(assets.heights("vast.tga"), "at most 33554432 pixels, found 8193 by 8193");
}

#[test]
fn distances_come_from_meshes_and_vf_files() {
    let mut assets = fixtures();
    let baked = assets.distances("meshes/cube.glb", 4).unwrap();
    assert_eq!((baked.dimensions(), baked.min(), baked.max()), ([9; 3], [-2.0; 3], [2.0; 3]));
    assets.insert_mesh("cube", assets.mesh("meshes/cube.glb").unwrap());
    assert_eq!(assets.distances("cube", 4).unwrap(), baked);

    let mut vf = b"VF_F\x04\0\x02\0\x02\0".to_vec();
    vf.extend((0..16).flat_map(|i| (i as f32).to_le_bytes()));
    assets.insert("rock.vf", vf.as_slice());
    let rock = assets.distances("rock.vf", 64).unwrap();
    assert_eq!((rock.dimensions(), rock.max()), ([4, 2, 2], [0.375, 0.125, 0.125]));
    assert_eq!(rock.values()[15], 15.0);
    assets.insert("rock.vf", &vf[..40]);
    assert_refused(assets.distances("rock.vf", 64), "rock.vf: expected 64 bytes");
}

#[test]
fn text_is_decoded_and_limited() {
    let mut assets = Assets::default();
    assets.insert("wide.wgsl", *b"\xff\xfef\0n\0");
    assert_eq!(assets.text("wide.wgsl").unwrap(), "fn");
    assets.insert("latin.wgsl", *b"\n// \xe9");
    assert_refused(assets.text("latin.wgsl"), "latin.wgsl: line 2: the text is not UTF-8");
    assets.insert("long.wgsl", vec![b' '; (1 << 20) + 1]);
    assert_refused(assets.text("long.wgsl"), "1 MiB");
}

#[test]
fn a_fault_names_the_file_and_the_cause() {
    let mut assets = fixtures();
    assets.insert_grid("ground", Grid::heights([2, 2], vec![0.0; 4]).unwrap());
    assert_refused(assets.mesh("gone.obj"), "gone.obj");
    assert_refused(assets.mesh("images/hills.png"), "hills.png: found no vertices");
    assert_refused(assets.image("meshes/cube.obj"), "cube.obj: expected a PNG, JPEG or TGA");
    assert_refused(assets.distances("ground", 8), "a heightfield was inserted");

    assets.insert("vast.tga", *b"\0\0\x02\0\0\0\0\0\0\0\0\0\xff\xff\xff\xff\x18\0");
    assert_refused(assets.image("vast.tga"), "65535 by 65535");
}
