//! `bindings SCHEMAS FOLDER MODULE...` writes what JavaScript needs: the JSON Schemas from which the TypeScript types
//! are generated, and each module with its glue.

use anyhow::{Context, Result};
use codegen_wasm::{CompileOptions, CompileResult};
use ir_core::driver::Completion;
use ir_core::driver::run::{RunEvent, RunRequest};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use std::path::PathBuf;
use std::{env, fs};
use wasm_bindgen_cli_support::Bindgen;

/// What JavaScript passes in.
#[derive(JsonSchema)]
pub struct Requests(pub CompileOptions, pub RunRequest);

/// What JavaScript gets back.
#[derive(JsonSchema)]
pub struct Results(pub CompileResult, pub Completion, pub RunEvent);

fn main() -> Result<()> {
    let mut paths = env::args_os().skip(1).map(PathBuf::from);
    let (schemas_file, folder) = paths.next().zip(paths.next()).context("usage: bindings SCHEMAS FOLDER MODULE...")?;
    for module in paths {
        Bindgen::new()
            .input_path(module)
            .web(true)?
            .typescript(true)
            .reset_state_function(true)
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate(&folder)?;
    }
    let requests = SchemaSettings::draft07().for_deserialize().into_generator().into_root_schema_for::<Requests>();
    let results = SchemaSettings::draft07().for_serialize().into_generator().into_root_schema_for::<Results>();
    let schemas = serde_json::json!({ "requests": requests, "results": results });
    Ok(fs::write(schemas_file, schemas.to_string())?)
}
