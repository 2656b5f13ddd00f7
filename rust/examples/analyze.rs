//! Reads lines on standard input, and prints one JSON document a line.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

fn analyze_lines() -> Result<(), Box<dyn Error>> {
    let ltp = nltp::Ltp::new()?;
    for line in io::stdin().lines() {
        writeln!(io::stdout(), "{}", ltp.analyze(&line?)?.to_json())?;
    }
    Ok(())
}

fn main() -> ExitCode {
    if let Err(error) = analyze_lines() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
