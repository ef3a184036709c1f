import pytest

from benchmarks.harness import chromium, serve
from tests.browser.tab import Tab


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def server():
    with serve() as started:
        yield started
        log = started.log.read_text()
    assert "Traceback" not in log and "Warning" not in log, log


@pytest.fixture
def new_tab(browser, server):
    """Opens tabs that share nothing, and checks that none logged an error or asked another host for anything."""
    tabs = []

    def open_tab(url=server.url, **options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
        tabs.append(Tab(context.new_page(), url))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.context.close()
    for tab in tabs:
        assert tab.errors == []
        assert [url for url in tab.requests if url.startswith("http") and "//127.0.0.1:" not in url] == []


@pytest.fixture
def tab(new_tab):
    return new_tab()
