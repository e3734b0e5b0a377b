import git
import pytest
from consumers import repaired

AUTHOR = git.Actor("test", "test@example.invalid")


def publish(repo: git.Repo):
    pushed = []
    for info in repo.remotes.origin.push("HEAD:refs/heads/main"):
        pushed.append(info.remote_ref_string)
    return pushed


def clone_with_a_commit(folder, remote):
    repo = git.Repo.init(folder)
    repo.create_remote("origin", str(remote))
    repo.index.commit(folder.name, author=AUTHOR, committer=AUTHOR)
    return repo


def test_a_rejected_push_raises_nothing_until_the_loop_checks(tmp_path):
    git.Repo.init(tmp_path / "remote", bare=True)
    first, second = (clone_with_a_commit(tmp_path / n, tmp_path / "remote") for n in "ab")
    careful = repaired(publish, "ITL201")
    assert careful(first) == publish(second) == ["refs/heads/main"]
    with pytest.raises(RuntimeError, match="rejected"):
        careful(second)
