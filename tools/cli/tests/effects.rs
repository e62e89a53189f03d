//! `render`, `dump`, `check` and `bench`, run as a user would.

mod support;

use serde_json::json;

use self::support::{BALL, Folder, text};

#[test]
fn dump_gives_the_same_particles_on_each_back_end_and_at_any_frame_rate() {
    let folder = Folder::new();
    let dump = folder.json("dump ball.json --time 1 --backend gpu", 0);
    let first = json!({
        "id": "0/ball/0000000000", "emitter": "ball", "position": [2.0, -1.0, 0.0], "velocity": [2.0, -2.0, 0.0],
        "age": 1.0, "lifetime": 2.0, "size": 0.5, "color": [1.0, 0.0, 0.0, 1.0],
    });
    assert_eq!(dump["particles"][0], first);
    assert_eq!(dump["particles"].as_array().unwrap().len(), 5);
    assert_eq!(folder.json("dump ball.json --time 1 --backend cpu --fps 1.7", 0), dump);
}

#[test]
fn the_seed_picks_the_random_numbers() {
    let folder = Folder::new();
    let dump = |flags| folder.json(&format!("dump sparks --time 0.01 --backend cpu{flags}"), 0);
    assert_eq!(dump(""), dump(" --seed 0"));
    assert_ne!(dump(""), dump(" --seed 1"));
}

#[test]
fn render_takes_a_camera_and_a_background() {
    let folder = Folder::new();
    for backend in ["gpu", "cpu"] {
        let camera = "--eye -1,0,2 --target -1,0,0 --fov 90 --size 40x40 --background #0000ff";
        folder
            .run(&format!("render ball.json -o out.png --time 0 --backend {backend} {camera}"), 0);
        let pixels = folder.image("out.png").to_srgb8();
        assert_eq!(
            (pixels[20 * 40 + 30], pixels[20 * 40 + 20]),
            ([255, 0, 0, 255], [0, 0, 255, 255])
        );
    }
}

#[test]
fn without_a_camera_render_frames_the_effect() {
    let folder = Folder::new();
    folder.run("render ball.json -o out.png --size 64x64", 0);
    let pixels = folder.image("out.png").to_srgb8();
    let lit: Vec<_> =
        (0..64 * 64).filter(|&at| pixels[at][0] > 0).map(|at| [at % 64, at / 64]).collect();
    assert!(lit.iter().flatten().all(|place| (1..63).contains(place)));
    assert!(lit[lit.len() - 1][1] - lit[0][1] > 32);
}

#[test]
fn without_an_adapter_the_reference_is_used_unless_the_gpu_was_asked_for() {
    let folder = Folder::new();
    let run =
        |arguments| folder.command(arguments).env("WGPU_ADAPTER_NAME", "no such").output().unwrap();
    let fallback = run("dump ball.json");
    assert!(
        fallback.status.success() && text(&fallback.stderr).contains("using the CPU reference")
    );
    for arguments in ["dump ball.json --backend gpu", "check ball.json", "bench ball.json"] {
        let refusal = run(arguments);
        assert_eq!(refusal.status.code(), Some(1));
        assert!(text(&refusal.stderr).contains("no GPU adapter"));
    }
}

#[test]
fn bench_reports_every_figure() {
    let figures =
        Folder::new().json("bench ball.json --json --frames 2 --size 64x64 --instances 3", 0);
    assert_eq!(figures["alive"], 24);
    assert!(figures["adapter"].is_string());
    for name in ["simulate_ms", "sort_ms", "draw_ms", "frame_ms", "gpu_bytes"] {
        assert!(figures[name].as_f64().unwrap() > 0.0, "{name}");
    }
}

