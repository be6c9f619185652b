//! What can be wrong with a project, and with the entities of its classes.

use std::collections::{BTreeMap, BTreeSet};

use maquette_scene::{
    Address, Class, ClassField, Document, Graph, Linked, Placed, Resource, Selection, Slot,
    Transaction, Value, ValueType, resolve_link,
};
use maquette_workbench::{
    check::{Check, Checked, Problem, Severity},
    edit::{Applied, Edit, describe},
    edits::{
        fields::{SetCustomField, SetField},
        objects::add_outline,
    },
    node_index::NodeIndex,
    widgets::values::summary,
};

/// The problems of a document's project and of its entities, kept current as nodes change.
#[derive(Default)]
pub struct ClassCheck {
    of_project: Vec<Problem>,
    of_entities: BTreeMap<Slot, Vec<Problem>>,
    /// The entities that have references or an outline, and so must be checked again when any node comes or goes.
    dependent: BTreeSet<Slot>,
    outline_revision: u64,
}

impl Check for ClassCheck {
    fn update(&mut self, checked: Checked, index: &NodeIndex, touched: &[Slot]) {
        let Checked {
            document, graph, ..
        } = checked;
        let is_reshaped = std::mem::replace(&mut self.outline_revision, graph.outline_revision())
            != graph.outline_revision();
        // The root is touched when files may have changed.
        let is_all = touched.contains(&Slot::ROOT);
        let mut slots = BTreeSet::from_iter(touched.iter().copied().filter(|slot| {
            self.of_entities.contains_key(slot)
                || self.dependent.contains(slot)
                || graph
                    .get(*slot)
                    .is_some_and(|placed| placed.node.own_class().is_some())
        }));
        if is_all {
            slots.extend(index.marked());
        } else if is_reshaped {
            slots.extend(self.dependent.iter().chain(self.of_entities.keys()));
        }
        for slot in slots {
            self.dependent.remove(&slot);
            self.of_entities.remove(&slot);
            let Some((placed, class)) = graph
                .get(slot)
                .and_then(|it| Some((it, it.node.own_class()?)))
            else {
                continue;
            };
            self.dependent
                .extend((placed.node.has_references() || class.has_outline()).then_some(slot));
            let problems = entity_problems(document, graph, slot, class);
            self.of_entities
                .extend((!problems.is_empty()).then_some((slot, problems)));
        }
        self.of_project = project_problems(document);
    }

    fn problems(&self) -> Vec<&[Problem]> {
        [&self.of_project]
            .into_iter()
            .chain(self.of_entities.values())
            .map(Vec::as_slice)
            .collect()
    }
}

fn project_problems(document: &Document) -> Vec<Problem> {
    let problem = |severity, code, message| Problem {
        severity,
        code,
        message,
        node: Address::root(),
        fix: None,
        select: None,
    };
    let classes = match document.project().map(|project| &project.classes) {
        Some(Err(error)) => {
            return vec![problem(
                Severity::Error,
                "unreadable_project",
                error.to_string(),
            )];
        }
        Some(Ok(classes)) => Some(classes),
        None => None,
    };
    let classes = classes
        .into_iter()
        .chain(document.carried_classes())
        .flat_map(|set| set.iter());
    let lost = classes.filter_map(|class| match document.resource(class.look.resource()?)? {
        Resource::Image(Linked {
            content: Err(cause),
            ..
        })
        | Resource::Prefab(Linked {
            content: Err(cause),
            ..
        }) => {
            let message = format!("The class `{}` has lost its look: {cause}", class.id);
            Some(problem(Severity::Warning, "missing_look", message))
        }
        _ => None,
    });
    lost.collect()
}

fn entity_problems(document: &Document, graph: &Graph, slot: Slot, class: &Class) -> Vec<Problem> {
    let placed = &graph[slot];
    let mut problems = Vec::from_iter(
        class
            .fields
            .iter()
            .filter_map(|field| field_problem(document, placed, field)),
    );
    if class.has_outline() && graph.outline_of(slot).is_none() {
        let fix = Some(("Add One", AddOutline.into()));
        problems.push(Problem::of_node(
            placed,
            Severity::Warning,
            "missing_outline",
            "has no outline",
            fix,
        ));
    }
    problems
}

fn field_problem(document: &Document, placed: &Placed, field: &ClassField) -> Option<Problem> {
    let (key, value) = (&field.key, placed.node.fields.get(&field.key)?);
    let warning = |code, what: String, fix| {
        Some(Problem::of_node(
            placed,
            Severity::Warning,
            code,
            &what,
            fix,
        ))
    };
    if !field.fits(value) {
        let used = summary(&placed.node.class()?.value(&placed.node, key)?);
        let what = format!(
            "has {} as its `{key}`, which that field cannot hold, so it counts as {used}",
            summary(value)
        );
        let kept = field.usable_part(value);
        return warning(
            "unfit_value",
            what,
            Some(("Drop the Value", SetCustomField(key.clone(), kept).into())),
        );
    }
    let is_gone = |item: &Value| matches!(item, Value::Node(target) if document.referent(&placed.address, target).is_none());
    if value.items().iter().any(is_gone) {
        let cleared = match value {
            Value::List(items) => Value::List(
                items
                    .iter()
                    .filter(|item| !is_gone(item))
                    .cloned()
                    .collect(),
            ),
            _ => Value::None,
        };
        let what = format!("refers in `{key}` to something that is no longer in the document");
        return warning(
            "broken_reference",
            what,
            Some(("Clear It", SetField(field.setting_key(), cleared).into())),
        );
    }
    let file = document
        .file()
        .filter(|_| field.value_type == ValueType::File && placed.address.own().is_some())?;
    let lost = value.items().iter().find_map(|item| match item {
        // The game itself looks up a name with no extension, and a path such as `res://a.ogg`.
        Value::Text(path) if path.contains('.') && !path.contains(':') => {
            Some(path).filter(|path| !resolve_link(file, path).exists())
        }
        _ => None,
    })?;
    warning(
        "broken_reference",
        format!("names “{lost}” in `{key}`, which was not found"),
        None,
    )
}

/// Gives each target the outline that its class wants.
#[derive(Clone, Debug, PartialEq)]
struct AddOutline;

impl Edit for AddOutline {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        for address in targets.iter() {
            add_outline(tx, tx.own_id(address)?, None)?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Add an outline to {}", describe(graph, targets))
    }
}
