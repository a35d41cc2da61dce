//! Which of several files is read as what, and what is said while their columns are being chosen.

use graphmoot_core::api::{Upload, UploadedFile};
use graphmoot_core::import::FileRole::{ClassDescriptions, Edges, Graph, Nodes, Pairs};
use graphmoot_core::import::{Columns, FileRole, Folder, ImportError, Sample, file_roles, read_folder};

use crate::folders::load_with;
use crate::samples::{Files, InMemory};

const NODES: &str = "id,title,label\n1,one,a\n2,two,b\n";
const MORE_NODES: &str = "id,title,label\n1,one,a\n2,two,b\n3,three,a\n";
const EDGES: &str = "source,target\n1,2\n";

struct WithRoles<'a>(InMemory<'a>, &'a [(&'a str, FileRole)]);

impl Folder for WithRoles<'_> {
    fn title(&self) -> String {
        self.0.title()
    }

    fn paths(&self) -> Vec<String> {
        self.0.paths()
    }

    fn read(&self, path: &str) -> Result<(String, Vec<u8>), ImportError> {
        self.0.read(path)
    }

    fn chosen_role(&self, path: &str) -> Option<FileRole> {
        self.1.iter().find(|(own, _)| *own == path).map(|&(_, role)| role)
    }
}

/// Checks the roles, and returns the number of nodes if the files can be read.
fn read_as(files: Files, chosen: &[(&str, FileRole)], expected: &[(&str, FileRole)]) -> Option<usize> {
    let folder = WithRoles(InMemory(files), chosen);
    let expected: Vec<_> = expected.iter().map(|&(path, role)| (path.to_owned(), role)).collect();
    assert_eq!(file_roles(&folder, &Columns::default()), expected);
    Some(read_folder(&folder, &Columns::default()).ok()?.nodes.len())
}

#[test]
fn a_chosen_role_counts_for_more_than_a_name() {
    let files: Files = &[("nodes.csv", NODES), ("mended.dat", MORE_NODES), ("edges.csv", EDGES)];
    let by_name = [("nodes.csv", Nodes), ("edges.csv", Edges)];
    assert_eq!(read_as(files, &[], &by_name), Some(2));
    let mended = ("mended.dat", Nodes);
    assert_eq!(read_as(files, &[mended], &[mended, ("edges.csv", Edges)]), Some(3));
    assert_eq!(read_as(files, &[("edges.csv", Graph)], &[("edges.csv", Graph)]), Some(2));

    let misnamed: Files = &[("nodes.csv", EDGES), ("edges.csv", MORE_NODES)];
    let swapped = [("edges.csv", Nodes), ("nodes.csv", Edges)];
    assert_eq!(read_as(misnamed, &swapped[..1], &swapped), Some(3));

    let four: Files = &[("a.csv", NODES), ("b.csv", EDGES), ("c.csv", EDGES), ("d.csv", "label,description\na,An a\n")];
    let all = [("a.csv", Nodes), ("b.csv", Edges), ("c.csv", Pairs), ("d.csv", ClassDescriptions)];
    assert_eq!(read_as(four, &all, &all), Some(2));
    assert_eq!(read_as(four, &all[..1], &all[..1]), None);
}

#[test]
fn a_mended_copy_takes_the_place_and_the_role_of_its_original() {
    let file = |name: &str| UploadedFile { name: name.to_owned(), id: name.to_owned(), role: None };
    let tables = [("pairs.csv".to_owned(), Pairs), ("edges.csv".to_owned(), Edges)];
    let start = Upload { files: vec![file("pairs.csv"), file("edges.csv")], ..Upload::default() };
    for copy in ["pairs (1).csv", "pairs(12).csv", "Pairs - Copy.csv", "pairs copy.xlsx"] {
        let mut upload = start.clone();
        assert_eq!(upload.add(file(copy), &tables), Some(file("pairs.csv")));
        assert_eq!(upload.files, [UploadedFile { role: Some(Pairs), ..file(copy) }, file("edges.csv")]);
    }
    assert_eq!(start.clone().add(file("pairs (old).csv"), &tables), None);
}

#[test]
fn an_error_names_the_column_that_is_to_be_chosen() {
    let files: Files = &[("a.csv", "von,nach\n1,2\n"), ("b.csv", "Nr,Titel,Sparte\n1,Eins,A\n2,Zwei,B\n")];
    let error = |columns: &Columns| load_with(files, columns).unwrap_err();
    let name = |name: &str| Some(name.to_owned());
    let mut columns = Columns::default();
    assert!(
        error(&columns).starts_with("b.csv, line 1: no column is called `id`, so choose the id"),
        "{}",
        error(&columns)
    );
    columns.id = name("Titel");
    columns.source = name("von");
    assert!(error(&columns).starts_with("a.csv, line 1: no column is called `target`"), "{}", error(&columns));
    columns.target = name("nach");
    assert!(error(&columns).contains("\"1\" is not in the nodes' id column \"Titel\""), "{}", error(&columns));
    columns.id = name("Nr");
    columns.label = name("Nr");
    assert!(error(&columns).starts_with("\"Nr\" is the id, so"), "{}", error(&columns));

    let [nodes, edges] = Sample::of_tables(&InMemory(files), &columns).unwrap();
    let mut stale = Columns { split: name("gone"), text: Some(vec!["gone".to_owned()]), ..columns.clone() };
    stale.keep_those_in(&nodes, &edges);
    assert_eq!(stale, columns);
}
