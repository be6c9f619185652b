//! Drawing outlines, scattering, and looking through cameras.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use maquette_geom::{Camera, Projection, Ray};
use maquette_nav::Level;
use maquette_scene::{Kind, Slot, Workspace};
use maquette_workbench::{
    Workbench,
    commands::{Command, Reason, ViewCommand, feature::FeatureCommand, require},
    edits::{Edit, objects::ObjectEdit},
    ground::ground_now,
    objects::{is_a, objects_of},
    tab::Tab,
    transform_target::rigid_frame,
};

use crate::rooms::room_plan;

/// How far ahead of a camera object the view's own target is put, in metres.
const FOCUS: f32 = 5.0;
/// The places tried for each copy, of which the loneliest that it fits in is taken.
const TRIES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ObjectCommand {
    /// Takes up the pen, to draw an object of this class.
    Draw(&'static str),
    ScatterCount(u32),
    Scatter,
    LookThrough,
    /// Between the level's cameras, from 0 at the first to 1 at the last.
    Scrub(f32),
    MoveToView,
}

impl FeatureCommand for ObjectCommand {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        match *self {
            Self::Scatter => room_to_scatter_over(tab)
                .map(drop)
                .ok_or("Select one object that stands in a room"),
            Self::LookThrough | Self::MoveToView => {
                selected_camera(tab).map(drop).ok_or("Select a camera")
            }
            Self::Scrub(_) => require(
                !objects_of(tab, "camera").is_empty(),
                "The level has no camera",
            ),
            Self::Draw(_) => require(
                tab.tooling.workspace == Workspace::Level,
                "Objects belong in a level",
            ),
            Self::ScatterCount(_) => Ok(()),
        }
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        let tab = bench.active_tab()?;
        let cameras = objects_of(tab, "camera");
        match *self {
            ObjectCommand::Draw(class) => {
                let pen = bench.registry.find(|action| action.name == "tool.pen");
                bench.try_run(pen.ok_or("this editor has no pen")?.command.clone())?;
                bench.active_tab()?.tooling.pen_encloses = Some(class);
            }
            ObjectCommand::ScatterCount(count) => tab.tooling.scatter_count = count,
            ObjectCommand::Scatter => {
                let ground = ground_now(tab);
                let places = scatter_places(tab, &ground)
                    .ok_or("that room has no floor that can be walked on")?;
                bench.try_run(Edit::Object(ObjectEdit::Scatter(places)).into())?;
            }
            ObjectCommand::LookThrough => {
                let camera = selected_camera(tab).ok_or("select a camera")?;
                let place = cameras.iter().position(|&slot| slot == camera).unwrap_or(0);
                tab.tooling.camera_place = place as f32 / (cameras.len().max(2) - 1) as f32;
                let seen = seen_from(rigid_frame(tab.graph(), camera));
                tab.panes.current_mut().jump(seen);
            }
            ObjectCommand::Scrub(share) => {
                tab.tooling.camera_place = share;
                let along = share * (cameras.len() - 1) as f32;
                let [(_, from_turn, from), (_, to_turn, to)] =
                    [along.floor(), along.ceil()].map(|index| {
                        rigid_frame(
                            tab.graph(),
                            cameras[(index as usize).min(cameras.len() - 1)],
                        )
                        .to_scale_rotation_translation()
                    });
                let between = Affine3A::from_rotation_translation(
                    from_turn.slerp(to_turn, along.fract()),
                    from.lerp(to, along.fract()),
                );
                bench.run(Command::View(ViewCommand::Camera(seen_from(between))));
            }
            ObjectCommand::MoveToView => {
                let (camera, basis) = (tab.camera(), tab.camera().basis());
                let frame = Affine3A::from_mat3_translation(
                    Mat3::from_cols(basis.x_axis, -basis.z_axis, basis.y_axis),
                    camera.eye(),
                );
                bench.try_run(Edit::Object(ObjectEdit::Put(frame)).into())?;
            }
        }
        Ok(())
    }

    fn is_repeatable(&self) -> bool {
        matches!(self, Self::Scatter)
    }
}

pub fn selected_camera(tab: &Tab) -> Option<Slot> {
    tab.only_selected()
        .filter(|&slot| is_a(&tab.graph()[slot].node, "camera"))
}

