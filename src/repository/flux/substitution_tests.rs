//! Each expected value that involves no stand-in is what Flux's own envsubst and YAML libraries give.

use super::{envsubst::*, substitution::*};
use crate::manifest::{Limits, Node, Place, Text, Value};

fn lookup(name: &str) -> Variable {
    Variable::Set(String::from(match name {
        "A" => "abcabc",
        "EMPTY" => "",
        "PATH" => "a/b.c/d.e",
        "ACCENT" => "Éé x",
        "TWO" => "2\n",
        "PAIR" => "a: b",
        "QUOTE" => "\"",
        "APOSTROPHE" => "it's",
        "COMMENT" => "a #b",
        "ESCAPE" => r"a\tb",
        "LIST" => "[1, yes]",
        "SECRET" => return Variable::Secret("123".into()),
        "UNKNOWN" => return Variable::Unknown("456".into()),
        _ => return Variable::Unset,
    }))
}

fn tree(yaml: &str) -> Node<'static> {
    Text::new(yaml).documents(Limits::default()).next().unwrap().ok().unwrap().into_owned()
}

fn shown(node: &Node) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match &node.value {
        Value::Null => "null".into(),
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::Float(value) => value.to_string(),
        Value::String(text) => format!("{text:?}"),
        Value::List(items) => format!("[{}]", joined(items.iter().map(shown).collect())),
        Value::Map(entries) => {
            joined(entries.iter().map(|entry| format!("{}: {}", entry.key, shown(&entry.node))).collect())
        }
    }
}

#[test]
fn expressions() {
    let cases = [
        ("$A $${A} $$${A}", Some("$A ${A} $abcabc")),
        ("${UNSET}|${#UNSET}|${#ACCENT}", Some("|0|6")),
        ("${EMPTY=d} ${UNSET:?d} ${UNSET:+d} ${A:+d}", Some("d d d abcabc")),
        ("${UNSET:-x${A}y} ${UNSET:-a$$b}", Some("xabcabcy a$$b")),
        ("${A^} ${A^^} ${ACCENT,} ${A^,}", Some("Abcabc ABCABC éé x abcabc")),
        ("${A:${TWO}} ${A:1:2} ${A:1:-2} ${A: -2} ${A:9}", Some("cabc bc bca abcabc ")),
        ("${A#*b} ${A##*b} ${A#*} ${PATH%/*} ${PATH%%/*}", Some("cabc c bcabc a/b.c a")),
        ("${A#[a-c]} ${A%[a-c]} ${A#[}", Some("bcabc abcabc abcabc")),
        (r"${A/b/X} ${A//b/} ${A/b*/X} ${PATH//\//-}", Some("aXcabc acac abcabc a-b.c-d.e")),
        ("${A/#a/X} ${A/%c/X} ${A/#a/}", Some("Xbcabc abcabX abcabc")),
        ("${SECRET:-d} ${SECRET:0:1} ${UNKNOWN:-d} ${#UNKNOWN} ${A#${SECRET}}", Some("123 123 d 456 123")),
        ("${}", None),
        ("${A", None),
        ("${A.b}", None),
        ("${A-d}", None),
        ("${A/b}", None),
        ("${A/b/x${TWO}}", None),
        ("${ACCENT:1}", None),
    ];
    for (text, expected) in cases {
        let expanded = Expander::new(text, &lookup, false, &mut 10_000).expand().ok();
        assert_eq!(expanded.map(|expanded| expanded.text).as_deref(), expected, "{text}");
    }
}

#[test]
fn objects() {
    let cases = [
        (r#"v: "${TWO}""#, Ok("v: 2")),
        (r#"v: "${EMPTY}""#, Ok("v: null")),
        ("v: ${QUOTE}${TWO}${QUOTE}", Ok(r#"v: "2""#)),
        ("v: ${LIST}", Ok("v: [1, true]")),
        ("v: ${COMMENT}", Ok(r#"v: "a""#)),
        ("v: ${PAIR}", Err("with PAIR filled in")),
        ("v: ['${PAIR}']", Ok(r#"v: [a: "b"]"#)),
        ("v: '*${PAIR}'", Ok(r#"v: "*a: b""#)),
        ("v: '*${APOSTROPHE}'", Err("with APOSTROPHE filled in")),
        (r#"v: "\t${ESCAPE}""#, Ok(r#"v: "\ta\tb""#)),
        (r#"v: "\t${QUOTE}""#, Err("with QUOTE filled in")),
        (r#"v: "${PAIR}\n${QUOTE}\n""#, Ok(r#"v: "a: b\n\"\n""#)),
        ("${A}: 1\nabcabc: 2\n${TWO}: 3", Ok("2: 3, abcabc: 2")),
        ("${PAIR}: 1", Err("with PAIR filled in")),
        ("v: ${SECRET}", Ok(r#"v: "123""#)),
        ("v: ${QUOTE}${UNKNOWN}${QUOTE}", Ok(r#"v: "456""#)),
        ("v: ${UNSET:=1}", Ok("v: 1")),
        ("v: ${A:-${UNSET}}", Err("the variable UNSET is not set")),
        ("v: ${A.b}", Err("Flux cannot parse the expression at ${A;")),
    ];
    for (yaml, expected) in cases {
        let mut object = tree(yaml);
        match (substitute(&mut object, &lookup, true, &mut 10_000), expected) {
            (Ok(_), expected) => assert_eq!(Ok(&*shown(&object)), expected, "{yaml}"),
            (Err(error), expected) => {
                assert!(expected.is_err_and(|start| error.detail.starts_with(start)), "{yaml}: {}", error.detail);
            }
        }
    }
}

#[test]
fn an_object_can_opt_out() {
    for map in ["labels", "annotations"] {
        let mut object = tree(&format!("metadata: {{{map}: {{{OPT_OUT}: disabled}}}}\nv: ${{A}}"));
        assert!(substitute(&mut object, &lookup, true, &mut 0).is_ok());
        assert_eq!(object.text_of("v"), "${A}");
    }
}

#[test]
fn positions_survive() {
    let mut object = tree("a: b\nv: ${LIST}${EMPTY}${EMPTY}");
    substitute(&mut object, &lookup, true, &mut 10_000).ok().unwrap();
    assert!(matches!(object.get("v").unwrap().items()[1].place, Place::Offset(5)));
}

#[test]
fn growth_and_depth_are_bounded() {
    for (depth, why) in [(30, "more text than the limit"), (10_000, "nested too deeply")] {
        let mut object = tree(&format!("v: {}a{}", "${A//a/".repeat(depth), "}".repeat(depth)));
        let error = substitute(&mut object, &lookup, true, &mut 1_000_000).err().unwrap();
        assert!(error.detail.contains(why), "{}", error.detail);
    }
}

#[test]
fn names() {
    assert_eq!(["a", "_1", "", "1a", "a-b", "é"].map(is_variable_name), [true, true, false, false, false, false]);
}
