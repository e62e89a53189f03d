//! Running `motes` in a folder of its own.

#![allow(dead_code, reason = "each test program uses a part")]

use std::path::PathBuf;
use std::process::{Command, Output};

use motes::Image;
use serde_json::Value;

pub const BALL: &str = r##"{ "emitters": [{
    "name": "ball", "emission": { "rate": 4 }, "lifetime": 2, "size": 0.5, "color": "#ff0000",
    "launch": { "direction": [1, 0, 0], "speed": 2 }, "material": { "mask": "square" },
    "forces": [{ "type": "acceleration", "value": [0, -2, 0] }]
}] }"##;

/// A folder with `ball.json` in it.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("ball.json", BALL);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn image(&self, name: &str) -> Image {
        Image::open(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_motes"));
        command.current_dir(self.0.path()).args(arguments.split(' '));
        // Vulkan's validation layers, where they are installed, print among the data on stdout.
        command.env("WGPU_VALIDATION", "0");
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{}", text(&output.stderr));
        output
    }

    #[track_caller]
    pub fn json(&self, arguments: &str, status: i32) -> Value {
        serde_json::from_slice(&self.run(arguments, status).stdout).unwrap()
    }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
