//! Booleans that are too large to keep up with a drag.
//!
//! The edit only marks the host as waiting. A worker then cuts it, and the result joins the last step. The mark
//! is in the document, so undo and a save both bring back a host that still has to be cut.

use std::collections::BTreeMap;

use maquette_model::Model;
use maquette_scene::{
    Address, Document, EditError, Graph, Node, NodeId, Selection, Slot, Transaction, Value, Version,
};
use maquette_workbench::{
    Workbench,
    check::{Check, Checked, Fix, Problem, Severity},
    command::Command,
    edit::{Applied, Edit},
    error::CommandResult,
    hooks::AppHook,
    jobs::JobId,
    node_index::NodeIndex,
    registry::Registry,
    tab::Tab,
    tab_file::TabId,
};

use super::{Cut, Recipe, Role, cut, parts, recipe, take_cut};
use crate::geometry::{mesh_of, refusal};

/// The most triangles in all of a host's parts for it to be cut within the edit.
const MOST_AT_ONCE: usize = 5_000;

/// The field of a host whose triangles are out of date.
const IS_WAITING: &str = "block.is_waiting";

pub fn register(registry: &mut Registry) {
    registry.check::<WaitingHosts>();
    registry.app_state::<Cutting>();
    registry.app_hook(&CuttingHook);
}

pub fn is_waiting(node: &Node) -> bool {
    node.fields.contains_key(IS_WAITING)
}

pub fn set_waiting(tx: &mut Transaction, host: NodeId, is_waiting: bool) -> Result<(), EditError> {
    tx.edit(&host.into(), |node| match is_waiting {
        true => _ = node.fields.insert(IS_WAITING.to_owned(), Value::Bool(true)),
        false => _ = node.fields.remove(IS_WAITING),
    })
}

/// Whether a host is large, or has a part that is waiting itself. A part that no worker could cut is refused at once.
pub fn needs_worker(document: &Document, host: NodeId) -> Result<bool, EditError> {
    let (mut count, mut waits) = (0, false);
    for (id, role) in parts(document, host) {
        let node = document.node(id).ok_or(EditError::Gone)?;
        let triangles = mesh_of(node)
            .and_then(|mesh| document.triangles(&id.into(), mesh.source))
            .ok_or(EditError::Gone)?;
        let named = Address::from(if role == Role::Uncut { host } else { id });
        Model::check_mesh(triangles, Model::MOST_TRIANGLES_COMBINED)
            .map_err(|cause| refusal(document, &named, cause))?;
        count += triangles.triangles().len();
        waits |= is_waiting(node);
    }
    Ok(waits || count > MOST_AT_ONCE)
}

/// The hosts that are waiting, each of which is a problem until it is cut.
#[derive(Default)]
struct WaitingHosts(BTreeMap<Slot, Problem>);

impl Check for WaitingHosts {
    fn update(&mut self, Checked { graph, .. }: Checked, _: &NodeIndex, touched: &[Slot]) {
        for &slot in touched {
            self.0.remove(&slot);
            if let Some(placed) = graph.get(slot).filter(|placed| is_waiting(&placed.node)) {
                let problem = Problem::of_node(
                    placed,
                    Severity::Warning,
                    "uncut_mesh",
                    "has not yet been cut by its cutters",
                    None,
                );
                let fix = placed
                    .address
                    .own()
                    .map(|_| ("Cut It", Fix::Command(CutAgain.into())));
                self.0.insert(slot, Problem { fix, ..problem });
            }
        }
    }

    fn problems(&self) -> Vec<&[Problem]> {
        self.0.values().map(std::slice::from_ref).collect()
    }
}

/// The cut that is under way, and those that were stopped or failed. Those are not tried again by themselves.
#[derive(Default)]
struct Cutting {
    running: Option<(JobId, Order, Version)>,
    given_up: Vec<Order>,
}

#[derive(Clone, PartialEq)]
struct Order {
    tab: TabId,
    host: NodeId,
    recipe: Recipe,
}

impl Order {
    fn is_wanted(&self, bench: &Workbench) -> bool {
        bench
            .find(self.tab)
            .map(Tab::document)
            .is_some_and(|document| {
                document
                    .node(self.host)
                    .is_some_and(|node| is_waiting(node))
                    && recipe(document, self.host) == self.recipe
            })
    }
}

struct CuttingHook;

impl AppHook for CuttingHook {
    fn handled(&self, bench: &mut Workbench) {
        if let Some((job, order, _)) = &bench.state::<Cutting>().running {
            match (bench.jobs.is_running(Some(*job)), order.is_wanted(bench)) {
                (true, true) => return,
                (false, true) => give_up(bench),
                (_, false) => {
                    let job = *job;
                    bench.jobs.cancel(job);
                    bench.state_mut::<Cutting>().running = None;
                }
            }
        }
        start(bench);
    }

    fn before_panels(&self, bench: &mut Workbench) {
        self.handled(bench);
    }
}

/// Starts on a host of the active tab that has no part still waiting.
fn start(bench: &mut Workbench) {
    let Some(tab) = bench.tab().filter(|tab| !tab.is_revising()) else {
        return;
    };
    let document = tab.document();
    let hosts = tab
        .analysis()
        .check::<WaitingHosts>()
        .0
        .values()
        .filter_map(|problem| problem.node.own());
    let ready = hosts.filter(|&host| {
        !parts(document, host)
            .any(|(part, _)| document.node(part).is_some_and(|node| is_waiting(node)))
    });
    let mut orders = ready.map(|host| Order {
        tab: tab.id,
        host,
        recipe: recipe(document, host),
    });
    let Some(order) = orders.find(|order| !bench.state::<Cutting>().given_up.contains(order))
    else {
        return;
    };

    let (document, version, done) = (document.clone(), tab.history().version(), order.clone());
    let job = bench
        .jobs
        .aside("Cutting".to_owned(), bench.now, move |progress| {
            let cut = cut(&document, done.host, progress);
            Box::new(move |bench| finish(bench, &done, cut))
        });
    bench.state_mut::<Cutting>().running = Some((job, order, version));
}

fn finish(bench: &mut Workbench, order: &Order, cut: Result<Cut, EditError>) {
    let mut ids = bench.ids.fork();
    if order.is_wanted(bench)
        && let Some(tab) = bench.find_mut(order.tab)
    {
        let taken = cut.and_then(|cut| {
            tab.revise(
                &mut ids,
                &TakeCut(order.host, cut),
                Some(&Selection::default()),
            )
        });
        tab.commit_into_last();
        if let Err(error) = taken {
            give_up(bench);
            bench.toast(maquette_ui::Severity::Error, error);
        }
    }
    CuttingHook.handled(bench);
}

/// Takes back the edit that asked for the running cut, unless others have followed it.
fn give_up(bench: &mut Workbench) {
    let Some((_, order, version)) = bench.state_mut::<Cutting>().running.take() else {
        return;
    };
    if let Some(tab) = bench
        .find_mut(order.tab)
        .filter(|tab| tab.history().version() == version && !tab.is_revising())
    {
        tab.go_to_step(tab.history().position().saturating_sub(1));
    }
    if order.is_wanted(bench) {
        bench.state_mut::<Cutting>().given_up.push(order);
    }
}

/// Tries again the cuts that were given up.
#[derive(Debug, PartialEq)]
struct CutAgain;

impl Command for CutAgain {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.state_mut::<Cutting>().given_up.clear();
        Ok(())
    }
}

#[derive(Debug, PartialEq)]
struct TakeCut(NodeId, Cut);

impl Edit for TakeCut {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        take_cut(tx, self.0, &self.1).map(|()| None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Cut a mesh".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}
