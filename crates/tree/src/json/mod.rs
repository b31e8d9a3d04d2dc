//! The JSON form of plans.
//!
//! | JSON | Notation |
//! | --- | --- |
//! | `{"price": {"place": "Komodo"}}` | `price(place=Komodo)` |
//! | `{"contrast": [{"a": {}}, {"b": {}}]}` | `contrast(a(), b())` |
//! | `[{"a": {}}, {"b": {}}]` | `a(), b()` |
//! | `{"a": {}, "b": {}}` | `{a(), b()}` |
//! | `{"name": "Komodo", "food": ["Thai", "Lao"]}` | `name=Komodo, food=[Thai, Lao]` |
//! | `{"rain": {"location": {"city": "Oslo"}}}` | `rain(location={city=Oslo})` |
//! | `{"$value": "Acme", "gender": "n"}` | `Acme{gender=n}` |
//! | `{"$value": "2027-03-04", "$kind": "date"}` | `2027-03-04{$kind=date}` |
//! | `{"$node": "f", "$children": ["a", {"$key": "k", "$value": "b"}]}` | `f(a, k=b)` |
//! | `{"$list": [...]}`, `{"$group": [...]}` | `[...]`, `{...}` |
//!
//! An object at the top or in an array holds *items*: a member is a node if its value is an object or an array of
//! objects, and a keyed child otherwise. Any other object holds *arguments*, which are all keyed children.

mod read;
mod write;

/// Starts every member name that is not the user's own.
const RESERVED: char = '$';
