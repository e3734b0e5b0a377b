"""Streams that are decoded by hand."""

import codecs
import json
import logging

log = logging.getLogger(__name__)


def a_malformed_line_is_logged(reply):
    for line in reply.iter_lines():  # expect: ITL201
        try:
            frame = json.loads(line)
            print(frame["choices"][0]["delta"])
        except json.JSONDecodeError:
            log.warning("not JSON: %s", line)


def the_frame_that_crashes_is_logged(reply):
    for line in reply.iter_lines():
        try:
            print(json.loads(line)["choices"][0]["delta"])
        except KeyError:
            log.warning("unexpected: %s", line)


def the_missing_key_is_rejected(reply):
    for line in reply.iter_lines():
        try:
            print(json.loads(line)["choices"][0]["delta"])
        except (KeyError, IndexError) as exc:
            raise ValueError("the model sent no choice") from exc


def every_exception_is_reworded(reply):
    try:
        for line in reply.iter_lines():  # expect: ITL201
            print(json.loads(line)["choices"][0]["delta"])
    except Exception as exc:
        raise ValueError("the stream failed") from exc


def the_last_frame_is_returned(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        print(frame.get("response"), frame.get("done"))
    return frame


def the_end_is_demanded(reply):
    is_done = False
    for line in reply.iter_lines():
        frame = json.loads(line)
        print(frame.get("response"))
        if frame.get("done"):
            is_done = True
    if not is_done:
        raise EOFError


def a_vendor_has_its_own_key(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame.get("base_resp"):
            raise RuntimeError(frame["base_resp"])
        for choice in frame.get("choices", []):
            print(choice["delta"])


def the_keys_are_of_something_else(reply, options):
    for line in reply.iter_lines():
        print(json.loads(line)["price"], options["choices"][0]["delta"])


def a_download(reply, file):
    for block in reply.iter_content(1024):
        file.write(block)


def tags_in_a_match(reply):
    for line in reply.iter_lines():  # expect: ITL201
        match json.loads(line):
            case {"type": "content_block_delta", "delta": delta}:
                print(delta)


async def frames_from_a_buffer(reply):
    decoder, pending = codecs.getincrementaldecoder("utf-8")(), ""
    while block := await reply.content.read(1024):
        pending += decoder.decode(block)
        *events, pending = pending.split("\n\n")
        for event in events:
            yield json.loads(event.removeprefix("data: "))


async def answer_from_a_buffer(reply):
    async for frame in frames_from_a_buffer(reply):  # expect: ITL201
        if frame["event"] == "message":
            print(frame["answer"])


def events_of_several_lines(reply):
    data = []
    for line in reply.iter_lines():
        if line.startswith("data:"):
            data.append(line[5:])
        elif not line:
            yield "\n".join(data)
            data = []


def words_of_several_lines(reply):
    for text in events_of_several_lines(reply):  # expect: ITL201
        frame = json.loads(text)
        if frame["type"] == "content_block_delta":
            print(frame["delta"])


def frames_that_are_logged(reply):
    for line in reply.iter_lines():
        log.info("received %s", line)
        yield json.loads(line)


def the_decoder_has_shown_it(reply):
    for frame in frames_that_are_logged(reply):
        print(frame["choices"][0]["delta"])


class Reader:
    async def read(self, reply):
        async for block in reply.content.iter_any():  # expect: ITL201
            self.pending += block.decode()
            while "\n" in self.pending:
                line, self.pending = self.pending.split("\n", 1)
                print(json.loads(line)["choices"][0]["delta"])

    async def record(self, reply):
        async for line in reply.content:
            self.transcript += line.decode()
            print(json.loads(line)["choices"][0]["delta"])


class Parser:
    is_complete = False

    def feed(self, frame):
        for choice in frame.get("choices", []):
            print(choice["delta"])
            self.is_complete = bool(choice["finish_reason"])


def the_parser_must_have_seen_the_end(reply):
    parser = Parser()
    for line in reply.iter_lines():
        parser.feed(json.loads(line))
    if not parser.is_complete:
        raise EOFError


def the_parser_is_not_asked(reply):
    parser = Parser()
    for line in reply.iter_lines():  # expect: ITL201
        parser.feed(json.loads(line))


def a_line_end_is_no_part_of_a_tag(reply):
    pending = ""
    for chunk in reply.iter_text():  # expect: ITL201
        pending += chunk
        while "\n" in pending:
            line, pending = pending.split("\n", 1)
            event = json.loads(line)
            if event.get("type") == "response.output_text.delta":
                print(event["delta"])


def complete(reply, stream):
    return reply.iter_lines() if stream else reply.json()


def another_branch_has_the_whole_answer(reply, stream):
    answer = complete(reply, stream)
    if not stream:
        return answer.get("choices")
    for line in answer:  # expect: ITL201
        for choice in json.loads(line).get("choices", []):
            print(choice["delta"])
