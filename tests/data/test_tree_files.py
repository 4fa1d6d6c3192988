import json
import pickle

import pytest

from gesl import InputError
from gesl.kinds.notations import PARSERS
from tests.data.making import lines, read, read_files, refusal, rows_of

TREES = [("x", "{a{b}{c}}"), ("x", "{a{b{d}}}"), ("y", "{r{s}}"), ("y", "{r{s}{t}}")]
WRITTEN = {
    "braces": ["{a{b}{c}}", "{a {b {d} } }", "{r{s}}", "{r{s}{t}}"],
    "newick": ["(b:0.1,c:2e-3)a;", "((d)b)a;", "(s[&note])r;", "(s, 't')r;"],
    "parentheses": ["(a b c)", "( (a (b d)) )", "(r s)", "(r (s) (t))"],
    "json": [
        '["a", "b", ["c"]]',
        '{"a": {"b": "d"}}',
        '{"name": "r", "children": [{"name": "s"}]}',
        '{"r": ["s", "t"]}',
    ],
    "xml": [
        "<a><b/>text<c/></a>",
        '<a><b id="1"><d/></b></a>',
        '<r xmlns="urn:x"><s/></r>',
        "<r><s/><!--no--><t/></r>",
    ],
}


@pytest.mark.parametrize("notation", WRITTEN)
def test_trees_in_a_column(notation):
    data = read("label\ttree\n" + lines("{0}\t{1}", zip("xxyy", WRITTEN[notation], strict=True)), "trees.tsv")
    assert (data.kind, data.layout.tree_format, rows_of(data)) == ("trees", notation, TREES)


@pytest.mark.parametrize("notation", ["braces", "newick", "parentheses"])
def test_trees_in_a_file_for_each_class_may_run_over_lines(notation):
    trees = [tree.replace(" ", "\n  ") for tree in WRITTEN[notation]]
    assert rows_of(read_files({"x.txt": "\n".join(trees[:2]), "y.txt": "\n\n".join(trees[2:])})) == TREES


def test_trees_in_json_records_and_in_documents():
    records = [{"label": y, "tree": json.loads(tree)} for y, tree in zip("xxyy", WRITTEN["json"], strict=True)]
    assert rows_of(read(json.dumps(records), "a.json")) == TREES
    assert rows_of(read_files({f"{'xxyy'[at]}/{at}.xml": tree for at, tree in enumerate(WRITTEN["xml"])})) == TREES


@pytest.mark.parametrize(
    ("notation", "text", "tree"),
    [
        ("newick", "(a b,'it''s (so)')95:1;", "{{a b}{it's (so)}}"),
        ("newick", "((a_b,'c_d')0.9/87:1,(\"e;f\",7)'12')r;", "{r{{a b}{c_d}}{12{e;f}{7}}}"),
        ("dot-bracket", "AA..((..aa.BB..))..bb", "{R{S{H}}}"),
        ("dot-bracket", "::((,<<___>>,<<-<__>>>))::", "{R{S{M{S{H}}{S{B{S{H}}}}}}}"),
        ("dot-bracket", "..<<...>>", "{R{S{H}}}"),
        ("newick", "(,(,));", "{{}{{}{}}}"),
        ("html", "<ul><li>one<li>two<br></ul>", "{html{head}{body{ul{li}{li{br}}}}}"),
        ("dot-bracket", "..((...))", "{R{S{H}}}"),
        ("dot-bracket", "((.((..))))(.(..).) (-3.2)", "{R{S{B{S{H}}}}{S{I{S{H}}}}}"),
        ("dot-bracket", "((..)[[(..))]]", "{R{S{M{S{H}}{S{H}}}}}"),
    ],
)
def test_the_corners_of_each_notation(notation, text, tree):
    assert str(PARSERS[notation](text)) == tree


def test_rna_gives_its_structure_or_its_sequence():
    text = ">1 a\nGGAAACC\n((...)) (-1.2)\n>2 b\nGAC\n...\n"
    assert rows_of(read(text, "rna.dbn")) == [("a", "{R{S{H}}}"), ("b", "{R}")]
    assert read(text, "rna.dbn", kind="strings").items == ["GGAAACC", "GAC"]


@pytest.mark.parametrize(
    ("notation", "broken", "words"),
    [
        ("braces", "{r{s}", "brace is never closed"),
        ("newick", "((s,t)r;", "never closed"),
        ("newick", "(s:long)r;", "no number"),
        ("parentheses", "(r s))", "outside the tree"),
        ("json", '["r", ["s"]', "JSON is broken"),
        ("xml", "<r><s></r>", "not well formed"),
    ],
)
def test_a_broken_tree_is_refused_with_its_line(notation, broken, words):
    trees = [*WRITTEN[notation][:2], broken, WRITTEN[notation][3]]
    message = refusal("label\ttree\n" + lines("x\t{0}", zip(trees)), "trees.tsv")
    assert "trees.tsv, line 4" in message and words in message


def test_entities_are_never_expanded():
    with pytest.raises(InputError, match="never expanded"):
        PARSERS["xml"]('<!DOCTYPE a [<!ENTITY e "<b/><b/>">]><a>&e;</a>')


DEEP = {
    "a.txt": "{a" * 1500 + "}" * 1500,
    "a.nwk": "(" * 1499 + "a" + ")a" * 1499 + ";",
    "a.mrg": "(a " * 1500 + ")" * 1500,
    "a.json": '{"name": "a", "children": [' * 1500 + "]}" * 1500,
    "a.xml": "<a>" * 1500 + "</a>" * 1500,
    "a.html": "<div>" * 1497,
}


@pytest.mark.parametrize("name", DEEP)
def test_a_chain_1500_deep_is_read_printed_and_pickled(name):
    (tree,) = read(DEEP[name], name).items
    assert len(tree) == 1500 and tree.sizes[3:] == tuple(range(1497, 0, -1))
    assert pickle.loads(pickle.dumps(tree)) == tree == PARSERS["braces"](str(tree))
