//! Effects and their files as Bevy's assets.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext, LoadState, RenderAssetUsages};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_motes::motes::effect;
use bevy_motes::{ParticleEffect, Particles, motes};

use crate::game::*;

fn write(game: &Game, name: &str, text: &str) {
    std::fs::write(game.folder.path().join(name), text).unwrap();
}

fn paint(game: &Game, name: &str, color: [f64; 4]) {
    motes::Image::new([4, 4], effect::Color(color))
        .unwrap()
        .save(game.folder.path().join(name))
        .unwrap();
}

#[test]
fn saving_an_effect_its_parent_or_its_texture_changes_it_while_it_plays() {
    let (mut game, _) = Game::with_camera();
    std::fs::create_dir(game.folder.path().join("common")).unwrap();
    let base = |color| {
        format!(
            r#"{{ "emitters": [{}] }}"#,
            square([0.0; 3], 2.0, color, r#""texture": "skin.png""#)
        )
    };
    let child = |more| format!("\u{feff}{{ \"extends\": \"common\\\\base.json\", {more} }}");
    write(&game, "common/base.json", &base([1.0; 4]));
    paint(&game, "common/skin.png", [1.0, 0.0, 0.0, 1.0]);
    write(&game, "child.json", &child(""));
    let handle = game.resource::<AssetServer>().load("child.json");
    let entity = game.spawn(Particles::new(handle.clone())).id();
    game.shows([(0.0, RED)]);
    let began = game.particles(entity).status().unwrap().time;

    paint(&game, "common/skin.png", [0.0, 1.0, 1.0, 1.0]);
    game.shows([(0.0, [0.0, 1.0, 1.0])]);
    write(&game, "common/base.json", &base([1.0, 1.0, 0.0, 1.0]));
    game.shows([(0.0, GREEN)]);
    write(&game, "child.json", &child(r#""speeed": 2"#));
    game.until("the fault is found", |game| {
        match game.resource::<AssetServer>().load_state(&handle) {
            LoadState::Failed(error) => error.to_string().contains("did you mean `speed`"),
            _ => false,
        }
    });
    game.shows([(0.0, GREEN)]);
    write(
        &game,
        "child.json",
        &child(r#""emitters": [{ "name": "emitter0", "color": [0, 0, 1, 1] }]"#),
    );
    game.shows([(0.0, BLUE)]);
    assert!(game.particles(entity).status().unwrap().time > began + 1.0);
}

#[test]
fn a_missing_file_fails_the_load_by_name() {
    let mut game = Game::new();
    write(
        &game,
        "a.json",
        r#"{ "emitters": [{ "forces": [{ "type": "field", "file": "wind.fga" }] }] }"#,
    );
    let handle = game.resource::<AssetServer>().load::<ParticleEffect>("a.json");
    game.until("it fails", |game| game.resource::<AssetServer>().load_state(&handle).is_failed());
    assert!(
        format!("{:?}", game.resource::<AssetServer>().load_state(&handle)).contains("wind.fga")
    );
}

#[test]
fn an_image_of_bevys_is_a_texture_and_may_change() {
    let (mut game, _) = Game::with_camera();
    let filled = |pixel: [u8; 4]| {
        Image::new_fill(
            Extent3d::default(),
            TextureDimension::D2,
            &pixel,
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::all(),
        )
    };
    let image = game.add(filled([188, 0, 0, 255]));
    game.play(
        effect(&square([0.0; 3], 2.0, [1.0; 4], r#""texture": "skin""#))
            .with_image("skin", image.clone()),
        (),
    );
    game.shows([(0.0, [0.5, 0.0, 0.0])]);
    game.resource_mut::<Assets<Image>>().insert(&image, filled([0, 0, 255, 64])).unwrap();
    game.shows([(0.0, [0.0, 0.0, 0.25])]);
}

/// Like a glTF file, each of its files has a mesh under a label.
#[derive(TypePath)]
struct KitLoader;

impl AssetLoader for KitLoader {
    type Asset = Mesh;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        _: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> std::io::Result<Mesh> {
        context.add_labeled_asset("Plank".to_owned(), Mesh::from(Rectangle::new(4.0, 1.0)));
        Ok(Rectangle::default().into())
    }

    fn extensions(&self) -> &[&str] {
        &["kit"]
    }
}

#[test]
fn a_labelled_path_names_a_mesh_that_bevy_loads() {
    let (mut game, _) = Game::with_camera();
    game.resource::<AssetServer>().register_loader(KitLoader);
    write(&game, "wood.kit", "");
    let plank = r##"{ "emitters": [{ "size": 1, "color": "#00ff00", "mesh": { "file": "wood.kit#Plank" } }] }"##;
    write(&game, "plank.json", plank);
    let handle = game.resource::<AssetServer>().load("plank.json");
    game.spawn(Particles::new(handle));
    game.shows([(1.5, GREEN), (2.5, BLACK)]);
}
