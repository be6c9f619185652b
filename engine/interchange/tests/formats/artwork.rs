//! Text, pictures and effects in SVG, and the artwork that is kept as it came.

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::{Affine2, Mat2, UVec2, Vec3, vec2};
use maquette_geom::{Bitmap, Color};
use maquette_interchange::{Painting, artwork_as_shapes};
use maquette_scene::{Blend, Document, Kind, Loaded, NodeId, Spread};
use maquette_text::{Alignment, Flow};

use crate::{
    folder::{Folder, id_of, load, named, outline, refusal},
    svg::{drawing, shape},
};

const DEFINITIONS: &str = r##"<defs>
    <linearGradient id="ramp" x2=".3" spreadMethod="reflect"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></linearGradient>
    <radialGradient id="spot" fx=".3" fy=".7" fr=".1" href="#ramp"/>
    <pattern id="dots" width="5%" height="20" patternUnits="userSpaceOnUse"><circle cx="9" cy="9" r="7"/></pattern>
    <clipPath id="disc"><circle cx="100" cy="100" r="70"/></clipPath>
    <clipPath id="word"><text y="130" font-size="130" font-family="Inter">Hi</text></clipPath>
    <mask id="fade"><rect width="400" height="400" fill="url(#ramp)"/></mask>
    <filter id="soft" x="-.5" y="-.5" width="2" height="2" color-interpolation-filters="sRGB"><feGaussianBlur stdDeviation="6"/></filter>
    <filter id="drop" width="2" height="2"><feDropShadow dx="20" dy="9" stdDeviation="3" flood-color="#00f"/></filter>
    <filter id="built" width="2" height="2"><feFlood flood-opacity=".5"/><feComposite in2="SourceGraphic" operator="in"/>
      <feGaussianBlur stdDeviation="3"/><feOffset dx="9" dy="9" result="a"/><feComposite in="SourceGraphic" in2="a"/></filter>
    <filter id="rough"><feTurbulence baseFrequency=".05"/><feDisplacementMap in="SourceGraphic" scale="30"/></filter>
    <filter id="turn"><feColorMatrix type="hueRotate" values="90"/></filter>
    <marker id="tip" markerWidth="5" markerHeight="5"><rect width="9" height="9" fill="red"/></marker>
</defs>"##;

