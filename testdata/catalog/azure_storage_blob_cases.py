from azure.storage.blob import BlobServiceClient
from azure.storage.blob.aio import ContainerClient


def flagged_azure_blob_batch(service: BlobServiceClient, names):
    container = service.get_container_client("c")
    for response in container.delete_blobs(*names, raise_on_any_failure=False):  # expect: ITL201
        print(response.request.url)


async def quiet_azure_blob_batch(container: ContainerClient, names):
    await container.delete_blobs(*names)
    async for response in await container.delete_blobs(*names, raise_on_any_failure=False):
        if response.status_code != 202:
            print("not deleted")
