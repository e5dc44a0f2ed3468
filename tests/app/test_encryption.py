import base64
import zlib

import pytest

from puzzles_widgets.app._tab_storage import decrypt, encrypt, lasting_key


def test_only_the_key_opens_what_it_encrypted():
    encrypted = encrypt("犬 dog", b"key")
    assert decrypt(encrypted, b"key") == "犬 dog"
    assert zlib.compress("犬 dog".encode(), 1) not in base64.b64decode(encrypted)
    for text, key in (encrypted, b"other"), (encrypted[4:], b"key"), ("", b"key"), ("é", b"key"):
        with pytest.raises(ValueError, match=r"did not encrypt|ASCII"):
            decrypt(text, key)


def test_a_key_lasts_where_it_can_be_kept(tmp_path):
    path = tmp_path / "new" / "key"
    assert lasting_key(path) == lasting_key(path) != lasting_key(path / "under a file")
