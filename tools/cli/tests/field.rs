//! `motes field`, run as a user would.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/fields");

/// `motes field` with the words of `arguments`, in the fixtures folder.
fn field(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_motes"));
    command.current_dir(FIXTURES).arg("field").args(arguments.split(' '));
    command
}

fn run(arguments: &str) -> Output {
    field(arguments).output().unwrap()
}

fn run_with(arguments: &str, path: &Path) -> Output {
    field(arguments).arg(path).output().unwrap()
}

#[track_caller]
fn stdout(output: Output) -> String {
    assert!(output.status.success(), "{}", stderr(&output));
    String::from_utf8(output.stdout).unwrap()
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn info_prints_json_or_a_table() {
    let json = stdout(run("info houdini-crlf.fga --json"));
    let expected = serde_json::json!({
        "dimensions": [4, 3, 2],
        "min": [-200.0, -150.0, -100.0],
        "max": [200.0, 150.0, 100.0],
        "mean": [2.5, 20.0, 150.0],
        "max_magnitude": 202.27704,
    });
    assert_eq!(json.parse::<serde_json::Value>().unwrap(), expected);
    assert!(stdout(run("info houdini-crlf.fga")).contains("4 x 3 x 2"));
}

#[test]
fn sample_takes_minus_signs_edges_and_import_options() {
    for (flags, expected) in [
        ("--at -100,-50,0", "[1.5, 15.0, 150.0]"),
        ("--at -900,0,0", "[0.0, 0.0, 0.0]"),
        ("--at -900,0,0 --edge clamp", "[1.0, 20.0, 150.0]"),
        ("--at 250,900,0 --edge tile,clamp,zero", "[1.0, 30.0, 150.0]"),
        ("--at -0.5,0.5,-1 --preset Unreal", "[0.02, 2.0, 0.1]"),
        ("--at -0.5,0.5,-1 --preset unreal --vector-scale -1", "[-2.0, -200.0, -10.0]"),
        ("--at -3,0,0 --axes -x,y,z --bounds-scale 0.02", "[-4.0, 20.0, 150.0]"),
        ("--at -1,-1,-1 --bounds -1,-1,-1,0,0,0", "[1.0, 10.0, 100.0]"),
    ] {
        let printed = stdout(run(&format!("sample vectoraygen.fga {flags}")));
        assert_eq!(printed, format!("{expected}\n"), "{flags}");
    }
}

#[test]
fn warnings_stay_off_stdout() {
    let output = run("info numpy-dipole-nan.fga --json");
    assert!(stderr(&output).contains("numpy-dipole-nan.fga: 2 vectors"));
    assert!(stdout(output).parse::<serde_json::Value>().is_ok());
}

#[test]
fn convert_applies_options_and_goes_by_extension() {
    let folder = tempfile::tempdir().unwrap();
    let (vf, fga) = (folder.path().join("a.VF"), folder.path().join("b.fga"));

    let output = run_with("convert unreal-export-z-fastest.fga --order zyx -o", &vf);
    assert!(stderr(&output).contains("--bounds -200,-150,-100,200,150,100"));
    assert!(fs::read(&vf).unwrap().starts_with(b"VF_V"));

    stdout(field("convert").args([&vf, &fga]).output().unwrap());
    let start = "4,3,2,\n-0.5,-0.5,-0.5,\n0.5,0.5,0.5,\n1.0,10.0,100.0,\n2.0,10.0,100.0,\n";
    assert!(fs::read_to_string(&fga).unwrap().starts_with(start));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "a draft was left behind");

    let plain = folder.path().join("plain");
    fs::write(&plain, "").unwrap();
    let permissions = |path: &Path| path.metadata().unwrap().permissions();
    assert_eq!(permissions(&fga), permissions(&plain));
}

#[test]
fn bad_input_exits_1_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let short = folder.path().join("short.fga");
    let text = "2,1,1\n0,0,0\n1,1,1\n1,2,3\n";
    fs::write(&short, text).unwrap();

    for (output, message) in [
        (run_with("info", &short), "short.fga: line 4: expected 6"),
        (run_with("convert absent.fga", &short), "absent.fga"),
        (run_with("convert vectoraygen.fga", &folder.path().join("no/a.fga")), "a.fga"),
    ] {
        assert_eq!(output.status.code(), Some(1));
        assert!(stderr(&output).contains(message), "{}", stderr(&output));
        assert!(output.stdout.is_empty());
    }
    assert_eq!(fs::read_to_string(&short).unwrap(), text);
}

#[test]
fn wrong_usage_exits_2() {
    for arguments in [
        "sample a.fga",
        "sample a.fga --at 1,2",
        "sample a.fga --at 1,2,nan",
        "sample a.fga --at 1,2,3 --edge tile,zero",
        "info a.fga --preset maya",
        "info a.fga --axes x,x,z",
        "convert a.fga",
        "convert a.fga b.txt",
        "convert a.fga b.vf -o c.vf",
    ] {
        assert_eq!(run(arguments).status.code(), Some(2), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = field("info numpy-dipole-nan.fga");
    command.stdout(writer.try_clone().unwrap()).stderr(writer);
    assert!(command.status().unwrap().success());
}
