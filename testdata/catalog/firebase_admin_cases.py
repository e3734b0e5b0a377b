from firebase_admin import messaging


def flagged_firebase_send_each(messages):
    for response in messaging.send_each(messages).responses:  # expect: ITL201
        print(response.message_id)


def quiet_firebase_send_each(messages):
    batch = messaging.send_each(messages)
    for response in batch.responses:
        print(response.message_id)
    return batch.failure_count
