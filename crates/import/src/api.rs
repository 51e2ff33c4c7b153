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
}

/// Follows one API's calls, and turns them into commands.
pub(crate) trait Importer: Send {
    /// Carries out a call, or begins to.
    fn call(&mut self, call: &Call) -> Result<()>;

    /// Goes on with a call that gives too many commands to hold at once. False if none is under way.
    fn resume(&mut self) -> Result<bool> {
        Ok(false)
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
    (&["Direct3DCreate9", "9::", "9Ex::", "D3DPERF_"], "Direct3D 9"),
    (&["Direct3D7", "Direct3DDevice7"], "Direct3D 7"),
    (&["DirectDraw", "IDirect3D"], "DirectDraw, or Direct3D 7 or earlier"),
    (&["D2D1", "DWrite"], "Direct2D"),
];

impl Api {
    /// The API that a function belongs to; `None` for one that any recording may hold, such as `malloc`.
    pub(crate) fn of(function: &str) -> Result<Option<Self>> {
        if ["gl", "wgl", "egl", "CGL"].iter().any(|prefix| function.starts_with(prefix)) {
            return Ok(Some(Self::OpenGl));
        }
        if function == "Direct3DCreate8" || function.starts_with("IDirect3D") && function.contains("8::") {
            return Ok(Some(Self::Direct3d8));
        }
        match REFUSED.iter().find(|(marks, _)| marks.iter().any(|mark| function.contains(mark))) {
            Some((_, name)) => Err(Problem::Api(name).into()),
            None => Ok(None),
        }
    }
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::OpenGl => "OpenGL",
            Self::Direct3d8 => "Direct3D 8",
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
        for (function, name) in [
            ("Direct3DCreate9", "Direct3D 9"),
            ("IDirect3DDevice9Ex::Present", "Direct3D 9"),
            ("IDirect3D7::CreateDevice", "Direct3D 7"),
            ("DirectDrawCreateEx", "DirectDraw"),
            ("D3D11CreateDevice", "Direct3D 11"),
        ] {
            assert!(Api::of(function).unwrap_err().to_string().contains(name), "{function}");
        }
    }
}
