//! Has a worker draw the active tab's composites for the zoom in use, once the view is at rest.

use crate::{composites::Order, hooks::AppHook, jobs::JobId, workbench::Workbench};

/// The job that is drawing composites, if there is one.
#[derive(Default)]
pub(crate) struct Sharpening(Option<JobId>);

pub(crate) struct SharpeningHook;

impl AppHook for SharpeningHook {
    fn before_painting(&self, bench: &mut Workbench) {
        let is_at_rest = bench.now >= bench.screen.moving_until && !bench.is_busy();
        let is_free = is_at_rest && !bench.jobs.is_running(bench.state::<Sharpening>().0);
        let Some(tab) = bench.tab().filter(|tab| is_free && tab.preview.is_none()) else {
            return;
        };
        let views = tab
            .shown_panes()
            .filter_map(|pane| Some(bench.view_in(pane)?.viewpoint));
        let (id, orders) = (tab.id, tab.composites().orders(&Vec::from_iter(views)));
        if orders.is_empty() {
            return;
        }
        let job = bench.jobs.background(move |_| {
            let pictures = orders.into_iter().map(Order::draw).collect();
            Box::new(move |bench| {
                if let Some(tab) = bench.find_mut(id) {
                    tab.take_pictures(pictures);
                }
            })
        });
        bench.state_mut::<Sharpening>().0 = Some(job);
    }
}
