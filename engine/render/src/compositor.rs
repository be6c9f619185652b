//! Drawing for a VR runtime's compositor, which chooses the adapter and owns the images.
//!
//! The runtime speaks Vulkan, so this is the one place that reaches under wgpu. Handles cross as
//! plain numbers, and nothing here knows OpenXR.

#![expect(
    unsafe_code,
    reason = "wgpu can share raw Vulkan objects in no other way"
)]

use std::ffi::{CStr, CString};

use ash::vk::{self, Handle};
use glam::UVec2;
use wgpu::hal::{self, api::Vulkan};

use crate::{
    RenderError, Renderer,
    gpu::{self, COLOR_FORMAT, Gpu},
};

/// The `VkFormat` that a compositor's images must have. A frame's bytes are already encoded, so
/// they are copied as they are.
pub const IMAGE_FORMAT: u32 = vk::Format::B8G8R8A8_SRGB.as_raw().cast_unsigned();

/// What a compositor asks of Vulkan.
pub struct Requirements<'a> {
    /// Names, with spaces between them.
    pub instance_extensions: &'a str,
    /// Names, with spaces between them.
    pub device_extensions: &'a str,
    /// Gives the `VkPhysicalDevice` that the headset is on, from a `VkInstance`.
    pub physical_device: &'a dyn Fn(u64) -> Result<u64, String>,
}

/// The Vulkan objects of a renderer. They live for as long as it does.
#[derive(Clone, Copy, Debug)]
pub struct Handles {
    /// A `VkInstance`.
    pub instance: u64,
    /// A `VkPhysicalDevice`.
    pub physical_device: u64,
    /// A `VkDevice`.
    pub device: u64,
    /// The family of the only queue.
    pub queue_family: u32,
    /// That queue's place in its family.
    pub queue_index: u32,
}

/// One of a compositor's images.
pub struct Image(wgpu::Texture);

impl Renderer {
    /// A renderer on a device that a compositor can share.
    pub fn for_compositor(requirements: &Requirements) -> Result<(Self, Handles), RenderError> {
        let instance = instance_with(requirements.instance_extensions)?;
        // SAFETY: The handle is only read.
        let raw_instance = unsafe { instance.as_hal::<Vulkan>() }
            .map(|instance| instance.shared_instance().raw_instance().handle().as_raw())
            .ok_or_else(not_vulkan)?;
        let wanted =
            (requirements.physical_device)(raw_instance).map_err(RenderError::NoAdapter)?;
        let is_wanted = |adapter: &wgpu::Adapter| {
            // SAFETY: The handle is only read.
            let adapter = unsafe { adapter.as_hal::<Vulkan>() };
            adapter.is_some_and(|adapter| adapter.raw_physical_device().as_raw() == wanted)
        };
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::VULKAN));
        let adapter = adapters
            .into_iter()
            .find(is_wanted)
            .ok_or_else(not_vulkan)?;
        let gpu = Gpu::on_adapter(adapter, |adapter, descriptor| {
            device_with(adapter, descriptor, requirements.device_extensions)
        })?;
        // SAFETY: The handles are only read.
        let handles = unsafe { gpu.device.as_hal::<Vulkan>() }.map(|device| Handles {
            instance: raw_instance,
            physical_device: wanted,
            device: device.raw_device().handle().as_raw(),
            queue_family: device.queue_family_index(),
            queue_index: device.queue_index(),
        });
        Ok((Self::new(gpu), handles.ok_or_else(not_vulkan)?))
    }

    /// Wraps a `VkImage`, which stays its owner's.
    ///
    /// # Safety
    ///
    /// The image must be of this renderer's device, and have this size, [`IMAGE_FORMAT`], and one
    /// layer, level and sample. It must be a colour attachment and a destination for copies, and
    /// must live until the last copy to it has finished.
    pub unsafe fn borrow_image(&self, image: u64, size: UVec2) -> Result<Image, RenderError> {
        let descriptor = wgpu::TextureDescriptor {
            label: Some("compositor's image"),
            size: gpu::extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: COLOR_FORMAT.add_srgb_suffix(),
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        };
        let raw_descriptor = hal::TextureDescriptor {
            label: descriptor.label,
            size: descriptor.size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: descriptor.dimension,
            format: descriptor.format,
            usage: wgpu::TextureUses::COLOR_TARGET | wgpu::TextureUses::COPY_DST,
            memory_flags: hal::MemoryFlags::empty(),
            view_formats: Vec::new(),
        };
        let device = &self.gpu.device;
        // SAFETY: The caller vouches for the image. The empty callback stops wgpu from destroying it.
        let texture = unsafe {
            let raw = device
                .as_hal::<Vulkan>()
                .ok_or_else(not_vulkan)?
                .texture_from_raw(
                    vk::Image::from_raw(image),
                    &raw_descriptor,
                    Some(Box::new(|| {})),
                    hal::vulkan::TextureMemory::External,
                );
            device.create_texture_from_hal::<Vulkan>(
                raw,
                &descriptor,
                wgpu::TextureUses::UNINITIALIZED,
            )
        };
        Ok(Image(texture))
    }

    /// Copies the latest frame into an image of its size.
    pub fn copy_to(&self, Image(image): &Image) -> Result<(), RenderError> {
        let mut encoder = self.gpu.encoder("to the compositor");
        encoder.copy_texture_to_texture(
            self.picture()?.texture().as_image_copy(),
            image.as_image_copy(),
            image.size(),
        );
        // OpenXR takes an image back only in the layout of a colour attachment.
        let transition = wgpu::TextureTransition {
            texture: image,
            selector: None,
            state: wgpu::TextureUses::COLOR_TARGET,
        };
        encoder.transition_resources(std::iter::empty(), std::iter::once(transition));
        self.gpu.submit(encoder);
        self.gpu.check()
    }
}

