//! The native methods of `io.nltp.Native`, which must be kept in step.

mod convert;
mod handles;
mod packing;

use std::path::PathBuf;

use jni::objects::{JByteArray, JCharArray, JClass, JIntArray, JObject, JObjectArray};
use jni::sys::{jboolean, jint, jlong};
use jni::{Env, EnvUnowned, jni_str};
use nltp_core::{
    Dated, Document, Entry, FullEntry, Hidden, Ltp, OffsetUnit, Offsets, Options, Request, SplitOptions, Task, Text,
};

use convert::{Outcome, guarded, interruptibly, list, new_chars, new_ints, new_list, optional_string, string};

/// Declares native methods whose errors and panics become exceptions.
macro_rules! natives {
    ($(fn $name:ident($env:ident $(, $argument:ident: $kind:ty)* $(,)?) -> $result:ty $body:block)*) => {$(
        #[unsafe(export_name = concat!("Java_io_nltp_Native_", stringify!($name)))]
        #[allow(non_snake_case)]
        extern "system" fn $name<'a>(env: EnvUnowned<'a>, _: JClass<'a> $(, $argument: $kind)*) -> $result {
            guarded(env, |$env| $body)
        }
    )*};
}

type Strings<'a> = JObjectArray<'a, JCharArray<'a>>;
type StringLists<'a> = JObjectArray<'a, Strings<'a>>;

/// `Native.SCHEME_TASKS`. Any other value has a bit for each task, by its ordinal.
const SCHEME_TASKS: jint = -1;
/// `Native.DEFAULT`, for a number that was not set.
const DEFAULT: jint = -1;

fn optional(number: jint) -> Option<usize> {
    (number != DEFAULT).then_some(number as usize)
}

fn word_lists<'a>(env: &mut Env<'a>, sentences: &StringLists<'a>) -> Outcome<Vec<Vec<String>>> {
    list(env, sentences, |env, words| list(env, words, string))
}

fn documents<'a>(
    env: &mut Env<'a>,
    tasks: jint,
    split: bool,
    work: impl FnOnce(Request) -> nltp_core::Result<Vec<Document>>,
) -> Outcome<JObjectArray<'a>> {
    let chosen: Vec<_> = Task::ALL.into_iter().filter(|&task| tasks & (1 << task as u32) != 0).collect();
    let tasks = (tasks != SCHEME_TASKS).then_some(&chosen[..]);
    let documents = interruptibly(env, |stop| work(Request { tasks, split, interrupted: Some(stop) }))?;
    new_list(env, jni_str!("[I"), documents, |env, document| new_ints(env, &packing::pack(document)))
}

