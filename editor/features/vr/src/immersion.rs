//! A spell in VR, frame by frame.

use maquette_workbench::Workbench;
use maquette_xr::{Headset, HeadsetError, Status, Tracking};

use crate::{hands::Hands, picture::Picture, visit::Visit};

pub struct Immersion {
    pub hands: Hands,
    headset: Box<dyn Headset>,
    /// There is none at the start screen, and until the first frame.
    visit: Option<Visit>,
    picture: Picture,
}

impl Immersion {
    pub fn new(bench: &Workbench, headset: Box<dyn Headset>) -> Self {
        Self {
            hands: Hands::new(bench),
            picture: Picture::new(headset.eye_size()),
            headset,
            visit: None,
        }
    }

    /// Acts on what the headset has to say, and passes that on.
    pub fn take_turn(&mut self, bench: &mut Workbench) -> Result<Status, HeadsetError> {
        let status = self.headset.poll()?;
        match &status {
            Status::Due(tracking) => {
                self.follow(bench, tracking);
                let (frame, layers) =
                    self.picture
                        .compose(bench, self.visit.as_ref(), &mut self.hands, tracking);
                self.headset.show(&frame, &layers)?;
            }
            Status::Away => self.let_go(bench),
            Status::Waiting | Status::Ended => {}
        }
        Ok(status)
    }

    /// Cancels any drag, and leaves the window as it was.
    pub fn end(mut self, bench: &mut Workbench) {
        self.let_go(bench);
        self.visit.into_iter().for_each(|visit| visit.end(bench));
    }

    fn follow(&mut self, bench: &mut Workbench, tracking: &Tracking) {
        let head = tracking.stage_from_head();
        if self.visit.as_ref().map(|visit| visit.tab) != bench.active {
            self.let_go(bench);
            self.visit
                .take()
                .into_iter()
                .for_each(|visit| visit.end(bench));
            self.visit = Visit::begin(bench, head);
        }
        if let Some(visit) = &mut self.visit {
            visit.follow_posture(bench, head);
            visit.mirror_if_due(bench, head);
        }
        self.hands.follow(bench, self.visit.as_mut(), tracking);
        bench.screen.body.clear();
        if let Some(visit) = &self.visit {
            let hands = tracking
                .hands
                .into_iter()
                .flatten()
                .map(|hand| hand.stage_from_aim);
            bench.screen.body.extend(
                [head]
                    .into_iter()
                    .chain(hands)
                    .map(|pose| visit.stage.world_from_stage() * pose),
            );
        }
    }

    fn let_go(&mut self, bench: &mut Workbench) {
        self.hands.cancel(bench);
        bench.screen.body.clear();
    }
}
