//! Resetting a kiosk after a visitor has left.

use std::{fs, time::Duration};

use maquette_ui::Modifiers;

use crate::{
    docking::Docking,
    files::{
        saving::{SaveTabAs, Then, remove_tab},
        state::Files,
    },
    workbench::Workbench,
};

/// The folder, inside the kiosk's, for what visitors leave unsaved.
const VISITORS: &str = "Visitors";

/// When the kiosk is to be reset, unless it has been since the last input.
pub fn kiosk_reset_due(bench: &Workbench) -> Option<Duration> {
    let kiosk = bench.kiosk.as_ref()?;
    Some(kiosk.last_input? + kiosk.idle_timeout)
}

/// Saves what the visitor has left, each as a new file, and goes back to the start screen.
pub fn reset_kiosk(bench: &mut Workbench) {
    let Some(kiosk) = &mut bench.kiosk else {
        return;
    };
    (kiosk.last_input, kiosk.has_visitor) = (None, false);
    let (home, folder) = (kiosk.folder.clone(), kiosk.folder.join(VISITORS));
    bench.end_input();
    bench.modals.clear();
    (*bench.state_mut::<Docking>(), bench.screen.latched) =
        (Docking::usual(bench.registry), Modifiers::default());
    let mut taken = Vec::new();
    for id in Vec::from_iter(bench.tabs.iter().map(|tab| tab.id)) {
        let Some(tab) = bench.find(id).filter(|tab| tab.is_dirty()) else {
            remove_tab(bench, id);
            continue;
        };
        // If the folder cannot be created, the save reports the error and the tab stays open.
        _ = fs::create_dir_all(&folder);
        let name = String::from_iter(
            tab.document()
                .root()
                .name
                .chars()
                .filter(|letter| letter.is_alphanumeric() || " -_".contains(*letter))
                .take(60),
        );
        let mut paths = (1..).map(|number| {
            folder.join(format!(
                "{} {number}.{}",
                name.trim(),
                tab.document().workspace().extension()
            ))
        });
        let Some(path) =
            paths.find(|path| path.symlink_metadata().is_err() && !taken.contains(path))
        else {
            continue;
        };
        taken.push(path.clone());
        bench.run(SaveTabAs {
            tab: id,
            then: Then::Close,
            path: Some(path),
        });
    }
    bench.state_mut::<Files>().return_to(&home);
    bench.activate(None);
    bench.kiosk.iter_mut().for_each(|kiosk| kiosk.made.clear());
}
