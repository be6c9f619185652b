//! `maquette render`.

use std::path::Path;

use glam::{Vec2, Vec3};
use maquette_draw::{
    Body, Clipped, Damage, Fonts, Frame, Item, Motion, Primitive, RenderScene, SceneView, Shading,
    ViewId,
};
use maquette_geom::{Bitmap, Camera, Color, Rect, Viewpoint};
use maquette_interchange::{drawing_page, map_page};
use maquette_render::Renderer;
use maquette_scene::{
    Document, FileError, Graph, Outputs, PIXELS_PER_METRE, Slot, Workspace, is_same_file,
    load_image,
};
use maquette_shell::{Config, HeadlessDriver};
use maquette_ui::Theme;
use maquette_workbench::{
    formats::{Embeds, Formats},
    panes::home_camera,
    scene_sync::{is_dark, render_scene_for},
};

use crate::{
    cli::RenderOptions,
    clips::Namesakes,
    convert::read_and_warn,
    outcome::{Answer, Outcome, say},
    output::OutputOptions,
    picture::{FAINT, MARK, difference, encode_png, write_png},
};

/// How much of the picture the scene takes up.
const FILL: f32 = 0.94;

/// The factors from metres to the pixels of a map, whose Y runs down.
const PIXELS_FROM_METRES: Vec2 = Vec2::new(PIXELS_PER_METRE, -PIXELS_PER_METRE);

pub fn run(
    formats: &Formats,
    mut theme: Theme,
    options: &RenderOptions,
    output_options: OutputOptions,
) -> Outcome {
    let document = read_and_warn(formats, &options.file)?;
    output_options.check(formats, &document, &options.output, Embeds::RENDER)?;
    let outputs = Outputs::new(&document, &options.output)?;
    if (options.compare.as_ref()).is_some_and(|golden| is_same_file(golden, &options.output)) {
        let cause = "it is also the reference, so it is not replaced: choose another name";
        return Err(FileError::new(&options.output, cause).into());
    }
    let golden = options
        .compare
        .as_deref()
        .map(|path| load_image(path).content)
        .transpose()?;
    let size = (options.size.as_vec2() * options.scale).round().as_uvec2();
    let graph = Graph::new(&document);
    let clips = options
        .clip
        .as_deref()
        .map(|name| Namesakes::find(&document, &graph, name));
    let clips = clips
        .transpose()
        .map_err(|cause| FileError::new(&options.file, cause))?;
    let graph = clips
        .as_ref()
        .map_or(graph, |clips| clips.graph_at(&document, options.time));
    let background = &mut theme.canvas.colors.background;
    *background = options
        .background
        .or(is_dark(&graph).then_some(Color::WHITE))
        .unwrap_or(*background);

    let mut renderer = Renderer::headless()?;
    if options.ui {
        let mut driver = HeadlessDriver::new(
            formats.clone(),
            Config {
                theme,
                ..Config::default()
            },
            size,
            options.scale,
        );
        driver.open(&options.file)?;
        if let Some(mode) = &options.mode {
            let name = format!("mode.{}", mode.to_lowercase());
            driver
                .run(&name, "")
                .map_err(|cause| format!("cannot show the mode `{mode}`: {cause}"))?;
        }
        if let Some((clips, name)) = clips.as_ref().zip(options.clip.as_ref()) {
            show_clip(&mut driver, clips, name, options.time)?;
        }
        renderer.render(&driver.editor.frame())?;
    } else {
        let camera = match &options.camera {
            Some(name) => {
                camera_named(&graph, name).map_err(|cause| FileError::new(&options.file, cause))?
            }
            None if options.page => {
                let cause = "it has no page: only SVG drawings and Tiled maps do";
                let page = drawing_page(&document).or_else(|| map_page(&graph));
                camera_on(
                    &document,
                    page.ok_or_else(|| FileError::new(&options.file, cause))?,
                    size.as_vec2(),
                )
            }
            None => {
                let hull = clips.map_or_else(
                    || graph.hull(Slot::ROOT).collect(),
                    |clips| clips.hull(&document),
                );
                camera_for(&document, &graph, hull, size.as_vec2())
            }
        };
        let viewpoint = Viewpoint::new(camera, Rect::new(Vec2::ZERO, size.as_vec2()));
        let mut render_scene = render_scene_for(formats.registry, &graph, viewpoint);
        if options.camera.is_some() {
            remove_markers(&mut render_scene);
        }
        draw_scene(
            &mut renderer,
            SceneView {
                id: ViewId(0),
                viewpoint,
                render_scene: &render_scene,
                background: *background,
                grid: None,
                motion: Motion::Still,
                shading: Shading::Textured,
                edges: false,
            },
        )?;
    }
    let picture = renderer.read_pixels()?;
    write_png(outputs, &picture)?;
    golden.map_or(Ok(Answer::Yes), |golden| {
        compare(&document, &picture, &golden, &options.output)
    })
}

