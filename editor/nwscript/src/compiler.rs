//! Compiling whole scripts: following their includes, and choosing where they start.

use std::{ops::Range, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    generate::generate,
    parser::parse,
    program::{Engine, Includes, Program},
    source::{Diagnostic, MOST_DIAGNOSTICS, Severity, Source},
    syntax::{Item, Unit},
};

/// The deepest that includes can be inside one another.
const DEEPEST_INCLUDE: usize = 32;
/// The most sources that one script can include, at any depth.
const MOST_INCLUDES: usize = 256;

/// Compiles scripts for one game. It parses an include again only when its text has changed.
#[derive(Debug)]
pub struct Compiler {
    engine: Arc<Engine>,
    parsed: FxHashMap<String, Arc<Unit>>,
}

/// What compiling a script gave.
#[derive(Clone, Debug, PartialEq)]
pub struct Compiled {
    /// The `.ncs` file. There is none after an error, or for a script that is only meant to be
    /// included, having neither `main` nor `StartingConditional`.
    pub bytecode: Option<Vec<u8>>,
    /// The errors and the warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The names of the sources that it includes, at any depth.
    pub includes: Vec<String>,
}

/// A script and its includes, in the order in which their text would stand if it were pasted in.
#[derive(Default)]
struct Expansion {
    /// Each unit, with a run of its items that has no include in it.
    runs: Vec<(Arc<Unit>, Range<usize>)>,
    included: FxHashSet<String>,
    diagnostics: Vec<Diagnostic>,
}

impl Compiler {
    /// A compiler for the game that has these routines.
    pub fn new(engine: Arc<Engine>) -> Self {
        Self {
            engine,
            parsed: FxHashMap::default(),
        }
    }

    /// The game's routines and constants.
    pub fn engine(&self) -> &Arc<Engine> {
        &self.engine
    }

    /// Compiles a script. All of its own functions are checked, and those of its includes that it uses.
    pub fn compile(&mut self, source: Source, includes: &dyn Includes) -> Compiled {
        let mut expansion = Expansion::default();
        let own_name = include_name(source.name.rsplit(['/', '\\']).next().unwrap_or_default());
        expansion
            .included
            .extend([own_name.clone(), "nwscript".to_owned()]);
        let script = Arc::new(parse(source));
        self.expand(&script, includes, 0, &mut expansion);
        let Expansion {
            runs,
            included,
            mut diagnostics,
        } = expansion;

        let mut program = Program::new(&self.engine);
        // An item that could not be parsed would make every use of it one more error.
        let items = runs.iter().filter(|_| diagnostics.is_empty());
        let items = items.flat_map(|(unit, run)| {
            unit.items[run.clone()]
                .iter()
                .map(|item| (&unit.source, item))
        });
        let faults =
            items.filter_map(|(source, item)| Some((source, program.declare(source, item).err()?)));
        let errors = faults
            .take(MOST_DIAGNOSTICS)
            .map(|(source, fault)| source.diagnose(Severity::Error, fault));
        diagnostics.extend(Vec::from_iter(errors));
        let mut bytecode = match diagnostics.is_empty() {
            true => generate(&program, &script.source, &mut diagnostics),
            false => None,
        };
        let unfilled = runs
            .iter()
            .find_map(|(unit, _)| Some((&unit.source, unit.placeholder?)));
        if let Some((source, span)) = unfilled
            && bytecode.take().is_some()
        {
            let cause = format!(
                "only a patch's installer knows the number for `{}`, so only that can compile this script",
                source.at(span)
            );
            diagnostics.insert(0, source.diagnose(Severity::Error, span.fault(cause)));
        }
        let mut includes = Vec::from_iter(
            included
                .into_iter()
                .filter(|name| *name != own_name && name != "nwscript"),
        );
        includes.sort();
        diagnostics.truncate(MOST_DIAGNOSTICS);
        Compiled {
            bytecode,
            diagnostics,
            includes,
        }
    }

    fn expand(
        &mut self,
        unit: &Arc<Unit>,
        includes: &dyn Includes,
        depth: usize,
        out: &mut Expansion,
    ) {
        let error = |fault| unit.source.diagnose(Severity::Error, fault);
        out.diagnostics
            .extend(unit.faults.iter().cloned().map(error));
        let mut run_start = 0;
        for (index, item) in unit.items.iter().enumerate() {
            let &Item::Include(span) = item else { continue };
            let name = include_name(unit.source.at(span));
            if out.diagnostics.len() >= MOST_DIAGNOSTICS || out.included.contains(&name) {
                continue;
            }
            out.runs.push((
                unit.clone(),
                std::mem::replace(&mut run_start, index)..index,
            ));
            let found = if depth >= DEEPEST_INCLUDE {
                Err(format!("includes are nested over {DEEPEST_INCLUDE} deep"))
            } else if out.included.len() >= MOST_INCLUDES + 2 {
                Err(format!("a script can include {MOST_INCLUDES} others"))
            } else {
                includes
                    .find(&name)
                    .ok_or_else(|| format!("there is no {name}.nss to include"))
            };
            out.included.insert(name.clone());
            match found {
                Ok(source) => {
                    let included = self.unit_of(name, source);
                    self.expand(&included, includes, depth + 1, out);
                }
                Err(cause) => out.diagnostics.push(error(span.fault(cause))),
            }
        }
        out.runs.push((unit.clone(), run_start..unit.items.len()));
    }

    fn unit_of(&mut self, name: String, source: Source) -> Arc<Unit> {
        match self.parsed.get(&name) {
            Some(known) if known.source == source => known.clone(),
            _ => self
                .parsed
                .entry(name)
                .insert_entry(parse(source).into())
                .get()
                .clone(),
        }
    }
}

impl Compiled {
    /// The first error, if there is any.
    pub fn error(&self) -> Option<&Diagnostic> {
        self.diagnostics
            .iter()
            .find(|it| it.severity == Severity::Error)
    }
}

fn include_name(written: &str) -> String {
    let name = written.trim().to_ascii_lowercase();
    name.strip_suffix(".nss").unwrap_or(&name).to_owned()
}
