//! Call sequences, and the commands that they must give. Numbers are those of `d3d9types.h`.

use crate::com::script::*;
use crate::testing::{self, Arg};
use fillrate_stream::*;

const DEVICE: u64 = 0xd0;
const A8R8G8B8: u32 = 21;

/// Records methods of the device: `device!(program, SetRenderState(7, 1); BeginScene();)`.
macro_rules! device {
    ($program:expr, $($name:ident($($arg:expr),*);)*) => {{
        $($program.call(concat!("IDirect3DDevice9::", stringify!($name)), DEVICE, vec![$(Arg::from($arg)),*]);)*
    }};
}

struct Version9;
type Program = Script<Version9>;

fn parameters() -> Arg {
    let members = [
        ("BackBufferWidth", 64),
        ("BackBufferHeight", 48),
        ("BackBufferFormat", A8R8G8B8),
        ("EnableAutoDepthStencil", 1),
        ("AutoDepthStencilFormat", 75),
    ];
    structure(members.map(|(name, value)| (name, value.into())))
}

impl Program {
    fn new() -> Self {
        let mut program = Self::default();
        program.call(
            "IDirect3D9::CreateDevice",
            1,
            vec![0.into(), 1.into(), Arg::Null, 0x40.into(), parameters(), out(DEVICE)],
        );
        device!(program, SetFVF(0x2););
        program
    }

    fn buffer(&mut self, create: &str, address: u64, format: u32, data: Arg) {
        let Arg::Blob(bytes) = &data else { panic!() };
        let args = vec![(bytes.len() as u32).into(), 0.into(), format.into(), 1.into(), out(address)];
        self.call(&format!("IDirect3DDevice9::{create}"), DEVICE, args);
        self.call("IDirect3DVertexBuffer9::Lock", address, vec![0.into(), 0.into(), out(0x8000), 0.into()]);
        self.memcpy(0x8000, data);
        self.call("IDirect3DVertexBuffer9::Unlock", address, Vec::new());
    }

    fn state(&mut self) -> State {
        device!(self, DrawPrimitiveUP(1, 1, Arg::blob(&[0_f32; 3]), 12););
        self.last_draw().0
    }
}

#[test]
fn a_declaration_reads_streams_from_their_offsets_with_a_negative_base() {
    let element = |values: [u32; 4]| {
        Arg::Structure(["Stream", "Offset", "Type", "Usage"].into_iter().zip(values.map(Arg::from)).collect())
    };
    let mut program = Program::new();
    program.buffer("CreateVertexBuffer", 0x10, 0, Arg::blob(&[9_f32, 1.0, 2.0, 3.0]));
    // Two 16-bit floats, then four bytes of colour.
    program.buffer("CreateVertexBuffer", 0x20, 0, Arg::blob(&[0x3800_u16, 0xc000, 0x00ff, 0xff33]));
    program.buffer("CreateIndexBuffer", 0x30, 101, Arg::blob(&[0_u16, 5]));
    let elements = [[0, 0, 2, 0], [1, 0, 15, 5], [1, 4, 8, 10], [0xff, 0, 17, 0]].map(element);
    device!(program,
        CreateVertexDeclaration(elements, out(0x40));
        SetVertexDeclaration(at(0x40));
        SetStreamSource(0, at(0x10), 4, 12);
        SetStreamSource(1, at(0x20), 0, 8);
        SetIndices(at(0x30));
    );
    program.call("IDirect3DVertexDeclaration9::Release", 0x40, Vec::new());
    device!(program, DrawIndexedPrimitive(1, -5, 5, 1, 1, 1););
    let vertices = program.last_draw().1.vertices;
    assert_eq!(vertices.position.values(), [1.0, 2.0, 3.0]);
    assert_eq!(
        (vertices.texcoords[0].values(), vertices.color.values()),
        (&[0.5, -2.0][..], &[1.0, 0.0, 0.2, 1.0][..])
    );
}

