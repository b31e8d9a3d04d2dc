//! The `sentplan` command.

/// With the system's allocator, a busy server spends a quarter of its time there.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    sentplan::run()
}