natives! {
    fn lookForLibtorchBeside(env, jar: JCharArray<'a>) -> () {
        nltp_core::look_for_libtorch_beside(string(env, &jar)?.into());
        Ok(())
    }

    fn open(
        env,
        model: JCharArray<'a>,
        scheme: JCharArray<'a>,
        device: JCharArray<'a>,
        threads: jint,
        libtorch: JCharArray<'a>,
    ) -> jlong {
        let options = Options {
            model: string(env, &model)?.into(),
            scheme: string(env, &scheme)?,
            device: string(env, &device)?.parse()?,
            threads: optional(threads),
            libtorch: optional_string(env, &libtorch)?.map(PathBuf::from),
        };
        Ok(handles::register(Ltp::with_options(&options)?))
    }

    fn copy(env, ltp: JObject<'a>) -> jlong {
        Ok(handles::register(Ltp::clone(&*handles::get(env, &ltp)?)))
    }

    fn release(_env, id: jlong) -> () {
        handles::release(id);
        Ok(())
    }

    fn describe(env, ltp: JObject<'a>) -> JObjectArray<'a> {
        let ltp = handles::get::<Ltp>(env, &ltp)?;
        let facts = [
            ltp.name().to_owned(),
            ltp.scheme().to_owned(),
            ltp.device().to_string(),
            ltp.tasks().into_iter().map(Task::name).collect::<Vec<_>>().join(" "),
            ltp.threads().to_string(),
            ltp.stream_batch_bytes().to_string(),
        ];
        new_list(env, jni_str!("[C"), facts.into(), |env, fact| new_chars(env, &fact))
    }

    fn analyze(env, ltp: JObject<'a>, texts: Strings<'a>, tasks: jint, split: jboolean) -> JObjectArray<'a> {
        let (ltp, texts) = (handles::get::<Ltp>(env, &ltp)?, list(env, &texts, string)?);
        documents(env, tasks, split, |request| ltp.analyze_batch(&texts, request))
    }

    fn analyzeDated(
        env,
        ltp: JObject<'a>,
        texts: Strings<'a>,
        nows: Strings<'a>,
        tasks: jint,
        split: jboolean,
    ) -> JObjectArray<'a> {
        let (ltp, nows) = (handles::get::<Ltp>(env, &ltp)?, list(env, &nows, string)?);
        let dated = list(env, &texts, string)?.into_iter().zip(nows).map(|(text, now)| Dated::parse(text, &now));
        let dated = dated.collect::<nltp_core::Result<Vec<_>>>()?;
        documents(env, tasks, split, |request| ltp.analyze_batch(&dated, request))
    }

    fn analyzeWords(env, ltp: JObject<'a>, sentences: StringLists<'a>, tasks: jint) -> JObjectArray<'a> {
        let (ltp, sentences) = (handles::get::<Ltp>(env, &ltp)?, word_lists(env, &sentences)?);
        documents(env, tasks, false, |request| ltp.analyze_words(&sentences, request))
    }

    fn seg(env, ltp: JObject<'a>, sentences: Strings<'a>) -> jlong {
        let (ltp, sentences) = (handles::get::<Ltp>(env, &ltp)?, list(env, &sentences, string)?);
        interruptibly(env, |stop| ltp.seg_until(&sentences, Some(stop))).map(handles::register)
    }

    fn segWords(env, ltp: JObject<'a>, sentences: StringLists<'a>) -> jlong {
        let (ltp, sentences) = (handles::get::<Ltp>(env, &ltp)?, word_lists(env, &sentences)?);
        interruptibly(env, |stop| ltp.seg_words_until(&sentences, Some(stop))).map(handles::register)
    }

    fn words(env, hidden: JObject<'a>) -> JObjectArray<'a> {
        let hidden = handles::get::<Hidden>(env, &hidden)?;
        let strings = |env: &mut Env<'a>, words| new_list(env, jni_str!("[C"), words, |env, word| new_chars(env, word));
        new_list(env, jni_str!("[[C"), hidden.words(), strings)
    }

    fn finish(env, ltp: JObject<'a>, hidden: JObject<'a>, tasks: jint) -> JObjectArray<'a> {
        let (ltp, hidden) = (handles::get::<Ltp>(env, &ltp)?, handles::get::<Hidden>(env, &hidden)?);
        documents(env, tasks, false, |request| ltp.finish(&hidden, request))
    }

    fn render(env, packed: JIntArray<'a>, format: jint) -> JCharArray<'a> {
        // In the order of `Document.Format`.
        let render = [Document::to_json, Document::to_conllu, Document::to_html, Document::to_table][format as usize];
        let mut numbers = vec![0; packed.len(env)?];
        packed.get_region(env, 0, &mut numbers)?;
        new_chars(env, &render(&packing::unpack(&numbers)))
    }

    fn parse(env, json: JCharArray<'a>) -> JIntArray<'a> {
        let document = serde_json::from_str(&string(env, &json)?)?;
        new_ints(env, &packing::pack(document))
    }

    fn sentences(env, text: JCharArray<'a>, max_length: jint, hard_wrapped: jboolean) -> JIntArray<'a> {
        let text = string(env, &text)?;
        let options =
            SplitOptions { max_length: optional(max_length), hard_wrapped, ..Default::default() };
        let ends = nltp_core::sentences(&text, &options)?.into_iter().flat_map(|range| [range.start, range.end]);
        let offsets = Offsets::new(&text, OffsetUnit::Utf16);
        new_ints(env, &ends.map(|byte| offsets.get(&text, byte) as jint).collect::<Vec<_>>())
    }

    fn addWords(env, ltp: JObject<'a>, entries: StringLists<'a>) -> () {
        let entries = list(env, &entries, |env, fields| {
            let mut fields = list(env, fields, optional_string)?.into_iter().map(|field| field.map(Text::from));
            let mut next = || fields.next().flatten();
            let entry = Entry { word: next().unwrap_or_default(), pos: next(), entity: next() };
            Ok(entry.with_effect(next().unwrap_or_default().parse()?))
        })?;
        Ok(handles::get::<Ltp>(env, &ltp)?.add_words(entries)?)
    }

    fn entries(env, ltp: JObject<'a>) -> JCharArray<'a> {
        let entries = handles::get::<Ltp>(env, &ltp)?.entries();
        new_chars(env, &serde_json::to_string(&entries)?)
    }

    fn addEntries(env, ltp: JObject<'a>, json: JCharArray<'a>) -> () {
        let entries: Vec<FullEntry> = serde_json::from_str(&string(env, &json)?)?;
        Ok(handles::get::<Ltp>(env, &ltp)?.add_words(entries)?)
    }

    fn revision(env, ltp: JObject<'a>) -> jlong {
        Ok(handles::get::<Ltp>(env, &ltp)?.dictionary_revision() as jlong)
    }

    fn initDict(env, ltp: JObject<'a>, path: JCharArray<'a>) -> () {
        Ok(handles::get::<Ltp>(env, &ltp)?.init_dict(string(env, &path)?)?)
    }

    fn initDictFrom(env, ltp: JObject<'a>, content: JByteArray<'a>, name: JCharArray<'a>) -> () {
        let content = env.convert_byte_array(&content)?;
        Ok(handles::get::<Ltp>(env, &ltp)?.init_dict_from(&content, string(env, &name)?)?)
    }

    fn removeWord(env, ltp: JObject<'a>, word: JCharArray<'a>) -> jboolean {
        Ok(handles::get::<Ltp>(env, &ltp)?.remove_word(&string(env, &word)?))
    }
}
