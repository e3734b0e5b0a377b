"""Errors that seem to be passed on or noticed, and are not."""

import json

import docker


def shares(server):
    try:
        for share in server.shares():
            yield share.name, share.kind, None
    except OSError as exc:
        yield None, exc


def the_error_has_another_length(server):
    for name, kind, err in shares(server):  # expect: ITL204
        yield name, kind


def a_comprehension_only_decodes(client: docker.APIClient):
    records = [json.loads(line) for line in client.pull("app", stream=True)]
    for record in records:  # expect: ITL201
        print(record.get("status"))


def the_stream_is_returned_when_it_is_spent(client: docker.APIClient):
    log = client.pull("app", stream=True, decode=True)
    for record in log:  # expect: ITL201
        print(record.get("status"))
    return log


class Speaker:
    def sounds(self, text):
        try:
            for sound in self.socket.say(text):
                yield "sound", sound
            yield "flush", None
        except OSError as exc:
            yield "error", str(exc)

    def say(self, text):
        for kind, data in self.sounds(text):
            if kind == "flush":
                self.socket = None
            yield kind, data

    def stop(self):
        self.socket.close()


def state_that_other_items_set(speaker: Speaker):
    for kind, data in speaker.say("hello"):  # expect: ITL201
        if kind == "sound":
            print(data)
    speaker.stop()


def rethrow(problem):
    raise


def a_helper_has_no_expression(server):
    for *_, err in shares(server):
        if isinstance(err, OSError):
            rethrow(err)
