//! A thumb on a track.

use accesskit::Role;

use crate::{
    Edit, Key, Size, Style, Ui,
    node::{Focus, Sense},
    signal::Signal,
    ui::Spec,
};

impl Ui<'_> {
    /// Fills the width. `along` runs from 0 to 1, and the arrow keys change it by `step`. Returns
    /// where the user has put it.
    pub fn slider(&mut self, label: &str, along: f32, step: f32) -> Option<f32> {
        match self.value_slider(label, along, step)? {
            Edit::Set(along) | Edit::Update(along) => Some(along),
            Edit::End | Edit::Cancel => None,
        }
    }

    /// A [`slider`](Self::slider) for a value that can be undone, so it also tells when a drag ends.
    pub fn value_slider(&mut self, label: &str, along: f32, step: f32) -> Option<Edit<f32>> {
        let (id, colors, thumb) = (
            self.id((Role::Slider, label)),
            &self.theme.colors,
            self.theme.sizes.icon - 2.0,
        );
        let track = self.rect(id).expanded(-0.5 * self.pixels(thumb));
        let under = |x: f32| (x - track.min.x) / (track.max.x - track.min.x).max(1.0);
        let drag = |x: f32| Some(Edit::Update(under(x).clamp(0.0, 1.0)));
        let set = |along: f32| Some(Edit::Set(along.clamp(0.0, 1.0)));
        let moved = self.signal(id).and_then(|signal| match signal {
            Signal::Press(press) => drag(press.at.x),
            Signal::Drag { to, .. } => drag(to.x),
            Signal::Click(_) | Signal::DragEnd => Some(Edit::End),
            Signal::DragCancel => Some(Edit::Cancel),
            Signal::Key(Key::Left, _) => set(along - step),
            Signal::Key(Key::Right, _) => set(along + step),
            Signal::Key(key, _) => set(f32::from(key == Key::End)),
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
        moved
    }
}
