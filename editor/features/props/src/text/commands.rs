//! Starting, going on with and ending the typing of a text.

use std::ops::Range;

use glam::{Mat3, Quat, Vec2, Vec3};
use maquette_draw::Icon;
use maquette_geom::Transform;
use maquette_scene::{Address, PIXELS_PER_METRE, Selection, Shape, Snap, Workspace};
use maquette_text::Text;
use maquette_ui::{Key, Modifiers};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    commands::camera::OpenSelection,
    edits::structure::Delete,
    error::{CommandResult, IN_ARRANGE, NO_DOCUMENT, Reason, require},
    menus::{Action, NamedCommand, ScriptInfo},
    modes::arrange::ArrangeMode,
    tab::Tab,
    tool::View,
    tooling::Tooling,
    workbench::Request,
};
use serde::{Deserialize, Serialize};

use super::{
    edits::{InsertText, SetContent},
    tool::TextTool,
    typing::{Target, Typing},
};

/// Adds a text in the middle of the view. With no words given, it starts typing one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AddText(pub Option<String>);

impl NamedCommand for AddText {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "add.text_of",
        example: r#""Exit""#,
        summary: "Adds a text with these words in the middle of the view.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new("add.text", "Text", Self(None)).icon(Icon::Type)]
    }
}

impl Command for AddText {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            bench.require_tab()?.tooling.mode.is::<ArrangeMode>(),
            IN_ARRANGE,
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.finish_input();
        let view = bench.view().ok_or(NO_DOCUMENT)?;
        let mut new = new_text_at(&view, view.viewpoint.rect().centre());
        new.text.content = self.0.clone().unwrap_or_else(|| "Text".to_owned());
        bench.edit(&new, None)?;
        if self.0.is_none() {
            bench.try_run(EditText)
        } else {
            Ok(())
        }
    }
}

/// Starts typing in the selected text, with all of it selected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EditText;

impl NamedCommand for EditText {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("text.edit", "Edit Text", Self)
                .icon(Icon::TextCursor)
                .keys("Enter"),
        ]
    }
}

impl Command for EditText {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        selected_text(bench.require_tab()?).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (address, text) = selected_text(bench.require_tab()?)?;
        bench.try_run(StartTyping(Target::Node(address), text))
    }

    fn key_rank(&self) -> i8 {
        1
    }
}

/// To open a text is to type in it.
pub fn meaning_of_opening(command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
    (command.is::<OpenSelection>() && selected_text(tab).is_ok()).then(|| EditText.into())
}

#[derive(Clone, Debug, PartialEq)]
pub struct StartTyping(pub Target, pub Text);

impl Command for StartTyping {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.finish_input();
        let tab = bench.active_tab()?;
        tab.select(match &self.0 {
            Target::Node(address) => address.clone().into(),
            Target::New { .. } => Selection::default(),
        });
        *Typing::of_mut(tab) = Some(Typing::new(self.0.clone(), self.1.clone()));
        bench.requests.push(Request::FocusViewport);
        Ok(())
    }
}

/// Something that is done to the text that is being typed.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Words(String),
    Key(Key, Modifiers),
    /// The caret goes to the end, which may be the lower one.
    Select(Range<usize>),
    /// Puts the caret nearest to a pixel. With `true` it extends the selection, and else clears it.
    Point(Vec2, bool),
    /// What an input method is composing.
    Preedit(String),
    Copy,
    Cut,
}

impl Command for Type {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            Typing::of(bench.require_tab()?).is_some(),
            "No text is being typed",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let view = bench.view().ok_or(NO_DOCUMENT)?;
        let pointed = match (self, Typing::of(view.tab)) {
            (&Self::Point(pixel, _), Some(typing)) => {
                typing.point_at(view.tab, &view.viewpoint, pixel)
            }
            _ => None,
        };
        let Some(typing) = Typing::of_mut(bench.active_tab()?) else {
            return Ok(());
        };
        let selected = typing.buffer.text()[typing.buffer.selection()].to_owned();
        match self {
            Self::Words(words) => typing.insert(words),
            &Self::Key(key, modifiers) => typing.press(key, modifiers),
            Self::Select(bytes) => typing.buffer.select(bytes.clone()),
            &Self::Point(_, extends) => pointed.into_iter().for_each(|it| {
                typing
                    .buffer
                    .move_caret(typing.layout.byte_near(it), extends)
            }),
            Self::Preedit(text) => typing.preedit.clone_from(text),
            Self::Copy => {}
            Self::Cut => typing.insert(""),
        }
        if matches!(self, Self::Copy | Self::Cut) && !selected.is_empty() {
            bench.requests.push(Request::Copy(selected));
        }
        store(bench)
    }
}

/// Ends the typing. A text that has no words left goes.
#[derive(Clone, Debug, PartialEq)]
pub struct StopTyping;

