//! Loading OpenXR, and joining it to the renderer's Vulkan device. All of this crate's `unsafe` is here.

#![expect(
    unsafe_code,
    reason = "OpenXR is a C library, and takes raw Vulkan handles"
)]

use std::ptr::with_exposed_provenance as pointer;

use glam::UVec2;
use maquette_geom::Rect;
use maquette_render::{
    Renderer,
    compositor::{Handles, IMAGE_FORMAT, Image, Requirements},
};
use openxr as xr;

use super::Session;
use crate::HeadsetError;

/// The images that the runtime shows. One holds both eyes and the panel.
pub struct Swapchain {
    images: Vec<Image>,
    chain: xr::Swapchain<xr::Vulkan>,
}

pub fn instance() -> Result<xr::Instance, HeadsetError> {
    // SAFETY: The library of this name is Khronos's loader, which has the functions that the crate expects.
    let entry = unsafe { xr::Entry::load(&()) }.map_err(|_| HeadsetError::NoLoader)?;
    // Loaders and runtimes do not agree on the error for a runtime that is missing or stopped.
    let no_runtime = |code: xr::sys::Result| {
        log::info!("{code}");
        HeadsetError::NoRuntime
    };
    if !entry
        .enumerate_extensions()
        .map_err(no_runtime)?
        .khr_vulkan_enable
    {
        return Err(HeadsetError::Refused(
            "it does not offer XR_KHR_vulkan_enable".to_owned(),
        ));
    }
    let mut extensions = xr::ExtensionSet::default();
    extensions.khr_vulkan_enable = true;
    let application = xr::ApplicationInfo {
        application_name: "Maquette",
        engine_name: "Maquette",
        api_version: xr::Version::new(1, 0, 0),
        ..Default::default()
    };
    entry
        .create_instance(&application, &extensions, &[], &())
        .map_err(no_runtime)
}

/// A renderer on the adapter that a headset is on.
pub fn renderer(
    instance: &xr::Instance,
    system: xr::SystemId,
) -> Result<(Renderer, Handles), HeadsetError> {
    // A runtime makes no session until it has been asked this.
    instance.graphics_requirements::<xr::Vulkan>(system)?;
    let physical_device = |vulkan: u64| {
        // SAFETY: The renderer passes a live `VkInstance`, with the extensions that were asked for.
        let device = unsafe { instance.vulkan_graphics_device(system, pointer(vulkan as usize)) };
        device
            .map(|device| device.expose_provenance() as u64)
            .map_err(|code| code.to_string())
    };
    Ok(Renderer::for_compositor(&Requirements {
        instance_extensions: &instance.vulkan_legacy_instance_extensions(system)?,
        device_extensions: &instance.vulkan_legacy_device_extensions(system)?,
        physical_device: &physical_device,
    })?)
}

/// The renderer that gave the handles must outlive all that this returns.
pub fn session(
    instance: &xr::Instance,
    system: xr::SystemId,
    handles: Handles,
) -> xr::Result<(Session, xr::FrameWaiter, xr::FrameStream<xr::Vulkan>)> {
    let binding = xr::vulkan::SessionCreateInfo {
        instance: pointer(handles.instance as usize),
        physical_device: pointer(handles.physical_device as usize),
        device: pointer(handles.device as usize),
        queue_family_index: handles.queue_family,
        queue_index: handles.queue_index,
    };
    // SAFETY: The device meets the runtime's requirements, and `OpenXr` drops it after the session.
    // Only the thread that has the `OpenXr` uses its queue.
    unsafe { instance.create_session(system, &binding) }
}

impl Swapchain {
    pub fn new(session: &Session, renderer: &Renderer, size: UVec2) -> Result<Self, HeadsetError> {
        if !session
            .enumerate_swapchain_formats()?
            .contains(&IMAGE_FORMAT)
        {
            return Err(HeadsetError::Refused(
                "it has no images in 8-bit sRGB with blue first".to_owned(),
            ));
        }
        let chain = session.create_swapchain(&xr::SwapchainCreateInfo {
            create_flags: xr::SwapchainCreateFlags::EMPTY,
            usage_flags: xr::SwapchainUsageFlags::COLOR_ATTACHMENT
                | xr::SwapchainUsageFlags::TRANSFER_DST,
            format: IMAGE_FORMAT,
            sample_count: 1,
            width: size.x,
            height: size.y,
            face_count: 1,
            array_size: 1,
            mip_count: 1,
        })?;
        // SAFETY: The images were just made as the renderer needs them, on its device, and live as long as `chain`.
        let borrow = |image| unsafe { renderer.borrow_image(image, size) };
        let images = Result::from_iter(chain.enumerate_images()?.into_iter().map(borrow))?;
        Ok(Self { images, chain })
    }

    /// Puts the renderer's latest frame in the next image.
    pub fn fill(&mut self, renderer: &Renderer) -> Result<(), HeadsetError> {
        let index = self.chain.acquire_image()?;
        self.chain.wait_image(xr::Duration::INFINITE)?;
        renderer.copy_to(&self.images[index as usize])?;
        Ok(self.chain.release_image()?)
    }

    /// Names some pixels of the image that was filled last.
    pub fn part(&self, pixels: Rect) -> xr::SwapchainSubImage<'_, xr::Vulkan> {
        let (corner, size) = (pixels.min.as_ivec2(), pixels.size().as_ivec2());
        xr::SwapchainSubImage::new()
            .swapchain(&self.chain)
            .image_rect(xr::Rect2Di {
                offset: xr::Offset2Di {
                    x: corner.x,
                    y: corner.y,
                },
                extent: xr::Extent2Di {
                    width: size.x,
                    height: size.y,
                },
            })
    }
}
