//! An area's files as they were when it was opened.

use glam::Vec3;
use maquette_geom::Aabb;
use maquette_scene::Document;

use crate::{
    Library,
    fields::{AREA, Fields},
    formats::{Bwm, Gff, Lyt, Placement, ResName, ResType, Vis},
};

/// What is absent or damaged is `None`, or empty.
#[derive(Debug, Default)]
pub struct Area {
    pub name: String,
    pub layout: Lyt,
    pub visibility: Option<Vis>,
    pub git: Option<Gff>,
    pub are: Option<Gff>,
    pub ifo: Option<Gff>,
    pub pth: Option<Gff>,
    /// The type of a walkmesh or a model that was opened by itself. It is the layout's one room.
    pub lone: Option<ResType>,
}

pub fn ifo_name() -> ResName {
    ResType::IFO.named("module")
}

impl Area {
    pub fn read(library: &Library, name: &str) -> Self {
        let lone = ResType::of_path(&library.container)
            .filter(|kind| [ResType::WOK, ResType::PWK, ResType::DWK, ResType::MDL].contains(kind));
        let mut area = Self {
            name: name.to_owned(),
            lone,
            ..Self::default()
        };
        if lone.is_some() {
            let position = area
                .walkmesh(library, name)
                .and_then(|mesh| position_of(library, name, &mesh));
            area.layout.rooms.push(Placement {
                model: name.to_owned(),
                position: position.unwrap_or_default(),
            });
            return area;
        }
        let gff = |name: ResName| Gff::read(library.original(&name)?).ok();
        Self {
            layout: library
                .original(&ResType::LYT.named(name))
                .and_then(|bytes| Lyt::read(bytes).ok())
                .unwrap_or_default(),
            visibility: library
                .original(&ResType::VIS.named(name))
                .and_then(|bytes| Vis::read(bytes).ok()),
            git: gff(ResType::GIT.named(name)),
            are: gff(ResType::ARE.named(name)),
            ifo: gff(ifo_name()),
            pth: gff(ResType::PTH.named(name)),
            ..area
        }
    }

    /// An empty one for a document that is no module.
    pub fn of(document: &Document, library: &Library) -> Self {
        document
            .root()
            .text(AREA)
            .map(|name| Self::read(library, name))
            .unwrap_or_default()
    }

    pub fn walkmesh_name(&self, room: &str) -> ResName {
        self.lone
            .filter(|&kind| kind != ResType::MDL)
            .unwrap_or(ResType::WOK)
            .named(room)
    }

    pub fn walkmesh(&self, library: &Library, room: &str) -> Option<Bwm> {
        Bwm::read(library.original(&self.walkmesh_name(room))?).ok()
    }
}

/// With no layout to say where a room is, its two copies of the walkmesh do.
fn position_of(library: &Library, room: &str, walkmesh: &Bwm) -> Option<Vec3> {
    library.own.get(&ResType::MDL.named(room))?;
    let (model, _) = library.model(room).ok()?;
    let index = model.parts().iter().position(|part| part.is_walkmesh())?;
    let model_from_part = model.model_from_part(index);
    let copy = model.parts()[index]
        .mesh
        .as_ref()?
        .vertices()
        .positions
        .into_iter()
        .map(|at| model_from_part.transform_point3(at));
    let position = Aabb::from_points(walkmesh.vertices.iter().copied()).centre()
        - Aabb::from_points(copy).centre();
    position
        .abs()
        .cmplt(Vec3::splat(1e8))
        .all()
        .then_some(position)
}
