//! The main calls, one after another.

use nltp::{Entry, Ltp, Options, Request, Task};

fn main() -> nltp::Result<()> {
    let ltp = Ltp::with_options(&Options { threads: Some(2), ..Options::default() })?;
    ltp.add_word(Entry { word: "东西快线".into(), pos: Some("ns".into()), entity: Some("Ns".into()) })?;

    // Every task, on text of any length.
    let document = ltp.analyze("他叫汤姆去拿外衣。东西快线开通了。")?;
    for entity in document.entities() {
        println!("{} {}", entity.label, &document.text[entity.start..entity.end]);
    }

    // Some tasks, on a batch or on given words.
    let tagged = ltp.analyze_batch(&["北京下雪了。", "明天放假。"], Request::tasks(&[Task::Pos]))?;
    println!("{}", tagged[1].to_json());
    let parsed = ltp.analyze_words(&[["他", "叫", "汤姆"]], Request::tasks(&[Task::Dep]))?;
    print!("{}", parsed[0].to_conllu());

    // In stages, which share one run of the encoder.
    let hidden = ltp.seg(&["他叫汤姆去拿外衣。"])?;
    println!("{:?} {:?}", hidden.words()[0], ltp.pos(&hidden)?[0]);
    Ok(())
}
