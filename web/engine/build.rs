//! Gives the module as much stack as a native program has.

fn main() {
    println!("cargo::rustc-link-arg-cdylib=-zstack-size=8388608");
}
