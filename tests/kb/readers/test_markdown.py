import pytest

GRID = "| Van | Crew |\n|-|-|\n| Otter | Ida |\n"
ROW = "Van: Otter; Crew: Ida"


def indented(text):
    return "".join(f"    {line}" for line in text.splitlines(keepends=True))


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("It is ~~30~~45 crowns, <del>not</del> paid.", ["It is 45 crowns, paid."]),
        ("It seats 60<sup>1</sup> on 9 m<sup>2</sup>.", ["It seats 60 on 9 m²."]),
        (
            "It seats 60[^a].\n\n## Fees\n\nNone.\n\n[^a]: Upstairs.",
            ["It seats 60.\nUpstairs.", "Fees | None."],
        ),
        (
            "See.[^1] Or not.[^7]\n\n[^1]: <https://example.org>",
            ["See. Or not.\nhttps://example.org"],
        ),
        ("Nobody cites it.\n\n[^1]: Bergen.", ["Nobody cites it.\nBergen."]),
        (
            "It takes a Map<Key, Value> and <your name>.",
            ["It takes a Map<Key, Value> and <your name>."],
        ),
        (
            "Give an Option<Table> or <input>, in <b>bold</b>.",
            ["Give an Option<Table> or <input>, in bold."],
        ),
        ("<branch>\n\nis replaced.", ["<branch>\nis replaced."]),
        ("Ida Ek<br>Quay 4", ["Ida Ek\nQuay 4"]),
        ("Hull\n: The body.", ["Hull: The body."]),
        ("> [!WARNING]\n> The step is wet.", ["Warning: The step is wet."]),
        ("!!!tip\n    Go early.\n\nOr late.", ["Tip: Go early.\nOr late."]),
        ('??? question "Who drives?"\n\n    Ida.', ["Who drives? Ida."]),
        (f":::note Vans\n{GRID}:::\n", ["Vans:", ROW]),
        ("```{note}\nGo *early*.\n```", ["Note: Go early."]),
        (
            f'=== "Voss"\n\n{indented(GRID)}\n=== "Lund"\n\n    None.\n\nBook first.',
            [f"Voss | {ROW}", "Lund | None.", "Book first."],
        ),
        (
            "<details><summary>Voss</summary>\n\nAsk *Ida*.\n\n</details>\n\nOr ring.",
            ["Voss | Ask Ida.", "Or ring."],
        ),
        ("## Keys {#keys}\n[Ask](x.md){:target=_blank} Ida.", ["Keys | Ask Ida."]),
        ('{{% alert title="Note" %}}\nGo early.\n{{% /alert %}}', ["Note\nGo early."]),
        (
            "Ask {% if a %}Ida{% else %}Ulf{% endif %} {{ site.x }}<%= y %>now.",
            ["Ask Ida / Ulf now."],
        ),
        ("A.{% comment %}\n\nDraft.\n\n{% endcomment %}", ["A."]),
        ("Type `{{ x }}` or {name}.\n\n    {% raw %}", ["Type {{ x }} or {name}.\n{% raw %}"]),
        (
            '{{< tabs >}}\n{{< tab name="Mac" >}}\nUse brew.\n{{< /tab >}}\n{{< /tabs >}}',
            ["Mac | Use brew."],
        ),
        ("{% highlight sh %}\n# as root\nmake\n{% endhighlight %}", ["# as root\nmake"]),
        ("{% highlight sh %}\nmake\n{% endhighlight %}\n## Keys\nAsk.", ["make", "Keys | Ask."]),
        (
            '{% tab title="Voss" %}\nIda.\n{% endtab %}\n{{< tab "Lund" >}} Ulf. {{< /tab >}}\nRing.',
            ["Voss | Ida.", "Lund | Ulf.", "Ring."],
        ),
        ("Type {% raw %}{{ name }}{% endraw %} for ${{ x }}.", ["Type {{ name }} for ${{ x }}."]),
        ("<aside>\nAsk **Ida**.\n\n</aside>", ["Ask Ida."]),
        ("**Owner:** Ida\n**Due:** 4 May", ["Owner: Ida\nDue: 4 May"]),
        ("| Who | Runs |\n|-|-|\n| [[Ida Ek|Ida]] | `a | b` |", ["Who: Ida; Runs: a | b"]),
        ("It is 2*3*4 ![[a.png|300]] %%sure?%%", ["It is 2*3*4"]),
        ("Ask {~~Ida~>Ulf~~}{--, or not--}^[He drives.]", ["Ask Ulf (He drives.)"]),
        ("(keys)=\n## Keys\nSee {ref}`the rota <rota>`.", ["Keys | See the rota."]),
        (
            "It is ~~4%~~5% for ~Ida~ Ulf, in ~3 to ~4 days.",
            ["It is 5% for Ulf, in ~3 to ~4 days."],
        ),
        ("import taxes are due in May.", ["import taxes are due in May."]),
        ("---\n\nA rule above.\n\n---\n\nAnd below.", ["A rule above.\nAnd below."]),
    ],
)
def test_markdown_reads_as_it_is_published(shown, source, wanted):
    assert shown("a.md", source) == wanted


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: Ferry rules\nweight: 4\nredirect_from:\n  - /old\n---",
        '\ufeff---  \r\n# A comment\r\nlayout: page\r\nTitle: "Ferry rules"\r\n...',
        "---\ntitle: >\n  Ferry\n  rules\n---",
        "---\ntitle: Ferry rules\ndescription: Read: this\n---",
        '+++\ntitle = "Ferry rules"\ndraft = false\n+++',
    ],
)
def test_front_matter_gives_the_title_and_is_not_prose(read, front):
    [passage] = read("index.md", f"{front}\n# {{{{ page.title }}}}\nBook early.")
    assert (passage.caption, passage.text) == ("Ferry rules", "Book early.")