fn instance_with(extensions: &str) -> Result<wgpu::Instance, RenderError> {
    let descriptor = hal::InstanceDescriptor {
        name: "maquette",
        flags: wgpu::InstanceFlags::empty().with_env(),
        memory_budget_thresholds: Default::default(),
        backend_options: Default::default(),
        telemetry: None,
        display: None,
    };
    // SAFETY: The callback only adds extensions, and Vulkan refuses any that it lacks.
    unsafe {
        let instance = hal::vulkan::Instance::init_with_callback(
            &descriptor,
            Some(Box::new(|arguments| {
                add_extensions(extensions, arguments.extensions)
            })),
        );
        let instance = instance.map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        Ok(wgpu::Instance::from_hal::<Vulkan>(instance))
    }
}

fn device_with(
    adapter: &wgpu::Adapter,
    descriptor: &wgpu::DeviceDescriptor,
    extensions: &str,
) -> gpu::Opened {
    // SAFETY: The device is opened on this adapter, as it is then described. The callback only adds extensions.
    unsafe {
        let device = adapter
            .as_hal::<Vulkan>()
            .ok_or_else(not_vulkan)?
            .open_with_callback(
                descriptor.required_features,
                &descriptor.required_limits,
                &descriptor.memory_hints,
                Some(Box::new(|arguments| {
                    add_extensions(extensions, arguments.extensions)
                })),
            )?;
        Ok(adapter.create_device_from_hal(device, descriptor)?)
    }
}

/// wgpu keeps the names for ever, so a few bytes are leaked each time that VR is entered.
fn add_extensions(names: &str, list: &mut Vec<&'static CStr>) {
    for name in names.split_whitespace().flat_map(CString::new) {
        if !list.contains(&name.as_c_str()) {
            list.push(Box::leak(name.into_boxed_c_str()));
        }
    }
}

fn not_vulkan() -> RenderError {
    RenderError::NoAdapter("Vulkan cannot reach the one that the headset is on".to_owned())
}
