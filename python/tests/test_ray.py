"""Ray Data and `--ray`, on a real cluster that stays on loopback."""

import json
import os
import signal
from pathlib import Path

import pytest

pytest.importorskip("ray", reason="Ray is not installed; it has no build for Python 3.15")

import nltp.ray
import pyarrow as pa
import pyarrow.parquet as pq
import ray
import ray.cluster_utils
from manual_pages import examples
from nltp import batching
from nltp.command import main, workers
from nltp.ray.actor import Analyzer, Settings
from nltp.ray.local import isolated

TEXTS = [f"第{number}位客人从北京来。他叫汤姆。" for number in range(60)]


def test_two_nodes_hold_only_the_actors_that_fit_on_each(ltp, tmp_path, monkeypatch):
    """This comes before the tests that share a cluster, since a process can join only one."""
    (tmp_path / "a.txt").write_text("\n".join(TEXTS), "utf-8")
    monkeypatch.setattr(batching, "STREAM_BYTES_PER_WORKER", 100)
    with isolated():
        cluster = ray.cluster_utils.Cluster(shutdown_at_exit=False)
        try:
            for _ in range(2):
                cluster.add_node(num_cpus=3, include_dashboard=False, object_store_memory=80 << 20)
            ray.init(cluster.address, logging_level="ERROR", log_to_driver=False)
            assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"] * 2
            assert "dashboard" not in cluster.head_node.all_processes
            assert main([str(tmp_path), "-o", str(tmp_path / "out"), "--ray", cluster.address, "--threads", "2"]) == 0
            assert len(ray._private.state.actors()) == 2
        finally:
            ray.shutdown()
            cluster.shutdown()
    assert (tmp_path / "out/a.txt.jsonl").read_text("utf-8").splitlines() == [d.to_json() for d in ltp.analyze(TEXTS)]


def test_a_newer_ray_starts_no_local_cluster(monkeypatch):
    monkeypatch.setattr(ray, "__version__", "2.999.0")
    monkeypatch.setattr(ray, "init", lambda *_, **__: pytest.fail("a cluster was started"))
    with pytest.raises(RuntimeError, match="from contacting other hosts"), nltp.ray.local_cluster():
        pass


def test_a_tpus_metadata_is_not_requested(monkeypatch):
    from ray._private.accelerators import tpu

    monkeypatch.setattr(tpu.requests, "get", lambda *_, **__: pytest.fail("a request was made"))
    with isolated():
        assert tpu.TPUAcceleratorManager.get_current_node_accelerator_type() is None


@pytest.mark.parametrize(
    ("asked", "node", "given", "gpus"),
    [
        ("auto", {"CPU": 4, "GPU": 1}, "auto", 1),
        ("cuda", {"CPU": 4, "GPU": 1}, "cuda", 1),
        ("cpu", {"CPU": 4, "GPU": 1}, "cpu", 0),
        ("auto", {"CPU": 4}, "cpu", 0),
    ],
)
def test_a_worker_with_a_gpu_decides_what_auto_means(monkeypatch, asked, node, given, gpus):
    monkeypatch.setattr(ray, "nodes", lambda: [{"Alive": True, "Resources": node}])
    monkeypatch.setattr(ray, "available_resources", lambda: node)
    pool = workers.Workers(Analyzer, Settings("small", "ltp", [], True, [], asked))
    assert (pool._settings.device, pool._gpus) == (given, gpus)


@pytest.fixture(scope="module")
def address():
    # The CPUs are Ray's bookkeeping: one for an actor, and one to read with.
    with nltp.ray.local_cluster(num_cpus=2, num_gpus=0, object_store_memory=200 << 20):
        ray.data.DataContext.get_current().enable_progress_bars = False
        yield ray.get_runtime_context().gcs_address


def kill_actors(name):
    """Returns how many of this cluster's living actors had that in their class's name."""
    actors = ray._private.state.actors().values()
    victims = [actor["Pid"] for actor in actors if actor["State"] == "ALIVE" and name in actor["ActorClassName"]]
    for process in victims:
        os.kill(process, signal.SIGKILL)
    return len(victims)


def analyzer(tasks=None):
    return Analyzer(Settings.checked("small", "ltp", tasks, True, []))


@pytest.mark.parametrize("tasks", [None, [], ["NER", "dep"]])
def test_the_column_is_typed_and_equals_to_dict(ltp, tasks):
    texts = ["他叫汤姆去拿外衣。好。", "", "𠮷\x00"]
    analyze = analyzer(tasks)
    table = analyze(pa.table({"text": texts}), "text", "doc")
    table.validate(full=True)
    assert table["doc"].to_pylist() == [document.to_dict() for document in ltp.analyze(texts, tasks)]
    for few in ([], [None], [""], ["。"]):
        other = analyze(pa.table({"text": pa.array(few, pa.string())}), "text", "doc")
        other.validate(full=True)
        assert other.schema == table.schema


def test_unreadable_cells_are_reported_one_by_one():
    analyze = analyzer([])
    cells = pa.array([b"a\xff", None, "好".encode(), b" " * (2**27 + 1)]).view(pa.string())
    table = analyze(pa.table({"text": cells}), "text", "doc")
    assert [document and document["text"] for document in table["doc"].to_pylist()] == [None, None, "好", None]
    assert table["doc_error"].to_pylist() == [
        "the text is not UTF-8 at byte 1",
        "the text is null",
        None,
        "the text is over the limit of 128 MiB: cut it into parts",
    ]
    assert analyze(pa.table({"text": [1]}), "text", "doc")["doc_error"].to_pylist() == ["the text is int, not a string"]