#[test]
fn bad_input_exits_with_1_and_wrong_usage_with_2() {
    let folder = Folder::new();
    folder.write("typo.json", &BALL.replace("speed", "sped"));
    folder.write(
        "lost.json",
        r#"{ "emitters": [{ "forces": [{ "type": "field", "file": "gone.fga" }] }] }"#,
    );
    let cases = [
        ("dump typo.json", 1, "typo.json: line 3: emitters[0].launch.sped: unknown key"),
        ("dump nothing.json", 1, "no such file, nor a preset"),
        ("dump lost.json", 1, "gone.fga"),
        ("check lost.json", 1, "gone.fga"),
        ("bench lost.json", 1, "gone.fga"),
        ("render ball.json -o out.png --size 99999x9", 1, "image size"),
        ("dump ball.json --time 1e9", 1, "at most 86400 s"),
        ("check ball.json --time 1e9", 1, "at most 86400 s"),
        ("render ball.json", 2, "--output"),
        ("dump ball.json --time soon", 2, "expected a number"),
        ("render ball.json -o out.png --eye 1,2", 2, "expected 3 numbers"),
    ];
    for (arguments, status, message) in cases {
        let output = folder.run(arguments, status);
        assert!(text(&output.stderr).contains(message), "{arguments}: {}", text(&output.stderr));
        assert!(output.stdout.is_empty());
    }
}

#[test]
fn quality_picks_the_overrides() {
    let folder = Folder::new();
    let tiers = r#""quality": { "medium": { "size": 0.25 } }"#;
    let child =
        format!(r#"{{ "extends": "ball.json", "emitters": [{{ "name": "ball", {tiers} }}] }}"#);
    folder.write("child.json", &child);
    for (flag, size) in [("", 0.5), (" --quality low", 0.25)] {
        let dump = folder.json(&format!("dump child.json --backend cpu{flag}"), 0);
        assert_eq!(dump["particles"][0]["size"], json!(size));
    }
    folder.run("dump child.json --quality best", 2);
}

#[cfg(all(feature = "window", target_os = "linux"))]
#[test]
fn without_a_display_the_windows_say_so_and_point_to_render() {
    let folder = Folder::new();
    for arguments in ["view ball.json", "edit"] {
        let mut command = folder.command(arguments);
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            command.env_remove(variable);
        }
        let output = command.output().unwrap();
        let message = text(&output.stderr);
        assert_eq!(output.status.code(), Some(1));
        assert!(message.contains("no display") && message.contains("`motes render`"), "{message}");
    }
}

#[test]
fn no_command_minds_a_closed_pipe() {
    let folder = Folder::new();
    for (arguments, status) in [
        ("--help", 0),
        ("presets", 0),
        ("new sparks", 0),
        ("dump ball.json --backend cpu", 0),
        ("render ball.json --backend cpu --size 8x8 -o a.png", 0),
        ("check ball.json --size 8x8 --time 0.1", 0),
        ("bench ball.json --size 8x8 --frames 1", 0),
        ("dump absent.json", 1),
        ("dump", 2),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(arguments);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(status), "{arguments}");
    }
}

#[test]
fn an_orthographic_picture_shows_near_and_far_at_one_size() {
    let folder = Folder::new();
    let squares = r##"{ "defaults": { "emission": { "count": 1 }, "size": 2, "material": { "mask": "square" } }, "emitters": [
        { "position": [-3, 0, 14], "color": "#ff0000" }, { "position": [3, 0, -30], "color": "#00ff00" }] }"##;
    folder.write("squares.json", squares);
    let areas = |camera: &str| {
        folder.run(&format!("render squares.json -o out.png --size 40x40 {camera}"), 0);
        [0, 1].map(|channel| {
            folder.image("out.png").pixels().iter().map(|it| it[channel]).sum::<f32>().round()
        })
    };
    // The view is 20 m high, and the red square is behind the eye.
    assert_eq!(areas("--orthographic --eye 0,0,10 --target 0,0,0 --fov 90"), [16.0; 2]);
    let [near, far] = areas("--orthographic");
    assert!((near - far).abs() <= 1.0 && near > 60.0, "{near} {far}");
}
