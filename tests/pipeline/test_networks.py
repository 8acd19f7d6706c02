"""Pretrained networks. These tests need the extra `deep`, and download two models."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.embedded import (
    assert_same_predictions,
    computed,
    draw_domains,
    loaded_modules,
    one_line,
    stored_features,
)

if not all(map(find_spec, ("torch", "torchvision", "timm", "transformers"))):
    pytest.skip("the extra `deep` is not installed", allow_module_level=True)
import_module("dacli.features.embedding.torchvision_import").import_torchvision()
torch, timm, transformers = map(import_module, ("torch", "timm", "transformers"))

SMALL = "timm/resnet18.a1_in1k"
TINY = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "patch_size": 8}
VIT = TINY | {"image_size": 32, "intermediate_size": 32}


@pytest.fixture
def paths(dacli):
    paths = draw_domains(3)
    dacli("preprocess pictures --target b")
    return paths


def save_transformers(kind, config, size=None, **options):
    """Save a network with random weights in `own`, and return it with its image processor."""
    network = getattr(transformers, kind)
    model = network(network.config_class(**config)).eval()
    processor = transformers.BitImageProcessorPil(
        size=size or {"height": 32, "width": 32}, do_center_crop=False
    )
    model.save_pretrained("own", **options)
    processor.save_pretrained("own")
    return model, lambda picture: processor(picture, return_tensors="pt")["pixel_values"]


def assert_stored(dacli, paths, features_of):
    """Compare with each picture on its own, through the library's plain calls."""
    with torch.no_grad():
        expected = torch.cat([features_of(Image.open(path)).flatten(1) for path in paths])
    np.testing.assert_allclose(stored_features(dacli), expected, rtol=1e-4, atol=1e-4)


def test_a_timm_model_by_name_and_as_a_folder(dacli, paths):
    assert dacli(f"embed --model {SMALL} --format json").json["shape"] == [512]
    model = timm.create_model(f"hf-hub:{SMALL}", pretrained=True).eval()
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    assert_stored(dacli, paths, lambda p: model.forward_features(transform(p)[None]).mean((2, 3)))
    by_name = stored_features(dacli)
    assert dacli("fit --format json").json["features"]["model"] == SMALL

    timm.models._hub.save_for_hf(model, "own", safe_serialization=True)
    assert computed(dacli, "own", "--jobs", 3) == 12
    np.testing.assert_array_equal(stored_features(dacli), by_name)


