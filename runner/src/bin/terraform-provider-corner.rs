//! The provider as a plugin that Terraform or OpenTofu launches itself.

fn main() -> std::process::ExitCode {
    tfcorner_provider::serve::plugin_main()
}
