//! The page in a browser. These tests need `chromium` on `PATH`, or its path in `CHROMIUM`.

use internlab::results::Run;
use serde_json::json;

use super::chromium::Browser;
use super::page::hostile;
use super::sample::*;

const ENTER: (&str, u8, &str) = ("Enter", 13, "\r");
const TAB: (&str, u8, &str) = ("Tab", 9, "");
const DOWN: (&str, u8, &str) = ("ArrowDown", 40, "");

/// `hare` wins, except on `beta`; `snail` frees names.
fn sample() -> Run {
    let run = scaled(without(steady(), "leveret"), 2.5, |row| {
        row.strategy == "hare" && row.workload == "beta"
    });
    with_releases(run, &[("hare", 6.0, 15e3), ("snail", 20.0, 5.2e3)])
}

/// Opens the page of `run`, moved away from its folder as if it had been sent alone.
fn visit(run: Run, width: u32, test: impl FnOnce(&mut Browser, &str, &Saved)) {
    let (saved, elsewhere) = (Saved::new(run), tempfile::tempdir().unwrap());
    saved.report(&[]);
    let page = elsewhere.path().join("index.html");
    std::fs::copy(saved.file("index.html"), &page).unwrap();
    let (mut browser, url) = (Browser::start(), format!("file://{}", page.display()));
    browser.open(&url, width);
    test(&mut browser, &url, &saved);
    browser.assert_quiet(&url);
}

fn choose(browser: &mut Browser, menu: &str, value: &str) {
    browser.evaluate(&format!(
        "form.{menu}.value = '{value}'; form.dispatchEvent(new Event('change'))"
    ));
}

/// Whether every visible element that matches lies within the window's width, and there is one.
fn fits_across(browser: &mut Browser, selector: &str) -> bool {
    let boxes = format!(
        "all('{selector}').filter(it => it.checkVisibility()).map(it => it.getBoundingClientRect())"
    );
    browser.evaluate(&format!(
        "{boxes}.length > 0 && {boxes}.every(box => box.left >= 0 && box.right <= innerWidth)"
    )) == true
}

#[test]
#[ignore = "needs Chromium"]
fn the_menus_change_the_recommendation_and_the_url_brings_the_view_back() {
    visit(sample(), 1300, |browser, _, _| {
        let bottoms = "all('.advice, .standings').map(it => it.getBoundingClientRect().bottom)";
        assert_eq!(browser.evaluate(&format!("Math.max(...{bottoms}) < innerHeight")), true);
        assert!(fits_across(browser, ".view td"));
        assert_eq!(browser.shown(".advice h2"), ["Use hare (DefaultInterner)"]);
        for (menu, value, verdict) in [
            ("unused", "must be freed", "Use snail"),
            ("unused", "", "Use hare (DefaultInterner)"),
            ("threads", "1", "Use solo"),
            ("threads", "2", "Use hare (DefaultInterner)"),
            ("pattern", "lexer", "Use hare (DefaultInterner)"),
            ("workload", "beta", "Use fox"),
        ] {
            choose(browser, menu, value);
            assert_eq!(browser.shown(".advice h2"), [verdict], "{menu} {value}");
        }
        assert_eq!(browser.shown("#replay-patterns svg").len(), 1);
        assert!(browser.shown(".unchosen").is_empty());
        browser.click("#latency-frame summary a");
        let url = browser.evaluate("location.href").as_str().unwrap().to_owned();
        assert!(url.ends_with("?workload=beta&threads=2&pattern=lexer#latency-frame"), "{url}");

        browser.open("data:,", 1300);
        browser.open(&url, 1300);
        assert_eq!(browser.shown(".advice h2"), ["Use fox"]);
        assert_eq!(browser.shown("#latency-frame svg").len(), 1);
        assert_eq!(
            browser.evaluate(
                "scrollY > 0 && document.querySelector('nav').getBoundingClientRect().top >= 0"
            ),
            true
        );
    });
}

#[test]
#[ignore = "needs Chromium"]
fn chosen_contestants_are_shown_together_and_an_empty_chart_says_why() {
    visit(sample(), 1300, |browser, url, _| {
        let lines = |browser: &mut Browser| browser.shown("#latency-pauses g[data-s] text");
        let height = |browser: &mut Browser| {
            browser.evaluate("document.querySelector('#replay-patterns svg').clientHeight").as_f64()
        };
        let (featured, full_height) = (lines(browser), height(browser));
        assert_eq!(featured, ["hare", "fox", "snail"]);
        browser.click("form summary");
        for name in ["mole", "solo"] {
            browser.click(&format!("input[value={name}]"));
        }
        assert_eq!(lines(browser), ["solo ‡", "mole"]);
        assert_eq!(browser.shown(".standings td:nth-child(2)"), ["mole"]);
        assert_eq!(browser.shown(".chosen").len(), 1);
        // No hidden line pushes a label away from the end of its own.
        let leaders = "all('#latency-pauses .panels + .panels g[data-s]:not([hidden]) > polyline:last-of-type')";
        let rises = format!("{leaders}.map(({{ points }}) => points[1].y - points[0].y)");
        assert_eq!(browser.evaluate(&rises), json!([0, 0]));
        assert!(height(browser) < full_height);
        browser.click("form > button");
        assert_eq!((lines(browser), height(browser)), (featured, full_height));

        browser.open(&format!("{url}?contestant=nothing"), 1300);
        assert_eq!(
            browser.shown("#latency-pauses figure > .empty"),
            ["This chart has no measurement of contestant nothing."]
        );
        let after =
            "getComputedStyle(document.querySelector('.standings .scroll'), '::after').content";
        assert_says(browser.evaluate(after).as_str().unwrap(), &["No row of this table"]);
    });
}

