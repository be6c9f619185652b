//! Finding that a bake no longer fits its level.

use maquette_light::{Quality, Scene};
use maquette_nav::Level;
use maquette_scene::Address;
use maquette_workbench::{
    check::{Checked, Fix, Problem, Severity},
    checks::review::SlowCheck,
    tab::Tab,
};

use crate::baking::{BakeLight, BakeState};

#[derive(Default)]
pub struct BakeCheck {
    is_stale: bool,
}

impl SlowCheck for BakeCheck {
    fn run(
        &mut self,
        Checked {
            document, graph, ..
        }: Checked,
        _: &Level,
        found: &mut Vec<Problem>,
    ) {
        let problem = |code, message, quality| Problem {
            severity: Severity::Warning,
            code,
            message,
            node: Address::root(),
            fix: Some(("Bake Again", Fix::Command(BakeLight(quality).into()))),
            select: None,
        };
        if let Some(error) = document.bake_error() {
            found.push(problem(
                "missing_bake",
                format!("The baked light cannot be used: {error}"),
                Quality::Final,
            ));
        }
        if let Some(bake) = document
            .bake()
            .filter(|bake| bake.fingerprint != Scene::of(graph).fingerprint())
        {
            self.is_stale = true;
            let message = "The level has changed since its light was baked".to_owned();
            found.push(problem("stale_bake", message, Quality::of(bake)));
        }
    }

    fn finish(&mut self, tab: &mut Tab) {
        tab.state_mut::<BakeState>().stale_at = self.is_stale.then(|| tab.history().version());
    }
}
