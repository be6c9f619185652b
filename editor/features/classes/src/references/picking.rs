//! Clicking in the viewport to choose the target of a reference, or the place of a point.

use glam::Vec2;
use maquette_scene::{Address, Value};
use maquette_ui::{Cursor, Key};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    commands::steps::Sequence,
    error::CommandResult,
    hooks::{TabHook, ViewportHook},
    tab::Tab,
    tool::{Hint, Press, Tool, View},
    viewport::painter::{Label, Painter},
    workbench::Request,
};

use super::edits::{ItemKey, SetItem, SetPoint};

/// The item that the next click in the viewport sets, if there is one.
#[derive(Default)]
pub struct Picking(pub Option<Wanted>);

#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    Target(ItemKey),
    Point(ItemKey),
}

/// Starts picking or, with nothing wanted, stops.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick(pub Option<Wanted>);

impl Command for Pick {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench
            .active_tab()?
            .state_mut::<Picking>()
            .0
            .clone_from(&self.0);
        bench.requests.push(Request::FocusViewport);
        Ok(())
    }
}

pub struct PickingHooks;

impl TabHook for PickingHooks {
    fn selection_changed(&self, tab: &mut Tab) {
        *tab.state_mut() = Picking(None);
    }

    fn tool_chosen(&self, tab: &mut Tab) {
        *tab.state_mut() = Picking(None);
    }
}

impl ViewportHook for PickingHooks {
    fn tool(&self, tab: &Tab) -> Option<&'static dyn Tool> {
        tab.state::<Picking>().0.as_ref().map(|_| &Picker as _)
    }
}

struct Picker;

impl Tool for Picker {
    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let (edit, next): (AnyCommand, _) = match view.tab.state::<Picking>().0.clone()? {
            Wanted::Target(key) => {
                let Some(target) = target_at(view, press.at) else {
                    return Some(Vec::new());
                };
                (
                    SetItem(key.clone(), Value::Node(target)).into(),
                    following(key).map(Wanted::Target),
                )
            }
            Wanted::Point(key) => (
                SetPoint(key.clone(), view.landing_at(press.at)).into(),
                following(key).map(Wanted::Point),
            ),
        };
        Some(vec![
            Sequence(vec![
                edit,
                Pick(next.filter(|_| press.modifiers.shift)).into(),
            ])
            .into(),
        ])
    }

    fn key(&self, _: &View, key: Key) -> Option<AnyCommand> {
        (key == Key::Escape).then(|| Pick(None).into())
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        let graph = view.tab.graph();
        let Some((pointer, owner)) = pointer.zip(view.tab.selected().last()) else {
            return;
        };
        if let Some(from) = view
            .viewpoint
            .project(owner.world_from_node.translation.into())
        {
            painter.line(from, pointer, view.style.px(1.5), view.style.selection);
        }
        if let Some(Wanted::Target(_)) = view.tab.state::<Picking>().0
            && let Some(slot) = target_at(view, pointer).and_then(|target| graph.find(&target))
        {
            painter.label(Label::Readout {
                near: pointer,
                text: graph[slot].node.name.clone(),
            });
        }
    }

    fn cursor(&self, _: &View) -> Option<Cursor> {
        Some(Cursor::Crosshair)
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[
            ("Click", "Choose"),
            ("Shift+Click", "Choose, and go on to a list's next item"),
            ("Esc", "Cancel"),
        ]
    }
}

/// The item of a list that comes after one.
fn following(key: ItemKey) -> Option<ItemKey> {
    Some(ItemKey {
        index: Some(key.index? + 1),
        ..key
    })
}

/// What a click at a pixel would refer to. An entity is preferred to the scenery in front of it.
fn target_at(view: &View, pixel: Vec2) -> Option<Address> {
    let (under, _) = view.selectable_at(pixel);
    let is_entity = |address: &&Address| {
        view.tab
            .document()
            .resolve(address)
            .is_some_and(|node| node.class().is_some())
    };
    under.iter().find(is_entity).or(under.first()).cloned()
}
