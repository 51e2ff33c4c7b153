//! The render states and texture stage states that bear on a picture, under the names that Direct3D gives them.
//!
//! No version uses another's number for something else, so one table serves them all.

/// Which of the predefined state blocks hold a state, besides the one that holds all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Pixel,
    Vertex,
    Both,
}

const ONE: u32 = 1_f32.to_bits();

/// Declares each state's number, and a table of numbers, defaults and groups.
macro_rules! states {
    ($($(#[$meta:meta])* $name:ident = $number:literal, $default:expr, $group:ident;)*) => {
        $($(#[$meta])* pub const $name: usize = $number;)*
        pub const TABLE: &[(usize, u32, super::Group)] = &[$(($name, $default, super::Group::$group),)*];
    };
}

/// `D3DRS_`
pub mod render {
    use super::ONE;

    states! {
        ANTIALIAS = 2, 0, Pixel;
        TEXTUREPERSPECTIVE = 4, 1, Pixel;
        /// On from the start if the device makes its own depth buffer.
        ZENABLE = 7, 0, Pixel;
        FILLMODE = 8, 3, Pixel;
        SHADEMODE = 9, 2, Both;
        LINEPATTERN = 10, 0, Pixel;
        MONOENABLE = 11, 0, Pixel;
        ROP2 = 12, 13, Pixel;
        PLANEMASK = 13, u32::MAX, Pixel;
        ZWRITEENABLE = 14, 1, Pixel;
        ALPHATESTENABLE = 15, 0, Pixel;
        LASTPIXEL = 16, 1, Pixel;
        SRCBLEND = 19, 2, Pixel;
        DESTBLEND = 20, 1, Pixel;
        CULLMODE = 22, 3, Vertex;
        ZFUNC = 23, 4, Pixel;
        ALPHAREF = 24, 0, Pixel;
        ALPHAFUNC = 25, 8, Pixel;
        DITHERENABLE = 26, 0, Pixel;
        ALPHABLENDENABLE = 27, 0, Pixel;
        FOGENABLE = 28, 0, Vertex;
        SPECULARENABLE = 29, 0, Vertex;
        ZVISIBLE = 30, 0, Pixel;
        STIPPLEDALPHA = 33, 0, Pixel;
        FOGCOLOR = 34, 0, Vertex;
        FOGTABLEMODE = 35, 0, Vertex;
        FOGSTART = 36, 0, Both;
        FOGEND = 37, ONE, Both;
        FOGDENSITY = 38, ONE, Both;
        STIPPLEENABLE = 39, 0, Pixel;
        EDGEANTIALIAS = 40, 0, Pixel;
        COLORKEYENABLE = 41, 0, Pixel;
        ZBIAS = 47, 0, Pixel;
        RANGEFOGENABLE = 48, 0, Vertex;
        STENCILENABLE = 52, 0, Pixel;
        STENCILFAIL = 53, 1, Pixel;
        STENCILZFAIL = 54, 1, Pixel;
        STENCILPASS = 55, 1, Pixel;
        STENCILFUNC = 56, 8, Pixel;
        STENCILREF = 57, 0, Pixel;
        STENCILMASK = 58, u32::MAX, Pixel;
        STENCILWRITEMASK = 59, u32::MAX, Pixel;
        TEXTUREFACTOR = 60, u32::MAX, Pixel;
        WRAP0 = 128, 0, Pixel;
        WRAP1 = 129, 0, Pixel;
        WRAP2 = 130, 0, Pixel;
        WRAP3 = 131, 0, Pixel;
        WRAP4 = 132, 0, Pixel;
        WRAP5 = 133, 0, Pixel;
        WRAP6 = 134, 0, Pixel;
        WRAP7 = 135, 0, Pixel;
        CLIPPING = 136, 1, Vertex;
        LIGHTING = 137, 1, Vertex;
        AMBIENT = 139, 0, Vertex;
        FOGVERTEXMODE = 140, 0, Vertex;
        COLORVERTEX = 141, 1, Vertex;
        LOCALVIEWER = 142, 1, Vertex;
        NORMALIZENORMALS = 143, 0, Vertex;
        COLORKEYBLENDENABLE = 144, 0, Pixel;
        DIFFUSEMATERIALSOURCE = 145, 1, Vertex;
        SPECULARMATERIALSOURCE = 146, 2, Vertex;
        AMBIENTMATERIALSOURCE = 147, 0, Vertex;
        EMISSIVEMATERIALSOURCE = 148, 0, Vertex;
        VERTEXBLEND = 151, 0, Vertex;
        CLIPPLANEENABLE = 152, 0, Vertex;
        SOFTWAREVERTEXPROCESSING = 153, 0, Vertex;
        POINTSIZE = 154, ONE, Vertex;
        POINTSIZE_MIN = 155, 0, Vertex;
        POINTSPRITEENABLE = 156, 0, Vertex;
        POINTSCALEENABLE = 157, 0, Vertex;
        POINTSCALE_A = 158, ONE, Vertex;
        POINTSCALE_B = 159, 0, Vertex;
        POINTSCALE_C = 160, 0, Vertex;
        PATCHSEGMENTS = 164, ONE, Vertex;
        POINTSIZE_MAX = 166, 256_f32.to_bits(), Vertex;
        INDEXEDVERTEXBLENDENABLE = 167, 0, Vertex;
        COLORWRITEENABLE = 168, 15, Pixel;
        TWEENFACTOR = 170, 0, Vertex;
        BLENDOP = 171, 1, Pixel;
        SCISSORTESTENABLE = 174, 0, Pixel;
        SLOPESCALEDEPTHBIAS = 175, 0, Pixel;
        ANTIALIASEDLINEENABLE = 176, 0, Pixel;
        TWOSIDEDSTENCILMODE = 185, 0, Pixel;
        CCW_STENCILFAIL = 186, 1, Pixel;
        CCW_STENCILZFAIL = 187, 1, Pixel;
        CCW_STENCILPASS = 188, 1, Pixel;
        CCW_STENCILFUNC = 189, 8, Pixel;
        BLENDFACTOR = 193, u32::MAX, Pixel;
        SRGBWRITEENABLE = 194, 0, Pixel;
        DEPTHBIAS = 195, 0, Pixel;
        SEPARATEALPHABLENDENABLE = 206, 0, Pixel;
        SRCBLENDALPHA = 207, 2, Pixel;
        DESTBLENDALPHA = 208, 1, Pixel;
        BLENDOPALPHA = 209, 1, Pixel;
    }

    /// Whether Direct3D 7, 8 or 9 heeds a state. Each ignores those that it has dropped, or does not have yet.
    pub fn exists(state: usize, version: u32) -> bool {
        match state {
            ..ZENABLE
            | MONOENABLE..=PLANEMASK
            | STIPPLEDALPHA
            | STIPPLEENABLE
            | COLORKEYENABLE
            | COLORKEYBLENDENABLE => version < 8,
            LINEPATTERN | ZVISIBLE | EDGEANTIALIAS | ZBIAS => version < 9,
            SOFTWAREVERTEXPROCESSING | PATCHSEGMENTS => version == 8,
            SCISSORTESTENABLE.. => version > 8,
            POINTSIZE.. => version > 7,
            _ => true,
        }
    }
}

/// `D3DTSS_`
pub mod stage {
    states! {
        /// The first stage starts by modulating colour, and selecting its texture's alpha.
        COLOROP = 1, 1, Pixel;
        COLORARG1 = 2, 2, Pixel;
        COLORARG2 = 3, 1, Pixel;
        ALPHAOP = 4, 1, Pixel;
        ALPHAARG1 = 5, 2, Pixel;
        ALPHAARG2 = 6, 1, Pixel;
        BUMPENVMAT00 = 7, 0, Pixel;
        BUMPENVMAT01 = 8, 0, Pixel;
        BUMPENVMAT10 = 9, 0, Pixel;
        BUMPENVMAT11 = 10, 0, Pixel;
        /// Each stage starts with its own set.
        TEXCOORDINDEX = 11, 0, Both;
        ADDRESSU = 13, 1, Pixel;
        ADDRESSV = 14, 1, Pixel;
        BORDERCOLOR = 15, 0, Pixel;
        MAGFILTER = 16, 1, Pixel;
        MINFILTER = 17, 1, Pixel;
        MIPFILTER = 18, 0, Pixel;
        MIPMAPLODBIAS = 19, 0, Pixel;
        MAXMIPLEVEL = 20, 0, Pixel;
        MAXANISOTROPY = 21, 1, Pixel;
        BUMPENVLSCALE = 22, 0, Pixel;
        BUMPENVLOFFSET = 23, 0, Pixel;
        TEXTURETRANSFORMFLAGS = 24, 0, Both;
        ADDRESSW = 25, 1, Pixel;
        COLORARG0 = 26, 1, Pixel;
        ALPHAARG0 = 27, 1, Pixel;
        RESULTARG = 28, 1, Pixel;
        CONSTANT = 32, 0, Pixel;
        /// A sampler state of Direct3D 9, under a number that no version uses.
        SRGBTEXTURE = 33, 0, Pixel;
    }
}

/// `D3DTOP_`
pub mod op {
    pub const DISABLE: u32 = 1;
    pub const SELECTARG1: u32 = 2;
    pub const SELECTARG2: u32 = 3;
    pub const MODULATE: u32 = 4;
    pub const MODULATE2X: u32 = 5;
    pub const MODULATE4X: u32 = 6;
    pub const ADD: u32 = 7;
    pub const ADDSIGNED: u32 = 8;
    pub const ADDSIGNED2X: u32 = 9;
    pub const SUBTRACT: u32 = 10;
    pub const ADDSMOOTH: u32 = 11;
    pub const BLENDDIFFUSEALPHA: u32 = 12;
    pub const BLENDTEXTUREALPHA: u32 = 13;
    pub const BLENDFACTORALPHA: u32 = 14;
    pub const BLENDTEXTUREALPHAPM: u32 = 15;
    pub const BLENDCURRENTALPHA: u32 = 16;
    pub const PREMODULATE: u32 = 17;
    pub const MODULATEALPHA_ADDCOLOR: u32 = 18;
    pub const MODULATECOLOR_ADDALPHA: u32 = 19;
    pub const MODULATEINVALPHA_ADDCOLOR: u32 = 20;
    pub const MODULATEINVCOLOR_ADDALPHA: u32 = 21;
    pub const BUMPENVMAP: u32 = 22;
    pub const BUMPENVMAPLUMINANCE: u32 = 23;
    pub const DOTPRODUCT3: u32 = 24;
    pub const MULTIPLYADD: u32 = 25;
    pub const LERP: u32 = 26;
}

/// `D3DTS_`
pub mod transform {
    pub const VIEW: u32 = 2;
    pub const PROJECTION: u32 = 3;
    pub const TEXTURE0: u32 = 16;
    /// The first of 256.
    pub const WORLD: u32 = 256;
    pub const END: u32 = WORLD + 256;
}
