import pytest

import dotori
from dotori.learn import RECOMMENDER, LiveModels, versions


def favourite(collection):
    return collection.recommend(strategy="popular", limit=1).hits[0].id


def buy(collection, item, times):
    collection.track([{"user": f"{item} {user}", "item": item} for user in range(times)])


def test_another_reader_follows_promotion_and_rollback(shop):
    buy(shop, "chess-1", 2)
    shop.train()
    with dotori.open(shop.folder) as reader:
        assert favourite(reader) == "chess-1"
        buy(shop, "chess-2", 3)
        assert shop.train().version == 2
        assert favourite(reader) == "chess-2"
        assert shop.rollback() == 1
        assert favourite(reader) == "chess-1"
    assert shop.train().version == 3


def test_only_the_last_three_versions_are_kept(shop):
    for _ in range(5):
        shop.train()
    assert len(list((shop.folder / "models").glob("*.model"))) == 3
    assert [shop.rollback(), shop.rollback()] == [4, 3]
    with pytest.raises(dotori.DotoriError, match="no earlier version"):
        shop.rollback()


def test_an_unchanged_version_is_loaded_once(shop):
    live = LiveModels(shop.folder, RECOMMENDER)
    assert live.current() is None
    shop.train()
    assert live.current() is live.current() is not None


def test_interrupted_training_leaves_the_live_version(shop):
    def interrupt(stage, done, total):
        if stage == "Fitting to all events":
            raise KeyboardInterrupt

    shop.train()
    with dotori.open(shop.folder, progress=interrupt) as other, pytest.raises(KeyboardInterrupt):
        other.train()
    assert shop.train().version == 2


@pytest.mark.parametrize("pattern", ["*.model", "manifest.json"])
@pytest.mark.parametrize("damage", [lambda b: b[:-1] + bytes([b[-1] ^ 1]), lambda b: b[:9]])
def test_damaged_models_are_left_unused_until_the_next_training(pattern, damage, shop, caplog):
    shop.train()
    (path,) = (shop.folder / "models").glob(pattern)
    path.write_bytes(damage(path.read_bytes()))
    assert len(shop.recommend(history=["chess-1"]).hits) == 10
    assert "Train again" in caplog.text
    shop.train()
    assert LiveModels(shop.folder, RECOMMENDER).current()


def test_a_version_in_another_format_is_neither_served_nor_rolled_back_to(shop, monkeypatch):
    shop.train()
    monkeypatch.setattr(versions, "FORMAT", versions.FORMAT + 1)
    assert LiveModels(shop.folder, RECOMMENDER).current() is None
    shop.train()
    with pytest.raises(dotori.DotoriError, match="another version of Dotori"):
        shop.rollback()


def test_a_manifest_in_another_format_is_not_read(shop, monkeypatch, caplog):
    shop.train()
    monkeypatch.setattr(versions, "MANIFEST_FORMAT", versions.MANIFEST_FORMAT + 1)
    assert LiveModels(shop.folder, RECOMMENDER).current() is None
    assert "another version of Dotori" in caplog.text


def test_a_rollback_outlasts_unattended_training_until_the_owner_trains(shop, quick_cli):
    shop.train()
    assert shop.train(keep_rollbacks=True).version == 2
    shop.rollback()
    shop.train(promote=False)
    printed = quick_cli("train", shop.folder, "--keep-rollbacks").stdout
    assert "was rolled back" in printed and "Nothing was promoted" in printed
    assert "recommender was rolled back" in quick_cli("models", shop.folder).stdout
    assert [shop.train().version, shop.train(keep_rollbacks=True).version] == [3, 4]
    assert shop.models().rolled_back == []
