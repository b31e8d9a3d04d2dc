//! Examples and entities.

use prost::Message;
use sentplan_store::Metadata;
use sentplan_tree::{Entities, Example, Fields, Span};
use tonic::Status;
use unicode_normalization::UnicodeNormalization;

use super::plan::{exact_plan, plan_from_wire};
use super::tree::{fields_from_wire, fields_to_wire};
use super::{CHUNK_BYTES, Invalid, check_limit};
use crate::proto;

/// An example with the caller's notes on it.
pub type Annotated = (Example, Metadata);

/// The byte offset of each code point, and of the end. The wire counts code points, and the engine bytes.
fn offsets(text: &str) -> Vec<usize> {
    text.char_indices().map(|(offset, _)| offset).chain([text.len()]).collect()
}

/// Plans are in normalisation form C, and a value is found in a text or a table only if that is too.
fn composed(text: &str) -> String {
    text.nfc().collect()
}

pub fn example_to_wire(example: &Example, metadata: &Metadata) -> proto::Example {
    let offsets = offsets(example.text.as_deref().unwrap_or_default());
    let code_point = |byte: usize| offsets.partition_point(|offset| *offset < byte) as i32;
    let span = |span: &Span| proto::Span {
        label: span.label.clone(),
        start: code_point(span.bytes.start),
        end: code_point(span.bytes.end),
    };
    proto::Example {
        plan: Some((&example.plan).into()),
        context: example.context.clone(),
        text: example.text.clone(),
        spans: example.spans.iter().map(span).collect(),
        logical_form: example.logical_form.as_ref().map(Into::into),
        metadata: metadata.clone(),
        ..Default::default()
    }
}

/// [`example_to_wire`] for an example that is on its way to a model, and so must keep the kinds of its cells.
pub fn example_to_send(example: &Example, metadata: &Metadata) -> proto::Example {
    proto::Example { plan: Some(exact_plan(&example.plan)), ..example_to_wire(example, metadata) }
}

/// `fields` are those of the model, for a plan that is a row.
pub fn example_from_wire(mut sent: proto::Example, fields: &[String]) -> Result<Annotated, Status> {
    check_limit("the example's size in bytes", sent.encoded_len(), CHUNK_BYTES)?;
    let (mut example, mut metadata) = plan_from_wire(sent.plan, fields)?;
    example.context = sent.context.into_iter().chain(example.context).collect();
    metadata.append(&mut sent.metadata);
    sent.text = sent.text.or(example.text.take());
    example.logical_form = sent.logical_form.map(TryInto::try_into).transpose()?;

    // Composing moves offsets, so the text is composed piece by piece between the ends of its spans.
    let text = sent.text.as_deref().unwrap_or_default();
    let offsets = offsets(text);
    let mut cuts = vec![0, offsets.len() - 1];
    for (index, span) in sent.spans.iter().enumerate() {
        if span.start < 0 || span.start > span.end || span.end as usize >= offsets.len() {
            return Err(Invalid(format!("span {index} is not within the text's code points")).into());
        }
        cuts.extend([span.start as usize, span.end as usize]);
    }
    cuts.sort_unstable();
    let (mut whole, mut moved) = (String::new(), offsets.clone());
    for (&start, &end) in cuts.iter().zip(&cuts[1..]) {
        whole.extend(text[offsets[start]..offsets[end]].nfc());
        moved[end] = whole.len();
    }
    let span =
        |span: &proto::Span| Span::new(composed(&span.label), moved[span.start as usize]..moved[span.end as usize]);
    example.spans = sent.spans.iter().map(span).collect();
    example.text = sent.text.map(|_| whole);
    Ok((example, metadata))
}

pub fn entity_to_wire((value, fields): (&String, &Fields)) -> proto::Entity {
    proto::Entity { value: value.clone(), fields: fields_to_wire(fields) }
}

pub fn entities_from_wire(entities: Vec<proto::Entity>) -> Result<Entities, Status> {
    let convert = |(index, entity): (usize, proto::Entity)| {
        check_limit("an entity's size in bytes", entity.encoded_len(), CHUNK_BYTES)?;
        if entity.value.is_empty() {
            return Err(Invalid(format!("entities[{index}] has no value")).into());
        }
        let fields = fields_from_wire(entity.fields);
        Ok((composed(&entity.value), fields.iter().map(|(name, value)| (composed(name), composed(value))).collect()))
    };
    entities.into_iter().enumerate().map(convert).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sent(text: &str, start: i32, end: i32) -> proto::Example {
        proto::Example {
            plan: Some(proto::Plan { form: Some(proto::plan::Form::Notation("greet(name=Zoë)".into())) }),
            text: Some(text.into()),
            spans: vec![proto::Span { label: "name".into(), start, end }],
            ..Default::default()
        }
    }

    #[test]
    fn spans_count_code_points_and_follow_a_text_that_is_composed() {
        let (example, metadata) = example_from_wire(sent("O\u{301}la\u{301} 😀 Zoe\u{308}!", 8, 12), &[]).unwrap();
        assert_eq!(&example.text.as_ref().unwrap()[example.spans[0].bytes.clone()], "Zoë");
        assert_eq!(example_to_wire(&example, &metadata), sent("Ólá 😀 Zoë!", 6, 9));
    }

    #[test]
    fn a_span_outside_its_text_is_refused() {
        for (start, end) in [(-1, 2), (2, 1), (0, 4)] {
            assert!(example_from_wire(sent("Zoë", start, end), &[]).is_err());
        }
    }
}
