import numpy as np
import pytest
import torch
from support import refusal, serving
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from claimdesk import ClaimdeskError
from claimdesk.arrays import sigmoid, unit
from claimdesk.encoders.compiling import Compiled, compile_model
from claimdesk.encoders.devices import cpu_session
from claimdesk.encoders.encoder import ENGLISH, SPECS, Encoder
from claimdesk.encoders.pair_graph import inference_rows
from claimdesk.encoders.pairs import PAIR_SPECS, SECOND_READER, PairEncoder, SecondReader, pair_ids
from claimdesk.models import load_arrays
from claimdesk.ranking.checkthat import LARGER
from claimdesk.ranking.network import WANTED
from claimdesk.ranking.ranker import shipped_network
from claimdesk.text.language import model_input


def tuned(model, name):
    """The pretrained model in torch, with our differences added."""
    parts = load_arrays(name)
    for layer in {key.rpartition(".")[0] for key in parts}:
        difference = torch.tensor(parts[f"{layer}.up"] @ parts[f"{layer}.down"])
        own = layer.replace("value", "value_proj") if "verifier" in name else layer
        model.base_model.get_submodule(own).weight.data += difference
    return model


def layers_in_torch(spec, texts):
    tokenizer, model = (
        kind.from_pretrained(spec.model.folder()) for kind in (AutoTokenizer, AutoModel)
    )
    tuned(model, spec.tuning)
    batch = tokenizer(
        [spec.prefix + model_input(text) for text in texts], padding=True, return_tensors="pt"
    )
    with torch.inference_mode():
        hidden = torch.stack(model(**batch, output_hidden_states=True).hidden_states[1:], dim=1)
    mask = batch["attention_mask"][:, None, :, None]
    return ((hidden * mask).sum(2) / mask.sum(2)).numpy()


def likeness(compiled, expected):
    """Centred, because any two raw vectors are already alike."""
    centre = expected.mean(axis=0)
    return (unit(compiled - centre) * unit(expected - centre)).sum(axis=2)


def test_the_compiled_roberta_agrees_with_torch(sample):
    spec, texts = LARGER["english"], [post.text for post in sample[1] if post.text.isascii()][:20]
    assert likeness(Encoder(spec).encode(texts).layers, layers_in_torch(spec, texts)).min() > 0.99


@pytest.mark.parametrize("key", SPECS)
def test_the_compiled_encoder_agrees_with_torch(key, models, sample):
    texts = [post.text for post in sample[1]]
    expected = layers_in_torch(SPECS[key], texts)
    compiled = models.encoders[key].encode(texts).layers
    assert likeness(compiled, expected).min() > 0.97
    ours, theirs = (
        sigmoid(shipped_network(key).logits(x)[:, WANTED]) for x in (compiled, expected)
    )
    assert np.abs(ours - theirs).mean() < 0.02


@pytest.mark.parametrize("key", PAIR_SPECS)
def test_the_compiled_verifier_agrees_with_torch(key):
    spec, claim = PAIR_SPECS[key], "The ferry sank with 80 aboard."
    pairs = [(post, claim) for post in ("Eighty were on the ferry when it sank", "It never sank")]
    model = AutoModelForSequenceClassification.from_pretrained(spec.model.folder()).float()
    tuned(model, spec.tuning)
    encoder, rows = PairEncoder(spec), inference_rows(model.config.to_dict())
    with torch.inference_mode():
        ids = pair_ids(encoder.load().tokenizer, pairs)
        expected = torch.cat([model(torch.tensor([row])).logits[:, rows] for row in ids]).numpy()
    assert np.abs(encoder.encode(pairs)[:, :3] - expected).max() < 0.15 * np.ptp(expected)


def test_the_second_reader_agrees_with_torch():
    reader, text = SecondReader(SECOND_READER), "ارتفع سعر الخبز في العاصمة"
    model = AutoModel.from_pretrained(SECOND_READER.model.folder()).float()
    with torch.inference_mode():
        ids = torch.tensor(reader.load().tokenizer.ids([text]))
        layers = model(ids, output_hidden_states=True).hidden_states
        expected = torch.cat([layers[6].mean(1), layers[8].mean(1)], dim=1).numpy()
    assert np.corrcoef(reader.encode([text])[0], expected[0])[0, 1] > 0.98


def test_the_graph_for_a_gpu_gives_the_same_vectors_unrounded(models, tmp_path):
    """Run on the processor: the tests assume no GPU."""
    files = Compiled(tmp_path, 2, int8=False)
    compile_model(ENGLISH.model, ENGLISH.width, files)
    ids = np.array([[101, 1996, 5477, 2097, 8246, 102]])
    (layers,) = cpu_session(files.graph).run(None, {"words": np.load(files.words)[ids].astype("f")})
    with torch.inference_mode():
        model = AutoModel.from_pretrained(ENGLISH.model.folder())
        expected = model(torch.tensor(ids), output_hidden_states=True).hidden_states[2].mean(1)
    assert np.allclose(layers[:, 1], expected, atol=2e-3)


def test_a_shallow_pass_gives_the_first_layers_of_a_deep_one(models):
    encoder, depth = models.encoders["multilingual"], 2
    texts = ["ارتفع سعر الخبز"]
    assert np.allclose(
        encoder.encode(texts, depth).layers, encoder.encode(texts).layers[:, :depth], atol=1e-5
    )


def test_a_damaged_cache_is_compiled_again(models, tmp_path, monkeypatch):
    expected = models.encoders["english"].encode(["a post"]).layers
    monkeypatch.setenv("CLAIMDESK_CACHE", str(tmp_path))
    Encoder(ENGLISH).prepare()
    graph = Encoder(ENGLISH).compiled().graph
    with graph.open("r+b") as file:
        # In the middle of the weights, where the file would still load.
        file.seek(graph.stat().st_size // 2)
        file.write(bytes(5000))
    assert np.allclose(Encoder(ENGLISH).encode(["a post"]).layers, expected)


def test_a_model_can_come_from_a_folder_and_a_wrong_folder_is_named(tmp_path, monkeypatch):
    folder = ENGLISH.model.folder()
    monkeypatch.setenv("CLAIMDESK_CACHE", str(tmp_path))
    monkeypatch.setenv("CLAIMDESK_ENGLISH_MODEL", str(folder))
    assert Encoder(ENGLISH).encode(["a post"]).layers.shape == (1, 12, 384)
    monkeypatch.setenv("CLAIMDESK_ENGLISH_MODEL", str(tmp_path))
    with pytest.raises(ClaimdeskError, match=r"lacks config\.json"):
        Encoder(ENGLISH).encode(["a post"])


@pytest.mark.parametrize("key", SPECS)
def test_a_model_is_fetched_at_its_pinned_revision(key, tmp_path):
    asked, model = [], SPECS[key].model
    text = {"english": "The bridge is shut", "multilingual": "الجسر مغلق اليوم"}[key]
    with serving(lambda request: asked.append(request.path) or (404, b"")) as hub:
        env = {"HF_ENDPOINT": hub, "HF_HUB_CACHE": str(tmp_path), "CLAIMDESK_CACHE": str(tmp_path)}
        refusal("rank", "-", stdin=text.encode(), env=env)
    about_it = [path for path in asked if model.name in path]
    assert about_it
    assert all(model.pinned in path for path in about_it)
