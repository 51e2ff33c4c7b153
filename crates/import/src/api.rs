//! Which graphics API a recording uses, and what an importer for one must do.

use crate::apitrace::{Call, Reader};
use crate::error::{Problem, Result};
use crate::sink::Sink;
use std::fmt;

/// A graphics API whose recordings can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Api {
    /// OpenGL, through GLX, WGL, EGL or CGL.
    OpenGl,
    /// Direct3D 8.
    Direct3d8,
    /// DirectDraw, for as long as the program has made no Direct3D device.
    DirectDraw,
    /// Direct3D 6, on DirectDraw.
    Direct3d6,
    /// Direct3D 7, on DirectDraw.
    Direct3d7,
    /// Direct3D 9.
    Direct3d9,
}

/// Follows one API's calls, and turns them into commands.
pub(crate) trait Importer: Send {
    /// Carries out a call, or begins to.
    fn call(&mut self, call: &Call) -> Result<()>;

    /// Goes on with a call that gives too many commands to hold at once. False if none is under way.
    fn resume(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// The API, if the calls so far say more of it than the first one did.
    fn api(&self) -> Option<Api> {
        None
    }

    /// Where the commands wait.
    fn sink(&mut self) -> &mut Sink;

    /// Carries out calls until one gives a command; false if none is left.
    ///
    /// As a provided method it is compiled for each importer, which saves a virtual call for each recorded call.
    fn advance(&mut self, reader: &mut Reader) -> Result<bool> {
        while self.sink().is_empty() {
            if !self.resume()? {
                let Some(call) = reader.next_call()? else { return Ok(false) };
                self.sink().begin_call(call.number);
                self.call(&call)?;
            }
        }
        Ok(true)
    }
}

/// Parts of the names of functions and interfaces that belong to other APIs. The first match counts.
const REFUSED: &[(&[&str], &str)] = &[
    (&["D3D12"], "Direct3D 12"),
    (&["D3D11"], "Direct3D 11"),
    (&["D3D10"], "Direct3D 10"),
    (&["DXGI"], "Direct3D 10 or later"),
    (&["D2D1", "DWrite"], "Direct2D"),
];

/// The same for the APIs of Windows that are replayed.
const DIRECT: &[(&[&str], Api)] = &[
    (&["Direct3DCreate8", "8::"], Api::Direct3d8),
    (&["Direct3DCreate9", "9::", "9Ex::", "D3DPERF_"], Api::Direct3d9),
    (&["DirectDraw", "IDirect3D"], Api::DirectDraw),
];

impl Api {
    /// The API that a function belongs to; `None` for one that any recording may hold, such as `malloc`.
    pub(crate) fn of(function: &str) -> Result<Option<Self>> {
        if ["gl", "wgl", "egl", "CGL"].iter().any(|prefix| function.starts_with(prefix)) {
            return Ok(Some(Self::OpenGl));
        }
        let holds = |marks: &[&str]| marks.iter().any(|mark| function.contains(mark));
        if let Some((_, name)) = REFUSED.iter().find(|(marks, _)| holds(marks)) {
            return Err(Problem::Api(name).into());
        }
        Ok(DIRECT.iter().find(|(marks, _)| holds(marks)).map(|&(_, api)| api))
    }
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::OpenGl => "OpenGL",
            Self::DirectDraw => "DirectDraw",
            Self::Direct3d6 => "Direct3D 6",
            Self::Direct3d7 => "Direct3D 7",
            Self::Direct3d8 => "Direct3D 8",
            Self::Direct3d9 => "Direct3D 9",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apis_are_told_apart_by_their_first_call() {
        assert_eq!(Api::of("wglChoosePixelFormat").unwrap(), Some(Api::OpenGl));
        assert_eq!(Api::of("IDirect3DDevice8::Clear").unwrap(), Some(Api::Direct3d8));
        assert_eq!(Api::of("malloc").unwrap(), None);
        assert_eq!(Api::of("IDirect3DDevice9Ex::Present").unwrap(), Some(Api::Direct3d9));
        assert_eq!(Api::of("DirectDrawCreateEx").unwrap(), Some(Api::DirectDraw));
        assert!(Api::of("D3D11CreateDevice").unwrap_err().to_string().contains("Direct3D 11"));
    }
}
