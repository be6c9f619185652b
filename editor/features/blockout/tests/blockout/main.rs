//! The feature, driven as a user drives it, in an editor that has only what these tests need.

#[path = "../../../../../tests/harness.rs"]
mod harness;

mod blocks;
mod cutters;
mod reshape;

use std::sync::LazyLock;

use maquette_geom::TriMesh;
use maquette_model::Model;
use maquette_scene::{Drawable, Resource};
use maquette_workbench::registry::Registry;

use self::harness::Harness;

fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_props::register(&mut registry);
        maquette_feature_level::register(&mut registry);
        maquette_feature_blockout::register(&mut registry);
        registry
    });
    &REGISTRY
}

impl Harness {
    /// A level with a wall that is 4 by 0.25 by 3 metres, from the origin.
    fn with_wall() -> Self {
        let mut app = Self::scene("level", &[]);
        app.add_box("Wall", [0.0; 3], [4.0, 0.25, 3.0]);
        app
    }

    #[track_caller]
    fn add_box(&mut self, name: &str, at: [f32; 3], size: [f32; 3]) {
        let [at, size] = [at, size].map(<(f32, f32, f32)>::from);
        self.run(
            "block.add",
            &format!("(shape: Box, name: {name:?}, at: {at:?}, size: {size:?})"),
        )
        .unwrap();
    }

    /// A node's triangles, in the world.
    #[track_caller]
    fn mesh(&self, name: &str) -> TriMesh {
        let Some(Drawable::Mesh {
            mesh,
            world_from_local,
            ..
        }) = &self.node(name).drawable
        else {
            panic!("{name} is no mesh")
        };
        mesh.transformed(*world_from_local).unwrap()
    }

    #[track_caller]
    fn assert_solid(&self, name: &str, faces: usize, volume: f64) {
        let model = Model::from_mesh(&self.mesh(name)).unwrap().0;
        model.check_solid().unwrap();
        let found = (model.faces().len(), model.volume());
        assert!(
            found.0 == faces && (found.1 - volume).abs() < 1e-3,
            "{found:?}"
        );
    }

    #[track_caller]
    fn assert_one_picture_to_a_metre(&self, name: &str) {
        let mesh = self.mesh(name);
        for ends in mesh
            .triangles()
            .iter()
            .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
        {
            let [from, to] =
                ends.map(|end| (mesh.positions()[end as usize], mesh.uvs()[end as usize]));
            assert!(
                (from.0.distance(to.0) - from.1.distance(to.1)).abs() < 1e-3,
                "{from:?} {to:?}"
            );
        }
    }

    fn geometry_count(&self) -> usize {
        let resources = self.editor.document().unwrap().resources();
        resources
            .filter(|(_, resource)| matches!(resource, Resource::Geometry(_)))
            .count()
    }
}
