//! Reads the elements of one vertex array as floats.

use crate::budget::Reservation;
use crate::gl::buffers::{Buffers, Pointer};
use crate::gl::ids::Ids;
use crate::gl::prelude::*;
use crate::gl::scalar::Scalar;
use std::ops::Range;
use std::sync::Arc;
use stream::Attribute;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Format {
    /// From 1 to 4.
    pub size: usize,
    pub scalar: Scalar,
    pub normalized: bool,
    /// Blue comes first, as in EXT_vertex_array_bgra.
    pub bgra: bool,
    /// Bytes from one element to the next; never zero once the array has been pointed somewhere.
    pub stride: usize,
}

/// An array in the program's memory, as the recorder found it before a draw.
pub struct Blob {
    bytes: Vec<u8>,
    /// Changes with the contents.
    version: u64,
    reservation: Reservation,
}

impl Blob {
    /// A blob of `bytes`. If `old` holds the same bytes, as in a second pass over the arrays, it is kept with its version,
    /// so the converted floats are reused. Otherwise its allocation is reused where possible.
    pub fn replacing(old: Source, bytes: &[u8], budget: &Reservation, ids: &mut Ids) -> GlResult<Arc<Self>> {
        if let Source::Blob(mut old) = old {
            if old.bytes == bytes {
                return Ok(old);
            }
            if let Some(blob) = Arc::get_mut(&mut old) {
                blob.reservation.grow(bytes.len().saturating_sub(blob.bytes.capacity()) as u64)?;
                blob.bytes.clear();
                blob.bytes.reserve_exact(bytes.len());
                blob.bytes.extend_from_slice(bytes);
                blob.version = ids.next_serial();
                return Ok(old);
            }
        }
        Ok(Arc::new(Self {
            reservation: budget.reserve(bytes.len() as u64)?,
            bytes: bytes.to_vec(),
            version: ids.next_serial(),
        }))
    }
}

#[derive(Clone, Default)]
pub enum Source {
    #[default]
    Missing,
    /// In a format that is not read.
    Unsupported,
    Blob(Arc<Blob>),
    Buffer(Pointer),
}

/// The array elements that a draw reads. Never empty.
#[derive(Clone, PartialEq, Eq)]
pub enum Selection {
    Range(Range<usize>),
    /// In ascending order.
    Scattered(Arc<[u32]>),
}

impl Selection {
    /// From the lowest element to just past the highest.
    pub fn span(&self) -> Option<Range<usize>> {
        match self {
            Self::Range(range) => Some(range.clone()),
            Self::Scattered(elements) => Some(*elements.first()? as usize..*elements.last()? as usize + 1),
        }
    }
}

/// Everything that the floats of an array depend on.
#[derive(Clone, PartialEq, Eq)]
struct CacheKey {
    version: u64,
    /// The bytes from the array's start to the end of its source, which tells two offsets into one buffer apart.
    bytes_left: usize,
    format: Format,
    selection: Selection,
}

#[derive(Clone, Default)]
pub struct Array {
    pub enabled: bool,
    pub format: Format,
    pub source: Source,
    /// The last result, for the next draw to share.
    last: Option<(CacheKey, Attribute)>,
}

impl Array {
    pub fn is_static(&self, buffers: &Buffers) -> bool {
        matches!(self.source, Source::Buffer(pointer) if buffers.at(pointer).is_ok_and(|(buffer, _)| buffer.is_static))
    }

    pub fn fetch(&mut self, selection: &Selection, buffers: &Buffers) -> GlResult<Attribute> {
        let (version, bytes) = match &self.source {
            Source::Missing => return Err(GlError::MissingData),
            Source::Unsupported => return Err(Feature::LaterVertexFormats.into()),
            Source::Blob(blob) => (blob.version, &blob.bytes[..]),
            Source::Buffer(pointer) => buffers.at(*pointer).map(|(buffer, bytes)| (buffer.version, bytes))?,
        };
        let key = CacheKey { version, bytes_left: bytes.len(), format: self.format, selection: selection.clone() };
        match &self.last {
            Some((last, attribute)) if *last == key => Ok(attribute.clone()),
            _ => {
                let attribute = self.format.convert(bytes, selection).ok_or(GlError::MissingData)?;
                Ok(self.last.insert((key, attribute)).1.clone())
            }
        }
    }
}

impl Format {
    /// `None` if `bytes` end too soon.
    fn convert(self, bytes: &[u8], selection: &Selection) -> Option<Attribute> {
        let last = selection.span()?.end.checked_sub(1)?;
        bytes.get(last.checked_mul(self.stride)?..)?.get(..self.size * self.scalar.bytes())?;
        let unit = |[byte]: [u8; 1]| f32::from(byte) / 255.0;
        // Games use little else than these four, and a loop that knows its type is some ten times as fast.
        let mut values = match (selection, self.scalar, self.size) {
            (Selection::Range(range), Scalar::F32, 2) => self.typed::<2, 4>(bytes, range, f32::from_le_bytes),
            (Selection::Range(range), Scalar::F32, 3) => self.typed::<3, 4>(bytes, range, f32::from_le_bytes),
            (Selection::Range(range), Scalar::F32, 4) => self.typed::<4, 4>(bytes, range, f32::from_le_bytes),
            (Selection::Range(range), Scalar::U8, 4) if self.normalized => self.typed::<4, 1>(bytes, range, unit),
            (Selection::Range(range), ..) => self.general(bytes, range.clone()),
            (Selection::Scattered(elements), ..) => self.general(bytes, elements.iter().map(|&index| index as usize)),
        };
        if self.bgra {
            Arc::make_mut(&mut values).chunks_exact_mut(4).for_each(|color| color.swap(0, 2));
        }
        Attribute::new(self.size, values)
    }

    #[inline(always)]
    fn typed<const SIZE: usize, const BYTES: usize>(
        self,
        bytes: &[u8],
        range: &Range<usize>,
        decode: impl Fn([u8; BYTES]) -> f32,
    ) -> Arc<[f32]> {
        let element = |index: usize| {
            let components = bytes[index * self.stride..][..SIZE * BYTES].as_chunks().0;
            std::array::from_fn(|i| decode(components[i]))
        };
        bytemuck::cast_slice_arc(range.clone().map(element).collect::<Arc<[[f32; SIZE]]>>())
    }

    fn general(self, bytes: &[u8], elements: impl Iterator<Item = usize>) -> Arc<[f32]> {
        let components =
            elements.flat_map(|index| bytes[index * self.stride..].chunks(self.scalar.bytes()).take(self.size));
        let numbers = components.map(|component| self.scalar.read(component));
        numbers.map(|number| if self.normalized { self.scalar.normalize(number) } else { number as f32 }).collect()
    }
}
