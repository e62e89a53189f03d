//! `motes-bind MODULE FOLDER` writes a wasm module's bindings for a page.
//!
//! They must come from the very version of wasm-bindgen that the module was built with. An installed program may be any.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: motes-bind MODULE FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(false);
    Ok(bindgen.remove_name_section(true).generate(folder)?)
}