#[test]
fn the_new_states_reach_the_stream_and_the_dropped_ones_do_not() {
    let mut program = Program::new();
    device!(program, CreateTexture(8, 8, 0, 0, A8R8G8B8, 1, out(0x10)); SetTexture(0, at(0x10)););
    device!(program, SetSamplerState(0, 1, 3); SetTextureStageState(0, 14, 2); SetScissorRect(rect([1, 2, 5, 8])););
    let states = [(47, 8), (174, 1), (175, 2_f32.to_bits()), (195, 0.5_f32.to_bits()), (52, 1), (185, 1), (188, 8)];
    for (state, value) in states.into_iter().chain([(27, 1), (19, 14), (193, 0xff), (206, 1), (209, 5)]) {
        device!(program, SetRenderState(state, value););
    }
    let state = program.state();
    assert_eq!(
        (state.stages[0].sampler.wrap, state.scissor),
        ([Wrap::Edge, Wrap::Repeat], Some(Rect::new(1, 2, 4, 6)))
    );
    assert_eq!((state.polygons.bias, state.polygons.depth_offset), (DepthBias { steps: 0.0, slope: 2.0 }, 0.5));
    assert_eq!(state.stencil.unwrap().back.unwrap().pass, StencilOp::DecrementWrap);
    let Blend { color, alpha, constant, .. } = state.blend.unwrap();
    assert_eq!((color.0, alpha.unwrap().2, constant), (BlendFactor::Constant, BlendOp::Max, [0.0, 0.0, 1.0, 0.0]));
    device!(program, Clear(0, Arg::Null, 2, 0, 1.0, 0););
    assert_eq!(program.listing().last().unwrap(), "Clear(depth: 1.0, rect: (x: 1, y: 2, width: 4, height: 6))");
}

#[test]
fn stretches_and_fills_are_done_by_the_card() {
    let mut program = Program::new();
    device!(program,
        GetBackBuffer(0, 0, 0, out(0xb0));
        CreateOffscreenPlainSurface(8, 8, A8R8G8B8, 0, out(0x10));
        ColorFill(at(0x10), Arg::Null, 0xffff_0000_u32);
        StretchRect(at(0x10), Arg::Null, at(0xb0), rect([0, 0, 16, 4]), 2);
    );
    let blit = "Blit(from: Surface(3), rect: (x: 0, y: 0, width: 8, height: 8), \
        place: (x: 0, y: 0, width: 16, height: 4), effects: (filter: Linear))";
    assert_eq!(
        program.listing()[1..],
        ["Surface(id: 3, width: 8, height: 8)", "Clear(color: (1.0, 0.0, 0.0, 1.0))", blit]
    );
}

#[test]
fn only_a_draw_with_a_shader_is_unsound() {
    let mut program = Program::new();
    device!(program, CreateVertexShader(Arg::Null, out(0x10)); CreatePixelShader(Arg::Null, out(0x20)););
    device!(program, SetVertexShader(at(0x10)); SetVertexShaderConstantF(0, Arg::Null, 0); SetVertexShader(Arg::Null););
    program.state();
    assert_eq!(program.messages(), [""; 0]);
    device!(program, SetVertexShader(at(0x10)););
    program.state();
    assert!(program.messages()[0].starts_with("vertex shaders"));
}

#[test]
fn state_blocks_and_swap_chains_are_objects() {
    let mut program = Program::new();
    device!(program, CreateStateBlock(1, out(0x10)); SetRenderState(23, 1); GetSwapChain(0, out(0x20)););
    device!(program, CreateAdditionalSwapChain(parameters(), out(0x30)););
    program.call("IDirect3DStateBlock9::Apply", 0x10, Vec::new());
    assert_eq!(program.state().depth.unwrap().compare, Compare::LessEqual);
    [0x30, 0x20].into_iter().for_each(|chain| program.call("IDirect3DSwapChain9::Present", chain, Vec::new()));
    assert!(program.listing().ends_with(&["Present(surface: 3)".into(), "Present(surface: 0)".into()]));
    testing::survives_mutation(&program.recorder());
}

#[test]
fn the_driver_makes_the_levels_of_a_texture_that_asks_for_it() {
    let mut program = Program::new();
    device!(program, CreateTexture(8, 8, 0, 0x400, A8R8G8B8, 1, out(0x10)); SetTexture(0, at(0x10)););
    program.state();
    assert_eq!(program.state().stages[0].sampler.levels, [0, 3]);
    assert_eq!(program.listing().iter().filter(|line| line.starts_with("Mipmaps")).count(), 1);
}

#[test]
fn the_host_waits_once_for_an_occlusion_query() {
    let mut program = Program::new();
    device!(program, CreateQuery(9, out(0x10)););
    program.call("IDirect3DQuery9::Issue", 0x10, vec![2.into()]);
    program.state();
    program.call("IDirect3DQuery9::Issue", 0x10, vec![1.into()]);
    (0..2).for_each(|_| program.call("IDirect3DQuery9::GetData", 0x10, Vec::new()));
    let listing = program.listing();
    assert_eq!([&listing[1..2], &listing[3..]].concat(), ["BeginQuery(0)", "EndQuery(0)", "ReadQuery(0)"]);
}
