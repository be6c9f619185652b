//! A swatch that opens a colour picker.

use accesskit::Role;
use glam::{Vec2, Vec3, Vec4, vec2};
use maquette_draw::Primitive;
use maquette_geom::{Color, Rect};

use super::choice::MIXED;
use crate::{
    Edit, Key, Label, Severity, Style, TextField, Ui, WidgetId,
    node::{Anchor, Focus, LayerKind, Sense},
    signal::Signal,
    ui::Spec,
};

/// A control for one colour.
#[must_use]
pub struct ColorField<'a> {
    label: &'a str,
    color: Color,
    is_mixed: bool,
}

/// The state of an open picker.
struct Picker {
    /// Hue, saturation, value and alpha from 0 to 1. A grey does not remember its hue, so this does.
    hsva: Vec4,
    before_drag: Option<Vec4>,
    /// Whether Enter has accepted its colour.
    is_done: bool,
}

#[derive(Clone, Copy, Hash, PartialEq)]
enum Slider {
    Shade,
    Hue,
    Opacity,
}

const SWATCHES: [u32; 16] = [
    0xFFFFFF, 0xC9CFDA, 0x9AA4B8, 0x5B6478, 0x262C39, 0x000000, 0x8B5A2B, 0xC8A165, 0xF2596B,
    0xFF9F43, 0xFFD24A, 0x7BD060, 0x2E8B6B, 0x00C2D7, 0x4C9AFF, 0xA678F0,
];

impl<'a> ColorField<'a> {
    /// A swatch of this colour.
    pub fn new(label: &'a str, color: Color) -> Self {
        Self {
            label,
            color,
            is_mixed: false,
        }
    }

    /// Hides the colour. The picker still starts from it.
    pub fn mixed(self, is_mixed: bool) -> Self {
        Self { is_mixed, ..self }
    }

    /// Declares it, and returns any change that the user has made.
    pub fn show(self, ui: &mut Ui) -> Option<Edit<Color>> {
        let theme = ui.theme;
        let id = ui.id((Role::ColorWell, self.label));
        let popup = id.child("picker");
        let mut picker = ui.take_state::<Picker>(id);
        if ui.response(id).clicked() {
            picker = Some(Box::new(Picker {
                hsva: to_hsva(self.color),
                before_drag: None,
                is_done: false,
            }));
        }
        picker.take_if(|picker| {
            picker.is_done || ui.signal(popup) == Some(Signal::Dismiss) || ui.disabled.is_some()
        });

        let text = if self.is_mixed {
            MIXED.to_owned()
        } else {
            self.color.to_string()
        };
        let spec = Spec::new(ui.field_style(id).fill_width());
        ui.node(
            id,
            spec.named(Role::ColorWell, self.label)
                .value(&text)
                .clickable(),
            |ui| {
                let fill = if self.is_mixed {
                    Color::TRANSPARENT
                } else {
                    self.color
                };
                let swatch = Style::row()
                    .square(theme.sizes.icon)
                    .radius(3.0)
                    .border(theme.colors.border);
                ui.part(swatch.background(fill), |_| {});
                let caption = Label::caption(&text);
                if self.is_mixed {
                    caption.muted()
                } else {
                    caption
                }
                .show(ui);
            },
        );

        let edit = picker.as_mut().and_then(|picker| {
            let padding = theme.sizes.padding;
            let style = Style::column()
                .padding(padding, padding)
                .gap(theme.sizes.gap + 2.0)
                .floating(theme)
                .scrolling();
            let spec = Spec::new(style).named(Role::Dialog, self.label);
            ui.layer(popup, LayerKind::Popup, Anchor::Below(id), spec, |ui| {
                picker.show(ui, self.color)
            })
        });
        ui.keep_state(id, picker);
        edit
    }
}

impl Picker {
    fn show(&mut self, ui: &mut Ui, color: Color) -> Option<Edit<Color>> {
        if self.before_drag.is_none() && from_hsva(self.hsva) != color {
            self.hsva = to_hsva(color);
        }
        let (side, gap) = (ui.theme.row_height(), ui.theme.sizes.row_margin);
        let width = 8.0 * side + 7.0 * gap;
        let mut edit = None;
        for (slider, height) in [
            (Slider::Shade, width * 0.62),
            (Slider::Hue, side * 0.6),
            (Slider::Opacity, side * 0.6),
        ] {
            edit = edit.or(self.slider(ui, slider, vec2(width, height)));
        }

        let hex = TextField::new("Hex", &color.to_string())
            .width(width)
            .autofocus()
            .show(ui);
        let typed = hex.committed.map(|text| text.parse());
        self.is_done = hex.key == Some(Key::Enter) && !matches!(typed, Some(Err(_)));
        match typed {
            Some(Ok(typed)) => edit = Some(Edit::Set(typed)),
            Some(Err(error)) => ui.tree.toast(Severity::Warning, error),
            None => {}
        }
        for row in SWATCHES.chunks(8) {
            ui.part(Style::row().gap(gap), |ui| {
                for swatch in row.iter().copied().map(Color::rgb) {
                    let style = Style::row()
                        .square(side)
                        .radius(3.0)
                        .border(ui.theme.colors.border)
                        .background(swatch);
                    if ui
                        .clickable(swatch, &swatch.to_string(), style, false, |_| {})
                        .clicked()
                    {
                        edit = Some(Edit::Set(swatch));
                    }
                }
            });
        }
        edit
    }

