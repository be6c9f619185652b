//! The canvas in the inspector that tiles are chosen from. It draws them as the viewport does.

use std::sync::Arc;

use glam::{Affine3A, IVec2, Vec2, Vec3};
use maquette_draw::{Body, Item, RenderScene, ViewId};
use maquette_geom::{Camera, Color, Rect, Sprite, Sprites, Viewpoint};
use maquette_scene::{Address, Atlas, ResourceId, Tile, TileSet, TileSource};
use maquette_ui::{Button, Event, Key};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    panels::Canvas,
    tab::Tab,
    viewport::{navigation::zoom_factor, painter::Painter, style::ViewportStyle},
};

use super::{
    stamp::{Area, Stamp},
    state::Paint,
};
use crate::{
    commands::paint::ChoosePaint, mode::TileMode, preview::playing::current_play,
    state::TileModeState,
};

pub const PALETTE: ViewId = ViewId(2);
/// The smallest size at which a tile is first shown, in logical pixels.
const SMALLEST: f32 = 14.0;

/// The palette's scene and camera. Each tile has a square one metre wide, and the first has its top
/// left corner at the origin.
pub struct TilePalette {
    render_scene: RenderScene,
    shown: Option<Shown>,
    camera: Camera,
    rect: Rect,
    pointer: Option<Vec2>,
    drag: Option<Drag>,
}

struct Shown {
    set: ResourceId,
    atlas: Arc<Atlas>,
    /// The indices of the tiles that are shown, in reading order.
    indices: Vec<u32>,
}

#[derive(Clone, Copy)]
enum Drag {
    /// A block of tiles is being dragged out from this square.
    Choosing(IVec2),
    Panning,
}

/// The tile set that the palette shows.
pub fn palette_set(tab: &Tab) -> Option<(ResourceId, &TileSet)> {
    let sets = tab.document().tile_sets();
    sets.iter()
        .find(|(id, _)| Some(*id) == tab.state::<TileModeState>().set)
        .or(sets.first())
        .copied()
}

