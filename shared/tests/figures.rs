//! Figures as files: they stand alone, keep users' text as text, and stay of a size that opens.

use graphmoot_core::chart::{Curve, GraphPicture, Plot, Stroke, heat_map_svg};
use graphmoot_core::graph::NodeId;
use graphmoot_core::wording::csv_text;

#[test]
fn a_heat_map_is_on_white_and_holds_any_class_name_as_text() {
    let name = "<b>é\u{1}&";
    let rows = [["true", name, "b"], [name, "7", "0"], ["b", "1", "3"]].map(|row| row.map(str::to_owned).to_vec());
    let svg = heat_map_svg("Confusion", &rows);
    assert_eq!(svg.matches("&lt;b&gt;é&amp;").count(), 2, "{svg}");
    assert!(svg.lines().nth(1).unwrap().contains("fill=\"#FFFFFF\""), "{svg}");
    assert_eq!(svg.matches("fill=\"#0072B2\"").count(), 3, "{svg}");
}

#[test]
fn a_plots_numbers_have_a_row_for_each_point() {
    let curves = vec![Curve { name: "Loss", stroke: Stroke::Line, points: vec![(1.0, 0.5), (2.0, 0.25)] }];
    let plot = Plot { title: "GCN".to_owned(), axes: ["Epoch".to_owned(), String::new()], is_of_shares: false, curves };
    assert_eq!(csv_text(plot.numbers()), "Curve,Epoch,Value\nLoss,1,0.5\nLoss,2,0.25\n");
}

#[test]
fn a_large_graphs_picture_is_thinned_and_says_so() {
    let picture = GraphPicture {
        title: "large".to_owned(),
        layout: &vec![[0.5, 0.5]; 60_000],
        edges: &[[NodeId(0), NodeId(1)]],
        colours: &vec![[1, 2, 3, 255]; 60_000],
        legend: Vec::new(),
    };
    let svg = picture.svg();
    assert!(svg.contains("Nodes: 30,000 of 60,000. Edges: 1."));
    assert_eq!(svg.matches("<circle").count(), 30_000);
}