    fn slider(&mut self, ui: &mut Ui, slider: Slider, size: Vec2) -> Option<Edit<Color>> {
        let id = ui.id(slider);
        let edit = self.follow(ui, id, slider);
        let spec = Spec::new(Style::row().width(size.x).height(size.y))
            .named(Role::Slider, slider.label())
            .senses(Sense::Slide, Focus::Always)
            .keys(|key, _| matches!(key, Key::Left | Key::Right | Key::Up | Key::Down));
        ui.leaf(id, spec);
        let rect = Rect::new(Vec2::ZERO, size.map(|length| ui.pixels(length)));
        let mut drawing = slider.track(self.hsva, rect);

        let radius = ui.pixels(6.0);
        let centre = (slider.position(self.hsva) * rect.max)
            .min(rect.max - radius)
            .max(Vec2::splat(radius));
        for (inset, border) in [(0.0, Color::BLACK), (ui.pixels(1.0), Color::WHITE)] {
            drawing.push(Primitive::Quad {
                rect: Rect::new(centre.round(), Vec2::ZERO).expanded(radius - inset),
                radius: radius - inset,
                fill: Color::TRANSPARENT,
                border_width: ui.pixels(2.0),
                border,
            });
        }
        ui.set_drawing(id, drawing);
        edit
    }

    fn follow(&mut self, ui: &mut Ui, id: WidgetId, slider: Slider) -> Option<Edit<Color>> {
        let rect = ui.rect(id);
        let at = match ui.signal(id)? {
            Signal::Press(press) => press.at,
            Signal::Drag { to, .. } => to,
            Signal::DragEnd => return self.before_drag.take().map(|_| Edit::End),
            Signal::DragCancel => {
                self.hsva = self.before_drag.take()?;
                return Some(Edit::Cancel);
            }
            Signal::Key(key, _) => {
                let direction = match key {
                    Key::Left => Vec2::NEG_X,
                    Key::Right => Vec2::X,
                    Key::Up => Vec2::NEG_Y,
                    _ => Vec2::Y,
                };
                self.hsva = slider.moved(self.hsva, slider.position(self.hsva) + direction * 0.02);
                return Some(Edit::Set(from_hsva(self.hsva)));
            }
            _ => return None,
        };
        self.before_drag.get_or_insert(self.hsva);
        self.hsva = slider.moved(self.hsva, (at - rect.min) / rect.size().max(Vec2::ONE));
        Some(Edit::Update(from_hsva(self.hsva)))
    }
}

impl Slider {
    fn label(self) -> &'static str {
        match self {
            Self::Shade => "Saturation and value",
            Self::Hue => "Hue",
            Self::Opacity => "Alpha",
        }
    }

    /// Where the knob is, from 0 to 1 across and down.
    fn position(self, hsva: Vec4) -> Vec2 {
        match self {
            Self::Shade => vec2(hsva.y, 1.0 - hsva.z),
            Self::Hue => vec2(hsva.x, 0.5),
            Self::Opacity => vec2(hsva.w, 0.5),
        }
    }

    fn moved(self, hsva: Vec4, position: Vec2) -> Vec4 {
        let Vec2 { x, y } = position.clamp(Vec2::ZERO, Vec2::ONE);
        match self {
            Self::Shade => hsva.with_y(x).with_z(1.0 - y),
            Self::Hue => hsva.with_x(x),
            Self::Opacity => hsva.with_w(x),
        }
    }

    fn track(self, hsva: Vec4, rect: Rect) -> Vec<Primitive> {
        let pure = |hue| from_hsva(Vec4::ONE.with_x(hue));
        let across = |rect, from, to| Primitive::Gradient {
            rect,
            vertical: false,
            from,
            to,
        };
        match self {
            Self::Shade => vec![
                across(rect, Color::WHITE, pure(hsva.x)),
                Primitive::Gradient {
                    rect,
                    vertical: true,
                    from: Color::TRANSPARENT,
                    to: Color::BLACK,
                },
            ],
            Self::Hue => (0..6)
                .map(|sector| {
                    let [from, to] = [sector, sector + 1].map(|edge| edge as f32 / 6.0);
                    let [left, right] = [from, to].map(|hue| (hue * rect.max.x).round());
                    across(
                        Rect {
                            min: vec2(left, 0.0),
                            max: rect.max.with_x(right),
                        },
                        pure(from),
                        pure(to),
                    )
                })
                .collect(),
            Self::Opacity => {
                let side = (rect.max.y * 0.5).ceil();
                let checks = (0..(rect.max.x / side).ceil() as u32).map(|column| {
                    let corner = vec2(column as f32, (column % 2) as f32) * side;
                    Primitive::rect(Rect::new(corner, Vec2::splat(side)), Color::rgb(0x909090))
                });
                let mut track = vec![Primitive::rect(rect, Color::rgb(0xD0D0D0))];
                track.extend(checks);
                track.push(across(
                    rect,
                    from_hsva(hsva.with_w(0.0)),
                    from_hsva(hsva.with_w(1.0)),
                ));
                track
            }
        }
    }
}

fn from_hsva(hsva: Vec4) -> Color {
    let sectors = (Vec3::new(5.0, 3.0, 1.0) + hsva.x * 6.0) % 6.0;
    let dip = sectors.min(4.0 - sectors).clamp(Vec3::ZERO, Vec3::ONE);
    Color::from_unit((hsva.z * (1.0 - hsva.y * dip)).extend(hsva.w))
}

fn to_hsva(color: Color) -> Vec4 {
    let rgba = color.to_unit();
    let rgb = rgba.truncate();
    let (value, chroma) = (rgb.max_element(), rgb.max_element() - rgb.min_element());
    if chroma == 0.0 {
        return Vec4::new(0.0, 0.0, value, rgba.w);
    }
    let top = rgb.max_position();
    let sector = 2.0 * top as f32 + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / chroma;
    Vec4::new(
        (sector / 6.0).rem_euclid(1.0),
        chroma / value,
        value,
        rgba.w,
    )
}
