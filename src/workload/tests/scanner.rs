//! In these samples, `no` marks text that must not be taken for an identifier.

use super::{assert_refused, names, read};
use crate::workload::{Language, ReadOptions};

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
fn jsx_text_is_not_code() {
    let source = r#"a = <B.C d-e="no's" {...f} /* no */>no's // no {g /* no */} `no "no
        <>no/*<h i={<j/>} />{k.l(m => <n>no (no</n>)}</></B.C> / o < p;
        q = <R<S> t='no\' />; const u = <V,>(w: V) => w < x;"#;
    assert_scans("tsx", source, "a B C d-e f g h i j k l m n n B C o p q R S t const u V w V w x");
}

#[test]
fn a_slash_goes_by_the_last_token() {
    let source = "if (a) /no'/.b(); c = (d) /* no */ / e / f; g.return / h / i; j = {} / k / l
        {} /no'/.m(); n = o // no.\n / p / q; return /* no */ /no`/";
    assert_scans("js", source, "if a b c d e f g return h i j k l m n o p q return");
}

#[test]
fn a_backslash_joins_lines_of_c_anywhere() {
    let source = "// no \\\n no\nin\\\nt a; /\\\n* no *\\ \n/ b\n#pragma mark no's \\\n no\nc";
    assert_scans("c", source, "int a b pragma mark c");
    assert_scans("c", "#if 0\nisn't\n#endif\na", "if isn endif a");
    assert_refused(language("c").read_stream(&b"a \\\n b \\\n\n/* no"[..]), "line 4");
}

