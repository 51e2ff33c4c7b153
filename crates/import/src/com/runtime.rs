//! The importer of Direct3D 8 and of Direct3D 9: devices, their swap chains and their resources.

use super::queries::Queries;
use super::{DEVICES, Method, Objects, device, part, resource, unknown_device, values};
use crate::api::Importer;
use crate::apitrace::{Call, Handlers, Value};
use crate::d3d::resources::Resources;
use crate::d3d::settings::{Setting, Viewport};
use crate::d3d::{Device, Presentation, Processing, SwapChain};
use crate::error::Result;
use crate::sink::Sink;
use rustc_hash::FxHashMap;

/// A version's own methods, by interface and name. An interface is named without `IDirect3D` and its version.
pub type Table = fn(&str, &str) -> Option<Method<Runtime>>;

pub struct Runtime {
    table: Table,
    methods: Handlers<Method<Self>>,
    /// By their addresses.
    pub devices: FxHashMap<u64, Device>,
    /// The same. A device's own is at the device's address.
    swap_chains: FxHashMap<u64, SwapChain>,
    /// For an address that a device gave its own swap chain, the device's.
    pub chain_owners: FxHashMap<u64, u64>,
    queries: Queries,
    resources: Resources,
    sink: Sink,
}

fn shared(interface: &str, method: &str) -> Option<Method<Runtime>> {
    use Method::*;
    Some(match (interface, method) {
        (_, "memcpy") => Resource(resource::memcpy),
        (_, "Release") => Importer(Runtime::release),
        (_, "CreateDevice") => TryImporter(|runtime, call| runtime.create_device(call, 6)),
        (_, "CreateAdditionalSwapChain") => TryImporter(Runtime::create_swap_chain),
        (_, "Reset" | "ResetEx") => TryImporter(Runtime::reset),
        (_, "Present" | "PresentEx") => Importer(Runtime::present),
        (_, "CreateQuery") => TryImporter(|runtime, call| runtime.queries.create(call, &mut runtime.sink)),
        ("Query", "Issue") => Importer(|runtime, call| runtime.queries.issue(call, &mut runtime.sink)),
        ("Query", "GetData") => {
            Importer(|runtime, call| runtime.queries.get_data(call, &mut runtime.resources, &mut runtime.sink))
        }
        ("Surface", "GetDesc") => TryImporter(Runtime::get_desc),
        ("Device", "GetViewport") => TryImporter(Runtime::learn_viewport),
        ("Device", "SetViewport") => TryImporter(Runtime::set_viewport),
        ("Device", _) => return device::common(method).or(device::of_8_and_9(method)).or(resource::creator(method)),
        _ => return resource::own(interface, method),
    })
}

impl Runtime {
    pub fn new(table: Table, memory_limit: u64) -> Self {
        let (methods, devices, swap_chains, chain_owners, queries, sink) = Default::default();
        Self {
            table,
            methods,
            devices,
            swap_chains,
            chain_owners,
            queries,
            resources: Resources::new(memory_limit),
            sink,
        }
    }

    /// Makes a swap chain at an address, once all that the old one there held is freed.
    fn open(&mut self, address: u64, parameters: Value) -> Result<()> {
        self.swap_chains.remove(&address);
        self.chain_owners.remove(&address);
        self.resources.sweep(&mut self.sink);
        DEVICES.check(self.swap_chains.len() as u64 + 1)?;
        let chain = SwapChain::new(presentation(parameters), &mut self.resources, &mut self.sink)?;
        self.swap_chains.insert(address, chain);
        Ok(())
    }

    fn start_device(&mut self, address: u64, parameters: Value, processing: Processing) -> Result<&mut Device> {
        self.open(address, parameters)?;
        let chain = &self.swap_chains[&address];
        let device = Device::new((chain.first_buffer(), 0), chain.depth.clone(), processing, &mut self.resources);
        Ok(self.devices.entry(address).insert_entry(device).into_mut())
    }

    /// `output` is the argument through which its address is written.
    pub fn create_device(&mut self, call: &Call, output: usize) -> Result<()> {
        const SOFTWARE_VERTEXPROCESSING: u32 = 0x20;
        const MIXED_VERTEXPROCESSING: u32 = 0x80;
        let address = values::output(call.arg(output));
        self.devices.remove(&address);
        let processing = match call.arg(4).u32() {
            flags if flags & SOFTWARE_VERTEXPROCESSING != 0 => Processing::Software,
            flags if flags & MIXED_VERTEXPROCESSING != 0 => Processing::Mixed,
            _ => Processing::Hardware,
        };
        self.start_device(address, call.arg(5), processing).map(drop)
    }

    /// The device starts afresh, but for the objects that the program made on it.
    fn reset(&mut self, call: &Call) -> Result<()> {
        let this = call.arg(0).u64();
        let Some((processing, objects)) = self.devices.remove(&this).map(|device| (device.processing, device.objects))
        else {
            unknown_device(&mut self.sink);
            return Ok(());
        };
        self.resources.evict_managed();
        self.start_device(this, call.arg(1), processing)?.objects = objects;
        Ok(())
    }

    fn create_swap_chain(&mut self, call: &Call) -> Result<()> {
        let address = values::output(call.arg(2));
        self.devices.remove(&address);
        self.open(address, call.arg(1))
    }

