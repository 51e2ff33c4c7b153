//! The keys whose values are names, and the enums behind them.

use crate::Value;
use crate::key::Node;
use crate::value::Allowed;
use serde::{Deserialize, Serialize};

/// Declares enums that a key can have as its type. The schema gives such a key `Type::NAMES` as its allowed values.
macro_rules! choices {
    ($($(#[doc = $about:literal])+ $type:ident { $($(#[doc = $meaning:literal])+ $name:ident,)+ })+) => {$(
        $(#[doc = $about])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum $type {
            $($(#[doc = $meaning])+ $name,)+
        }

        impl $type {
            pub(crate) const NAMES: Allowed = Allowed::Names(&[$(stringify!($name)),+]);
        }

        impl Node for $type {
            fn blank() -> Self {
                [$(Self::$name),+][0]
            }

            fn map(&mut self, visit: &mut dyn FnMut(Value) -> Value) {
                let name = match self {
                    $(Self::$name => stringify!($name),)+
                };
                *self = match visit(Value::Name(name)) {
                    $(Value::Name(stringify!($name)) => Self::$name,)+
                    _ => *self,
                };
            }
        }
    )+};
}

choices! {
    /// Where hierarchical Z takes the nearest depth that a triangle can have in a block.
    Bound {
        /// From its vertices: one value for the whole triangle.
        Vertex,
        /// From its plane at the block's corners.
        Block,
    }

    /// How depth is compressed.
    Codec {
        /// A block by its second differences, to a quarter or a half, as on a Radeon.
        Differences,
        /// Each tile of 64 bytes as one plane, to a quarter or not at all, as on a GeForce3.
        Tiles,
    }

    /// How colour is dithered to 16 bits.
    Dither {
        /// By Bayer's 4x4 matrix.
        Ordered4x4,
        /// By a 2x2 matrix.
        Ordered2x2,
        /// What a pixel loses is added to the next in its row.
        Diffusion,
    }

    /// The filter that smooths 16-bit colour on its way to the monitor.
    ScanoutFilter {
        /// There is none.
        Off,
        /// It takes four pixels of a row.
        Row,
        /// It takes 2x2 pixels, if it can hold a row of the picture.
        Square,
    }

    /// The filter that a driver's panel forces on textures with mip levels.
    ForcedFilter {
        /// The program chooses.
        Off,
        /// Bilinear, from the nearest level.
        Bilinear,
        /// Trilinear.
        Trilinear,
    }

    /// How a chip takes several samples of a pixel.
    Antialiasing {
        /// It draws a larger picture, with that picture's mip levels, and scales it down.
        Supersample,
        /// It draws a whole buffer for each sample, with shifted geometry, and averages them at scan-out.
        Jittered,
        /// It textures a pixel once, keeps colour and depth for each sample, and scales down.
        Multisample,
    }
}
