//! The sandbox and the limits, on real engines. Every file, process and socket that is aimed at here is the test's own.

mod kernel_alone;
mod limits;
mod permissions;
mod providers;
