//! Translates the schema of the sample `online`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "online")]
    patchlight_schema::compile("../cli/templates/online/src/game.fbs")?;
    Ok(())
}
