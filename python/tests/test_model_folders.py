import json
import pickle
from pathlib import Path

import pytest
from guarantees import SAMPLES
from nltp import LTP, ModelError, _native


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def write_sealed(folder, manifest, network):
    for name, content in _native.seal(manifest, network):
        (folder / name).write_bytes(content)


def test_a_folder_gives_the_same_results_however_its_manifest_is_saved(ltp, model_folder):
    path = model_folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()), indent=2), encoding="utf-8-sig", newline="\r\n")
    assert LTP(model_folder).analyze(SAMPLES) == ltp.analyze(SAMPLES)


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="no model at .*absent"):
        LTP(tmp_path / "absent")


@pytest.mark.parametrize("name", ["manifest.json", "network.pt"])
@pytest.mark.parametrize("damage", ["missing", "empty", "truncated", "altered"])
def test_a_damaged_file_is_an_error(model_folder, name, damage):
    path = model_folder / name
    content = path.read_bytes()
    middle = len(content) // 2
    path.unlink()
    if damage != "missing":
        altered = content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]
        path.write_bytes({"empty": b"", "truncated": content[:middle], "altered": altered}[damage])
    with pytest.raises(ModelError, match=f"is damaged: .*{name}"):
        LTP(model_folder)


def test_a_changed_setting_is_an_error(model_folder):
    edit_manifest(model_folder, window=100)
    with pytest.raises(ModelError, match="do not match their checksum"):
        LTP(model_folder)


def test_a_newer_format_names_both_versions(model_folder):
    edit_manifest(model_folder, format=99)
    with pytest.raises(ModelError, match="format 99, which is newer than this nltp's 1: upgrade"):
        LTP(model_folder)


def test_a_sealed_file_that_is_no_script_is_an_error(model_folder):
    write_sealed(model_folder, _native.model_files("small")[0], b"not a script")
    with pytest.raises(ModelError, match="is damaged: network.pt: it is not a TorchScript file"):
        LTP(model_folder)


def test_the_edge_threshold_decides_how_many_words_have_further_heads(model_folder):
    manifest, network = _native.model_files("small")

    def further_edges(threshold):
        fields = json.loads(manifest)
        fields["schemes"]["ltp"]["edge_threshold"] = threshold
        write_sealed(model_folder, json.dumps(fields), network)
        sentences = [s for document in LTP(model_folder).analyze(SAMPLES) for s in document.sentences]
        return sum(len(sentence.edges) - len(sentence.words) for sentence in sentences)

    assert further_edges(0.1) > further_edges(None) == further_edges(0.5) > further_edges(1) == 0


def test_the_shipped_files_are_whole_and_small_enough(request):
    models = request.config.rootpath / "models"
    assert _native.model_files(models / "small") == _native.model_files("small")
    assert sum(file.stat().st_size for file in (models / "small").iterdir()) < 20e6
    assert len(_native.base_adapter()) < 25e6


@pytest.mark.parametrize("name", ["small", "fast", "base", "tiny"])
def test_a_model_folder_with_a_built_in_name_is_never_ignored(ltp, model_folder, monkeypatch, name):
    manifest, network = _native.model_files("small")
    write_sealed(model_folder, json.dumps(json.loads(manifest) | {"name": "mine"}), network)
    monkeypatch.chdir(model_folder.rename(model_folder.with_name(name)).parent)
    with pytest.raises(ValueError, match=f'write "./{name}" for the folder'):
        LTP(name)
    assert LTP(f"./{name}").name == LTP(Path(name)).name == "mine"
    assert LTP().name == LTP("builtin:small").name == pickle.loads(pickle.dumps(ltp)).name == "small"
