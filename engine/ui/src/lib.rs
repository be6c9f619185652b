//! The retained widget tree: input events in, a display list and its damage out.
//!
//! Widgets are declared by immediate calls on a [`Ui`]. Each call finds its widget in the [`Tree`]
//! by parent and key, and marks what differs; widgets that no call finds are dropped. The passes
//! run in a fixed order: [`Tree::handle`] routes an event, [`Tree::build`] declares and lays out,
//! and [`Tree::paint`] brings the display list and its damage up to date.
//!
//! A build delivers at most one response. When a press commits a field and also picks something
//! else, the caller therefore acts on the first before it hears of the second.
//!
//! ```
//! use std::time::Duration;
//!
//! use maquette_ui::{Button, Event, Theme, Tree};
//!
//! let mut tree = Tree::new(Theme::default());
//! let mut count = 0;
//! for event in [
//!     Event::Resized { size: glam::uvec2(320, 200), scale: 1.0 },
//!     Event::PointerMoved(glam::vec2(10.0, 10.0)),
//!     Event::ButtonPressed(Button::Left),
//!     Event::ButtonReleased(Button::Left),
//! ] {
//!     tree.handle(Duration::ZERO, &event);
//!     while tree.wants_build() {
//!         tree.build(Duration::ZERO, |ui| {
//!             if ui.button("Add one").clicked() {
//!                 count += 1;
//!             }
//!             ui.label(&format!("{count} so far"));
//!         });
//!     }
//! }
//! tree.paint();
//! assert!(tree.widgets().iter().any(|widget| widget.label == "1 so far"));
//! assert!(!tree.damage().is_empty());
//! ```
//!
//! Lengths in a [`Style`] or [`Theme`] are logical pixels. Positions and rectangles are physical.
//!
//! Invariant: nothing here knows about documents, windows or the GPU.

mod accessibility;
mod effects;
mod expression;
mod faults;
mod focus;
mod input;
mod layout;
mod line_editor;
mod node;
mod paint;
mod query;
mod routing;
mod signal;
mod style;
#[cfg(test)]
mod tests;
mod text_buffer;
mod theme;
mod toasts;
mod touch;
mod tree;
mod ui;
mod widgets;

pub use accesskit::{Role, TreeUpdate};
pub use effects::{Cursor, Effects, SideWindow};
pub use expression::{ExpressionError, Unit, evaluate};
pub use input::{Button, Event, Key, Modifiers, Phase, Scroll, SideEvent};
pub use node::WidgetId;
pub use query::WidgetInfo;
pub use routing::Routed;
pub use signal::{Edit, Response};
pub use style::{Align, Size, Style, TextStyle};
pub use text_buffer::TextBuffer;
pub use theme::{
    CanvasColors, CanvasSizes, CanvasTheme, Colors, Density, FontSizes, Sizes, Theme, ThemeError,
};
pub use toasts::Severity;
pub use tree::Tree;
pub use ui::Ui;
pub use widgets::{
    button::PushButton,
    cards::CardEvent,
    code_editor::{CodeEditor, CodeEvent, Completion},
    color_field::ColorField,
    dock::DockTabEvent,
    grid::{Grid, GridCursor, GridEvent},
    label::Label,
    list::{DropPlace, List, ListEvent},
    list_row::{ListRow, Slot},
    menu::MenuItem,
    modal::ModalWindow,
    number_field::NumberField,
    split::{Edge, Pane, Split},
    tabs::TabEvent,
    text_field::{TextField, TextResponse},
};
