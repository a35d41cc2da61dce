//! Small inputs in every format, which the tests read and the fuzzer starts from.

use base64::Engine;
use graphmoot_core::import::{Folder, Format, ImportError};

/// Each is a path of three nodes and a fourth node alone.
pub const SAMPLES: &[(Format, &str)] = &[
    (Format::EdgeList, "# a comment\n1 2\n2\t3 0.5\n3 2\n4 4\n"),
    (Format::EdgeList, "a b {'weight': 1, 'c': 2}\nb c {}\nd\n"),
    (Format::EdgeList, "Weight;From;To\n1;\"a; x\";b\n\n2;b;c\n3;d;\n"),
    (Format::EdgeList, "left,right\n1,2\n2,3\n4,4\n"),
    (Format::Matrix, "0 1 0 0\n1 0 1 0\n0 1 0 0\n0 0 0 0\n"),
    (Format::Matrix, ",a,b,c,d\na,0,2,0,0\nb,2,0,1,0\nc,0,1,0,0\nd,0,0,0,0\n"),
    (Format::Matrix, "tree;u1;u2\nash;1;1\nelm;0;0\n"),
    (Format::EdgeList, ",0,1\n0,10,11\n1,11,12\n2,13,13\n"),
    (Format::EdgeList, "SUID,interaction,name\n1,pp,a (pp) b\n2,pd,b (pd) c\n3,pp,d (pp) d\n"),
    (Format::EdgeIndex, "0,1,1,2,3\n1,0,2,1,3\n"),
    (Format::AdjacencyList, "# lists\nb a c\na\nc\nd\n"),
    (Format::AdjacencyList, "b: a, c\nd:\n"),
    (Format::Triples, "ash\tnear\telm\nelm\tshades\toak\nyew\n"),
    (Format::Triples, "<x:a> <x:near> _:b .\n_:b <x:near> <x:c> .\n<x:d> <x:name> \"D\\u00e9\"@fr .\n"),
    (Format::Sif, "b pp a c\na pp b\nc pd b\nd\n"),
    (
        Format::Gdf,
        "nodedef>name VARCHAR,class VARCHAR default x\na,'y, z'\n'b''s'\nc\nd\nedgedef>node1,node2,w DOUBLE\na,b's,1\nc,b's\n",
    ),
    (Format::Neo4j, "_id,_labels,name,_start,_end,_type\n0,:A:B,x,,,\n3,:A,y,,,\n,,,0,1,R\n,,,1,2,S\n"),
    (
        Format::Neo4j,
        r#"{"type":"node","id":"3","labels":["A"],"properties":{"name":"x"}}
        {"id":"0","type":"relationship","label":"R","start":{"id":"0"},"end":{"id":"1"}}
        {"id":"1","type":"relationship","label":"S","start":{"id":"1"},"end":{"id":"2"}}"#,
    ),
    (
        Format::GraphMl,
        r#"<?xml version="1.0"?><g:graphml xmlns:g="x"><g:graph><g:edge source="a" target="b &amp; co"/><g:node id="a"/>
        <g:node id="b &amp; co"><g:graph><g:node id="c"/></g:graph></g:node><g:node id="d"/><g:edge source="c" target="b &amp; co"/></g:graph></g:graphml>"#,
    ),
    (
        Format::Gexf,
        r#"<gexf><graph><nodes><node id="1"/><node id="2"/><node id="3"/><node id="4"/></nodes>
        <edges><edge source="1" target="2"/><edge source="3" target="2"/></edges></graph></gexf>"#,
    ),
    (
        Format::Gml,
        "Creator \"x [y]\"\ngraph [ directed 1 node [ id 1 graphics [ id 9 ] ] node [id 2] # note\n node [id 3] node [id 4]\n\
        edge [source 1 target 2] edge [source 2 target 3] ]",
    ),
    (
        Format::Dot,
        "/* c */ strict digraph \"G\" { rankdir=LR; node [shape=box]\n b:p:n -> {a; \"c\" [label=<<b>c</b>>]} [w=-1.5]\n\
        subgraph cluster_0 { label=\"x\" \"no\" + \"de\" } // end\n}",
    ),
    (Format::Dot, "graph{1--2--3;4}"),
    (Format::EdgeList, "```csv\nsource,target\na,b\nb,c\nd,\n```\n"),
    (
        Format::NodeLink,
        r#"{"nodes": [{"id": "NaN", "x": NaN}, {"id": "null", "x": -Infinity}], "links": [["NaN", "\""], ["\"", "c"]]}"#,
    ),
    (Format::Pajek, "*Network x\n*Vertices 4\n1 \"a b\" 0.1 0.2\n*Arcs\n1 2 1.0\n*Edgeslist\n2 3 1\n"),
    (Format::Pajek, "*vertices 4\n*matrix\n0 1 0 0\n0 0 1 0\n0 0 0 0\n0 0 0 0\n"),
    (Format::MatrixMarket, "%%MatrixMarket matrix coordinate real general\n% c\n4 4 3\n1 2 1.5\n3 2 -1e3\n4 4 1\n"),
    (Format::MatrixMarket, "%%MatrixMarket matrix array integer symmetric\n4 4\n0\n1\n0\n0\n0\n1\n0\n0\n0\n0\n"),
    (
        Format::NodeLink,
        r#"{"nodes": [{"id": 5}, {"id": 0}, {"id": "x"}, {"id": [1, 2]}], "edges": [{"source": 5, "target": 0}, {"source": 0, "target": "x"}]}"#,
    ),
    (
        Format::NodeLink,
        r#"{"nodes": [{"name": "a"}, {"name": "b"}, {"name": "a"}, {"name": "d"}], "links": [{"source": 0, "target": 1}, {"source": 1, "target": 2}]}"#,
    ),
    (
        Format::NodeLink,
        r#"{"elements": {"nodes": [{"data": {"id": "a"}}, {"data": {"id": "d"}}], "edges": [{"data": {"source": "a", "target": "b"}}, {"data": {"source": "b", "target": "c"}}]}}"#,
    ),
];

