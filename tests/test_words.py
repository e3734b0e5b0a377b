from iterlint.source.words import Words

TEXT = "step = step2(step) + a.step_ + größe.step\nstep"


def test_the_index_finds_what_a_search_does():
    words = Words(TEXT)
    for _ in range(500):  # Well past the point where the text is indexed.
        assert list(words.find("step")) == [0, 13, 37, 42]
        assert list(words.find("step", 1, 41)) == [13, 37]
        assert list(words.find("step", 1, 40)) == [13]
        assert list(words.find("größe.step")) == [31]
        assert not list(words.find("gr"))
