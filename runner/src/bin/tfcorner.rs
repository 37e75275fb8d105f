//! The runner.

fn main() -> std::process::ExitCode {
    tfcorner::main()
}
