import numpy as np
import pytest
import torch

from claimdesk.datasets.examples import Claim, Query
from claimdesk.encoders.encoder import ENGLISH
from claimdesk.lab.retrieval import triplets
from claimdesk.lab.retrieval.search import searcher
from claimdesk.lab.retrieval.triplets import Triplet
from claimdesk.lab.sentences import embed, load_sentence_model


def small_model(pooling="mean"):
    model = load_sentence_model(ENGLISH.model.folder(), pooling)
    del model[0].auto_model.encoder.layer[2:]
    return model


def test_the_loss_is_equation_one_with_squared_distances():
    anchors, positives, negatives = torch.tensor(
        [[[0.0, 0], [0, 0]], [[3, 4], [1, 0]], [[2, 0], [0, 2]]]
    )
    loss = triplets.triplet_loss(small_model()).compute_loss_from_embeddings(
        [anchors, positives, negatives], None
    )
    # 25 - 4 + 1 = 22, and 1 - 4 + 1 is below zero.
    assert loss.item() == pytest.approx((22 + 0) / 2)


def test_each_pair_gets_text_and_title_triplets_with_its_three_hardest_negatives():
    claims = [
        Claim(str(n), text, f"title {n}")
        for n, text in enumerate(["true", "True!", "far", "a", "b", "c"])
    ]
    angles = np.array([0, 0.01, 1.5, 0.1, 0.2, 0.3])
    mined = triplets.mine_triplets(
        [Query("q", "tweet", frozenset("0"))],
        claims,
        np.array([[1.0, 0]]),
        np.c_[np.cos(angles), np.sin(angles)],
    )
    assert [(t.positive, t.negative) for t in mined] == [
        pair for n in (3, 4, 5) for pair in (("true", claims[n].text), ("title 0", f"title {n}"))
    ]


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [("cls", lambda t: t[0]), ("max", lambda t: t.max(0)), ("mean", lambda t: t.mean(0))],
)
def test_poolings_are_as_named_and_not_normalised(pooling, pool):
    model, text = small_model(pooling), "The dam will fail"
    tokens = model.encode(text, output_value="token_embeddings").numpy()
    assert np.allclose(
        embed(model, [text, "a longer text, to pad the first one"])[0], pool(tokens), atol=1e-4
    )


def test_texts_that_a_batch_repeats_get_the_vectors_that_they_would_get_alone():
    batch = [Triplet("a tweet", "the dam", negative) for negative in ("a heron", "x", "b c d e")]
    model = small_model().eval()
    columns = triplets.embed_triplets(triplets.whole_model(model), batch)
    for column, part in zip(columns, vars(batch[0]), strict=True):
        alone = embed(model, [getattr(triplet, part) for triplet in batch])
        assert np.allclose(column.detach(), alone, atol=1e-4)


def test_the_top_layer_alone_gives_the_models_vectors_and_is_all_that_its_tuning_moves(tmp_path):
    model, texts = small_model(), ["the dam", "a heron by the old mill pond", "the dams"]
    vectors = triplets.top_layer(model, texts)(texts).detach()
    assert np.allclose(vectors, embed(model, texts), atol=1e-4)
    before = {name: value.clone() for name, value in model.named_parameters()}
    triplets.fine_tune(model, [Triplet(*texts)] * 16, tmp_path / "saved", only_top_layer=True)
    moved = [name for name, value in model.named_parameters() if not value.equal(before[name])]
    assert moved
    assert all(".layer.1." in name for name in moved)


def test_the_kd_tree_and_cosine_disagree_on_vectors_of_different_lengths():
    claims, query = np.array([[10.0, 0], [1, 1]]), np.array([[1.0, 0]])
    distances, rows = searcher(claims, "kd-tree")(query, 1000)
    assert (rows.tolist(), distances.tolist()) == ([[1, 0]], [[1, 9]])
    distances, rows = searcher(claims, "cosine")(query, 1000)
    assert rows.tolist() == [[0, 1]]
    assert distances[0] == pytest.approx([0, 1 - 0.5**0.5])


def test_fine_tuning_pulls_the_true_claim_nearer_and_resumes_to_the_same_weights(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(triplets, "_CHECKPOINT_STEPS", 4)
    texts = ["the dam", "a heron", "the dams"]
    examples = [Triplet(*texts)] * 32

    def gap(model):
        anchor, positive, negative = embed(model, texts)
        return np.square(anchor - positive).sum() - np.square(anchor - negative).sum()

    def stop(task, done, total):
        if done == 6:
            raise KeyboardInterrupt

    whole, resumed, steps = small_model(), small_model(), []
    before = gap(whole)
    triplets.fine_tune(whole, examples, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        triplets.fine_tune(small_model(), examples, tmp_path / "stopped", stop)
    triplets.fine_tune(
        resumed, examples, tmp_path / "stopped", lambda task, done, total: steps.append(done)
    )
    assert steps == [5, 6, 7, 8]
    assert gap(whole) < before
    assert gap(resumed) == pytest.approx(gap(whole), abs=1e-3)
