//! A program written for 0.1.0: its manual's tour, with every field of every struct named. Never adapt it.

use nltp::{Device, Entry, Ltp, Options, Request, Task};

fn main() -> nltp::Result<()> {
    let (model, scheme) = ("small".into(), "ltp".into());
    let ltp = Ltp::with_options(&Options { model, scheme, device: Device::Auto, threads: Some(2), libtorch: None })?;
    ltp.add_word(Entry { word: "东西快线".into(), pos: Some("ns".into()), entity: Some("Ns".into()) })?;
    ltp.add_words(["外衣"])?;

    let document = ltp.analyze("他叫汤姆去拿外衣。东西快线开通了。")?;
    for entity in document.entities() {
        println!("{} {}", entity.label, &document.text[entity.start..entity.end]);
    }

    let request = Request { tasks: Some(&[Task::Pos]), split: true, interrupted: None };
    println!("{}", ltp.analyze_batch(&["北京下雪了。", "明天放假。"], request)?[1].to_json());
    let parsed = ltp.analyze_words(&[["他", "叫", "汤姆"]], Request::tasks(&[Task::Dep]))?;
    print!("{}", parsed[0].to_conllu());
    for document in ltp.stream([String::from("你好")], request) {
        println!("{}", document?.text);
    }

    let hidden = ltp.seg(&["他叫汤姆去拿外衣。"])?;
    println!("{:?} {:?}", hidden.words()[0], ltp.pos(&hidden)?[0]);
    Ok(())
}
