//! Copies each Rust block of the README and the manual into `OUT_DIR`, for `tests/all` to include.
//!
//! A whole program becomes a module that runs as a test. Any other block is a fragment, and becomes
//! a macro that is named for its page and heading. The macros deny `unused_macros`, so a fragment
//! that is given no context fails the build.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

/// `crates/bevy` compiles this page, because Bevy is not built in this workspace.
const BEVY_PAGE: &str = "bevy.md";

/// A fenced block of Rust.
struct Example {
    /// The nearest heading above it.
    heading: String,
    /// The line of the page that holds its opening fence, from 1.
    line: usize,
    code: String,
}

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (mut programs, mut fragments) = (String::new(), String::new());
    let mut counts = BTreeMap::new();

    for page in pages()? {
        let stem = page.file_stem().unwrap_or_default().to_string_lossy();
        for Example { heading, line, code } in examples(&fs::read_to_string(&page)?) {
            let mut name = identifier(&format!("{stem} {heading}"));
            let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count > 1 {
                write!(name, "_{count}")?;
            }

            let file = out.join(format!("{name}.rs"));
            let include = format!("include!({file:?})");
            // With these blank lines, the compiler's line numbers are those of the page.
            let margin = "\n".repeat(line);
            if code.contains("fn main(") {
                fs::write(&file, format!("{margin}{code}"))?;
                let test = "#[test] fn runs() -> impl std::process::Termination { main() }";
                writeln!(programs, "mod {name} {{ {include}; {test} }}")?;
            } else if code.starts_with("use ") && code.contains("#[test]") {
                fs::write(&file, format!("{margin}{code}"))?;
                writeln!(programs, "mod {name} {{ {include}; }}")?;
            } else {
                fs::write(&file, format!("{{{margin}{code}}}"))?;
                writeln!(fragments, "#[deny(unused_macros)] // Use it in tests/all/fragments.")?;
                writeln!(fragments, "macro_rules! {name} {{ () => {{ {include} }} }}")?;
            }
        }
    }
    fs::write(out.join("programs.rs"), programs)?;
    fs::write(out.join("fragments.rs"), fragments)?;
    Ok(())
}

/// The README and the pages of the manual. Cargo runs this script again when any of them changes.
fn pages() -> io::Result<Vec<PathBuf>> {
    let root = Path::new("../..");
    let (readme, docs) = (root.join("README.md"), root.join("docs"));
    for path in [&readme, &docs] {
        println!("cargo::rerun-if-changed={}", path.display());
    }

    let mut pages = vec![readme];
    for entry in fs::read_dir(docs)? {
        let path = entry?.path();
        if path.extension().is_some_and(|it| it == "md") && !path.ends_with(BEVY_PAGE) {
            pages.push(path);
        }
    }
    pages.sort();
    Ok(pages)
}

fn examples(page: &str) -> Vec<Example> {
    let (mut examples, mut heading, mut text) = (Vec::new(), String::new(), String::new());
    let mut is_rust = false;
    for (event, range) in Parser::new(page).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { .. }) => text.clear(),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                // An attribute such as `rust,ignore` exempts no block.
                is_rust = matches!(info.split([',', ' ']).next(), Some("rust" | "rs"));
                text.clear();
            }
            Event::Text(piece) | Event::Code(piece) => text.push_str(&piece),
            Event::End(TagEnd::Heading(_)) => heading.clone_from(&text),
            Event::End(TagEnd::CodeBlock) if is_rust => {
                let line = page[..range.start].matches('\n').count() + 1;
                examples.push(Example { heading: heading.clone(), line, code: text.clone() });
                is_rust = false;
            }
            _ => {}
        }
    }
    examples
}

/// The words of `text`, in snake case.
fn identifier(text: &str) -> String {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    words.collect::<Vec<_>>().join("_").to_ascii_lowercase()
}
