//! A number that can be typed, stepped or scrubbed.

use std::ops::RangeInclusive;

use accesskit::Role;
use maquette_geom::Color;

use super::{choice::MIXED, text_field::Typing};
use crate::{
    Button, Cursor, Density, Edit, Key, Label, Modifiers, Severity, Size, TextStyle, Ui, Unit,
    WidgetId, evaluate,
    node::{Focus, Sense},
    signal::Signal,
    style::snap,
};

/// Every number that it reports is finite and within its range.
#[must_use]
pub struct NumberField<'a> {
    label: &'a str,
    value: f64,
    is_mixed: bool,
    prefix: Option<(&'a str, Color)>,
    suffix: &'a str,
    units: &'a [Unit<'a>],
    range: RangeInclusive<f64>,
    step: f64,
    decimals: usize,
    width: Size,
    can_scrub: bool,
}

struct Scrub {
    /// Before rounding, so that slow movement adds up.
    value: f64,
    pointer_x: f32,
}

/// How far the pointer moves for one step, in logical pixels.
const PIXELS_PER_STEP: f32 = 4.0;

impl<'a> NumberField<'a> {
    /// A field that shows this value, or 0 if it is not finite.
    pub fn new(label: &'a str, value: f64) -> Self {
        Self {
            label,
            value: if value.is_finite() { value } else { 0.0 },
            is_mixed: false,
            prefix: None,
            suffix: "",
            units: &[],
            range: f32::MIN.into()..=f32::MAX.into(),
            step: 0.1,
            decimals: 3,
            width: Size::Fill(1.0),
            can_scrub: true,
        }
    }

    /// Hides the value. Steps and scrubs still start from it.
    pub fn mixed(self, is_mixed: bool) -> Self {
        Self { is_mixed, ..self }
    }

    /// A coloured letter before the number, such as the name of an axis.
    pub fn prefix(self, text: &'a str, color: Color) -> Self {
        Self {
            prefix: Some((text, color)),
            ..self
        }
    }

    /// Shown straight after the number: `"°"`, or `" m"` with its space.
    pub fn suffix(self, suffix: &'a str) -> Self {
        Self { suffix, ..self }
    }

