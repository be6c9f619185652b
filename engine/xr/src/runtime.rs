//! A session with an OpenXR runtime, from one frame to the next.

mod controllers;
mod graphics;
mod pacer;
mod spaces;

use glam::UVec2;
use maquette_draw::Frame;
use maquette_geom::Rect;
use maquette_render::Renderer;
use openxr::{self as xr, SessionState, sys::Result as Code};

use self::{
    controllers::Controllers,
    graphics::Swapchain,
    pacer::Pacer,
    spaces::{Stage, fov_of},
};
use crate::{Headset, HeadsetError, Layers, Status, Tracking, Wake};

const STEREO: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;

type Session = xr::Session<xr::Vulkan>;

/// The fields are dropped in this order. All that holds the session must go before the renderer's device.
pub struct OpenXr {
    pacer: Pacer,
    swapchain: Option<Swapchain>,
    controllers: Controllers,
    stage: Stage,
    stream: xr::FrameStream<xr::Vulkan>,
    session: Session,
    renderer: Renderer,
    eye_size: UVec2,
    blend_mode: xr::EnvironmentBlendMode,
    /// When the frame that has been begun will be seen.
    display_time: xr::Time,
}

impl OpenXr {
    pub fn connect(wake: Wake) -> Result<Self, HeadsetError> {
        let instance = graphics::instance()?;
        let system = instance.system(xr::FormFactor::HEAD_MOUNTED_DISPLAY)?;
        let views = instance.enumerate_view_configuration_views(system, STEREO)?;
        let view = views.first().ok_or(HeadsetError::NoHeadset)?;
        let blend_modes = instance.enumerate_environment_blend_modes(system, STEREO)?;
        let (renderer, handles) = graphics::renderer(&instance, system)?;
        let (session, waiter, stream) = graphics::session(&instance, system, handles)?;
        log::info!(
            "drawing for {} with {}",
            instance.system_properties(system)?.system_name,
            renderer.adapter()
        );
        Ok(Self {
            controllers: Controllers::new(&session)?,
            stage: Stage::new(&session)?,
            pacer: Pacer::start(waiter, wake),
            swapchain: None,
            stream,
            session,
            renderer,
            eye_size: UVec2::new(
                view.recommended_image_rect_width,
                view.recommended_image_rect_height,
            ),
            blend_mode: *blend_modes
                .first()
                .unwrap_or(&xr::EnvironmentBlendMode::OPAQUE),
            display_time: xr::Time::from_nanos(0),
        })
    }

    /// Starts and stops as the runtime says. Returns what the editor should hear of that.
    fn follow_events(&mut self) -> Result<Option<Status>, HeadsetError> {
        let mut buffer = xr::EventDataBuffer::new();
        while let Some(event) = self.session.instance().poll_event(&mut buffer)? {
            let state = match event {
                xr::Event::SessionStateChanged(change) => change.state(),
                xr::Event::InstanceLossPending(_) => SessionState::LOSS_PENDING,
                _ => continue,
            };
            match state {
                SessionState::READY => {
                    self.session.begin(STEREO)?;
                    self.pacer.ask();
                }
                SessionState::STOPPING => {
                    self.pacer.settle();
                    self.session.end()?;
                    return Ok(Some(Status::Away));
                }
                SessionState::EXITING => return Ok(Some(Status::Ended)),
                SessionState::LOSS_PENDING => return Err(HeadsetError::Lost),
                _ => {}
            }
        }
        Ok(None)
    }

    fn track(&mut self) -> Result<Option<Tracking>, HeadsetError> {
        let Some(eyes) = self.stage.eyes(&self.session, self.display_time)? else {
            return Ok(None);
        };
        let hands = self
            .controllers
            .read(&self.session, &self.stage, self.display_time)?;
        Ok(Some(Tracking { eyes, hands }))
    }
}

impl Headset for OpenXr {
    fn eye_size(&self) -> UVec2 {
        self.eye_size
    }

    fn poll(&mut self) -> Result<Status, HeadsetError> {
        if let Some(status) = self.follow_events()? {
            return Ok(status);
        }
        let Some(frame) = self.pacer.take().transpose()? else {
            return Ok(Status::Waiting);
        };
        self.stream.begin()?;
        self.display_time = frame.predicted_display_time;
        if frame.should_render
            && let Some(tracking) = self.track()?
        {
            return Ok(Status::Due(Box::new(tracking)));
        }
        self.stream.end(self.display_time, self.blend_mode, &[])?;
        self.pacer.ask();
        Ok(Status::Away)
    }

    fn show(&mut self, frame: &Frame, layers: &Layers) -> Result<(), HeadsetError> {
        self.renderer.render(frame)?;
        // The editor's frames are all of one size.
        let swapchain = match &mut self.swapchain {
            Some(swapchain) => swapchain,
            none => none.insert(Swapchain::new(&self.session, &self.renderer, frame.size)?),
        };
        swapchain.fill(&self.renderer)?;

        let (stage, swapchain) = (&self.stage, &*swapchain);
        let part = |pixels: Rect| swapchain.part(pixels);
        let views = layers.eyes.map(|(eye, pixels)| {
            xr::CompositionLayerProjectionView::new()
                .pose(stage.pose_of(eye.stage_from_eye))
                .fov(fov_of(eye.slopes))
                .sub_image(part(pixels))
        });
        let eyes = xr::CompositionLayerProjection::new()
            .space(&stage.space)
            .views(&views);
        let panel = layers.panel.map(|panel| {
            xr::CompositionLayerQuad::new()
                .space(&stage.space)
                .eye_visibility(xr::EyeVisibility::BOTH)
                .pose(stage.pose_of(panel.stage_from_panel))
                .size(xr::Extent2Df {
                    width: panel.metres.x,
                    height: panel.metres.y,
                })
                .sub_image(part(panel.pixels))
        });
        let all = Vec::from_iter([&*eyes].into_iter().chain(panel.as_deref()));
        self.stream.end(self.display_time, self.blend_mode, &all)?;
        self.pacer.ask();
        Ok(())
    }
}

impl Drop for OpenXr {
    /// The swapchain's images must outlive the copies to them.
    fn drop(&mut self) {
        _ = self.renderer.wait();
    }
}

impl From<Code> for HeadsetError {
    fn from(code: Code) -> Self {
        match code {
            Code::ERROR_RUNTIME_UNAVAILABLE => Self::NoRuntime,
            Code::ERROR_FORM_FACTOR_UNAVAILABLE | Code::ERROR_FORM_FACTOR_UNSUPPORTED => {
                Self::NoHeadset
            }
            Code::ERROR_INSTANCE_LOST | Code::ERROR_SESSION_LOST => Self::Lost,
            other => Self::Refused(other.to_string()),
        }
    }
}
