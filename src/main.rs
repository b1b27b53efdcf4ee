//! The `duan` command.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // A busy flush of clicks frees tens of megabytes at once, which mimalloc would hold on to.
    // SAFETY: options must not be set while another thread runs, and there is none yet.
    unsafe { mimalloc::sys::mi_option_set(mimalloc::sys::mi_option_purge_delay, 0) };
    duan::cli::run()
}
