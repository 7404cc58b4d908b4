//! The `kubeverdict` program.

fn main() {}
