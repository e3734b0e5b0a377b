from azure.search.documents import SearchIndexingBufferedSender
from azure.search.documents.aio import SearchClient
from azure.search.documents.indexes import SearchIndexClient


def flagged_azure_search_indexing(indexes: SearchIndexClient, documents):
    for outcome in indexes.get_search_client("i").upload_documents(documents):  # expect: ITL201
        print(outcome.key)


async def quiet_azure_search_indexing(client: SearchClient, sender: SearchIndexingBufferedSender, documents):
    sender.upload_documents(documents)
    return all(outcome.succeeded for outcome in await client.merge_documents(documents))
