//! Commands for the points of the selected shape, and for the pen's unfinished outline.

use glam::{Affine3A, Vec2, Vec3};
use maquette_geom::{Contour, Knot, Path};
use maquette_scene::{Address, Kind, Outline, Shape, Workspace};
use maquette_workbench::{
    Workbench,
    commands::{
        NO_SELECTION, Reason, availability::selected, feature::FeatureCommand, require,
        tooling::enter_mode,
    },
    edits::{Edit, objects::ObjectEdit},
    node_index::is_anchor,
    objects::outline_of,
    tab::Tab,
    tools::{Move, handle::Point},
};

use super::points::{Editing, Points};
use crate::{edits::PropEdit, modes::AttachMode, state::PropState};

#[derive(Clone, Debug, PartialEq)]
pub enum PointCommand {
    Select(Points),
    SelectAll,
    /// Adds a point in the middle of the segment that starts at this one.
    Insert(Point),
    /// Moves the selected points by an offset in the world.
    Move(Vec3),
    Delete,
    Corner,
    Smooth,
    ToggleClosed,
    MakeSymmetric,
    ConvertToPath,
}

/// Knots are in the world's XY plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PenCommand {
    /// A point, and the height of the drawing.
    Push(Knot, f32),
    ReplaceLast(Knot),
    Pop,
    Finish,
    Close,
    Abandon,
}

/// The shape whose points Reshape mode shows.
pub struct Reshaping<'a> {
    pub address: &'a Address,
    pub shape: &'a Shape,
    /// Its outline is in the XY plane of this space.
    pub world_from_shape: Affine3A,
    pub editing: Editing,
}

/// The node picked last or its outline, if that is a shape that can be seen and is not locked.
pub fn shape_to_reshape(tab: &Tab) -> Option<Reshaping<'_>> {
    let active = tab.graph().find(tab.selection().active()?)?;
    let placed = &tab.graph()[outline_of(tab.graph(), active).unwrap_or(active)];
    let Kind::Shape(shape) = &placed.node.kind else {
        return None;
    };
    (placed.visible && !placed.locked).then(|| Reshaping {
        address: &placed.address,
        shape,
        world_from_shape: placed.world_from_node
            * Affine3A::from_translation(Vec3::Z * shape.thickness),
        editing: Editing::new(shape.outline.path().into_owned(), tab.tooling.mirror),
    })
}

impl Reshaping<'_> {
    /// An ellipse has a radius in place of points.
    pub fn has_points(&self) -> bool {
        !matches!(self.shape.outline, Outline::Ellipse { .. })
    }

    pub fn in_world(&self, place: Vec2) -> Vec3 {
        self.world_from_shape.transform_point3(place.extend(0.0))
    }

    pub fn edit(&self, verb: &'static str, outline: impl Into<Outline>) -> Edit {
        Edit::from(PropEdit::Outline {
            verb,
            shape: self.address.clone(),
            outline: outline.into(),
        })
    }
}

impl FeatureCommand for PointCommand {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        let shape = shape_to_reshape(tab).ok_or("Select a shape")?;
        match self {
            Self::ConvertToPath => require(
                !matches!(shape.shape.outline, Outline::Path(_)),
                "It is a path already",
            ),
            Self::MakeSymmetric => require(tab.tooling.mirror.is_some(), "Choose a mirror first"),
            Self::Select(_) | Self::SelectAll | Self::Insert(_) | Self::ToggleClosed => {
                require(shape.has_points(), "Convert it to a path first")
            }
            _ => require(
                !tab.state::<PropState>().points.is_empty(),
                "Select points in Reshape mode",
            ),
        }
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        let Some((tab, shape)) = bench
            .tab()
            .and_then(|tab| Some((tab, shape_to_reshape(tab)?)))
        else {
            return Ok(());
        };
        let (editing, mut points) = (&shape.editing, tab.state::<PropState>().points.clone());
        let change = match self.clone() {
            PointCommand::Select(chosen) => {
                points = chosen;
                None
            }
            PointCommand::SelectAll => {
                points = editing.points().map(|(point, _)| point).collect();
                None
            }
            PointCommand::Insert(segment) => {
                let (split, point) = editing.split(segment);
                points = [point].into();
                Some(("Add a point to", split.path))
            }
            PointCommand::Move(offset) => {
                let offset = shape
                    .world_from_shape
                    .inverse()
                    .transform_vector3(offset)
                    .truncate();
                points
                    .first()
                    .map(|&leader| ("Move points of", editing.moved(&points, leader, offset)))
            }
            PointCommand::Delete => Some((
                "Delete points of",
                editing.without(&std::mem::take(&mut points))?,
            )),
            PointCommand::Corner => Some(("Sharpen points of", editing.with_corners(&points))),
            PointCommand::Smooth => Some(("Smooth points of", editing.with_smooth(&points))),
            PointCommand::ToggleClosed => Some(("Open or close", editing.toggled(&points))),
            PointCommand::MakeSymmetric => {
                points.clear();
                Some(("Mirror", editing.symmetric(shape.shape.fill_rule)?))
            }
            PointCommand::ConvertToPath => Some(("Make a path of", editing.path.clone())),
        };
        if let Some(edit) = change.map(|(verb, path)| shape.edit(verb, path)) {
            bench.edit(&edit, None)?;
        }
        bench.active_tab()?.state_mut::<PropState>().points = points;
        Ok(())
    }
}