/// The room that the one selected object stands in.
pub fn room_to_scatter_over(tab: &Tab) -> Option<Slot> {
    let placed = &tab.graph()[tab.only_selected()?];
    let at = Vec3::from(placed.world_from_node.translation);
    placed
        .address
        .own()
        .filter(|_| placed.node.room.is_none())?;
    let room = room_plan(tab).room_at(at)?;
    tab.graph().find(&room.id.into())
}

/// The changes that take copies of the selected object to places spread over its room's walkable floor.
fn scatter_places(tab: &Tab, ground: &Level) -> Option<Vec<Affine3A>> {
    let (graph, object) = (tab.graph(), tab.only_selected()?);
    let room = graph[room_to_scatter_over(tab)?].address.own();
    let (mut floor, mut area) = (Vec::new(), 0.0);
    for face in ground.islands().iter().flat_map(|island| &island.faces) {
        let part = &ground.parts()[face.part];
        if part.room == room {
            area += maquette_nav::area(part.triangle(face.face));
            floor.push((area, part.triangle(face.face)));
        }
    }
    floor.last()?;
    let mut rng = fastrand::Rng::with_seed(tab.document().node_count() as u64);
    let mut anywhere = || {
        let share = rng.f32() * area;
        let (_, [a, b, c]) = floor[floor
            .partition_point(|&(before, _)| before < share)
            .min(floor.len() - 1)];
        (
            a.lerp(b.lerp(c, rng.f32()), rng.f32().sqrt()),
            rng.f32() * TAU,
        )
    };
    let origin = Vec3::from(graph[object].world_from_node.translation);
    let foot = origin.with_z(graph[object].node.class().map_or_else(
        || graph.extent(object, Affine3A::IDENTITY).min.z,
        |class| origin.z - class.lift,
    ));
    // However it is turned, it stays within this distance of its foot.
    let radius = graph
        .hull(object)
        .map(|at| at.truncate().distance(origin.truncate()))
        .fold(0.0, f32::max);
    let has_room = |at: Vec3| {
        ground.locate(at).is_some_and(|place| {
            let mut ways =
                (0..8_u8).map(|eighth| Vec2::from_angle(f32::from(eighth) * TAU / 8.0) * radius);
            ways.all(|way| {
                ground
                    .slide(place, way)
                    .point
                    .truncate()
                    .distance(at.truncate() + way)
                    < 0.01
            })
        })
    };
    // A floor's markings may stand a little over its walkmesh.
    let on_floor = |at: Vec3| {
        let ray = Ray {
            origin: at + Vec3::Z * 0.1,
            direction: Vec3::NEG_Z,
        };
        let surface = graph
            .cast(ray, &|slot| matches!(graph[slot].node.kind, Kind::Mesh(_)))
            .map(|snap| snap.point());
        surface
            .filter(|surface| surface.distance(at) <= 0.1)
            .unwrap_or(at)
    };
    let mut places = vec![(foot, 0.0)];
    for _ in 0..tab.tooling.scatter_count {
        let gap = |at: Vec3| {
            places
                .iter()
                .map(|(other, _): &(Vec3, f32)| other.distance_squared(at))
                .fold(f32::INFINITY, f32::min)
        };
        let tries = (0..TRIES)
            .map(|_| anywhere())
            .map(|place| (has_room(place.0), gap(place.0), place));
        let (.., (at, turn)) = tries.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        places.push((on_floor(at), turn));
    }
    let change = |&(at, turn): &(Vec3, f32)| {
        Affine3A::from_rotation_translation(Quat::from_rotation_z(turn), at)
            * Affine3A::from_translation(-foot)
    };
    Some(places[1..].iter().map(change).collect())
}

/// A camera object looks along its +Y. The view cannot roll with it.
fn seen_from(frame: Affine3A) -> Camera {
    let (forward, right) = (Vec3::from(frame.y_axis), frame.x_axis);
    let yaw = if forward.z.abs() < 0.999 {
        (-forward.x).atan2(forward.y)
    } else {
        right.y.atan2(right.x)
    };
    Camera {
        target: Vec3::from(frame.translation) + forward * FOCUS,
        yaw,
        pitch: (-forward.z).clamp(-1.0, 1.0).asin(),
        distance: FOCUS,
        projection: Projection::Perspective,
    }
}
