//! Where each part of a vertex lies: from an FVF code here, or from a version's own declarations.

/// How a part is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// One to four of them.
    Floats(usize),
    /// A `D3DCOLOR`.
    Color,
    /// Four whole numbers.
    Bytes,
    /// Two or four signed whole numbers.
    Shorts(usize),
    /// Four bytes, each from 0 to 1.
    UnitBytes,
    /// Two or four signed numbers, each from -1 to 1.
    SignedUnitShorts(usize),
    /// Two or four numbers, each from 0 to 1.
    UnitShorts(usize),
    /// Two or four 16-bit floats.
    Halves(usize),
}

impl Encoding {
    /// The encoding of a `D3DVSDT_` or a `D3DDECLTYPE_`, which agree as far as both go.
    pub fn from_code(code: u32) -> Option<Self> {
        Some(match code {
            0..4 => Self::Floats(code as usize + 1),
            4 => Self::Color,
            5 => Self::Bytes,
            6 | 7 => Self::Shorts(2 << (code - 6)),
            8 => Self::UnitBytes,
            9 | 10 => Self::SignedUnitShorts(2 << (code - 9)),
            11 | 12 => Self::UnitShorts(2 << (code - 11)),
            15 | 16 => Self::Halves(2 << (code - 15)),
            _ => return None,
        })
    }

    pub fn components(self) -> usize {
        match self {
            Self::Floats(count)
            | Self::Shorts(count)
            | Self::SignedUnitShorts(count)
            | Self::UnitShorts(count)
            | Self::Halves(count) => count,
            Self::Color | Self::Bytes | Self::UnitBytes => 4,
        }
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::Floats(count) => 4 * count,
            Self::Color | Self::Bytes | Self::UnitBytes => 4,
            _ => 2 * self.components(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    pub stream: usize,
    /// Bytes from the start of the vertex.
    pub offset: usize,
    pub encoding: Encoding,
}

impl Element {
    /// Its bytes for one vertex of a stream, given as data and stride.
    #[inline]
    pub fn bytes(self, (data, stride): (&[u8], usize), vertex: usize) -> Option<&[u8]> {
        data.get(vertex.checked_mul(stride)?.checked_add(self.offset)?..)?.get(..self.encoding.bytes())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Positions are pixels, depth and the reciprocal of w, and colours are already lit.
    pub transformed: bool,
    pub position: Option<Element>,
    pub weights: Option<Element>,
    pub matrix_indices: Option<Element>,
    pub normal: Option<Element>,
    pub point_size: Option<Element>,
    pub diffuse: Option<Element>,
    pub specular: Option<Element>,
    pub texcoords: [Option<Element>; 8],
    /// The far ends of tweening.
    pub second_position: Option<Element>,
    pub second_normal: Option<Element>,
    /// Bytes in a vertex of the first stream, if they are packed.
    pub stride: usize,
}

impl Layout {
    pub fn from_fvf(fvf: u32) -> Self {
        const NORMAL: u32 = 0x10;
        const PSIZE: u32 = 0x20;
        const DIFFUSE: u32 = 0x40;
        const SPECULAR: u32 = 0x80;
        const LASTBETA_UBYTE4: u32 = 0x1000;
        const W: u32 = 0x4000;
        const LASTBETA_D3DCOLOR: u32 = 0x8000;

        let mut offset = 0;
        let mut next = |present: bool, encoding: Encoding| {
            let element = present.then_some(Element { stream: 0, offset, encoding })?;
            offset += encoding.bytes();
            Some(element)
        };
        // 1 is XYZ and 2 is XYZRHW; 3 to 7 are XYZ with one to five more words.
        let position = (fvf >> 1 & 7) as usize;
        let transformed = position == 2;
        let indexed = position > 2 && fvf & (LASTBETA_UBYTE4 | LASTBETA_D3DCOLOR) != 0;
        let weights = position.saturating_sub(2 + usize::from(indexed));
        Self {
            transformed,
            position: next(
                position != 0,
                Encoding::Floats(3 + usize::from(transformed || position == 1 && fvf & W != 0)),
            ),
            weights: next(weights != 0, Encoding::Floats(weights))
                .map(|element| Element { encoding: Encoding::Floats(weights.min(4)), ..element }),
            matrix_indices: next(indexed, Encoding::Bytes),
            normal: next(fvf & NORMAL != 0, Encoding::Floats(3)),
            point_size: next(fvf & PSIZE != 0, Encoding::Floats(1)),
            diffuse: next(fvf & DIFFUSE != 0, Encoding::Color),
            specular: next(fvf & SPECULAR != 0, Encoding::Color),
            texcoords: std::array::from_fn(|set| {
                next(
                    set < (fvf >> 8 & 0xf) as usize,
                    Encoding::Floats([2, 3, 4, 1][(fvf >> (16 + 2 * set) & 3) as usize]),
                )
            }),
            second_position: None,
            second_normal: None,
            stride: offset,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_fvf_packs_its_parts_in_a_fixed_order() {
        // XYZB3 | LASTBETA_UBYTE4 | NORMAL | SPECULAR | TEX2 | TEXCOORDSIZE1(0)
        let layout = Layout::from_fvf(0xa | 0x1000 | 0x10 | 0x80 | 0x200 | 3 << 16);
        let [first, second, third, ..] = layout.texcoords;
        let parts =
            [layout.position, layout.weights, layout.matrix_indices, layout.normal, layout.specular, first, second];
        let places = parts.map(|part| part.map(|element| (element.offset, element.encoding.components())).unwrap());
        assert_eq!(places, [(0, 3), (12, 2), (20, 4), (24, 3), (36, 4), (40, 1), (44, 2)]);
        assert_eq!((layout.diffuse, third), (None, None));
    }
}
