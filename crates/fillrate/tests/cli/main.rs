//! The command line, as a user meets it.

mod bad_input;
mod compare;
mod convert;
mod inspect;
mod library;
mod manual;
mod opengl;
#[cfg(unix)]
mod outputs;
mod pipe;
mod rating;
#[cfg(unix)]
mod record;
mod regression;
mod replay;
mod sandbox;
mod selection;
mod sweep;
mod verify;
#[cfg(target_os = "linux")]
mod view;
