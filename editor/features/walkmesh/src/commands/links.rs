//! Adding jumps, drops and ladders.

use maquette_draw::Icon;
use maquette_nav::{Level, Link};
use maquette_scene::{Graph, Kind, Node, NodeId, Position, Selection, Transaction};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    edit::{Applied, Edit},
    edits::naming::Names,
    error::{CommandResult, Reason, require},
    ground::walkmeshes_of,
    menus::{Action, NamedCommand, ScriptInfo},
    units::counted,
};
use serde::{Deserialize, Serialize};

use super::in_level;

/// The name of the group that links are put in.
const GROUP: &str = "Links";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AddLinks(pub Vec<Link>);

impl NamedCommand for AddLinks {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "walkmesh.add_links",
        example: "[(kind: Jump, ends: ((0, 0, 0), (2, 0, 0)), is_two_way: true)]",
        summary: "Adds links for paths to use. Each is a Jump, a Drop or a Ladder.",
    });
}

impl Edit for AddLinks {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let plain = Node::new(GROUP, Kind::Group);
        let is_group = |node: &Node| {
            (&node.name, &node.kind, node.transform) == (&plain.name, &plain.kind, plain.transform)
        };
        let known = tx
            .children(NodeId::ROOT)
            .find(|&id| tx.node(id).is_some_and(|node| is_group(node)));
        let group = known.map_or_else(
            || tx.insert(Position::LastIn(NodeId::ROOT), plain.clone()),
            Ok,
        )?;
        let mut names = Names::under(tx, group);
        for mut node in self.0.iter().map(Link::node) {
            node.name = names.claim(&node.name);
            tx.insert(Position::LastIn(group), node)?;
        }
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Add {}", counted(self.0.len(), "link"))
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Adds the links that would spare a long walk, or lead somewhere new.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindLinks;

impl NamedCommand for FindLinks {
    fn actions() -> Vec<Action> {
        vec![Action::new("walkmesh.find_links", "Find Jumps and Drops", Self).icon(Icon::Search)]
    }
}

impl Command for FindLinks {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            walkmeshes_of(in_level(bench)?).next().is_some(),
            "The level has no walkmesh",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?;
        let (id, document) = (tab.id, tab.document().clone());
        bench
            .jobs
            .aside("Finding links".to_owned(), bench.now, move |progress| {
                let graph = Graph::new(&document);
                let found = Level::new(&graph, document.surfaces()).find_links(&graph, progress);
                Box::new(move |bench| match found {
                    Ok(links) if links.is_empty() => {
                        bench.toast(Severity::Info, "No further link would shorten a walk.")
                    }
                    Ok(links) if bench.find(id).is_some() => {
                        bench.toast(
                            Severity::Info,
                            format!("Found {}.", counted(links.len(), "link")),
                        );
                        bench.activate(Some(id));
                        bench.run(AddLinks(links));
                    }
                    _ => {}
                })
            });
        Ok(())
    }
}
