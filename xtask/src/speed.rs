//! Compiles a few functions for speed, in a crate that is compiled for size.
//!
//! Stable Rust sets one level for a whole crate, but LLVM reads it off each function, and takes exceptions by symbol.
//! So this program stands in for `rustc`, and runs it twice:
//!
//!   speed.txt ─▶ first run, unoptimized: symbols and who calls whom ─▶ second run, with the exceptions
//!
//! A library's generic code is fast if a listed function calls it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::{self, Command};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// Set while Cargo runs this program in place of `rustc`.
pub const WRAPPING: &str = "DYNAGLASS_WRAPS_RUSTC";
/// The list travels as an argument, so that Cargo rebuilds when it changes.
const LIST: &str = "--speed=";

/// Library code that stays small whoever calls it.
const RARELY_RUN: [&str; 4] = ["::fmt::", "dynaglass::error::", "::drop_slow", "serde_core::de::Error"];

/// Makes a `cargo rustc` command compile the functions of `list` for speed.
pub fn apply(cargo: &mut Command, list: &str) -> Result<()> {
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    let paths: Vec<&str> = lines.flat_map(str::split_whitespace).collect();
    cargo.env("RUSTC_WORKSPACE_WRAPPER", env::current_exe()?).env(WRAPPING, "1");
    cargo.args(["--", "-Csymbol-mangling-version=v0", &format!("{LIST}{}", paths.join(","))]);
    Ok(())
}

/// `arguments` are the path of `rustc`, and what Cargo gives it.
pub fn wrap_rustc(mut arguments: Vec<String>) -> Result<()> {
    let rustc = arguments.remove(0);
    if let Some(at) = arguments.iter().position(|argument| argument.starts_with(LIST)) {
        let list = arguments.remove(at);
        let folder = arguments.iter().skip_while(|argument| *argument != "--out-dir").nth(1).context("no --out-dir")?;
        let folder = Path::new(folder);
        // If the first run fails, the second says why.
        if let Some(code) = unoptimized(&rustc, &arguments, &folder.join("speed.ll"))? {
            let functions = functions(&code);
            let fast = fast_symbols(&functions, list[LIST.len()..].split(','))?;
            arguments.push(write_exceptions(&fast, folder)?);
        }
    }
    process::exit(Command::new(rustc).args(arguments).status()?.code().unwrap_or(1))
}

fn unoptimized(rustc: &str, arguments: &[String], file: &Path) -> Result<Option<String>> {
    let mut first = Command::new(rustc);
    first.args(arguments.iter().filter(|argument| !argument.starts_with("--emit")));
    first.args(["-Clto=off", "-Cno-prepopulate-passes", &format!("--emit=llvm-ir={}", file.display())]);
    if !first.output()?.status.success() {
        return Ok(None);
    }
    let code = fs::read_to_string(file)?;
    fs::remove_file(file)?;
    Ok(Some(code))
}

struct Function<'a> {
    /// Such as `dynaglass::table::Table::write`.
    path: String,
    /// The symbols that it names.
    uses: Vec<&'a str>,
}

fn functions(code: &str) -> BTreeMap<&str, Function<'_>> {
    let definitions = code.split("\ndefine ").skip(1).filter_map(|text| {
        let mentions = text.split("\n}\n").next()?.split('@').skip(1);
        let mut symbols = mentions.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
        let symbol = symbols.next().filter(|symbol| !symbol.is_empty())?;
        let path = format!("{:#}", rustc_demangle::demangle(symbol)).replace(['<', '>', '&'], "");
        Some((symbol, Function { path: path.trim_start_matches("mut ").into(), uses: symbols.collect() }))
    });
    definitions.collect()
}

fn fast_symbols<'a>(
    functions: &BTreeMap<&'a str, Function<'a>>,
    list: impl Iterator<Item = &'a str>,
) -> Result<BTreeSet<&'a str>> {
    let is_busy = |function: &Function| !RARELY_RUN.iter().any(|part| function.path.contains(part));
    let mut listed = BTreeSet::new();
    for entry in list {
        let (is_excepted, start) = entry.strip_prefix('-').map_or((false, entry), |start| (true, start));
        let start = format!("dynaglass::{start}");
        let mut matches = functions.iter().filter(|(_, function)| function.path.starts_with(&start)).peekable();
        ensure!(matches.peek().is_some(), "xtask/speed.txt: no function's path starts with {start}");
        for (&symbol, function) in matches {
            _ = if is_excepted || !is_busy(function) { listed.remove(symbol) } else { listed.insert(symbol) };
        }
    }
    let (mut fast, mut waiting) = (BTreeSet::new(), Vec::from_iter(listed));
    let is_library = |function: &Function| !function.path.starts_with("dynaglass::") && is_busy(function);
    while let Some(symbol) = waiting.pop() {
        if fast.insert(symbol) {
            waiting.extend(functions[symbol].uses.iter().filter(|used| functions.get(*used).is_some_and(is_library)));
        }
    }
    Ok(fast)
}

/// Returns the argument that hands them to `rustc`.
fn write_exceptions(fast: &BTreeSet<&str>, folder: &Path) -> Result<String> {
    let (hints, arguments) = (folder.join("speed.csv"), folder.join("speed.args"));
    // At this level LLVM inlines next to nothing unless it has the hint.
    fs::write(&hints, fast.iter().map(|symbol| format!("{symbol},inlinehint\n")).collect::<String>())?;
    let mut options = vec![format!("-forceattrs-csv-path={}", hints.display())];
    // LLVM's own 325 adds 8 KB gzipped, for next to no speed.
    options.push("-inlinehint-threshold=240".into());
    // Without this, no loop becomes a bulk copy or has its checks moved out.
    options.push("-enable-loop-header-duplication".into());
    for symbol in fast {
        options.extend(["minsize", "optsize"].map(|attribute| format!("-force-remove-attribute={symbol}:{attribute}")));
    }
    fs::write(&arguments, options.iter().map(|option| format!("-Cllvm-args={option}\n")).collect::<String>())?;
    Ok(format!("@{}", arguments.display()))
}