def test_who_answers_for_a_page_is_kept_from_its_front_matter(read):
    prose, facts = read("a.md", "---\nowners: [Ida, Ulf]\nslug: x\n---\n## Keys\nAsk.")
    assert (prose.text, facts.headings, facts.cells) == ("Ask.", (), (("owners", "Ida, Ulf"),))


def test_mdx_keeps_the_words_and_drops_the_program(shown):
    source = """import {
  Tabs,
} from '@theme/Tabs';

export const meta = {
  a: 1,
};

{/* draft */}
Ask <Badge colour={{a: 1}}>Ida</Badge> {props.when}today.

<Tabs values={[{label: 'x > y'}]}>
  <TabItem value="a" label="Voss">
    Take the **train**.
  </TabItem>
  <TabItem value="b" label="Lund">

    - Cycle

  </TabItem>
</Tabs>

```js
import a from 'b';
```
"""
    assert shown("a.mdx", source) == [
        "Ask Ida today.",
        "Voss | Take the train.",
        "Lund | - Cycle",
        "import a from 'b';",
    ]


def test_links_are_found_wherever_they_stand(read, tmp_path):
    source = (
        '!!! note\n    [a](a%20b.md#x)\n\n[[Rota|b]] [c]({{< relref "c.md" >}}) [d](https://x.org)'
    )
    [passage] = read("page.md", source)
    assert passage.links == tuple(str(tmp_path / name) for name in ("a b.md", "Rota.md", "c.md"))


def test_real_folders_have_no_template_tags_in_their_prose(shared):
    from kb.readers.files import read_file

    pages = sorted((shared / "data/folders").glob("[egis]*/**/*.md"))[::3]
    passages = [passage for page in pages for passage in read_file(page)]
    assert len(passages) > 500
    assert "index" not in {passage.title.lower() for passage in passages}
    prose = [p.text for p in passages if "code" not in {part.kind for part in p.parts}]
    assert [
        text for text in prose if any(s in text for s in ("{{%", "<%", "{:", "{% ", "!!! "))
    ] == []
