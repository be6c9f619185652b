//! The text tool. It also has the pointer while any text is being typed.

use glam::{Vec2, Vec3};
use maquette_geom::Rect;
use maquette_scene::{Address, Workspace};
use maquette_text::{Alignment, Flow, Text};
use maquette_ui::Cursor;
use maquette_workbench::{
    command::AnyCommand,
    tab::Tab,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    viewport::painter::{Label, Painter},
};

use super::{
    commands::{StartTyping, StopTyping, Type, new_text_at},
    edits::InsertText,
    typing::{Target, Typing},
};

pub struct TextTool;

impl Tool for TextTool {
    fn title(&self) -> &'static str {
        "Text"
    }

    fn is_offered_in(&self, workspace: Workspace) -> bool {
        matches!(workspace, Workspace::Prop | Workspace::TileMap)
    }

    fn has_draft(&self, tab: &Tab) -> bool {
        Typing::of(tab).is_some()
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let point = Type::Point(press.at, press.modifiers.shift).into();
        Some(
            match (pressed_typing(view, press), text_among(view, &press.under)) {
                (Some((typing, at)), _) if press.is_double => {
                    vec![Type::Select(typing.buffer.word_at(typing.layout.byte_near(at))).into()]
                }
                (Some(_), _) => vec![point],
                (None, Some(start)) => vec![start.into(), Type::Point(press.at, false).into()],
                (None, None) if Typing::of(view.tab).is_some() => vec![StopTyping.into()],
                (None, None) => vec![start_new(new_text_at(view, press.at))],
            },
        )
    }

    fn begin(
        &self,
        view: &View,
        press: &Press,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        if pressed_typing(view, press).is_none() {
            let Some(start) = text_among(view, &press.under) else {
                return Some(Box::new(Boxing(new_text_at(view, press.at))));
            };
            out.push(start.into());
        }
        out.push(Type::Point(press.at, press.modifiers.shift).into());
        Some(Box::new(Selecting))
    }

    fn paint(&self, view: &View, _: Option<Vec2>, painter: &mut Painter) {
        let Some(typing) = Typing::of(view.tab) else {
            return;
        };
        let (world_from_text, style) = (typing.world_from_text(view.tab), view.style);
        let project = |at: Vec2| {
            view.viewpoint
                .project(world_from_text.transform_point3(at.extend(0.0)))
        };
        let quad =
            |corners: [Vec2; 4]| corners.into_iter().map(project).collect::<Option<Vec<_>>>();
        if let Flow::Box { size, .. } = typing.text.flow
            && let Some(corners) = quad(Rect::centred(Vec2::ZERO, size).corners())
        {
            painter.outline(&corners, style.px(1.0), style.hover);
        }
        let selection = typing.buffer.selection();
        let pairs = typing
            .layout
            .lines
            .iter()
            .flat_map(|line| line.carets.windows(2));
        for pair in pairs.filter(|pair| selection.contains(&pair[0].byte)) {
            if let Some(corners) = quad([pair[0].foot, pair[1].foot, pair[1].head, pair[0].head]) {
                painter.polygon(&corners, style.selection.faded(0.3));
            }
        }
        if let Some((foot, head)) = project(typing.caret().foot).zip(project(typing.caret().head)) {
            painter.line(foot, head, style.px(2.0), style.selection);
            if !typing.preedit.is_empty() {
                painter.label(Label::Readout {
                    near: head,
                    text: typing.preedit.clone(),
                });
            }
        }
    }

    fn cursor(&self, _: &View) -> Option<Cursor> {
        Some(Cursor::Text)
    }

    fn hints(&self, view: &View) -> &'static [Hint] {
        match Typing::of(view.tab) {
            Some(_) => &[("Enter", "New line"), ("Drag", "Select"), ("Esc", "Finish")],
            None => &[("Click", "Type here"), ("Drag", "Type in a box")],
        }
    }
}

/// The command that starts typing in the first of some nodes that is a text.
pub fn text_among(view: &View, nodes: &[Address]) -> Option<StartTyping> {
    nodes.iter().find_map(|address| {
        let text = view.tab.document().resolve(address)?.as_text()?.clone();
        Some(StartTyping(Target::Node(address.clone()), text))
    })
}

/// The text that is being typed and the point of it, if a press is on that.
fn pressed_typing<'a>(view: &View<'a>, press: &Press) -> Option<(&'a Typing, Vec2)> {
    let typing = Typing::of(view.tab)?;
    let at = typing.point_at(view.tab, &view.viewpoint, press.at)?;
    typing.holds(at).then_some((typing, at))
}

fn start_new(
    InsertText {
        text,
        transform,
        color,
    }: InsertText,
) -> AnyCommand {
    StartTyping(Target::New { transform, color }, text).into()
}

/// A drag that selects letters.
struct Selecting;

impl Gesture for Selecting {
    fn update(&mut self, _: &View, input: &DragInput) -> Option<AnyCommand> {
        Some(Type::Point(input.pointer, true).into())
    }

    fn paint(&self, _: &View, _: &DragInput, _: &mut Painter) -> Option<String> {
        None
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Drag", "Select")]
    }
}

/// A drag that draws the box of a new text, from that text's origin.
struct Boxing(InsertText);

impl Boxing {
    /// The box so far, in the text's plane.
    fn area(&self, view: &View, input: &DragInput) -> Option<Rect> {
        let ray = view
            .viewpoint
            .ray(input.pointer)
            .transformed(self.0.transform.to_affine().inverse());
        Some(Rect::from_points([
            Vec2::ZERO,
            ray.at(ray.hit_plane(Vec3::ZERO, Vec3::Z)?).truncate(),
        ]))
    }

    fn in_world(&self, at: Vec2) -> Vec3 {
        self.0
            .transform
            .to_affine()
            .transform_point3(at.extend(0.0))
    }
}

impl Gesture for Boxing {
    fn update(&mut self, _: &View, _: &DragInput) -> Option<AnyCommand> {
        None
    }

    fn finish(&self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let (area, mut new) = (self.area(view, input)?, self.0.clone());
        // A slip of the hand during a click is no box.
        if area.size().x > new.text.size {
            let size = area.size().max(Vec2::splat(new.text.size));
            new.text = Text {
                flow: Flow::Box {
                    size,
                    wraps: true,
                    vertical: Alignment::Start,
                },
                ..new.text
            };
            new.transform.translation = self.in_world(area.centre());
        }
        Some(start_new(new))
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        let area = self.area(view, input)?;
        let corners = area
            .corners()
            .into_iter()
            .map(|at| view.viewpoint.project(self.in_world(at)));
        painter.outline(
            &corners.collect::<Option<Vec<_>>>()?,
            view.style.px(1.0),
            view.style.selection,
        );
        let units = view.tab.units();
        Some(format!(
            "{} × {} {}",
            units.number(area.size().x),
            units.number(area.size().y),
            units.symbol
        ))
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Drag", "Size the box")]
    }
}