#[test]
fn literals_keep_their_suffixes() {
    assert_scans("c++", r#"a("no"_no, 1.5_no, 0x1.p-2f, R"(no)"s, "%"PRId64)"#, "a PRId64");
    assert_scans("python", r"a(1.e5, 1if b else 0x_ff, 1.5.c, rf'\N{d}')", "a if b else c d");
    assert_scans("c#", r#"a("no"u8, 1.5f, $$"""{no} {{b}}""")"#, "a b");
}

#[test]
fn what_is_open_at_the_end_is_refused_with_its_line() {
    for (name, source) in [
        ("rust", "a\nr#\"b\""),
        ("rust", "a\n/* /* */"),
        ("python", "a\n\'\'\'b"),
        ("python", "a\nf'{b"),
        ("go", "a\n`b"),
        ("java", "a\n\"b\nc"),
        ("jsx", "a\nb = <c d>e"),
        ("tscn", "[a]\nb = \"c"),
    ] {
        assert_refused(language(name).read_stream(source.as_bytes()), "line 2: the ");
    }
}

#[test]
fn gdscript_gives_the_strings_that_godot_interns() {
    let script = r#"@onready var a = $B/C # no
d(&"e\u00e9/f", ^'../G:h', %"I", $"J/K", r"no", """no"no""", l %"no", m &&"no", StringName("n"))"#;
    assert_scans("gdscript", script, "onready var a B C d eé/f G h I J K l m StringName n");
}

#[test]
fn a_scene_gives_names_without_its_own_syntax() {
    let scene = r#"; no
[gd_scene load_steps=2 uid="no"]
[sub_resource type="GDScript" id="no"]
script/source = "func a(): b(\"no\", &\"c\") # no
"
[node name="Big Hero" type="Area2D" parent="World/Units" groups=["d", "e"]]
text = "no
[no]"
tracks/0/path = NodePath("../Camera:zoom")
"f g" = {
"no": Vector2(1e-05, inf), "no": [&"idle", ExtResource("no"), true]
}
[connection signal="hit" from="." to="World" method="on_hit"]"#;
    let wanted = "GDScript script/source func a b c Big Hero Area2D World Units d e text \
        tracks/0/path Camera zoom f g idle hit World on_hit";
    assert_scans("tscn", scene, wanted);
}

#[test]
fn unreal_names_are_given_with_their_literals() {
    let source = r#"const FName A::B = TEXT("c"); FName D{"e"}; TArray<FName> F = {"g", TEXT("h")};
        FName("no" + i); FNames("no"); FName j(k, "no");"#;
    let wanted =
        "const FName A B TEXT c FName D e TArray FName F g TEXT h FName i FNames FName j k";
    assert_scans("c++", source, wanted);
}

#[test]
fn a_trailing_byte_that_looks_like_a_backslash_needs_its_encoding() {
    for (encoding, character) in
        [(encoding_rs::SHIFT_JIS, '表'), (encoding_rs::BIG5, '功'), (encoding_rs::GBK, '乗')]
    {
        for source in [format!("a(\"{character}\", b, \"no\");"), format!("a // {character}\nb")] {
            let bytes = encoding.encode(&source).0;
            assert_refused(language("c").read_stream(&bytes[..]), "--encoding");
            let named = ReadOptions { encoding: Some(encoding), ..language("c") };
            assert_eq!(names(&read(&named, &bytes)), ["a", "b"]);
        }
    }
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
    assert_eq!(
        read(&language("js"), "`${a".repeat(100_000) + &"}`".repeat(100_000)).len(),
        100_000
    );
}

#[test]
fn a_comment_may_stand_between_any_two_tokens() {
    assert_scans("c", "# /* no */ include /* no */ <no.h>\na", "include a");
    assert_scans("jsx", "a = </* no */ b>no's</b> + <\n// no\nc>no's</c>", "a b b c c");
    assert_scans("ts", "a /* no */ ! / b / c\n!/no'/.d(); e = ! /no'/", "a b c d e");
}

#[test]
fn a_statement_follows_for_await() {
    assert_scans(
        "js",
        "for await (a of b) /no'/.c(await (d) / e / f)",
        "for await a of b c await d e f",
    );
}

#[test]
fn a_rust_string_keeps_its_suffix() {
    assert_scans("rust", r##"a!("no"no, r#"no"#no, r"no"no, r#b)"##, "a b");
}

#[test]
fn a_typed_gdscript_variable_interns_only_its_own_value() {
    let script = r#"var a: StringName = "b" # no
var c: NodePath
d("no")
var e: Array[StringName] = ["f", "g"]
var h: StringName = "no" + i
var j: NodePath = "K/L""#;
    let wanted = "var a StringName b var c NodePath d var e Array StringName f g \
        var h StringName i var j NodePath K L";
    assert_scans("gdscript", script, wanted);
}

#[test]
fn an_unreal_literal_may_be_wrapped_or_in_pieces() {
    let source =
        r#"FName(TEXT ("a")); FName(TEXTVIEW("b")); FName(TEXT("c" "d")); FName("no" "no" + e)"#;
    assert_scans("c++", source, "FName TEXT a FName TEXTVIEW b FName TEXT cd FName e");
}

#[test]
fn each_variable_of_an_unreal_declaration_gives_its_literal() {
    for (source, wanted) in [
        (r#"FName a("b"), c("d"), e{TEXT("f")};"#, "FName a b c d e TEXT f"),
        (r#"FName a = "b", c, d(e, "no,"), f = "g";"#, "FName a b c d e f g"),
        (r#"FName a = FName("b"), c("no" + d), e[] = {"f", "g"};"#, "FName a FName b c d e f g"),
        (r#"a(FName("b"), c("no"));"#, "a FName b c"),
        (r#"void a(FName b = "c", FString d = "no");"#, "void a FName b c FString d"),
        (r#"FName a() {} B::B() : c(1), d("no") {}"#, "FName a B B c d"),
    ] {
        assert_scans("c++", source, wanted);
    }
}

#[test]
fn a_slash_divides_after_a_cast_and_after_a_function_or_class_that_is_a_value() {
    for (source, wanted) in [
        ("a as B<C> / d / e", "a as B C d e"),
        ("a satisfies B | C.D<E<() => F>, 'no'> / g / h", "a satisfies B C D E F g h"),
        ("a as { b: C } / d / e", "a as b C d e"),
        ("a = function () {} / b / c", "a function b c"),
        ("a(async function* b({ c }): D { {} /no'/ } / e / f)", "a async function b c D e f"),
        ("a = class extends B {} / c / d", "a class extends B c d"),
    ] {
        assert_scans("ts", source, wanted);
    }
}

#[test]
fn a_slash_opens_a_regular_expression_after_a_comparison_or_a_declaration() {
    for (source, wanted) in [
        ("a(b as C < d, () => /no'/); if (e < f && g > /no'/.h) i", "a b as C d if e f g h i"),
        ("a = 1 // no =\n/** no */ async function b() {} /no'/.c()", "a async function b c"),
        ("a = { b, class: 1 }; { if (c) {} /no'/ } class D {} /no'/", "a b class if c class D"),
        ("a = classes; {} /no'/", "a classes"),
    ] {
        assert_scans("ts", source, wanted);
    }
}

#[test]
fn an_escape_in_an_identifier_stands_for_its_character() {
    assert_scans("js", r"\u0061b = caf\u00e9 + é\u{1d4b3}x + c\u0024", "ab café é𝒳x c$");
    for language in ["c++", "c#"] {
        assert_scans(language, r"caf\u00e9 + \U000000e9t", "café ét");
    }
    assert_scans("java", r"caf\u00e9s", "cafés");
    assert_scans("c", "#if 0\nc\\users\n#endif", "if c users endif");
}
