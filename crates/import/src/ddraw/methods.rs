//! What each recorded function does.

use super::{DirectDraw as Draw, device, draws, surfaces, version6};
use crate::com::{self, Method, values};
use crate::d3d::settings::Setting;
use crate::error::Problem;
use fillrate_stream::WarningKind;

type Found = Option<Method<Draw>>;

pub fn named(name: &str) -> Method<Draw> {
    use Method::*;
    let (interface, method) = name.split_once("::").unwrap_or(("", name));
    let family = interface.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_object = matches!(family, "IDirect3DDevice" | "IDirect3DViewport" | "IDirect3DLight" | "IDirect3DMaterial");
    let found = match (family, method) {
        ("", "memcpy") => Some(Importer(Draw::memcpy)),
        ("", "bitblt") => Some(Importer(Draw::take_gdi_picture)),
        (_, "QueryInterface") if is_object => Some(Importer(Draw::query_object)),
        (_, "QueryInterface") => Some(TryImporter(Draw::query_resource)),
        (_, "Release") if is_object => Some(Importer(Draw::release_object)),
        // A texture may share its count with its surface, so its last release need not return zero.
        ("IDirect3DTexture", "Release") => {
            Some(Resource(|resources, call, sink| resources.release(call.arg(0).u64(), sink)))
        }
        (_, "Release") => Some(Resource(|resources, call, sink| {
            if call.result().u32() == 0 {
                resources.release(call.arg(0).u64(), sink);
            }
        })),
        ("IDirectDraw", _) => of_directdraw(method),
        ("IDirectDrawSurface", _) => of_surface(method),
        ("IDirect3D", _) => of_direct3d(interface, method),
        ("IDirect3DDevice", _) => of_device(interface, method),
        _ => of_others(family, method),
    };
    found.unwrap_or_else(|| Method::unlisted(name))
}

fn of_directdraw(method: &str) -> Found {
    use Method::*;
    Some(match method {
        "SetDisplayMode" => Importer(Draw::set_display_mode),
        "RestoreDisplayMode" => Importer(Draw::restore_display_mode),
        "GetDisplayMode" => TryImporter(Draw::get_display_mode),
        "GetGDISurface" => Importer(Draw::get_gdi_surface),
        "CreateSurface" => TryImporter(Draw::create_surface),
        "DuplicateSurface" => {
            Resource(|resources, call, sink| resources.alias(call.arg(1).u64(), values::output(call.arg(2)), sink))
        }
        "CreatePalette" => TryImporter(Draw::create_palette),
        "SetCooperativeLevel"
        | "CreateClipper"
        | "Compact"
        | "RestoreAllSurfaces"
        | "StartModeTest"
        | "EvaluateMode" => Ignored,
        // The monitor's rate is a matter of the chip's `display` keys.
        "WaitForVerticalBlank" | "FlipToGDISurface" => Ignored,
        _ => return None,
    })
}

fn of_surface(method: &str) -> Found {
    use Method::*;
    Some(match method {
        "Blt" => TryImporter(Draw::blt),
        "BltFast" => TryImporter(Draw::blt_fast),
        "Flip" => Importer(Draw::flip),
        "Lock" => TryImporter(Draw::lock),
        "Unlock" => Importer(Draw::unlock),
        "GetDC" => Importer(Draw::get_dc),
        "ReleaseDC" => Importer(Draw::release_dc),
        "GetSurfaceDesc" => TryImporter(Draw::get_surface_desc),
        "GetPixelFormat" => TryImporter(Draw::get_pixel_format),
        "SetSurfaceDesc" => TryImporter(Draw::set_surface_desc),
        "AddAttachedSurface" => Resource(surfaces::attach),
        "DeleteAttachedSurface" => Resource(surfaces::detach),
        "GetAttachedSurface" => Resource(surfaces::get_attached),
        "SetColorKey" => Resource(surfaces::set_color_key),
        "SetPalette" => Resource(surfaces::set_palette),
        "SetLOD" => return com::resource::own("Texture", method),
        "Restore" | "SetClipper" | "PageLock" | "PageUnlock" | "ChangeUniquenessValue" => Ignored,
        _ => return None,
    })
}

fn of_direct3d(interface: &str, method: &str) -> Found {
    use Method::*;
    Some(match method {
        "CreateDevice" if interface == "IDirect3D7" => {
            TryImporter(|draw, call| draw.create_device(call, crate::Api::Direct3d7))
        }
        "CreateDevice" => TryImporter(|draw, call| draw.create_device(call, crate::Api::Direct3d6)),
        "CreateVertexBuffer" => TryImporter(Draw::create_vertex_buffer),
        "CreateViewport" => TryImporter(|draw, call| draw.create(call, version6::Object::Viewport(Default::default()))),
        "CreateLight" => TryImporter(|draw, call| draw.create(call, version6::Object::Light(None))),
        "CreateMaterial" => TryImporter(|draw, call| draw.create(call, version6::Object::Material(Default::default()))),
        "EvictManagedTextures" => Resource(|resources, _, _| resources.evict_managed()),
        _ => return None,
    })
}

