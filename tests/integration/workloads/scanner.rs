//! In these samples, `no` marks text that must not be taken for an identifier.

use internlab::workload::{LANGUAGES, Language, ReadOptions};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{assert_refused, names, read};

fn language(name: &str) -> ReadOptions {
    ReadOptions { language: Some(Language::named(name).unwrap()), ..ReadOptions::default() }
}

#[track_caller]
fn assert_scans(name: &str, source: &str, wanted: &str) {
    for source in [source.to_owned(), source.replace('\n', "\r\n")] {
        assert_eq!(names(&read(&language(name), source)).join(" "), wanted);
    }
}

#[test]
fn rust() {
    let source = r####"
        fn f<'a>(x: &'a u8) /* no /* no */ no */ { // no
            g('"', '\'', b'x', 'é', "no \" no
            no", r"no\", br##"no "# no"##, c"no", r#type, 0xFFu8, 1.0e5f32, 1.max(t.0.y), 0..end)
        }"####;
    assert_scans("rust", source, "fn f a x a u8 g type max t y end");
}

#[test]
fn c_and_cpp() {
    let source = r#"
        #include <no/no.h>
        # include "no.h"
        #error no isn't no
        #define A(x) #x /* no /* no */ b
        c(1'000'000, L"no", u8'"', R"tag(no )" no)tag", 1.f, 2.e-3, "no\
        no", d$e);"#;
    assert_scans("c++", source, "include include error define A x x b c d$e");
}

#[test]
fn csharp() {
    let source = r#"
        #region no no
        var @class = @"no\" + @"no "" no
        no" + $"no {a.B("no"):no} {{no}} {(c ? d : e)}" + $@"no\{f}" + """
        no "" no
        """ + "" + g;"#;
    assert_scans("c#", source, "region var class a B c d e f g");
}

#[test]
fn java_and_go() {
    assert_scans("java", "a$1 = \"\"\"\n no \"no\" \\\"\"\" no\"\"\" + '\"' + b; // no", "a$1 b");
    assert_scans("go", "a := `no\\` + `no\nno` + '`' + b /* no */", "a b");
}

#[test]
fn javascript_and_typescript() {
    let source = r#"#!/no/no
        $a = b / c / d; e = /no["'/]\/no/gi; f = g! / h / i++ / j;
        return /no/.k(`no ${l({m: `no ${n}`}) ? o : p} \${no}
        no`, <q r='no'>{s}</q>, <t />, u);"#;
    assert_scans("ts", source, "$a b c d e f g h i j return k l m n o p q r s q t u");
}

#[test]
fn python() {
    let source = r#"
def a(): # no
    '''no ' no
    no'''
    return Rb"no\"no", f"no {b['no']!r:>{c}no} {{no}} {d != e} {f:#x}", g if'no'else h, '{no}'"#;
    assert_scans("python", source, "def a return b c d e f g if else h");
}

#[test]
fn gdscript_and_scenes() {
    let script = "@onready var a = $B/C # no\nd(&\"no\", ^'no', r\"no\", \"\"\"no\"no\"\"\")";
    assert_scans("gdscript", script, "onready var a B C d");
    let scene = r#"; no
[node name="Hero" type="Area2D" parent="World/Units"]
text = "no
no"
target = NodePath("../Camera:zoom")
animation = &"idle""#;
    let wanted = "node name Hero type Area2D parent World Units text target NodePath Camera zoom \
        animation idle";
    assert_scans("tscn", scene, wanted);
}

#[test]
fn unicode_identifiers_are_kept_whole() {
    assert_scans("python", "größe = 名前×e\u{301}2\u{a0}→ x", "größe 名前 e\u{301}2 x");
}

#[test]
fn bad_bytes_matter_only_in_code() {
    assert_eq!(names(&read(&language("c"), b"// caf\xe9\na = \"\xe9\";")), ["a"]);
    assert_refused(language("c").read_stream(&b"a;\ncaf\xe9 = 1;"[..]), "line 2");
}

#[test]
fn deep_nesting_needs_no_stack() {
    assert_eq!(read(&language("js"), "`${a".repeat(100_000)).len(), 100_000);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn broken_source_gives_only_pieces_of_itself(source in r#"[rRfbu8"'`#$@\\/*{}()\[:!&é名 \n]{0,24}"#) {
        for language in LANGUAGES {
            let options = ReadOptions { language: Some(language), ..ReadOptions::default() };
            if let Ok(reading) = options.read_stream(source.as_bytes()) {
                prop_assert!(reading.workload.names().all(|n| !n.is_empty() && source.contains(n)));
            }
        }
    }
}
