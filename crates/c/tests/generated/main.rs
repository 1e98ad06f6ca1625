//! The files that are generated from the source must be up to date. With `INSTEP_WRITE=1`, these
//! tests rewrite them.

mod csharp;

use std::path::Path;
use std::{env, fs};

use cbindgen::ir::{ItemContainer, Literal};
use cbindgen::{Bindings, Builder, Config};

fn folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn bindings() -> Bindings {
    let config = Config::from_file(folder().join("cbindgen.toml")).unwrap();
    let builder = Builder::new().with_config(config).with_src(folder().join("src/lib.rs"));
    let mut bindings = builder.generate().unwrap();
    // A status is one of the interface's codes, or zero.
    for item in &mut bindings.items {
        if let ItemContainer::Enum(status) = item
            && status.export_name == "InstepStatus"
        {
            let mut ok = status.variants[0].clone();
            ok.export_name = "INSTEP_STATUS_OK".into();
            ok.discriminant = Some(Literal::Expr("0".into()));
            ok.documentation.doc_comment = vec![" The call was not refused.".into()];
            status.variants.insert(0, ok);
        }
    }
    bindings
}

fn assert_up_to_date(path: &str, generated: &str) {
    let path = folder().join(path);
    if env::var_os("INSTEP_WRITE").is_some() {
        fs::write(&path, generated).unwrap();
    }
    let stored = fs::read_to_string(&path).unwrap();
    let advice = "run `INSTEP_WRITE=1 cargo test -p instep-c`";
    assert!(stored.lines().eq(generated.lines()), "{} is out of date: {advice}", path.display());
}

#[test]
fn the_header_matches_the_source() {
    let mut header = Vec::new();
    bindings().write(&mut header);
    assert_up_to_date("include/instep.h", &String::from_utf8(header).unwrap());
}

#[test]
fn the_declarations_for_csharp_match_the_source() {
    let bindings = bindings();
    assert_up_to_date("csharp/Instep/Types.g.cs", &csharp::types(&bindings));
    assert_up_to_date("csharp/Instep/Native.g.cs", &csharp::native(&bindings));
}
