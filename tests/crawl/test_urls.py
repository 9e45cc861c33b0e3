import pytest
from hypothesis import given
from hypothesis import strategies as st

from dotori.crawl import CrawlRequest
from dotori.crawl.scope import Scope
from dotori.crawl.urls import normalized
from dotori.model.errors import InvalidRequest


@pytest.mark.parametrize(
    ("written", "id"),
    [
        ("HTTP://Site.TEST:80", "http://site.test/"),
        ("https://site.test/a/../b/%2e%2e/c#part", "https://site.test/c"),
        ("http://site.test/%7euser/a%2fb?", "http://site.test/~user/a%2Fb"),
        ("http://site.test/p?utm_source=x&id=7&fbclid=1", "http://site.test/p?id=7"),
        ("http://site.test/p;jsessionid=AB12?b=2&a=1", "http://site.test/p?b=2&a=1"),
        ("http://site.test/p?_game=1", "http://site.test/p?_game=1"),
        ("http://me:secret@site.test/", "http://site.test/"),
        ("http://한글.test/가", "http://xn--bj0bj06e.test/%EA%B0%80"),
        ("file:///usr/share/doc/index.html", None),
        ("mailto:me@site.test", None),
        ("http://[broken/", None),
        ("http://site.test/" + "a" * 3000, None),
    ],
)
def test_an_address_has_one_spelling(written, id):
    assert normalized(written) == id


@given(st.lists(st.sampled_from([*"/.?&#a 가;=", "%2e", "%2F", "%41", "utm_a", ";jsessionid="])))
def test_normalizing_twice_changes_nothing(pieces):
    once = normalized("http://site.test/" + "".join(pieces))
    assert normalized(once) == once


@pytest.mark.parametrize(
    ("options", "url", "inside"),
    [
        ({}, "http://site.test/docs/a/b", True),
        ({}, "https://www.site.test/docs/", True),
        ({}, "http://site.test/docs-old/a", False),
        ({}, "http://site.test:81/docs/a", False),
        ({}, "http://blog.site.test/docs/a", False),
        ({"exclude": ["genindex"]}, "http://site.test/docs/genindex-A.html", False),
        ({"exclude": ["*?sort="]}, "http://site.test/docs/a?sort=up", False),
        ({"exclude": ["*?sort="]}, "http://site.test/docs/resort=up", True),
        ({"exclude": ["/docs/비공개/"]}, "http://site.test/docs/비공개/a", False),
        ({"exclude": ["/old"]}, "http://site.test/docs/old", True),
        ({"exclude": ["*"]}, "http://site.test/docs/index.html", True),
        ({"include": ["*.html$"]}, "http://site.test/docs/a.html", True),
        ({"include": ["*.html$"]}, "http://site.test/docs/a.html.bak", False),
        ({"include": ["*.html$"]}, "http://site.test/a.html", False),
        ({"include": ["/blog/"]}, "http://site.test/blog/a", True),
        ({"include": ["/blog/"]}, "http://site.test/docs/a", False),
        ({"include": ["https://other.test"]}, "https://other.test/a", True),
        ({"include": ["https://other.test"]}, "https://other.test.bad.test/a", False),
        ({"include": ["/blog/"], "exclude": ["draft"]}, "http://site.test/blog/draft", False),
    ],
)
def test_scope_is_the_site_and_folder_unless_patterns_say_otherwise(options, url, inside):
    assert (normalized(url) in Scope(["http://site.test/docs/index.html"], **options)) == inside


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"urls": "site.test"}, "Write it in full"),
        ({"urls": []}, "urls"),
        ({"urls": "http://me:secret@site.test"}, "Authorization header"),
        ({"urls": "ftp://me:secret@site.test"}, "not a web address"),
        ({"max_page": 3}, 'Did you mean "max_pages"'),
        ({"include": "https://*.site.test/"}, "one whole host"),
        ({"exclude": [""]}, "empty"),
        ({"headers": {"Cookie": "secret\r\nHost: x"}}, "line break"),
        ({"headers": {"Bearer secret": ""}}, "one word"),
    ],
)
def test_a_bad_request_is_explained_without_its_secrets(options, message):
    with pytest.raises(InvalidRequest, match=message) as raised:
        CrawlRequest.of({"urls": "http://site.test", **options})
    assert "secret" not in str(raised.value)
