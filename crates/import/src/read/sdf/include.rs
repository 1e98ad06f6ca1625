//! `<include>`: each is replaced by the model that it names, with its overrides.

use std::path::PathBuf;

use super::{MAX_NESTING, is_model, text};
use crate::ImportError;
use crate::confinement::exists;
use crate::read::{Reader, check_count};
use crate::xml::Element;

/// Gazebo installs a model of this name, so worlds include it without carrying it.
const GROUND_PLANE: &str = r#"<model name="ground_plane"><static>1</static><link name="link">
    <collision><geometry><plane/></geometry></collision></link></model>"#;

/// Replaces each include within a file's root, a world or a model. `depth` counts the includes
/// around it, and `nesting` the elements.
pub(super) fn splice(
    reader: &mut Reader<'_>,
    owner: &mut Element,
    depth: usize,
    nesting: usize,
) -> Result<(), ImportError> {
    // The root and a world are levels too.
    check_count(owner, nesting.saturating_sub(1), MAX_NESTING, "levels of nested models")?;
    for mut child in std::mem::take(&mut owner.children) {
        let is_included = child.tag == "include";
        if is_included {
            let Some(model) = included(reader, &child, depth)? else { continue };
            child = overridden(model, child)?;
        }
        if child.tag == "world" || child.tag == "model" {
            splice(reader, &mut child, depth + usize::from(is_included), nesting + 1)?;
        }
        owner.children.push(child);
    }
    Ok(())
}

/// `None` for a light, and for what is out of reach.
fn included(
    reader: &mut Reader<'_>,
    include: &Element,
    depth: usize,
) -> Result<Option<Element>, ImportError> {
    let address = text(include, "uri").ok_or_else(|| include.error("<include> needs a <uri>"))?;
    let name = address.trim_end_matches('/').rsplit('/').next().unwrap_or(address);
    let is_remote = address.starts_with("http://") || address.starts_with("https://");
    // A copy of a model from the network may be on the search path.
    let local = if is_remote { format!("model://{name}") } else { address.to_owned() };
    let path = match reader.finder.locate(&local, include.path()) {
        Ok(path) => file_of(reader, include, path, depth)?,
        Err(error) => {
            return match name.replace("%20", " ").replace(' ', "_").to_ascii_lowercase().as_str() {
                "ground_plane" => Element::parse(GROUND_PLANE, None, MAX_NESTING).map(Some),
                "sun" => Ok(None),
                _ if is_remote => {
                    let text = format!(
                        "{address:?} is left out: download it to a folder {name:?} on the search path"
                    );
                    reader.warn(include, text);
                    Ok(None)
                }
                _ => Err(include.error(error)),
            };
        }
    };
    let mut root = reader.include(include, &path, depth)?;
    if root.tag == "robot" {
        return Ok(Some(root));
    }
    match root.children.iter().position(is_model) {
        Some(index) => {
            let mut model = root.children.swap_remove(index);
            root.attribute("version")?
                .into_iter()
                .for_each(|version| model.set_attribute("version", version));
            Ok(Some(model))
        }
        None if root.child("light").is_some() => Ok(None),
        None => Err(root.error("an included file must hold a <model>")),
    }
}

/// A model's folder names its file in `model.config`, perhaps once for each version.
fn file_of(
    reader: &mut Reader<'_>,
    include: &Element,
    path: PathBuf,
    depth: usize,
) -> Result<PathBuf, ImportError> {
    let config = path.join("model.config");
    if !(exists(&config) && config.is_file()) {
        return Ok(if exists(&path) && path.is_dir() { path.join("model.sdf") } else { path });
    }
    let config = reader.include(include, &config, depth)?;
    let version = |entry: &&Element| {
        let version = entry.attribute("version").ok().flatten().unwrap_or_default();
        version.split('.').map(|part| part.trim().parse().unwrap_or(0)).collect::<Vec<u32>>()
    };
    let newest = config.all("sdf").max_by_key(version);
    Ok(crate::file::named(&path, newest.map_or("model.sdf", Element::text)))
}

fn overridden(mut model: Element, include: Element) -> Result<Element, ImportError> {
    for (key, value) in [
        ("name", text(&include, "name")),
        ("placement_frame", text(&include, "placement_frame")),
        ("merge", include.attribute("merge")?),
    ] {
        value.into_iter().for_each(|value| model.set_attribute(key, value));
    }
    for child in include.children {
        if child.tag == "pose" || child.tag == "static" {
            model.children.retain(|own| own.tag != child.tag);
        }
        if ["pose", "static", "plugin", "experimental:params"].contains(&child.tag.as_str()) {
            model.children.push(child);
        }
    }
    Ok(model)
}
