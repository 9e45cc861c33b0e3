def test_the_command_reports_what_it_did(site, quick_cli):
    site.page("/", "/a", "/lost", "/drafts/1")
    site.page("/a")
    result = quick_cli(
        "crawl", "site", site.url(), "--exclude", "/drafts", "-H", "Cookie: id=hunter2"
    )
    assert "2 added, 0 changed, 0 unchanged, 0 removed, 1 skipped" in result.stdout
    assert f"out of scope: {site.url('/drafts/1')}" in result.stdout
    assert f"{site.url('/lost')} (HTTP 404), linked from {site.url()}" in result.stdout
    assert site.requests[-1].headers["Cookie"] == "id=hunter2"
    assert "hunter2" not in result.stdout + result.stderr


def test_a_bad_header_is_refused_without_being_shown(site, quick_cli, tmp_path):
    result = quick_cli("crawl", "site", site.url(), "--header", "Bearer hunter2")
    assert result.returncode == 1
    assert "Write a header with its name" in result.stderr and "hunter2" not in result.stderr
    assert not (tmp_path / "site").exists()
