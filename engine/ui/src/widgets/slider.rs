//! A thumb on a track.

use accesskit::Role;

use crate::{
    Key, Size, Style, Ui,
    node::{Focus, Sense},
    signal::Signal,
    ui::Spec,
};

impl Ui<'_> {
    /// Fills the width. `along` runs from 0 to 1, and the arrow keys change it by `step`. Returns
    /// where the user has put it.
    pub fn slider(&mut self, label: &str, along: f32, step: f32) -> Option<f32> {
        let (id, colors, thumb) = (
            self.id((Role::Slider, label)),
            &self.theme.colors,
            self.theme.sizes.icon - 2.0,
        );
        let track = self.rect(id).expanded(-0.5 * self.pixels(thumb));
        let under = |x: f32| (x - track.min.x) / (track.max.x - track.min.x).max(1.0);
        let moved = self.signal(id).and_then(|signal| match signal {
            Signal::Press(press) => Some(under(press.at.x)),
            Signal::Drag { to, .. } => Some(under(to.x)),
            Signal::Key(Key::Left, _) => Some(along - step),
            Signal::Key(Key::Right, _) => Some(along + step),
            Signal::Key(key, _) => Some(f32::from(key == Key::End)),
            _ => None,
        });

        let along = if along.is_nan() {
            0.0
        } else {
            along.clamp(0.0, 1.0)
        };
        let percent = format!("{:.0}%", along * 100.0);
        let spec = Spec::new(
            Style::row()
                .fill_width()
                .min_width(48.0)
                .height(self.theme.button_height()),
        )
        .named(Role::Slider, label)
        .value(&percent)
        .senses(Sense::Slide, Focus::Keyboard)
        .keys(|key, _| matches!(key, Key::Left | Key::Right | Key::Home | Key::End));
        let bar = |share| {
            Style::row()
                .radius(2.0)
                .sized(Size::Fill(share), Size::Fixed(4.0))
        };
        let knob = if self.is_hovered(id) {
            colors.focus
        } else {
            colors.text
        };
        self.node(id, spec, |ui| {
            ui.part(bar(along).background(colors.accent), |_| {});
            ui.part(
                Style::row().square(thumb).radius(thumb).background(knob),
                |_| {},
            );
            ui.part(bar(1.0 - along).background(colors.button), |_| {});
        });
        moved.map(|along| along.clamp(0.0, 1.0))
    }
}
