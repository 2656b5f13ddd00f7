//! What is particular to Rust. `tests/` at the top checks that the results match the other languages'.

use std::cell::Cell;
use std::sync::LazyLock;
use std::{iter, thread};

use nltp::{Document, Error, ErrorKind, Hidden, Ltp, Options, Request, Task};

const TEXT: &str = "𠮷田叫汤姆去拿外衣😀。北京下雪了。";
static LTP: LazyLock<Ltp> = LazyLock::new(|| Ltp::new().unwrap());

#[test]
fn the_types_cross_threads() {
    fn shareable<T: Send + Sync + 'static>() {}
    shareable::<(Ltp, Hidden, Document, Error)>();
    let expected = LTP.analyze(TEXT).unwrap();
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_eq!(LTP.analyze(TEXT).unwrap(), expected));
        }
    });
}

#[test]
fn offsets_are_bytes() {
    let document = LTP.analyze(TEXT).unwrap();
    assert_eq!(document.words().map(|word| &TEXT[word.start..word.end]).collect::<String>(), TEXT);
}

#[test]
fn a_document_survives_serde() {
    let document = LTP.analyze(TEXT).unwrap();
    assert_eq!(serde_json::to_string(&document).unwrap(), document.to_json());
    assert_eq!(serde_json::from_str::<Document>(&document.to_json()).unwrap(), document);
}

#[test]
fn errors_carry_their_facts() {
    let error = Ltp::with_options(&Options { model: "no/such/model".into(), ..Options::default() }).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert!(matches!(error, Error::ModelNotFound { path } if path.ends_with("such/model")));
}

#[test]
fn a_stream_reads_only_what_it_needs() {
    let (blank, read) = (" ".repeat(1000), Cell::new(0));
    let endless = iter::repeat(&blank).inspect(|_| read.set(read.get() + 1));
    assert_eq!(LTP.stream(endless, Request::default()).next().unwrap().unwrap().text, blank);
    assert!(read.get() <= LTP.stream_batch_bytes() / blank.len() + 1);
}

#[test]
fn a_stream_delivers_what_came_before_a_text_that_is_too_long() {
    let results: Vec<_> = LTP.stream(["好".into(), " ".repeat((128 << 20) + 1)], Request::default()).collect();
    assert!(matches!(results[..], [Ok(_), Err(Error::TextTooLong { .. })]));
}

#[test]
fn a_stream_ends_after_an_error() {
    let pku = Ltp::with_options(&Options { scheme: "pku".into(), ..Options::default() }).unwrap();
    let results: Vec<_> = pku.stream(iter::repeat(" "), Request::tasks(&[Task::Srl])).collect();
    assert!(matches!(results[..], [Err(Error::TaskNotInScheme { task: Task::Srl, .. })]));
}
