//! Some of our own scenarios as tests, in the way that any project can run its own.

fn main() -> std::process::ExitCode {
    tfcorner::harness::main("../scenarios/manifests")
}
