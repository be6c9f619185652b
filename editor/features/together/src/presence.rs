//! Telling the others what the user is doing, and showing what they are.

use glam::{Affine3A, Vec2, Vec3, vec2};
use maquette_geom::{Camera, Color, Projection};
use maquette_sync::{Peer, PersonId, Presence, VoiceState};
use maquette_ui::{Button, Event, Routed};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    error::{CommandResult, Reason},
    hooks::{AppHook, Input, ViewportHook},
    panes::PANE_VIEWS,
    tab::Tab,
    tool::View,
    viewport::{
        overlay,
        overlay::node_box,
        painter::{Label, Painter},
    },
};

use crate::state::{Pointer, color_of, live, live_mut, require_live};

pub struct PresenceHooks;

impl AppHook for PresenceHooks {
    fn handle(&self, bench: &mut Workbench, input: &mut Input, _: &mut Vec<AnyCommand>) {
        let is_in_viewport = matches!(input.routed, Routed::Canvas(id) if PANE_VIEWS.contains(&id));
        let pointer = bench.state_mut::<Pointer>();
        match *input.event {
            Event::PointerMoved(at) => pointer.at = is_in_viewport.then_some(at),
            Event::PointerLeft => pointer.at = None,
            Event::ButtonPressed(button) => {
                pointer.is_working = button == Button::Left && !input.modifiers.alt
            }
            _ => {}
        }
        input.needs_build |= follow(bench);
    }

    fn before_painting(&self, bench: &mut Workbench) {
        for tab in &bench.tabs {
            if let Some(live) = live(tab) {
                let voice = live
                    .voice
                    .as_ref()
                    .map_or(VoiceState::Off, |chat| chat.state());
                let view = bench.view().filter(|view| view.tab.id == tab.id);
                live.session.set_presence(Presence {
                    voice,
                    ..view
                        .map(|view| presence_in(bench, &view))
                        .unwrap_or_default()
                });
            }
        }
        if bench.tab_mut().is_some_and(show_drags) {
            bench.keep_moving();
        }
    }
}

fn presence_in(bench: &Workbench, view: &View) -> Presence {
    let tab = view.tab;
    let selected = || tab.selected().take(Presence::MOST_SELECTED);
    // During a drag the pointer stays with what it holds, so there is no need to look for what is under it.
    let pointer = bench.state::<Pointer>().at.map(|at| {
        match selected().next().filter(|_| tab.is_revising()) {
            Some(held) => view
                .viewpoint
                .unproject(at, held.world_from_node.translation.into()),
            None if bench.is_busy() => view.viewpoint.unproject(at, tab.camera().target),
            None => view.point_at(at),
        }
    });
    Presence {
        pointer,
        camera: Some(tab.camera()),
        selection: selected().map(|placed| placed.address.clone()).collect(),
        dragged: selected()
            .filter(|_| tab.is_revising())
            .map(|placed| placed.world_from_node)
            .collect(),
        body: bench.screen.body.clone(),
        voice: VoiceState::Off,
    }
}

/// Draws the nodes that others are dragging where they have them. Returns whether any has moved.
fn show_drags(tab: &mut Tab) -> bool {
    let Some(live) = live(tab) else { return false };
    let dragged = live
        .session
        .peers()
        .flat_map(|peer| peer.presence.selection.iter().zip(&peer.presence.dragged));
    let places = Vec::from_iter(
        dragged.filter_map(|(address, &place)| Some((tab.graph().find(address)?, place))),
    );
    let (revision, has_moved) = (tab.graph().revision(), places != live.displaced.0);
    if has_moved || !places.is_empty() && revision != live.displaced.1 {
        tab.displace(&places);
        live_mut(tab)
            .into_iter()
            .zip([places])
            .for_each(|(live, places)| live.displaced = (places, revision));
    }
    has_moved
}

/// Moves the camera with the one that it follows. Returns whether the following has ended, as it does once the user moves it.
fn follow(bench: &mut Workbench) -> bool {
    let Some(tab) = bench.tab_mut() else {
        return false;
    };
    let own = tab.camera();
    let Some(live) = live_mut(tab) else {
        return false;
    };
    let Some((id, last)) = live.following else {
        return false;
    };
    let leader = live
        .session
        .peers()
        .find(|peer| peer.person.id == id)
        .filter(|_| own == last);
    live.following = leader.map(|leader| (id, leader.presence.camera.unwrap_or(own)));
    let Some((_, camera)) = live.following else {
        return true;
    };
    if camera != own {
        let pane = tab.panes.active();
        tab.panes.get_mut(pane).camera = camera;
        bench.keep_moving();
    }
    false
}

/// Starts or stops looking through somebody's camera.
#[derive(Clone, Debug, PartialEq)]
pub struct Follow(pub PersonId);

