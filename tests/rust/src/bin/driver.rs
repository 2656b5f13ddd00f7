//! Answers the shared tests' calls, a line of JSON each way, through the public crate alone.

use std::io;
use std::path::PathBuf;

use nltp::{Dated, Document, Entry, Ltp, Options, Request, Result, SplitOptions, Task};
use serde::Deserialize;
use serde_json::{Value, json};

/// A model is named by its index among those opened.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Call {
    Open(PathBuf, String, String, Option<usize>),
    Sentences(String, Option<usize>, bool),
    Describe([usize; 1]),
    Analyze(usize, String),
    AnalyzeBatch(usize, Vec<String>, Option<Vec<Task>>, bool),
    AnalyzeWords(usize, Vec<Vec<String>>, Option<Vec<Task>>),
    AnalyzeDated(usize, Vec<String>, Vec<String>),
    StreamDated(usize, Vec<String>, Vec<String>),
    Stream(usize, Vec<String>),
    Cut(usize, String),
    Stages(usize, Batch, usize),
    AddWords(usize, Vec<String>, Option<nltp::Text>, Option<nltp::Text>, nltp::Effect),
    InitDict(usize, PathBuf),
    RemoveWord(usize, String),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Batch {
    Texts(Vec<String>),
    Words(Vec<Vec<String>>),
}

fn views(document: Document) -> Value {
    let formats = [document.to_json(), document.to_conllu(), document.to_html(), document.to_table()];
    json!({"text": document.text, "sentences": document.sentences, "formats": formats})
}

fn dated(texts: Vec<String>, nows: &[String]) -> Result<Vec<Dated<String>>> {
    texts.into_iter().zip(nows).map(|(text, now)| Dated::parse(text, now)).collect()
}

fn answer(call: Call, models: &mut Vec<Ltp>) -> Result<Value> {
    Ok(match call {
        Call::Open(model, scheme, device, threads) => {
            let options = Options { model, scheme, device: device.parse()?, threads, libtorch: None };
            models.push(Ltp::with_options(&options)?);
            json!(models.len() - 1)
        }
        Call::Sentences(text, max_length, hard_wrapped) => {
            json!(nltp::sentences(&text, &SplitOptions { max_length, hard_wrapped, ..SplitOptions::default() })?)
        }
        Call::Describe([id]) => {
            let ltp = &models[id];
            json!([ltp.scheme(), ltp.device().to_string(), ltp.threads(), ltp.tasks()])
        }
        Call::Analyze(id, text) => views(models[id].analyze(&text)?),
        Call::AnalyzeBatch(id, texts, tasks, split) => {
            let request = Request { tasks: tasks.as_deref(), split, interrupted: None };
            models[id].analyze_batch(&texts, request)?.into_iter().map(views).collect()
        }
        Call::AnalyzeWords(id, sentences, tasks) => {
            let request = Request { tasks: tasks.as_deref(), ..Request::default() };
            models[id].analyze_words(&sentences, request)?.into_iter().map(views).collect()
        }
        Call::AnalyzeDated(id, texts, nows) => {
            models[id].analyze_batch(&dated(texts, &nows)?, Request::default())?.into_iter().map(views).collect()
        }
        Call::StreamDated(id, texts, nows) => {
            let documents = models[id].stream(dated(texts, &nows)?, Request::default());
            documents.map(|document| Ok(document?.to_json())).collect::<Result<_>>()?
        }
        Call::Stream(id, texts) => {
            let documents = models[id].stream(texts, Request::default());
            documents.map(|document| Ok(document?.to_json())).collect::<Result<_>>()?
        }
        Call::Cut(id, text) => json!(models[id].cut(&text)?),
        Call::Stages(id, batch, finisher) => {
            let hidden = match batch {
                Batch::Texts(texts) => models[id].seg(&texts)?,
                Batch::Words(sentences) => models[id].seg_words(&sentences)?,
            };
            let ltp = &models[finisher];
            json!({
                "seg": hidden.words(), "pos": ltp.pos(&hidden)?, "ner": ltp.ner(&hidden)?,
                "dep": ltp.dep(&hidden)?, "sdp": ltp.sdp(&hidden)?, "srl": ltp.srl(&hidden)?,
            })
        }
        Call::AddWords(id, words, pos, entity, effect) => {
            let entry = |word: String| Entry { word: word.into(), pos: pos.clone(), entity: entity.clone() };
            json!(models[id].add_words(words.into_iter().map(|word| entry(word).with_effect(effect)))?)
        }
        Call::InitDict(id, path) => json!(models[id].init_dict(path)?),
        Call::RemoveWord(id, word) => json!(models[id].remove_word(&word)),
    })
}

fn main() -> io::Result<()> {
    let mut models = Vec::new();
    for line in io::stdin().lines() {
        match answer(serde_json::from_str(&line?)?, &mut models) {
            Ok(result) => println!("{}", json!({"result": result})),
            Err(error) => println!("{}", json!({"kind": format!("{:?}", error.kind()), "message": error.to_string()})),
        }
    }
    Ok(())
}
