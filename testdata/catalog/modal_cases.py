import modal

app = modal.App()


@app.function()
def render(page):
    return page.render()


def flagged_modal_map(pages):
    for image in render.map(pages, return_exceptions=True):  # expect: ITL204
        print(image.size)


async def quiet_modal_map(pages):
    async for image in render.map.aio(pages, return_exceptions=True):
        if isinstance(image, Exception):
            raise image


def flagged_modal_map_lazy(pages):
    modal.Function.from_name("app", "render").map(pages)  # expect: ITL302


def quiet_modal_map_lazy(pages):
    for _ in render.map(pages):
        pass
