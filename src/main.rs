//! The `bottomwell` command.

/// With musl's own allocator, the static Linux binary takes up to twice as long.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    bottomwell::main()
}
