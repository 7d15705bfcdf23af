//! Builds the engine for the npm package: `cargo run -p xtask [-- --quick]`.
//!
//!   cargo rustc ─▶ wasm-bindgen ─▶ order of functions ─▶ gzip ─▶ pkg/generated
//!
//! The module ships gzipped inside a JavaScript file. That is the one form which
//! every bundler, test runner and plain `<script>` loads without configuration.

mod glue;
mod order;
mod speed;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use flate2::{Compression, read::GzEncoder};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    if env::var_os(speed::WRAPPING).is_some() {
        return speed::wrap_rustc(env::args().skip(1).collect());
    }
    let quick = match env::args().nth(1).as_deref() {
        None => false,
        Some("--quick") => true,
        Some(_) => bail!("usage: cargo run -p xtask [-- --quick]"),
    };
    // Read when run, not when compiled, so that a copied `target` still builds this checkout.
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR").context("run this with cargo")?).join("..");
    let out = root.join("pkg/generated");

    let compiled = compile(&root, quick)?;
    let stamp = format!("{:?} {:?} {quick}", modified(&compiled)?, modified(&env::current_exe()?)?);
    if fs::read_to_string(out.join("stamp")).is_ok_and(|last| last == stamp) {
        return Ok(());
    }

    Bindgen::new()
        .input_path(&compiled)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(!quick)
        .remove_producers_section(true)
        .generate(&out)?;
    glue::write_factory(&out)?;
    let path = out.join("dynaglass_bg.wasm");
    let module = if quick { fs::read(&path)? } else { order::alike_together(&fs::read(&path)?)? };
    fs::write(path, &module)?;
    pack(&module, &out, quick)?;
    Ok(fs::write(out.join("stamp"), stamp)?)
}

fn compile(root: &Path, quick: bool) -> Result<PathBuf> {
    let profile = if quick { "quick" } else { "engine" };
    let target_dir = env::var_os("CARGO_TARGET_DIR").map_or_else(|| root.join("target"), PathBuf::from);
    let mut cargo = Command::new(env::var("CARGO")?);
    // The crate type is given here: Cargo skips link-time optimization for a crate that is also an `rlib`.
    cargo.args(["rustc", "--package", "dynaglass", "--lib", "--crate-type", "cdylib", "--target", TARGET]);
    cargo.args(["--profile", profile, "--target-dir"]).arg(&target_dir);
    if !quick {
        cargo.args(["--config", &format!("target.{TARGET}.rustflags={:?}", flags())]);
        speed::apply(&mut cargo, &fs::read_to_string(root.join("xtask/speed.txt"))?)?;
    }
    run(&mut cargo)?;
    Ok(target_dir.join(TARGET).join(profile).join("dynaglass.wasm"))
}

/// Panic messages hold the paths of libraries' files, which would name the builder's own folders.
fn flags() -> Vec<String> {
    let registries =
        env::var_os("CARGO_HOME").and_then(|home| fs::read_dir(Path::new(&home).join("registry/src")).ok());
    let folders = registries.into_iter().flatten().flatten().map(|entry| entry.path());
    folders.map(|folder| format!("--remap-path-prefix={}=", folder.display())).collect()
}

fn pack(module: &[u8], out: &Path, quick: bool) -> Result<()> {
    let mut gzip = Vec::new();
    if quick {
        GzEncoder::new(module, Compression::fast()).read_to_end(&mut gzip)?;
    } else {
        // Seconds of work, for about a twentieth less than gzip's best.
        let effort =
            zopfli::Options { iteration_count: 6.try_into()?, maximum_block_splits: 120, ..Default::default() };
        zopfli::compress(effort, zopfli::Format::Gzip, module, &mut gzip)?;
    }
    let text = base64::engine::general_purpose::STANDARD.encode(gzip);
    fs::write(out.join("packed.js"), format!("export default \"{text}\";\n"))?;
    Ok(fs::write(out.join("packed.d.ts"), "declare const packed: string;\nexport default packed;\n")?)
}

fn modified(path: &Path) -> Result<std::time::SystemTime> {
    Ok(fs::metadata(path)?.modified()?)
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("could not start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}