/// Has the editor show a moment: in Animate mode if the clip is the document's own, and otherwise in the player.
fn show_clip(
    driver: &mut HeadlessDriver,
    clips: &Namesakes,
    name: &str,
    time: f32,
) -> Result<(), String> {
    let name = ron::to_string(name).map_err(|error| error.to_string())?;
    if clips.is_editable() {
        driver.run("clip.edit", &name)?;
        driver.run("clip.go_to", &format!("{time:?}"))?;
    } else if clips.duration() > 0.0 {
        driver.run("clip.choose", &name)?;
        driver.run(
            "clip.seek",
            &format!("{:?}", (time / clips.duration()).min(1.0)),
        )?;
    } else {
        driver.run("character.take_pose", &name)?;
    }
    driver.rest();
    Ok(())
}

/// The view through one of a document's cameras. A camera also goes by the name of the node that it hangs
/// from, since some programs put it under the object that their users know.
fn camera_named(graph: &Graph, name: &str) -> Result<Camera, String> {
    let cameras = Vec::from_iter(
        graph
            .iter()
            .filter_map(|(_, placed)| Some((placed, placed.camera()?))),
    );
    let own = cameras.iter().find(|(placed, _)| placed.node.name == name);
    let above = || {
        cameras.iter().find(|(placed, _)| {
            placed
                .parent
                .is_some_and(|it| it != Slot::ROOT && graph[it].node.name == name)
        })
    };
    own.or_else(above)
        .map(|&(_, camera)| camera)
        .ok_or_else(|| {
            let names = Vec::from_iter(
                cameras
                    .iter()
                    .take(20)
                    .map(|(placed, _)| format!("“{}”", placed.node.name)),
            );
            match names.is_empty() {
                true => "it has no cameras".to_owned(),
                false => format!("it has no camera called “{name}”: try {}", names.join(", ")),
            }
        })
}

/// Takes out the markers of lights, cameras and the like, which a game's camera would not see.
fn remove_markers(scene: &mut RenderScene) {
    let is_marker =
        |item: &Item| matches!(&item.body, Body::Mesh { mesh, .. } if !mesh.casts_shadows());
    let markers = (0..scene.slot_count()).filter(|&slot| scene.item(slot).is_some_and(is_marker));
    scene.update(Vec::from_iter(markers.map(|slot| (slot, None))));
}

/// The camera that shows all of a page, which is given in pixels, as large as it fits.
fn camera_on(document: &Document, page: Rect, size: Vec2) -> Camera {
    let mut camera = home_camera(document);
    let zoom = (size / page.size()).min_element();
    camera.target = (page.centre() / PIXELS_FROM_METRES).extend(0.0);
    camera.distance = size.y * 0.5 / (zoom * PIXELS_PER_METRE * camera.lens.half_height);
    camera
}

