//! Whole streams on whole chips.

mod accounting;
mod antialiasing;
mod blits;
mod boards;
mod calibration;
mod coverage;
mod harness;
mod hashes;
mod host;
mod hostile;
mod looks;
mod offices;
mod passes;
mod queries;
mod refusals;
mod residency;
mod savings;
mod scenes;
mod standing;
mod targets;
mod textures;
mod tiler;
mod traffic;
mod vsync;
mod windows;
