//! One pass over a request's parameters, before they are parsed.
//!
//! It bounds what parsing will cost. And as the parser takes every number through an `f64`, it puts
//! quotes round those that would lose bits of a `Fixed` on the way: methods read that form exactly.

use instep_import::live::LEAST_QUOTED;
use instep_interface::Fixed;

use super::failure::{Failure, Kind, within};
use super::limits;

/// The text to parse in place of `params`, which is valid JSON.
pub(super) fn params(params: &str) -> Result<String, Failure> {
    match params.strip_prefix('[').map(str::trim_start) {
        // Some clients send these for no parameters.
        None if params == "null" => Ok("{}".into()),
        Some("]") => Ok("{}".into()),
        Some(_) => Err(Kind::InvalidParams.because("parameters go by name, in an object")),
        None => object(params),
    }
}

fn object(mut rest: &str) -> Result<String, Failure> {
    let (mut screened, mut depth, mut objects) = (String::with_capacity(rest.len()), 0_usize, 0);
    while let Some(token) = first_token(rest) {
        match token.as_bytes()[0] {
            b'{' => (depth, objects) = (depth + 1, objects + 1),
            b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        within(depth, limits::DEPTH, "levels of nesting")?;
        let quote = if needs_quotes(token) { "\"" } else { "" };
        screened.extend([quote, token, quote]);
        rest = &rest[token.len()..];
    }
    within(objects, limits::OBJECTS, "objects in a request")?;
    Ok(screened)
}

/// A string, a number, or else one character, which outside a string is one byte.
fn first_token(text: &str) -> Option<&str> {
    let mut bytes = text.bytes();
    let length = match bytes.next()? {
        b'"' => {
            let mut is_escaped = false;
            2 + bytes.position(|byte| {
                let is_end = byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                is_end
            })?
        }
        b'-' | b'0'..=b'9' => {
            1 + bytes.take_while(|byte| b"0123456789.eE+-".contains(byte)).count()
        }
        _ => 1,
    };
    text.get(..length)
}

fn needs_quotes(token: &str) -> bool {
    // Seven digits before the point and one after it are the fewest that can need them.
    let value = if token.len() > 8 { token.parse::<f64>().unwrap_or(0.0) } else { 0.0 };
    value.abs() >= LEAST_QUOTED
        && token.parse::<Fixed>().is_ok_and(|exact| exact != Fixed::saturating_from_f64(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_numbers_that_an_f64_would_round_are_quoted() {
        let kept =
            r#"{"é\\":"\"{3000000.0000000002[","b":[0.1234567890123,3000000.5,1e300,4294967297]}"#;
        assert_eq!(params(kept).unwrap(), kept);
        assert_eq!(
            params(r#"{"a":[-3000000.0000000002,3.0000000000000002e6]}"#).unwrap(),
            r#"{"a":["-3000000.0000000002","3.0000000000000002e6"]}"#
        );
    }
}