#[test]
#[ignore = "needs Chromium"]
fn marks_show_their_values_and_the_rows_and_charts_can_be_saved() {
    let mut run = sample();
    run.rows[0].note = "a \"note\", on\ntwo lines, é".into();
    visit(run, 1300, |browser, _, saved| {
        browser.hover("#speed-against-memory g[data-s=mole] circle");
        assert_says(&browser.shown("#tip").concat(), &["mole: 16.", "; 30 bytes per name"]);

        assert_eq!(
            browser.download("[data-rows]", "results.csv"),
            saved.read("results.csv").as_bytes()
        );
        let svg = browser.download("#latency-pauses [data-save=svg]", "latency-pauses.svg");
        assert_says(
            &String::from_utf8(svg).unwrap(),
            &["http://www.w3.org/2000/svg", "How long can one call", ">fox<", "Abacus"],
        );
        let png = browser.download("#latency-pauses [data-save=png]", "latency-pauses.png");
        assert!(png.starts_with(b"\x89PNG") && png.len() > 10_000);
    });
}

#[test]
#[ignore = "needs Chromium"]
fn the_keyboard_reaches_the_menus_the_sorting_and_the_folds() {
    visit(sample(), 1300, |browser, _, _| {
        let tab_to = |browser: &mut Browser, selector: &str| {
            let is_there = (0..100).any(|_| {
                browser.press(TAB);
                browser.evaluate(&format!("document.activeElement.matches('{selector}')")) == true
            });
            assert!(is_there, "{selector}");
        };
        tab_to(browser, "[name=threads]");
        browser.press(DOWN);
        assert_eq!(browser.shown(".advice h2"), ["Use solo"]);
        tab_to(browser, ".standings th:last-child button");
        for first in ["fox", "hare"] {
            browser.press(ENTER);
            assert_eq!(browser.shown(".standings td:nth-child(2)")[0], first);
        }
        tab_to(browser, "#ranking > summary");
        assert!(browser.shown("#ranking svg").is_empty());
        browser.press(ENTER);
        assert_eq!(browser.shown("#ranking svg").len(), 1);
    });
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_suits_a_phone_a_dark_screen_and_paper() {
    visit(sample(), 380, |browser, url, _| {
        assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
        assert_eq!(browser.shown(".standings th").len(), 5);
        assert!(fits_across(browser, ".view td, .large svg"));

        let style = |browser: &mut Browser, selector, property| {
            browser.evaluate(&format!(
                "getComputedStyle(document.querySelector('{selector}')).{property}"
            ))
        };
        let dark = json!([{ "name": "prefers-color-scheme", "value": "dark" }]);
        browser.call("Emulation.setEmulatedMedia", json!({ "features": dark }));
        assert_eq!(style(browser, "body", "backgroundColor"), "rgb(23, 25, 28)");
        assert_ne!(style(browser, "svg", "filter"), "none");

        browser.call("Emulation.setEmulatedMedia", json!({ "media": "print", "features": dark }));
        browser.open(url, 720);
        browser.evaluate("all('details').forEach(fold => fold.open = true)");
        assert_eq!(style(browser, "body", "backgroundColor"), "rgb(255, 255, 255)");
        assert_eq!(style(browser, "td[style]", "printColorAdjust"), "exact");
        assert_eq!(
            browser.evaluate(
                "all('.scroll').every(it => getComputedStyle(it).overflowY === 'visible')"
            ),
            true
        );
        assert!(fits_across(browser, "table, svg"));
    });
}

#[test]
#[ignore = "needs Chromium"]
fn hostile_labels_stay_text_and_the_page_reads_without_its_script() {
    visit(hostile(), 1300, |browser, url, _| {
        browser
            .evaluate("form.workload.selectedIndex = 2; form.dispatchEvent(new Event('change'))");
        assert_says(&browser.shown(".view").concat(), &["<script>alert(1)</script>"]);

        browser.call("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
        browser.open(url, 1300);
        assert!(browser.shown("form, .scripted").is_empty());
        assert!(browser.shown(".standings tr").len() > 4 && browser.shown("svg").len() > 3);
    });
}
