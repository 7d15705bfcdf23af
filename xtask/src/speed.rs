//! Compiles a few functions for speed, in a crate that is compiled for size.
//!
//! Stable Rust sets one level for a whole crate, but LLVM reads it off each function, and takes exceptions by symbol.
//! So this program stands in for `rustc`, and runs it twice:
//!
//!   speed.txt ─▶ first run, unoptimized: symbols and who calls whom ─▶ second run, with the exceptions
//!
//! A library's generic code is fast if a listed function calls it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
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
        let code = unoptimized(&rustc, &arguments, folder)?;
        let functions = functions(&code);
        let fast = fast_symbols(&functions, list[LIST.len()..].split(','))?;
        arguments.push(write_exceptions(&fast, folder)?);
    }
    process::exit(Command::new(rustc).args(arguments).status()?.code().unwrap_or(1))
}

/// The crate as LLVM's text. If it does not compile, Cargo is told why.
fn unoptimized(rustc: &str, arguments: &[String], folder: &Path) -> Result<String> {
    let mut first = Command::new(rustc);
    first.args(arguments.iter().filter(|argument| !argument.starts_with("--emit")));
    let output =
        first.args(["-Clto=off", "-Cno-prepopulate-passes", "-Cextra-filename=-speed", "--emit=llvm-ir"]).output()?;
    if !output.status.success() {
        io::stderr().write_all(&output.stderr)?;
        process::exit(1);
    }
    let file = folder.join("dynaglass-speed.ll");
    let code = fs::read_to_string(&file)?;
    fs::remove_file(file)?;
    Ok(code)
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
    // LLVM's own threshold of 325 adds 8 KB gzipped, for next to no speed. Without the second option, no loop becomes a
    // bulk copy or has its checks moved out.
    let mut options = Vec::from(["-inlinehint-threshold=240", "-enable-loop-header-duplication"].map(String::from));
    for symbol in fast {
        options.extend(["minsize", "optsize"].map(|attribute| format!("-force-remove-attribute={symbol}:{attribute}")));
        // At this level LLVM inlines next to nothing unless it has the hint.
        options.push(format!("-force-attribute={symbol}:inlinehint"));
    }
    let file = folder.join("speed.args");
    fs::write(&file, options.iter().map(|option| format!("-Cllvm-args={option}\n")).collect::<String>())?;
    Ok(format!("@{}", file.display()))
}
