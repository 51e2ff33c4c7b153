//! The allocator's settings, which are the program's to choose and not the library's.

/// Has large blocks go back to the system as they are freed. Call it before any thread is started.
///
/// Left alone, glibc raises both limits once a decompressor has freed its 16 MiB window, and then keeps up to 32 MiB
/// for each thread: 20 to 30 MB in all for a comparison on 8 threads.
#[expect(unsafe_code, reason = "there is no safe way to ask")]
pub fn limit_slack() {
    const BYTES: libc::c_int = 2 << 20;
    for limit in [libc::M_MMAP_THRESHOLD, libc::M_TRIM_THRESHOLD] {
        // SAFETY: No other thread is using the allocator.
        unsafe { libc::mallopt(limit, BYTES) };
    }
}
