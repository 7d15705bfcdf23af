//! Puts functions that are alike next to each other.
//!
//! Gzip sees only the last 32 KB, and much of a Rust module is one generic function compiled for several types. So each
//! next function is the one that has the most, for its length, in common with those just before it.

use std::collections::HashMap;
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

/// How long a run of bytes two functions must share for it to count.
const RUN_BYTES: usize = 7;
/// Gzip's window, less room for the next function.
const WINDOW_BYTES: usize = 28_000;

/// The same module, with its functions in another order.
pub fn alike_together(module: &[u8]) -> Result<Vec<u8>> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let order = order_of(&bodies);
    let mut numbers: Vec<u32> = (0..imported + order.len() as u32).collect();
    for (&old, new) in order.iter().zip(imported..) {
        numbers[imported as usize + old] = new;
    }
    let mut reordered = Module::new();
    Renumbering { order, numbers }.parse_core_module(&mut reordered, Parser::new(0), module)?;
    Ok(reordered.finish())
}

fn order_of(bodies: &[&[u8]]) -> Vec<usize> {
    let mut window = Window::new(bodies);
    let (mut left, mut order) = (Vec::from_iter(0..bodies.len()), Vec::<usize>::new());
    let (mut oldest, mut bytes) = (0, 0);
    loop {
        let likeness = |at: usize| window.scores[left[at]] / (bodies[left[at]].len() + 100) as f64;
        let Some(best) = (0..left.len()).max_by(|&a, &b| likeness(a).total_cmp(&likeness(b))) else { return order };
        let next = left.swap_remove(best);
        order.push(next);
        window.count(next, 1);
        bytes += bodies[next].len();
        while bytes > WINDOW_BYTES && order[oldest] != next {
            window.count(order[oldest], -1);
            bytes -= bodies[order[oldest]].len();
            oldest += 1;
        }
    }
}

#[derive(Default)]
struct Run {
    /// The functions that have it.
    holders: Vec<usize>,
    /// How many of them are in the window.
    seen: i32,
}

/// The functions that were placed last.
struct Window {
    runs: Vec<Run>,
    /// For each function, the positions of its runs.
    runs_of: Vec<Vec<usize>>,
    /// For each function, how much of it the window holds. A rare run counts for more.
    scores: Vec<f64>,
}

impl Window {
    fn new(bodies: &[&[u8]]) -> Self {
        let (mut positions, mut runs, mut runs_of) = (HashMap::new(), Vec::new(), vec![Vec::new(); bodies.len()]);
        for (function, body) in bodies.iter().enumerate() {
            for bytes in body.windows(RUN_BYTES) {
                let at = *positions.entry(bytes).or_insert(runs.len());
                runs.resize_with(positions.len(), Run::default);
                if runs[at].holders.last() != Some(&function) {
                    runs[at].holders.push(function);
                    runs_of[function].push(at);
                }
            }
        }
        Self { runs, runs_of, scores: vec![0.0; bodies.len()] }
    }

    /// A `change` of 1 adds a function, and -1 takes it out.
    fn count(&mut self, function: usize, change: i32) {
        for &at in &self.runs_of[function] {
            let Run { holders, seen } = &mut self.runs[at];
            if *seen == 0 || *seen + change == 0 {
                let weight = f64::from(change) / (holders.len() as f64).sqrt();
                holders.iter().for_each(|&holder| self.scores[holder] += weight);
            }
            *seen += change;
        }
    }
}

struct Renumbering {
    /// The old positions of the module's own functions, in their new order.
    order: Vec<usize>,
    /// The new number for each old one. Imports come first.
    numbers: Vec<u32>,
}

impl Reencode for Renumbering {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.numbers[old as usize])
    }

    fn parse_function_section(&mut self, new: &mut FunctionSection, old: FunctionSectionReader) -> Result<(), Error> {
        let types = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.iter().for_each(|&at| _ = new.function(types[at]));
        Ok(())
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, old: CodeSectionReader) -> Result<(), Error> {
        let bodies = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.clone().into_iter().try_for_each(|at| self.parse_function_body(new, bodies[at].clone()))
    }
}
