//! A teacher sets exercises, students hand in, and the teacher gathers the results, all on the static site.

use fantoccini::Locator;
use graphmoot_core::learn::{ExerciseSet, HandIn};

use crate::support::browser::Browser;
use crate::support::site::Site;

/// Whether any printed exercise's matrix sticks out of its box, once it is laid out as on paper.
const OVERFLOWS: &str = "document.querySelector('main').style.width = '718px';
    return [...document.querySelectorAll('.printed table')].some(table =>
        table.getBoundingClientRect().right > table.closest('.printed').getBoundingClientRect().right)";

#[tokio::test]
async fn a_set_goes_out_as_a_link_and_on_paper_and_comes_back_as_a_table() {
    let site = Site::serve().await;
    let browser = Browser::open(&site.page("teach")).await;
    browser.fill("Title", "<i>Week</i> 3").await;
    browser.fill("Variants", "120").await;
    browser.wait_for("main", "Variants: the limit is 100, so 120 became 100.").await;
    browser.fill("Variants", "4").await;
    browser.fill("Its title (optional)", "Closing <i>junctions</i>").await;
    browser.choose("Graph", "directed, weighted").await;
    browser.fill("Operations", "9").await;
    browser.choose("Kind", "remove node").await;
    browser.wait_for(".problem", "Exercise 1: A graph of 5 nodes cannot take 9 such operations").await;
    browser.fill("Operations", "2").await;
    browser.choose("Question", "Number of nodes").await;
    browser.click_on(Locator::Css("input[type=checkbox]")).await;
    browser.click("Playground").await;
    browser.click("Add to an exercise set").await;
    browser.wait_for("fieldset", "The same in every variant").await;
    // Neither the masthead's link nor Back leads to the set as it was before.
    browser.click("Playground").await;
    browser.click("Teach").await;
    browser.wait_for("fieldset", "The same in every variant").await;
    browser.script("history.go(-4)").await;
    browser.wait_for("fieldset", "The same in every variant").await;
    browser.click("Add an exercise").await;
    let change_last = "const fields = [...document.querySelectorAll('fieldset')].pop();
        const question = [...fields.querySelectorAll('label')].find(label => label.firstChild.textContent == 'Question').control;
        const nodes = fields.querySelector('[type=number]');
        question.value = 'The whole graph';
        question.dispatchEvent(new Event('change', {bubbles: true}));
        nodes.value = 15;
        nodes.dispatchEvent(new Event('change', {bubbles: true}))";
    browser.script(change_last).await;
    browser.click("Answer key").await;
    browser.wait_for(".printed th", "14").await;
    assert_eq!(browser.script(OVERFLOWS).await, false);
    browser.visit(&site.page("teach")).await;
    browser.click_on(Locator::XPath("(//button[normalize-space()='Remove'])[5]")).await;
    browser.click("Save as Moodle XML").await;
    let xml = String::from_utf8(browser.downloaded("moodle-questions.xml").await).unwrap();
    assert_eq!(xml.matches("<questiontext").count(), 3 * 4 + 1);
    browser.check_layout("teach").await;
    browser.wait_for(".note", "This address works only on this machine").await;
    let link = browser.value("input[readonly]").await;
    let set = ExerciseSet::from_student_code(link.rsplit('/').next().unwrap()).unwrap();
    assert_eq!((set.title.as_str(), set.exercises.len(), set.is_practice), ("<i>Week</i> 3", 4, true));

    browser.click("Sheets to print").await;
    browser.wait_for("h2", "<i>Week</i> 3, variant 4").await;
    assert_eq!([browser.texts(".printed").await.len(), browser.texts(".right-answer, main i").await.len()], [16, 0]);
    browser.check_layout("sheets").await;
    browser.click("Back to the set").await;
    browser.click("Answer key").await;
    browser.wait_for("h2", "Key: ").await;
    assert_eq!(browser.texts(".printed:first-child .right-answer").await, ["3"; 4]);
    browser.check_layout("key").await;
    for page in ["key", "teach"] {
        browser.visit(&link.replace("#/exercises/", &format!("#/{page}/"))).await;
        browser.wait_for(".problem", "This is a students' link.").await;
    }

    let begin = async |name: &str, count: &str| {
        browser.fill("Your name", name).await;
        browser.click("Begin").await;
        browser.wait_for("main", &format!("{name}, variant {}", set.variant_for(name))).await;
        browser.fill("Your answer: a number", count).await;
    };
    browser.visit(&link).await;
    begin("Zoë", "3").await;
    let posed = &set.problems(set.variant_for("Zoë")).unwrap()[1];
    let trace = posed.solve().unwrap();
    let typed = "Or type the matrix";
    browser.fill(typed, &posed.write_graph(&trace.end)).await;
    // Neither a new title nor another way of typing "ë" loses her work.
    let retitled = ExerciseSet { title: "Week three".to_owned(), ..set.clone() };
    browser.visit(&site.page(&format!("exercises/{}", retitled.to_student_code()))).await;
    browser.click("I am someone else").await;
    browser.fill("Your name", "Zoe\u{308}").await;
    browser.click("Begin").await;
    browser.wait_for("main", "You have answered 2 of 4").await;
    browser.wait_for("h2", "Exercise 1: Closing <i>junctions</i>").await;
    browser.check_layout("exercises").await;
    browser.click("Save the result file").await;
    let file = browser.downloaded("graphmoot-Zoë.txt").await;
    browser.click("I am someone else").await;
    begin("=Bo<b>", "9").await;
    browser.click("Check").await;
    browser.wait_for(".feedback", "9 is too many.").await;
    let code = browser.value("#hand-in").await;

    browser.visit(&site.page("class")).await;
    browser
        .drop_files(&[("a.txt", &file), ("again.txt", &file), ("cut.txt", &file[..200]), ("photo.png", b"\x89PNG")])
        .await;
    browser.wait_for("main", "Added 1 result. 1 already here.").await;
    let troubles = browser.texts(".problem").await;
    assert!(troubles[0].starts_with("Code 1 in cut.txt is damaged"), "{troubles:?}");
    assert!(troubles[1].contains("photo.png"), "{troubles:?}");
    browser.fill("Or paste their codes, with any text around them", &format!("Here is mine: {code} Bye")).await;
    browser.click("Add the codes").await;
    browser.visit(&site.page("class")).await;
    assert_eq!(browser.texts(".class tbody :is(th, td:nth-child(4))").await, ["=Bo<b> ", "0 of 4", "Zoë ", "2 of 4"]);
    browser.wait_for(".mistakes li", "Gave no readable answer2 of 2").await;
    browser.click("✗ Another wrong answer (1 check)").await;
    browser.wait_for(".class .reply", "9 is too many.").await;
    browser.check_layout("class").await;
    browser.click("Save as CSV").await;
    let csv = String::from_utf8(browser.downloaded("class.csv").await).unwrap();
    assert!(csv.contains(&format!("\n'=Bo<b>,{},0,4,0,wrong_answer,1,", set.variant_for("=Bo<b>"))), "{csv}");
    assert!(csv.starts_with("\u{feff}name,"), "{csv}");
    browser.click("SVG").await;
    let figure = String::from_utf8(browser.downloaded("the-commonest-mistakes.svg").await).unwrap();
    assert!(figure.contains("1 of 2"), "{figure}");
    browser.click("Remove all").await;
    browser.click("Put back").await;
    browser.wait_for("h2", "2 results").await;

    // Another tab adds a namesake with the same answers, and this tab then changes the class without having heard of it.
    let mut namesake = HandIn::find_all(&code).remove(0).unwrap();
    namesake.attempt = "another".to_owned();
    browser.script(&format!("localStorage['graphmoot.1.class'] += '{}'", namesake.to_text())).await;
    browser.click("Remove").await;
    browser.click("Put back").await;
    browser.wait_for("h2", "3 results").await;
    browser.wait_for(".class tbody th", "name repeated").await;

    browser.visit(&link[..link.len() - 5]).await;
    browser.wait_for(".problem", "This link is damaged").await;

    // The class file brings everything back to a browser that has been erased.
    browser.visit(&site.page("teach")).await;
    browser.fill("Title", "Week 4").await;
    browser.wait_for("#unsaved", "Unsaved: 1 set and 3 results").await;
    browser.click("Save the class file").await;
    browser.wait_for("#unsaved", "All saved").await;
    let today = browser.script("return new Date().toISOString().slice(0, 10)").await;
    let class_file = browser.downloaded(&format!("graphmoot-class-{}.txt", today.as_str().unwrap())).await;
    browser.script("localStorage.clear()").await;
    browser.visit(&site.page("class")).await;
    browser.drop_files(&[("class.txt", &class_file)]).await;
    browser.wait_for("main", "Added 1 set and 3 results.").await;
    browser.wait_for("h2", "Week 4: 3 results").await;
    browser.wait_for("#unsaved", "All saved").await;
}
