//! The calls that make documents, at once or in stages.

use std::ffi::c_void;

use nltp_core::{Dated, Document, Hidden, Request, Task};

use crate::arguments::{self, Out, Str, Words, check_array, cleared, required};
use crate::document::Owned;
use crate::model::{Model, flag};
use crate::status::{Failure, Outcome, Status, free, guarded};

type Slot = Option<Box<Owned>>;

/// `nltp_request`.
#[repr(C)]
struct RawRequest {
    tasks: u32,
    one_sentence: bool,
    interrupted: Option<unsafe extern "C" fn(*mut c_void) -> bool>,
    context: *mut c_void,
}

fn with_request<R>(raw: Option<&RawRequest>, work: impl FnOnce(Request) -> nltp_core::Result<R>) -> Outcome<R> {
    let Some(raw) = raw else { return Ok(work(Request::default())?) };
    if raw.tasks >> Task::ALL.len() != 0 {
        return Err(Failure::invalid(format!(
            "tasks is {:#x}, which has flags beyond NLTP_SEG to NLTP_SRL",
            raw.tasks
        )));
    }
    let tasks: Vec<_> = Task::ALL.into_iter().filter(|&task| raw.tasks & flag(task) != 0).collect();
    // SAFETY: the caller's own function and context.
    let interrupted = || raw.interrupted.is_some_and(|ask| unsafe { ask(raw.context) });
    let tasks = (raw.tasks != 0).then_some(&tasks[..]);
    Ok(work(Request { tasks, split: !raw.one_sentence, interrupted: Some(&interrupted) })?)
}

/// Fills the caller's array with `count` documents, or with nulls if `work` fails.
unsafe fn fill(out: *mut Slot, count: usize, work: impl FnOnce() -> Outcome<Vec<Document>>) -> Status {
    guarded(|| {
        check_array(out, count, || "documents".into())?;
        // SAFETY: the caller's array has `count` places.
        let put = |index: usize, slot| unsafe { out.add(index).write(slot) };
        (0..count).for_each(|index| put(index, None));
        (0..count).zip(work()?).for_each(|(index, document)| put(index, Some(Owned::new(document))));
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_analyze(
    model: Option<&Model>,
    text: Str,
    request: Option<&RawRequest>,
    out: Out<Slot>,
) -> Status {
    guarded(|| {
        let out = cleared(out, None, "document")?;
        // SAFETY: the caller's contract.
        let (model, text) = (required(model, "ltp")?, unsafe { text.read(|| "the text".into()) }?);
        *out = with_request(request, |request| model.ltp.analyze_batch(&[text], request))?.pop().map(Owned::new);
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_analyze_batch(
    model: Option<&Model>,
    texts: *const Str,
    count: usize,
    request: Option<&RawRequest>,
    out: *mut Slot,
) -> Status {
    // SAFETY: the caller's contract.
    unsafe {
        fill(out, count, || {
            let (model, texts) = (required(model, "ltp")?, arguments::texts(texts, count)?);
            with_request(request, |request| model.ltp.analyze_batch(&texts, request))
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_analyze_dated(
    model: Option<&Model>,
    texts: *const Str,
    nows: *const Str,
    count: usize,
    request: Option<&RawRequest>,
    out: *mut Slot,
) -> Status {
    // SAFETY: the caller's contract.
    unsafe {
        fill(out, count, || {
            let (model, texts) = (required(model, "ltp")?, arguments::texts(texts, count)?);
            check_array(nows, count, || "nows".into())?;
            let dated = |(index, text)| Ok(Dated::parse(text, (*nows.add(index)).read(|| format!("now {index}"))?)?);
            let texts = texts.into_iter().enumerate().map(dated).collect::<Outcome<Vec<_>>>()?;
            with_request(request, |request| model.ltp.analyze_batch(&texts, request))
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_analyze_words(
    model: Option<&Model>,
    sentences: *const Words,
    count: usize,
    request: Option<&RawRequest>,
    out: *mut Slot,
) -> Status {
    // SAFETY: the caller's contract.
    unsafe {
        fill(out, count, || {
            let (model, sentences) = (required(model, "ltp")?, arguments::word_lists(sentences, count)?);
            with_request(request, |request| model.ltp.analyze_words(&sentences, request))
        })
    }
}

/// `nltp_hidden`.
struct Encoded {
    hidden: Hidden,
    count: usize,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_seg(
    model: Option<&Model>,
    sentences: *const Str,
    count: usize,
    out: Out<Option<Box<Encoded>>>,
) -> Status {
    guarded(|| {
        let out = cleared(out, None, "hidden")?;
        // SAFETY: the caller's contract.
        let hidden = required(model, "ltp")?.ltp.seg(&unsafe { arguments::texts(sentences, count) }?)?;
        *out = Some(Box::new(Encoded { hidden, count }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_seg_words(
    model: Option<&Model>,
    sentences: *const Words,
    count: usize,
    out: Out<Option<Box<Encoded>>>,
) -> Status {
    guarded(|| {
        let out = cleared(out, None, "hidden")?;
        // SAFETY: the caller's contract.
        let hidden = required(model, "ltp")?.ltp.seg_words(&unsafe { arguments::word_lists(sentences, count) }?)?;
        *out = Some(Box::new(Encoded { hidden, count }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_finish(
    model: Option<&Model>,
    encoded: Option<&Encoded>,
    count: usize,
    request: Option<&RawRequest>,
    out: *mut Slot,
) -> Status {
    let work = || {
        let (model, encoded) = (required(model, "ltp")?, required(encoded, "hidden")?);
        if count != encoded.count {
            return Err(Failure::invalid(format!("count is {count}, but hidden has {} sentences", encoded.count)));
        }
        with_request(request, |request| model.ltp.finish(&encoded.hidden, request))
    };
    // SAFETY: the caller's contract.
    unsafe { fill(out, count, work) }
}

#[unsafe(no_mangle)]
extern "C" fn nltp_hidden_free(encoded: Option<Box<Encoded>>) {
    free(encoded);
}
