//! OpenGL's types of number.

use super::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    #[default]
    F32,
    F64,
}

impl Scalar {
    pub fn of(name: u32) -> GlResult<Self> {
        Ok(match name {
            GL_BYTE => Self::I8,
            GL_UNSIGNED_BYTE => Self::U8,
            GL_SHORT => Self::I16,
            GL_UNSIGNED_SHORT => Self::U16,
            GL_INT => Self::I32,
            GL_UNSIGNED_INT => Self::U32,
            GL_FLOAT => Self::F32,
            GL_DOUBLE => Self::F64,
            other => return Err(GlError::Enum(other)),
        })
    }

    /// The type that a function's name ends in.
    pub fn of_suffix(letters: &str) -> Option<Self> {
        Some(match letters {
            "b" => Self::I8,
            "ub" => Self::U8,
            "s" => Self::I16,
            "us" => Self::U16,
            "i" => Self::I32,
            "ui" => Self::U32,
            "f" | "" => Self::F32,
            "d" => Self::F64,
            _ => return None,
        })
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    /// The number at the start of `bytes`; zero if they are too few.
    #[inline]
    pub fn read(self, bytes: &[u8]) -> f64 {
        fn first<const N: usize, T: Into<f64>>(bytes: &[u8], decode: fn([u8; N]) -> T) -> f64 {
            bytes.first_chunk().map_or(0.0, |bytes| decode(*bytes).into())
        }
        match self {
            Self::I8 => first(bytes, i8::from_le_bytes),
            Self::U8 => first(bytes, u8::from_le_bytes),
            Self::I16 => first(bytes, i16::from_le_bytes),
            Self::U16 => first(bytes, u16::from_le_bytes),
            Self::I32 => first(bytes, i32::from_le_bytes),
            Self::U32 => first(bytes, u32::from_le_bytes),
            Self::F32 => first(bytes, f32::from_le_bytes),
            Self::F64 => first(bytes, f64::from_le_bytes),
        }
    }

    /// A colour or normal component: an integer type's range becomes 0 to 1, or -1 to 1.
    #[inline]
    pub fn normalize(self, value: f64) -> f32 {
        let steps = || ((1u64 << (8 * self.bytes())) - 1) as f64;
        match self {
            Self::F32 | Self::F64 => value as f32,
            Self::U8 | Self::U16 | Self::U32 => (value / steps()) as f32,
            Self::I8 | Self::I16 | Self::I32 => ((2.0 * value + 1.0) / steps()) as f32,
        }
    }
}

/// The nearest of 0 to 255 to a value from 0 to 1.
#[inline]
pub fn to_byte(unit: f32) -> u8 {
    (unit * 255.0 + 0.5) as u8
}

pub fn clamp_color(color: Color) -> Color {
    color.map(|channel| channel.clamp(0.0, 1.0))
}
