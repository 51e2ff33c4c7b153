//! DirectDraw, with Direct3D 7 and 6 on top of it.
//!
//! An object has an address for each of its interfaces, and the versions of a method agree on the places of their
//! arguments. So one table serves all versions, and the device alone says which Direct3D a program uses.

mod blits;
mod description;
mod device;
mod display;
mod draws;
mod locks;
mod methods;
mod surfaces;
#[cfg(test)]
mod tests;
mod version6;

use crate::Api;
use crate::api::Importer;
use crate::apitrace::{Call, Handlers};
use crate::com::{self, Method, Objects, values};
use crate::d3d::Device;
use crate::d3d::resources::{Part, Resources};
use crate::error::{Problem, Result};
use crate::sink::Sink;
use display::Display;
use rustc_hash::FxHashMap;

pub struct DirectDraw {
    api: Api,
    methods: Handlers<Method<Self>>,
    display: Display,
    /// By their first addresses.
    devices: FxHashMap<u64, Device>,
    /// For a further address of a device, a viewport, a light or a material, its first.
    aliases: FxHashMap<u64, u64>,
    version6: version6::Objects,
    /// The device context that GDI is drawing on, until the recording shows what it drew.
    gdi: FxHashMap<u64, Part>,
    /// The recorder saves what is written to locks.
    has_lock_data: bool,
    resources: Resources,
    sink: Sink,
}

impl DirectDraw {
    pub fn new(memory_limit: u64) -> Self {
        let (methods, display, devices, aliases, version6, gdi, sink) = Default::default();
        let resources = Resources::new(memory_limit);
        Self {
            api: Api::DirectDraw,
            methods,
            display,
            devices,
            aliases,
            version6,
            gdi,
            has_lock_data: false,
            resources,
            sink,
        }
    }

    /// The first address of the object at this argument.
    fn object(&self, call: &Call, argument: usize) -> u64 {
        let address = call.arg(argument).u64();
        self.aliases.get(&address).copied().unwrap_or(address)
    }

    /// The address that a call gave a new object through this argument.
    fn new_object(&mut self, call: &Call, argument: usize) -> u64 {
        let address = values::output(call.arg(argument));
        self.aliases.remove(&address);
        address
    }

    fn part(&mut self, call: &Call, argument: usize) -> Option<Part> {
        com::part(call.arg(argument), &self.resources, &mut self.sink)
    }

    fn query_object(&mut self, call: &Call) {
        let (this, address) = (self.object(call, 0), self.new_object(call, 2));
        self.aliases.extend((address != this).then_some((address, this)));
    }

    fn query_resource(&mut self, call: &Call) -> Result<()> {
        // That is how Direct3D 3 makes its device.
        if device::Kind::of(call.arg(1)).is_some() {
            return Err(Problem::Unrecordable("Direct3D 3, whose device apitrace misses").into());
        }
        self.resources.alias(call.arg(0).u64(), values::output(call.arg(2)), &mut self.sink);
        Ok(())
    }

    fn release_object(&mut self, call: &Call) {
        if call.result().u32() == 0 {
            let this = self.object(call, 0);
            self.devices.remove(&this);
            self.version6.remove(this);
        }
    }
}

impl Objects for DirectDraw {
    fn split(&mut self, device: u64) -> (Option<&mut Device>, &mut Resources, &mut Sink) {
        (self.devices.get_mut(self.aliases.get(&device).unwrap_or(&device)), &mut self.resources, &mut self.sink)
    }
}

impl Importer for DirectDraw {
    fn call(&mut self, call: &Call) -> Result<()> {
        self.methods.get(call, methods::named).run(self, call)
    }

    fn api(&self) -> Option<Api> {
        Some(self.api)
    }

    fn sink(&mut self) -> &mut Sink {
        &mut self.sink
    }
}
