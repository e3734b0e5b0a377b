import git


def flagged_gitpython_push(path):
    for info in git.Repo(path).remote().push():  # expect: ITL201
        print(info.remote_ref)


def quiet_gitpython_push(repo: git.Repo):
    repo.remotes.origin.push().raise_if_error()


def every_remote(repo: git.Repo):
    for remote in repo.remotes:
        remote.push()  # expect: ITL303
    repo.remotes["backup"].push()  # expect: ITL303


def a_repository_of_unknown_type(repo, url):
    mirror = repo.create_remote("mirror", url)
    mirror.push()  # expect: ITL303


def the_command_raises(repo: git.Repo):
    repo.git.push("origin")


def pygit2_is_another_library(repo):
    repo.remotes["origin"].push(["refs/heads/main"])
