"""The HTML report in headless Chromium."""

import os

import pytest
from browser import start
from selenium.webdriver.support.ui import Select

from small_specs import STRING, obj, ref, widgets

pytestmark = pytest.mark.targets
MARKUP = "</pre></svg></title><img src=x onerror=alert(1)><script>alert(2)</script>"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not (driver := start(tmp_path_factory.mktemp("profile"))):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("chromium and chromedriver are not both on PATH")
    with driver:
        yield driver


@pytest.fixture
def visit(browser, cli, tmp_path):
    def open_page(*arguments):
        cli("lint", *arguments, "-o", "report.html")
        browser.get((tmp_path / "report.html").as_uri())
        return browser

    yield open_page
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def select(page, selector):
    return page.find_elements("css selector", selector)


def shown(page, selector=".finding"):
    script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.offsetHeight)"
    return [element.get_attribute("data-rule") for element in page.execute_script(script, selector)]


def test_filters(visit, request):
    page = visit("-c", request.config.rootpath / "specs/example/config.yaml")
    everything = shown(page)
    assert len(set(everything)) > 3

    select(page, "#search")[0].send_keys("TOKEN password")
    assert shown(page) == ["unmarked-secret"]
    assert select(page, "#count")[0].text == f"1 of {len(everything)}"

    select(page, "#first a[data-rule=missing-read-only]")[0].click()
    assert shown(page) == [rule for rule in everything if rule == "missing-read-only"]

    Select(select(page, "#rule")[0]).select_by_value("")
    Select(select(page, "#severity")[0]).select_by_value("note")
    assert shown(page) == ["free-form-object"]
    Select(select(page, "#resource")[0]).select_by_value("access_token")
    assert shown(page) == []

    select(page, "#resource-search")[0].send_keys("/routers")
    assert len(shown(page, ".resource")) == 2


def test_a_long_list_opens_on_request(visit, save):
    page = visit(save(widgets(**{f"extra{n}": {"type": "object"} for n in range(30)})))
    assert len(shown(page)) == 25
    select(page, "#more")[0].click()
    assert len(shown(page)) == 30


def test_the_picture_colours_schemas_by_role(visit, save):
    spec = widgets(schemas={"Part": obj("size")}, part=ref("Part"))
    create = spec["paths"]["/widgets"]["post"]["requestBody"]["content"]["application/json"]
    create["schema"] = obj("name", part=ref("Part"))
    del spec["paths"]["/widgets/{id}"]["patch"]
    page = visit(save(spec))
    roles = {
        role: [text.text for text in select(page, f"g.{role} text")]
        for role in ("request", "response", "both")
    }
    assert roles == {"request": ["(create request)"], "response": ["Widget"], "both": ["Part"]}
    assert "It is marked read-only." in select(page, ".flags")[0].text


def test_markup_stays_text(visit, save):
    name = MARKUP.replace("/", "")
    password = {"description": MARKUP.replace(" ", "_")} | STRING
    spec = widgets(schemas={name: obj(password=password)}, **{MARKUP: ref(name)})
    spec["info"]["title"] = MARKUP
    page = visit(save(spec))
    assert (len(select(page, "script")), select(page, "img")) == (1, [])
    assert select(page, "h1")[0].text == MARKUP
    assert password["description"] in select(page, ".finding pre")[0].text
    assert name in select(page, ".finding summary")[0].text
