//! What the recordings of all versions of Direct3D have in common, carried out on the device of [`crate::d3d`].
//!
//! Each version has a table from a function's name to a [`Method`]. Those that it shares with others are in [`device`],
//! and for Direct3D 8 and 9, which differ little, in [`runtime`] and [`resource`].

pub mod device;
mod queries;
pub mod resource;
pub mod runtime;
#[cfg(test)]
pub mod script;
pub mod values;

use crate::apitrace::{Call, Value};
use crate::d3d::Device;
use crate::d3d::resources::{Hold, Part, Resources};
use crate::d3d::settings::Setting;
use crate::error::{Limit, Result};
use crate::sink::Sink;
use fillrate_stream::WarningKind;

pub const DEVICES: Limit = Limit { most: 256, what: "devices and swap chains at once" };

/// What a recorded function does, for an importer `I`.
pub enum Method<I> {
    Importer(fn(&mut I, &Call)),
    /// The same, for one that can run into a limit.
    TryImporter(fn(&mut I, &Call) -> Result<()>),
    Device(fn(&mut OnDevice, &Call)),
    TryDevice(fn(&mut OnDevice, &Call) -> Result<()>),
    /// It sets one thing on a device, or in the state block that is being recorded.
    Set(fn(&mut OnDevice, &Call) -> Setting),
    Resource(fn(&mut Resources, &Call, &mut Sink)),
    /// It changes no picture and costs the card nothing.
    Ignored,
    /// It changes only what the monitor shows.
    Cosmetic,
    Unsupported,
}

impl<I> Clone for Method<I> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I> Copy for Method<I> {}

/// An importer's objects.
pub trait Objects {
    /// The device at an address, if there is one, and all else that a method works on.
    fn split(&mut self, device: u64) -> (Option<&mut Device>, &mut Resources, &mut Sink);

    fn on_device(&mut self, address: u64) -> Option<OnDevice<'_>> {
        let (device, resources, sink) = self.split(address);
        if device.is_none() {
            unknown_device(sink);
        }
        Some(OnDevice { device: device?, resources, sink })
    }
}

impl<I: Objects> Method<I> {
    /// For a function that no table lists. Those that only ask are harmless, as are those outside any interface.
    pub fn unlisted(name: &str) -> Self {
        const HARMLESS: [&str; 17] = [
            "AddRef",
            "QueryInterface",
            "Get",
            "Check",
            "Enum",
            "Find",
            "Is",
            "Test",
            "Validate",
            "Register",
            "Initialize",
            "BeginScene",
            "EndScene",
            "SetPriority",
            "SetPrivateData",
            "FreePrivateData",
            "SetClipStatus",
        ];
        let is_harmless = |(_, method): (&str, &str)| HARMLESS.iter().any(|prefix| method.starts_with(prefix));
        if name.split_once("::").is_none_or(is_harmless) { Self::Ignored } else { Self::Unsupported }
    }

    pub fn run(self, importer: &mut I, call: &Call) -> Result<()> {
        // A negative HRESULT is a failure, and the call had no effect.
        if call.result().i32() < 0 {
            return Ok(());
        }
        let this = call.arg(0).u64();
        match self {
            Self::Importer(method) => method(importer, call),
            Self::TryImporter(method) => return method(importer, call),
            Self::Device(method) => importer.on_device(this).into_iter().for_each(|mut on| method(&mut on, call)),
            Self::TryDevice(method) => return importer.on_device(this).map_or(Ok(()), |mut on| method(&mut on, call)),
            Self::Set(method) => {
                let Some(mut on) = importer.on_device(this) else { return Ok(()) };
                let setting = method(&mut on, call);
                return on.device.set(setting);
            }
            Self::Resource(method) => {
                let (_, resources, sink) = importer.split(0);
                method(resources, call, sink);
            }
            Self::Ignored => {}
            Self::Cosmetic => {
                let message = format!("{} is ignored: pictures show the back buffer as it was drawn", call.name);
                importer.split(0).2.notice(WarningKind::Approximate, message);
            }
            Self::Unsupported => {
                importer.split(0).2.unsound(format!("{} is not supported, and is left out", call.name))
            }
        }
        Ok(())
    }
}

/// What a method of a device works on.
pub struct OnDevice<'a> {
    pub device: &'a mut Device,
    pub resources: &'a mut Resources,
    pub sink: &'a mut Sink,
}

impl OnDevice<'_> {
    pub fn part(&mut self, address: Value) -> Option<Part> {
        part(address, self.resources, self.sink)
    }

    pub fn hold(&mut self, address: Value) -> Option<Hold> {
        let part = self.part(address)?;
        self.resources.hold(part.id)
    }
}

/// The resource at an address. It warns of one that is neither known nor null.
pub fn part(address: Value, resources: &Resources, sink: &mut Sink) -> Option<Part> {
    let part = resources.find(address.u64());
    if part.is_none() && address.u64() != 0 {
        sink.unsound("a call names a surface or buffer whose creation the recording lacks; record from the start");
    }
    part
}

pub fn unknown_device(sink: &mut Sink) {
    sink.unsound("calls are left out because the recording lacks their CreateDevice; record from the start");
}