@pytest.mark.parametrize(
    ("kind", "config", "summary"),
    [
        ("Dinov2Model", TINY, lambda model, x: model(x).pooler_output),
        ("ViTForImageClassification", VIT, lambda m, x: m.vit(x).last_hidden_state[:, 0]),
        ("ViTMAEModel", VIT | {"mask_ratio": 0.0}, lambda m, x: m(x).last_hidden_state[:, 0]),
        (
            "ResNetForImageClassification",
            {"embedding_size": 8, "hidden_sizes": [8, 16], "depths": [1, 1]},
            lambda model, x: model.resnet(x).pooler_output,
        ),
        (
            "CLIPModel",
            {"vision_config": VIT, "text_config": TINY},
            lambda model, x: model.vision_model(x).pooler_output,
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_kinds_of_transformers_folder(dacli, paths, kind, config, summary):
    model, inputs = save_transformers(kind, config)
    if "mask_ratio" in config:
        edit_config(mask_ratio=0.75)
    dacli("embed --model own")
    assert_stored(dacli, paths, lambda picture: summary(model, inputs(picture)))


def test_sharded_weights_and_inputs_of_several_sizes(dacli, paths):
    model, inputs = save_transformers(
        "Dinov2Model", TINY, {"shortest_edge": 32}, max_shard_size="8KB"
    )
    assert not Path("own/model.safetensors").exists()
    dacli("embed --model own")
    assert_stored(dacli, paths, lambda picture: model(inputs(picture)).pooler_output)


def test_a_changed_folder_is_another_model_and_a_copy_is_not(dacli, paths):
    save_transformers("Dinov2Model", TINY)
    dacli("run pictures --features ./own/")
    first = stored_features(dacli)
    shutil.copytree("own", "copy")
    save_transformers("Dinov2Model", TINY)
    assert dacli("status").out.count("the model's folder has changed") == 3
    assert computed(dacli, "own") == 12
    assert "own has changed" in dacli("evaluate", status=2).err
    assert not np.allclose(stored_features(dacli), first)
    assert computed(dacli, "copy") == 0
    np.testing.assert_array_equal(stored_features(dacli), first)


def test_with_nothing_to_do_neither_torch_nor_the_hub_is_needed(dacli, paths, monkeypatch):
    dacli(f"embed --model {SMALL}")
    dacli("preprocess pictures --size 9x9")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    loaded = loaded_modules("embed", "--model", SMALL)
    assert "numpy" in loaded
    assert not loaded & {"torch", "timm", "transformers"}
    dacli("fit")


def edit_config(**entries):
    path = Path("own/config.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | entries))


def pickle_weights():
    Path("own/model.safetensors").unlink()
    torch.save({}, "own/pytorch_model.bin")


def add_own_code():
    Path("own/code.py").write_text("open('ran', 'w').close()")
    edit_config(model_type="new", auto_map={"AutoConfig": "code.C", "AutoModel": "code.M"})


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (pickle_weights, "has no model.safetensors"),
        (add_own_code, "code of its own"),
        (lambda: edit_config(num_hidden_layers=2), "lacks the weights"),
        (lambda: edit_config(model_type="unheard-of"), "upgrade transformers"),
        (lambda: Path("own/model.safetensors").write_text("cut"), "check its files"),
        (lambda: Path("own/config.json").write_text("{"), "is damaged"),
        (lambda: Path("own/preprocessor_config.json").unlink(), "a model for pictures"),
    ],
)
def test_folders_that_cannot_be_used(dacli, paths, capsys, spoil, cause):
    save_transformers("Dinov2Model", TINY)
    spoil()
    capsys.readouterr()
    assert cause in one_line(dacli("embed --model own", status=2))
    assert not Path("ran").exists()


def test_a_folder_cannot_point_to_a_pickle(dacli, paths):
    other, _ = save_transformers("Dinov2Model", TINY)
    model, inputs = save_transformers("Dinov2Model", TINY)
    torch.save(other.state_dict(), "own/adapter_model.bin")
    edit_config(transformers_weights="adapter_model.bin")
    dacli("embed --model own")
    assert_stored(dacli, paths, lambda picture: model(inputs(picture)).pooler_output)


def test_timm_is_not_left_to_choose_a_pickle(dacli, paths):
    timm.models._hub.save_for_hf(timm.create_model("test_resnet"), "own", safe_serialization="both")
    Path("own/model.safetensors").rename("own/part.safetensors")
    Path("own/model.safetensors.index.json").write_text('{"weight_map": {"": "part.safetensors"}}')
    assert "has no model.safetensors" in dacli("embed --model own", status=2).err


def test_a_device_that_is_not_there(dacli, paths):
    save_transformers("Dinov2Model", TINY)
    assert "no such device" in dacli("embed --model own --device cuda:99", status=2).err


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
@pytest.mark.parametrize("model", [SMALL, "own"])
def test_a_gpu_is_taken_and_agrees_with_the_cpu(dacli, paths, model):
    save_transformers("Dinov2Model", TINY)
    dacli(f"embed --model {model} --device cpu")
    on_cpu = stored_features(dacli)
    assert dacli(f"embed --model {model} --force --format json").json["device"] == "cuda"
    np.testing.assert_allclose(stored_features(dacli), on_cpu, rtol=1e-3, atol=1e-3)


class EmptyHub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)


@pytest.mark.parametrize(
    ("answers", "status", "cause"), [(True, 2, "check its spelling"), (False, 1, "hf download")]
)
def test_a_wrong_name_and_no_network(paths, tmp_path, answers, status, cause):
    # An earlier download got no further than the configuration.
    cached = tmp_path / "models--some--model"
    for name, text in (("refs/main", "a" * 40), (f"snapshots/{'a' * 40}/config.json", "{}")):
        (cached / name).parent.mkdir(parents=True)
        (cached / name).write_text(text)
    with HTTPServer(("127.0.0.1", 0), EmptyHub) as hub:
        if answers:
            threading.Thread(target=hub.serve_forever, daemon=True).start()
        else:
            hub.server_close()
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path),
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_OFFLINE": "0",
            "no_proxy": "127.0.0.1",
        }
        call = [sys.executable, "-m", "dacli", "embed", "--model", "some/model"]
        done = subprocess.run(call, env=os.environ | settings, capture_output=True, text=True)
        if answers:
            hub.shutdown()
    assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert cause in done.stderr


def test_the_default_network_carries_sketches_to_paintings(dacli, real_data):
    sketch, painting = (real_data / "pacs" / name for name in ("sketch", "art_painting"))
    dacli("preprocess --source", sketch, "--target", painting)
    dacli("embed")
    dacli("adapt --method ot")
    assert dacli("evaluate --format json").json["runs"][0]["accuracy"] >= 90


def test_an_exported_run_names_its_network_and_revision(dacli, paths):
    dacli(f"run pictures --features {SMALL} --method ot")
    expected = dacli("predict").rows
    network = dacli("export model.npz --format json").json["network"]
    snapshot = import_module("huggingface_hub").snapshot_download(
        SMALL, revision=network["revision"], allow_patterns=["config.json"], local_files_only=True
    )
    assert (network["name"], network["revision"]) == (SMALL, Path(snapshot).name)
    shutil.rmtree("dacli-work")
    shutil.copytree(snapshot, "copy")
    for flags in ("", "--network copy"):
        assert_same_predictions(
            dacli(f"predict pictures/b --model model.npz {flags}").rows, expected
        )


def test_new_pictures_need_the_very_network_of_the_run(dacli, paths):
    save_transformers("ViTModel", VIT)
    dacli("run pictures --features own --method ot")
    expected = dacli("predict").rows
    assert_same_predictions(dacli("predict pictures/b").rows, expected)
    dacli("export model.npz")
    assert "--network" in one_line(dacli("predict pictures/b --model model.npz", status=2))

    Path("own").rename("moved")
    assert "is not at" in one_line(dacli("predict pictures/b", status=2))
    save_transformers("ViTModel", VIT)
    for flags in ("", "--model model.npz --network own"):
        assert "other weights" in one_line(dacli(f"predict pictures/b {flags}", status=2))
    dacli("embed --model own")
    for flags in ("--run ot", "--model model.npz"):
        assert_same_predictions(dacli(f"predict pictures/b --network moved {flags}").rows, expected)
