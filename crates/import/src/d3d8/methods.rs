//! What each recorded function does.

use super::{Direct3d8, OnDevice, device, resource, values};
use crate::apitrace::Call;
use crate::d3d::resources::{Contents, Resources};
use crate::d3d::settings::Setting;
use crate::error::Result;
use crate::sink::Sink;

#[derive(Clone, Copy)]
pub enum Method {
    General(fn(&mut Direct3d8, &Call) -> Result<()>),
    Device(fn(&mut OnDevice, &Call) -> Result<()>),
    Resource(fn(&mut Resources, &Call, &mut Sink)),
    /// It changes no picture and costs the card nothing.
    Ignored,
    /// It changes only what the monitor shows.
    Cosmetic,
    Unsupported,
}

/// Methods that ask, or that bear only on shaders, volumes and patches, which are reported where they are drawn.
const IGNORED: &[&str] = &[
    "Get",
    "Check",
    "Enum",
    "Test",
    "Validate",
    "Register",
    "BeginScene",
    "EndScene",
    "PreLoad",
    "SetPriority",
    "SetPrivateData",
    "FreePrivateData",
    "SetClipStatus",
    "SetCursor",
    "CreatePixelShader",
    "SetPixelShaderConstant",
    "SetVertexShaderConstant",
    "LockBox",
    "UnlockBox",
    "AddDirtyBox",
    "DeletePatch",
];

impl Method {
    pub fn named(name: &str) -> Self {
        let (interface, method) = name.split_once("::").unwrap_or(("", name));
        let known = match (interface, method) {
            (_, "Release") => Some(Self::General(Direct3d8::release)),
            (_, "CreateDevice") => Some(Self::General(Direct3d8::create_device)),
            (_, "CreateAdditionalSwapChain") => Some(Self::General(Direct3d8::create_swap_chain)),
            (_, "Reset") => Some(Self::General(Direct3d8::reset)),
            ("IDirect3DSurface8", "GetDesc") => Some(Self::General(Direct3d8::get_desc)),
            (_, "Present") => Some(Self::General(Direct3d8::present)),
            (_, "GetBackBuffer") => Some(Self::General(Direct3d8::get_back_buffer)),
            (_, "AddRef") | ("IDirect3DDevice8", "QueryInterface") => Some(Self::Ignored),
            ("IDirect3DDevice8", "SetGammaRamp" | "ShowCursor") => Some(Self::Cosmetic),
            ("IDirect3DDevice8", _) => Self::of_device(method),
            _ => Self::of_resource(interface, method),
        };
        let is_harmless = interface.is_empty() || IGNORED.iter().any(|prefix| method.starts_with(prefix));
        known.unwrap_or(if is_harmless { Self::Ignored } else { Self::Unsupported })
    }