pub type Files<'a> = &'a [(&'a str, &'a str)];

pub struct InMemory<'a>(pub Files<'a>);

impl Folder for InMemory<'_> {
    fn title(&self) -> String {
        "folder".to_owned()
    }

    fn paths(&self) -> Vec<String> {
        self.0.iter().map(|(path, _)| (*path).to_owned()).collect()
    }

    fn read(&self, path: &str) -> Result<(String, Vec<u8>), ImportError> {
        Ok((path.to_owned(), self.0.iter().find(|(own, _)| *own == path).unwrap().1.into()))
    }
}

pub const LINQS: Files =
    &[("x/cora.content", "31\t0\t1\t0\tTheory\n7\t1\t0\t0\tRules\n"), ("x/cora.cites", "7\t31\n31\t7\n7\t99\n")];
pub const OGB: Files = &[
    ("raw/num-node-list.csv", "3\n"),
    ("raw/edge.csv", "0,1\n2,1\n"),
    ("raw/node-label.csv", "1\n0\n1\n"),
    ("raw/node-feat.csv", "0.5,-1\n0,2\n1e-3,3\n"),
    ("split/time/train.csv", "0\n"),
    ("split/time/test.csv", "2\n"),
    ("mapping/labelidx2arxivcategeory.csv", "label idx,arxiv category\n0,arxiv cs na\n1,arxiv cs mm\n"),
    ("mapping/nodeidx2paperid.csv", "node idx,paper id\n0,90\n1,80\n2,70\n"),
    ("titleabs.tsv", "70\t\"third\tits abstract\n5\tnot in the graph\t\n90\tfirst\t\n"),
];
pub const HGB: Files = &[
    (
        "info.dat",
        r#"{"node.dat": {"node type": {"0": "movie", "1": "actor", "2": "term"}, "color": {"0": NaN}},
        "link.dat": {"link type": {"0": {"meaning": "stars"}, "2": {"meaning": "has"}}}, "label.dat": {"node type": {"0": {"0": "Drama", "1": "Comedy"}}}}"#,
    ),
    ("node.dat", "0\tThe_Film\t0\t1.0,0.0\n1\tOther\t0\t0.0,2.0\n2\tword\t2\n3\tAnn_Lee\t1\t0.0,0.0,3.0\n"),
    ("link.dat", "0\t3\t0\t1\n3\t0\t1\t1\n1\t2\t2\t1\n1\t3\t0\t1\n"),
    ("label.dat", "0\tThe_Film\t0\t1,0\n"),
    ("label.dat.test", "1\tOther\t0\t1\n"),
];
pub const HNE: Files = &[
    (
        "info.dat",
        "node.dat\n\nTYPE\tMEANING\n0\t\tGENE\n1\t\tDISEASE\n\nlink.dat\n\n0\t\t0\t\t1\tGENE-causing-DISEASE\n1\t\t1\t\t1\tDISEASE-and-DISEASE\n\nlabel.dat\n\n1\t\t0\t\tcancer\n",
    ),
    ("node.dat", "0\tflu\t1\t0.1,0.2\n1\tp53\t0\t0.3,0.4\n2\tcold\t1\t0.5,0.6\n3\tgout\t1\t0.7,0.8\n"),
    ("link.dat", "1\t0\t0\t5\n0\t2\t1\t2\n"),
    ("link.dat.test", "0\t3\t1\n3\t0\t1\n2\t3\t0\n"),
    ("label.dat", "0\tflu\t1\t0\n"),
];

pub fn code_of_text(json: &str) -> String {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 6);
    format!("1.{}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packed))
}
