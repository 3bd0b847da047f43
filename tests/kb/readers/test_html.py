import pytest

from kb.readers.characters import tidy


def test_html_keeps_content_and_links_but_not_navigation(read, tmp_path):
    page = """<title>T</title><script>var x</script><nav><a href=home.html>Home</a></nav>
        <h1>Guide</h1><h2>Keys</h2><p>Ask <a href="team/ann%20b.html#top">Ann</a>, <b>not</b> Bo.
        <!-- note --><button>Copy</button><p hidden>Draft<footer>Legal</footer>"""
    [passage] = read("a.html", page)
    assert (passage.title, passage.heading, passage.text) == ("Guide", "Keys", "Ask Ann, not Bo.")
    assert passage.links == (str(tmp_path / "team" / "ann b.html"),)


@pytest.mark.parametrize(
    ("markup", "wanted"),
    [
        (
            "60<sup>3</sup> seats<sup>a</sup>, £9<sup>1</sup>.<sup>[4]</sup><p><sup>3</sup> Or so.",
            "60 seats, £9.\nOr so.",
        ),
        ("12<sup>2</sup> is 3<sup>1</sup>/<sub>2</sub> too few", "12^2 is 3 1/2 too few"),
        (
            "<style>.c1{color:red;text-decoration:line-through}.c2{vertical-align:super}</style><span class=c1>3</span>10<span class=c2>3</span>",
            "10^3",
        ),
        ("<span class=badge>4</span><span class=badge>5</span>", "4 5"),
        ("Bring:<br>- a map<br>- a key", "Bring:\n- a map\n- a key"),
        (
            "<p>Bring:<p style='mso-list:l0 level2 lfo1'><span style='mso-list:Ignore'>o</span>a <b>map</b>",
            "Bring:\n  - a map",
        ),
        ("10<sup>6</sup> cm<sup>3</sup>, 2<sup>n</sup>, 3<sup>rd</sup>", "10^6 cm³, 2^n, 3rd"),
        ("5 × 10<sup>−3</sup> of CO<sub>2</sub>, 11<sub>2</sub>", "5 × 10^-3 of CO2, 11_2"),  # noqa: RUF001
        ('60<span style="vertical-align: super">1</span> seats', "60 seats"),
        ('<s>30</s><span style="text-decoration: line-through">35</span><ins>45</ins>', "45"),
        (
            "<math><mfrac><mi>a</mi><mrow><mi>b</mi><mo>+</mo><mn>1</mn></mrow></mfrac></math>",
            "a/(b+1)",
        ),
        (
            'Press <img alt="Save"> on <time datetime="2025-05-01"></time>.',
            "Press Save on 2025-05-01.",
        ),
        ('Name <input value="Ida"> <select><option>A<option selected>B</select>', "Name Ida B"),
        (
            "<ul><li><input type=checkbox checked>Pack<li><input type=checkbox>Pay</ul>",
            "- [x] Pack\n- [ ] Pay",
        ),
        ("<dl><dt>Owner<dd>Ida</dl></body></html><p>Late.", "Owner: Ida\nLate."),
    ],
)
def test_inline_markup_keeps_the_meaning(shown, markup, wanted):
    assert shown("a.html", markup) == [wanted]


def test_typed_superscripts_are_read_alike():
    assert tidy("60¹ seats on 9 m², 10⁶ J, ¹⁴C") == "60 seats on 9 m², 10^6 J, ¹⁴C"


def test_a_heading_ends_with_the_box_that_it_is_in(shown):
    page = """<h2>Hall</h2><aside><h2>Also</h2>Barn.</aside><div class=card><div class=card-header>Voss</div>
        Ida.</div><section><section><h3>Fees</h3>None.</section>Book early.</section>"""
    wanted = ["Also | Barn.", "Voss | Ida.", "Fees | None."]
    assert shown("a.html", page) == [*(f"Hall > {line}" for line in wanted), "Hall | Book early."]


def test_a_note_is_read_beside_its_mark(shown):
    page = """<h2>Hall</h2><p>It seats 60<a href="#n1" id="r1"><sup>1</sup></a>.<h2>Notes</h2>
        <ol><li id="n1">Upstairs. <a href="#r1">↩</a><li>Uncited.</ol>"""
    assert shown("a.html", page) == ["Hall | It seats 60.\nUpstairs.", "Notes | 2. Uncited."]


