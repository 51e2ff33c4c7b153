//! Direct3D 8: its interfaces' methods, carried out on the device of [`crate::d3d`].

mod declaration;
mod device;
mod methods;
mod resource;
#[cfg(test)]
mod tests;
mod values;

use crate::api::Importer;
use crate::apitrace::{Call, Handlers};
use crate::d3d::resources::Resources;
use crate::d3d::{Device, Processing, SwapChain};
use crate::error::{Limit, Result};
use crate::sink::Sink;
use declaration::Declarations;
use methods::Method;
use rustc_hash::FxHashMap;

const WINDOWS: Limit = Limit { most: 256, what: "devices and swap chains at once" };

pub struct Direct3d8 {
    methods: Handlers<Method>,
    /// By their addresses.
    devices: FxHashMap<u64, (Device, Declarations)>,
    swap_chains: FxHashMap<u64, SwapChain>,
    resources: Resources,
    sink: Sink,
}

/// What a method of `IDirect3DDevice8` works on.
struct OnDevice<'a> {
    device: &'a mut Device,
    declarations: &'a mut Declarations,
    resources: &'a mut Resources,
    sink: &'a mut Sink,
}

impl Direct3d8 {
    pub fn new(memory_limit: u64) -> Self {
        Self {
            methods: Handlers::default(),
            devices: FxHashMap::default(),
            swap_chains: FxHashMap::default(),
            resources: Resources::new(memory_limit),
            sink: Sink::default(),
        }
    }

    fn swap_chain(&mut self, call: &Call, parameters: usize) -> Result<SwapChain> {
        WINDOWS.check((self.devices.len() + self.swap_chains.len() + 1) as u64)?;
        self.resources.sweep(&mut self.sink);
        SwapChain::new(values::presentation(call.arg(parameters)), &mut self.resources, &mut self.sink)
    }

    fn create_device(&mut self, call: &Call) -> Result<()> {
        const SOFTWARE_VERTEXPROCESSING: u32 = 0x20;
        const MIXED_VERTEXPROCESSING: u32 = 0x80;
        let address = values::output(call.arg(6));
        self.devices.remove(&address);
        let processing = match call.arg(4).u32() {
            flags if flags & SOFTWARE_VERTEXPROCESSING != 0 => Processing::Software,
            flags if flags & MIXED_VERTEXPROCESSING != 0 => Processing::Mixed,
            _ => Processing::Hardware,
        };
        let device = Device::new(self.swap_chain(call, 5)?, processing);
        self.devices.insert(address, (device, Declarations::default()));
        Ok(())
    }

    fn reset(&mut self, call: &Call) -> Result<()> {
        let this = call.arg(0).u64();
        let Some((device, declarations)) = self.devices.remove(&this) else { return self.unknown_device() };
        let device = device.reset(values::presentation(call.arg(1)), &mut self.resources, &mut self.sink)?;
        self.devices.insert(this, (device, declarations));
        Ok(())
    }

    fn get_desc(&mut self, call: &Call) -> Result<()> {
        let Some(surface) = self.resources.find(call.arg(0).u64()) else { return Ok(()) };
        let size = ["Width", "Height"].map(|name| call.arg(1).member(name).u32()).into();
        for (device, _) in self.devices.values_mut() {
            device.learn_surface(surface, size, &mut self.resources, &mut self.sink);
        }
        for chain in self.swap_chains.values_mut() {
            chain.learn_surface(surface, size, &mut self.resources, &mut self.sink);
        }
        Ok(())
    }

    fn create_swap_chain(&mut self, call: &Call) -> Result<()> {
        let chain = self.swap_chain(call, 1)?;
        self.swap_chains.insert(values::output(call.arg(2)), chain);
        Ok(())
    }

    fn release(&mut self, call: &Call) -> Result<()> {
        let this = call.arg(0).u64();
        if call.result().u32() == 0 {
            self.devices.remove(&this);
            self.swap_chains.remove(&this);
            self.resources.release(this, &mut self.sink);
        }
        Ok(())
    }

    /// The swap chain at `this`, or that of the device there.
    fn with_chain(
        &mut self,
        call: &Call,
        act: impl FnOnce(&mut SwapChain, &mut Resources, &mut Sink) -> Result<()>,
    ) -> Result<()> {
        let this = call.arg(0).u64();
        match self.devices.get_mut(&this).map(|(device, _)| &mut device.swap_chain).or(self.swap_chains.get_mut(&this))
        {
            Some(chain) => act(chain, &mut self.resources, &mut self.sink),
            None => self.unknown_device(),
        }
    }

    fn present(&mut self, call: &Call) -> Result<()> {
        self.with_chain(call, |chain, resources, sink| {
            chain.present([1, 2].map(|argument| values::rect(call.arg(argument))), resources, sink);
            Ok(())
        })
    }

    fn get_back_buffer(&mut self, call: &Call) -> Result<()> {
        self.with_chain(call, |chain, resources, sink| {
            if let Some(buffer) = chain.buffer(call.arg(1).u32() as usize, resources, sink)? {
                resources.bind(values::output(call.arg(3)), buffer, sink);
            }
            Ok(())
        })
    }

    fn unknown_device(&mut self) -> Result<()> {
        self.sink.unsound("calls are left out because the recording lacks their CreateDevice; record from the start");
        Ok(())
    }
}

impl Importer for Direct3d8 {
    fn call(&mut self, call: &Call) -> Result<()> {
        // A negative HRESULT is a failure, and the call had no effect.
        if call.result().i32() < 0 {
            return Ok(());
        }
        match self.methods.get(call, Method::named) {
            Method::General(method) => return method(self, call),
            Method::Resource(method) => method(&mut self.resources, call, &mut self.sink),
            Method::Device(method) => {
                let Some((device, declarations)) = self.devices.get_mut(&call.arg(0).u64()) else {
                    return self.unknown_device();
                };
                return method(
                    &mut OnDevice { device, declarations, resources: &mut self.resources, sink: &mut self.sink },
                    call,
                );
            }
            Method::Ignored => {}
            Method::Cosmetic => self.sink.notice(
                fillrate_stream::WarningKind::Approximate,
                format!("{} is ignored: pictures show the back buffer as it was drawn", call.name),
            ),
            Method::Unsupported => self.sink.unsound(format!("{} is not supported, and is left out", call.name)),
        }
        Ok(())
    }

    fn sink(&mut self) -> &mut Sink {
        &mut self.sink
    }
}
