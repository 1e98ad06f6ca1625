//! Reading files of bounded size, and numbers that must fit a scalar.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use instep_math::{Pose, Quat, Real, Vec3};

use crate::ImportError;

/// The bytes of a file of at most `limit` mebibytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, ImportError> {
    let (most, mut bytes) = (limit << 20, Vec::new());
    // A pipe has no length to ask for, so reading is bounded too.
    let length = File::open(path).and_then(|file| match file.metadata()?.len() {
        length if length > most => Ok(length),
        _ => file.take(most + 1).read_to_end(&mut bytes).map(|length| length as u64),
    });
    match length {
        Ok(length) if length <= most => Ok(bytes),
        Ok(_) => Err(ImportError::new(format!("the file is larger than the limit of {limit} MiB"))),
        Err(error) => Err(ImportError::new(format!("cannot read the file: {error}"))),
    }
    .map_err(|error| error.in_file(path))
}

pub(crate) fn real<R: Real>(value: f64) -> Result<R, ImportError> {
    R::from_f64(value).ok_or_else(|| {
        ImportError::new(format!(
            "{value:?} is not a finite number within the range of {}",
            R::NAME
        ))
    })
}

pub(crate) fn vector<R: Real>([x, y, z]: [f64; 3]) -> Result<Vec3<R>, ImportError> {
    Ok(Vec3::new(real(x)?, real(y)?, real(z)?))
}

/// Normalises before converting, so that a very short or long vector keeps its direction.
pub(crate) fn direction<R: Real>(given: [f64; 3]) -> Result<Vec3<R>, ImportError> {
    let refusal =
        || ImportError::new(format!("the direction {given:?} must be finite and not zero"));
    vector(Vec3::from_array(given).try_normalize().ok_or_else(refusal)?.to_array())
}

pub(crate) fn rotation<R: Real>(given: [f64; 4]) -> Result<Quat<R>, ImportError> {
    let refusal =
        || ImportError::new(format!("the rotation {given:?} must be finite and not zero"));
    Ok(Quat::from_array(given).try_normalize().ok_or_else(refusal)?.map(R::saturating_from_f64))
}

pub(crate) fn pose<R: Real>(
    position: [f64; 3],
    turn: Option<[f64; 4]>,
) -> Result<Pose<R>, ImportError> {
    Ok(Pose::new(vector(position)?, turn.map_or(Ok(Quat::IDENTITY), rotation)?))
}
