//! Compiles `wire/*.proto` with protox, so that building needs no `protoc`.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=wire");
    let builder = || tonic_prost_build::configure().btree_map(".").build_transport(false);
    let served = ["tfplugin6.proto", "tfplugin5.proto", "plugin.proto", "planfile.proto"];
    builder().generate_default_stubs(true).compile_fds(protox::compile(served, ["wire"])?)?;
    let called = ["rpcapi_setup.proto", "rpcapi_dependencies.proto", "rpcapi_stacks.proto"];
    builder().build_server(false).compile_fds(protox::compile(called, ["wire"])?)?;
    Ok(())
}
