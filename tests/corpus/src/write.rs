//! Writes the corpus of a release into a new folder.
//!
//! ```sh
//! cargo run -p instep-corpus --features write -- tests/corpus/files/COMMIT
//! ```

use std::error::Error;
use std::fs;
use std::path::Path;

use instep::Scalar;
use instep::math::{FastF32, Fixed};
use instep_corpus::files;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args().nth(1).ok_or("name a new folder")?;
    let folder = Path::new(&folder);
    // This fails if the folder is there, so no corpus is ever written twice.
    fs::create_dir(folder)?;
    write::<Fixed>(folder)?;
    write::<f32>(folder)?;
    write::<f64>(folder)?;
    write::<FastF32>(folder)
}

fn write<R: Scalar>(folder: &Path) -> Result<(), Box<dyn Error>> {
    for (ending, bytes) in files::make::<R>()? {
        fs::write(folder.join(format!("{}.{ending}", R::NAME)), bytes)?;
    }
    Ok(())
}
