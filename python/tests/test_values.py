"""The scheme `detailed` through Python, the command, the server and Ray's actor. The core tests the grammar itself."""

import csv
import datetime
import io
import json
import pickle

import httpx
import pandas as pd
import pytest
from manual_pages import NEEDS_DETAILED, examples
from nltp import LTP, Document
from nltp.command import main
from serving import serving

TEXT = "王芳昨天以1.2亿元买了约15万辆车，每股0.5元，12月28日起等了3至5天。"
NOW = datetime.datetime(2025, 3, 1, 9, 30)


@pytest.fixture(scope="module")
def detailed(detailed_model):
    return LTP(detailed_model, scheme="detailed")


def values(documents):
    return [document.entities[0].value for document in documents]


@NEEDS_DETAILED
def test_the_manual():
    exec(examples("values.md", "python"), {})


def test_entities_have_their_fields(detailed):
    document = detailed.analyze(TEXT, now=NOW)
    placing = {"text", "start", "end", "words"}
    entities = [entity for sentence in document.to_dict()["sentences"] for entity in sentence["entities"]]
    assert [{key: entity[key] for key in entity.keys() - placing} for entity in entities] == [
        {"label": "Nh"},
        {"label": "Time", "value": "2025-02-28", "date": "2025-02-28"},
        {"label": "Money", "value": 120000000, "unit": "CNY"},
        {"label": "Quantity", "value": 150000, "unit": "辆", "approximate": True},
        {"label": "Money", "value": 0.5, "unit": "CNY", "per": "股"},
        {"label": "Time", "value": "XXXX-12-28", "date": "2024-12-28"},
        {"label": "Duration", "low": "P3D", "high": "P5D"},
    ]
    for entity, fields in zip(pickle.loads(pickle.dumps(document.entities)), entities, strict=True):
        assert all(getattr(entity, key) == fields.get(key) for key in ("value", "low", "high", "unit", "per", "date"))
        assert entity.approximate == ("approximate" in fields)
    assert Document(document.to_json()) == document
    assert "Quantity[约15万辆] = about 150000 辆" in document.to_table()


def test_only_the_entities_differ_from_ltp_whatever_the_tasks(detailed, ltp):
    (ours,), (plain,) = (model.analyze(TEXT).to_dict()["sentences"] for model in (detailed, ltp))
    (alone,) = detailed.analyze(TEXT, ["ner"]).to_dict()["sentences"]
    assert ours | {"entities": None} == plain | {"entities": None} and len(plain["entities"]) == 1
    assert alone["entities"] == ours["entities"] and "pos" not in alone["words"][0]


def test_each_text_has_its_own_now(detailed):
    nows = [NOW, NOW.date(), "2024/1/1", None, "", NOW.replace(tzinfo=datetime.UTC)]
    expected = ["2025-02-28", "2025-02-28", "2023-12-31", None, None, "2025-02-28"]
    assert values(detailed.analyze(iter(["昨天"] * 6), now=nows)) == expected
    assert values(detailed.stream(["昨天"] * 6, now=iter(nows))) == expected
    assert values(detailed.analyze(["昨天", "明天"], now=NOW)) == ["2025-02-28", "2025-03-02"]
    assert values(detailed.analyze(["昨天"] * 2, now=pd.to_datetime(pd.Series([NOW, None])))) == ["2025-02-28", None]


@pytest.mark.parametrize(
    ("now", "message"),
    [([NOW], "more texts"), ([NOW] * 3, "more times"), ([NOW, "周五"], "item 1"), (17, "2025-03-01")],
)
def test_a_wrong_now_is_refused(detailed, now, message):
    with pytest.raises(ValueError, match=message):
        detailed.analyze(["昨天", "明天"], now=now)


def test_the_command_takes_now_from_a_field(detailed_model, tmp_path, capfd):
    def run(*options):
        model = ["--model", str(detailed_model), "--scheme", "detailed", "--format", "entities-csv"]
        return main(["analyze", str(tmp_path / "in.csv"), *model, *options]), *capfd.readouterr()

    (tmp_path / "in.csv").write_text("text,Date\n昨天,2025/3/1\n昨天,\n昨天,周五\n亏了-5万元,2025-03-01\n", "utf-8")
    code, out, err = run("--now-field", "date", "--now", "2024-01-01", "--skip-bad-records")
    rows = csv.DictReader(io.StringIO(out.removeprefix("\ufeff")))
    assert [(row["value"], row["unit"]) for row in rows] == [("2025-02-28", ""), ("2023-12-31", ""), ("-50000", "CNY")]
    assert code == 0 and "row 4" in err and "周五" in err
    code, _, err = run("--now-field", "day")
    assert code == 1 and "no field is named 'day'" in err and "--now-field" in err


def test_the_server_takes_now(detailed_model):
    with serving("--model", str(detailed_model), "--scheme", "detailed") as (_, url):

        def post(now):
            return httpx.post(f"{url}analyze", json={"texts": ["昨天"] * 2, "now": now}, trust_env=False, timeout=120)

        documents = [Document(json.dumps(document)) for document in post(["2025-03-01", None]).json()]
        assert values(documents) == ["2025-02-28", None]
        assert [post(now).status_code for now in ("2025-03-01", "周五", ["2025-03-01"])] == [200, 422, 422]


def test_an_actor_gives_numbers_and_times_columns_of_their_own(detailed_model):
    pytest.importorskip("ray")
    import pyarrow as pa
    from nltp.ray.actor import Analyzer, Settings

    analyzer = Analyzer(Settings.checked(detailed_model, "detailed", ["ner"], True, []))
    table = pa.table({"text": ['昨天花了5元,"value":"', "昨天"], "when": ["2025-03-01", "周五"]})
    good, bad = analyzer(table, "text", "analysis", "when").to_pylist()
    entities = good["analysis"]["sentences"][0]["entities"]
    assert [(entity["value"], entity["value_iso"]) for entity in entities] == [(None, "2025-02-28"), (5, None)]
    assert good["analysis"]["text"] == good["text"] and "周五" in bad["analysis_error"]
