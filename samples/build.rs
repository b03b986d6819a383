//! Translates the schema of the sample `online`.

fn main() -> Result<(), patchlight_schema::Error> {
    patchlight_schema::compile("../cli/templates/online/src/game.fbs")
}
