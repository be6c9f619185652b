//! The text that is being typed on the canvas, with its caret.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use maquette_geom::{Color, Rect, Transform, Viewpoint};
use maquette_scene::{Address, Placed};
use maquette_text::{Caret, Layout, Text};
use maquette_ui::{Key, Modifiers, TextBuffer};
use maquette_workbench::tab::Tab;

pub struct Typing {
    pub target: Target,
    /// The text as it was last set, and how that came out.
    pub text: Text,
    pub layout: Arc<Layout>,
    pub buffer: TextBuffer,
    /// What an input method has composed so far.
    pub preedit: String,
    /// Whether anything has been typed yet. Only later typing joins the last step.
    pub has_typed: bool,
}

/// What typing goes into.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Node(Address),
    /// A node that is made when the first letter is typed, so that a stray click leaves nothing.
    New {
        transform: Transform,
        color: Color,
    },
}

impl Typing {
    /// With all of the text selected.
    pub fn new(target: Target, text: Text) -> Self {
        let mut buffer = TextBuffer::new(&text.content);
        buffer.select(0..text.content.len());
        Self {
            target,
            layout: Arc::new(text.layout()),
            text,
            buffer,
            preedit: String::new(),
            has_typed: false,
        }
    }

    pub fn of(tab: &Tab) -> Option<&Self> {
        tab.state::<Option<Self>>().as_ref()
    }

    pub fn of_mut(tab: &mut Tab) -> &mut Option<Self> {
        tab.state_mut()
    }

    /// Takes the text that the node now has, as after an undo or a change in the inspector.
    pub fn follow(&mut self, text: &Text) {
        if self.text != *text {
            self.buffer.set_text(&text.content);
            (self.text, self.layout) = (text.clone(), Arc::new(text.layout()));
        }
    }

    pub fn placed<'a>(&self, tab: &'a Tab) -> Option<&'a Placed> {
        let Target::Node(address) = &self.target else {
            return None;
        };
        Some(&tab.graph()[tab.graph().find(address)?])
    }

    /// The space whose XY plane the letters are in.
    pub fn world_from_text(&self, tab: &Tab) -> Affine3A {
        match (&self.target, self.placed(tab)) {
            (Target::New { transform, .. }, _) => transform.to_affine(),
            (_, placed) => placed.map_or(Affine3A::IDENTITY, |placed| {
                let thickness = placed.node.as_shape().map_or(0.0, |shape| shape.thickness);
                placed.world_from_node * Affine3A::from_translation(Vec3::Z * thickness)
            }),
        }
    }

    /// The point of the letters' plane that is under a pixel.
    pub fn point_at(&self, tab: &Tab, viewpoint: &Viewpoint, pixel: Vec2) -> Option<Vec2> {
        let ray = viewpoint
            .ray(pixel)
            .transformed(self.world_from_text(tab).inverse());
        Some(ray.at(ray.hit_plane(Vec3::ZERO, Vec3::Z)?).truncate())
    }

    /// Whether a click at a point is meant for this text.
    pub fn holds(&self, point: Vec2) -> bool {
        let carets = self.layout.lines.iter().flat_map(|line| &line.carets);
        Rect::from_points(carets.flat_map(|it| [it.foot, it.head]))
            .expanded(self.text.size * 0.5)
            .contains(point)
    }

    pub fn caret(&self) -> Caret {
        self.layout.caret_at(self.buffer.caret()).1
    }

    /// Moves the caret or changes the buffer, as a key does in any text field.
    pub fn press(&mut self, key: Key, modifiers: Modifiers) {
        let (row, caret) = self.layout.caret_at(self.buffer.caret());
        let lines = &self.layout.lines;
        let on_row = |row: usize| {
            Some(
                lines
                    .get(row)?
                    .caret_near(caret.foot.midpoint(caret.head))
                    .byte,
            )
        };
        let carets = || lines.iter().flat_map(|line| &line.carets).map(|it| it.byte);
        // These go by the lines and the clusters as they are set, which the buffer knows nothing of.
        let is_step = !modifiers.ctrl && (modifiers.shift || self.buffer.selection().is_empty());
        let to = match key {
            Key::Up => row.checked_sub(1).and_then(on_row).unwrap_or(0),
            Key::Down => on_row(row + 1).unwrap_or(self.text.content.len()),
            Key::Home if !modifiers.ctrl => lines[row].bytes.start,
            Key::End if !modifiers.ctrl => lines[row].bytes.end,
            Key::Left if is_step => carets().rfind(|&it| it < self.buffer.caret()).unwrap_or(0),
            Key::Right if is_step => carets()
                .find(|&it| it > self.buffer.caret())
                .unwrap_or(self.text.content.len()),
            Key::Enter => return self.insert("\n"),
            Key::Backspace | Key::Delete => {
                self.buffer.edit(key, modifiers);
                return;
            }
            _ => {
                self.buffer.navigate(key, modifiers, lines.len());
                return;
            }
        };
        self.buffer.move_caret(to, modifiers.shift);
    }

    /// Types or pastes over the selection.
    pub fn insert(&mut self, typed: &str) {
        let typed = typed.replace("\r\n", "\n").replace('\t', " ");
        let typed = typed.replace(|letter: char| letter.is_control() && letter != '\n', "");
        self.buffer.replace(self.buffer.selection(), &typed);
    }
}
