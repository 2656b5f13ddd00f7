use std::sync::{LazyLock, Mutex};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, contextualize_config};

use super::*;
use crate::{Arithmetic, Cpu, Encoder, EncoderKind, Head, HeadKind, Limits};

static NETWORK: Source = Source::Embedded(nltp_models::BUILT_IN[0].network);
/// A copy to damage. A file, since an embedded source must live for ever.
static COPY: LazyLock<Mutex<std::fs::File>> = LazyLock::new(|| {
    let mut file = tempfile::tempfile().unwrap();
    std::io::copy(&mut NETWORK.reader().unwrap(), &mut file).unwrap();
    Mutex::new(file)
});

fn seeded(cases: u32) -> Config {
    contextualize_config(Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })
}

fn load_and_run(archive: &Archive) -> Result<()> {
    let arithmetic = Arithmetic { cpu: Cpu::available()[0].1, in_floats: false };
    let limits = Limits { tokens: 100, shapes: 16, longest: 20 };
    let encoder = Encoder::load(archive, EncoderKind::Local, limits, arithmetic)?;
    let mut shapes = [15; 20];
    (shapes[0], shapes[19]) = (0, 0);
    let (vectors, rows) = (encoder.encode(&[99; 20], &shapes, &[20]), Vec::from_iter(0..20));
    for (name, kind, labels) in [("ltp_ner", HeadKind::EntityTagger, 13), ("ltp_dep", HeadKind::Parser, 14)] {
        let head = Head::load(archive, name, kind, [encoder.width, labels, 20], arithmetic)?;
        let scores = [head.tags(&vectors, &rows, &[20]), head.arcs(&vectors, &rows, &[20])];
        assert!(scores.iter().any(|scores| !scores.is_empty()));
        head.labels(&vectors, &rows, &[[0, 19], [19, 0]]);
    }
    Ok(())
}

#[test]
fn the_shipped_network_runs() {
    load_and_run(&Archive::open(&NETWORK).unwrap()).unwrap();
}

#[test]
fn a_pickle_may_call_nothing_and_hold_no_cycle() {
    for pickle in [&b"cos\nsystem\n)R."[..], b"}q\x00(X\x01\x00\x00\x00ah\x00u.", b"}(K\x01K\x02u.", b"", b"t."] {
        assert!(pickle::attributes(pickle).is_err(), "{pickle:?}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_altered_pickle_is_refused_or_runs(edits in prop::collection::vec((any::<usize>(), any::<u8>()), 1..3)) {
        let mut archive = Archive::open(&NETWORK).unwrap();
        let mut pickle = archive.record("data.pkl").unwrap().into_owned();
        let size = pickle.len();
        edits.into_iter().for_each(|(at, byte)| pickle[at % size] = byte);
        if let Ok(attributes) = pickle::attributes(&pickle) {
            archive.attributes = attributes;
            drop(load_and_run(&archive));
        }
    }

    #[test]
    fn an_altered_directory_is_refused_or_runs(from_end in 1_i64..48_000, byte: u8) {
        use std::io::{Read, Seek, SeekFrom, Write};
        let (mut file, mut original) = (COPY.lock().unwrap(), [0]);
        let at = SeekFrom::Start(file.seek(SeekFrom::End(-from_end)).unwrap());
        file.read_exact(&mut original).unwrap();
        file.seek(at).and_then(|_| file.write_all(&[byte])).unwrap();
        drop(Archive::open(&Source::File(file.try_clone().unwrap())).and_then(|archive| load_and_run(&archive)));
        file.seek(at).and_then(|_| file.write_all(&original)).unwrap();
    }
}