fn of_device(interface: &str, method: &str) -> Found {
    use Method::*;
    let is_7 = interface == "IDirect3DDevice7";
    let is_draw = method.starts_with("Draw") || matches!(method, "Begin" | "BeginIndexed" | "Execute");
    Some(match method {
        _ if is_draw && !is_7 && interface != "IDirect3DDevice3" => TryImporter(|_, _| {
            Err(Problem::Unrecordable("Direct3D 5 or 3, whose vertices apitrace cuts short or misses").into())
        }),
        "DrawPrimitive" => Importer(draws::primitive),
        "DrawIndexedPrimitive" => Importer(draws::indexed_primitive),
        "DrawPrimitiveStrided" => Importer(draws::primitive_strided),
        "DrawIndexedPrimitiveStrided" => Importer(draws::indexed_primitive_strided),
        "DrawPrimitiveVB" => Importer(draws::primitive_from_buffer),
        "DrawIndexedPrimitiveVB" if is_7 => {
            Importer(|draw, call| draws::indexed_from_buffer(draw, call, call.arg(3).u32(), 5))
        }
        "DrawIndexedPrimitiveVB" => Importer(|draw, call| draws::indexed_from_buffer(draw, call, 0, 3)),
        "Begin" | "BeginIndexed" => Resource(|_, _, sink| {
            sink.unsound("a draw between Begin and End is skipped: apitrace does not record its vertices");
        }),
        "Vertex" | "Index" | "End" | "ComputeSphereVisibility" | "NextViewport" | "DeleteViewport" => Ignored,

        "SetRenderTarget" => Device(|on, call| {
            on.part(call.arg(1)).into_iter().for_each(|part| on.device.set_color_target(part, on.resources));
        }),
        "GetRenderTarget" => Device(device::get_render_target),
        "SetTransform" => {
            Set(|_, call| Setting::Transform(device::transform(call.arg(1)), values::matrix(call.arg(2))))
        }
        "MultiplyTransform" => Device(|on, call| {
            com::device::multiply_transform(on, device::transform(call.arg(1)), values::matrix(call.arg(2)));
        }),
        "SetRenderState" if is_7 => TryDevice(device::set_render_state),
        "SetTextureStageState" if is_7 => TryDevice(device::set_stage_state),
        "SetViewport" => Set(|_, call| Setting::Viewport(values::viewport(call.arg(1)))),
        "Load" => Resource(surfaces::load_rect),
        "PreLoad" => Device(|on, call| {
            on.part(call.arg(1))
                .and_then(|part| on.resources.pixmap(part.id))
                .into_iter()
                .for_each(|it| it.preload(on.sink));
        }),
        _ if is_7 => return com::device::common(method),

        "SetRenderState" => TryImporter(Draw::set_render_state),
        "SetTextureStageState" => TryImporter(Draw::set_stage_state),
        "SetTexture" => Importer(Draw::set_texture),
        "SetLightState" => Importer(Draw::set_light_state),
        "AddViewport" => Importer(Draw::add_viewport),
        "SetCurrentViewport" => Importer(Draw::set_current_viewport),
        _ => return None,
    })
}

fn of_others(family: &str, method: &str) -> Found {
    use Method::*;
    Some(match (family, method) {
        ("IDirectDrawPalette", "SetEntries" | "GetEntries") => Resource(surfaces::set_palette_entries),
        ("IDirectDrawClipper", "SetHWnd") => Ignored,
        ("IDirectDrawClipper", "SetClipList") => Resource(|_, _, sink| {
            sink.notice(
                WarningKind::Approximate,
                "the recording lacks a clip list, so blits are clipped only to their surface",
            );
        }),
        (_, "SetGammaRamp" | "SetColorControls") => Cosmetic,

        ("IDirect3DVertexBuffer", "Lock") => Resource(draws::lock_buffer),
        ("IDirect3DVertexBuffer", "Unlock") => Importer(Draw::unlock),
        ("IDirect3DVertexBuffer", "ProcessVertices") => Importer(draws::process_vertices),
        ("IDirect3DVertexBuffer", "ProcessVerticesStrided") => Importer(draws::process_vertices_strided),
        ("IDirect3DVertexBuffer", "Optimize") => Ignored,

        ("IDirect3DTexture", "Load") => Resource(surfaces::load_texture),
        ("IDirect3DTexture", "GetHandle") => TryImporter(Draw::get_texture_handle),
        ("IDirect3DTexture", "PaletteChanged" | "Unload") => Ignored,
        ("IDirect3DMaterial", "GetHandle") => TryImporter(Draw::get_material_handle),
        ("IDirect3DMaterial", "SetMaterial") => Importer(Draw::set_material),
        ("IDirect3DLight", "SetLight") => Importer(Draw::set_light),
        ("IDirect3DViewport", "SetViewport" | "SetViewport2") => Importer(Draw::set_viewport),
        ("IDirect3DViewport", "SetBackground") => Importer(Draw::set_background),
        ("IDirect3DViewport", "AddLight") => TryImporter(Draw::add_light),
        ("IDirect3DViewport", "DeleteLight") => Importer(Draw::delete_light),
        ("IDirect3DViewport", "Clear") => Importer(Draw::clear_to_background),
        ("IDirect3DViewport", "Clear2") => Importer(Draw::clear_viewport),
        ("IDirect3DViewport", "NextLight" | "TransformVertices") => Ignored,
        _ => return None,
    })
}
