//! Placing jumps, drops and ladders, and showing them with the solid objects.

use glam::Vec3;
use maquette_geom::Color;
use maquette_nav::Link;
use maquette_workbench::{
    command::AnyCommand,
    ground::Ground,
    tool::{DragInput, Gesture, Hint, Press, View},
    viewport::painter::Painter,
};

use super::Purpose;
use crate::{commands::links::AddLinks, picking::face_hit_at};

const LINK: Color = Color::rgb(0xFFB020);
const SOLID: Color = Color::rgb(0xFF6B6B);

pub struct PlaceLink;

impl Purpose for PlaceLink {
    const TITLE: &str = "Link";
    const HINTS: &[Hint] = &[
        ("Drag across", "Jump"),
        ("Drag down", "Drop"),
        ("Drag up", "Ladder"),
    ];

    fn drag(view: &View, press: &Press) -> Option<Box<dyn Gesture>> {
        Some(Box::new(Linking(face_hit_at(view, press.at)?.point)))
    }
}

/// A link that is being dragged out from a point.
struct Linking(Vec3);

impl Linking {
    fn link(&self, view: &View, input: &DragInput) -> Option<Link> {
        Some(Link::between([
            self.0,
            face_hit_at(view, input.pointer)?.point,
        ]))
    }
}

impl Gesture for Linking {
    fn update(&mut self, _: &View, _: &DragInput) -> Option<AnyCommand> {
        None
    }

    fn finish(&self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        Some(AddLinks(vec![self.link(view, input)?]).into())
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        let link = self.link(view, input)?;
        paint_link(view, &link, painter);
        Some(format!(
            "{}, {:.1} m",
            link.kind.name(),
            link.ends[0].distance(link.ends[1])
        ))
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Release on the walkmesh", "Add the link")]
    }
}

/// Draws the links, and the outlines that paths keep out of.
pub fn paint(view: &View, painter: &mut Painter) {
    let Some(ground) = view.tab.state::<Ground>().known() else {
        return;
    };
    ground
        .links()
        .iter()
        .for_each(|link| paint_link(view, link, painter));
    for obstacle in ground.obstacles() {
        let corners = obstacle.outline.map(|corner| corner.extend(obstacle.foot));
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            painter.world_line(from, to, view.style.px(1.5), SOLID);
        }
    }
}

/// It has a dot at each end that it can be entered by.
fn paint_link(view: &View, link: &Link, painter: &mut Painter) {
    link.kind
        .course(link.ends)
        .windows(2)
        .for_each(|leg| painter.world_line(leg[0], leg[1], view.style.px(2.0), LINK));
    for at in link.ends[..1 + usize::from(link.is_two_way)]
        .iter()
        .filter_map(|&end| view.viewpoint.project(end))
    {
        painter.marker(
            at,
            view.style.handle_radius * 0.8,
            f32::MAX,
            LINK,
            view.style.background,
        );
    }
}
