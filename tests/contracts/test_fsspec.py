import fsspec
import pytest
from consumers import repaired


def headers(paths):
    found = []
    for block in fsspec.filesystem("file").cat_ranges(paths, 0, 4):
        if isinstance(block, bytes):
            found.append(block)
    return found


def test_a_missing_file_is_lost_until_the_loop_checks(tmp_path):
    (tmp_path / "a").write_text("header")
    paths = [str(tmp_path / "a"), str(tmp_path / "missing")]
    assert headers(paths) == [b"head"]
    with pytest.raises(FileNotFoundError):
        repaired(headers, "ITL204")(paths)
    assert repaired(headers, "ITL204")(paths[:1]) == [b"head"]
