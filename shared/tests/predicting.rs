//! Reading a new graph as a run read its own.

use graphmoot_core::dataset::Dataset;
use graphmoot_core::import::{Columns, read_folder};

use crate::samples::InMemory;

/// The nodes, read for a run that had a column `text` and no features.
fn read_as_before(nodes: &str) -> Dataset {
    let usual = Columns::default();
    let import = |nodes| read_folder(&InMemory(&[("nodes.csv", nodes), ("edges.csv", "source,target\na,b\n")]), &usual);
    let (earlier, _, before) = import("id,text\na,cats\nb,dogs\n").unwrap().into_dataset("old", &usual).unwrap();
    let imported = import(nodes).unwrap();
    let (columns, _) = imported.columns_as_before(&usual, Some(&before), &earlier);
    imported.into_dataset("new", &columns).unwrap().0
}

#[test]
fn numbers_do_not_pass_for_the_text_that_a_run_read() {
    for nodes in ["id,features\na,1 2\nb,3 4\n", "id,f0,f1\na,1,2\nb,3,4\n", "id,age,size\na,1e-05,NaN\nb,3,4\n"] {
        assert!(!read_as_before(nodes).has_any_word(), "{nodes}");
    }
    let renamed = read_as_before("id,title,features\na,cats,1 2\nb,,3 4\n");
    assert!(renamed.has_any_word());
    assert_eq!(renamed.nodes[0].text, "cats");
}
