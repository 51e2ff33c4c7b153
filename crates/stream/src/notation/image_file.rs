//! Loads the PNG and BMP files that a text log names.

use crate::Image;
use crate::limits::MAX_SIDE;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Component, Path, PathBuf};

thread_local! {
    /// The folder of the log that is being parsed. serde has no way to hand it down to an image.
    static FOLDER: RefCell<Option<Folder>> = const { RefCell::new(None) };
}

/// Where a log's images are.
#[derive(Default)]
pub(crate) struct Folder {
    path: PathBuf,
    /// The files that were named so far, by their canonical paths.
    pub(crate) named: BTreeSet<PathBuf>,
}

impl Folder {
    pub(crate) fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), named: BTreeSet::new() }
    }

    /// Lets the images that `parse` meets name files below this folder. At other times no file is opened.
    pub(crate) fn lend<T>(&mut self, parse: impl FnOnce() -> T) -> T {
        FOLDER.set(Some(std::mem::take(self)));
        let result = parse();
        *self = FOLDER.take().unwrap_or_default();
        result
    }

    fn locate(&mut self, name: &Path) -> Result<PathBuf, Box<dyn Error>> {
        const OUTSIDE: &str =
            "a log can name only files below its own folder; move it there and give the relative path";
        if !name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(OUTSIDE.into());
        }
        let folder = self.path.canonicalize()?;
        let path = folder.join(name).canonicalize()?;
        // A symbolic link may lead out of the folder, and opening a pipe would wait for ever.
        if !(path.starts_with(&folder) && path.is_file()) {
            return Err(OUTSIDE.into());
        }
        self.named.insert(path.clone());
        Ok(path)
    }
}

pub(super) fn load(name: &Path) -> Result<Image, String> {
    FOLDER
        .with_borrow_mut(|folder| folder.as_mut().ok_or("only a log file can name images")?.locate(name))
        .and_then(|path| decode(&path))
        .map_err(|cause| format!("cannot load the image {name:?}: {cause}"))
}

fn decode(path: &Path) -> Result<Image, Box<dyn Error>> {
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    let mut reader = image::ImageReader::open(path)?.with_guessed_format()?;
    reader.limits(limits);
    let picture = reader.decode().map_err(|cause| match cause {
        image::ImageError::Limits(_) => format!("it is past the limit of {MAX_SIDE} pixels a side"),
        image::ImageError::Unsupported(_) => format!("{cause}; save it as PNG or BMP"),
        _ => cause.to_string(),
    })?;
    let rgba = picture.into_rgba8();
    Ok(Image::new(rgba.width(), rgba.height(), rgba.as_chunks().0).unwrap_or_default())
}
