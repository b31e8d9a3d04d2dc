use sentplan_tree::{CellKind, Tree};

#[track_caller]
fn check_read(json: &str, notation: &str) {
    assert_eq!(Tree::from_json(json).unwrap().to_string(), notation);
}

#[track_caller]
fn check(json: &str, notation: &str) {
    check_read(json, notation);
    assert_eq!(Tree::parse_plan(notation).unwrap().to_json(), json);
}

#[test]
fn plain_plans_are_plain_json() {
    check(r#"{"price":{"place":"Komodo"}}"#, "price(place=Komodo)");
    check(r#"{"contrast":[{"b":{}},{"a":{}}]}"#, "contrast(b(), a())");
    check(r#"{"infer":[{"b":{},"a":{}}]}"#, "infer({b(), a()})");
    check(r#"[{"b":{}},{"a":{}}]"#, "b(), a()");
    check(r#"{"name":"X","food":["Thai","Lao"]}"#, "name=X, food=[Thai, Lao]");
    check(r#"{"rain":{"at":{"city":"Oslo"}}}"#, "rain(at={city=Oslo})");
    check_read(r#"{"b":{},"a":{}}"#, "{b(), a()}");
    check_read(r#"{"f":{"who":[{"name":"A"},{"name":"B","age":3}]}}"#, "f(who=[{name=A}, {name=B, age=3}])");
}

#[test]
fn reserved_members_cover_the_rest() {
    check(r#"{"firm":{"$value":"Acme","gender":"n"}}"#, "firm=Acme{gender=n}");
    check(r#"{"$node":"f","$children":["a",{"$key":"k","$value":"b"}]}"#, "f(a, k=b)");
    check(r#"{"x":{"$value":"a","$fields":[["class","b"],["class","c"]]}}"#, "x=a{class=b, class=c}");
    check_read(r#"{"x":{"$value":"a","class":["b","c"]}}"#, "x=a{class=b, class=c}");
}

#[test]
fn scalars_keep_their_digits_and_null_is_absent() {
    check_read(
        r#"{"z": 1.50, "a": 1E5, "z": 123456789012345678901234567890, "n": null, "t": [true, null]}"#,
        "z=1.50, a=100000, z=123456789012345678901234567890, t=[yes]",
    );
    check_read(r#"{"x": "e\u0301"}"#, "x=é");
}

#[test]
fn numbers_and_booleans_are_typed_and_strings_are_not() {
    let plan = Tree::from_json(r#"{"a": 349.125, "b": "349.125", "c": false, "d": {"$value": "7", "$kind": "text"}}"#);
    let plan = plan.unwrap();
    let kinds = Vec::from_iter(plan.children.iter().map(Tree::cell_kind));
    assert_eq!(kinds, [Some(CellKind::Number), None, Some(CellKind::Flag), Some(CellKind::Text)]);
    assert_eq!(plan.to_string(), "a=349.125{$kind=number}, b=349.125, c=no, d=7{$kind=text}");
    assert_eq!(Tree::from_json(&plan.to_json()), Ok(plan));
}

#[test]
fn errors_give_place_and_cause() {
    for (json, start) in [
        ("{\"é\": 1,\n \"é\" 2}", "line 2, column 6: invalid JSON: expected `:`"),
        (r#"{"a": {"$valeu": 1}}"#, "line 1, column 7: an object with a \"$\" member needs"),
        (r#"{"$node": "f", "x": 1}"#, "line 1, column 21: the member \"x\" does not belong here"),
        (r#"{"$value": {}}"#, "line 1, column 12: expected a string or a number"),
        (r#"{"a": null}"#, "line 1, column 1: the plan is empty"),
    ] {
        let message = Tree::from_json(json).unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}