impl Command for Follow {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require_live(bench).map(drop)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(
            require_live(bench)
                .ok()?
                .following
                .is_some_and(|(id, _)| id == self.0),
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let following =
            (self.is_on(bench) == Some(false)).then_some((self.0, bench.require_tab()?.camera()));
        live_mut(bench.active_tab()?)
            .into_iter()
            .for_each(|live| live.following = following);
        follow(bench);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

impl ViewportHook for PresenceHooks {
    fn paint_over(&self, view: &View, painter: &mut Painter) {
        let Some(live) = live(view.tab) else { return };
        for Peer { person, presence } in live.session.peers() {
            let color = color_of(person);
            for slot in presence
                .selection
                .iter()
                .skip(presence.dragged.len())
                .filter_map(|address| view.tab.graph().find(address))
            {
                node_box(view, slot, color, painter);
            }
            if live.following.is_some_and(|(id, _)| id == person.id) {
                paint_following(view, &person.name, color, painter);
            } else if let [head, hands @ ..] = &presence.body[..] {
                paint_body(view, *head, hands, &person.name, color, painter);
            } else if let Some(camera) = presence.camera {
                paint_camera(view, camera, &person.name, color, painter);
            }
            if let Some(at) = presence
                .pointer
                .and_then(|point| view.viewpoint.project(point))
            {
                paint_pointer(view, at, &person.name, color, painter);
            }
        }
    }
}

fn paint_pointer(view: &View, tip: Vec2, name: &str, color: Color, painter: &mut Painter) {
    if view.viewpoint.rect().contains(tip) {
        let corners = [
            vec2(0.0, 0.0),
            vec2(13.0, 12.0),
            vec2(5.5, 12.5),
            vec2(0.0, 18.0),
        ]
        .map(|corner| tip + corner * view.style.scale);
        painter.outline(&corners, view.style.px(2.5), view.style.background);
        painter.polygon(&corners, color);
        painter.label(Label::Name {
            left: tip + vec2(15.0, 21.0) * view.style.scale,
            text: name.to_owned(),
            color,
        });
    }
}

/// Draws a small pyramid at the eye of a camera with perspective, and for any other a frame around about what it sees.
fn paint_camera(view: &View, camera: Camera, name: &str, color: Color, painter: &mut Painter) {
    let (basis, width) = (camera.basis(), view.style.line_width);
    let frame = |centre: Vec3, height: f32| {
        [(-0.8, 0.5), (0.8, 0.5), (0.8, -0.5), (-0.8, -0.5)]
            .map(|(x, y)| centre + basis * Vec3::new(x, y, 0.0) * height)
    };
    let corners = match camera.projection {
        _ if camera.eye().distance(view.viewpoint.camera().eye()) < 0.05 * camera.distance => {
            return;
        }
        Projection::Perspective => {
            let size = view.viewpoint.pixel_size(camera.eye()) * view.style.px(22.0);
            let corners = frame(camera.eye() + camera.forward() * size * 1.3, size);
            corners
                .iter()
                .for_each(|&corner| painter.world_line(camera.eye(), corner, width, color));
            corners
        }
        _ => frame(camera.target, camera.pixel_size(1.0)),
    };
    (0..4).for_each(|index| {
        painter.world_line(corners[index], corners[(index + 1) % 4], width, color)
    });
    if let Some(left) = view
        .viewpoint
        .project(corners[0])
        .filter(|&at| view.viewpoint.rect().contains(at))
    {
        painter.label(Label::Name {
            left: left - Vec2::Y * view.style.px(12.0),
            text: format!("{name}’s view"),
            color,
        });
    }
}

/// Draws somebody who is in VR, as large as they are there.
fn paint_body(
    view: &View,
    world_from_head: Affine3A,
    hands: &[Affine3A],
    name: &str,
    color: Color,
    painter: &mut Painter,
) {
    let width = view.style.px(2.0);
    overlay::head(world_from_head, width, color, painter);
    for &hand in hands {
        overlay::hand(hand, width, color, painter);
    }
    let above =
        Vec3::from(world_from_head.translation) + Vec3::Z * 0.25 * world_from_head.y_axis.length();
    if let Some(left) = view
        .viewpoint
        .project(above)
        .filter(|&at| view.viewpoint.rect().contains(at))
    {
        painter.label(Label::Name {
            left,
            text: name.to_owned(),
            color,
        });
    }
}

fn paint_following(view: &View, name: &str, color: Color, painter: &mut Painter) {
    let rect = view.viewpoint.rect();
    painter.outline(&rect.corners(), view.style.px(6.0), color);
    let left = vec2(rect.min.x, rect.max.y) + vec2(14.0, -18.0) * view.style.scale;
    painter.label(Label::Name {
        left,
        text: format!("Following {name}. Move the view to stop."),
        color,
    });
}