impl TilePalette {
    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint::new(self.camera, self.rect)
    }

    pub fn render_scene(&self) -> &RenderScene {
        &self.render_scene
    }

    /// Follows the document's tile set, and the canvas's place in the window.
    pub fn update(&mut self, tab: &Tab, rect: Rect, style: &ViewportStyle) {
        let Some((id, set)) = palette_set(tab) else {
            return;
        };
        let Some(atlas) = tab.document().atlas(&Address::root(), id) else {
            return;
        };
        let mut refits = std::mem::replace(&mut self.rect, rect).size() != rect.size();
        if self
            .shown
            .as_ref()
            .is_none_or(|shown| !Arc::ptr_eq(&shown.atlas, atlas))
        {
            let shown = Shown {
                set: id,
                atlas: atlas.clone(),
                indices: atlas.indices().collect(),
            };
            refits |= self
                .shown
                .as_ref()
                .is_none_or(|old| (old.set, old.size()) != (id, shown.size()));
            self.render_scene = RenderScene::default();
            self.render_scene.update(
                (0..).zip(
                    shown
                        .items(matches!(set.source, TileSource::Sheet { .. }))
                        .into_iter()
                        .map(Some),
                ),
            );
            self.shown = Some(shown);
        }
        if let Some(shown) = self.shown.as_ref().filter(|_| refits) {
            let native = shown.atlas.largest().max_element() as f32;
            let fitting = (rect.size() / shown.size().as_vec2())
                .min_element()
                .clamp(style.px(SMALLEST), style.px(64.0));
            let square = if fitting >= native {
                (fitting / native).floor() * native
            } else {
                fitting.floor()
            };
            let spare = ((rect.size() - shown.size().as_vec2() * square) * 0.5)
                .floor()
                .max(Vec2::ZERO);
            let middle = (rect.size() * 0.5 - spare) / square;
            self.camera = Camera {
                target: Vec3::new(middle.x, -middle.y, 0.0),
                ..Camera::PLAN
            };
            self.camera.set_pixel_size(square.recip(), rect.size().y);
        }
    }

    pub fn handle(&mut self, style: &ViewportStyle, event: &Event, out: &mut Vec<AnyCommand>) {
        let (view, previous) = (self.viewpoint(), self.pointer);
        match *event {
            Event::PointerMoved(to) => self.pointer = Some(to),
            Event::PointerLeft if self.drag.is_none() => self.pointer = None,
            Event::FocusChanged(false) | Event::ButtonReleased(_) => self.drag = None,
            _ => {}
        }
        let Some(pointer) = self.pointer else { return };
        let under = |pixel| view.unproject(pixel, Vec3::ZERO);
        match (event, self.drag) {
            (Event::ButtonPressed(Button::Left), _) => {
                self.drag = Some(Drag::Choosing(self.square_at(pointer)))
            }
            (Event::ButtonPressed(_), _) => self.drag = Some(Drag::Panning),
            (Event::PointerMoved(_), Some(Drag::Panning)) => {
                self.camera.target += under(previous.unwrap_or(pointer)) - under(pointer)
            }
            (&Event::Scrolled(scroll), _) => {
                self.camera.zoom(under(pointer), zoom_factor(style, scroll))
            }
            (&Event::Pinched(factor), _) => {
                self.camera.zoom(under(pointer), factor.clamp(0.01, 100.0))
            }
            _ => {}
        }
        let Some(shown) = &self.shown else { return };
        // Some of the set always stays in sight.
        let size = shown.size().as_vec2();
        self.camera.target = self
            .camera
            .target
            .clamp(Vec3::NEG_Y * size.y, Vec3::X * size.x);
        if let (Event::ButtonPressed(_) | Event::PointerMoved(_), Some(Drag::Choosing(from))) =
            (event, self.drag)
        {
            let within = |square: IVec2| square.clamp(IVec2::ZERO, shown.size() - 1);
            let area = Area::between(within(from), within(self.square_at(pointer)));
            let stamp = Stamp::new(
                area.size(),
                area.cells()
                    .filter_map(|square| Some((square - area.min, shown.tile(square)?))),
            );
            out.extend(
                stamp
                    .first()
                    .map(|_| ChoosePaint(Paint::Stamp(Arc::new(stamp))).into()),
            );
        }
    }

    /// Chooses the tile beside the stamp's first, for an arrow key.
    pub fn step(&self, tab: &Tab, key: Key) -> Option<AnyCommand> {
        let way = match key {
            Key::Left => IVec2::NEG_X,
            Key::Right => IVec2::X,
            Key::Up => IVec2::NEG_Y,
            Key::Down => IVec2::Y,
            _ => return None,
        };
        let shown = self.shown.as_ref()?;
        let chosen = match &tab.state::<TileModeState>().paint {
            Paint::Stamp(stamp) => stamp
                .first()
                .filter(|tile| tile.set == shown.set)
                .and_then(|tile| shown.square_of(tile.index)),
            _ => None,
        };
        let tile = chosen
            .and_then(|square| shown.tile(square + way).or(shown.tile(square)))
            .or(shown.tile(IVec2::ZERO))?;
        Some(
            ChoosePaint(Paint::Stamp(Arc::new(Stamp::new(
                IVec2::ONE,
                [(IVec2::ZERO, tile)],
            ))))
            .into(),
        )
    }

    /// Draws a frame around the tiles of the stamp, and around the one under the pointer.
    pub fn paint(&self, tab: &Tab, style: &ViewportStyle, painter: &mut Painter) {
        let Some(shown) = &self.shown else { return };
        let mut frame = |area: Area, width, color| {
            let corners =
                [area.min, area.max + 1].map(|corner| self.on_screen(corner.as_vec2()).round());
            painter.outline(
                &Rect::from_points(corners).expanded(-0.5 * width).corners(),
                width,
                color,
            );
        };
        if let Some(square) = self
            .pointer
            .map(|at| self.square_at(at))
            .filter(|&square| shown.tile(square).is_some())
        {
            frame(Area::between(square, square), style.px(1.0), style.hover);
        }
        if let Paint::Stamp(stamp) = &tab.state::<TileModeState>().paint {
            let squares = stamp
                .at(IVec2::ZERO)
                .filter(|(_, tile)| tile.set == shown.set)
                .filter_map(|(_, tile)| shown.square_of(tile.index));
            let area = squares
                .map(|square| Area::between(square, square))
                .reduce(Area::union);
            area.filter(|area| area.count() <= stamp.size().as_i64vec2().element_product())
                .into_iter()
                .for_each(|area| frame(area, style.px(2.0), style.selection));
        }
    }

    /// The middle of a tile in the window, by its index.
    pub fn locate(&self, index: u32) -> Option<Vec2> {
        Some(self.on_screen(self.shown.as_ref()?.square_of(index)?.as_vec2() + 0.5))
    }

    fn on_screen(&self, at: Vec2) -> Vec2 {
        self.viewpoint()
            .project(Vec3::new(at.x, -at.y, 0.0))
            .unwrap_or_default()
    }

    fn square_at(&self, pixel: Vec2) -> IVec2 {
        let at = self.viewpoint().unproject(pixel, Vec3::ZERO);
        Vec2::new(at.x, -at.y).floor().as_ivec2()
    }
}