/// The SVG of a square with some more attributes.
fn square(attributes: &str) -> String {
    format!(r#"<rect id="it" x="30" y="40" width="140" height="120" {attributes}/>"#)
}

/// A red pixel beside a blue one.
fn two_pixels() -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let pixels = image::RgbImage::from_raw(2, 1, vec![255, 0, 0, 0, 0, 255]).unwrap();
    pixels.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

fn picture(attributes: &str) -> String {
    let file = STANDARD.encode(two_pixels());
    format!(
        r#"<image id="it" x="20" width="200" height="150" {attributes} href="data:image/png;base64,{file}"/>"#
    )
}

/// How resvg draws a file, without its having been a document.
fn drawn(text: &str) -> Bitmap {
    Painting::new(text)
        .unwrap()
        .draw(Affine2::IDENTITY, UVec2::splat(400))
        .unwrap()
}

#[track_caller]
fn assert_look_alike(a: &Bitmap, b: &Bitmap, case: &str) {
    let over_white =
        |it: &[u8], channel: usize| 255 - (255 - i32::from(it[channel])) * i32::from(it[3]) / 255;
    let differs = |(a, b): &(&[u8], &[u8])| {
        (0..3).any(|it| (over_white(a, it) - over_white(b, it)).abs() > 32)
    };
    let count = a
        .rgba()
        .chunks(4)
        .zip(b.rgba().chunks(4))
        .filter(differs)
        .count();
    assert!(count < 40, "{count} pixels differ in {case}");
    assert!(a.rgba().iter().any(|&it| it != 0), "{case} draws nothing");
}

#[test]
fn a_drawing_looks_the_same_after_any_number_of_round_trips() {
    let behind = r#"<circle cx="150" cy="150" r="80" fill="orange"/>"#;
    let cases = [
        (square(r#"fill="none" stroke="url(#ramp)" stroke-width="9" stroke-dasharray="20 7" stroke-dashoffset="4""#), "Shape"),
        (square(r#"fill="url(#spot)""#), "Shape"),
        (square(r#"fill="green" filter="url(#soft)" transform="rotate(10) scale(1.5)""#), "Shape"),
        (square(r#"fill="green" filter="url(#drop)" opacity=".6""#), "Shape"),
        (format!("{behind}{}", square(r#"fill="teal" style="mix-blend-mode:difference""#)), "Shape"),
        (format!(r#"<g id="it" opacity=".5">{behind}<rect width="150" height="150"/></g>"#), "Group"),
        (format!(r#"<g id="it" clip-path="url(#disc)" transform="translate(50)">{behind}</g>"#), "Group"),
        (format!(r#"<svg id="it" x="50" width="120" height="130">{behind}</svg>"#), "Group"),
        (r#"<path id="it" d="M20 20H200" stroke="black" stroke-width="8" marker-end="url(#tip)"/>"#.to_owned(), "Group"),
        (picture(r#"image-rendering="optimizeSpeed" transform="rotate(20)""#), "Picture"),
        (picture(r#"transform="skewX(20)""#), "Artwork"),
        (r#"<text id="it" x="200" y="90" font-family="Inter" font-size="60" text-anchor="middle" letter-spacing="4" stroke="red" stroke-width="6" paint-order="stroke">A&amp;B<tspan x="200" y="230">&lt;c&gt;</tspan></text>"#.to_owned(), "Text"),
        (r##"<path id="arc" d="M20 200Q200 0 380 200" fill="none"/><text id="it" font-family="Inter" font-size="40"><textPath href="#arc" startOffset="20%">Along it</textPath></text>"##.to_owned(), "Text"),
        (r#"<text id="it" y="90" font-family="Inter" font-size="60">Two <tspan fill="red">inks</tspan></text>"#.to_owned(), "Artwork"),
        (format!(r#"<g fill="url(#dots)" transform="scale(2)">{}</g>"#, square("")), "Artwork"),
        (square(r#"mask="url(#fade)" opacity=".8""#), "Artwork"), (square(r#"filter="url(#rough)""#), "Artwork"),
(r#"<text id="it" y="90" font-family="Inter" font-size="60" rotate="30">Tilt</text>"#.to_owned(), "Artwork"),
(square(r#"fill="red" filter="url(#built)""#), "Shape"),
(square(r#"fill="red" style="filter: drop-shadow(9px 9px 3px blue)""#), "Shape"),
        (square(r#"clip-path="url(#word)""#), "Artwork"),
        (square(r#"fill="none" stroke="red" stroke-width="9" transform="scale(2 1)""#), "Artwork"),
        (format!("{behind}{}", square(r#"fill="red" filter="url(#turn)" style="mix-blend-mode:multiply""#)), "Artwork"),
        (format!(r#"<g id="it" filter="url(#turn)">{behind}<rect display="none" width="99" height="99"/></g>"#), "Artwork"),
    ];
    for (body, kind) in cases {
        let text = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="400" height="400" viewBox="-5 0 500 500">{DEFINITIONS}{body}</svg>"#
        );
        let Loaded { document, notes } = load("a.svg", &text).unwrap();
        assert_eq!(
            (named(&document, "it").kind.name(), notes),
            (kind, Vec::new()),
            "{body}"
        );
        let folder = Folder::new();
        let (saved, _) = folder.round_trip(&document, "a.prop");
        let (once, notes) = folder.round_trip(&saved, "once.svg");
        let (twice, _) = folder.round_trip(&once, "twice.svg");
        assert_eq!(notes, [""; 0], "{body}");
        assert_eq!(
            [outline(&once), outline(&twice)],
            [outline(&document), outline(&document)],
            "{body}"
        );
        let [once, twice] = ["once.svg", "twice.svg"].map(|name| folder.text(name));
        assert_eq!(
            once.matches('<').count(),
            twice.matches('<').count(),
            "{twice}"
        );
        assert_look_alike(&drawn(&text), &drawn(&twice), &twice);
    }
}

#[test]
fn effects_and_paints_become_fields() {
    let open = |body: String| drawing(&format!("{DEFINITIONS}{body}")).document;
    let document = open(square(
        r#"filter="url(#drop)" style="mix-blend-mode:color-dodge""#,
    ));
    let effects = named(&document, "it").compositing;
    let shadow = effects.shadow.unwrap();
    assert_eq!(
        (effects.blend, shadow.color),
        (Blend::ColorDodge, Color::rgb(0x0000FF))
    );
    assert!((shadow.offset * 200.0).abs_diff_eq(vec2(20.0, -9.0), 1e-4));

    let document = open(square(
        r#"stroke="url(#spot)" stroke-dasharray="4 2" clip-path="url(#disc)""#,
    ));
    assert_eq!(outline(&document), "it[it, Clip]");
    assert!(named(&document, "Clip").is_clip());
    let stroked = document
        .subtree(NodeId::ROOT)
        .find_map(|id| document.node(id)?.as_shape())
        .unwrap();
    let gradient = stroked.stroke_gradient.as_ref().unwrap();
    assert!(
        gradient.spread == Spread::Reflect && gradient.focus.abs_diff_eq(vec2(-0.4, -0.4), 1e-5)
    );
    assert_eq!(*stroked.dash.as_ref().unwrap().lengths, [0.02, 0.01]);
}

#[test]
fn text_of_one_style_is_text_and_keeps_its_glyphs_without_its_font() {
    let document = drawing(r#"<text id="it" x="9" y="50" style="font: 600 20px Inter" text-anchor="end">One<tspan x="9" y="110">Three</tspan><tspan x="9" y="140">Four</tspan></text>"#).document;
    let text = named(&document, "it").as_text().unwrap();
    assert_eq!(
        (&*text.content, text.weight, text.align),
        ("One\n\nThree\nFour", 600, Alignment::End)
    );
    assert_eq!(
        ((text.size * 200.0).round(), text.line_height, &text.flow),
        (20.0, 1.5, &Flow::Free)
    );

    let elsewhere =
        maquette_scene::to_text(&document, None).replace(r#"font: "Inter""#, r#"font: "Gone""#);
    let elsewhere = load("a.prop", elsewhere).unwrap().document;
    assert_eq!(named(&elsewhere, "it").as_text().unwrap().font, "Gone");
    assert_eq!(
        shape(&elsewhere, "it").outline.path(),
        shape(&document, "it").outline.path()
    );
}

#[test]
fn words_stay_words_wherever_they_are_written() {
    const WORDS: &str = r#"</text><script>"url(#turn)" & ]]>"#;
    let escaped = WORDS
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    let text = |more: &str| format!(r#"<text y="20" font-family="Inter" {more}>{escaped}</text>"#);
    let document = drawing(&format!(
        r#"{DEFINITIONS}<g id="turn"/>{}{}"#,
        text(""),
        text(r#"filter="url(#turn)" onload="run()""#)
    ))
    .document;
    let folder = Folder::new();
    folder.round_trip(&document, "b.svg");
    let file = folder.text("b.svg");
    let xml = roxmltree::Document::parse(&file).unwrap();
    assert_eq!(
        xml.descendants()
            .filter(|it| it.is_text() && it.text() == Some(WORDS))
            .count(),
        2
    );
    assert!(
        !file.contains("<script") && !file.contains("onload"),
        "{file}"
    );
}

#[test]
fn inkscapes_layers_units_and_metadata_are_saved_back() {
    let text = r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
        xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd" xmlns:dc="http://purl.org/dc/elements/1.1/"
        width="100mm" height="50mm" viewBox="0 0 100 50" inkscape:version="1.3">
      <sodipodi:namedview id="view"><sodipodi:guide position="10,20"/></sodipodi:namedview>
      <metadata><dc:creator>Ada &amp; Co</dc:creator></metadata>
      <defs><linearGradient id="swatch" inkscape:swatch="solid"><stop stop-color="red"/></linearGradient></defs>
      <g id="layer1" inkscape:groupmode="layer" inkscape:label="Back" sodipodi:insensitive="true" style="display:none"/>
      <g id="layer2" inkscape:groupmode="layer" inkscape:label="Front">
        <rect id="r" x="10" y="10" width="30" height="20"><title>A door</title></rect>
        <path id="star" sodipodi:type="star" sodipodi:cx="5" d="M0 0H9V9Z"/></g></svg>"##;
    let folder = Folder::new();
    let Loaded {
        mut document,
        notes,
    } = folder.write("a.svg", text).open("a.svg").unwrap();
    assert_eq!(
        (&*outline(&document), notes),
        ("-Back, Front[r, star]", Vec::new())
    );
    let front = id_of(&document, "Front");
    document
        .alter(|tx| tx.edit(&front.into(), |node| node.name = "Top".to_owned()))
        .unwrap();

    let notes = maquette_interchange::draft(&document, &folder.path("a.svg"))
        .unwrap()
        .write()
        .unwrap();
    assert_eq!(
        notes,
        ["Inkscape's stars, arcs and path effects became plain paths (line 10)."]
    );
    let file = folder.text("a.svg");
    for kept in [
        r#"width="100mm" height="50mm" viewBox="0 0 100 50" inkscape:version="1.3""#,
        r#"<sodipodi:guide position="10,20"/>"#,
        "<dc:creator>Ada &amp; Co</dc:creator>",
        r#"id="swatch""#,
        r#"<g id="layer1" inkscape:label="Back" inkscape:groupmode="layer" sodipodi:insensitive="true" display="none""#,
        r#"<g id="layer2" inkscape:label="Top" inkscape:groupmode="layer""#,
        r#"width="30" height="20"><title>A door</title></rect>"#,
    ] {
        assert!(file.contains(kept), "{kept} is not in {file}");
    }
    assert!(!file.contains("sodipodi:cx"));
    assert_look_alike(&drawn(text), &drawn(&file), &file);
}

#[test]
fn only_pictures_in_the_drawings_own_folder_are_read() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("art")).unwrap();
    folder
        .write("private.png", two_pixels())
        .write("art/my own.png", two_pixels());
    for (link, kind, note) in [
        ("my%20own.png", "Picture", "Linked pictures were copied"),
        ("../private.png", "Artwork", "Pictures outside"),
        (
            "https://example.invalid/a.png",
            "Artwork",
            "Pictures on a network",
        ),
    ] {
        let text = format!(
            r#"<svg width="9" height="9"><image id="it" width="9" height="9" href="{link}"/></svg>"#
        );
        let Loaded { document, notes } = folder.write("art/a.svg", text).open("art/a.svg").unwrap();
        assert!(
            named(&document, "it").kind.name() == kind && notes[0].starts_with(note),
            "{notes:?}"
        );
        folder.round_trip(&document, "art/b.svg");
        assert_eq!(folder.text("art/b.svg").contains(link), kind == "Artwork");
        if kind == "Picture" {
            assert!(maquette_interchange::save(&document, &folder.path("art/my own.png")).is_err());
        }
    }
}

#[test]
fn a_filter_or_a_pattern_of_absurd_size_is_refused_with_its_place() {
    let kernel = "1 ".repeat(300 * 300);
    for (definition, user, cause) in [
        (
            r#"<filter id="x" width="1e6" height="1e6"><feFlood/></filter>"#.to_owned(),
            "filter",
            "this filter's region is 400000000 px across",
        ),
        (
            format!(
                r#"<filter id="x" width="4" height="4"><feConvolveMatrix order="300" kernelMatrix="{kernel}"/></filter>"#
            ),
            "filter",
            "too long",
        ),
        (
            r#"<pattern id="x" width="999" height="999"><rect width="9" height="9"/></pattern>"#
                .to_owned(),
            "fill",
            "too much memory",
        ),
    ] {
        let text = format!(
            "<svg width=\"400\" height=\"400\">{definition}\n<rect width=\"400\" height=\"400\" {user}=\"url(#x)\"/></svg>"
        );
        let error = refusal("a.svg", text);
        assert!(
            error.starts_with("a.svg, line 2, column 1: ") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn artwork_that_is_broken_apart_says_what_it_loses() {
    let document = drawing(&format!("{DEFINITIONS}{}", square(r#"mask="url(#fade)""#))).document;
    let Kind::Artwork(artwork) = &named(&document, "it").kind else {
        panic!()
    };
    let Loaded { document, notes } = artwork_as_shapes(artwork, Mat2::IDENTITY).unwrap();
    assert_eq!(outline(&document), "Rectangle 1");
    assert!(
        named(&document, "Rectangle 1")
            .transform
            .translation
            .abs_diff_eq(Vec3::ZERO, 1e-6)
    );
    assert!(
        notes.len() == 1 && notes[0].starts_with("Masks were left out"),
        "{notes:?}"
    );
}

#[test]
fn other_formats_carry_artwork_and_pictures_or_say_what_they_lose() {
    let body = format!(
        r#"{DEFINITIONS}{}{}<circle r="40" filter="url(#soft)"/>"#,
        square(r#"fill="url(#dots)""#),
        picture("")
    );
    let document: Document = drawing(&body).document;
    let folder = Folder::new();
    let notes_of = |name| {
        maquette_interchange::save(&document, &folder.path(name))
            .unwrap()
            .join(" ")
    };
    for (name, expected) in [
        ("a.gltf", &["Artwork became pictures", "Blurs, shadows"][..]),
        ("a.obj", &["Artwork became pictures", "Blurs, shadows"]),
        (
            "a.json",
            &["Pictures and artwork are only in the PNG", "Blurs, shadows"],
        ),
        (
            "a.tmx",
            &["Pictures and artwork were left out", "Blurs, shadows"],
        ),
    ] {
        let notes = notes_of(name);
        assert!(
            expected.iter().all(|it| notes.contains(it)),
            "{name}: {notes}"
        );
    }
    let model: serde_json::Value = serde_json::from_str(&folder.text("a.gltf")).unwrap();
    assert_eq!(model["images"].as_array().unwrap().len(), 2);
    assert_eq!(notes_of("a.png"), "");
    assert!(!notes_of("a.tscn").contains("Blurs") && folder.text("a.tscn").contains("Sprite2D"));
}

#[test]
fn tileds_text_objects_are_text_and_are_saved_as_they_were_but_for_edits() {
    let object = r##"   <text fontfamily="Inter" pixelsize="20" wrap="1" color="#ff0000" halign="center">Mind the gap</text>"##;
    let map = format!(
        "<map version=\"1.10\" orientation=\"orthogonal\" width=\"9\" height=\"9\" tilewidth=\"16\" tileheight=\"16\" nextlayerid=\"2\" nextobjectid=\"2\">\n <objectgroup id=\"1\" name=\"Signs\">\n  <object id=\"1\" name=\"Sign\" x=\"8\" y=\"16\" width=\"90\" height=\"60\">\n{object}\n  </object>\n </objectgroup>\n</map>\n"
    );
    let folder = Folder::new();
    let Loaded {
        mut document,
        notes,
    } = folder.write("a.tmx", &map).open("a.tmx").unwrap();
    let text = named(&document, "Sign").as_text().unwrap();
    assert_eq!(
        (text.layout().lines.len(), text.align, notes),
        (2, Alignment::Middle, Vec::new())
    );
    assert_eq!(shape(&document, "Sign").fill, Some(Color::rgb(0xFF0000)));
    assert_eq!(folder.changed_lines(&document, "a.tmx"), [""; 0]);

    let sign = id_of(&document, "Sign").into();
    for (key, value) in [("text", "A < B"), ("font_weight", "Bold")] {
        document
            .alter(|tx| tx.set_field(&sign, key, &maquette_scene::Value::Text(value.into())))
            .unwrap();
    }
    let (saved, notes) = folder.round_trip(&document, "a.tmx");
    assert_eq!(
        (named(&saved, "Sign").as_text(), notes),
        (named(&document, "Sign").as_text(), Vec::new())
    );
}

#[test]
fn saving_back_names_what_changes_no_pixel_and_what_has_left_the_page() {
    let text = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" preserveAspectRatio="none" stroke="currentColor">
        <!-- Free to use with credit. -->
        <rect id="r" class="button" x="4" y="4" width="8" height="8"/></svg>"#;
    let folder = Folder::new();
    let mut document = folder.write("a.svg", text).open("a.svg").unwrap().document;
    let notes = |document: &_| {
        maquette_interchange::draft(document, &folder.path("a.svg"))
            .unwrap()
            .notes
            .join(" ")
    };
    let before = notes(&document);
    for what in [
        "Comments",
        "currentColor",
        "Class names",
        "preserveAspectRatio",
    ] {
        assert!(before.contains(what), "{what}: {before}");
    }
    let rect = id_of(&document, "r");
    document
        .alter(|tx| tx.edit(&rect.into(), |node| node.transform.translation.x += 1.0))
        .unwrap();
    assert!(!before.contains("outside its page") && notes(&document).contains("outside its page"));
}

#[test]
fn text_from_right_to_left_ends_at_its_place_with_its_full_stop_on_the_left() {
    let line = |attributes: &str, words: &str| {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="400" height="400"><text x="300" y="90" font-size="60" font-family="Inter" {attributes}>{words}</text></svg>"#
        )
    };
    let expected = drawn(&line(r#"text-anchor="end""#, "!Hello"));
    for attributes in [
        r#"direction="rtl""#,
        r#"style="direction:rtl" text-anchor="start""#,
    ] {
        let folder = Folder::new();
        let document = folder
            .write("a.svg", line(attributes, "Hello!"))
            .open("a.svg")
            .unwrap()
            .document;
        maquette_interchange::draft(&document, &folder.path("a.svg"))
            .unwrap()
            .write()
            .unwrap();
        assert_look_alike(&drawn(&folder.text("a.svg")), &expected, attributes);
    }
}

#[test]
fn a_saved_drawing_has_its_gradients_names_its_lines_roles_and_a_fallback_font() {
    let text = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd" width="400" height="400">
        <linearGradient id="ramp"><stop stop-color="red"/><stop offset="1"/></linearGradient><radialGradient id="spot" href="#ramp"/>{}<text id="words" font-family="Inter"><tspan sodipodi:role="line" x="9" y="40">Hi</tspan></text></svg>"##,
        square(r#"fill="url(#spot)" style="stroke:url('#ramp')""#)
    );
    let folder = Folder::new();
    folder.write("a.svg", &text);
    for _ in 0..2 {
        let document = folder.open("a.svg").unwrap().document;
        assert_eq!(named(&document, "words").as_text().unwrap().font, "Inter");
        maquette_interchange::draft(&document, &folder.path("a.svg"))
            .unwrap()
            .write()
            .unwrap();
        let file = folder.text("a.svg");
        for kept in [
            r#"fill="url(#spot)" stroke="url(#ramp)""#,
            r#"sodipodi:role="line""#,
            ", sans-serif",
        ] {
            assert!(file.contains(kept), "{kept} is not in {file}");
        }
    }
}