def test_the_cluster_is_on_loopback_with_no_dashboard_process(address):
    assert address.startswith("127.0.0.1:")
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
    assert "dashboard" not in ray._private.worker._global_node.all_processes


@pytest.mark.parametrize(
    ("options", "message"),
    [({"column": "body"}, "no column is named 'body'"), ({"output": "text"}, "exists"), ({"tasks": ["x"]}, "task")],
)
def test_mistakes_are_named_before_the_job_starts(address, options, message):
    with pytest.raises(ValueError, match=message):
        nltp.ray.analyze(ray.data.from_arrow(pa.table({"text": ["好"]})), **options)


def test_a_killed_actor_loses_and_doubles_no_row(address, ltp, tmp_path):
    gate = tmp_path / "killed"

    def hold_the_second_half(batch):
        import time

        for _ in range(1200):
            if batch["id"][0].as_py() < 30 or gate.exists():
                return batch
            time.sleep(0.1)
        raise TimeoutError("no actor was killed")

    table = pa.table({"id": range(61), "text": [*TEXTS, None]})
    dataset = ray.data.from_arrow([table.slice(start, 10) for start in range(0, 61, 10)])
    dataset = dataset.map_batches(hold_the_second_half, batch_format="pyarrow", batch_size=None, num_cpus=0.9)
    rows = []
    for batch in nltp.ray.analyze(dataset, actors=1, batch_size=5).iter_internal_ref_bundles():
        if not rows:
            assert kill_actors("Analyzer") == 1
            gate.touch()
        rows += [row for block in ray.get(list(batch.block_refs)) for row in block.to_pylist()]
    rows.sort(key=lambda row: row["id"])
    assert [row["id"] for row in rows] == list(range(61))
    assert [row["analysis"] for row in rows] == [*(document.to_dict() for document in ltp.analyze(TEXTS)), None]
    assert [row["analysis_error"] for row in rows] == [None] * 60 + ["the text is null"]


def test_a_folder_survives_killed_actors_bad_rows_and_a_bad_file(address, ltp, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/a.txt").write_text("\n".join(TEXTS), "utf-8")
    Path("in/b.jsonl").write_bytes(b'{"id": 1, "text": null}\n{oops\n\xff\n' + '{"id": 4, "text": "好"}'.encode())
    Path("in/broken.parquet").write_bytes(b"PAR1")
    pq.write_table(pa.table({"id": [1, 2], "Text": [TEXTS[0], None]}), "in/c.PARQUET")
    Path("in/empty.txt").touch()
    collected, killed = workers.Workers._next_result, []

    def collect_and_kill_once(pool):
        result = collected(pool)
        killed.append(0 if killed else kill_actors("_Worker"))
        return result

    monkeypatch.setattr(workers.Workers, "_next_result", collect_and_kill_once)
    monkeypatch.setattr(batching, "STREAM_BYTES_PER_WORKER", 300)
    assert main(["in", "-o", "out", "--ray", address]) == 1
    errors = capfd.readouterr().err
    assert (
        killed[0] and "broken.parquet" in errors and "1 of 5 files failed" in errors and "unreadable rows: 3" in errors
    )

    assert Path("out/a.txt.jsonl").read_text("utf-8").splitlines() == [doc.to_json() for doc in ltp.analyze(TEXTS)]
    assert Path("out/empty.txt.jsonl").read_bytes() == b"" and not Path("out/broken.parquet").exists()
    null, broken, undecodable, good = map(json.loads, Path("out/b.jsonl.jsonl").read_text("utf-8").splitlines())
    assert null == {"id": 1, "analysis_error": "the text is null", "text": "", "sentences": []}
    assert "line 2: not JSON" in broken["analysis_error"] and "line 3: the bytes" in undecodable["analysis_error"]
    assert good == {"id": 4} | ltp.analyze("好").to_dict()
    assert pq.read_table("out/c.PARQUET").to_pylist() == [
        {"id": 1, "Text": TEXTS[0], "analysis": ltp.analyze(TEXTS[0]).to_dict(), "analysis_error": None},
        {"id": 2, "Text": None, "analysis": None, "analysis_error": "the text is null"},
    ]

    Path("in/broken.parquet").unlink()
    killed.clear()
    assert main(["in", "-o", "out", "--ray", address]) == 0 and not killed

    Path("in/a.txt").unlink()
    assert main(["in", "-o", "skipping", "--ray", address, "--skip-bad-records"]) == 0
    assert "skipped in/b.jsonl, line 2" in capfd.readouterr().err
    assert [json.loads(line)["id"] for line in Path("skipping/b.jsonl.jsonl").read_bytes().splitlines()] == [1, 4]


@pytest.mark.parametrize(("options", "message"), [("--device cuda", "no GPU"), ("--threads 3", "lower --threads")])
def test_asking_for_what_the_cluster_lacks_fails_and_does_not_wait(address, tmp_path, capfd, options, message):
    (tmp_path / "a.txt").write_text("好", "utf-8")
    assert main([str(tmp_path), "-o", str(tmp_path / "out"), "--ray", address, *options.split()]) == 1
    assert message in capfd.readouterr().err


def test_the_manual(address, capsys):
    exec(examples("ray.md", "python"), {})
    out = capsys.readouterr().out
    assert "1 [" in out and "2 the text is null" in out
