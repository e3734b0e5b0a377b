def check_run(event):
    if event.error_code:
        raise RuntimeError(event.error_code)


def check_tools(event):
    for reply in event.get_function_responses():
        if "error" in reply.response:
            raise RuntimeError(reply.response["error"])
