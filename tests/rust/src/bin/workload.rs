//! The Rust side of `tests/workloads/__init__.py`.

use std::error::Error;
use std::time::Instant;
use std::{env, fs, io};

use nltp::{Ltp, Request};

fn main() -> Result<(), Box<dyn Error>> {
    let content = fs::read_to_string(env::args().nth(1).ok_or("usage: workload FILE")?)?;
    let texts: Vec<_> = content.lines().collect();
    let ltp = Ltp::new()?;
    for command in io::stdin().lines() {
        let command = command?;
        let (work, count) = command.split_once(' ').ok_or("expected: WORK COUNT")?;
        let (start, mut words) = (Instant::now(), 0);
        for text in texts.iter().cycle().take(count.parse()?) {
            words += match work {
                "batch" => ltp.analyze_batch(&texts, Request::default())?.iter().flat_map(|it| it.words()).count(),
                "single" => ltp.analyze(text)?.words().count(),
                "json" => ltp.analyze(text)?.to_json().matches("\"deprel\":").count(),
                _ => {
                    let other = Ltp::new()?;
                    other.pos(&other.seg(&[text])?)?[0].len()
                }
            };
        }
        println!("{} {words}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