    fn release(&mut self, call: &Call) {
        let this = call.arg(0).u64();
        if call.result().u32() == 0 {
            self.devices.remove(&this);
            self.swap_chains.remove(&this);
            self.queries.release(this, &mut self.sink);
            self.resources.release(this, &mut self.sink);
        }
    }

    /// The swap chain that a method is called on, or that of the device that it is called on.
    fn chain(&mut self, call: &Call) -> Option<(&mut SwapChain, &mut Resources, &mut Sink)> {
        let this = call.arg(0).u64();
        let chain = self.swap_chains.get_mut(self.chain_owners.get(&this).unwrap_or(&this));
        if chain.is_none() {
            unknown_device(&mut self.sink);
        }
        Some((chain?, &mut self.resources, &mut self.sink))
    }

    fn present(&mut self, call: &Call) {
        if let Some((chain, resources, sink)) = self.chain(call) {
            chain.present([1, 2].map(|argument| values::rect(call.arg(argument))), resources, sink);
        }
    }

    /// The arguments from `first` on are the buffer's number, its type and the output.
    pub fn get_back_buffer(&mut self, call: &Call, first: usize) -> Result<()> {
        let Some((chain, resources, sink)) = self.chain(call) else { return Ok(()) };
        if let Some(buffer) = chain.buffer(values::index(call, first), resources, sink)? {
            resources.bind(values::output(call.arg(first + 2)), buffer, sink);
        }
        Ok(())
    }

    /// Copies the front buffer to the surface at this argument.
    pub fn get_front_buffer(&mut self, call: &Call, argument: usize) {
        if let Some((chain, resources, sink)) = self.chain(call)
            && let Some(to) = part(call.arg(argument), resources, sink)
        {
            resources.copy_rect(chain.front(), None, to, [0, 0], sink);
        }
    }

    /// The program was told the size of a surface, which may be that of a window whose size it left open.
    fn get_desc(&mut self, call: &Call) -> Result<()> {
        let Some(surface) = self.resources.find(call.arg(0).u64()) else { return Ok(()) };
        let size = ["Width", "Height"].map(|name| call.arg(1).member(name).u32()).into();
        for (address, chain) in &mut self.swap_chains {
            let before = Viewport::whole(chain.size()).rect;
            if chain.learn_surface(surface, size, &mut self.resources, &mut self.sink)?
                && let Some(settings) = self.devices.get_mut(address).map(|device| &mut device.settings)
            {
                let whole =
                    [&mut settings.viewport.rect, &mut settings.scissor].into_iter().filter(|rect| **rect == before);
                whole.for_each(|rect| *rect = Viewport::whole(chain.size()).rect);
            }
        }
        Ok(())
    }

    /// A window whose size the recording leaves out is taken to hold every viewport that is set on it.
    fn learn_viewport(&mut self, call: &Call) -> Result<()> {
        let (this, rect) = (call.arg(0).u64(), values::viewport(call.arg(1)).rect);
        if let Some((device, chain)) = self.devices.get_mut(&this).zip(self.swap_chains.get_mut(&this))
            && device.color_target().id == chain.first_buffer().id()
            && chain.learn_size(rect.right() as u32, rect.bottom() as u32, &mut self.resources, &mut self.sink)?
        {
            device.settings.viewport = Viewport::whole(chain.size());
        }
        Ok(())
    }

    fn set_viewport(&mut self, call: &Call) -> Result<()> {
        self.learn_viewport(call)?;
        let setting = Setting::Viewport(values::viewport(call.arg(1)));
        self.on_device(call.arg(0).u64()).map_or(Ok(()), |on| on.device.set(setting))
    }
}

fn presentation(value: Value) -> Presentation {
    const NONMASKABLE: u32 = 1;
    const COPY: u32 = 3;
    let word = |name| value.member(name).u32();
    Presentation {
        size: (word("BackBufferWidth"), word("BackBufferHeight")),
        format: word("BackBufferFormat"),
        depth_format: (word("EnableAutoDepthStencil") != 0).then(|| word("AutoDepthStencilFormat")),
        samples: match word("MultiSampleType") {
            // The driver's own levels, of which the first two were 2 and 4 samples.
            NONMASKABLE => 2 << word("MultiSampleQuality").min(1),
            count => count.clamp(1, 16) as u8,
        },
        back_buffers: word("BackBufferCount"),
        copies: word("Windowed") != 0 || word("SwapEffect") >= COPY,
    }
}

impl Objects for Runtime {
    fn split(&mut self, device: u64) -> (Option<&mut Device>, &mut Resources, &mut Sink) {
        (self.devices.get_mut(&device), &mut self.resources, &mut self.sink)
    }
}

impl Importer for Runtime {
    fn call(&mut self, call: &Call) -> Result<()> {
        let table = self.table;
        let method = self.methods.get(call, |name| {
            let (interface, method) = name.split_once("::").unwrap_or(("", name));
            let interface =
                interface.trim_start_matches("IDirect3D").trim_end_matches("Ex").trim_end_matches(['8', '9']);
            table(interface, method).or_else(|| shared(interface, method)).unwrap_or_else(|| Method::unlisted(name))
        });
        method.run(self, call)
    }

    fn sink(&mut self) -> &mut Sink {
        &mut self.sink
    }
}
