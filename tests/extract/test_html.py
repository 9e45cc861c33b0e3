import pytest

from dotori.extract import Link, extract_html
from dotori.model.errors import UnreadableFile

URL = "http://site.test/a/b/c"
PROSE = "Acorns fall in autumn, and squirrels bury far more of them than they will ever find."
ARTICLE = '<meta property="og:type" content="article">'


def page(markup):
    return extract_html(markup.encode(), URL)


def sections(extracted):
    ends = [section.start for section in extracted.sections[1:]] + [None]
    return [
        (section.fragment, extracted.text[section.start : end].strip())
        for section, end in zip(extracted.sections, ends, strict=True)
    ]


@pytest.mark.parametrize(
    ("content", "charset"),
    [
        ("<meta charset=EUC-KR><p>똠양꿍 만들기".encode("cp949"), None),
        ("<p>똠양꿍 만들기".encode("cp949"), "euc-kr"),
        ("<meta charset=utf-8><p>똠양꿍 만들기".encode("cp949"), "ks_c_5601-1987"),
        ("<p>똠양꿍 만들기".encode(), None),
        ("<p>똠양꿍 만들기".encode(), "no-such-encoding"),
        ("<p>똠양꿍 만들기".encode("utf-16"), "latin1"),
        ("<meta charset=euc-kr><p>똠양꿍 만들기".encode("utf-8-sig"), None),
    ],
)
def test_a_page_is_decoded_as_a_browser_decodes_it(content, charset):
    assert extract_html(content, URL, charset).text == "똠양꿍 만들기"


def test_a_minified_blog_page_gives_its_title_date_and_article_alone():
    extracted = page(
        "<!doctype html><html lang=en-GB><meta charset=utf-8><title>Oaks | My Blog</title>"
        "<meta name=description content=Trees><script type=application/ld+json>"
        '{"@graph":[{"@type":"WebSite","datePublished":"1999-01-01"},{"@type":"BlogPosting",'
        '"headline":"Oaks","datePublished":"2024-03-05T10:00:00Z","dateModified":"2024-04-01"}]}'
        "</script><style>p{color:red}</style><header><h1>My Blog</h1></header>"
        f"<nav><a href=/>Home</a></nav><article><h1>Oaks</h1><p>{PROSE}<p>{PROSE}"
        f"<div class=shareButtons>Share this</div></article><div id=comments><p>{PROSE * 9}</div>"
        "<footer>Copyright</footer><script>track()</script>"
    )
    assert extracted.document("id", URL) == {
        "id": "id",
        "url": URL,
        "type": "html",
        "title": "Oaks",
        "description": "Trees",
        "language": "en",
        "date": "2024-03-05T10:00:00+00:00",
        "modified": "2024-04-01",
        "headings": ["Oaks"],
        "text": f"Oaks\n{PROSE}\n{PROSE}",
    }


def test_links_resolve_against_the_base():
    extracted = page(
        '<base href="/forum/"><link rel=canonical href=c><nav><a href=/>Home</a></nav><p>'
        '<a href=" x#top ">an <b>x</b></a><a href=y rel="external NoFollow"><img alt=Why></a>'
        '<a href="mailto:a@site.test">m</a><a href="javascript:f()">j</a><a href="http://[">b</a>'
    )
    assert extracted.canonical == "http://site.test/forum/c"
    assert extracted.links == [
        Link("http://site.test/", "Home"),
        Link("http://site.test/forum/x#top", "an x"),
        Link("http://site.test/forum/y", "Why", nofollow=True),
    ]


def test_frames_and_image_maps_are_links():
    assert page("<frameset><frame src=menu.html>").links[0].url == "http://site.test/a/b/menu.html"
    assert page("<map><area href=/n alt=North></map>").links[0].text == "North"


@pytest.mark.parametrize(
    "furniture",
    [
        "<footer>{}</footer>",
        "<div id=footer>{}</div>",
        "<div class='col sidebar'>{}</div>",
        "<aside>{}</aside>",
        "<div role=navigation>{}</div>",
        "<script>{}</script>",
    ],
)
def test_furniture_goes_even_when_it_outweighs_a_short_page(furniture):
    assert page("<h1>Hi</h1><p>Short." + furniture.format(PROSE)).text == "Hi\nShort."


@pytest.mark.parametrize(
    "wrapper", ["<form>", "<div class=layout-sidebar>", "<div style='display:none'>", "<nav>"]
)
def test_a_wrapper_of_the_whole_page_is_not_furniture(wrapper):
    assert page(f"{wrapper}<h1>Oaks</h1><p>{PROSE}").text == f"Oaks\n{PROSE}"


