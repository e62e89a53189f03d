//! Generates the WESL of the shared layouts, and links each root module of `shaders` into WGSL.

mod generate;
mod types;

#[macro_use]
mod describe;
#[allow(dead_code, unused_imports, reason = "the library uses the rest")]
#[path = "../src/shared/layout/mod.rs"]
mod layout;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use wesl::{CompileOptions, Feature, FileResolver, NoMangler, Router, VirtualResolver};

macro_rules! modules {
    ($($name:ident),*) => {
        [$((stringify!($name), layout::$name::describe())),*]
    };
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=shaders");
    choose_wgpu()?;
    // A browser has no disk and no clock of the standard library's, and nothing in it may block.
    println!("cargo::rustc-check-cfg=cfg(web)");
    if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-cfg=web");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let modules =
        modules![draw, emitter, forces, material, particle, readback, step, tables, variant, view];

    // The copies in `shaders/shared` are for readers, so a stale one can't break a build.
    let mut shared = VirtualResolver::new();
    fs::create_dir_all(out.join("shared"))?;
    let mut listed = String::new();
    for (name, source) in generate::sources(&modules) {
        let checked_in =
            fs::read_to_string(format!("shaders/shared/{name}.wesl")).unwrap_or_default();
        listed += &format!("{:?},", (name, &source, checked_in));
        fs::write(out.join(format!("shared/{name}.wesl")), &source)?;
        shared.add_module(format!("package::{name}").parse()?, source.into());
    }
    fs::write(out.join("shared/all.rs"), format!("[{listed}]"))?;
    let mut resolver = Router::new();
    resolver.mount_resolver("package::shared".parse()?, shared);
    resolver.mount_fallback_resolver(FileResolver::new("shaders"));

    for entry in fs::read_dir("shaders")? {
        let path = entry?.path();
        if let Some(root) = root_name(&path) {
            // Errors are printed as they display, with the line of the shader that is at fault.
            let linked = link(root, &resolver).inspect_err(|error| eprintln!("{error}"));
            fs::write(out.join(format!("{root}.wgsl")), linked.map_err(|_| "a shader is wrong")?)?;
        }
    }
    Ok(())
}

/// Cargo unites the features of all who depend on a crate, and the default is the newest version.
/// So an older one is on only if the host has asked for it.
fn choose_wgpu() -> Result<(), &'static str> {
    println!(r#"cargo::rustc-check-cfg=cfg(wgpu, values("29", "30", "31"))"#);
    let is_on = |version: &u32| env::var_os(format!("CARGO_FEATURE_WGPU_{version}")).is_some();
    let version = [29, 30, 31].into_iter().find(is_on);
    let version =
        version.ok_or("motes needs one of its features `wgpu-29`, `wgpu-30` and `wgpu-31`")?;
    println!(r#"cargo::rustc-cfg=wgpu="{version}""#);
    Ok(())
}

fn root_name(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()?.strip_suffix(".wesl")
}

/// Names are kept as they are, since the host finds bindings and switches by them. Nothing is
/// stripped either: what a variant needs is known only at run time. `@if(step)` holds in that root.
fn link(root: &str, resolver: &Router) -> Result<String, Box<dyn Error>> {
    let mut options = CompileOptions { strip: false, ..CompileOptions::default() };
    options.features.flags.insert(root.into(), Feature::Enable);
    let root = format!("package::{root}").parse()?;
    Ok(wesl::compile_sourcemap(&root, resolver, &NoMangler, &options)?.to_string())
}
