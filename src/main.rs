//! The `fractal960` command.

fn main() -> std::process::ExitCode {
    fractal960::cli::main()
}
