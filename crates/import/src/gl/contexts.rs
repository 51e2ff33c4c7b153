//! Contexts: which one each thread has, and which of them share objects.
//!
//! The context in use and its objects are moved into [`Gl`], so that no call has to look for them.

use super::context::{Identity, Objects};
use super::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::mem::replace;

/// The context of a thread that has never chosen one, as in a recording that was trimmed. It is never destroyed.
const IMPLICIT: u64 = 0;
/// The memory counted for a context: enough for full attribute and matrix stacks, evaluators and pixel maps.
const CONTEXT_BYTES: u64 = 512 << 10;

#[derive(Default)]
pub struct Contexts {
    /// The thread of the last call.
    thread: u64,
    thread_has_none: bool,
    /// The handle of each thread's context, if it has one.
    current: FxHashMap<u64, Option<u64>>,
    /// By handle.
    inactive: BTreeMap<u64, Box<Context>>,
    /// By group.
    inactive_objects: FxHashMap<u64, Objects>,
}

impl Contexts {
    #[inline]
    pub fn has_current(&self) -> bool {
        !self.thread_has_none
    }
}

impl Gl {
    #[inline]
    pub(super) fn follow_thread(&mut self, thread: u64) {
        if thread != self.contexts.thread {
            self.contexts.thread = thread;
            self.activate_current();
        }
    }

    #[cold]
    fn activate_current(&mut self) {
        let handle = self.contexts.current.get(&self.contexts.thread).copied().unwrap_or(Some(IMPLICIT));
        self.contexts.thread_has_none = handle.is_none();
        self.activate(handle.unwrap_or(IMPLICIT));
    }

    fn activate(&mut self, handle: u64) {
        let Some(context) = self.contexts.inactive.remove(&handle) else { return };
        let leaving = replace(&mut self.cx, context);
        if leaving.identity.group != self.cx.identity.group {
            let objects = self.contexts.inactive_objects.remove(&self.cx.identity.group).unwrap_or_default();
            self.contexts.inactive_objects.insert(leaving.identity.group, replace(&mut self.objects, objects));
        }
        self.contexts.inactive.insert(leaving.identity.handle, leaving);
        self.dirty = Dirty::all();
    }

    /// Runs `change` with every context in `inactive`, where it can find them all. Then frees the contexts that are
    /// destroyed and current in no thread.
    fn with_all_inactive(&mut self, change: impl FnOnce(&mut Self) -> GlResult) -> GlResult {
        self.activate(IMPLICIT);
        let result = change(self);
        let Contexts { inactive, current, .. } = &self.contexts;
        let destroyed = inactive.iter().filter(|(_, context)| context.identity.destroyed).map(|(&handle, _)| handle);
        let unused: Vec<_> = destroyed.filter(|&handle| !current.values().any(|&used| used == Some(handle))).collect();
        unused.into_iter().for_each(|handle| self.free_context(handle));
        self.activate_current();
        result
    }

    fn free_context(&mut self, handle: u64) {
        let Some(context) = self.contexts.inactive.remove(&handle) else { return };
        let Identity { group, serial, .. } = context.identity;
        let others = || self.contexts.inactive.values().map(|other| &other.identity);
        self.drawables.abandon_windows_of(serial, |window| others().any(|other| other.last_window == Some(window)));
        if !others().any(|other| other.group == group)
            && let Some(objects) = self.contexts.inactive_objects.remove(&group)
        {
            objects.textures.deletions().for_each(|deletion| self.sink.push(deletion));
        }
    }

    fn add_context(&mut self, handle: u64, shares_with: u64, config: u64) -> GlResult {
        require(handle != IMPLICIT)?;
        self.free_context(handle);
        let (serial, _reservation) = (self.ids.next_serial(), Some(self.budget.reserve(CONTEXT_BYTES)?));
        let group = self.contexts.inactive.get(&shares_with).map_or(serial, |other| other.identity.group);
        let identity = Identity { handle, serial, group, config, _reservation, ..Identity::default() };
        self.contexts.inactive.insert(handle, Box::new(Context { identity, ..Context::default() }));
        Ok(())
    }

    pub(super) fn create_context(&mut self, handle: u64, shares_with: u64, config: u64) -> GlResult {
        self.with_all_inactive(|gl| gl.add_context(handle, shares_with, config))
    }

    /// Copies the attribute groups in `mask` from one context to another.
    pub(super) fn copy_context(&mut self, from: u64, to: u64, mask: u32) -> GlResult {
        self.with_all_inactive(|gl| {
            let attributes = gl.contexts.inactive.get_mut(&from).ok_or(GlError::Rejected)?.save_attributes(mask);
            gl.contexts.inactive.get_mut(&to).ok_or(GlError::Rejected)?.restore_attributes(attributes);
            Ok(())
        })
    }

    /// Has `joiner`, which has no objects yet, share those of `owner`.
    pub(super) fn share_objects(&mut self, owner: u64, joiner: u64) -> GlResult {
        self.with_all_inactive(|gl| {
            let group = gl.contexts.inactive.get(&owner).ok_or(GlError::Rejected)?.identity.group;
            set(&mut gl.contexts.inactive.get_mut(&joiner).ok_or(GlError::Rejected)?.identity.group, group)
        })
    }

    pub(super) fn destroy_context(&mut self, handle: u64) -> GlResult {
        self.with_all_inactive(|gl| {
            set(&mut gl.contexts.inactive.get_mut(&handle).ok_or(GlError::Rejected)?.identity.destroyed, true)
        })
    }

    /// The window that a context last drew to.
    pub(super) fn last_window(&self, handle: u64) -> Option<u64> {
        let active = Some(&self.cx).filter(|context| context.identity.handle == handle);
        active.or(self.contexts.inactive.get(&handle))?.identity.last_window
    }

    /// A null handle leaves the thread without a context.
    pub(super) fn make_current(&mut self, handle: u64, draws_to: u64, reads_from: u64) -> GlResult {
        self.with_all_inactive(|gl| {
            if handle != 0 && !gl.contexts.inactive.contains_key(&handle) {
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
