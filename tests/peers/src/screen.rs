//! An editor's screen, written as egui's own examples would write it.

use std::f32::consts::TAU;

use egui::{
    CentralPanel, Color32, DragValue, Grid, Panel, Pos2, Rect, ScrollArea, Sense, Shape, Stroke,
    Ui, Vec2, vec2,
};

/// A toolbar, a virtual list, number fields, and hexagons that can be dragged and zoomed.
pub struct Screen {
    tools: [Rect; TOOLS.len()],
    hovered_tool: Option<usize>,
    fields: [f32; 40],
    /// Centres, in grid cells.
    hexagons: Vec<Vec2>,
    columns: usize,
    dragged: Option<usize>,
    canvas: Rect,
    zoom: f32,
}

const TOOLS: [&str; 8] = [
    "Select", "Move", "Rotate", "Scale", "Snap", "World", "Play", "Build",
];
const ROWS: usize = 100_000;

impl Screen {
    pub fn new(hexagons: usize) -> Self {
        // About the shape of the canvas, so that the grid fills it.
        let columns = ((hexagons as f32 * 1.3).sqrt().ceil() as usize).max(1);
        let cell = |index: usize| {
            vec2(
                (index % columns) as f32 + 0.5,
                (index / columns) as f32 + 0.5,
            )
        };
        Self {
            tools: [Rect::NOTHING; TOOLS.len()],
            hovered_tool: None,
            fields: [1.0; 40],
            hexagons: (0..hexagons).map(cell).collect(),
            columns,
            dragged: None,
            canvas: Rect::NOTHING,
            zoom: 1.0,
        }
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        Panel::top("toolbar").show(ui, |ui| ui.horizontal(|ui| self.toolbar_ui(ui)));
        Panel::left("hierarchy").exact_size(260.0).show(ui, list_ui);
        Panel::right("inspector")
            .exact_size(324.0)
            .show(ui, |ui| self.fields_ui(ui));
        CentralPanel::default().show(ui, |ui| self.canvas_ui(ui));
    }

    pub fn tool_centre(&self, index: usize) -> Pos2 {
        self.tools[index].center()
    }

    pub fn hovered_tool(&self) -> Option<usize> {
        self.hovered_tool
    }

    pub fn hexagon_centre(&self, index: usize) -> Pos2 {
        self.canvas.min + self.hexagons[index] * self.cell_size()
    }

    fn toolbar_ui(&mut self, ui: &mut Ui) {
        self.hovered_tool = None;
        for (index, tool) in TOOLS.into_iter().enumerate() {
            let response = ui.button(tool);
            self.tools[index] = response.rect;
            if response.hovered() {
                self.hovered_tool = Some(index);
            }
        }
    }

    fn fields_ui(&mut self, ui: &mut Ui) {
        Grid::new("fields").show(ui, |ui| {
            for (index, field) in self.fields.iter_mut().enumerate() {
                ui.label(format!("Field {index}"));
                ui.add(DragValue::new(field));
                ui.end_row();
            }
        });
    }

    fn canvas_ui(&mut self, ui: &mut Ui) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::drag());
        self.canvas = response.rect;
        if response.hovered() {
            self.zoom *= ui.input(|input| input.zoom_delta());
        }
        let cell_size = self.cell_size();
        let radius = cell_size * 0.45;

        if response.drag_started()
            && let Some(press) = ui.input(|input| input.pointer.press_origin())
        {
            self.dragged = (0..self.hexagons.len())
                .rfind(|&index| self.hexagon_centre(index).distance(press) <= radius);
        }
        if let Some(index) = self.dragged {
            self.hexagons[index] += response.drag_delta() / cell_size;
        }

        let corners: [Vec2; 6] =
            std::array::from_fn(|corner| Vec2::angled(corner as f32 * TAU / 6.0) * radius);
        let stroke = Stroke::new(radius * 0.2, Color32::from_gray(230));
        painter.extend(self.hexagons.iter().map(|&cell| {
            let centre = self.canvas.min + cell * cell_size;
            let outline = corners.map(|corner| centre + corner).to_vec();
            Shape::convex_polygon(outline, Color32::from_rgb(0x2F, 0x6F, 0xDE), stroke)
        }));
    }

    /// Unzoomed, every hexagon is just in view.
    fn cell_size(&self) -> f32 {
        let rows = self.hexagons.len().div_ceil(self.columns).max(1);
        (self.canvas.size() / vec2(self.columns as f32, rows as f32)).min_elem() * self.zoom
    }
}

fn list_ui(ui: &mut Ui) {
    let row_height = ui.spacing().interact_size.y;
    ScrollArea::vertical()
        .auto_shrink(false)
        .show_rows(ui, row_height, ROWS, |ui, rows| {
            for row in rows {
                let _ = ui.selectable_label(false, format!("Shape {row}"));
            }
        });
}
