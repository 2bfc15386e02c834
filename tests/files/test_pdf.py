import io
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from copydesk import InputError
from copydesk.files.limits import MAX_PDF_CONTENT_BYTES, MIB
from copydesk.files.pdf import extract_pages
from copydesk.files.pdf_pages import decode

FONT = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>"


def shown(*lines):
    return ("BT /F 11 Tf 14 TL 50 740 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET").encode()


def pdf(*pages, forms=()):
    """Every page and form can draw every form, as /X0, /X1 and so on."""
    names = " ".join(f"/X{number} {4 + number} 0 R" for number in range(len(forms)))
    first_page = 4 + len(forms) + len(pages)
    kids = " ".join(f"{first_page + number} 0 R" for number in range(len(pages)))

    def stream(content, entries=""):
        data = zlib.compress(content, 1)
        return (
            f"<< {entries} /Filter /FlateDecode /Length {len(data)} >>\nstream\n".encode()
            + data
            + b"\nendstream"
        )

    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 612 792] >>".encode(),
        f"<< {FONT} /XObject << {names} >> >>".encode(),
        *(stream(form, "/Subtype /Form /BBox [0 0 612 792] /Resources 3 0 R") for form in forms),
        *map(stream, pages),
        *(
            f"<< /Type /Page /Parent 2 0 R /Resources 3 0 R /Contents {number} 0 R >>".encode()
            for number in range(4 + len(forms), first_page)
        ),
    ]
    data, table = b"%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(data)}\n%%EOF\n"
    return data + (table + trailer).encode()


def test_lines_that_each_page_repeats_are_dropped_and_a_word_is_joined_across_them():
    bodies = [("The bridge is shut.", "The coun-"), ("cil met.", "It rained."), ("Buses run.",)]
    pages = (
        shown("4/1/27, 5:49 PM Bridge shuts - The Herald", *body, f"https://example.org/bridge {number}/3")
        for number, body in enumerate(bodies, 1)
    )
    assert extract_pages(pdf(*pages)) == "The bridge is shut.\nThe council met.\nIt rained.\nBuses run."


def test_left_and_right_pages_may_have_different_heads():
    words = ["One.", "Two.", "Three.", "Four.", "Five."]
    pages = (shown(("The Herald", "Local news")[n % 2], word, str(n)) for n, word in enumerate(words))
    assert extract_pages(pdf(*pages)).split() == words


def test_a_line_that_recurs_within_the_story_stays():
    pages = shown("It shut,", "he said.", "It rained."), shown("It opened,", "he said.", "It snowed.")
    assert extract_pages(pdf(*pages)).count("he said.") == 2


def test_pages_that_are_all_alike_are_kept():
    assert extract_pages(pdf(shown("It shut."), shown("It shut."))).split() == ["It", "shut."] * 2


def test_words_that_run_together_get_an_error(classifier):
    text = extract_pages((Path(__file__).parent / "pages" / "tight-spacing.pdf").read_bytes())
    with pytest.raises(InputError, match="run together") as caught:
        classifier.classify(text)
    assert caught.value.code == "words_run_together"


def test_text_in_forms_is_read_and_a_missing_or_circular_form_is_passed_over():
    data = pdf(b"/X0 Do /X9 Do", forms=[shown("It shut.") + b" /X1 Do", shown("It opened.") + b" /X0 Do"])
    assert extract_pages(data).split() == ["It", "shut.", "It", "opened."]


def comment(size):
    return b"%" + b"a" * size + b"\n"


@pytest.mark.parametrize(
    "build",
    [
        lambda: pdf(comment(MAX_PDF_CONTENT_BYTES)),
        lambda: pdf(b"/X0 Do", forms=[b"/X1 Do", comment(MAX_PDF_CONTENT_BYTES)]),
    ],
    ids=["page", "inner form"],
)
def test_content_past_the_limit_is_refused(build):
    with pytest.raises(InputError, match="text and drawing") as caught:
        extract_pages(build())
    assert caught.value.code == "file_too_large"


def test_a_form_counts_each_time_that_it_is_drawn():
    def pages(times):
        data = pdf(b"/X0 Do", forms=[b"/X1 Do " * times, shown("a") + b"\n" + comment(1000)])
        return list(decode(io.BytesIO(data), 20_000))

    assert pages(10)[0].split() == ["a"] * 10
    with pytest.raises(InputError, match="text and drawing"):
        pages(20)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps the memory")
def test_a_small_pdf_cannot_take_much_memory():
    code = """
import resource, sys
from copydesk import InputError
from copydesk.files.pdf import extract_pages
try:
    extract_pages(sys.stdin.buffer.read())
except InputError as error:
    print(error.code, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""
    data = pdf(b"/X0 Do", forms=[comment(200 * MIB)])
    answer, megabytes = subprocess.run(
        [sys.executable, "-c", code], input=data, capture_output=True
    ).stdout.split()
    assert answer == b"file_too_large"
    assert int(megabytes) < 300
