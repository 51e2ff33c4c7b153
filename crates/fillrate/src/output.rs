//! Output files, which are replaced atomically. Devices and pipes are appended to.

use std::fs::{File, Permissions};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

const BUFFER_BYTES: usize = 1 << 16;
/// The longest chain of links that Linux follows.
const MAX_LINKS: usize = 40;

/// What the path of an output leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// A plain file, which need not exist yet, by its absolute path without links.
    File(PathBuf),
    /// This process's standard output, as `/dev/stdout`, wherever that is redirected.
    Stdout,
    /// This process's standard error.
    Stderr,
    /// A device, a pipe or another open descriptor.
    Stream,
}

impl Target {
    /// Follows links one at a time, because those to descriptors must not be followed to the file behind them.
    pub fn of(path: &Path) -> io::Result<Self> {
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder; name a file"));
        }
        let mut path = std::path::absolute(path)?;
        for _ in 0..MAX_LINKS {
            let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return Ok(Self::Stream) };
            let folder = folder.canonicalize()?;
            if folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd") {
                let is_ours = Path::new("/dev/fd").canonicalize().is_ok_and(|ours| ours == folder);
                return Ok(match name.to_str() {
                    Some("1") if is_ours => Self::Stdout,
                    Some("2") if is_ours => Self::Stderr,
                    _ => Self::Stream,
                });
            }
            let place = folder.join(name);
            match place.read_link() {
                Ok(next) => path = folder.join(next),
                Err(_) if place.exists() && !place.is_file() => return Ok(Self::Stream),
                Err(_) => return Ok(Self::File(place)),
            }
        }
        Err(io::Error::other("its links lead in a circle"))
    }
}

/// A file that has no name until it is published, so that nothing is left of it however the program ends.
///
/// Anything but a plain file is written as a stream, after what it already holds.
#[derive(Debug)]
pub struct Output {
    file: BufWriter<File>,
    name: PathBuf,
    /// Where the file has yet to go, links followed.
    place: Option<PathBuf>,
}

impl Output {
    /// Starts a file. What is at `path` stays as it is until [`publish`](Self::publish).
    pub fn create(path: &Path) -> io::Result<Self> {
        let open = || match Target::of(path)? {
            Target::File(place) => {
                permissions_to_keep(&place)?;
                Ok((tempfile::tempfile_in(place.parent().unwrap_or(&place))?, Some(place)))
            }
            _ => Ok((File::options().append(true).open(path)?, None)),
        };
        let (file, place) = open().map_err(|cause: io::Error| write_error(path, cause))?;
        Ok(Self { file: BufWriter::with_capacity(BUFFER_BYTES, file), name: path.to_owned(), place })
    }

    /// Puts what has been written in its place.
    pub fn publish(&mut self) -> io::Result<()> {
        self.flush()?;
        if let Some(place) = self.place.take() {
            let file = self.file.get_mut();
            *file =
                file.rewind().and_then(|()| replace(&place, &*file)).map_err(|cause| write_error(&self.name, cause))?;
        }
        Ok(())
    }

    /// Adds a record to the published file, whole or not at all.
    pub fn append(&mut self, record: &[u8]) -> io::Result<()> {
        let file = self.file.get_mut();
        let length = file.metadata()?.len();
        file.write_all(record).map_err(|cause| {
            // A device has no length to restore.
            file.set_len(length).ok();
            write_error(&self.name, cause)
        })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|cause| write_error(&self.name, cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush().map_err(|cause| write_error(&self.name, cause))
    }
}

/// Writes a file that is at hand whole.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let written = Target::of(path).and_then(|target| match target {
        Target::File(place) => replace(&place, bytes).map(drop),
        _ => File::options().append(true).open(path)?.write_all(bytes),
    });
    written.map_err(|cause| write_error(path, cause))
}

/// Replaces the file at `place` in one step.
fn replace(place: &Path, mut contents: impl Read) -> io::Result<File> {
    let folder = place.parent().unwrap_or(place);
    let mut temporary = tempfile::Builder::new().prefix(".fillrate-").make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions_to_keep(place)? {
        temporary.as_file().set_permissions(permissions)?;
    }
    io::copy(&mut contents, temporary.as_file_mut())?;
    Ok(temporary.persist(place)?)
}

/// The permissions that a replacement for the file at `place` must get, if there is such a file.
///
/// It refuses a file that may not be written, which a rename would replace regardless.
pub fn permissions_to_keep(place: &Path) -> io::Result<Option<Permissions>> {
    let Ok(permissions) = place.metadata().map(|old| old.permissions()) else { return Ok(None) };
    let denied = io::ErrorKind::PermissionDenied;
    if permissions.readonly() || File::options().append(true).open(place).is_err_and(|cause| cause.kind() == denied) {
        return Err(io::Error::new(denied, "it is read-only; choose another name, or make it writable"));
    }
    Ok(Some(permissions))
}

/// Names the file in an error about it.
pub fn write_error(path: &Path, cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_file_leaves_the_old_one_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report.json");
        write(&path, b"old").unwrap();

        let mut output = Output::create(&path).unwrap();
        output.write_all(b"half of the new").unwrap();
        output.flush().unwrap();
        drop(output);

        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        std::os::unix::fs::symlink("file", &link).unwrap();

        for contents in [b"first", b"again"] {
            write(&link, contents).unwrap();
            assert!(link.is_symlink());
            assert_eq!(std::fs::read(&file).unwrap(), contents);
        }
    }
}
