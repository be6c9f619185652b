//! Transforms, with their units, origins and reference boxes.

use glam::{DMat4, DVec2, DVec3, DVec4, dvec2};

use super::{
    cascade::{Attributes, Inherited},
    number::Units,
    syntax::{function, split, words},
};

/// The properties that make up an element's transform, in the order in which they are multiplied.
const PROPERTIES: [&str; 4] = ["translate", "rotate", "scale", "transform"];

/// The bounds of an element that its origin and its percentages refer to.
#[derive(Clone, Copy)]
pub enum ReferenceBox {
    Fill,
    Stroke,
}

/// Replaces all that decides an element's transform with one `transform`, as usvg reads it.
/// `measure` gives the corner and the size of a box. Without one, there is no transform.
pub fn apply(
    attributes: &mut Attributes,
    inherited: &Inherited,
    measure: impl FnOnce(ReferenceBox) -> Option<[DVec2; 2]>,
) {
    let (origin, reference) = (
        attributes.remove("transform-origin"),
        attributes.remove("transform-box"),
    );
    let values = PROPERTIES.map(|name| Some((name, attributes.remove(name)?)));
    if values.iter().all(Option::is_none) {
        return;
    }
    let bounds = match reference.as_deref() {
        Some("fill-box" | "content-box") => measure(ReferenceBox::Fill),
        Some("stroke-box" | "border-box") => measure(ReferenceBox::Stroke),
        _ => Some([DVec2::ZERO, inherited.viewport]),
    };
    let Some([corner, size]) = bounds else { return };
    let reader = Reader {
        units: inherited.colors.units,
        size,
    };
    let origin = origin.and_then(|origin| reader.origin(&origin.to_ascii_lowercase()));
    let origin = corner.extend(0.0) + origin.unwrap_or_default();
    let matrices = (values.iter().flatten()).filter_map(|(name, it)| reader.property(name, it));
    let matrix = DMat4::from_translation(origin)
        * matrices.product::<DMat4>()
        * DMat4::from_translation(-origin);
    let [x, y, at] = [matrix.x_axis, matrix.y_axis, matrix.w_axis];
    let text = format!("matrix({} {} {} {} {} {})", x.x, x.y, y.x, y.y, at.x, at.y);
    attributes.insert("transform", text.into());
}

/// Whether a value is one that `transform`, `translate`, `rotate` or `scale` can have.
pub fn is_valid(property: &str, value: &str, units: Units) -> bool {
    let size = DVec2::ONE;
    Reader { units, size }.property(property, value).is_some()
}

struct Reader {
    units: Units,
    /// The size of the reference box.
    size: DVec2,
}

impl Reader {
    fn property(&self, name: &str, value: &str) -> Option<DMat4> {
        if name == "transform"
            && let Ok(svgtypes::Transform { a, b, c, d, e, f }) = value.parse()
        {
            return Some(flat_matrix([a, b, c, d, e, f]));
        }
        let value = value.to_ascii_lowercase();
        match (name, &words(&value)[..]) {
            (_, ["none"]) => Some(DMat4::IDENTITY),
            ("transform", calls) => {
                let calls = calls.iter().filter(|&&call| call != ",").map(|call| {
                    let (name, arguments) = function(call)?;
                    self.call(name, &split(arguments, ','))
                });
                calls.product()
            }
            ("rotate", [axis @ ("x" | "y" | "z"), angle] | [angle, axis @ ("x" | "y" | "z")]) => {
                self.call(&format!("rotate{axis}"), &[angle])
            }
            (_, arguments @ [_, _, _, ..]) => self.call(&format!("{name}3d"), arguments),
            (_, arguments) => self.call(name, arguments),
        }
    }

    fn call(&self, name: &str, arguments: &[&str]) -> Option<DMat4> {
        let whole = |place: usize| match (name, place) {
            ("translatey", _) | ("translate" | "translate3d", 1) => self.size.y,
            _ if name.starts_with("translate") => self.size.x,
            _ => 1.0,
        };
        let numbers = arguments.iter().enumerate();
        let numbers = numbers.map(|(place, text)| self.units.evaluate(text, whole(place)));
        let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
        let translate = |x, y, z| DMat4::from_translation(DVec3::new(x, y, z));
        let scale = |x, y, z| DMat4::from_scale(DVec3::new(x, y, z));
        let rotate = |axis: DVec3, angle: f64| {
            (axis.try_normalize()).map_or(DMat4::IDENTITY, |axis| {
                DMat4::from_axis_angle(axis, angle.to_radians())
            })
        };
        let skew = |x: f64, y: f64| {
            flat_matrix([
                1.0,
                y.to_radians().tan(),
                x.to_radians().tan(),
                1.0,
                0.0,
                0.0,
            ])
        };
        Some(match (name, &numbers[..]) {
            ("matrix", _) => flat_matrix(numbers.try_into().ok()?),
            ("matrix3d", _) => DMat4::from_cols_array(&numbers.try_into().ok()?),
            ("translate" | "translatex", &[x]) => translate(x, 0.0, 0.0),
            ("translatey", &[y]) => translate(0.0, y, 0.0),
            ("translatez", &[z]) => translate(0.0, 0.0, z),
            ("translate", &[x, y]) => translate(x, y, 0.0),
            ("translate3d", &[x, y, z]) => translate(x, y, z),
            ("scale", &[both]) => scale(both, both, 1.0),
            ("scalex", &[x]) => scale(x, 1.0, 1.0),
            ("scaley", &[y]) => scale(1.0, y, 1.0),
            ("scalez", &[z]) => scale(1.0, 1.0, z),
            ("scale", &[x, y]) => scale(x, y, 1.0),
            ("scale3d", &[x, y, z]) => scale(x, y, z),
            ("rotate" | "rotatez", &[angle]) => rotate(DVec3::Z, angle),
            ("rotatex", &[angle]) => rotate(DVec3::X, angle),
            ("rotatey", &[angle]) => rotate(DVec3::Y, angle),
            ("rotate3d", &[x, y, z, angle]) => rotate(DVec3::new(x, y, z), angle),
            ("skew" | "skewx", &[x]) => skew(x, 0.0),
            ("skewy", &[y]) => skew(0.0, y),
            ("skew", &[x, y]) => skew(x, y),
            // Browsers, too, draw the shapes within a drawing without perspective.
            ("perspective", [_]) => DMat4::IDENTITY,
            _ => return None,
        })
    }

    /// The origin, from the corner of the reference box.
    fn origin(&self, value: &str) -> Option<DVec3> {
        let (x, y, z) = match words(value)[..] {
            [x] => (x, "center", "0"),
            [x, y] => (x, y, "0"),
            [x, y, z] => (x, y, z),
            _ => return None,
        };
        let is_swapped = matches!(x, "top" | "bottom") || matches!(y, "left" | "right");
        let (x, y) = if is_swapped { (y, x) } else { (x, y) };
        let length = |text, whole| match text {
            "left" | "top" => Some(0.0),
            "center" => Some(whole / 2.0),
            "right" | "bottom" => Some(whole),
            _ => self.units.evaluate(text, whole),
        };
        Some(dvec2(length(x, self.size.x)?, length(y, self.size.y)?).extend(length(z, 0.0)?))
    }
}

fn flat_matrix([a, b, c, d, e, f]: [f64; 6]) -> DMat4 {
    DMat4::from_cols(
        DVec4::new(a, b, 0.0, 0.0),
        DVec4::new(c, d, 0.0, 0.0),
        DVec4::Z,
        DVec4::new(e, f, 0.0, 1.0),
    )
}