@pytest.mark.parametrize(
    "page",
    [
        "<h3><button aria-expanded=false aria-controls=a>Voss</button></h3><div id=a hidden>Ida.</div>"
        "<h3><button aria-expanded=false aria-controls=b>Lund</button></h3><div id=b hidden>Ulf.</div>",
        "<button class=accordion>Voss</button><div style='display:none'>Ida.</div>"
        "<button class=accordion>Lund</button><div style='display:none'>Ulf.</div>",
        "<ul class='nav nav-tabs'><li><a data-toggle=tab href=#a>Voss</a><li><a data-toggle=tab href=#b>Lund</a>"
        "</ul><div id=a>Ida.</div><div id=b aria-hidden=true>Ulf.</div>",
        "<nav role=tablist><button role=tab id=x>Voss</button><button role=tab id=y>Lund</button></nav>"
        "<div role=tabpanel aria-labelledby=x>Ida.</div><div role=tabpanel aria-labelledby=y hidden>Ulf.</div>",
        "<details><summary>Voss</summary>Ida.</details><details><summary>Lund</summary>Ulf.</details>",
        "<div class=card><div class=card-header><button data-toggle=collapse data-target=#a>Voss</button></div>"
        "<div id=a class=collapse>Ida.</div></div><button aria-expanded=false>Lund</button><p hidden>Ulf.",
    ],
)
def test_each_panel_is_under_the_words_that_open_it(shown, page):
    menu = (
        "<button aria-haspopup=true aria-controls=m>Menu</button><ul id=m hidden><li>Log out</ul>"
    )
    assert shown("a.html", menu + page) == ["Voss | Ida.", "Lund | Ulf."]


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("<input type=checkbox checked disabled>", "<input type=checkbox disabled>"),
        ("<img src=icons/tick.png>", "<img src=icons/cross.png>"),
        ('<img alt="(tick)">', '<img alt="(error)">'),
        (
            '<i class="fa fa-check" aria-hidden=true></i>',
            '<i class="fa fa-times" aria-hidden=true></i>',
        ),
        ('<i class="bi bi-check-lg"></i>', '<i class="bi bi-x"></i>'),
        ('<div class="checkbox checkbox-on"></div>', '<div class="checkbox checkbox-off"></div>'),
        ("<svg><title>Yes</title></svg>", "<svg aria-label=No></svg>"),
        ('<ac:emoticon ac:name="tick"/>', '<ac:emoticon ac:name="cross"/>'),
    ],
)
def test_a_tick_and_a_cross_read_differently(shown, yes, no):
    page = f"<table><tr><th>Van<th>Ready<tr><td>Otter<td>{yes}<tr><td>Tern<td>{no}</table>"
    assert shown("a.html", page) == ["Van: Otter; Ready: Yes", "Van: Tern; Ready: No"]


def test_confluence_macros_are_read_as_they_are_shown(shown):
    page = """<p>See <ac:link><ri:page ri:content-title="Van rota"/></ac:link> and <ac:link>
      <ri:page ri:content-title="X"/><ac:plain-text-link-body><![CDATA[the map]]></ac:plain-text-link-body>
      </ac:link> by <time datetime="2025-05-01"/>, when <ac:structured-macro ac:name="status">
      <ac:parameter ac:name="colour">Red</ac:parameter><ac:parameter ac:name="title">LATE</ac:parameter>
      </ac:structured-macro> is set:</p>
      <ac:structured-macro ac:name="code"><ac:parameter ac:name="language">sh</ac:parameter>
      <ac:plain-text-body><![CDATA[sort < vans > rota]]></ac:plain-text-body></ac:structured-macro>
      <ac:task-list><ac:task><ac:task-id>7</ac:task-id><ac:task-status>complete</ac:task-status>
      <ac:task-body>Wash it</ac:task-body></ac:task></ac:task-list>"""
    assert shown("a.html", page) == [
        "See Van rota and the map by 2025-05-01, when LATE is set:\nsort < vans > rota\n- [x] Wash it"
    ]
