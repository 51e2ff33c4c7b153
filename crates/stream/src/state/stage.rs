//! Texture stages: where coordinates come from, how texels are sampled, and how colours combine.

use crate::{Color, Matrix, TextureId};
use serde::{Deserialize, Serialize};

record! {
    /// One texture look-up and one combiner. The first stage's previous colour is the primary one.
    pub struct Stage {
        /// The texture. Without one, the stage's texel is opaque white.
        texture: Option<TextureId> = None,
        /// The texture is a cube, and s, t and r are a direction.
        cube: bool = false,
        /// Where the coordinates come from.
        coordinates: Coordinates = Coordinates::default(),
        /// How the texture is sampled.
        sampler: Sampler = Sampler::default(),
        /// Makes red, green and blue.
        color: Combine = Combine::Multiply(Operand::Color(Input::Texture), Operand::Color(Input::Previous)),
        /// Makes alpha. Every operand gives its alpha here.
        alpha: Combine = Combine::Multiply(Operand::Color(Input::Texture), Operand::Color(Input::Previous)),
        /// Colour and alpha are multiplied by these (1, 2 or 4), then clamped.
        scale: [u8; 2] = [1, 1],
        /// The value of [`Input::Constant`].
        constant: Color = [0.0; 4],
        /// The result goes to [`Input::Temporary`], and the previous colour passes through.
        to_temporary: bool = false,
        /// The texel displaces the next stage's coordinates, and the previous colour passes through.
        bump: Option<Bump> = None,
    }
}

record! {
    /// Environment bump mapping.
    pub struct Bump {
        /// What a texel's two offsets, from -1 to 1, each add to s and t.
        matrix: [[f32; 2]; 2] = [[0.0; 2]; 2],
        /// Scale and offset that turn the texel's luminance into a factor on the next stage's texel.
        luminance: Option<[f32; 2]> = None,
    }
}

/// A rule that makes one texture coordinate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Generate {
    /// The product of this plane and the object-space position.
    Object([f32; 4]),
    /// The product of this plane and the eye-space position.
    Eye([f32; 4]),
    /// The reflection vector's place on a sphere map.
    Sphere,
    /// That component of the eye-space reflection vector.
    Reflection,
    /// The same for a distant viewer who lies towards -z.
    DistantReflection,
    /// That component of the eye-space normal.
    Normal,
    /// This number.
    Constant(f32),
}

record! {
    /// Where a stage's s, t, r and q come from.
    pub struct Coordinates {
        /// The vertices' set.
        set: u8 = 0,
        /// For each coordinate, a rule that replaces the set's.
        generate: [Option<Generate>; 4] = [None; 4],
        /// Applied next, to object-space vertices only.
        matrix: Option<Matrix> = None,
        /// s and t are divided by q at each pixel.
        projective: bool = true,
        /// For s and t: interpolate the short way round, as on a cylinder.
        cylindrical: [bool; 2] = [false; 2],
        /// On a point, s and t run from 0 to 1, from its top left.
        sprite: bool = false,
    }
}

/// How texels are weighed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Filter {
    /// The nearest one.
    Nearest,
    /// The neighbours, by distance.
    Linear,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Wrap {
    /// The texture again.
    Repeat,
    /// The texture again, mirrored each time.
    Mirror,
    /// The edge texel.
    Edge,
    /// The border colour.
    Border,
    /// The coordinate stops at the edge, where a linear filter takes half its weight from the border.
    Clamp,
    /// The texture mirrored once about zero, then the edge texel.
    MirrorEdge,
    /// The same, then the border colour.
    MirrorBorder,
    /// The same, then as [`Wrap::Clamp`].
    MirrorClamp,
}

record! {
    /// How a texture is sampled.
    pub struct Sampler {
        /// The filter where texels are larger than pixels.
        magnify: Filter = Filter::Linear,
        /// The filter where they are smaller.
        minify: Filter = Filter::Linear,
        /// The filter between mip levels, if they are used.
        mipmap: Option<Filter> = None,
        /// The most samples along the direction of greatest squeeze.
        anisotropy: u8 = 1,
        /// Beyond the edges in s and t.
        wrap: [Wrap; 2] = [Wrap::Repeat; 2],
        /// The border colour.
        border: Color = [0.0; 4],
        /// The first and the last mip level used. The chain also ends at a level that is missing or of the wrong size.
        levels: [u8; 2] = [0, 15],
        /// Added to the level of detail, which counts from the first level used.
        lod_bias: f32 = 0.0,
        /// The least and the greatest level of detail after that.
        lod_range: [f32; 2] = [-1000.0, 1000.0],
        /// A fragment whose nearest texel is this one is dropped, as by the alpha test. Filters pass over such texels.
        color_key: Option<[u8; 4]> = None,
    }
}

/// A colour that a combiner can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Input {
    /// This stage's texel.
    Texture,
    /// The texel of the stage with this index.
    TextureOf(u8),
    /// The result of the stage before.
    Previous,
    /// The interpolated primary colour.
    Primary,
    /// The interpolated secondary colour.
    Secondary,
    /// The stage's constant.
    Constant,
    /// A register that starts at zero.
    Temporary,
}

/// An argument of a combiner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operand {
    /// 0.
    Zero,
    /// 1.
    One,
    /// The input as it is.
    Color(Input),
    /// Its alpha in every channel.
    Alpha(Input),
    /// One less the input.
    InverseColor(Input),
    /// One less its alpha in every channel.
    InverseAlpha(Input),
}

impl Operand {
    /// The input that it reads, if any.
    pub const fn input(self) -> Option<Input> {
        match self {
            Self::Zero | Self::One => None,
            Self::Color(input) | Self::Alpha(input) | Self::InverseColor(input) | Self::InverseAlpha(input) => {
                Some(input)
            }
        }
    }

    /// One less this operand.
    pub const fn inverse(self) -> Self {
        match self {
            Self::Zero => Self::One,
            Self::One => Self::Zero,
            Self::Color(input) => Self::InverseColor(input),
            Self::Alpha(input) => Self::InverseAlpha(input),
            Self::InverseColor(input) => Self::Color(input),
            Self::InverseAlpha(input) => Self::Alpha(input),
        }
    }
}

/// A combiner's formula over its operands `a`, `b`, `c` and `d`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Combine {
    /// `a`
    Select(Operand),
    /// `a b`
    Multiply(Operand, Operand),
    /// `a + b`
    Add(Operand, Operand),
    /// `a c + b (1 - c)`
    Interpolate(Operand, Operand, Operand),
    /// `a b + c d`
    Sum(Operand, Operand, Operand, Operand),
    /// `a b + c d - 0.5`
    SignedSum(Operand, Operand, Operand, Operand),
    /// `a b - c d`
    Difference(Operand, Operand, Operand, Operand),
    /// `4 (a - 0.5) · (b - 0.5)` over red, green and blue; as an alpha formula too.
    Dot3(Operand, Operand),
}

impl Combine {
    /// The operands `a`, `b`, `c` and `d` with which the formula is two products.
    pub const fn operands(self) -> [Operand; 4] {
        use Operand::{One, Zero};
        match self {
            Self::Select(a) => [a, One, Zero, Zero],
            Self::Multiply(a, b) | Self::Dot3(a, b) => [a, b, Zero, Zero],
            Self::Add(a, b) => [a, One, b, One],
            Self::Interpolate(a, b, c) => [a, c, b, c.inverse()],
            Self::Sum(a, b, c, d) | Self::SignedSum(a, b, c, d) | Self::Difference(a, b, c, d) => [a, b, c, d],
        }
    }
}