/// The camera that frames a document. A puzzle is pixel art, so while it fits it is magnified by a
/// whole number and lies on whole pixels.
fn camera_for(document: &Document, graph: &Graph, hull: Vec<Vec3>, size: Vec2) -> Camera {
    let mut camera = home_camera(document);
    camera.frame(hull, size, FILL);
    if document.workspace() != Workspace::TileMap {
        return camera;
    }
    let page = map_page(graph).unwrap_or_else(|| {
        let corners = graph
            .hull(Slot::ROOT)
            .map(|point| point.truncate() * PIXELS_FROM_METRES);
        // Shrinking the rectangle slightly stops rounding errors from adding a whole pixel.
        Rect::from_points(corners).expanded(-0.01).rounded_out()
    });
    let zoom = (size / page.size()).min_element().floor();
    let in_world = |pixel: Vec2| (pixel / PIXELS_FROM_METRES).extend(0.0);
    if page.is_empty() {
        return camera;
    }
    if zoom < 1.0 {
        camera.frame(page.corners().map(in_world), size, FILL);
    } else {
        let margin = ((size - page.size() * zoom) * 0.5).floor();
        camera.target = in_world(page.min + (size * 0.5 - margin) / zoom);
        camera.distance = size.y * 0.5 / (zoom * PIXELS_PER_METRE * camera.lens.half_height);
    }
    camera
}

/// The editor's [`ScreenshotRenderer`]. It has a device of its own, so the window goes on drawing
/// meanwhile.
///
/// [`ScreenshotRenderer`]: maquette_workbench::files::screenshot::ScreenshotRenderer
pub fn render_screenshot(scene: SceneView) -> Result<Vec<u8>, String> {
    let take = || -> Outcome<Vec<u8>> {
        let mut renderer = Renderer::headless()?;
        draw_scene(&mut renderer, scene)?;
        Ok(encode_png(&renderer.read_pixels()?)?)
    };
    take().map_err(|error| error.to_string())
}

fn draw_scene(renderer: &mut Renderer, scene: SceneView) -> Outcome<()> {
    let (id, rect) = (scene.id, scene.viewpoint.rect());
    renderer.render(&Frame {
        size: rect.size().as_uvec2(),
        list: &[Clipped {
            clip: rect,
            primitive: Primitive::View { rect, id },
        }],
        damage: &Damage::default(),
        views: vec![scene],
        fonts: &Fonts::default(),
    })?;
    Ok(())
}

fn compare(document: &Document, picture: &Bitmap, golden: &Bitmap, output: &Path) -> Outcome {
    let (size, expected) = (picture.size(), golden.size());
    if size != expected {
        say!(
            "the picture is {}x{}, and the reference is {}x{}",
            size.x,
            size.y,
            expected.x,
            expected.y
        );
        return Ok(Answer::No);
    }
    let (differing, marked) = difference(picture, golden);
    if differing == 0 {
        return Ok(Answer::Yes);
    }
    let numbered = (2..).map(|number| format!("diff-{number}.png"));
    let path = (["diff.png".to_owned()].into_iter().chain(numbered))
        .map(|extension| output.with_extension(extension))
        .find(|path| {
            !path.exists()
                || load_image(path)
                    .content
                    .is_ok_and(|old| is_difference(&old))
        })
        .expect("a folder does not hold every name");
    write_png(Outputs::new(document, &path)?, &marked)?;
    say!(
        "{differing} pixels differ from the reference: see {}",
        path.display()
    );
    Ok(Answer::No)
}

/// Whether a picture is one that [`difference`] made, so that a newer one may replace it.
fn is_difference(picture: &Bitmap) -> bool {
    let pixels = || picture.rgba().chunks(4);
    let is_faint = |pixel: &[u8]| pixel[0] >= FAINT && pixel == [pixel[0], pixel[0], pixel[0], 255];
    pixels().any(|pixel| pixel == MARK) && pixels().all(|pixel| pixel == MARK || is_faint(pixel))
}
