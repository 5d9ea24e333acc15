import pytest

from interlore_ci.formats.origin import forge_links, web_url

COMMIT = "ab" * 20


@pytest.mark.parametrize(
    ("remote", "page"),
    [
        ("https://github.com/o/r.git", "https://github.com/o/r"),
        ("https://user:hunter2@git.example.com:8443/o/r.git/?token=hunter2#x", "https://git.example.com:8443/o/r"),
        ("https://user:hunter@2@git.example.com/o/r", "https://git.example.com/o/r"),
        ("git@gitlab.com:group/sub/r.git", "https://gitlab.com/group/sub/r"),
        ("ssh://git@ssh.github.com:443/o/r.git", "https://github.com/o/r"),
        ("https://first.last:12/hunter2@git.example.com/o/r", None),
        ("https://user:hun/ter2@git.example.com/o/r", None),
        ("work:o/r.git", None),
        ("/srv/git/r.git", None),
        ("C:\\git\\r", None),
        ("file:///srv/git/r.git", None),
        ("javascript://example.com/%0aalert(1)", None),
        ("", None),
    ],
)
def test_the_page_of_a_remote_holds_no_credentials(remote, page):
    assert web_url(remote) == page


@pytest.mark.parametrize(
    ("host", "link"),
    [
        ("github.com", f"blob/{COMMIT}/a%20%231.md?plain=1#L3-L4"),
        ("gitlab.example.com", f"-/blob/{COMMIT}/a%20%231.md?plain=1#L3-4"),
        ("codeberg.org", f"src/commit/{COMMIT}/a%20%231.md?display=source#L3-L4"),
        ("bitbucket.org", f"src/{COMMIT}/a%20%231.md?fileviewer=file-view-default#lines-3:4"),
    ],
)
def test_each_forge_gets_its_own_kind_of_link(host, link):
    assert forge_links(f"git@{host}:o/r.git", COMMIT).to_lines("a #1.md", 3, 4) == f"https://{host}/o/r/{link}"


def test_no_link_without_a_commit():
    assert forge_links("https://github.com/o/r", None) is None
    assert forge_links("https://github.com/o/r", "main) [x](y") is None
