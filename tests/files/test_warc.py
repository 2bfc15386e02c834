import gzip

PAGE = "<html><body><nav>Home</nav><article><p>El puente abrió ayer.</p></article></body></html>"


def record(kind, block, length=None):
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://example.org/a\r\n"
        f"WARC-Date: 2027-01-04T09:00:00Z\r\nWARC-Record-ID: <urn:a>\r\n"
        f"Content-Length: {length or len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def response(body, *headers, status="200 OK"):
    return record("response", "\r\n".join([f"HTTP/1.1 {status}", *headers, "", ""]).encode() + body)


def test_each_text_of_a_wet_file_is_a_row(read):
    records = [
        record("warcinfo", b"about"),
        record("conversion", "Un año.".encode()),
        record("conversion", b" "),
    ]
    for name, data in [("a.warc.wet.gz", b"".join(map(gzip.compress, records))), ("-", b"".join(records))]:
        good, empty = read(name, data)
        assert (good.text, good.source, empty.error.code) == ("Un año.", f"{name}:2", "no_words")
        assert good.fields == {
            "id": "<urn:a>",
            "url": "https://example.org/a",
            "date": "2027-01-04T09:00:00Z",
            "text": "Un año.",
        }


def test_the_pages_of_a_warc_file_are_extracted_and_the_rest_passed_over(read):
    html = "Content-Type: text/html"
    records = [
        record("request", b"GET /a HTTP/1.1\r\n\r\n"),
        response(gzip.compress(PAGE.encode("cp850")), f"{html}; charset=cp850", "Content-Encoding: gzip"),
        response(b"\x89PNG", "Content-Type: image/png"),
        response(PAGE.encode(), html, status="404 Not Found"),
        response(b"\x1b\x03", html, "Content-Encoding: br"),
    ]
    page, packed = read("a.warc", b"".join(records))
    assert (page.text, page.number, page.fields["url"]) == (
        "El puente abrió ayer.",
        2,
        "https://example.org/a",
    )
    assert (packed.source, packed.error.code) == ("a.warc:5", "unsupported_format")


def test_a_record_of_the_wrong_length_is_not_scored_in_part_or_printed(read, capsys):
    whole = record("conversion", b"The quay is shut.")
    rows = read("a.wet", record("conversion", b"The quay is shut.", length=8) + whole + whole[:-10])
    assert [row.text or row.error.code for row in rows] == ["bad_row", "The quay is shut.", "bad_row"]
    assert capsys.readouterr().err == ""
