//! OpenCCG logical forms. Each `<lf>` is one sentence.
//!
//! | XML | Tree |
//! | --- | --- |
//! | `<node id="w1:t" pred="p" a="v">` | Node `p` with the fields `$id=w1`, `$type=t`, `a=v`. The label is empty without `pred`. |
//! | `<node idref="w1:t" a="v">` | Reference `w1` with the field `a=v`, and any children. The type is its target's. |
//! | `<rel name="R">` around exactly one `<node>` | That node or reference, with the key `R` |
//! | any other `<rel name="R">` | Group `rel` with the key `R` |
//! | a `<node>` in anything but such a `<rel>` | A child without a key |
//! | `<one-of>`, `<opt>`, `<atts>`, any other element | Group labelled with the element's name; attributes are fields |
//! | `<lf>` around exactly one `<node>` | That node |
//! | any other `<lf>` | Group `lf` |
//!
//! The `satop` syntax gives the same trees:
//!
//! | `satop` syntax | `node`/`rel` syntax |
//! | --- | --- |
//! | `<satop nom="w1">`, or `<nom name="w1"/>` with the siblings that follow it | `<node id="w1">` |
//! | a `<nom>` alone, with `shared`, or of an id that is already described | `<node idref="w1">` |
//! | `<prop name="p"/>` | `pred="p"` |
//! | `<diamond mode="a">` around one `<prop name="v"/>` | `a="v"` |
//! | any other `<diamond mode="R">` | `<rel name="R">` |
//! | `<op name="xor">`, `<op name="opt">`, `<op name="conj">` | `<one-of>`, `<opt>`, `<atts>` |
//!
//! That syntax cannot tell a `<rel>` that follows a node in a `<rel>` from one inside that node. They mean the same, and
//! it reads as the second.
//!
//! An id is local to its sentence. A reference may point anywhere in it, at an ancestor too. OpenCCG writes a
//! bound variable or an unspoken argument as references to no node. The first of them reads as a node with no label
//! and the field `$variable`, and is written as a reference again.

mod read;
mod satop;
mod write;

pub use read::parse_openccg;
pub(crate) use read::{from_elements, from_xml};
pub use write::{OpenCcgSyntax, write_openccg, write_openccg_with_ids};

/// Marks a node that was written as a reference. A grammar's transforms add features to other nodes.
const VARIABLE: &str = "$variable";
