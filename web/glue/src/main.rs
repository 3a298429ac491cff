//! `glue MODULE.wasm FOLDER` writes the module, its JavaScript and its types to the folder.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: glue MODULE.wasm FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("hopple").web(true)?.typescript(true);
    Ok(bindgen.omit_default_module_path(true).remove_name_section(true).demangle(false).generate(folder)?)
}
