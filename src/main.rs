//! The `bottomwell` command.

fn main() -> std::process::ExitCode {
    bottomwell::main()
}
