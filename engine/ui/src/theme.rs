//! Colours, fonts and sizes, read from RON.

use std::{error::Error, fmt, ops::RangeInclusive};

use maquette_geom::Color;
use ron::Value;

/// Every token. `assets/themes/dark.ron` lists them with their defaults.
#[derive(Clone, Debug, PartialEq)]
pub struct Theme {
    /// The colours of widgets.
    pub colors: Colors,
    /// The sizes of their text.
    pub fonts: FontSizes,
    /// Their lengths, in logical pixels.
    pub sizes: Sizes,
    /// What is drawn in viewports.
    pub canvas: CanvasTheme,
    /// What the sizes are made for.
    pub density: Density,
}

/// The tokens for what is drawn in viewports.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CanvasTheme {
    /// The colours.
    pub colors: CanvasColors,
    /// The lengths, in logical pixels.
    pub sizes: CanvasSizes,
}

/// How large controls are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Density {
    /// For a mouse.
    #[default]
    Compact,
    /// For fingers, with targets of at least 44 px.
    Touch,
}

/// A theme file that is not RON. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ThemeError {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}

/// Declares a group of tokens, and the way to find one by the name it has in a file.
macro_rules! tokens {
    ($(#[$doc:meta])* $group:ident of $kind:ty { $($(#[$token_doc:meta])* $token:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct $group {
            $(
                #[doc = concat!("The `", stringify!($token), "` token.")]
                $(#[$token_doc])*
                pub $token: $kind,
            )*
        }

        impl $group {
            fn token(&mut self, name: &str) -> Option<&mut $kind> {
                match name {
                    $(stringify!($token) => Some(&mut self.$token),)*
                    _ => None,
                }
            }
        }
    };
}

tokens! {
    /// The tokens under `ui.colors`.
    Colors of Color {
        /// The menu bar, the status bar and the wells around tool buttons.
        chrome,
        /// Panels.
        background,
        inspector_background,
        preview_background,
        /// Menus, dialogs, tooltips and toasts.
        popup,
        field,
        button,
        border,
        /// The line between two panels.
        divider,
        text,
        text_muted,
        text_disabled,
        text_on_accent,
        accent,
        /// A selected row.
        selected,
        focus,
        danger,
        warning,
        success,
        /// Laid over everything behind a dialog.
        backdrop,
        shadow,
        icon_group,
        icon_shape,
        icon_mesh,
        icon_entity,
        icon_walkmesh,
    }
}

tokens! {
    /// The tokens under `ui.fonts`.
    FontSizes of f32 {
        small,
        body,
        button,
        title,
    }
}

tokens! {
    /// The tokens under `ui.sizes`.
    Sizes of f32 {
        button_min_height,
        /// The least height of a row or a field.
        row_height,
        /// Between the rows of a column.
        row_margin,
        padding,
        /// Between the widgets of a row.
        gap,
        radius,
        icon,
        indent,
        scroll_bar,
        hierarchy_width,
        inspector_width,
        /// The column of names beside fields.
        label_width,
    }
}

tokens! {
    /// The tokens under `canvas.colors`.
    CanvasColors of Color {
        background,
        grid,
        selection,
        hover,
        x,
        y,
        z,
        origin,
        /// The fill of a handle.
        handle,
        anchor,
        hand_target,
        twist,
    }
}

tokens! {
    /// The tokens under `canvas.sizes`.
    CanvasSizes of f32 {
        handle_radius,
        hit_radius,
        line_width,
        /// The length of a gizmo's arms.
        gizmo,
    }
}

impl Theme {
    const FONT_RANGE: RangeInclusive<f32> = 8.0..=64.0;
    const SIZE_RANGE: RangeInclusive<f32> = 0.0..=1000.0;

    /// The theme called `dark`, `light` or `high-contrast`.
    pub fn built_in(name: &str, density: Density) -> Option<Self> {
        let (_, text) = maquette_assets::THEMES
            .iter()
            .find(|(known, _)| *known == name)?;
        Self::from_ron(text, density).ok().map(|(theme, _)| theme)
    }

    /// Merges a file over the default theme, with a warning for each token that it cannot use.
    pub fn from_ron(text: &str, density: Density) -> Result<(Self, Vec<String>), ThemeError> {
        let mut theme = Self {
            colors: Colors::default(),
            fonts: FontSizes::default(),
            sizes: Sizes::default(),
            canvas: CanvasTheme::default(),
            density,
        };
        let density = match density {
            Density::Compact => "()",
            Density::Touch => maquette_assets::TOUCH_DENSITY,
        };
        let mut warnings = Vec::new();
        for layer in [
            maquette_assets::DEFAULT_THEME,
            density,
            text.trim_start_matches('\u{FEFF}'),
        ] {
            let value = ron::from_str(layer).map_err(|error| ThemeError {
                line: error.span.start.line,
                column: error.span.start.col,
                cause: error.code.to_string(),
            })?;
            theme.merge("", &value, &mut warnings);
        }
        Ok((theme, warnings))
    }

    /// The height of a row or a field, which grows with the font.
    pub fn row_height(&self) -> f32 {
        self.sizes
            .row_height
            .max((self.fonts.body * 1.35 + 6.0).round())
    }

    /// The height of a button, which grows with the font.
    pub fn button_height(&self) -> f32 {
        self.sizes
            .button_min_height
            .max((self.fonts.button * 1.35 + 8.0).round())
    }

    /// The side of a button that sits inside another control.
    pub fn small_target(&self) -> f32 {
        match self.density {
            Density::Compact => self.row_height() - 4.0,
            Density::Touch => self.row_height(),
        }
    }

    fn merge(&mut self, path: &str, value: &Value, warnings: &mut Vec<String>) {
        let is_group = matches!(
            path,
            "" | "ui"
                | "ui.colors"
                | "ui.fonts"
                | "ui.sizes"
                | "canvas"
                | "canvas.colors"
                | "canvas.sizes"
        );
        match value {
            Value::Map(entries) if is_group => {
                for (name, value) in entries.iter() {
                    let name = match name {
                        Value::String(name) => name,
                        _ => "?",
                    };
                    self.merge(
                        format!("{path}.{name}").trim_start_matches('.'),
                        value,
                        warnings,
                    );
                }
            }
            Value::Unit if is_group => {}
            _ if path.is_empty() => {
                warnings.push("a theme is written (ui: (…), canvas: (…))".to_owned())
            }
            _ if is_group => warnings.push(format!("`{path}` is ignored: write (name: value, …)")),
            _ => match self.set(path, value) {
                Some(Ok(())) => {}
                Some(Err(cause)) => warnings.push(format!("`{path}` keeps its default: {cause}")),
                None => warnings.push(format!("`{path}` is not a theme token")),
            },
        }
    }

    /// Returns `None` if there is no such token.
    fn set(&mut self, path: &str, value: &Value) -> Option<Result<(), String>> {
        let (group, name) = path.rsplit_once('.')?;
        Some(match group {
            "ui.colors" => read_color(value, self.colors.token(name)?),
            "ui.fonts" => read_length(value, Self::FONT_RANGE, self.fonts.token(name)?),
            "ui.sizes" => read_length(value, Self::SIZE_RANGE, self.sizes.token(name)?),
            "canvas.colors" => read_color(value, self.canvas.colors.token(name)?),
            "canvas.sizes" => read_length(value, Self::SIZE_RANGE, self.canvas.sizes.token(name)?),
            _ => return None,
        })
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self::built_in("dark", Density::Compact).expect("the built-in themes are valid")
    }
}

impl fmt::Display for ThemeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "line {}, column {}: {}",
            self.line, self.column, self.cause
        )
    }
}

impl Error for ThemeError {}

fn read_color(value: &Value, token: &mut Color) -> Result<(), String> {
    let Value::String(text) = value else {
        return Err("write a colour in quotes, as \"#RRGGBB\"".to_owned());
    };
    *token = text.parse()?;
    Ok(())
}

fn read_length(value: &Value, range: RangeInclusive<f32>, token: &mut f32) -> Result<(), String> {
    match value {
        Value::Number(number) if range.contains(&(number.into_f64() as f32)) => {
            *token = number.into_f64() as f32;
            Ok(())
        }
        _ => Err(format!(
            "write a number from {} to {}",
            range.start(),
            range.end()
        )),
    }
}
