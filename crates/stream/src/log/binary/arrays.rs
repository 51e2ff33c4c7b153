//! Takes the bulk arrays out of a command, and puts them back.

use crate::{Attribute, Command, CopyRect, Image, PixelData, Pixels, Source, Vertices};
use std::sync::Arc;

/// Indices, or the values of a pixel rectangle, or a command's image.
const MAIN: u32 = 0;
/// The slots between are the attributes of [`attributes`], with room for more.
const FIRST_TEXCOORDS: u32 = 64;

/// Four-byte items that a command holds in bulk.
#[derive(Clone)]
pub(super) enum Array {
    Attribute(Attribute),
    Words(Arc<[u32]>),
    Image(Image),
}

impl Array {
    /// Its kind, and the number of items in a vertex or a row.
    pub(super) fn shape(&self) -> [u32; 2] {
        match self {
            Self::Attribute(attribute) => [0, attribute.components() as u32],
            Self::Words(_) => [1, 1],
            Self::Image(image) => [2, image.width()],
        }
    }

    /// The number of items.
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Attribute(attribute) => attribute.values().len(),
            Self::Words(words) => words.len(),
            Self::Image(image) => image.pixels().len(),
        }
    }

    pub(super) fn encode(&self) -> Vec<[u8; 4]> {
        match self {
            Self::Attribute(attribute) => attribute.values().iter().map(|value| value.to_le_bytes()).collect(),
            Self::Words(words) => words.iter().map(|word| word.to_le_bytes()).collect(),
            Self::Image(image) => image.pixels().to_vec(),
        }
    }

    pub(super) fn decode([kind, width]: [u32; 2], items: &[[u8; 4]]) -> Option<Self> {
        match kind {
            0 => {
                let values: Arc<[f32]> = items.iter().map(|&item| f32::from_le_bytes(item)).collect();
                Attribute::new(width as usize, values).map(Self::Attribute)
            }
            1 => Some(Self::Words(items.iter().map(|&item| u32::from_le_bytes(item)).collect())),
            2 => Image::new(width, (items.len() as u32).checked_div(width)?, items).map(Self::Image),
            _ => None,
        }
    }
}

/// The attributes in the order of their slots, from 1.
fn attributes(vertices: &mut Vertices) -> [&mut Attribute; 9] {
    let Vertices {
        position,
        normal,
        color,
        secondary,
        fog,
        point_size,
        edge_flag,
        weights,
        matrix_indices,
        texcoords: _,
    } = vertices;
    [position, normal, color, secondary, fog, point_size, edge_flag, weights, matrix_indices]
}

fn image(command: &mut Command) -> Option<&mut Image> {
    match command {
        Command::Texture(texture) => texture.image.as_mut(),
        Command::Upload(upload) => Some(&mut upload.image),
        Command::Copy(CopyRect { from: Source::Image(image), .. })
        | Command::Blit(crate::Blit { from: Source::Image(image), .. }) => Some(image),
        _ => None,
    }
}

fn words(command: &mut Command) -> Option<&mut Arc<[u32]>> {
    match command {
        Command::Draw(draw) => draw.indices.as_mut(),
        Command::Pixels(Pixels { data: PixelData::Values { values, .. }, .. }) => Some(values),
        _ => None,
    }
}

/// Leaves empty arrays in the command, and returns what they held, each with its slot.
pub(super) fn take(command: &mut Command) -> Vec<(u32, Array)> {
    use std::mem::take;
    let mut arrays = Vec::new();
    arrays.extend(image(command).map(|image| (MAIN, Array::Image(take(image)))));
    arrays.extend(words(command).map(|words| (MAIN, Array::Words(take(words)))));
    if let Command::Draw(draw) = command {
        let array = |attribute: &mut Attribute| Array::Attribute(take(attribute));
        arrays.extend((MAIN + 1..).zip(attributes(&mut draw.vertices).map(array)));
        arrays.extend((FIRST_TEXCOORDS..).zip(draw.vertices.texcoords.iter_mut().map(array)));
    }
    arrays.retain(|(_, array)| array.len() > 0);
    arrays
}

/// Fills a slot, if the command has it and the array suits it.
pub(super) fn put(command: &mut Command, slot: u32, array: Array) -> Option<()> {
    match (slot, array, command) {
        (MAIN, Array::Image(array), command) => *image(command)? = array,
        (MAIN, Array::Words(array), command) => *words(command)? = array,
        (FIRST_TEXCOORDS.., Array::Attribute(array), Command::Draw(draw)) => {
            *draw.vertices.texcoords.get_mut((slot - FIRST_TEXCOORDS) as usize)? = array;
        }
        (1.., Array::Attribute(array), Command::Draw(draw)) => {
            **attributes(&mut draw.vertices).get_mut(slot as usize - 1)? = array;
        }
        _ => return None,
    }
    Some(())
}
