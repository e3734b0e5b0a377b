from google.cloud.storage.transfer_manager import upload_many
from google.cloud.storage import transfer_manager


def flagged_gcs_transfer_manager(bucket, names):
    transfer_manager.upload_many_from_filenames(bucket, names)  # expect: ITL303


def quiet_gcs_transfer_manager(bucket, names, pairs, blob):
    for name, outcome in zip(names, transfer_manager.download_many_to_path(bucket, names)):
        if outcome is not None:
            print(name, "failed")
    transfer_manager.upload_many(pairs, raise_exception=True)
    transfer_manager.download_chunks_concurrently(blob, "file")


def flagged_gcs_transfer_manager_skipping(pairs):
    upload_many(pairs, skip_if_exists=True)  # expect: ITL303


def quiet_gcs_transfer_manager_skipping(pairs):
    upload_many(pairs, True, None, None, None, True)
