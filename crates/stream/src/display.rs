//! Commands on one line, for listings.

use crate::{Command, Draw, Image, PixelData, Source, Space, log};
use std::fmt::{self, Display, Formatter};

/// The command as a text log spells it, but with the size of vertices and pixels in place of their values.
impl Display for Command {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let mut outline = self.clone();
        let bulk = match &mut outline {
            Self::Draw(draw) => return summarize(draw, formatter),
            Self::Texture(texture) => texture.image.take().map(size),
            Self::Upload(upload) => Some(size(std::mem::take(&mut upload.image))),
            Self::Copy(crate::CopyRect { from: Source::Image(image), .. })
            | Self::Blit(crate::Blit { from: Source::Image(image), .. }) => Some(size(std::mem::take(image))),
            Self::Pixels(crate::Pixels { data: PixelData::Values { values, .. }, .. }) => {
                Some(counted(std::mem::take(values).len(), "value", "values"))
            }
            _ => None,
        };
        formatter.write_str(&log::one_line(&outline).map_err(|_| fmt::Error)?)?;
        bulk.map_or(Ok(()), |bulk| write!(formatter, " with {bulk}"))
    }
}

pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

fn size(image: Image) -> String {
    format!("{}x{} pixels", image.width(), image.height())
}

fn summarize(draw: &Draw, formatter: &mut Formatter) -> fmt::Result {
    let vertices = &draw.vertices;
    let space = if draw.space == Space::Window { ", space: Window" } else { "" };
    let resident = if draw.resident { ", resident: true" } else { "" };
    let count = counted(vertices.position.len(), "vertex", "vertices");
    write!(formatter, "Draw(primitive: {:?}{space}{resident}) with {count} (position", draw.primitive)?;
    for (name, _) in vertices.named().iter().skip(1).filter(|(_, attribute)| !attribute.is_empty()) {
        write!(formatter, ", {name}")?;
    }
    for (set, _) in vertices.texcoords.iter().enumerate().filter(|(_, attribute)| !attribute.is_empty()) {
        write!(formatter, ", texcoords[{set}]")?;
    }
    formatter.write_str(")")?;
    draw.indices
        .as_ref()
        .map_or(Ok(()), |indices| write!(formatter, " and {}", counted(indices.len(), "index", "indices")))
}
