//! Direct3D 7 and 6, and recordings that lack too much.

use super::*;

const DEVICE: u64 = 0xd0;
const SEVEN: &str = "IDirect3DDevice7";
const SIX: &str = "IDirect3DDevice3";
const HAL: u32 = 0x84e6_3de0;
const TNL_HAL: u32 = 0xf504_9e78;
const XYZ: u32 = 0x2;
const NORMAL: u32 = 0x10;

impl Program {
    /// A device of `IDirect3D7` or `IDirect3D3`.
    fn with_device(direct3d: &str, guid: u32) -> Self {
        let mut program = Self::full_screen(16, 1);
        let depth = description((4, 2), 0x2_0000, 0x40, vec![("dwZBufferBitDepth", 16.into())]);
        on!(program, "IDirectDraw7", DRAW, CreateSurface(depth, out(0xe0)););
        on!(program, SURFACE, BACK, AddAttachedSurface(at(0xe0)););
        on!(program, direct3d, 2, CreateDevice(words([("Data1", guid)]), at(BACK), out(DEVICE)););
        program
    }

    fn point(&mut self, interface: &str, fvf: u32, flags: u32) -> (State, Draw) {
        on!(self, interface, DEVICE, DrawPrimitive(1, fvf, Arg::blob(&[0_f32; 8]), 1, flags););
        self.last_draw()
    }
}

#[test]
fn only_a_transforming_device_leaves_vertices_to_the_card() {
    for (guid, on_host) in [(TNL_HAL, false), (HAL, true)] {
        let mut program = Program::with_device("IDirect3D7", guid);
        on!(program, "IDirect3D7", 2, CreateVertexBuffer(words([("dwFVF", XYZ), ("dwNumVertices", 3)]), out(0x10)););
        on!(program, "IDirect3DVertexBuffer7", 0x10, Lock(0, out(0x8000)););
        program.memcpy(0x8000, Arg::blob(&[0_f32, 0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0]));
        on!(program, SEVEN, DEVICE, DrawIndexedPrimitiveVB(1, at(0x10), 1, 2, Arg::blob(&[1_u16]), 1, 0););
        let (state, draw) = program.last_draw();
        assert_eq!(
            (draw.software_transform, draw.resident, draw.vertices.position.values()),
            (on_host, !on_host, &[2.0; 3][..])
        );
        assert!(state.depth.is_some() && state.target.depth.is_some());
        testing::survives_mutation(&program.recorder());
    }
}

