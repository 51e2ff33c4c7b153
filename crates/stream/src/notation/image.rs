//! An image is spelled as rows of hexadecimal pixels, `(rows: ["ff0000 00ff0080"])`, or as `(file: "wall.png")`.

use super::image_file;
use crate::Image;
use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::path::PathBuf;

impl Serialize for Image {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rows: Vec<_> = self.pixels().chunks(self.width().max(1) as usize).map(Row).collect();
        let mut fields = serializer.serialize_struct("Image", 1)?;
        fields.serialize_field("rows", &rows)?;
        fields.end()
    }
}

struct Row<'a>(&'a [[u8; 4]]);

impl fmt::Display for Row<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(column, &pixel)| {
            let (space, rgba) = (if column == 0 { "" } else { " " }, u32::from_be_bytes(pixel));
            match pixel[3] {
                u8::MAX => write!(formatter, "{space}{:06x}", rgba >> 8),
                _ => write!(formatter, "{space}{rgba:08x}"),
            }
        })
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Default, Deserialize)]
#[serde(rename = "Image", default, deny_unknown_fields)]
struct Spelling {
    #[serde(deserialize_with = "rows")]
    rows: Option<Image>,
    file: Option<PathBuf>,
    color_key: Option<[u8; 3]>,
}

impl<'de> Deserialize<'de> for Image {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spelling { rows, file, color_key } = Spelling::deserialize(deserializer)?;
        let image = match (rows, file) {
            (Some(_), Some(_)) => return Err(D::Error::custom("an image has `rows` or a `file`, not both")),
            (None, Some(file)) => image_file::load(&file).map_err(D::Error::custom)?,
            (rows, None) => rows.unwrap_or_default(),
        };
        Ok(color_key.map(|key| image.with_color_key(key)).unwrap_or(image))
    }
}

fn rows<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Image>, D::Error> {
    deserializer.deserialize_seq(RowsVisitor).map(Some)
}

struct RowsVisitor;

impl<'de> Visitor<'de> for RowsVisitor {
    type Value = Image;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of rows of pixels")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<Image, A::Error> {
        let (mut width, mut height, mut pixels) = (None, 0_u32, Vec::new());
        while let Some(row) = rows.next_element::<String>()? {
            let before = pixels.len();
            for word in row.split_whitespace() {
                let wrong = || A::Error::custom(format_args!("`{word:.20}` is not a pixel: write rrggbb or rrggbbaa"));
                pixels.push(pixel(word).ok_or_else(wrong)?);
            }
            let count = pixels.len() - before;
            let first = *width.get_or_insert(count);
            if count != first {
                let count = crate::display::counted(count, "pixel", "pixels");
                return Err(A::Error::custom(format_args!("this row has {count}, but the first has {first}")));
            }
            height = height.saturating_add(1);
        }
        Image::new(width.unwrap_or(0) as u32, height, pixels).ok_or_else(|| A::Error::custom("the image is too large"))
    }
}

fn pixel(word: &str) -> Option<[u8; 4]> {
    let value = u32::from_str_radix(word, 16).ok().filter(|_| !word.starts_with('+'))?;
    match word.len() {
        6 => Some((value << 8 | 0xff).to_be_bytes()),
        8 => Some(value.to_be_bytes()),
        _ => None,
    }
}
