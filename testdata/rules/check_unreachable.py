"""ITL203: the check exists, behind a guard that error items fail."""

from google.adk.runners import Runner


def events(model):
    try:
        for token in model.tokens():
            yield {"type": "text", "text": token}
    except OSError as exc:
        yield {"type": "error", "message": str(exc)}
        return
    yield {"type": "done"}


async def inside_a_content_test(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL203
        if event.content and event.content.parts:
            if event.error_code:
                raise RuntimeError(event.error_code)
            print(event.content.parts[0].text)


def after_a_none_guard(runner: Runner, message):
    for event in runner.run(user_id="u", session_id="s", new_message=message):  # expect: ITL203
        if event.content is None:
            continue
        if event.error_message:
            raise RuntimeError(event.error_message)


async def after_a_compound_guard(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL203
        if not (event.content and event.content.parts):
            continue
        if event.error_code:
            raise RuntimeError(event.error_code)


async def guard_through_a_local(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL203
        content = event.content
        if not content:
            continue
        if event.error_code:
            raise RuntimeError(event.error_code)


async def guard_through_a_walrus(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL203
        if not (content := event.content):
            continue
        if event.error_code:
            raise RuntimeError(event.error_code)
        print(content)


async def after_returning_on_final(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL203
        if event.is_final_response():
            return event.content
        if event.error_code:
            raise RuntimeError(event.error_code)


async def inside_partial(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL203
        if event.partial:
            if event.error_code:
                raise RuntimeError(event.error_code)


async def elif_of_final(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL203
        if event.is_final_response():
            print(event.content)
        elif event.error_code:
            raise RuntimeError(event.error_code)


def render(event):
    if not event.content:
        return
    if event.error_code:
        raise RuntimeError(event.error_code)
    print(event.content)


async def guard_in_a_helper(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL203
        render(event)


def own_events_behind_a_key_guard(model):
    for event in events(model):  # expect: ITL203
        if "text" not in event:
            continue
        if event["type"] == "error":
            raise RuntimeError(event["message"])
        print(event["text"])


async def check_comes_first(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        if event.error_code:
            raise RuntimeError(event.error_code)
        if not event.content:
            continue
        print(event.content)


async def check_inside_the_guard(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        if not event.content:
            if event.error_code:
                raise RuntimeError(event.error_code)
            continue
        print(event.content)


async def elif_of_final_with_content(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        if event.is_final_response() and event.content:
            print(event.content)
        elif event.error_code:
            raise RuntimeError(event.error_code)


async def guard_lets_errors_through(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        if not event.content and not event.error_code:
            continue
        print(event.content or event.error_code)


async def guard_on_an_unknown_field(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        if event.author == "user":
            continue
        if event.error_code:
            raise RuntimeError(event.error_code)


async def checked_after_the_break(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        if event.is_final_response():
            break
    if event.error_code:
        raise RuntimeError(event.error_code)


async def checked_in_finally(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        try:
            if not event.content:
                continue
            print(event.content)
        finally:
            if event.error_code:
                print("failed:", event.error_code)


async def guard_leaves_an_inner_loop_only(runner: Runner, message, sinks):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        for sink in sinks:
            if not event.content:
                break
            sink.write(event.content)
        if event.error_code:
            raise RuntimeError(event.error_code)


async def under_escalate(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        if event.is_final_response():
            if event.content and event.content.parts:
                return event.content.parts[0].text
            elif event.actions and event.actions.escalate:
                return event.error_message