    fn of_device(method: &str) -> Option<Self> {
        fn index(call: &Call, argument: usize) -> usize {
            call.arg(argument).u32() as usize
        }
        Some(Self::Device(match method {
            "Clear" => device::clear,
            "SetRenderTarget" => device::set_render_target,
            "GetRenderTarget" => |on, call| device::name_surface(on, call, Some(on.device.color_target())),
            "GetDepthStencilSurface" => |on, call| device::name_surface(on, call, on.device.depth_target()),
            "GetFrontBuffer" => device::get_front_buffer,
            "CopyRects" => device::copy_rects,
            "UpdateTexture" => device::update_texture,
            "ResourceManagerDiscardBytes" => device::discard_bytes,

            "CreateTexture" => resource::create_texture,
            "CreateCubeTexture" => resource::create_cube_texture,
            "CreateVolumeTexture" => resource::create_volume_texture,
            "CreateRenderTarget" => |on, call| resource::create_target(on, call, 6),
            "CreateDepthStencilSurface" => |on, call| resource::create_target(on, call, 5),
            "CreateImageSurface" => resource::create_image_surface,
            "CreateVertexBuffer" => |on, call| resource::create_buffer(on, call, Contents::Vertices(call.arg(3).u32())),
            "CreateIndexBuffer" => {
                |on, call| resource::create_buffer(on, call, Contents::Indices(values::index_bytes(call.arg(3))))
            }
            "GetTexture" | "GetStreamSource" => |on, call| resource::reclaim(on, call.arg(2)),
            "GetIndices" => |on, call| resource::reclaim(on, call.arg(1)),

            "SetRenderState" => |on, call| on.device.set(Setting::Render(index(call, 1), call.arg(2).u32())),
            "SetTextureStageState" => {
                |on, call| on.device.set(Setting::Stage(index(call, 1), index(call, 2), call.arg(3).u32()))
            }
            "SetTexture" => |on, call| {
                let texture = on.hold(call.arg(2));
                on.device.set(Setting::Texture(index(call, 1), texture))
            },
            "SetTransform" => {
                |on, call| on.device.set(Setting::Transform(call.arg(1).u32(), values::matrix(call.arg(2))))
            }
            "MultiplyTransform" => device::multiply_transform,
            "SetMaterial" => |on, call| on.device.set(Setting::Material(values::material(call.arg(1)))),
            "SetLight" => |on, call| on.device.set(Setting::Light(call.arg(1).u32(), values::light(call.arg(2)))),
            "LightEnable" => |on, call| on.device.set(Setting::LightEnable(call.arg(1).u32(), call.arg(2).bool())),
            "SetViewport" => device::set_viewport,
            "GetViewport" => device::get_viewport,
            "SetClipPlane" => |on, call| on.device.set(Setting::ClipPlane(index(call, 1), values::floats(call.arg(2)))),
            "SetStreamSource" => |on, call| {
                let binding = on.binding(call, 2);
                on.device.set(Setting::Stream(index(call, 1), binding))
            },
            "SetIndices" => |on, call| {
                let binding = on.binding(call, 1);
                on.device.set(Setting::Indices(binding))
            },
            "SetPaletteEntries" => device::set_palette_entries,
            "SetCurrentTexturePalette" => |on, call| on.device.set(Setting::Palette(call.arg(1).u32() as u16)),

            "CreateVertexShader" => |on, call| on.declarations.create(call),
            "DeleteVertexShader" => device::delete_vertex_shader,
            "SetVertexShader" => |on, call| on.device.set(Setting::VertexFormat(call.arg(1).u32())),
            "SetPixelShader" => |on, call| on.device.set(Setting::PixelShader(call.arg(1).u32())),
            "DeletePixelShader" => device::delete_pixel_shader,

            "BeginStateBlock" => device::begin_state_block,
            "CaptureStateBlock" => device::capture_state_block,
            "DeleteStateBlock" => device::delete_state_block,
            "EndStateBlock" => |on, call| on.device.end_block(values::output(call.arg(1))),
            "CreateStateBlock" => device::create_state_block,
            "ApplyStateBlock" => |on, call| on.device.apply_block(call.arg(1).u64()),

            "ProcessVertices" => device::process_vertices,
            "DrawPrimitive" => device::draw_primitive,
            "DrawIndexedPrimitive" => device::draw_indexed_primitive,
            "DrawPrimitiveUP" => device::draw_primitive_up,
            "DrawIndexedPrimitiveUP" => device::draw_indexed_primitive_up,
            _ => return None,
        }))
    }

    fn of_resource(interface: &str, method: &str) -> Option<Self> {
        Some(Self::Resource(match (interface, method) {
            ("", "memcpy") => |resources, call, sink| {
                resources.write(call.arg(0).u64(), call.arg(1).bytes().unwrap_or_default(), sink)
            },
            (_, "QueryInterface") => resource::query_interface,
            (_, "Lock") => resource::lock_buffer,
            (_, "SetLOD") => resource::set_lod,
            (_, "Unlock") | ("IDirect3DSurface8", "UnlockRect") => resource::unlock::<0>,
            ("IDirect3DSurface8", "LockRect") => resource::lock_rect::<0>,
            ("IDirect3DTexture8", "LockRect") => resource::lock_rect::<1>,
            ("IDirect3DTexture8", "UnlockRect") => resource::unlock::<1>,
            ("IDirect3DTexture8", "GetSurfaceLevel") => resource::get_surface::<1>,
            ("IDirect3DTexture8", "AddDirtyRect") => {
                |resources, call, _| resource::add_dirty_rect(resources, call, 0, 1)
            }
            ("IDirect3DCubeTexture8", "LockRect") => resource::lock_rect::<2>,
            ("IDirect3DCubeTexture8", "UnlockRect") => resource::unlock::<2>,
            ("IDirect3DCubeTexture8", "GetCubeMapSurface") => resource::get_surface::<2>,
            ("IDirect3DCubeTexture8", "AddDirtyRect") => {
                |resources, call, _| resource::add_dirty_rect(resources, call, call.arg(1).u32() as usize, 2)
            }
            _ => return None,
        }))
    }
}
