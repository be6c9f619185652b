//! Keeps a stage in step with a graph.

use maquette_draw::{Body, Item, Stage};
use maquette_geom::Color;
use maquette_scene::{Form, Graph, Slot};

/// A node has an item for its form and, if it has a thickness, another for its solid.
#[derive(Default)]
pub struct Scenery {
    pub stage: Stage,
    /// The stage slots of each graph slot. Once given they stay, as the graph reuses its own.
    places: Vec<[Option<u32>; 2]>,
    places_given: u32,
}

impl Scenery {
    pub fn follow(&mut self, graph: &Graph, touched: &[Slot]) {
        let mut items = Vec::with_capacity(touched.len());
        for &slot in touched {
            let index = slot.index() as usize;
            if self.places.len() <= index {
                self.places.resize(index + 1, [None; 2]);
            }
            let shown = graph.get(slot).filter(|placed| placed.visible);
            let forms = shown.map_or([None; 2], |placed| {
                [placed.form.as_ref(), placed.solid.as_ref()]
            });
            for (place, form) in self.places[index].iter_mut().zip(forms) {
                if place.is_none() && form.is_some() {
                    *place = Some(self.places_given);
                    self.places_given += 1;
                }
                items.extend(
                    place.map(|place| (place, form.map(|form| item(form, graph[slot].rank)))),
                );
            }
        }
        self.stage.update(items);
    }
}

/// What a viewport would show of a graph.
pub fn stage_of(graph: &Graph) -> Stage {
    let mut scenery = Scenery::default();
    scenery.follow(graph, &Vec::from_iter(graph.subtree(Slot::ROOT)));
    scenery.stage
}

pub fn item(form: &Form, rank: u64) -> Item {
    let (body, world_from_local) = match form.clone() {
        Form::Figure {
            figure,
            world_from_local,
            fill,
            pattern,
            stroke,
            ..
        } => (
            Body::Figure {
                figure,
                fill,
                pattern,
                stroke,
            },
            world_from_local,
        ),
        Form::Mesh {
            mesh,
            world_from_local,
            color,
            texture,
        } => (
            Body::Mesh {
                mesh,
                color,
                texture,
            },
            world_from_local,
        ),
    };
    Item {
        body,
        world_from_local,
        rank,
    }
}

/// Whether a drawing is all so dark that it needs a light background, as most icons are.
pub fn is_dark(graph: &Graph) -> bool {
    let is_dim =
        |color: &Color| color.0[..3].iter().all(|&channel| channel < 0x48) || color.alpha() == 0;
    let mut forms = graph
        .iter()
        .flat_map(|(_, placed)| placed.forms())
        .peekable();
    forms.peek().is_some() && forms.all(|form| matches!(form, Form::Figure { fill, stroke, .. } if is_dim(fill) && is_dim(stroke)))
}
