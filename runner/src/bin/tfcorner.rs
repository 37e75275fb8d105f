//! The runner.

fn main() -> std::process::ExitCode {
    tfcorner::cli::main()
}
