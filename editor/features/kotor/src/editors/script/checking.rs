//! Compiling the script that is being edited, on a worker, after each change to it.

use std::{collections::BTreeMap, sync::Arc};

use maquette_kotor::{Library, ROUTINES, formats::ResName};
use maquette_nwscript::{
    Compiler, Diagnostic, Source,
    assist::{Symbol, symbols},
};
use maquette_scene::Version;
use maquette_workbench::{
    Workbench,
    command::{Command, Recording},
    error::CommandResult,
    jobs::JobId,
    tab::Tab,
};

use crate::state::ModuleState;

/// The latest check of a tab's scripts.
#[derive(Default)]
pub struct ScriptCheck {
    /// The script that a check was last started for, and the version of the document then.
    started: Option<(ResName, Version)>,
    job: Option<JobId>,
    finished: Option<(ResName, Findings)>,
    /// A worker has this while it runs.
    checker: Checker,
}

#[derive(Default)]
pub struct Findings {
    pub problems: Vec<Diagnostic>,
    /// Why the script could not be compiled at all, if it could not.
    pub obstacle: Option<String>,
    /// What is declared by the script, by each of its includes and by the game, in that order.
    pub symbols: Vec<Arc<[Symbol]>>,
}

/// What is kept from one check to the next, so that only the sources which have changed are read again.
#[derive(Default)]
struct Checker {
    compiler: Option<Compiler>,
    symbols: BTreeMap<String, (Source, Arc<[Symbol]>)>,
}

impl ScriptCheck {
    /// Whether a check should start. Only one runs at a time, so fast typing builds no queue.
    pub fn is_wanted(&self, bench: &Workbench, tab: &Tab, name: &ResName) -> bool {
        self.started != Some((name.clone(), tab.history().version()))
            && !bench.jobs.is_running(self.job)
    }

    pub fn findings(&self, name: &ResName) -> Option<&Findings> {
        self.finished
            .as_ref()
            .filter(|(checked, _)| checked == name)
            .map(|(_, findings)| findings)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct CheckScript(pub ResName);

impl Command for CheckScript {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let (id, name, version, document) = (
            tab.id,
            self.0.clone(),
            tab.history().version(),
            tab.document().clone(),
        );
        let library = tab
            .state::<ModuleState>()
            .library
            .clone()
            .unwrap_or_default();
        let check = tab.state_mut::<ScriptCheck>();
        let mut checker = std::mem::take(&mut check.checker);
        check.started = Some((name.clone(), version));
        let job = bench.jobs.background(move |_| {
            let findings = checker.check(&library.refreshed(&document), name.stem());
            Box::new(move |bench| {
                if let Some(check) = bench.find_mut(id).map(Tab::state_mut::<ScriptCheck>) {
                    (check.finished, check.checker) = (Some((name, findings)), checker);
                }
            })
        });
        bench.active_tab()?.state_mut::<ScriptCheck>().job = Some(job);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

impl Checker {
    fn check(&mut self, library: &Library, stem: &str) -> Findings {
        let (mut findings, mut stems) = (Findings::default(), vec![stem.to_owned()]);
        let routines = self.symbols.get(ROUTINES).map(|(source, _)| source);
        self.compiler
            .take_if(|_| routines != library.find_source(ROUTINES).as_ref());
        match self.compiler.take().map_or_else(|| library.compiler(), Ok) {
            Err(cause) => findings.obstacle = Some(cause),
            Ok(compiler) => {
                let compiler = self.compiler.insert(compiler);
                if let Some(source) = library.find_source(stem).filter(|_| stem != ROUTINES) {
                    let compiled = compiler.compile(source, library);
                    findings.problems = compiled.diagnostics;
                    stems.extend(compiled.includes.into_iter().chain([ROUTINES.to_owned()]));
                }
            }
        }
        findings.symbols = stems
            .into_iter()
            .filter_map(|stem| self.symbols_of(library, stem))
            .collect();
        findings
    }

    fn symbols_of(&mut self, library: &Library, stem: String) -> Option<Arc<[Symbol]>> {
        let source = library.find_source(&stem)?;
        let known = self
            .symbols
            .remove(&stem)
            .filter(|(known, _)| *known == source);
        let found = known.map_or_else(|| symbols(&source).into(), |(_, symbols)| symbols);
        self.symbols.insert(stem, (source, found.clone()));
        Some(found)
    }
}
