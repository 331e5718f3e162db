import os
import re
import time
from datetime import datetime, timedelta

import pytest
from browsing import PATIENCE_SECONDS, follow_runs
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright
from prepare_tests import installed_browser
from support import SAMPLE, serving

from claimdesk import Desk, Workspace, locations, read_posts
from claimdesk.lab.models import lab_cache

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=1000 * PATIENCE_SECONDS)
# Chromium's features. The first three cost each window most of a second. The others are among
# those that Playwright turns off, whose list this one replaces.
UNUSED = """WebUIOmniboxPopup WebUIOmniboxAimPopup SpareRendererForSitePerProcess
    AimEnabled AvoidUnnecessaryBeforeUnloadCheckSync HttpsUpgrades LensOverlay MediaRouter
    NetworkTimeServiceQuerying OptimizationHints PaintHolding""".split()  # noqa: SIM905


def pytest_configure():
    """The workers, and every program that a test starts, inherit these settings."""
    # The threads of torch and NumPy spin while they wait for a core that another test is using.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Many tests ask what day it is, so a run late in the evening sets its clock back.
    now = datetime.now().astimezone()
    if now.hour == 23 and hasattr(time, "tzset"):
        os.environ["TZ"] = f"Etc/GMT{2 - now.utcoffset() // timedelta(hours=1):+d}"
        time.tzset()


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    """The tests get a home and a cache of their own, and share only the compiled models."""
    Desk.open().prepare()
    cache = tmp_path_factory.mktemp("cache")
    (cache / "lab").mkdir()
    (cache / "encoders").symlink_to(locations.cache() / "encoders")
    (locations.cache() / "media").mkdir(exist_ok=True)
    (cache / "media").symlink_to(locations.cache() / "media")
    if lab_cache("spacy").is_dir():
        (cache / "lab" / "spacy").symlink_to(lab_cache("spacy"))
    with pytest.MonkeyPatch.context() as patch, serving(lambda request: (404, b"")) as nowhere:
        for name in [name for name in os.environ if name.startswith("CLAIMDESK_LAB_")]:
            patch.delenv(name)
        patch.setenv("CLAIMDESK_CACHE", str(cache))
        patch.setenv("CLAIMDESK_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("CLAIMDESK_LAB_STAND_INS", "1")
        patch.setenv("CLAIMDESK_SPEECH_MODEL", "openai/whisper-tiny")
        for publisher in ("DATASETS", "FEED", "GOOGLE", "SPACY", "TELEGRAM"):
            patch.setenv(f"CLAIMDESK_{publisher}_URL", nowhere)
        yield


@pytest.fixture(scope="session")
def models(own_folders):
    return Desk.open()


@pytest.fixture
def desk(models, tmp_path, monkeypatch):
    """An empty desk, which is also the command line's."""
    monkeypatch.setenv("CLAIMDESK_HOME", str(tmp_path / "home"))
    return Desk(Desk.open().library, models.encoders, models.ranker)


@pytest.fixture
def workspace(desk):
    return Workspace(desk)


@pytest.fixture
def time_zone():
    """Sets the desk's clock to a zone, on systems that allow it."""
    reset = getattr(time, "tzset", lambda: None)
    with pytest.MonkeyPatch.context() as patch:
        yield lambda zone: (patch.setenv("TZ", zone), reset())
    reset()


@pytest.fixture(scope="session")
def sample(models):
    return models.sample()


@pytest.fixture(scope="session")
def sample_batch(sample):
    desk, posts = sample
    return desk.triage(posts)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        # Playwright's own way to block requests would turn the cache off.
        confined = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        arguments = [*quiet, *confined, "--disable-gpu", f"--disable-features={','.join(UNUSED)}"]
        yield playwright.chromium.launch(executable_path=installed_browser(), args=arguments)


@pytest.fixture
def new_page(browser):
    """Opens tabs that share no cookies. The test fails if one asks any other host for anything."""
    contexts, asked = [], []
    elsewhere = re.compile(r"^https?://(?!127\.0\.0\.1:)")

    def open_one(width=1280, height=720, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        contexts.append(context)
        context.set_default_timeout(1000 * PATIENCE_SECONDS)
        context.on("request", lambda request: asked.append(request.url))
        page = context.new_page()
        follow_runs(page)
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert list(filter(elsewhere.match, asked)) == []


@pytest.fixture
def page(new_page):
    return new_page(1440, 1200)


@pytest.fixture
def small_bert(monkeypatch):
    monkeypatch.setenv("CLAIMDESK_LAB_BERT", "sentence-transformers/all-MiniLM-L6-v2")


@pytest.fixture(scope="session")
def small_sentence_model(tmp_path_factory, own_folders):
    """A folder with a model as wide as the paper's Arabic encoder, which is 540 MB to download."""
    import torch
    from sentence_transformers.sentence_transformer.modules import Dense

    from claimdesk.encoders.encoder import ENGLISH
    from claimdesk.lab.sentences import load_sentence_model

    torch.manual_seed(0)
    model = load_sentence_model(ENGLISH.model.folder(), "mean")
    model.append(Dense(ENGLISH.width, 512))
    folder = tmp_path_factory.mktemp("sentence-model")
    model.save(str(folder), create_model_card=False)
    return folder


@pytest.fixture
def small_vectors(small_bert, tmp_path_factory, monkeypatch):
    """Word vectors from a file, trained on the sample, in place of those that are gigabytes."""
    from gensim.models import Word2Vec

    path = tmp_path_factory.getbasetemp() / "vectors.txt"
    sentences = [post.text.lower().split() for post in read_posts(SAMPLE / "posts.csv")]
    Word2Vec(sentences, vector_size=8, min_count=1, workers=1).wv.save_word2vec_format(path)
    for name in ("WORD2VEC", "FASTTEXT"):
        monkeypatch.setenv(f"CLAIMDESK_LAB_{name}", str(path))


@pytest.fixture
def no_downloaded_models(tmp_path):
    """Settings under which only the desk's compiled models are at hand, and the Hub has nothing."""
    with serving(lambda request: (404, b"")) as hub:
        yield {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_ENDPOINT": hub}
