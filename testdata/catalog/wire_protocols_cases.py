import json

from websockets.sync.client import ClientConnection


def flagged_wire_openai_chat(reply):
    for line in reply.iter_lines():  # expect: ITL201
        frame = json.loads(line)
        print(frame["choices"][0]["delta"])


def quiet_wire_openai_chat(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame.get("error"):
            raise RuntimeError(frame)
        print(frame["choices"][0]["delta"])


def flagged_wire_ollama(reply):
    for line in reply.iter_lines():  # expect: ITL201
        frame = json.loads(line)
        print(frame.get("response"), frame.get("done"))


def quiet_wire_ollama(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame.get("error"):
            raise RuntimeError(frame)
        print(frame.get("response"), frame.get("done"))


def flagged_wire_gemini(reply):
    for line in reply.iter_lines():  # expect: ITL201
        frame = json.loads(line)
        for candidate in frame.get("candidates", []):
            print(candidate["content"]["parts"])


def quiet_wire_gemini(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame.get("error"):
            raise RuntimeError(frame)
        for candidate in frame.get("candidates", []):
            print(candidate["content"]["parts"])


def flagged_wire_anthropic(reply):
    for line in reply.iter_lines():  # expect: ITL201
        frame = json.loads(line)
        if frame["type"] == "content_block_delta":
            print(frame["delta"])


def quiet_wire_anthropic(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame["type"] == "error":
            raise RuntimeError(frame)
        if frame["type"] == "content_block_delta":
            print(frame["delta"])


def flagged_wire_openai_responses(reply):
    for line in reply.iter_lines():  # expect: ITL201
        frame = json.loads(line)
        if frame["type"] == "response.output_text.delta":
            print(frame["delta"])


def quiet_wire_openai_responses(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame["type"] in ("error", "response.failed"):
            raise RuntimeError(frame)
        if frame["type"] == "response.output_text.delta":
            print(frame["delta"])


def flagged_wire_dify(reply):
    for line in reply.iter_lines():  # expect: ITL201
        frame = json.loads(line)
        if frame["event"] == "message":
            print(frame["answer"])


def quiet_wire_dify(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame["event"] == "error":
            raise RuntimeError(frame)
        if frame["event"] == "message":
            print(frame["answer"])


def flagged_wire_tgi(reply):
    for line in reply.iter_lines():  # expect: ITL201
        frame = json.loads(line)
        print(frame["token"]["text"])


def quiet_wire_tgi(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame.get("error"):
            raise RuntimeError(frame)
        print(frame["token"]["text"])


def flagged_wire_docker(reply):
    for line in reply.iter_lines():  # expect: ITL201
        frame = json.loads(line)
        print(frame.get("progressDetail"))


def quiet_wire_docker(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame.get("error"):
            raise RuntimeError(frame)
        print(frame.get("progressDetail"))


def flagged_wire_json_rpc(reply):
    for line in reply.iter_lines():  # expect: ITL201
        frame = json.loads(line)
        print(frame.get("result", {}).get("artifact"))


def quiet_wire_json_rpc(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame.get("error"):
            raise RuntimeError(frame)
        print(frame.get("result", {}).get("artifact"))


def flagged_wire_openai_batch(reply):
    for line in reply.iter_lines():  # expect: ITL201
        frame = json.loads(line)
        print(frame["custom_id"], frame["response"]["body"]["choices"])


def quiet_wire_openai_batch(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame.get("error"):
            raise RuntimeError(frame)
        print(frame["custom_id"], frame["response"]["body"]["choices"])


def flagged_wire_ai_sdk(reply):
    for line in reply.iter_lines():  # expect: ITL201
        frame = json.loads(line)
        if frame["type"] == "text-delta":
            print(frame["delta"])


def quiet_wire_ai_sdk(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame["type"] == "error":
            raise RuntimeError(frame)
        if frame["type"] == "text-delta":
            print(frame["delta"])


def flagged_wire_minimax(reply):
    for line in reply.iter_lines():  # expect: ITL201
        frame = json.loads(line)
        if "extra_info" not in frame:
            print(frame["data"]["audio"])


def quiet_wire_minimax(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame["base_resp"]["status_code"]:
            raise RuntimeError(frame)
        if "extra_info" not in frame:
            print(frame["data"]["audio"])


def flagged_wire_coze(reply):
    for line in reply.iter_lines():  # expect: ITL201
        frame = json.loads(line)
        if frame["event"] == "conversation.message.delta":
            print(frame["content"])


def quiet_wire_coze(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame["event"] == "error":
            raise RuntimeError(frame)
        if frame["event"] == "conversation.message.delta":
            print(frame["content"])


def flagged_wire_kubernetes_watch(reply):
    for line in reply.iter_lines():  # expect: ITL201
        frame = json.loads(line)
        if frame["type"] == "ADDED":
            print(frame["object"])


def quiet_wire_kubernetes_watch(reply):
    for line in reply.iter_lines():
        frame = json.loads(line)
        if frame["type"] == "ERROR":
            raise RuntimeError(frame)
        if frame["type"] == "ADDED":
            print(frame["object"])


def flagged_wire_openai_realtime(socket: ClientConnection):
    for line in socket:  # expect: ITL201
        frame = json.loads(line)
        if frame["type"] == "input_audio_buffer.speech_started":
            print(frame["item_id"])


def quiet_wire_openai_realtime(socket: ClientConnection):
    for line in socket:
        frame = json.loads(line)
        if frame["type"] == "error":
            raise RuntimeError(frame)
        if frame["type"] == "input_audio_buffer.speech_started":
            print(frame["item_id"])


def flagged_wire_deepgram(socket: ClientConnection):
    for line in socket:  # expect: ITL201
        frame = json.loads(line)
        if frame["type"] == "Results":
            print(frame["channel"])


def quiet_wire_deepgram(socket: ClientConnection):
    for line in socket:
        frame = json.loads(line)
        if frame["type"] == "Error":
            raise RuntimeError(frame)
        if frame["type"] == "Results":
            print(frame["channel"])


def flagged_wire_elevenlabs(socket: ClientConnection):
    for line in socket:  # expect: ITL201
        frame = json.loads(line)
        print(frame.get("audio"), frame.get("isFinal"))


def quiet_wire_elevenlabs(socket: ClientConnection):
    for line in socket:
        frame = json.loads(line)
        if frame.get("error"):
            raise RuntimeError(frame)
        print(frame.get("audio"), frame.get("isFinal"))


def flagged_wire_cartesia(socket: ClientConnection):
    for line in socket:  # expect: ITL201
        frame = json.loads(line)
        if frame["type"] == "chunk":
            print(frame["context_id"], frame["data"])


def quiet_wire_cartesia(socket: ClientConnection):
    for line in socket:
        frame = json.loads(line)
        if frame["type"] == "error":
            raise RuntimeError(frame)
        if frame["type"] == "chunk":
            print(frame["context_id"], frame["data"])


def flagged_wire_claude_cli(process):
    for line in process.stdout:  # expect: ITL201
        frame = json.loads(line)
        if frame["type"] == "assistant":
            print(frame["message"]["content"])


def quiet_wire_claude_cli(process):
    for line in process.stdout:
        frame = json.loads(line)
        if frame.get("is_error"):
            raise RuntimeError(frame)
        if frame["type"] == "assistant":
            print(frame["message"]["content"])


def flagged_wire_codex_cli(process):
    for line in process.stdout:  # expect: ITL201
        frame = json.loads(line)
        if frame["type"] == "item.completed":
            print(frame["item"])


def quiet_wire_codex_cli(process):
    for line in process.stdout:
        frame = json.loads(line)
        if frame["type"] == "turn.failed":
            raise RuntimeError(frame)
        if frame["type"] == "item.completed":
            print(frame["item"])