def test_unmarked_menus_go_and_the_links_of_an_index_stay():
    row = " | ".join(f"<a href=/{name}>{name}</a>" for name in ("Imprint", "Privacy", "Contact"))
    extracted = page(
        f"<div><a href=/>Home</a></div><h1>Trees</h1><li><a href=o>Oak</a></li><p>{row}"
    )
    assert extracted.text == "Trees\nOak"


@pytest.mark.parametrize("head", ["", ARTICLE])
def test_a_reference_page_keeps_tables_lists_notes_and_code(head):
    extracted = page(
        f"{head}<main><div><p>{PROSE * 9}<p>{PROSE}</div><section id=cookies><h2>Cookies</h2>"
        "<table><tr><th>Name<th>Default<tr><td><a href=/t>timeout</a><td>30</table><ul><li>one</ul>"
        "<aside class=admonition>Careful</aside>"
        "<pre><span class=linenos>1</span>if x:\n    <span class=comment># why</span></pre></main>"
    )
    assert extracted.text.endswith(
        "Cookies\nName\tDefault\ntimeout\t30\none\nCareful\nif x:\n    # why"
    )


def test_sections_follow_headings_and_definitions():
    extracted = page(
        "<section id=heap><span id=index-0></span><h1>Heaps<a href=#heap>¶</a></h1><p>Intro."
        "<dl><dt id=heap.push>heap.push(item)<a href=#heap.push>¶</a><dd>Adds.</dl><p>After."
        "<h3>No id</h3><a name=old></a><h2>Old style</h2><h2><span id=역사>역사</span></h2>"
    )
    assert sections(extracted) == [
        ("heap", "Heaps\nIntro."),
        ("heap.push", "heap.push(item)\nAdds."),
        ("heap", "After.\nNo id"),
        ("old", "Old style"),
        ("역사", "역사"),
    ]
    assert extracted.headings == ["Heaps", "heap.push", "No id", "Old style", "역사"]


@pytest.mark.parametrize(
    ("markup", "title"),
    [
        ("<title>Oaks - Site</title><h1>Oaks<a href=#o>#</a></h1>", "Oaks"),
        ("<title>Oak-lined roads</title><h1>Oak</h1>", "Oak-lined roads"),
        ("<title>Oaks | Site</title><meta property=og:site_name content=Site>", "Oaks"),
        ("<title>Site | Oaks</title><header><h1>Site</h1></header>", "Site | Oaks"),
        ("<svg><title>Icon</title></svg><h1>Oaks</h1>", "Oaks"),
        ("", None),
    ],
)
def test_the_title_is_the_pages_own_name(markup, title):
    assert page(markup).title == title


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2024-03-05T10:00:00+0900", "2024-03-05T10:00:00+09:00"),
        ("Tue, 05 Mar 2024 10:00:00 GMT", "2024-03-05T10:00:00+00:00"),
        ("March 5, 2024", "2024-03-05"),
        ("2024년 3월 5일", "2024-03-05"),
        ("03/05/2024", None),
        ("0001-01-01T00:00:00Z", None),
    ],
)
def test_dates_become_iso_8601_unless_they_are_ambiguous(written, date):
    assert page(f'<meta name=date content="{written}">').date == date


def test_instructions_to_crawlers_are_reported():
    extracted = page(
        "<meta name=ROBOTS content='NoIndex, follow'><input type=Password>"
        "<meta http-equiv=Refresh content=\"0; URL='/new'\">"
    )
    assert (extracted.noindex, extracted.nofollow) == (True, False)
    assert extracted.has_password_field
    assert extracted.refresh == "http://site.test/new"
    assert page("<meta http-equiv=refresh content=30>").refresh is None


def test_broken_json_ld_and_deep_nesting_lose_no_text():
    assert page("<script type=application/ld+json>{,</script>" + "<div>" * 3000 + "x").text == "x"


@pytest.mark.parametrize("pieces", [["<div>"], ["</div>", "<div>"], ["<div></ul>"]])
def test_endless_nesting_is_refused_whatever_stray_end_tags_there_are(pieces):
    with pytest.raises(UnreadableFile, match="nest"):
        page("".join(piece * 30_000 for piece in pieces))


def test_many_closed_tags_are_not_deep():
    assert page("<DIV></div>" * 20_001 + "x").text == "x"


def test_hidden_text_goes_unless_a_click_unfolds_it():
    markup = f"<p>{PROSE}<p hidden>Saved!<div class=faq-answer style=display:none>Yes</div>"
    assert page(markup).text == f"{PROSE}\nYes"
