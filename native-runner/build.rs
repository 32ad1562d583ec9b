//! Rebuilds when the playground does, since the binary holds it.

fn main() {
    // Cargo takes a missing path for a changed one, so until the site exists its parent stands in.
    let watched = ["../web/dist", "../web"].into_iter().find(|path| std::path::Path::new(path).exists());
    println!("cargo::rerun-if-changed={}", watched.unwrap_or("build.rs"));
}