    /// The units that may be typed.
    pub fn units(self, units: &'a [Unit<'a>]) -> Self {
        Self { units, ..self }
    }

    /// Numbers outside it are moved to its nearer end.
    pub fn range(self, range: RangeInclusive<f64>) -> Self {
        Self { range, ..self }
    }

    /// The change for Up, Down or a short drag. Shift makes it a tenth, and Ctrl ten times.
    pub fn step(self, step: f64) -> Self {
        Self { step, ..self }
    }

    /// The most decimals to show. With none, only whole numbers are reported.
    pub fn decimals(self, decimals: usize) -> Self {
        Self {
            decimals: decimals.min(9),
            ..self
        }
    }

    /// It fills the width otherwise.
    /// A drag then leaves the value alone, for one that is costly to change.
    pub fn unscrubbed(self) -> Self {
        Self {
            can_scrub: false,
            ..self
        }
    }

    /// Fixes its width.
    pub fn width(self, width: f32) -> Self {
        Self {
            width: Size::Fixed(width),
            ..self
        }
    }

    /// Declares it, and returns any change that the user has made.
    pub fn show(self, ui: &mut Ui) -> Option<Edit<f64>> {
        let id = ui.id((Role::SpinButton, self.label));
        ui.explain_if_disabled(id);
        let digits = if self.is_mixed {
            String::new()
        } else {
            digits(self.value, self.decimals)
        };
        let mut typing = ui.typing(id, &digits);
        let edit = match (ui.signal(id), &mut typing) {
            (None, _) => None,
            (Some(signal), None) => self.scrub(ui, id, signal),
            (Some(signal), Some(state)) => ui.edit(id, state, signal).and_then(|signal| {
                let value = self.conclude(ui, typing.as_mut()?, &signal);
                typing.take_if(|_| signal == Signal::Blur);
                value.map(Edit::Set)
            }),
        };

        let mut spec = ui.field_spec(id, self.width, typing.as_deref());
        if self.prefix.is_some() {
            // Three of these share a row, and every pixel is a digit's.
            let tight = ui.theme.sizes.row_margin;
            spec.style = spec
                .style
                .gap(tight)
                .padding_each(tight + 2.0, 0.0, tight - 1.0, 0.0);
        }
        let shown = if let Some(typing) = &typing {
            spec = spec.senses(Sense::Slide, Focus::Always);
            typing.editor.text().to_owned()
        } else {
            spec = spec.senses(Sense::Drag, Focus::Keyboard);
            spec.behaviour.cursor = Cursor::ResizeHorizontal;
            if self.is_mixed {
                digits
            } else {
                self.written(self.decimals)
            }
        };
        let placeholder = if self.is_mixed { MIXED } else { "" };
        let value = if shown.is_empty() {
            placeholder
        } else {
            &shown
        };
        ui.node(
            id,
            spec.named(Role::SpinButton, self.label)
                .value(value)
                .measuring(),
            |ui| {
                if let Some((prefix, color)) = self.prefix {
                    Label::caption(prefix).small().color(color).show(ui);
                }
                let fitted = if typing.is_some() || self.is_mixed {
                    shown.clone()
                } else {
                    self.fitted(ui, id)
                };
                // Three fields to a row leave no room for the word in large type.
                let is_narrow = self.prefix.is_some() && ui.theme.density == Density::Touch;
                ui.field_text(
                    id,
                    typing.as_deref_mut(),
                    &fitted,
                    if is_narrow && self.is_mixed {
                        "–"
                    } else {
                        placeholder
                    },
                );
            },
        );
        ui.keep_state(id, typing);
        edit
    }

    fn written(&self, decimals: usize) -> String {
        digits(self.value, decimals).replace('-', "\u{2212}") + self.suffix
    }

    /// The number with as many decimals as there is room for. Rounding says more than an ellipsis.
    fn fitted(&self, ui: &Ui, id: WidgetId) -> String {
        let width = |text: &str, style| ui.tree.shape(text, style).size().x.ceil();
        let Some(node) = ui.tree.nodes.get(id) else {
            return self.written(self.decimals);
        };
        let (layout, length) = (&node.style.layout, |logical| snap(logical, ui.tree.scale));
        let prefix = self.prefix.map_or(0.0, |(prefix, _)| {
            width(prefix, TextStyle::Small) + length(layout.gap)
        });
        let room = node.rect.size().x
            - length(layout.padding_before.x)
            - length(layout.padding_after.x)
            - prefix;
        let mut drawables = (0..=self.decimals)
            .rev()
            .map(|decimals| self.written(decimals));
        drawables
            .find(|form| width(form, TextStyle::Body) <= room)
            .unwrap_or_else(|| self.written(0))
    }

    fn scrub(&self, ui: &mut Ui, id: WidgetId, signal: Signal) -> Option<Edit<f64>> {
        let key = id.child("text");
        let scrub = ui.take_state::<Scrub>(key);
        match signal {
            Signal::Click(click) if click.button == Button::Left => {
                ui.focus(id);
                None
            }
            Signal::Drag { from, to } if self.can_scrub => {
                let mut scrub = scrub.unwrap_or_else(|| {
                    Box::new(Scrub {
                        value: self.value,
                        pointer_x: from.x,
                    })
                });
                let step = self.step_with(ui.modifiers());
                let steps = (to.x - scrub.pointer_x) / (PIXELS_PER_STEP * ui.tree.scale);
                *scrub = Scrub {
                    value: self.limited(scrub.value + f64::from(steps) * step),
                    pointer_x: to.x,
                };
                let on_grid = if step > 0.0 {
                    (scrub.value / step).round() * step
                } else {
                    scrub.value
                };
                ui.keep_state(key, Some(scrub));
                Some(Edit::Update(self.accepted(tidied(on_grid))))
            }
            Signal::DragEnd => scrub.map(|_| Edit::End),
            Signal::DragCancel => scrub.map(|_| Edit::Cancel),
            _ => None,
        }
    }

    fn conclude(&self, ui: &mut Ui, typing: &mut Typing, signal: &Signal) -> Option<f64> {
        let typed = typing
            .is_changed()
            .then(|| evaluate(typing.editor.text(), self.units))
            .transpose();
        let value = match (signal, typed) {
            (Signal::Key(Key::Escape, _), _) => {
                typing.revert();
                ui.leave_field(Key::Escape);
                None
            }
            (Signal::Blur, Err(error)) => {
                ui.tree.toast(
                    Severity::Warning,
                    format!("{} was not changed: {error}", self.label),
                );
                None
            }
            (_, Err(error)) => {
                typing.error = Some(error.to_string());
                None
            }
            (Signal::Key(Key::Enter, _), Ok(typed)) => {
                ui.leave_field(Key::Enter);
                typed
            }
            (&Signal::Key(key @ (Key::Up | Key::Down), modifiers), Ok(typed)) => {
                let direction = if key == Key::Up { 1.0 } else { -1.0 };
                Some(tidied(
                    typed.unwrap_or(self.value) + direction * self.step_with(modifiers),
                ))
            }
            (_, Ok(typed)) => typed,
        };
        let value = self.accepted(value?);
        typing.restart(&digits(value, self.decimals));
        Some(value)
    }

    fn step_with(&self, modifiers: Modifiers) -> f64 {
        match (modifiers.shift, modifiers.ctrl) {
            (true, false) => self.step * 0.1,
            (false, true) => self.step * 10.0,
            _ => self.step,
        }
    }

    fn accepted(&self, value: f64) -> f64 {
        // Adding zero turns a negative zero into a plain one.
        self.limited(if self.decimals == 0 {
            value.round()
        } else {
            value
        }) + 0.0
    }

    fn limited(&self, value: f64) -> f64 {
        let (least, most) = (
            self.range.start().max(f32::MIN.into()),
            self.range.end().min(f32::MAX.into()),
        );
        value.max(least).min(most)
    }
}

fn digits(value: f64, decimals: usize) -> String {
    let mut text = format!("{value:.decimals$}");
    if decimals > 0 {
        text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    }
    if text == "-0" {
        text.remove(0);
    }
    text
}

/// Drops the error that adding decimal fractions leaves, as in 0.30000000000000004.
fn tidied(value: f64) -> f64 {
    (value * 1e9).round() / 1e9
}