impl FeatureCommand for PenCommand {
    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        let command = *self;
        let PropState {
            draft,
            draft_height,
            ..
        } = bench.active_tab()?.state_mut();
        let height = *draft_height;
        match command {
            PenCommand::Push(knot, height) => {
                draft.push(knot);
                *draft_height = height;
            }
            PenCommand::ReplaceLast(knot) => {
                draft.last_mut().into_iter().for_each(|last| *last = knot)
            }
            PenCommand::Pop => _ = draft.pop(),
            PenCommand::Abandon => draft.clear(),
            PenCommand::Finish | PenCommand::Close => {
                let contour = Contour {
                    knots: std::mem::take(draft),
                    closed: command == PenCommand::Close,
                };
                let (count, path) = (
                    contour.knots.len(),
                    Path {
                        contours: vec![contour],
                    },
                );
                match bench.active_tab()?.tooling.pen_encloses {
                    Some(class) if count >= 3 => {
                        bench.edit(
                            &Edit::Object(ObjectEdit::Enclose(class, path, height)),
                            None,
                        )?;
                        let tooling = &mut bench.active_tab()?.tooling;
                        (tooling.tool, tooling.pen_encloses) = (&Move, None);
                    }
                    Some(_) => return Err("an outline needs at least three points".to_owned()),
                    None if count >= 2 => {
                        bench.edit(&Edit::from(PropEdit::Draw(path, height)), None)?
                    }
                    None => {}
                }
            }
        }
        Ok(())
    }
}

/// What a new anchor belongs to.
#[derive(Clone, Debug, PartialEq)]
pub enum AnchorHost {
    Document,
    Selected,
    Node(Address),
}

/// Adds an anchor at a pixel, or else in the middle of what it is added to.
#[derive(Debug, PartialEq)]
pub struct AddAnchor(pub AnchorHost, pub Option<Vec2>);

impl FeatureCommand for AddAnchor {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let has_host = selected(bench.require_tab()?).any(|placed| !is_anchor(placed));
        require(
            self.0 != AnchorHost::Selected || has_host,
            "Select an object in the hierarchy",
        )
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        let Self(host, pixel) = self;
        let tab = bench.require_tab()?;
        let graph = tab.graph();
        let object = selected(tab).filter(|placed| !is_anchor(placed)).last();
        let object = object.map(|placed| placed.address.clone());
        let parent = match host {
            // Only a prop is held as a whole. Elsewhere an anchor is most likely for what is selected.
            AnchorHost::Document => object
                .filter(|_| pixel.is_none() && tab.tooling.workspace != Workspace::Prop)
                .unwrap_or(Address::root()),
            AnchorHost::Selected => object.ok_or(NO_SELECTION)?,
            AnchorHost::Node(address) => address.clone(),
        };
        let at = match graph.find(&parent).filter(|_| parent != Address::root()) {
            _ if pixel.is_some() => bench.landing(*pixel),
            Some(slot) => graph.extent(slot, Affine3A::IDENTITY).centre(),
            None => (tab.node_index().drawn_area(graph))
                .map_or(Vec3::ZERO, |area| area.centre().extend(0.0)),
        };
        enter_mode(bench, &AttachMode)?;
        bench.edit(&PropEdit::AddAnchor(parent, at).into(), None)
    }
}
