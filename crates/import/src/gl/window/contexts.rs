//! Contexts: which one each thread has, and which of them share objects.
//!
//! The context in use and its objects are moved into [`Gl`], so that no call has to look for them.

use super::config::Visual;
use crate::budget::Charge;
use crate::gl::context::Objects;
use crate::gl::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::mem::replace;

/// The context of a thread that has never chosen one, as in a recording that was trimmed. It is never destroyed.
const IMPLICIT: u64 = 0;
/// Covers full attribute and matrix stacks, evaluators and pixel maps.
const CONTEXT_BYTES: u64 = 512 << 10;

#[derive(Default)]
pub struct Identity {
    pub handle: u64,
    /// Tells it from an earlier context with the same handle.
    pub serial: u64,
    /// Contexts with the same number share objects.
    group: u64,
    /// The handle of its configuration.
    config: u64,
    /// The buffers of the drawable that it draws to.
    pub visual: Visual,
    /// The handles of its drawables.
    pub draws_to: u64,
    pub reads_from: u64,
    /// The last drawable that it drew to and that is not a pbuffer.
    last_window: Option<u64>,
    /// It has been destroyed, and goes once no thread has it.
    doomed: bool,
    _charge: Option<Charge>,
}

#[derive(Default)]
pub struct Contexts {
    /// The thread of the last call.
    thread: u64,
    thread_has_none: bool,
    /// The handle of each thread's context, if it has one.
    current: FxHashMap<u64, Option<u64>>,
    /// By handle.
    parked: BTreeMap<u64, Box<Context>>,
    /// By group.
    parked_objects: FxHashMap<u64, Objects>,
}

impl Contexts {
    #[inline]
    pub fn has_current(&self) -> bool {
        !self.thread_has_none
    }
}

impl Gl {
    #[inline]
    pub(in crate::gl) fn follow_thread(&mut self, thread: u64) {
        if thread != self.contexts.thread {
            self.contexts.thread = thread;
            self.install_current();
        }
    }

    #[cold]
    fn install_current(&mut self) {
        let handle = self.contexts.current.get(&self.contexts.thread).copied().unwrap_or(Some(IMPLICIT));
        self.contexts.thread_has_none = handle.is_none();
        self.install(handle.unwrap_or(IMPLICIT));
    }

    fn install(&mut self, handle: u64) {
        let Some(context) = self.contexts.parked.remove(&handle) else { return };
        let leaving = replace(&mut self.cx, context);
        if leaving.identity.group != self.cx.identity.group {
            let objects = self.contexts.parked_objects.remove(&self.cx.identity.group).unwrap_or_default();
            self.contexts.parked_objects.insert(leaving.identity.group, replace(&mut self.objects, objects));
        }
        self.contexts.parked.insert(leaving.identity.handle, leaving);
        self.dirty = Dirty::all();
    }

    /// Runs `change` with all of the program's contexts parked, then frees those that are done with.
    fn rearrange(&mut self, change: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.install(IMPLICIT);
        let outcome = change(self);
        let Contexts { parked, current, .. } = &self.contexts;
        let doomed = parked.iter().filter(|(_, context)| context.identity.doomed).map(|(&handle, _)| handle);
        let unused: Vec<_> = doomed.filter(|&handle| !current.values().any(|&used| used == Some(handle))).collect();
        unused.into_iter().for_each(|handle| self.free_context(handle));
        self.install_current();
        outcome
    }

    fn free_context(&mut self, handle: u64) {
        let Some(context) = self.contexts.parked.remove(&handle) else { return };
        let Identity { group, serial, .. } = context.identity;
        let others = || self.contexts.parked.values().map(|other| &other.identity);
        self.drawables.abandon_windows_of(serial, |window| others().any(|other| other.last_window == Some(window)));
        if !others().any(|other| other.group == group)
            && let Some(objects) = self.contexts.parked_objects.remove(&group)
        {
            objects.textures.deletions().for_each(|deletion| self.sink.push(deletion));
        }
    }

    fn add_context(&mut self, handle: u64, shares_with: u64, config: u64) -> Outcome {
        require(handle != IMPLICIT)?;
        self.free_context(handle);
        let (serial, _charge) = (self.serial.take(), Some(self.budget.another(CONTEXT_BYTES)?));
        let group = self.contexts.parked.get(&shares_with).map_or(serial, |other| other.identity.group);
        let identity = Identity { handle, serial, group, config, _charge, ..Identity::default() };
        self.contexts.parked.insert(handle, Box::new(Context { identity, ..Context::default() }));
        Ok(())
    }

    pub(super) fn create_context(&mut self, handle: u64, shares_with: u64, config: u64) -> Outcome {
        self.rearrange(|gl| gl.add_context(handle, shares_with, config))
    }

    /// Copies the attribute groups in `mask` from one context to another.
    pub(super) fn copy_context(&mut self, from: u64, to: u64, mask: u32) -> Outcome {
        self.rearrange(|gl| {
            let attributes = gl.contexts.parked.get_mut(&from).ok_or(Fault::Rejected)?.save_attributes(mask);
            gl.contexts.parked.get_mut(&to).ok_or(Fault::Rejected)?.restore_attributes(attributes);
            Ok(())
        })
    }

    /// Has `joiner`, which has no objects yet, share those of `owner`.
    pub(super) fn share_objects(&mut self, owner: u64, joiner: u64) -> Outcome {
        self.rearrange(|gl| {
            let group = gl.contexts.parked.get(&owner).ok_or(Fault::Rejected)?.identity.group;
            set(&mut gl.contexts.parked.get_mut(&joiner).ok_or(Fault::Rejected)?.identity.group, group)
        })
    }

    pub(super) fn destroy_context(&mut self, handle: u64) -> Outcome {
        self.rearrange(|gl| set(&mut gl.contexts.parked.get_mut(&handle).ok_or(Fault::Rejected)?.identity.doomed, true))
    }

    /// The window that a context last drew to.
    pub(super) fn last_window(&self, handle: u64) -> Option<u64> {
        let installed = Some(&self.cx).filter(|context| context.identity.handle == handle);
        installed.or(self.contexts.parked.get(&handle))?.identity.last_window
    }

    /// A null handle leaves the thread without a context.
    pub(super) fn make_current(&mut self, handle: u64, draws_to: u64, reads_from: u64) -> Outcome {
        self.rearrange(|gl| {
            if handle != 0 && !gl.contexts.parked.contains_key(&handle) {
                gl.add_context(handle, 0, 0)?;
            }
            gl.contexts.current.insert(gl.contexts.thread, (handle != 0).then_some(handle));
            Ok(())
        })?;
        if handle == 0 {
            return Ok(());
        }
        let identity = &mut self.cx.identity;
        (identity.draws_to, identity.reads_from) = (draws_to, reads_from);
        if !self.drawables.get(draws_to).off_screen {
            identity.last_window = Some(draws_to);
        }
        self.drawables.attach(reads_from, identity.serial, identity.config);
        if self.drawables.attach(draws_to, identity.serial, identity.config) { self.retarget() } else { Ok(()) }
    }
}