impl Default for TilePalette {
    fn default() -> Self {
        Self {
            render_scene: RenderScene::default(),
            shown: None,
            camera: Camera::PLAN,
            rect: Rect::default(),
            pointer: None,
            drag: None,
        }
    }
}

impl Shown {
    fn size(&self) -> IVec2 {
        IVec2::new(
            self.atlas.columns as i32,
            (self.indices.len() as u32)
                .div_ceil(self.atlas.columns)
                .max(1) as i32,
        )
    }

    fn tile(&self, square: IVec2) -> Option<Tile> {
        let place = (square.cmpge(IVec2::ZERO).all() && square.cmplt(self.size()).all())
            .then(|| square.y * self.size().x + square.x)?;
        Some(Tile::new(self.set, *self.indices.get(place as usize)?))
    }

    fn square_of(&self, index: u32) -> Option<IVec2> {
        let place = self.indices.binary_search(&index).ok()? as i32;
        Some(IVec2::new(place % self.size().x, place / self.size().x))
    }

    /// The render items of the tiles. A sheet is one batch, and separate pictures are each scaled
    /// to fit their squares.
    fn items(&self, is_sheet: bool) -> Vec<Item> {
        let item = |sprites, corner: IVec2, side: i32| Item {
            body: Body::Sprites {
                sprites: Arc::new(Sprites::new(self.atlas.bitmap.clone(), [0; 3], sprites)),
                color: Color::WHITE,
            },
            world_from_local: Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0))
                * Affine3A::from_translation(corner.as_vec2().extend(0.0))
                * Affine3A::from_scale(Vec2::splat(1.0 / side as f32).extend(1.0)),
            rank: 0,
        };
        let frames = self
            .indices
            .iter()
            .filter_map(|&index| Some((self.square_of(index)?, self.atlas.frame(index))));
        let centred = |frame: maquette_geom::Frame, corner: IVec2| Sprite {
            at: corner + (frame.size().max_element() - frame.size()) / 2,
            frame,
            flip: Default::default(),
        };
        if is_sheet {
            let side = self.atlas.largest().max_element();
            return vec![item(
                frames
                    .map(|(square, frame)| centred(frame, square * side))
                    .collect(),
                IVec2::ZERO,
                side,
            )];
        }
        frames
            .map(|(square, frame)| {
                item(
                    vec![centred(frame, IVec2::ZERO)],
                    square,
                    frame.size().max_element(),
                )
            })
            .collect()
    }
}

/// The active tab, if it is showing the tile palette.
pub fn with_palette(bench: &Workbench) -> Option<&Tab> {
    bench.tab().filter(|tab| {
        tab.tooling.mode.is::<TileMode>()
            && current_play(tab).is_none()
            && palette_set(tab).is_some()
    })
}

pub struct PaletteCanvas;

impl Canvas for PaletteCanvas {
    fn id(&self) -> ViewId {
        PALETTE
    }

    fn update(&self, bench: &mut Workbench, rect: Rect) {
        if !rect.is_empty()
            && with_palette(bench).is_some()
            && let Some((palette, tab, style)) = bench.state_with_tab::<TilePalette>()
        {
            palette.update(tab, rect, style);
        }
    }

    fn scene<'a>(
        &self,
        bench: &'a Workbench,
        rect: Option<Rect>,
    ) -> Option<(Viewpoint, &'a RenderScene)> {
        let palette = bench.state::<TilePalette>();
        (with_palette(bench).is_some() && rect? == palette.viewpoint().rect())
            .then(|| (palette.viewpoint(), palette.render_scene()))
    }

    fn paint(&self, bench: &Workbench, tab: &Tab, painter: &mut Painter) {
        bench
            .state::<TilePalette>()
            .paint(tab, &bench.style, painter);
    }

    fn locate(&self, bench: &Workbench, label: &str) -> Option<Vec2> {
        let index = label.strip_prefix("Palette tile ")?.parse().ok()?;
        with_palette(bench).and(bench.state::<TilePalette>().locate(index))
    }
}