impl Command for StopTyping {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let Some(typing) = Typing::of_mut(tab).take() else {
            return Ok(());
        };
        if tab.tooling.tool.is::<TextTool>() {
            tab.tooling.tool = Tooling::new(tab.registry, tab.tooling.workspace).tool;
        }
        match typing.target {
            Target::Node(address)
                if typing.has_typed
                    && typing.text.content.is_empty()
                    && address.own().is_some() =>
            {
                bench.edit(&Delete, Some(&address.into()))
            }
            _ => Ok(()),
        }
    }
}

/// An empty text that starts at a pixel, of a size that can be read there. In a level it lies on
/// the surface there, the right way up.
pub fn new_text_at(view: &View, pixel: Vec2) -> InsertText {
    /// The height of a new text on the screen, in logical pixels.
    const HEIGHT: f32 = 36.0;
    /// How far it stands off a surface, in metres.
    const CLEARANCE: f32 = 0.01;
    let (graph, ray) = (view.tab.graph(), view.viewpoint.ray(pixel));
    let transform = match graph.cast(ray, &|slot| graph[slot].node.has_surface()) {
        Some(Snap::Surface { point, normal }) => {
            let normal = normal * -normal.dot(ray.direction).signum();
            let across = Vec3::Z
                .cross(normal)
                .try_normalize()
                .filter(|_| normal.z.abs() < 0.95);
            let across =
                across.unwrap_or_else(|| readable_across(view).reject_from(normal).normalize());
            let rotation = Quat::from_mat3(&Mat3::from_cols(across, normal.cross(across), normal));
            Transform {
                rotation: rotation.normalize(),
                ..Transform::at(point + normal * CLEARANCE)
            }
        }
        _ if matches!(
            view.tab.tooling.workspace,
            Workspace::Prop | Workspace::TileMap
        ) =>
        {
            Transform::at(view.landing_at(pixel))
        }
        _ => Transform {
            rotation: Quat::from_rotation_z(readable_across(view).truncate().to_angle()),
            ..Transform::at(view.landing_at(pixel))
        },
    };
    let metres = view.viewpoint.pixel_size(transform.translation) * view.style.px(HEIGHT);
    let size = (metres * PIXELS_PER_METRE / 2.0).round().max(1.0) * 2.0 / PIXELS_PER_METRE;
    let color = if view.tab.tooling.light_canvas {
        Shape::DEFAULT_STROKE
    } else {
        Shape::DEFAULT_FILL
    };
    InsertText {
        text: Text::new("", size),
        transform,
        color,
    }
}

/// The horizontal axis that runs most nearly to the right of the screen.
fn readable_across(view: &View) -> Vec3 {
    let (middle, target) = (
        view.viewpoint.rect().centre(),
        view.viewpoint.camera().target,
    );
    let right = view.viewpoint.unproject(middle + Vec2::X * 100.0, target)
        - view.viewpoint.unproject(middle, target);
    let axes = [Vec3::NEG_Y, Vec3::NEG_X, Vec3::Y, Vec3::X];
    axes.into_iter()
        .max_by(|a, b| a.dot(right).total_cmp(&b.dot(right)))
        .unwrap_or(Vec3::X)
}

fn selected_text(tab: &Tab) -> Result<(Address, Text), Reason> {
    let placed = tab
        .only_selected()
        .map(|slot| &tab.graph()[slot])
        .filter(|it| it.visible && !it.locked);
    placed
        .and_then(|it| Some((it.address.clone(), it.node.as_text()?.clone())))
        .ok_or("Select a text")
}

/// Puts what has been typed in the document. A run of typing is one step.
fn store(bench: &mut Workbench) -> CommandResult {
    let tab = bench.active_tab()?;
    let before = tab.history().version();
    let Some(typing) = Typing::of_mut(tab)
        .as_mut()
        .filter(|it| it.buffer.text() != it.text.content)
    else {
        return Ok(());
    };
    let text = Text {
        content: typing.buffer.text().to_owned(),
        ..typing.text.clone()
    };
    if text.content.len() > Text::LONGEST {
        typing.buffer.set_text(&typing.text.content);
        return Err("A text can have at most 20,000 bytes".into());
    }
    let continues = std::mem::replace(&mut typing.has_typed, true);
    match typing.target.clone() {
        Target::Node(address) => bench.edit(&SetContent(address, text.content), None)?,
        Target::New { transform, color } => {
            // Selecting the new node would end the typing.
            let mut typing = Typing::of_mut(tab).take();
            bench.edit(
                &InsertText {
                    text: text.clone(),
                    transform,
                    color,
                },
                None,
            )?;
            let tab = bench.active_tab()?;
            if let Some((typing, address)) = typing.as_mut().zip(tab.selection().active()) {
                typing.target = Target::Node(address.clone());
                typing.follow(&text);
            }
            *Typing::of_mut(tab) = typing;
        }
    }
    bench.active_tab()?.add_to_run(before, continues);
    Ok(())
}
