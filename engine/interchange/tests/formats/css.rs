//! The CSS of drawings: the cascade, colours, transforms and the ways of painting a stroke.

use maquette_geom::Color;
use maquette_interchange::save;
use maquette_scene::{Document, Kind, NodeId};

use crate::{
    folder::{Folder, assert_same_boxes, boxes, outline},
    svg::{drawing, shape},
};

const BAR: &str = r#"x="20" y="40" width="40" height="10""#;

/// A drawing that must open with no notes. `BAR` in its body stands for a rectangle's geometry.
#[track_caller]
fn clean(body: &str) -> Document {
    let loaded = drawing(&body.replace("BAR", BAR));
    assert_eq!(loaded.notes, [""; 0], "{body}");
    loaded.document
}

fn fills(document: &Document) -> String {
    let fill = |id| match &document.node(id)?.kind {
        Kind::Shape(shape) => Some(shape.fill?.to_string()),
        _ => None,
    };
    Vec::from_iter(document.subtree(NodeId::ROOT).filter_map(fill)).join(" ")
}

#[test]
fn every_way_of_writing_a_colour_is_read() {
    for (color, expected) in [
        ("light-dark(rgb(242, 193, 78), rgb(70, 50, 0))", "#F2C14E"),
        ("RebeccaPurple", "#663399"),
        ("darkgrey", "#A9A9A9"),
        ("hsl(120, 200%, 25%)", "#008000"),
        ("rgba(0, 127, 0, 40%)", "#007F0066"),
        ("#f008", "#FF000088"),
        ("rgb(100% 0% 20% / 0.4)", "#FF003366"),
        ("hsl(0.5turn 100% 50%)", "#00FFFF"),
        ("hwb(120 20% 20%)", "#33CC33"),
        ("lab(54.29 80.8 69.89)", "#FF0000"),
        ("lch(29.568 131.2 301.36)", "#0000FF"),
        ("oklab(0.62796 0.22486 0.12585)", "#FF0000"),
        ("oklch(45.2% 0.3132 264.05)", "#0000FF"),
        ("color(srgb-linear 0.2 0.05 0)", "#7C3F00"),
        ("color(display-p3 0 1 0)", "#00FF00"),
        ("color-mix(in srgb, red 20%, blue)", "#3300CC"),
        ("color-mix(in hsl longer hue, red, blue)", "#00FF00"),
        (
            "color-mix(in srgb, currentColor 40%, transparent)",
            "#00FF0066",
        ),
        ("rgb(from #102030 b g calc(r * 2))", "#302020"),
        ("hsl(from red calc(h + 120) s l / 0.2)", "#00FF0033"),
        ("rgb(calc(10 + 2 * 3), 0, min(50, 255))", "#100032"),
        ("currentcolor", "#00FF00"),
        ("Canvas", "#FFFFFF"),
        ("url(#gone) oklch(1 0 0)", "#FFFFFF"),
        ("var(--none, var(--ink))", "#123456"),
        ("rgb(var(--parts) / 100%)", "#010203"),
        ("var(--none)", "#ABCDEF"),
    ] {
        for shape in [
            format!(r#"<rect BAR fill="red" style="fill: {color}"/>"#),
            format!(r#"<style>rect {{ fill: {color} }}</style><rect BAR fill="red"/>"#),
            format!(r#"<rect BAR fill="{color}"/>"#),
        ] {
            let around = "--ink: #123456; --parts: 1 2 3; color: hsl(120 100 50); fill: #abcdef";
            let document = clean(&format!(r#"<g style="{around}">{shape}</g>"#));
            assert_eq!(fills(&document), expected, "{shape}");
        }
    }
}

#[test]
fn the_rule_that_a_browser_would_apply_wins() {
    for sheet in [
        ":root { --a: lime } rect { fill: var(--a) }",
        "svg { --b: var(--a); --a: lime; --c: var(--c) } .b { fill: var(--c, var(--b)) }",
        "rect { fill: lime } @media (prefers-color-scheme: dark) { rect { fill: red } }",
        "@media screen and (prefers-color-scheme: light) { rect { fill: lime } }",
        "@media print, (300px &lt;= width &lt; 500px) { rect { fill: lime } }",
        "rect { fill: lime } @media (max-width: 399px), not all { rect { fill: red } }",
        "@supports (fill: red) { @media not print { rect { fill: lime } } }",
        "rect { fill: lime } @layer base { #a { fill: red } }",
        "#a { fill: lime } .b { fill: red } rect:hover { fill: red !important }",
        "rect { fill: lime !important } #a { fill: red }",
        "g { fill: red; &amp; > .b { fill: lime } }",
        "g > :not(.c):last-child { fill: lime } :where(#a) { fill: red }",
        "defs ~ rect:nth-child(2n):first-of-type[class^='b'] { fill: lime }",
        "/* } */ rect { content: '}'; FILL: lime; }",
        "rect { color-scheme: only dark; fill: light-dark(red, lime) }",
    ] {
        let body = format!(r#"<style>{sheet}</style><g><defs/><rect id="a" class="b" BAR/></g>"#);
        let document = clean(&body);
        assert_eq!(fills(&document), "#00FF00", "{sheet}");
    }
    let fallback = drawing(r#"<rect width="9" height="9" style="fill: lime; fill: future(1)"/>"#);
    assert_eq!(fills(&fallback.document), "#00FF00");
}

#[test]
fn each_use_gives_its_copy_its_own_variables() {
    let document = clean(
        r##"<symbol id="icon"><rect BAR style="fill: var(--ink, black)"/></symbol>
            <defs><use id="pair" href="#icon"/></defs>
            <use href="#icon" style="--ink: red"/><use href="#icon"/>
            <g style="--ink: blue"><use href="#pair"/></g>"##,
    );
    assert_eq!(fills(&document), "#FF0000 #000000 #0000FF");
}

#[test]
fn a_css_transform_places_a_shape_as_the_attribute_would() {
    let placed = |body: &str| boxes(&drawing(&body.replace("BAR", BAR)).document);
    let centred = "transform-box: fill-box; transform-origin: center";
    for (style, attribute) in [
        (
            "transform: rotate(90deg); transform-origin: 40px 45px",
            "rotate(90 40 45)",
        ),
        (
            "transform: rotate(.25turn); transform-origin: 50% top",
            "rotate(90 200 0)",
        ),
        (
            "transform: translate(1in, 10%) scale(50%)",
            "translate(96 40) scale(.5)",
        ),
        (
            "transform: translateX(calc(50% - 2em))translateY(3pt)",
            "translate(168 4)",
        ),
        (
            "transform: skewX(50grad) scale3d(2, 3, 4)",
            "skewX(45) scale(2 3)",
        ),
        (
            "transform: rotateY(180deg) translate3d(5px, 6px, 7px)",
            "scale(-1 1) translate(5 6)",
        ),
        (
            "scale: 2 3; rotate: 90deg; translate: 7px",
            "translate(7) rotate(90) scale(2 3)",
        ),
        ("transform: none", ""),
        (
            &format!("{centred}; transform: rotate(90deg)"),
            "rotate(90 40 45)",
        ),
        (centred, "translate(40 45) scale(3) translate(-40 -45)"),
        (
            "transform-box: fill-box; transform: translate(100%, -50%)",
            "translate(40 -5)",
        ),
        (
            "transform-box: stroke-box; transform-origin: bottom right; transform: rotate(90deg)",
            "rotate(90 62 52)",
        ),
    ] {
        let bar = |attributes: &str| {
            format!(r#"<g stroke="red" stroke-width="4"><rect BAR {attributes}/></g>"#)
        };
        let expected = placed(&bar(&format!(r#"transform="{attribute}""#)));
        let own = if style.contains("scale:") {
            ""
        } else {
            r#"transform="scale(3)""#
        };
        let inline = bar(&format!(r#"{own} style="{style}""#));
        for body in [
            inline,
            format!("<style>rect {{ {style} }}</style>{}", bar(own)),
        ] {
            assert_same_boxes(&placed(&body), &expected);
        }
    }
}

#[test]
fn a_groups_box_holds_its_children_as_their_own_boxes_place_them() {
    let document = clean(
        r##"<style>.a { transform-box: fill-box; transform: translate(100%, 100%) }</style>
            <defs><g id="b" class="a"><rect class="a" BAR/><rect BAR/></g></defs><use href="#b"/>"##,
    );
    let expected = clean(
        r#"<g transform="translate(80 20)"><rect transform="translate(40 10)" BAR/><rect BAR/></g>"#,
    );
    assert_same_boxes(&boxes(&document), &boxes(&expected));
}

#[test]
fn a_stroke_that_does_not_scale_keeps_its_width_on_the_page() {
    let stroke = r#"stroke="red" stroke-width="2" vector-effect="non-scaling-stroke""#;
    for body in [
        format!(r#"<g transform="scale(10 3)"><rect id="Path 1" BAR {stroke}/></g>"#),
        format!(
            r##"<defs><rect id="a" BAR {stroke}/></defs><use href="#a" transform="scale(5)"/>"##
        ),
    ] {
        assert_eq!(shape(&clean(&body), "Path 1").pen.width, 0.01);
    }
}

#[test]
fn every_paint_order_shows_what_it_should() {
    let marker = r#"<marker id="m" overflow="visible" markerUnits="userSpaceOnUse">
                    <circle r="15" fill="lime"/></marker>"#;
    let [fill, stroke, dot] = [0xFFCC00, 0x0000CC, 0x00FF00].map(Color::rgb);
    // The colours are those of the stroke's inner half, of that half at the marker, and of the
    // fill at the marker.
    for (order, expected) in [
        ("normal", [stroke, dot, dot]),
        ("stroke", [fill, dot, dot]),
        ("markers", [stroke, stroke, fill]),
        ("markers stroke", [fill, fill, fill]),
        ("fill markers stroke", [stroke, stroke, dot]),
        ("stroke markers fill", [fill, fill, fill]),
    ] {
        let document = clean(&format!(
            r##"{marker}<g style="paint-order: {order}"><path id="a" d="M25 25H75V75H25Z" fill="#fc0"
                stroke="#00c" stroke-width="10" marker-start="url(#m)"/></g><rect width="1" height="1"/>"##
        ));
        let folder = Folder::new();
        save(&document, &folder.path("a.png")).unwrap();
        let picture = image::open(folder.path("a.png")).unwrap().into_rgba8();
        let colors = [(27, 50), (27, 27), (32, 32)].map(|(x, y)| Color(picture.get_pixel(x, y).0));
        assert_eq!(colors, expected, "{order}");
    }
    let document = clean(r#"<rect id="a" BAR stroke="red" paint-order="stroke"/>"#);
    assert_eq!(outline(&document), "a[a stroke, a fill]");
}

#[test]
fn css_that_grows_without_bound_is_left_out() {
    let doubling = (1..60).map(|n| format!("--v{n}: var(--v{0}) var(--v{0});", n - 1));
    for sheet in [
        format!(
            "rect {{ --v0: red; {} fill: var(--v59) }}",
            String::from_iter(doubling)
        ),
        format!(
            "rect {{ fill: {}red{} }}",
            "light-dark(".repeat(9999),
            ",red)".repeat(9999)
        ),
        format!(
            "a {{ {} fill: red {} }}",
            "&amp; &amp; {".repeat(30),
            "}".repeat(30)
        ),
    ] {
        let body = format!("<style>{sheet}</style><rect {BAR}/>");
        assert_eq!(fills(&drawing(&body).document), "#000000");
    }
}
