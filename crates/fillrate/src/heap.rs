//! Keeps one reading of a log from holding memory during the next.

/// Hands what has been freed back to the system.
///
/// glibc keeps freed memory for the arena of the thread that allocated it, and a new reader may get another arena. A
/// game's textures would then take their room twice: 40 MB more for a comparison.
#[expect(unsafe_code, reason = "there is no safe way to ask")]
pub(crate) fn release_freed() {
    // SAFETY: It touches only free memory, under the allocator's own locks.
    unsafe { libc::malloc_trim(0) };
}
