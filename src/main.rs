//! The `sentplan` command.

fn main() -> std::process::ExitCode {
    sentplan::run()
}
