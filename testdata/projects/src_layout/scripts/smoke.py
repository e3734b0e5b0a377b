from chat.engine import Engine

list(Engine().reply("hi"))  # expect: ITL301
