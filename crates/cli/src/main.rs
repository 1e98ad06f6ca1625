//! The `instep` command, which is all in the library beside this file.

fn main() -> std::process::ExitCode {
    instep_cli::main()
}