#[test]
fn a_strided_draw_has_a_stream_for_each_part() {
    let part = |data: Arg, stride: u32| Arg::Structure(vec![("lpvData", data), ("dwStride", stride.into())]);
    let data = structure([
        ("position", part(Arg::blob(&[1_f32, 2.0, 3.0, 9.0, 4.0, 5.0, 6.0]), 16)),
        ("textureCoords", [part(Arg::blob(&[0.5_f32, 0.25, 0.0, 1.0]), 8)].into()),
    ]);
    let mut program = Program::with_device("IDirect3D7", HAL);
    on!(program, SEVEN, DEVICE, DrawPrimitiveStrided(2, XYZ | 0x100, data, 2, 0););
    let vertices = program.last_draw().1.vertices;
    assert_eq!(vertices.position.values(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    assert_eq!(vertices.texcoords[0].values(), [0.5, 0.25, 0.0, 1.0]);
}

#[test]
fn load_copies_every_level_with_its_key_and_states_take_their_later_numbers() {
    let mut program = Program::with_device("IDirect3D7", HAL);
    program.surface(0x10, (2, 2), TEXTURE | SYSTEM | 0x40_0008);
    program.surface(0x20, (2, 2), TEXTURE | VIDEO | 0x40_0008);
    on!(program, SURFACE, 0x10, GetAttachedSurface(caps(0x40_1000), out(0x11)); SetColorKey(0x8, key(0x7e0)););
    program.write(0x11, 2, Arg::blob(&[0xf800_u16]));
    on!(program, SEVEN, DEVICE, Load(at(0x20), Arg::Null, at(0x10), Arg::Null, 0););
    assert_eq!(program.last_image(), [255]);
    on!(program, SEVEN, DEVICE, SetTexture(0, at(0x20)); SetTextureStageState(0, 18, 2); SetTextureStageState(0, 12, 3););
    assert_eq!(program.point(SEVEN, XYZ, 0).0.stages[0].sampler.color_key, None);
    on!(program, SEVEN, DEVICE, SetRenderState(41, 1););
    let Sampler { color_key, mipmap, wrap, .. } = program.point(SEVEN, XYZ, 0).0.stages.remove(0).sampler;
    assert_eq!((color_key, mipmap, wrap), (Some([0, 255, 0, 255]), Some(Filter::Nearest), [Wrap::Edge; 2]));
}

#[test]
fn a_lock_of_a_drawn_surface_keeps_our_drawing() {
    let mut program = Program::with_device("IDirect3D7", HAL);
    program.point(SEVEN, XYZ, 0);
    program.write(BACK, 8, Arg::blob(&[5_u16; 8]));
    assert!(program.listing().pop().unwrap().contains("tolerance: 9"));
    // A second lock shows what the recording machine had, so only the changes go.
    program.write(BACK, 8, Arg::blob(&[5_u16, 0xf800, 5, 0xf800, 5, 5, 5, 5]));
    let Some(Command::Blit(blit)) = program.import().0.into_iter().rfind(Command::paints) else { panic!() };
    assert_eq!(
        (blit.place, program.last_image()),
        (Rect::new(1, 0, 3, 1), vec![255, blit.effects.source_key.unwrap()[0], 255])
    );
}

#[test]
fn version_6_takes_its_view_and_its_light_from_objects() {
    let mut program = Program::with_device("IDirect3D3", HAL);
    let floats = [("dvClipX", 0.0), ("dvClipY", 1.0), ("dvClipWidth", 4.0), ("dvClipHeight", 1.0), ("dvMaxZ", 1.0)];
    let size = [("dwWidth", 4.into()), ("dwHeight", 2.into())];
    let viewport =
        Arg::from([Arg::Structure(size.into_iter().chain(floats.map(|(name, value)| (name, value.into()))).collect())]);
    on!(program, "IDirect3D3", 2, CreateViewport(out(0x10)); CreateLight(out(0x20)); CreateMaterial(out(0x30)););
    on!(program, "IDirect3DLight", 0x20, SetLight(structure([("dltType", 1.into()), ("dcvColor", [1.0; 4].into())])););
    on!(program, "IDirect3DMaterial3", 0x30,
        SetMaterial(structure([("diffuse", [0.0, 1.0, 0.0, 1.0].into())]));
        GetHandle(at(DEVICE), out(7));
    );
    on!(program, SIX, DEVICE, AddViewport(at(0x10)); SetCurrentViewport(at(0x10)););
    on!(program, "IDirect3DViewport3", 0x10, SetViewport2(viewport); AddLight(at(0x20)); SetBackground(7); Clear(1, rect([0, 0, 4, 2]), 1););
    assert_eq!(program.listing().pop().unwrap(), "Clear(color: (0.0, 1.0, 0.0, 1.0))");

    let (state, draw) = program.point(SIX, XYZ | NORMAL, 0);
    assert_eq!((state.projection.transform([4.0, 0.0, 0.5, 1.0]), state.lighting), ([1.0, -1.0, 0.5, 1.0], None));
    assert!(draw.software_transform);
    on!(program, SIX, DEVICE, SetLightState(1, 7););
    assert!(program.point(SIX, XYZ | NORMAL, 0).0.lighting.unwrap().lights[0].fades);
    assert_eq!(
        [program.point(SIX, XYZ, 0).0.lighting, program.point(SIX, XYZ | NORMAL, 0x10).0.lighting],
        [None, None]
    );
}

#[test]
fn the_old_blend_modes_take_alpha_from_a_texture_that_has_it() {
    let mut program = Program::with_device("IDirect3D3", HAL);
    program.surface(0x10, (1, 1), TEXTURE);
    on!(program, "IDirectDrawSurface4", 0x10, QueryInterface(Arg::Null, out(0x11)););
    on!(program, "IDirect3DTexture2", 0x11, GetHandle(at(DEVICE), out(3)););
    on!(program, SIX, DEVICE, SetRenderState(1, 3); SetRenderState(18, 4););
    let stage = program.point(SIX, XYZ, 0).0.stages.remove(0);
    assert_eq!(stage.alpha, Combine::Select(Operand::Color(Input::Previous)));
    assert_eq!((stage.sampler.minify, stage.sampler.mipmap), (Filter::Linear, Some(Filter::Nearest)));
    on!(program, SIX, DEVICE, SetRenderState(21, 1););
    assert_eq!(program.point(SIX, XYZ, 0).0.stages[0].color, Combine::Select(Operand::Color(Input::Texture)));
}

#[test]
fn each_draw_with_a_texture_that_an_old_recorder_lost_is_unsound() {
    let mut program = Program::with_device("IDirect3D7", HAL);
    program.surface(0x10, (1, 1), TEXTURE | SYSTEM);
    program.surface(0x20, (1, 1), TEXTURE | VIDEO);
    program.lock(0x10, 2, 0);
    on!(program, SURFACE, 0x10, Unlock(Arg::Null););
    on!(program, SEVEN, DEVICE, Load(at(0x20), Arg::Null, at(0x10), Arg::Null, 0); SetTexture(0, at(0x20)););
    program.point(SEVEN, XYZ, 0);
    program.point(SEVEN, XYZ, 0);
    let imported = program.import();
    assert_eq!(
        imported.notices().iter().filter(|notice| notice.unsound && notice.message.contains("apitrace 13")).count(),
        3
    );
}

#[test]
fn versions_5_and_3_are_refused_by_name() {
    let mut five = Program::with_device("IDirect3D2", HAL);
    on!(five, "IDirect3DDevice2", DEVICE, DrawPrimitive(4, 3, Arg::Null, 3, 0););
    let mut three = Program::full_screen(16, 1);
    on!(three, "IDirectDrawSurface", BACK, QueryInterface(words([("Data1", HAL)]), out(DEVICE)););
    assert!(five.error().contains("Direct3D 5") && three.error().contains("Direct3D 3"));
}
